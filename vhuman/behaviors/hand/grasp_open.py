"""GraspOpen: open a hand."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...actor.steps import Pause, Until
from ...animation.interpolation import Keys
from .. import parameters
from ..behavior import Behavior
from ..hand_behavior import HandBehavior
from ..parameters import Parameter

_SECONDS = 0.45


class GraspOpen(HandBehavior):
    """Opens a hand: beside a Reach, to suit its object and in time with it; alone, to a grasp's start posture."""

    suits_both_hands = is_minor = True

    grasp_type = Parameter(parameters.grasp_type, "By default the reach's, or cylindrical.")

    def run(self) -> Script:
        yield Pause(0.0)  # a Reach that starts in the same tick may come after it in the plan
        if any(isinstance(step, HandBehavior) and step.keeps_its_grip for step in self.actor.running):
            return
        if has_waited := self._others_approach():
            yield Until(lambda: not self._others_approach(), is_polled=False)
        arm = self.choose_arm()
        if has_waited and arm.bears:  # the reach took both hands, and has closed them too
            return
        if arm.opening is not None and arm.motion is not None:
            posture, seconds = arm.opening[0], max(arm.opening[1] - arm.motion.elapsed, 0.1)
            delay = max(0.0, arm.motion.delay - arm.motion.elapsed) if self.end is None else 0.0
        else:
            kind = self.grasp_type or self.actor.simulation.grasps.find("cylindrical")
            held = arm.grasp if arm.grip is not None and self.grasp_type is None else None
            posture, seconds, delay = held.wide if held else arm.hand.limited(kind.start), _SECONDS, 0.0
        opening = self.movement().shape(arm, Keys((0, 1), (arm.posture, posture)), self.lasting(seconds) - delay, delay)
        opening.settles = False
        yield opening

    def _others_approach(self) -> bool:
        return any(isinstance(step, Behavior) and step.is_approaching for step in self.actor.running)
