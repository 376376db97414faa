"""The step that limits how long another may take."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..actor.actor import Simulation
from ..actor.steps import Awaited, Step
from ..support.failure import Code, Failure
from ..support.jobs import watching


class Timeout(Step):
    """Fails once its step has taken too long, with the time spent thinking."""

    def __init__(self, seconds: float, step: Step, simulation: Simulation) -> None:
        self.label, self._seconds, self._step, self._simulation = f"timeout {seconds:g} s", seconds, step, simulation
        self._end: float | None = None

    def current(self) -> Iterable[Step]:
        return [self._step]

    def prepare(self) -> None:
        self._end = self._simulation.time + self._seconds if self._end is None else self._end
        self._timed(self._step.prepare)

    def update(self, dt: float) -> bool:
        return bool(self._timed(lambda: self._step.update(dt) or self._check()))

    def blocked(self) -> Awaited | None:
        return None

    def _timed(self, work: Callable[[], bool | None]) -> bool | None:
        try:
            with watching(self._check):
                return work()
        except _Late as late:
            if late.args[0] is not self:
                raise
            doing = " and ".join(step.label for step in self._step.leaves() if step.label)
            reason = f"{doing or 'it'} is not done after the time-out of {self._seconds:g} s"
            raise Failure(reason, Code.TIMEOUT) from None

    def _check(self) -> bool:
        if self._end is not None and self._simulation.time > self._end - 1e-9:
            raise _Late(self)
        return False


class _Late(Exception):
    """No `Failure` until it reaches its time-out, so that no search or fallback inside takes it for its own."""
