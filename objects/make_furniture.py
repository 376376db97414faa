"""Writes the shipped URDF files: python objects/make_furniture.py

Sizes are in URDF's axes: x toward the user, y across, z up.
"""

from pathlib import Path

from lxml import etree

PAINTS = {"body": "0.86 0.85 0.8 1", "front": "0.36 0.52 0.56 1", "steel": "0.3 0.3 0.32 1", "wood": "0.7 0.55 0.38 1"}
ACROSS, OUTWARD = "1.570796 0 0", "0 1.570796 0"
WALL = 0.018


class Furniture:
    def __init__(self, name: str) -> None:
        self.name, self.root = name, etree.Element("robot", name=name)
        for paint, rgba in PAINTS.items():
            etree.SubElement(etree.SubElement(self.root, "material", name=paint), "color", rgba=rgba)
        self.link = etree.SubElement(self.root, "link", name="frame")

    def part(self, name: str, size: tuple[float, ...], at: tuple[float, ...], paint: str, rpy: str = "0 0 0") -> None:
        """A box of three sizes, or a cylinder of a radius and a length."""
        visual = etree.SubElement(self.link, "visual", name=name)
        etree.SubElement(visual, "origin", xyz=spelled(*at), rpy=rpy)
        geometry = etree.SubElement(visual, "geometry")
        if len(size) == 3:
            etree.SubElement(geometry, "box", size=spelled(*size))
        else:
            etree.SubElement(geometry, "cylinder", radius=spelled(size[0]), length=spelled(size[1]))
        etree.SubElement(visual, "material", name=paint)

    def moving(self, name: str, kind: str, at: tuple[float, ...], axis: str, upper: float) -> None:
        joint = etree.SubElement(self.root, "joint", name=f"{name}-joint", type=kind)
        etree.SubElement(joint, "parent", link="frame")
        etree.SubElement(joint, "child", link=name)
        etree.SubElement(joint, "origin", xyz=spelled(*at))
        etree.SubElement(joint, "axis", xyz=axis)
        etree.SubElement(joint, "limit", lower="0", upper=spelled(upper), effort="50", velocity="1")
        self.link = etree.SubElement(self.root, "link", name=name)

    def handle(self, x: float, y: float, z: float, upright: bool) -> None:
        """A bar on two posts, which stand on a face at x."""
        self.part("handle", (0.011, 0.22), (x + 0.066, y, z), "steel", "0 0 0" if upright else ACROSS)
        for end in (-0.1, 0.1):
            at = (x + 0.028, y, z + end) if upright else (x + 0.028, y + end, z)
            self.part("post", (0.005, 0.056), at, "steel", OUTWARD)

    def case(self, deep: float, wide: float, low: float, high: float, shelves: tuple[float, ...]) -> None:
        for z in shelves:
            self.part("shelf", (deep - WALL, wide - 2 * WALL, WALL), (WALL / 2, 0, z - WALL / 2), "body")
        for y in (-1, 1):
            self.part("side", (deep, WALL, high - low), (0, y * (wide - WALL) / 2, (low + high) / 2), "body")
        self.part("back", (WALL, wide, high - low), ((WALL - deep) / 2, 0, (low + high) / 2), "body")

    def save(self) -> None:
        Path(__file__).with_name(f"{self.name}.urdf").write_bytes(etree.tostring(self.root, pretty_print=True))


def spelled(*numbers: float) -> str:
    return " ".join(f"{round(number, 5) + 0:g}" for number in numbers)


def cupboard() -> Furniture:
    piece = Furniture("cupboard")
    piece.case(0.36, 0.56, 0, 1.8, (0.1, 0.62, 1.12, 1.8))
    piece.moving("door", "revolute", (0.183, 0.28, 0), "0 0 1", 1.75)
    piece.part("panel", (WALL, 0.56, 1.7), (WALL / 2, -0.28, 0.95), "front")
    piece.handle(WALL, -0.49, 1.12, upright=True)
    return piece


def counter() -> Furniture:
    piece = Furniture("counter")
    piece.part("top", (0.6, 1.2, 0.03), (0, 0, 0.895), "wood")
    piece.part("base", (0.56, 1.16, 0.7), (-0.01, 0, 0.35), "body")
    for y in (-0.41, 0.41):
        piece.part("apron", (0.56, 0.34, 0.18), (-0.01, y, 0.79), "body")
    piece.moving("drawer", "prismatic", (0.272, 0, 0.705), "1 0 0", 0.32)
    piece.part("bottom", (0.48, 0.46, 0.01), (-0.24, 0, 0.005), "wood")
    for y in (-0.225, 0.225):
        piece.part("side", (0.48, 0.01, 0.07), (-0.24, y, 0.045), "wood")
    piece.part("front", (WALL, 0.47, 0.165), (WALL / 2, 0, 0.085), "front")
    piece.handle(WALL, 0, 0.1, upright=False)
    return piece


def chest() -> Furniture:
    piece = Furniture("chest")
    piece.case(0.26, 0.4, 0, 0.16, (WALL,))
    piece.part("front", (WALL, 0.4, 0.16), (0.13 - WALL / 2, 0, 0.08), "body")
    piece.moving("lid", "revolute", (-0.13, 0, 0.162), "0 -1 0", 1.3)
    piece.part("panel", (0.26, 0.4, WALL), (0.13, 0, WALL / 2), "front")
    piece.handle(0.26, 0, WALL / 2, upright=False)
    return piece


def lever() -> Furniture:
    piece = Furniture("lever")
    piece.part("base", (0.2, 0.12, 0.04), (0, 0, 0.02), "body")
    piece.moving("arm", "revolute", (0, 0, 0.052), "0 1 0", 0.7)
    piece.part("rod", (0.007, 0.16), (0, 0, 0.075), "steel")
    piece.part("grip", (0.017, 0.12), (0, 0, 0.215), "front")
    return piece


if __name__ == "__main__":
    for make in (cupboard, counter, chest, lever):
        make().save()
