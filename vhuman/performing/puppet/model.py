"""The puppet that ships: a young hero of Taiwanese glove puppetry, in an embroidered robe. Lengths are millimetres."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...body.figure import Figure
from ...body.hanim import ROOT, SIDES, build_skeleton
from ...body.human.clay import ramp
from ...geometry.surface import Material
from ...geometry.transforms import rigid
from . import textures
from .glove import REAL_HEIGHT
from .head import BLACK, CLOTH, FLESH, GILT, LACQUER, WHITE, carve_head
from .joints import HEAD, LEGS
from .shapes import RingMesh, SkinBuilder, ball, bearings, cord, lathe
from .textures import GOLD, IVORY, NAVY

_SHOULDER, _HIP, _ARM = np.array([35.0, 181, 5]), np.array([18.0, 112, 0]), 66
_HEM, _NECK, _LOBES = 42, 203, 8

# Elbows, wrists, knees and ankles never move. They are there for formats that demand a whole humanoid.
_JOINTS = {ROOT: ("", (0, _HIP[1], 0)), "vl5": (ROOT, (0, 130, 0)), HEAD: ("vl5", (0, _NECK, 1))}
for _side, _x in zip(SIDES, (1, -1), strict=True):
    for _parent, _top, _limb in (
        ("vl5", _SHOULDER, {"shoulder": 0, "elbow": _ARM / 2, "wrist": _ARM}),
        (ROOT, _HIP, {"hip": 0, "knee": 50, "ankle": 96}),
    ):
        for _part, _down in _limb.items():
            _JOINTS[f"{_side}_{_part}"] = _parent, (_x * _top[0], _top[1] - _down, _top[2])
            _parent = f"{_side}_{_part}"


def build_puppet(height: float = REAL_HEIGHT) -> Figure:
    return _puppet().scaled(height / REAL_HEIGHT)


@cache
def _puppet() -> Figure:
    names, shop = list(_JOINTS), SkinBuilder(list(_JOINTS))
    parents = [names.index(parent) if parent else -1 for parent, _ in _JOINTS.values()]
    skeleton = build_skeleton(names, parents, np.array([place for _, place in _JOINTS.values()]) / 1000)
    carve_head(shop)
    _robe(shop)
    silk = _silk("sleeve", textures.sleeve(_ARM + 14))
    for side, way in zip(SIDES, (1, -1), strict=True):
        _arm(shop, f"{side}_shoulder", way, silk)
        _leg(shop, f"{side}_hip", way)
    return Figure(skeleton, shop.skins(), rigid(None, -skeleton.positions))


def _silk(name: str, texture: np.ndarray) -> Material:
    return Material(name, WHITE, 0.6, texture=texture, double_sided=True)


def _robe(shop: SkinBuilder) -> None:
    rows = [(_HEM, 60, 40, 0), (85, 50, 34, 0), (126, 41, 29, 0), (160, 42, 29, 0), (183, 39, 24, 0), (196, 26, 17, 0)]
    robe = lathe([*rows, (_NECK, 11, 11, 1)], 48, 96)
    x, y, z = np.moveaxis(robe.points.copy(), -1, 0)
    robe.points[..., ::2] *= 1 + (0.04 * ramp(y, 125, 50) * np.cos(12 * bearings(96)))[..., None]  # folds
    kicked, left = ramp(y, 124, 78) * (0.3 + 0.65 * ramp(z, -30, 8)), ramp(x, -22, 22)
    weights = {LEGS[0]: kicked * left, LEGS[1]: kicked * (1 - left), ROOT: 1 - kicked}
    shop.add(robe, _silk("robe", textures.robe(_HEM, _NECK)), weights, heights=(y[:, 0] - _HEM) / (_NECK - _HEM))

    collar = lathe(
        [(180, 45, 29, 0), (191, 39, 24.5, 0), (199, 26, 18, 0), (204, 13, 13, 1), (208, 12.4, 12.6, 1.5)], 14, 96
    )
    scallop = 0.3 * (1 - np.abs(np.cos(_LOBES / 2 * bearings(96))))[:, None] * np.linspace(1, 0, 14)[:, None, None]
    shop.add(
        RingMesh(collar.points + scallop * (collar.points[8] - collar.points[0])),
        _silk("collar", textures.collar(_LOBES)),
        ROOT,
    )

    belt = lathe([(121, 41, 29, 0), (121.5, 44, 32, 0), (130.5, 43, 31, 0), (131, 40, 28, 0)], 10, 48)
    shop.add(belt, LACQUER, ROOT, NAVY)
    for turn in bearings(14):
        place, facing = (
            (43.6 * np.sin(turn), 126, 31.6 * np.cos(turn)),
            np.arctan2(31.6 * np.sin(turn), 43.6 * np.cos(turn)),
        )
        for radii, material, colour in (((6, 4.6, 1.4), GILT, GOLD), ((4.3, 3.1, 2.3), LACQUER, (150, 214, 178))):
            shop.add(ball((0, 0, 0), radii, 7, 10).moved(place, (0, np.degrees(facing), 0)), material, ROOT, colour)


def _arm(shop: SkinBuilder, joint: str, side: int, silk: Material) -> None:
    """It is made along +Y with its top toward +Z, and then hung. Raised, the sleeve's bag is underneath."""

    def add(shape: RingMesh, material: Material, colour: tuple[int, int, int] = (255, 255, 255)) -> None:
        shop.add(shape.moved(_SHOULDER, (0, 0, 180)).mirrored(side), material, joint, colour)

    rows = [(-13, 0, 0, 0), (-9, 9, 9, 0), (0, 13, 13, 0), (25, 14, 18, -4), (50, 15, 25, -11), (_ARM - 2, 15, 27, -13)]
    add(lathe(rows, 30, 32), silk)
    add(lathe([(_ARM - 2, 15, 27, -13), (_ARM - 4, 13, 24, -12), (_ARM - 9, 0, 0, 0)], 6, 32), CLOTH, (214, 204, 188))
    palm = [
        (_ARM - 10, 4, 5, 0),
        (_ARM + 1, 3.8, 5, 0),
        (_ARM + 9, 3.6, 7.6, 0),
        (_ARM + 15, 2.6, 7.2, 0),
        (_ARM + 16, 0, 0, 0),
    ]
    add(lathe(palm, 14, 14), LACQUER, FLESH)
    for z, long in ((5.2, 10), (1.8, 11.5), (-1.7, 10.5), (-5.1, 8)):
        path = [(0, _ARM + 12, z), (0.6, _ARM + 13 + long / 2, z), (2.8, _ARM + 13 + long, 0.95 * z)]
        add(cord(path, (2.2, 2, 1.7), 6), LACQUER, FLESH)
        add(ball(path[-1], 1.7, 5, 8), LACQUER, FLESH)
    thumb = [(0.5, _ARM + 3, 3.5), (1.5, _ARM + 8, 8.8), (2.6, _ARM + 14, 10.6)]
    add(cord(thumb, (2.8, 2.3, 1.9), 6), LACQUER, FLESH)
    add(ball(thumb[-1], 1.9, 5, 8), LACQUER, FLESH)


