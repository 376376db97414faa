"""What a motor program looks at or follows, where that can tell when it moves. Until then it need not be asked."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .program import MotorProgram

Source = Callable[[], np.ndarray]  # gives a point or a frame in the world, as it is now


class Target:
    """A source that stays where it is."""

    def __init__(self, place: np.ndarray) -> None:
        self._place = place

    def __call__(self) -> np.ndarray:
        return self._place

    def is_still(self, watcher: MotorProgram) -> bool:
        """Has it never moved? If so, the watcher is reviewed when it does."""
        return True


def is_still(source: Source, watcher: MotorProgram) -> bool:
    return isinstance(source, Target) and source.is_still(watcher)
