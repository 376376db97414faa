"""What a motor program is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum

import numpy as np

from .clock import (
    BRAKING,
    DELAY,
    DURATION,
    ELAPSED,
    PROGRESS,
    SHARP_END,
    SHARP_START,
    SPAN,
    ClockField,
    advance,
    new_clock,
)


class Priority(IntEnum):
    """The higher one gets a bone, and of two equals the newer."""

    STANCE = 0
    IDLE = 10
    CLIP = 15
    LOOKING = 18
    KEPT = 20  # a finished program, which keeps its bones where it left them
    AIDING = 30
    WALKING = 35
    ACTION = 40


class Kernel(IntEnum):
    """What proposes a program's states. The arbiter runs these for all characters in one call."""

    NONE = 0
    INTERPOLATION = 1
    GAIT = 2
    ROUTE = 3
    GAZE = 4
    HANGING = 5
    STANCE = 6


class MotorProgram(ABC):
    """Proposes a motor state for each bone in its scope. It never writes a pose."""

    kernel = Kernel.NONE
    address = 0  # of the kernel's record
    clock = np.zeros(0)  # which the kernel advances. The arbiter sets `done` when the kernel says so
    reads_pose = True  # in `step`; a kernel always may
    limited = True  # its states are held to the joints' limits
    keeps = True  # once it is done, it keeps its bones until they are released
    is_improvised = False  # no planner has seen its movement
    is_unattended = False  # no behavior waits for it
    violation: object = None  # the contact for which the monitor has stopped it
    title = ""  # for people to know it by, in place of its class's name

    def __init__(self, scope: np.ndarray, priority: int) -> None:
        self.scope = scope  # rows of the pose
        self.priority = priority
        self.done = False
        self.review: Callable[[], None] = lambda: None  # that of its arbiter, for when it is no longer passive

    @property
    def is_passive(self) -> bool:
        """Would every further `step` do the same? Then only its kernel runs, until the arbiter next reviews it."""
        return False

    @property
    def is_at_rest(self) -> bool:
        """Does it follow nothing but its own character? Then a still one need not be stepped."""
        return False

    def halt(self, within: float = 0.25) -> None:  # noqa: B027 - one that only holds a posture has nothing to stop
        """Come to rest, in that many seconds if it can."""

    @abstractmethod
    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray | None:
        """The motor states, (len(scope), 3), after `dt` seconds. One with a kernel updates its record instead.

        `mine` marks the rows that it has won. `pose` is read-only. Its rows are this tick's where they went to a
        higher priority, or to a program that does not read the pose; the rest are the last tick's.
        """


class TimedProgram(MotorProgram):
    """A movement of a known duration. Halted, it slows to a stop on its own path."""

    duration, progress = ClockField(DURATION), ClockField(PROGRESS)  # seconds, and 0 to 1
    delay, elapsed = ClockField(DELAY), ClockField(ELAPSED)  # seconds before it sets off, and since it was started
    span = ClockField(SPAN)  # the share of the progress in which it is done, if it keeps time with a longer movement

    def __init__(self, scope: np.ndarray, priority: int, duration: float) -> None:
        super().__init__(scope, priority)
        self.clock = new_clock(duration)

    def sharpen(self, sharpness: tuple[float, float]) -> None:
        """Its start and its end, as `timing.sharpened` takes them."""
        self.clock[SHARP_START], self.clock[SHARP_END] = sharpness

    def halt(self, within: float = 0.25) -> None:
        self.clock[BRAKING] = max(self.clock[BRAKING], 1 / within)

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray | None:
        if self.kernel is Kernel.NONE:
            self.done = advance(self.clock, dt)
        return self.states(pose, mine, dt)

    @abstractmethod
    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray | None:
        """As `step`, at the present `progress`."""
