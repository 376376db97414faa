"""Motor programs that move bones from where they are to goal states."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..support.bundles import Bundle, Floats, Floats3, Ints, opener
from ..support.jit import leaf
from .clock import WHOLE, clamped_minimum_jerk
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

    def at_each(self, ts: np.ndarray) -> np.ndarray:
        times, states = np.array(self.times, float), np.array(self.states)
        k = times[1:-1].searchsorted(ts) + 1
        shares = minimum_jerk(((ts - times[k - 1]) / (times[k] - times[k - 1])).clip(0, 1))
        return np.asarray(states[k - 1] + shares.reshape(-1, *[1] * (states.ndim - 1)) * (states[k] - states[k - 1]))

    def span(self, t: float) -> tuple[int, float]:
        """The key that it is on its way to, and the share of that way."""
        times = self.times
        k = bisect_left(times, t, 1, len(times) - 1)
        share = (t - times[k - 1]) / (times[k] - times[k - 1])
        return k, 0.0 if share < 0 else 1.0 if share > 1 else minimum_jerk(share)


class _Keys(NamedTuple):
    states: Floats3
    knots: Floats  # at which each is passed, from 0
    begun: Floats  # the share of the way at which a sweep through them began; nothing, if it stops at each


class _Between(NamedTuple):
    keys: Ints


_open, _open_keys = opener(_Between), opener(_Keys)


class _Blending(TimedProgram):
    """Its states lie between two neighbours of a series."""

    kernel, reads_pose, is_passive = Kernel.INTERPOLATION, False, True

    def __init__(self, scope: np.ndarray, priority: int, duration: float) -> None:
        super().__init__(scope, priority, duration)
        self._bundle = Bundle(_Between(np.zeros(1, np.int64)))
        self.address = self._bundle.address

    def _go_through(self, states: Sequence[np.ndarray], knots: ArrayLike, begun: Sequence[float] = ()) -> None:
        series = np.array(states, float).reshape(len(states), len(self.scope), 3)
        self._keys = Bundle(_Keys(series, np.array(knots, float), np.array(begun, float)))
        self._bundle.arrays.keys[0] = self._keys.address

    @property
    def is_at_rest(self) -> bool:
        return self.done

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> None:
        """Its record is always up to date."""


class Interpolation(_Blending):
    def __init__(self, scope: np.ndarray, priority: int, duration: float, keys: Keys) -> None:
        super().__init__(scope, priority, duration)
        self.keys = keys
        self._go_through(keys.states, keys.times)


class Series(_Blending):
    """Moves through evenly spaced states, from rest to rest."""

    def __init__(self, scope: np.ndarray, priority: int, duration: float, states: Sequence[np.ndarray]) -> None:
        super().__init__(scope, priority, duration)
        self._go_through(states, np.arange(len(states)), [0.0])


class FollowPath(_Blending):
    """Moves through a series of states in one smooth sweep. A new series can take over on the way."""

    def __init__(self, scope: np.ndarray, priority: int, duration: float, path: list[np.ndarray]) -> None:
        super().__init__(scope, priority, duration)
        self.redirect(path)

    def redirect(self, path: list[np.ndarray]) -> None:
        """Drop what is left of the old path, and take this one in the time that remains."""
        steps = np.abs(np.diff(path, axis=0)).max(axis=(1, 2)) + 1e-12
        self._go_through(path, [0.0, *accumulate(steps.tolist())], [minimum_jerk(self.progress)])

    @property
    def present(self) -> np.ndarray:
        interpolate(self.address, self.progress, states := np.empty((len(self.scope), 3)))
        return states


@leaf
def interpolate(address: int, progress: float, states: np.ndarray) -> None:
    keys, knots, begun = _open_keys(_open(address).keys[0])
    place, k = progress, 1
    if len(begun):
        place = knots[-1] * (
            1.0 if begun[0] > WHOLE else min(max((clamped_minimum_jerk(progress) - begun[0]) / (1 - begun[0]), 0), 1)
        )
    while k < len(knots) - 1 and knots[k] < place:
        k += 1
    share = (place - knots[k - 1]) / (knots[k] - knots[k - 1])
    share = share if len(begun) else clamped_minimum_jerk(share)
    for row in range(len(states)):
        for c in range(3):
            states[row, c] = keys[k - 1, row, c] + share * (keys[k, row, c] - keys[k - 1, row, c])
