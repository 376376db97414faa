"""GraspOpen: open a hand."""

from __future__ import annotations

from ...animation.interpolation import Keys
from .. import parameters
from ..approach import Approach
from ..behavior import HandBehavior
from ..parameters import Parameter

_SECONDS = 0.45


class GraspOpen(HandBehavior):
    """Opens a hand: beside a Reach, to suit its object and in time with it; alone, to a grasp's start posture."""

    suits_both_hands = True

    grasp_type = Parameter(parameters.grasp_type, "By default the reach's, or cylindrical.")

    _waited = False

    def start(self) -> None:
        """Waits for `update`, since a Reach that starts in the same tick may come after it in the plan."""

    def update(self, dt: float) -> bool:
        if not self.programs:
            if any(isinstance(other, Approach) for other in self.actor.under_way):
                self._waited = True
                return False
            arm = self.choose_arm()
            if self._waited and arm.bears:  # the reach took both hands, and has closed them too
                return True
            if arm.opening is not None and arm.motion is not None:
                (posture, seconds), delay = arm.opening, arm.motion.delay
                seconds = max(seconds - arm.motion.elapsed, 0.1)
            else:
                grasp_type = self.grasp_type or self.actor.stage.grasps.find("cylindrical")
                held = arm.grasp if arm.grip is not None and self.grasp_type is None else None
                posture, seconds, delay = held.wide if held else arm.hand.limited(grasp_type.start), _SECONDS, 0.0
            delay = max(0.0, delay - arm.motion.elapsed) if arm.motion is not None and self.end is None else 0.0
            self.run(arm.shaping(Keys((0, 1), (arm.posture, posture)), self.lasting(seconds) - delay)).delay = delay
        return all(program.done for program in self.programs)
