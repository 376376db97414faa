"""Following a frame that somebody else moves."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import rigid, rotation, rotation_vector
from .program import MotorProgram
from .target import Source, is_still
from .timing import spring

_HALF_LIFE = 0.05  # seconds
_JUMP = np.array([0.03] * 3 + [0.25] * 3)  # metres and radians in one tick: no longer a movement


class Pursuit:
    """A smooth copy of a moving frame, with no lag at a steady speed. If the frame jumps, it is `lost`, and stays."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.frame = self._seen = source()
        self.lost, self._is_still = False, True
        self._velocity, self._gap, self._gap_speed = np.zeros(6), np.zeros(6), np.zeros(6)

    @property
    def caught_up(self) -> bool:
        return self._is_still or bool(np.abs(self._gap).max() < 0.001 + np.abs(self._velocity).max() / 60)

    @property
    def velocity(self) -> np.ndarray:
        """Of the smooth copy's origin."""
        return self._velocity[:3] + self._gap_speed[:3]

    def is_still(self, watcher: MotorProgram) -> bool:
        """Will its frame stay as it is, until the watcher is reviewed?"""
        return self.lost or is_still(self.source, watcher)

    def stop(self) -> None:
        self.lost = True

    def __call__(self, dt: float) -> np.ndarray:
        now = self._seen if self.lost else self.source()
        if self.lost or (self._is_still and (now is self._seen or np.array_equal(now, self._seen))):
            return self.frame
        step = np.r_[now[:3, 3] - self._seen[:3, 3], rotation_vector(now[:3, :3] @ self._seen[:3, :3].T)]
        if (np.abs(step) > _JUMP).any():
            self.lost = True
            return self.frame
        surprise = self._velocity - step / dt
        self._gap, self._gap_speed = spring(self._gap, self._gap_speed + surprise, _HALF_LIFE, dt)
        self._velocity, self._seen = step / dt, now
        self._is_still = not (self._velocity.any() or self._gap.any())
        self.frame = rigid(rotation(self._gap[3:]) @ now[:3, :3], now[:3, 3] + self._gap[:3])
        return self.frame
