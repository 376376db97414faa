"""The step whose children are decided on as it goes, by a generator."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable

from ..actor.actor import Stage
from ..actor.events import Collision, Failure
from ..support.jobs import watching
from .steps import Awaited, Step

Script = Generator[Step | None, None, None]


class GeneratorStep(Step):
    """The script yields a step to run, or None to let a tick pass. A step's failure is raised in it, at the yield."""

    def __init__(self, label: str, script: Callable[[GeneratorStep], Script]) -> None:
        self.label = label
        self.awaited: Awaited | None = None  # set by a script that only waits, with no end of its own
        self._script, self._child = script(self), list[Step]()
        self._failure: Failure | None = None
        self._due, self._over = True, False

    def current(self) -> Iterable[Step]:
        return self._child

    def prepare(self) -> None:
        if self._due and not self._over:
            failure, self._failure, self._due = self._failure, None, False
            try:
                child = next(self._script) if failure is None else self._script.throw(failure)
            except StopIteration:
                child, self._over = None, True
            self._child = [] if child is None else [child]
        try:
            for step in self._child:
                step.prepare()
        except Failure as failure:
            self._catch(failure)

    def feel(self, collision: Collision) -> None:
        try:
            super().feel(collision)
        except Failure as failure:
            self._catch(failure)

    def update(self, dt: float) -> bool:
        for _ in range(2):  # so a loop of steps that take no time still lets ticks pass
            if self._due:
                self.prepare()
            if self._over:
                return True
            if self._due:
                continue
            if not self._child:
                self._due = True
                return False
            try:
                if not self._child[0].update(dt):
                    return False
                self._child, self._due = [], True
            except Failure as failure:
                self._catch(failure)
        return False

    def stop(self) -> None:
        super().stop()
        self._script.close()

    def blocked(self) -> Awaited | None:
        return self.awaited or super().blocked()

    def _catch(self, failure: Failure) -> None:
        super().stop()
        self._child, self._failure, self._due = [], failure, True


class Timeout(Step):
    """Fails once its step has taken too long, with the time spent thinking."""

    def __init__(self, seconds: float, step: Step, stage: Stage) -> None:
        self.label, self._seconds, self._step, self._stage = f"timeout {seconds:g} s", seconds, step, stage
        self._end: float | None = None

    def current(self) -> Iterable[Step]:
        return [self._step]

    def prepare(self) -> None:
        self._end = self._stage.time + self._seconds if self._end is None else self._end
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
            raise Failure(f"{doing or 'it'} is not done after the time-out of {self._seconds:g} s") from None

    def _check(self) -> bool:
        if self._end is not None and self._stage.time > self._end - 1e-9:
            raise _Late(self)
        return False


class _Late(Exception):
    """No `Failure` until it reaches its time-out, so that no search or fallback inside takes it for its own."""
