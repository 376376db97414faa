"""Wait: let time pass."""

from __future__ import annotations

from ..actor.generator_step import Script
from ..actor.steps import Pause, Progress
from . import parameters
from .behavior import Behavior
from .parameters import Parameter


class Wait(Behavior):
    """Lets time pass. The body keeps what it has."""

    duration = Parameter(parameters.seconds, "Seconds. By default 1.", also=("seconds",))

    is_minor = True
    _waited = 0.0  # before the scene was saved
    _since: float | None = None

    def run(self) -> Script:
        self._since = self.actor.simulation.time
        yield Pause(self.lasting(1.0 if self.duration is None else self.duration) - self._waited)

    def progress(self) -> Progress:
        return {"waited": self._waited + (0 if self._since is None else self.actor.simulation.time - self._since)}

    def resume(self, progress: Progress) -> None:
        self._waited = float(progress["waited"]) if isinstance(progress, dict) else 0.0
