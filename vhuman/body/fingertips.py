"""Where a hand's digits end."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import transform_points, unit
from ..support.memo import weak_cache
from .hand import OFFSET, Hand
from .hanim import DIGITS


@weak_cache
def tip_offsets(hand: Hand) -> np.ndarray:
    """(5, 3): the end of each digit's skin, in its last link's frame. NaN for a digit that lacks that link."""
    sensors, offsets = hand.sensors, np.full((5, 3), np.nan)
    for digit, name in enumerate(DIGITS):
        if hand.link(f"{name}3") == (link := 3 + 3 * digit):
            k, along = sensors.names.index(f"sensor_{hand.side}_{name}_tip"), unit(hand.arrays.links[link, OFFSET])
            offsets[digit] = along * (sensors.centres[k] @ along + sensors.radii[k])
    return offsets


def fingertips(hand: Hand, frames: np.ndarray) -> np.ndarray:
    """(5, 3), from `Hand.frames`."""
    return transform_points(frames[3::3], tip_offsets(hand))
