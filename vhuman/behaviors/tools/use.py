"""Use: squeeze the trigger of what a hand holds."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...actor.steps import Pause
from ...animation.interpolation import Keys
from ...grasping.grasp import Grasp
from ...motion.actor_state import ArmState
from ...motion.goal_poses import UNSUITABLE
from ...motion.grasp_hints import Hint
from ...motion.trigger_planner import find_trigger, pistol_grip, plan_squeeze
from ...support.failure import Code, Failure
from ...world.objects import RidingOn, Thing
from .. import parameters
from ..parameters import Parameter
from .tool_action import ToolAction


class Use(ToolAction):
    """Lifts the index finger off a held tool, squeezes the trigger with it, and puts it back. The others keep hold.

    The trigger is the port named `trigger`, or else the front of a pistol grip, just under the tool's head.
    """

    duration = Parameter(parameters.seconds, "Seconds for which it is squeezed. By default 1.")

    def grasp_hint(self, hint: Hint, thing: Thing, arms: list[ArmState]) -> Hint:
        return pistol_grip(hint, thing, arms)

    def grasp_cost(self, arm: ArmState, grasp: Grasp) -> float:
        return UNSUITABLE if plan_squeeze(grasp) is None else 0.0

    def run(self) -> Script:
        thing = (yield from self.in_hand()).thing
        if (way := plan_squeeze(self.actor.state().arms[self.arm.side].held_grasp)) is None:
            no_hold = f"{self.arm} finds no hold of {thing.name} that leaves a finger free for the trigger"
            raise Failure(no_hold, Code.NO_GRASP)
        self.actor.look_at(RidingOn(thing, find_trigger(thing).point))
        yield self.movement().shape(self.arm, Keys((0, 0.35, 0.6, 1), way), self.lasting(0.9))
        yield Pause(1.0 if self.duration is None else self.duration)
        yield self.movement().shape(self.arm, Keys((0, 0.35, 0.6, 1), way[::-1]), self.lasting(0.8))
