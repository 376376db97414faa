"""Motor programs that users write."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import inf

import numpy as np

from ..actor.actor import Actor
from ..animation.program import Priority, TimedProgram
from ..body.hanim import ROOT, angle_names
from ..support.errors import InputError, unknown
from .arguments import number
from .task import LONGEST_WAIT

_PRIORITIES = {"action": int(Priority.ACTION), "idle": Priority.CLIP + 1}


class MotorProgram(ABC):
    """Proposes joint angles over time. The arbiter blends them in and out, and holds them to the joints' limits."""

    duration: float | None = None  # seconds; None to go on until it is stopped
    priority: str = "action"  # or "idle", to give way to looking, reaching and walking

    @abstractmethod
    def angles(self, time: float) -> Mapping[str, float]:
        """Degrees by names such as `r_elbow.flexion`. The joints that it names at time 0 are its scope."""


class Driven(TimedProgram):
    """A user's program, as the arbiter sees it."""

    reads_pose = keeps = False
    is_improvised = True

    def __init__(self, program: MotorProgram, actor: Actor) -> None:
        if not isinstance(program, MotorProgram):
            raise InputError(f"{program!r} is no motor program. Give an instance of a subclass of MotorProgram.")
        if program.priority not in _PRIORITIES:
            raise InputError(unknown("priority", str(program.priority), _PRIORITIES))
        self._program, self.title = program, type(program).__name__
        known = {
            f"{joint}.{angle}": (row, column)
            for row, joint in enumerate(actor.skeleton.names)
            for column, angle in enumerate(angle_names(joint) if joint != ROOT else ())
        }
        if not (first := program.angles(0.0)):
            raise InputError(f"{self.title} gives no angles at time 0. Name there all that it will move.")
        for name in first:
            if name not in known:
                raise InputError(f"in {self.title}, " + unknown("angle", str(name), known))
        rows = sorted({known[name][0] for name in first})
        self._places = {name: (rows.index(row), column) for name, (row, column) in known.items() if row in rows}
        self._states = actor.pose[rows].copy()
        duration = inf if program.duration is None else number("duration", program.duration, 0, LONGEST_WAIT)
        super().__init__(np.array(rows), _PRIORITIES[program.priority], duration)

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if self.done:
            return self._states
        self.done = True  # stays so if the user's code raises, which ends the program
        for name, degrees in self._program.angles(self.elapsed).items():
            if name not in self._places:
                raise InputError(f"{self.title} gives {name}, which is not in its scope. Name it at time 0 too.")
            self._states[self._places[name]] = np.radians(number(f"in {self.title}, {name}", degrees))
        self.done = False
        return self._states
