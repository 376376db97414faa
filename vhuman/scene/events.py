"""What a scene tells its host of."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar

from ..support.errors import InputError, unknown

ENDINGS = ("success", "failure", "halt")
KINDS = ("contact", "grasp", "release", "signal", *ENDINGS)


class _Event(Protocol):
    @property
    def kind(self) -> str: ...


Event = TypeVar("Event", bound=_Event)
Callback = Callable[[Event], object]


class Listeners(Generic[Event]):
    def __init__(self) -> None:
        self._callbacks: dict[object, tuple[str, Callback[Event]]] = {}

    def add(self, kind: str, callback: Callback[Event]) -> Callable[[], None]:
        """Returns what takes it off again."""
        if kind not in KINDS:
            raise InputError(unknown("event", str(kind), KINDS))
        if not callable(callback):
            raise InputError(f"a callback must be a function that takes an Event, but is {callback!r}.")
        self._callbacks[token := object()] = kind, callback

        def remove() -> None:
            self._callbacks.pop(token, None)

        return remove

    def of(self, kind: str) -> list[Callback[Event]]:
        return [callback for wanted, callback in self._callbacks.values() if wanted == kind]


class EventBus(Listeners[Event]):
    """Calls back between ticks, so that a callback may do to the scene whatever the host may."""

    def __init__(self) -> None:
        super().__init__()
        self._events: deque[tuple[Event, Listeners[Event] | None]] = deque()
        self._calls: deque[tuple[Callback[Event], Event]] = deque()
        self._holds = 0

    @property
    def is_held(self) -> bool:
        return self._holds > 0

    def tell(self, event: Event, own: Listeners[Event] | None = None) -> None:
        """`own` are further listeners, who are called first."""
        self._events.append((event, own))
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
        self._events = deque(sorted(self._events, key=lambda entry: entry[0].kind in ENDINGS))
        self._holds += 1
        try:
            while self._calls or self._events:
                if self._calls:
                    callback, event = self._calls.popleft()
                    callback(event)
                else:
                    event, own = self._events.popleft()
                    self._calls += [(call, event) for each in (own, self) if each for call in each.of(event.kind)]
        finally:
            self._holds -= 1
