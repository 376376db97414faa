"""A thing that rides on another, and for how long friction and its footing keep it there."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..geometry.transforms import Y
from ..support.gravity import GRAVITY

_INERTIA = 0.15  # seconds: a jolt that is briefer than this only rocks a thing


@dataclass(eq=False)
class Attachment:
    """A rider's place on the thing that is being moved, in whose space the offset and the ways are."""

    offset: np.ndarray
    up: np.ndarray
    ways: np.ndarray  # (16, 3) level directions
    slopes: np.ndarray  # (16,) toward each, the slope of the apparent gravity at which it would slide or topple
    is_walled: bool  # it lies in a vessel, where a jolt cannot dislodge it
    _velocity: np.ndarray = field(default_factory=lambda: np.zeros(3))
    _acceleration: np.ndarray = field(default_factory=lambda: np.zeros(3))

    def strain(self, turn: np.ndarray, acceleration: np.ndarray) -> np.ndarray:
        """1 or more if it would come loose, with its bearer so turned and accelerated. Both may be series."""
        down = np.einsum("...ji,...j->...i", turn, -GRAVITY * Y - acceleration * (not self.is_walled))
        return np.asarray((down @ self.ways.T / self.slopes).max(-1) / np.maximum(-down @ self.up, 1e-9))

    def withstands(self, bearer: np.ndarray, velocity: np.ndarray, dt: float) -> bool:
        """Is it still in place after a tick that ends with that transform of the bearer's and that velocity?"""
        self._acceleration += ((velocity - self._velocity) / dt - self._acceleration) * min(dt / _INERTIA, 1)
        self._velocity = velocity
        return bool(self.strain(bearer[:3, :3], self._acceleration) < 1)
