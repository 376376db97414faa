"""Stack: set what a hand holds squarely on top of a pile."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...motion.carry_goals import StackGoal
from ...world.state import WorldState
from .. import parameters
from ..parameters import Required
from .carry import Carry


class Stack(Carry):
    """Sets what a hand holds on top of an object, or of the pile on it: middle over middle, with their sides in line.

    The fingers stay closed until a Release.
    """

    onto = Required(parameters.thing, "Any object of the pile.")

    def carry_goal(self, world: WorldState) -> StackGoal:
        return StackGoal(self.onto)

    def run(self) -> Script:
        yield from self.set_down((yield from self.plan(self.carry_goal)))
