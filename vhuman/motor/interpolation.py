"""Motor programs that move bones from where they are to goal states."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..support.bundles import Bundle, Floats, Floats3, opener
from ..support.jit import leaf
from .program import Kernel, TimedProgram
from .timing import minimum_jerk


@dataclass(frozen=True, eq=False)
class Keys:
    """States at shares of a movement's time, from 0 to 1, with a smooth stop at each."""

    times: Sequence[float]
    states: Sequence[np.ndarray]

    def at(self, t: float) -> np.ndarray:
        k, share = self.span(t)
        return np.asarray(self.states[k - 1] + share * (self.states[k] - self.states[k - 1]))

    def span(self, t: float) -> tuple[int, float]:
        """The key that it is on its way to, and the share of that way."""
        times = self.times
        k = bisect_left(times, t, 1, len(times) - 1)
        share = (t - times[k - 1]) / (times[k] - times[k - 1])
        return k, 0.0 if share < 0 else 1.0 if share > 1 else minimum_jerk(share)


class _Between(NamedTuple):
    states: Floats3
    now: Floats  # as `Keys.span` gives it


_open = opener(_Between)


class Interpolation(TimedProgram):
    kernel, reads_pose = Kernel.INTERPOLATION, False

    def __init__(self, scope: np.ndarray, priority: int, duration: float, keys: Keys) -> None:
        super().__init__(scope, priority, duration)
        self.keys, self._now = keys, np.array([1.0, 0.0])
        states = np.array(keys.states, float).reshape(len(keys.times), len(scope), 3)
        self._bundle = Bundle(_Between(states, self._now))
        self.address = self._bundle.address

    @property
    def is_passive(self) -> bool:
        return self.done

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> None:
        self._now[0], self._now[1] = self.keys.span(self.progress)


@leaf
def interpolate(address: int, states: np.ndarray) -> None:
    keys, now = _open(address)
    k = int(now[0])
    for row in range(len(states)):
        for c in range(3):
            states[row, c] = keys[k - 1, row, c] + now[1] * (keys[k, row, c] - keys[k - 1, row, c])


class FollowPath(TimedProgram):
    """Goes through a series of states, and stops only at the last. The path can be changed on the way."""

    reads_pose = False

    def __init__(self, scope: np.ndarray, priority: int, duration: float, path: list[np.ndarray]) -> None:
        super().__init__(scope, priority, duration)
        self.redirect(path)

    def redirect(self, path: list[np.ndarray]) -> None:
        """Drop what is left of the old path, and take this one in the time that remains."""
        self._path = np.array(path)
        self._steps = self._path[1:] - self._path[:-1]
        self._ways = [0.0, *accumulate((np.abs(self._steps).max(axis=(1, 2)) + 1e-12).tolist())]
        self._begun = minimum_jerk(self.progress)

    @property
    def is_passive(self) -> bool:
        return self.done

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        return self.present

    @property
    def present(self) -> np.ndarray:
        share = 1.0 if self._begun > 1 - 1e-9 else (minimum_jerk(self.progress) - self._begun) / (1 - self._begun)
        ways, way = self._ways, min(max(share, 0.0), 1.0) * self._ways[-1]
        k = bisect_left(ways, way, 1, len(ways) - 1) - 1
        return np.asarray(self._path[k] + (way - ways[k]) / (ways[k + 1] - ways[k]) * self._steps[k])
