"""Move: carry what a hand holds through the air."""

from __future__ import annotations

import numpy as np

from ...actor.arm import Arm
from ...geometry.transforms import moved, rigid
from ...motion.goal_poses import Ends, headings, turned_about
from ...support.errors import InputError
from ...world.objects import Thing
from .. import parameters
from ..parameters import Parameter
from .scaled_carry import ScaledCarry


class Move(ScaledCarry):
    """Carries what a hand holds to a point, level, turning it about the upright as the arm finds easiest."""

    suits_both_hands = True

    position = Parameter(parameters.vector, "Where the middle of the object is to be.")
    by = Parameter(parameters.vector, "Instead of a position: how far to move it along x, y and z.")

    def check(self) -> None:
        if (self.position is None) == (self.by is None):
            raise InputError("Move needs a position or a by, and not both. Give one.", self.where)

    def start(self) -> None:
        if self.length_pending():
            middle = self.middle()
            goal = middle + self.by if self.position is None else self.position
            self.arguments |= (
                {"position": self.stretched(goal)} if self.by is None else {"by": self.stretched(goal) - middle}
            )
        self.carry("there", afoot=self.by is None)

    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        middle = moved(start, thing.shape.bounds.mean(0))
        goal = middle + self.by if self.position is None else self.position
        there = rigid(position=goal - middle) @ start
        return [(turned_about(there, goal, heading), cost) for heading, cost in headings(arm, middle, goal)]
