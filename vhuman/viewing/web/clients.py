"""Those who are connected, and what passes between them and the tick thread. Neither side ever waits for the other."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

from .messages import MOST_RATE, Message, encoded

MOST_UNSENT = 2048  # messages; a client that is further behind is dropped
_BURST = 2 * MOST_RATE


class Client:
    """One connection. Messages reach it in order, but of the poses it gets only the newest."""

    def __init__(self, number: int, wake: Callable[[], None]) -> None:
        self.id = number
        self.inbox: deque[Message] = deque()
        self.outbox: deque[str] = deque()
        self.is_greeted = self.is_gone = False
        self._wake, self._credit, self._asked = wake, float(_BURST), time.monotonic()

    @property
    def is_behind(self) -> bool:
        return len(self.outbox) >= MOST_UNSENT

    def send(self, message: Message | str) -> None:
        """From any thread. The message may hold numpy arrays, or be JSON already."""
        if not (self.is_gone or self.is_behind):
            self.outbox.append(message if isinstance(message, str) else encoded(message))
            self._wake()

    def reply(self, request: Message, outcome: Message | Exception | None) -> None:
        """An error is always told; success only to a request that has an `id`."""
        head = {"type": "reply", "id": request.get("id"), "to": request.get("type")}
        if isinstance(outcome, Exception):
            self.send(head | {"ok": False, "error": str(outcome)})
        elif "id" in request:
            self.send((outcome or {}) | head | {"ok": True})

    def may_speak(self) -> bool:
        """Is one more message within its rate? A token bucket."""
        now = time.monotonic()
        self._credit, self._asked = min(self._credit + (now - self._asked) * MOST_RATE, _BURST), now
        if self._credit < 1 or len(self.inbox) >= _BURST:
            return False
        self._credit -= 1
        return True
