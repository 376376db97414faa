"""What happens to a hand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Collision:
    """A sensor has begun to touch an object."""

    character: str
    hand: str  # LeftHand or RightHand
    sensor: str
    object: str
    point: np.ndarray  # on the object, in the world
