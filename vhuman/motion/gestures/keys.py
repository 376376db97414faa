"""The gestures that ship, as key poses for each corner of the style. One-handed ones are the right hand's.

A hand is placed from its shoulder, in arm lengths: outward, up and ahead. Angles are degrees. A gesture's `way` is −1
to the character's left or 1 to its right, and its other parameters are 0 or 1.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...body.postures import RELAXED_HAND, curled

Triple = tuple[float, float, float]

_CLENCHED = (0, 85, 100, 60)
OPEN = curled((20, -25, 0, 0), (12, 0, 3, 3), (2, 0, 3, 3), (-8, 0, 3, 3), (-18, 0, 3, 3))
FLAT = curled((18, -12, 5, 5), (2, 0, 2, 2), (0, 0, 2, 2), (-1, 0, 2, 2), (-3, 0, 2, 2))
CUPPED = curled((30, -10, 10, 10), (2, 55, 70, 30), (0, 55, 70, 30), (-1, 55, 70, 30), (-3, 55, 70, 30))
FIST = curled((62, 2, 40, 45), *[_CLENCHED] * 4)
POINTING = curled((55, 2, 35, 35), (0, 5, 3, 2), *[_CLENCHED] * 3)
THUMB_UP = curled((10, -40, -5, -12), *[_CLENCHED] * 4)


@dataclass(frozen=True, eq=False)
class Hand:
    at: Triple
    fingers: Triple  # where they would point if straight
    palm: Triple
    posture: np.ndarray


@dataclass(frozen=True, eq=False)
class Key:
    seconds: float  # since the last, at a middling speed
    hand: Hand | None = None
    both: bool = False  # the left hand mirrors it
    turn: float = 0  # of the trunk and the hands together, to the right
    bend: float = 0  # of the trunk, forward
    lean: float = 0  # and to the right
    head: Triple = (0, 0, 0)  # on the trunk: to the right, down, and tilted to the right
    shrug: float = 0

    def then(self, seconds: float) -> Key:
        return replace(self, seconds=seconds)


def _wave(size: int, emphasis: int, way: int) -> list[Key]:
    middle, sweep = np.array([(0.3, -0.02, 0.42), (0.42, 0.55, 0.36)][size]), (0.035, 0.17)[size] + 0.04 * emphasis
    keys = []
    for k, side in enumerate((1, -1, 1, -1, 1, -1)):
        x, y, z = middle + np.array([side * sweep, 0, 0])
        hand = Hand((x, y, z), (side * (0.45 + 0.15 * emphasis), 1, 0.1), (0, 0, 1), OPEN)
        lean, head = -2 - 5 * emphasis - 2 * side * size * emphasis, (12 * way, -5 * emphasis, 7 * emphasis)
        keys.append(Key(0.24 + 0.06 * size if k else 0.6, hand, turn=24 * way, lean=lean, head=head))
    return keys


def _bow(size: int, emphasis: int, way: int) -> list[Key]:
    low = Key(0.75, turn=20 * way, bend=(24, 58)[size] + 6 * emphasis, head=(0, 12 + 20 * emphasis, 0))
    return [Key(0.25, turn=14 * way, bend=-3 * emphasis), low, low.then(0.2 + 0.7 * emphasis)]


def _shrug(size: int, emphasis: int, way: int) -> list[Key]:
    at, fingers = [((0.22, -0.52, 0.44), (0.5, 0.05, 1)), ((0.5, -0.3, 0.38), (1, 0.2, 0.7))][size]
    hand, head = Hand(at, fingers, (0, 1, 0), OPEN), (6 * way, -3, way * (7 + 12 * emphasis))
    top = Key(0.25, hand, True, turn=12 * way, bend=-5 * emphasis, head=head, shrug=13 + 4 * size + 6 * emphasis)
    return [replace(top, seconds=0.45, shrug=3), top, top.then(0.3 + 0.4 * emphasis)]


def _nod(size: int, emphasis: int, way: int) -> list[Key]:
    up = Key(0.24, turn=8 * way, head=(20 * way, -4 - 7 * size, 0))
    down = Key(0.24, turn=8 * way, bend=1 + 8 * emphasis, head=(20 * way, 15 + 15 * size + 4 * emphasis, 0))
    return [up.then(0.3), down, up, down, up, down]


def _disagree(size: int, emphasis: int, way: int) -> list[Key]:
    turns = [side * (15 + 22 * size) for side in (1, -1, 1, -1, 1)]
    return [
        Key(0.28, turn=14 * way + 0.2 * emphasis * a, bend=-6 * emphasis, head=(a, 4 + 8 * emphasis, 0)) for a in turns
    ]


def _point(size: int, emphasis: int, way: int) -> list[Key]:
    def hand(at: Triple, rise: float) -> Hand:
        return Hand(at, (0.25 * way, rise, 1), (-0.7, -0.7, 0), POINTING)

    x = 0.05 + (0.1, 0.25)[size] * way
    there = [(x, -0.3, 0.62), (x, 0.03, 0.94)][size]
    out = Key(
        0.42 - 0.08 * emphasis, hand(there, 0.05), turn=26 * way, bend=9 * emphasis, head=(12 * way, -5 * emphasis, 0)
    )
    back = replace(out, seconds=0.5, hand=hand((0.12, -0.25 + 0.25 * emphasis, 0.45), 0.3 + 0.8 * emphasis), bend=0)
    return [back, out, out.then(0.7 + 0.3 * emphasis)]


def _thumbs_up(size: int, emphasis: int, way: int) -> list[Key]:
    x, y, z = [(0.1, -0.36, 0.55), (0.15, 0.02, 0.86)][size]
    back, out = (
        Hand((x, y + k * 0.03, z - k * (0.08 + 0.12 * emphasis)), (0, 0.1, 1), (-1, 0, 0), THUMB_UP) for k in (1, 0)
    )
    key = Key(0.22, out, turn=22 * way, bend=6 * emphasis, head=(12 * way, 3 + 6 * emphasis, 8 * emphasis))
    return [Key(0.55, back, turn=22 * way, head=(12 * way, -4, 0)), key, key.then(0.7)]


def _come(size: int, emphasis: int, way: int) -> list[Key]:
    far, near = [((0.1, -0.4, 0.62), (0.1, -0.27, 0.52)), ((0.15, -0.15, 0.88), (0.08, 0.02, 0.4))][size]
    out = Key(0.36, Hand(far, (0, 0.1, 1), (0, 1, 0), FLAT), turn=22 * way, bend=8 * emphasis, head=(12 * way, 0, 0))
    hand = Hand(near, (-0.1, 1, 0.5 - 0.7 * size), (-0.2, 0.2, -1), CUPPED)
    drawn = Key(0.3, hand, turn=22 * way, bend=-5 * emphasis, head=(12 * way, -8 * emphasis, 0))
    return [out.then(0.55), drawn, out, drawn, out, drawn]


def _cheer(size: int, emphasis: int, way: int) -> list[Key]:
    x, y, z = [(0.35, 0.25, 0.35), (0.3, 0.9, 0.22)][size]
    low, high = (Hand((x, y - k * (0.17 + 0.15 * emphasis), z), (0.15, 1, 0.1), (-0.6, 0, 0.8), FIST) for k in (1, 0))
    up = Key(
        0.24,
        high,
        True,
        turn=18 * way,
        bend=-4 - 8 * emphasis,
        head=(8 * way, -10 - 12 * emphasis, 0),
        shrug=8 + 14 * size,
    )
    down = Key(0.24, low, True, turn=18 * way, head=(8 * way, -4, 0), shrug=4 + 6 * size)
    return [down.then(0.6), up, down, up, up.then(0.35)]


def _halt(size: int, emphasis: int, way: int) -> list[Key]:
    def hand(at: Triple) -> Hand:
        return Hand(at, (0, 1, 0.15), (0, 0, 1), OPEN if emphasis else FLAT)

    there = [(0.1, -0.12, 0.55), (0.08, 0.15, 0.88)][size]
    out = Key(0.34 - 0.08 * emphasis, hand(there), turn=22 * way, bend=-7 * emphasis, head=(12 * way, 9 * emphasis, 0))
    return [replace(out, seconds=0.5, hand=hand((0.14, -0.1, 0.42)), bend=0), out, out.then(0.9)]


def _offer(size: int, emphasis: int, way: int) -> list[Key]:
    start = Hand((-0.15, -0.42, 0.52), (-0.7, 0.1, 1), (-0.3, 1, -0.3), RELAXED_HAND)
    end = Hand([(0.25, -0.48, 0.56), (0.62, -0.3, 0.62)][size], (0.4 + 0.6 * size, 0, 1), (0, 1, 0), FLAT)
    shown = Key(0.7, end, turn=22 * way, bend=3 + 13 * emphasis, head=(8 + 12 * way, 5 + 6 * emphasis, 5))
    return [Key(0.55, start, turn=14 * way), shown, shown.then(0.6)]


def _fist(size: int, emphasis: int, way: int) -> list[Key]:
    (x, y, z), keys = [(0.14, -0.08, 0.46), (0.25, 0.45, 0.5)][size], []
    for k, side in enumerate((-1, 1, -1, 1, -1, 1, -1)):
        hand = Hand(
            (x, y, z + side * (0.035 + 0.04 * size + 0.03 * emphasis)), (0, 1, 0.2 + 0.3 * side), (-1, 0, -0.3), FIST
        )
        keys.append(
            Key(0.17 if k else 0.55, hand, turn=22 * way, bend=3 + (9 + 2 * side) * emphasis, head=(12 * way, -5, 0))
        )
    return keys


GESTURES: dict[str, tuple[str, Callable[[int, int, int], list[Key]]]] = {
    "w": ("wave", _wave),
    "b": ("bow", _bow),
    "s": ("shrug", _shrug),
    "n": ("nod", _nod),
    "d": ("disagree", _disagree),
    "p": ("point", _point),
    "t": ("thumbs-up", _thumbs_up),
    "c": ("come-here", _come),
    "y": ("cheer", _cheer),
    "h": ("halt", _halt),
    "o": ("offer", _offer),
    "f": ("shake-fist", _fist),
}
