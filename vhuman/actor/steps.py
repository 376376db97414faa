"""The tree that a running plan is: what its nodes share, and those that only arrange others."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import inf
from typing import Any, Literal, NamedTuple

from .events import Collision

TICK = 1 / 60  # seconds
NOW = -inf  # as the time of an update: the next tick
_SHOWN_BEFORE, _SHOWN_AFTER = 2, 4  # steps of a sequence, around the one that runs

State = Literal["done", "running", "waiting"]


class Row(NamedTuple):
    """A line of a plan's outline."""

    depth: int
    label: str
    state: State


Progress = dict[str, Any] | Literal["before", "after"] | None  # a word says to go on from the step before it, or after


class Awaited(NamedTuple):
    """A condition that a plan waits for, with no end of its own."""

    description: str
    is_signal: bool  # only another task can bring it about


class Step(ABC):
    """`Failure` passes through `prepare`, `feel` and `update`. Whoever catches it stops the step."""

    label = ""
    is_brief = False  # an interruption waits for it, since it could not be taken up again
    is_instant = False  # it takes no time, so the steps around it can blend
    is_optional = False  # if it has pre-empted a character, any task of its own ends it

    def current(self) -> Iterable[Step]:
        """The steps that run directly below it."""
        return ()

    @abstractmethod
    def update(self, dt: float) -> bool:
        """Is it done?"""

    def wakes_at(self, actor: object) -> float:
        """The scene's time before which updates would do nothing, unless that actor is woken.

        An actor is woken by any change of its programs, grips or tasks, by its sensors, and by the host's edits.
        """
        return NOW

    def prepare(self) -> None:
        """Start the behaviors whose time has come. All of a tick's start before any is updated."""
        for step in self.current():
            step.prepare()

    def feel(self, collision: Collision) -> None:
        for step in self.current():
            step.feel(collision)

    def stop(self) -> None:
        """Halt what runs, for good."""
        for step in self.current():
            step.stop()

    def suspend(self) -> None:
        """Halt what runs. The next `prepare` starts it again."""
        for step in self.current():
            step.suspend()

    def running(self) -> Iterator[Step]:
        """Itself, and all that run below it."""
        yield self
        for step in self.current():
            yield from step.running()

    def leaves(self) -> list[Step]:
        """The steps that run, and have none running below them."""
        found, waiting = [], [self]
        for step in waiting:
            waiting += (below := list(step.current()))
            found += [] if below else [step]
        return found

    def first(self) -> Step:
        """The step that it starts with."""
        return self

    def after(self) -> Iterator[Step]:
        """What runs once the present leaf ends. A step that decides that as it goes gives itself."""
        for step in self.current():
            yield from step.after()
        yield self

    def progress(self) -> Progress:
        """How far it has got, for a saved scene. None has it start again."""
        return None

    def resume(self, progress: Progress) -> None:  # noqa: B027 - most steps start again
        """Before it has started."""

    def blocked(self) -> Awaited | None:
        """What it waits for, if that is all that it does and it would wait for ever."""
        reasons = [step.blocked() for step in self.current()]
        return reasons[0] if reasons and all(reasons) else None

    def outline(self, depth: int = 0, state: State = "running") -> Iterator[Row]:
        """Only what runs is unfolded."""
        if self.label:
            yield Row(depth, self.label, state)
        if state == "running" or not self.label:
            for step, its_state in self.shown():
                yield from step.outline(depth + bool(self.label), its_state if state == "running" else state)

    def shown(self) -> list[tuple[Step, State]]:
        return [(step, "running") for step in self.current()]


class Pause(Step):
    def __init__(self, seconds: float) -> None:
        self._left = seconds

    def update(self, dt: float) -> bool:
        self._left -= dt
        return self._left < -dt / 2


class Until(Step):
    """Done when a condition holds, or when its step is. The condition may raise `Failure`."""

    def __init__(self, condition: Callable[[], object], step: Step | None = None, is_polled: bool = True) -> None:
        """Unless it `is_polled`, the condition changes only with what wakes an actor."""
        self._condition, self._step, self._is_polled = condition, step, is_polled

    def wakes_at(self, actor: object) -> float:
        return NOW if self._is_polled else inf if self._step is None else self._step.wakes_at(actor)

    def current(self) -> Iterable[Step]:
        return () if self._step is None else (self._step,)

    def update(self, dt: float) -> bool:
        return bool(self._condition()) or (self._step is not None and self._step.update(dt))


class Sequence(Step):
    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps, self._at = list(steps), 0

    def current(self) -> Iterable[Step]:
        return self._steps[self._at : self._at + 1]

    def update(self, dt: float) -> bool:
        while self._at < len(self._steps) and self._steps[self._at].update(dt):
            self._at += 1
            self.prepare()
        return self._at == len(self._steps)

    def wakes_at(self, actor: object) -> float:
        return self._steps[self._at].wakes_at(actor) if self._at < len(self._steps) else NOW

    def first(self) -> Step:
        return next((step.first() for step in self.current()), self)

    def progress(self) -> Progress:
        inner = next((step.progress() for step in self.current()), None)
        if inner == "before" and not self._at:
            return inner
        return {
            "at": self._at + (inner == "after") - (inner == "before"),
            "step": None if isinstance(inner, str) else inner,
        }

    def resume(self, progress: Progress) -> None:
        if isinstance(progress, dict):
            self._at = min(max(int(progress["at"]), 0), len(self._steps))
            for step in self.current():
                step.resume(progress["step"])

    def after(self) -> Iterator[Step]:
        for step in self.current():
            yield from step.after()
        yield from (step.first() for step in islice(self._steps, self._at + 1, None) if not step.is_instant)

    def shown(self) -> list[tuple[Step, State]]:
        near = range(max(0, self._at - _SHOWN_BEFORE), min(len(self._steps), self._at + 1 + _SHOWN_AFTER))
        return [(self._steps[k], "done" if k < self._at else "waiting" if k > self._at else "running") for k in near]


class Parallel(Step):
    label = "parallel"

    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = list(steps)
        self._left = list(self._steps)

    def current(self) -> Iterable[Step]:
        return self._left

    def update(self, dt: float) -> bool:
        for step in list(self._left):
            if step.update(dt):
                self._left.remove(step)
        return not self._left

    def wakes_at(self, actor: object) -> float:
        return min((step.wakes_at(actor) for step in self._left), default=NOW)

    def first(self) -> Step:
        return next((step.first() for step in self._left), self)

    def progress(self) -> Progress:
        return {"steps": [step.progress() if step in self._left else "after" for step in self._steps]}

    def resume(self, progress: Progress) -> None:
        for step, own in zip(self._steps, progress["steps"], strict=False) if isinstance(progress, dict) else ():
            if own == "after":
                self._left.remove(step)
            else:
                step.resume(own)

    def after(self) -> Iterator[Step]:
        yield self

    def shown(self) -> list[tuple[Step, State]]:
        return [(step, "running" if step in self._left else "done") for step in self._steps]
