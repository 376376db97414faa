"""Running a refined plan, a tick at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator

from ..behaviors.base import Behavior


class Step(ABC):
    def prepare(self) -> None:
        """Start the behaviors whose time has come. All of a tick's start before any is updated."""
        for step in self.current():
            step.prepare()

    def running(self) -> Iterator[Behavior]:
        for step in self.current():
            yield from step.running()

    @abstractmethod
    def current(self) -> Iterable[Step]: ...

    @abstractmethod
    def update(self, dt: float) -> bool:
        """Is it done? `Failure` passes through."""


class Leaf(Step):
    def __init__(self, behavior: Behavior) -> None:
        self.behavior, self._wait, self._started = behavior, behavior.begin or 0.0, False

    def current(self) -> Iterable[Step]:
        return ()

    def prepare(self) -> None:
        if not self._started and self._wait < 1e-9:
            self._started = True
            self.behavior.start()

    def running(self) -> Iterator[Behavior]:
        if self._started:
            yield self.behavior

    def update(self, dt: float) -> bool:
        self._wait -= dt
        return self._started and self.behavior.tick(dt)


class Sequence(Step):
    def __init__(self, steps: Iterable[Step]) -> None:
        self._left = deque(steps)

    def current(self) -> Iterable[Step]:
        return [self._left[0]] if self._left else []

    def update(self, dt: float) -> bool:
        while self._left and self._left[0].update(dt):
            self._left.popleft()
            self.prepare()
        return not self._left


class Parallel(Step):
    def __init__(self, steps: Iterable[Step]) -> None:
        self._left = list(steps)

    def current(self) -> Iterable[Step]:
        return self._left

    def update(self, dt: float) -> bool:
        self._left = [step for step in self._left if not step.update(dt)]
        return not self._left
