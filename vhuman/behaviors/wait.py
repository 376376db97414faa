"""Wait: let time pass."""

from __future__ import annotations

from . import parameters
from .behavior import Behavior
from .parameters import Parameter


class Wait(Behavior):
    """Lets time pass. The body keeps what it has."""

    duration = Parameter(parameters.seconds, "Seconds. By default 1.", also=("seconds",))

    def start(self) -> None:
        self._left = self.lasting(1.0 if self.duration is None else self.duration)

    def update(self, dt: float) -> bool:
        self._left -= dt
        return self._left < -dt / 2
