"""The one way to sequence steps: a generator. Behaviors, users' behaviors and a plan's control nodes are all one."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Generator, Iterable

from ..support.failure import Failure
from .events import Collision
from .steps import NOW, Step

Script = Generator[Step | None, None, None]


class GeneratorStep(Step):
    """Its script yields a step to run, or None to let a tick pass. A step's failure is raised in it, at the yield."""

    _script: Script | None = None
    _child: Step | None = None
    _failure: Failure | None = None
    _is_due, _is_over = True, False

    @abstractmethod
    def script(self) -> Script: ...

    def current(self) -> Iterable[Step]:
        return () if self._child is None else (self._child,)

    def prepare(self) -> None:
        if self._is_due and not self._is_over:
            script = self._script = self._script or self.script()
            failure, self._failure, self._is_due = self._failure, None, False
            try:
                self._child = next(script) if failure is None else script.throw(failure)
            except StopIteration:
                self._is_over = True
        try:
            super().prepare()
        except Failure as failure:
            self._catch(failure)

    def feel(self, collision: Collision) -> None:
        try:
            super().feel(collision)
        except Failure as failure:
            self._catch(failure)

    def update(self, dt: float) -> bool:
        for _ in range(2):  # so a loop of steps that take no time still lets ticks pass
            if self._is_due:
                self.prepare()
            if self._is_over:
                return True
            if self._is_due:
                continue
            if self._child is None:
                self._is_due = True
                return False
            try:
                if not self._child.update(dt):
                    return False
                self._child, self._is_due = None, True
            except Failure as failure:
                self._catch(failure)
        return False

    def wakes_at(self, actor: object) -> float:
        return NOW if self._is_due or self._child is None else self._child.wakes_at(actor)

    def stop(self) -> None:
        super().stop()
        self._child = None
        if self._script is not None:
            self._script.close()

    def _catch(self, failure: Failure) -> None:
        super().stop()
        self._child, self._failure, self._is_due = None, failure, True


class Subtask(GeneratorStep):
    """A script that needs no class of its own."""

    def __init__(self, label: str, script: Script) -> None:
        self.label, self._given = label, script

    def script(self) -> Script:
        return self._given
