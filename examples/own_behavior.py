"""A motor program and a behavior of your own, which any plan can then name."""

import math

import vhuman as vh


class Nodding(vh.MotorProgram):
    duration = 0.6

    def angles(self, time):
        return {"skullbase.flexion": 15 * math.sin(math.pi * time / self.duration)}


@vh.behavior
def inspect_object(body: vh.Character, object: vh.SceneObject, nods: int = 2):
    """Picks an object up, and nods at it."""
    if object.mass > 2:
        raise vh.Failure(f"{object.name} looks too heavy")
    yield vh.do("pick-up", object=object)
    for _ in range(nods):
        yield Nodding()


if __name__ == "__main__":
    scene = vh.Scene()
    scene.add_object("Table", box=(1.2, 0.9, 0.6), position=(0, 0.45, 0.55), fixed=True)
    scene.add_object("Apple", sphere=0.037, position=(-0.3, 0, 0.45), on="Table")
    print(scene.add_character("Body").run("InspectObject", object="Apple").wait())
