"""Several things under one name, such as a level or a branch of its nodes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..geometry.transforms import Y
from .objects import Thing
from .terrain import heights_under


def part_of(group: Sequence[Thing], spot: np.ndarray | None = None) -> Thing:
    """The fixed part that a thing would stand on at that spot. Else the one that covers the most ground."""
    fixed = [thing for thing in group if thing.fixed] or list(group)
    top = max(float(thing.box()[1, 1]) for thing in fixed)
    for start in () if spot is None else (spot * (1 - Y) + (y + 0.01) * Y for y in (spot[1], top) if y > 0):
        heights = [float(heights_under([thing], start[None])[0]) for thing in fixed]
        if max(heights) > 0:
            return fixed[int(np.argmax(heights))]
    over = [t for t in fixed if spot is not None and (np.diff(np.sign(t.box() - spot), axis=0)[0, ::2] > 0).all()]
    return max(over or fixed, key=lambda thing: float(np.ptp(thing.box()[:, ::2], axis=0).prod()))
