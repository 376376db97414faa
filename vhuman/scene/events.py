"""What a scene tells its host of."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..support.errors import InputError, unknown

if TYPE_CHECKING:
    from .task import Task

ENDINGS = ("success", "failure", "halt")
KINDS = ("contact", "grasp", "release", "signal", *ENDINGS)


@dataclass(frozen=True, eq=False)
class Event:
    """Something that has happened. What does not apply to its kind is None."""

    kind: str
    time: float
    character: str | None  # None for the host's own signal
    task: Task | None = None
    hand: str | None = None
    object: str | None = None
    sensor: str | None = None
    point: np.ndarray | None = None  # of a contact, in the world
    signal: str | None = None


Callback = Callable[[Event], object]


class Listeners:
    def __init__(self) -> None:
        self._callbacks: dict[object, tuple[str, Callback]] = {}

    def add(self, kind: str, callback: Callback) -> Callable[[], None]:
        """Returns what takes it off again."""
        if kind not in KINDS:
            raise InputError(unknown("event", str(kind), KINDS))
        if not callable(callback):
            raise InputError(f"a callback must be a function that takes an Event, but is {callback!r}.")
        self._callbacks[token := object()] = kind, callback

        def remove() -> None:
            self._callbacks.pop(token, None)

        return remove

    def of(self, kind: str) -> list[Callback]:
        return [callback for wanted, callback in self._callbacks.values() if wanted == kind]


class EventBus(Listeners):
    """Calls back between ticks, so that a callback may do to the scene whatever the host may."""

    def __init__(self) -> None:
        super().__init__()
        self._events: deque[Event] = deque()
        self._calls: deque[tuple[Callback, Event]] = deque()
        self._holds = 0

    @property
    def is_held(self) -> bool:
        return self._holds > 0

    def tell(self, event: Event) -> None:
        self._events.append(event)
        self._deliver()

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Keep the events until the block is over."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
        self._deliver()

    def _deliver(self) -> None:
        """If a callback raises, the rest are made at the next chance. A task's end comes after its other events."""
        if self._holds or not (self._events or self._calls):
            return
        self._events = deque(sorted(self._events, key=lambda event: event.kind in ENDINGS))
        self._holds += 1
        try:
            while self._calls or self._events:
                if self._calls:
                    callback, event = self._calls.popleft()
                    callback(event)
                else:
                    event = self._events.popleft()
                    own = event.task._listeners.of(event.kind) if event.task else []
                    self._calls += [(callback, event) for callback in (*own, *self.of(event.kind))]
        finally:
            self._holds -= 1
