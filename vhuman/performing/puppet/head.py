"""The built-in puppet's carved head, its hair and its crown. Lengths are millimetres."""

from __future__ import annotations

import numpy as np

from ...body.hanim import ROOT
from ...body.human.clay import bump, ramp
from ...geometry.surface import Material
from . import textures
from .joints import HEAD
from .shapes import RingMesh, SkinBuilder, ball, bearings, cord, lathe
from .textures import GOLD, IVORY, NAVY, TEAL

WHITE = 1.0, 1.0, 1.0
LACQUER, CLOTH, GILT = (
    Material("lacquer", WHITE, 0.35),
    Material("cloth", WHITE, 0.9),
    Material("gilt", WHITE, 0.35, 0.3),
)
FLESH, BLACK, RED = (250, 226, 208), (20, 18, 22), (214, 24, 34)
_MIDDLE = 229  # the head's height


def carve_head(shop: SkinBuilder) -> None:
    head = ball((0, 0, 0), (22.5, 29, 23.5), 56, 96)
    x, y, z = np.moveaxis(head.points, -1, 0)
    front, jaw = ramp(z, 0, 14), ramp(y, -4, -29)
    relief = bump(x, 0, 1.7 + 1.3 * ramp(y, 0, -8)) * 4.2 * ramp(y, 7, -7) * ramp(y, -10.5, -7)  # the nose
    relief += 1.3 * bump(x, 0, 4.5) * bump(y, -14.5, 2.2) + 2.2 * bump(x, 0, 7) * bump(y, -23, 4)  # lips and chin
    relief -= 1.1 * bump(np.abs(x), 8.5, 5) * bump(y, 2, 3.5)
    carved = np.stack([x * (1 - 0.06 * jaw), y + _MIDDLE, z + 3 + 5 * jaw + front * relief], -1)
    shop.add(RingMesh(carved), Material("face", WHITE, 0.4, texture=textures.face()), HEAD, heights=y[:, 0] / 58 + 0.5)
    shop.add(lathe([(190, 10, 10, 1), (216, 11, 11, 2)], 2), LACQUER, HEAD, FLESH)
    for side in (1, -1):
        shop.add(ball((0, 0, 0), (2.2, 6, 3.6)).moved((22.5, 226, 4), (0, -25, 0)).mirrored(side), LACQUER, HEAD, FLESH)
    hair = lathe(
        [(150, 0.5, 0.5, -35), (165, 12, 3, -34), (195, 18, 5, -28), (218, 20, 11, -15), (246, 19, 15, -5)], 24, 48
    )
    hair.points[..., 2] += 0.5 * np.cos(18 * bearings(48))
    held = ramp(hair.points[..., 1], 185, 222)
    shop.add(hair, LACQUER, {HEAD: held, ROOT: 1 - held}, BLACK)
    _crown(shop)


def _crown(shop: SkinBuilder) -> None:
    def add(shape: RingMesh, material: Material, colour: tuple[int, int, int], side: int = 1) -> None:
        shop.add(shape.mirrored(side), material, HEAD, colour)

    def rim(turn: float, y: float, out: float = 0.0) -> np.ndarray:
        return np.array([(22.5 + out) * np.sin(turn), y, 2.5 + (23.5 + out) * np.cos(turn)])

    add(
        lathe([(246, 19, 20, 2.5), (246.5, 22, 23, 2.5), (255, 22.5, 23.5, 2.5), (256, 20, 21, 2.5)], 12, 40),
        GILT,
        GOLD,
    )
    add(lathe([(254, 21, 22, 2.5), (268, 21, 21, 0), (280, 14, 14, -3), (285, 0, 0, -4)], 16, 32), LACQUER, NAVY)
    for turn in bearings(36):
        add(ball(rim(turn, 246.5), 1.7, 5, 6), LACQUER, IVORY)
    for k, turn in enumerate(bearings(14)):
        add(ball(rim(turn, 251.6, -0.4), 2.3, 7, 8), LACQUER, TEAL if k % 2 == 0 else RED)
    for k in range(-3, 4):  # gilt flames, each with a pompom or a pearl on a spring behind it
        turn, tall = 0.47 * k, 27 - 3.2 * abs(k)
        rows = [(0, 4, 1.2, 0), (0.35 * tall, 6.6, 1.5, 1.6), (0.7 * tall, 3.6, 1.2, 1.6), (tall, 0, 0, 3.5)]
        add(lathe(rows, 12, 12).moved(rim(turn, 254, -0.8), (0, np.degrees(turn), 0)), GILT, GOLD)
        add(ball(rim(turn, 254 + 0.38 * tall, 1.6), 2.5 if k else 3.6, 7, 8), LACQUER, RED if k % 2 == 0 else TEAL)
        tip, size = rim(turn, 293 - 4.2 * abs(k), 2.2 * abs(k) - 5), (7, 3, 5.6, 3)[abs(k)]
        add(cord([rim(turn, 258, -4), tip], 0.6, 2, 5), GILT, GOLD)
        add(ball(tip, size, 11, 14), *((LACQUER, IVORY) if k % 2 else (CLOTH, RED)))
    for side in (1, -1):  # a wing, and the tassel that hangs from it
        add(cord([(20, 251, 0), (31, 252, 0), (39, 258, 0), (40, 268, 0)], (3.6, 3.2, 2.2, 0.4), 14), GILT, GOLD, side)
        add(cord([(33, 252, 0), (33, 232, 0)], 0.5, 2, 5), CLOTH, RED, side)
        for y, radius, colour in ((245, 1.8, IVORY), (240.5, 2.3, TEAL), (235, 2.8, GOLD)):
            add(ball((33, y, 0), radius, 7, 8), LACQUER, colour, side)
        tassel = lathe([(211, 0, 0, 0), (211.5, 3.8, 3.8, 0), (228, 2.9, 2.9, 0), (234, 1, 1, 0)], 10, 10)
        add(tassel.moved((33, 0, 0)), CLOTH, RED, side)
