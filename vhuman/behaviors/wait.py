"""Wait: let time pass."""

from __future__ import annotations

from ..actor.generator_step import Script
from ..actor.steps import Pause
from . import parameters
from .behavior import Behavior
from .parameters import Parameter


class Wait(Behavior):
    """Lets time pass. The body keeps what it has."""

    duration = Parameter(parameters.seconds, "Seconds. By default 1.", also=("seconds",))

    def run(self) -> Script:
        yield Pause(self.lasting(1.0 if self.duration is None else self.duration))
