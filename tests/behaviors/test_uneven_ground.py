"""Stairs, ramps and kerbs, and doors in the way."""

import numpy as np
import pytest
import trimesh
from staging import REPOSITORY, TICK, Take, baked, finish

import vhuman as vh

RISE, GOING = 0.18, 0.28
DOOR = """<robot name="door">
  <link name="frame">
    <visual><origin xyz="0 0.47 1.02"/><geometry><box size="0.06 0.06 2.04"/></geometry></visual>
  </link>
  <link name="leaf">
    <visual><origin xyz="0 -0.44 1.02"/><geometry><box size="0.04 0.86 2"/></geometry></visual>
    <visual name="handle">
      <origin xyz="0.085 -0.78 1.05"/><geometry><cylinder radius="0.012" length="0.2"/></geometry>
    </visual>
  </link>
  <joint name="hinge" type="revolute">
    <parent link="frame"/><child link="leaf"/><origin xyz="0 0.43 0"/><axis xyz="0 0 1"/><limit lower="0" upper="1.6"/>
  </joint>
</robot>"""


def with_stairs(folder, count=4, height=1.75):
    """One mesh, which climbs along +Z from z = 1 to a landing."""
    edge = [(1 + GOING * (k // 2), RISE * ((k + 1) // 2)) for k in range(2 * count)]
    profile = np.array([*edge, (4.5, RISE * count), (4.5, 0)])
    scene = vh.Scene()
    scene.add_object("Stairs", model=prism(profile, folder), fixed=True)
    return scene, scene.add_character("Body", height=height)


def prism(profile, folder):
    """An OBJ, 1.6 m wide, of an outline in z and y."""
    count = len(profile)
    lines = [f"v {x} {y} {z}" for x in (-0.8, 0.8) for z, y in profile]
    ring = np.arange(1, count + 1)
    faces = [
        ring[::-1],
        ring + count,
        *zip(ring, np.roll(ring, -1), np.roll(ring, -1) + count, ring + count, strict=True),
    ]
    (path := folder / "prism.obj").write_text("\n".join([*lines, *("f " + " ".join(map(str, f)) for f in faces)]))
    assert trimesh.load(path).is_watertight
    return path


def planted_heights(take):
    """Of the balls of the feet, wherever one stays for a fifth of a second."""
    balls = np.stack([take.path(f"{side}_metatarsal") for side in "lr"])
    stays = np.linalg.norm(balls[:, 12:] - balls[:, :-12], axis=2) < 1e-3
    return balls[:, 12:, 1][stays] - balls[0, 0, 1]


@pytest.mark.parametrize("height", [1.75, 1.4])
def test_stairs_are_climbed_one_at_a_time_and_come_down_again(tmp_path, height):
    scene, body = with_stairs(tmp_path, height=height)
    body.run("walk-to", position=(0, 0, 3.5), heading=180)
    body.run("walk-to", position=(0.3, 0, -0.5))
    take = Take.of(scene)
    assert take.track.placements[:, 1, 3].max() == pytest.approx(4 * RISE, abs=0.01)
    assert body.position == pytest.approx((0.3, 0, -0.5), abs=1e-6)
    stairs = planted_heights(take) / RISE
    assert np.abs(stairs - stairs.round()).max() < 0.02 and set(stairs.round()) == {0, 1, 2, 3, 4}


def test_a_ramp_is_walked_with_the_feet_on_its_slope(tmp_path):
    scene = vh.Scene()
    scene.add_object("Ramp", model=prism(np.array([(1, 0), (4, 0.6), (6, 0.6), (6, 0)]), tmp_path), fixed=True)
    body = scene.add_character("Body")
    body.run("walk-to", position=(0, 0, 5), heading=180)
    body.run("walk-to", position=(0, 0, 0))
    take = Take.of(scene)
    ankles = take.joint("l_ankle")
    stays = (np.linalg.norm(np.diff(ankles[:, :3, 3], axis=0), axis=1) < 1e-5) & (np.abs(ankles[1:, 2, 3] - 2.5) < 1)
    slopes = np.abs(ankles[1:][stays, 2, 1])  # a heel's strike is still for a frame too
    assert np.isclose(slopes, np.sin(np.arctan(0.2)), atol=0.02).mean() > 0.9
    assert stays.sum() > 10


def test_a_kerb_is_stepped_over_only_where_there_is_no_way_round():
    for length, climbs in ((1.0, False), (20.0, True)):
        scene = vh.Scene()
        scene.add_object("Kerb", box=(length, 0.14, 1.2), position=(0, 0.07, 2), fixed=True)
        body = scene.add_character("Body")
        body.run("walk-to", position=(0, 0, 4))
        assert (planted_heights(Take.of(scene)).max() > 0.13) == climbs


def test_a_ledge_that_is_too_high_is_no_way():
    scene = vh.Scene()
    scene.add_object("Kerb", box=(1, 0.1, 1), position=(3, 0.05, 0), fixed=True)
    scene.add_object("Stage", box=(2, 0.6, 2), position=(0, 0.3, 2), fixed=True)
    task = scene.add_character("Body").run("walk-to", position=(0, 0.6, 2))
    assert finish(scene, task).code == "no-path"


def test_a_walk_that_is_halted_on_the_stairs_stands_on_one_and_goes_on_from_there(tmp_path):
    scene, body = with_stairs(tmp_path)
    task = body.run("walk-to", position=(0, 0, 3.5))
    while body.position[1] < RISE:
        scene.step(TICK)
    task.cancel()
    baked(scene)
    assert body.position[1] / RISE == pytest.approx(round(body.position[1] / RISE), abs=1e-4)
    assert 0 < body.position[1] < 3.5 * RISE
    body.run("walk-to", position=(0, 0, 3.5))
    baked(scene)
    assert body.position[1] == pytest.approx(4 * RISE)


def test_the_shipped_box_gets_upstairs():
    scene = vh.Scene.load(REPOSITORY / "scenes" / "upstairs.xml")
    baked(scene)
    assert scene["Box"].position[1] == pytest.approx(1.82 + 0.11, abs=0.003)


@pytest.mark.parametrize("plan", ["walk-to", "pick-up"])
def test_a_door_in_the_way_is_opened(write, plan):
    scene = vh.Scene()
    for side in (-1, 1):
        scene.add_object(f"Wall{side}", box=(6, 2.2, 0.08), position=(3.51 * side, 1.1, 2), fixed=True)
    scene.add_object("Door", urdf=write("door.urdf", DOOR), position=(0, 0, 2), heading=180)
    scene.add_object("Table", box=(0.8, 0.9, 0.6), position=(0, 0.45, 4.5), fixed=True)
    scene.add_object("Can", cylinder=(0.032, 0.13), position=(0, 0, 4.35), on="Table")
    body = scene.add_character("Body")
    body.run(plan, **({"position": (0, 0, 3.5)} if plan == "walk-to" else {"object": "Can"}))
    baked(scene)
    assert scene["Door/leaf"].opening > 0.9 and body.position[2] > 3
