"""Move: carry what a hand holds through the air."""

from __future__ import annotations

from dataclasses import replace

from ...actor.generator_step import Script
from ...geometry.transforms import transform_points
from ...motion.carry_goals import MoveGoal
from ...support.errors import InputError
from ...world.state import WorldState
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

    def carry_goal(self, world: WorldState) -> MoveGoal:
        return MoveGoal(self.arguments["position" if self.by is None else "by"], self.by is not None)

    def run(self) -> Script:
        thing, goal = self.held().thing, self.carry_goal(WorldState.of(self.world))
        if self.farther:
            start = transform_points(thing.transform, thing.shape.bounds.mean(0)) * goal.is_relative
            goal = replace(goal, point=self.stretched(goal.point + start, self.farther) - start)
        yield self.carry((yield from self.plan_scaled(lambda _: goal)))
