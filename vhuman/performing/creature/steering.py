"""Moving a creature about: it heads where a hand points, as fast as that hand sways."""

from __future__ import annotations

import math

import numpy as np

from ...geometry.transforms import Y, rigid, rotation

_AIM = 0.35  # seconds: the half-life that takes the sway out of the hand's direction
_STROKE = math.radians(4)  # to either side of that direction, for a sway to count
_SLOWEST = 1.2  # seconds between strokes; with longer, the hand is at rest
_PICKUP = 0.25  # seconds: the half-life of a change of speed
_STRIDE = 0.5  # of the creature's length, for each sway there and back


class HandSteering:
    """Headings are from the way that the hand first points."""

    def __init__(self, length: float, placement: np.ndarray) -> None:
        self.heading = self.speed = 0.0  # radians; metres a second
        self._stride, self._position = _STRIDE * length, placement[:3, 3].copy()
        self._last: float | None = None
        self.aim = 0.0  # where the hand points, with its sway taken out
        self._yaw = self._side = self._rate = 0.0
        self._since = math.inf

    def step(self, wrist: np.ndarray | None, dt: float) -> np.ndarray:
        """Where the creature stands after `dt` seconds. With no wrist, it comes to a stop."""
        self._since += dt
        if wrist is not None and math.hypot(wrist[0, 1], wrist[2, 1]) > 0.3:  # one that points up has no heading
            yaw = math.atan2(-wrist[0, 1], -wrist[2, 1])
            self._yaw += 0.0 if self._last is None else math.remainder(yaw - self._last, math.tau)
            self._last = yaw
        self.aim += (self._yaw - self.aim) * (1 - 0.5 ** (dt / _AIM))
        self.heading += (self.aim - self.heading) * (1 - 0.5 ** (dt / _PICKUP))
        if abs(sway := self._yaw - self.aim) > _STROKE and sway * self._side <= 0:
            self._rate = 0.5 / max(self._since, 0.08) if self._since < _SLOWEST else 0.0
            self._side, self._since = math.copysign(1, sway), 0.0
        rate = min(self._rate, 0.5 / max(self._since, 1e-9)) if self._since < _SLOWEST else 0.0
        self.speed += (rate * self._stride - self.speed) * (1 - 0.5 ** (dt / _PICKUP))
        turn = rotation(self.heading * Y)
        self._position = self._position + self.speed * dt * turn[:, 2]
        return rigid(turn, self._position)
