"""A hand by itself, to show or to measure a performer's."""

from __future__ import annotations

from functools import cache

import numpy as np

from ..body.figure import Figure
from ..body.human import build_hand


@cache
def bare_hand(side: str) -> Figure:
    """The built-in human's. Its joints are the wrist and then a posture's fifteen."""
    return build_hand(side)


def hand_pose(side: str, posture: np.ndarray) -> np.ndarray:
    """A pose of `bare_hand`, with the wrist at the origin."""
    return np.vstack([np.zeros(3), posture, -bare_hand(side).skeleton.positions[0]])