def _leg(shop: SkinBuilder, joint: str, side: int) -> None:
    def add(shape: RingMesh, material: Material, colour: tuple[int, int, int]) -> None:
        shop.add(shape.moved((_HIP[0], 0, 0)).mirrored(side), material, joint, colour)

    add(lathe([(27, 8, 8, 0), (35, 13, 13, 0), (60, 12, 12, 0), (_HIP[1], 6, 6, 0)], 12, 16), CLOTH, IVORY)
    add(
        lathe([(7, 10, 17, 6), (13, 9.6, 16, 5.5), (18, 8.6, 10.5, 1), (24, 8.8, 9.4, 0), (31, 10, 10.6, 0)], 14, 20),
        LACQUER,
        BLACK,
    )
    add(
        lathe([(0, 0, 0, 5), (0, 9, 15, 5), (1.5, 10.2, 16.5, 5.5), (7.5, 10.6, 18, 6.3), (7.6, 0, 0, 6)], 32, 20),
        CLOTH,
        IVORY,
    )
    add(lathe([(28.5, 9.7, 10.3, 0), (30, 10.8, 11.4, 0), (32, 10.2, 10.8, 0)], 4, 20), GILT, GOLD)
    add(ball((0, 12, 21), (4, 3.4, 3), 7, 10), GILT, GOLD)
