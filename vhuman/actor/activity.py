"""What an actor knows of a behavior that runs on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from .events import Collision

if TYPE_CHECKING:
    from .actor import Actor


class Activity(Protocol):
    actor: Actor

    def start(self) -> None: ...

    def tick(self, dt: float) -> bool:
        """Advance by `dt` seconds. Returns whether it is done."""

    def feel(self, collision: Collision) -> None: ...

    def stop(self) -> None: ...
