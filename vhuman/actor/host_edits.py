"""What the host has done to a scene between ticks, for the behaviors that it concerns."""

from __future__ import annotations

from weakref import WeakKeyDictionary, WeakSet

import numpy as np

_UNMOVED = 1e-4
_JUMP = 0.03  # metres at once: no longer a movement that a hand could follow
_JUMP_TURN = 0.25  # radians


class Changes:
    """Of things and of actors. Times are the scene's."""

    def __init__(self) -> None:
        self.latest = -1.0
        self.gone: WeakSet[object] = WeakSet()
        self.added: WeakKeyDictionary[object, float] = WeakKeyDictionary()
        self.moved: WeakKeyDictionary[object, float] = WeakKeyDictionary()
        self.jumped: WeakKeyDictionary[object, float] = WeakKeyDictionary()

    def add(self, target: object, time: float) -> None:
        self.latest = self.added[target] = time

    def has_come(self, target: object, since: float) -> bool:
        """To where it is now?"""
        return max(self.added.get(target, -1.0), self.moved.get(target, -1.0)) >= since

    def remove(self, target: object, time: float) -> None:
        self.gone.add(target)
        self.latest = time

    def move(self, target: object, before: np.ndarray, after: np.ndarray, time: float) -> None:
        change = np.abs(after - before)
        if change.max() > _UNMOVED:
            self.latest = self.moved[target] = time
        if np.linalg.norm(change[:3, 3]) > _JUMP or change[:3, :3].max() > _JUMP_TURN:
            self.jumped[target] = time
