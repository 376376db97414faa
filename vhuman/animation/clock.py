"""The clock of a movement of a known duration. It is an array, so that a kernel can advance it."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ..support.jit import leaf

DURATION, DELAY, ELAPSED, SHARP_START, SHARP_END, SPAN, PROGRESS, PACE, BRAKING = range(9)
WHOLE = 1 - 1e-9  # progress from which a movement counts as complete


class _Clocked(Protocol):
    clock: np.ndarray


class ClockField:
    """One entry of its owner's `clock`, as an attribute."""

    def __init__(self, index: int) -> None:
        self._index = index

    def __get__(self, owner: _Clocked, _: object = None) -> float:
        value: float = owner.clock.item(self._index)
        return value

    def __set__(self, owner: _Clocked, value: float) -> None:
        owner.clock[self._index] = value


def new_clock(duration: float) -> np.ndarray:
    return np.array([duration, 0, 0, 1, 1, 1, 0, 1, 0], float)


@leaf
def advance(clock: np.ndarray, dt: float) -> bool:
    """Is the movement over? Its progress is warped as `timing.sharpened` has it."""
    clock[PACE] = max(0.0, clock[PACE] - dt * clock[BRAKING])
    clock[ELAPSED] += clock[PACE] * dt
    gone = clock[ELAPSED] - clock[DELAY]
    share = gone / clock[DURATION] if clock[DURATION] else 1.0 * (gone >= 0.0)
    share = 0.0 if share < 0 else 1.0 if share > WHOLE else 1 - (1 - share ** clock[SHARP_START]) ** clock[SHARP_END]
    clock[PROGRESS] = 1.0 if share >= clock[SPAN] else share / clock[SPAN]
    return bool(clock[PROGRESS] == 1.0 or clock[PACE] == 0.0)


@leaf
def clamped_minimum_jerk(share: float) -> float:
    """As `timing.minimum_jerk`, of a share that may be beyond 0 or 1."""
    return 0.0 if share < 0 else 1.0 if share > 1 else share * share * share * (10 + share * (6 * share - 15))
