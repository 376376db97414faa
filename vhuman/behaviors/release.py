"""Release: let go."""

from __future__ import annotations

import numpy as np

from ..body.skeleton import SHIFT
from ..motor.interpolation import Interpolation, Keys
from ..motor.program import Priority
from .base import HandBehavior
from .clasp import parting
from .errand import steady

_SECONDS = 0.3
_SECONDS_FOR_BOTH = 0.45


class Release(HandBehavior):
    """Opens the fingers clear of the object. Two hands let go together. If nothing is under it, it falls."""

    is_brief = True

    def start(self) -> None:
        arm = self.choose_arm(holding=True)
        if arm.bears:
            self._part_hands()
            return
        if arm.grasp is not None:
            standing = arm.grip is None or arm.fellow is not None or self.world.supported(arm.grip.thing, firmly=False)
            posture = arm.grasp.ready if standing else arm.grasp.wide
        elif arm.grip is not None:
            posture = arm.hand.limited(arm.grip.type.start)
        else:
            return
        self.run(arm.shaping(Keys((0, 1), (arm.posture, posture)), self.lasting(_SECONDS)))

    def _part_hands(self) -> None:
        arms, duration = self.actor.arms.values(), self.lasting(_SECONDS_FOR_BOTH)
        for arm in arms:
            arm.let_go()
        chain, trunk = self.arm.limb.chain, self.arm.limb.trunk
        rows = np.r_[np.unique(chain.joints[trunk]), SHIFT]
        if self.actor.clip is None:  # the motion that is about to be replaced may have leant the trunk
            self.run(Interpolation(rows, Priority.ACTION, duration, steady(self.actor.pose[rows])))
        for arm in arms:
            if (motion := parting(arm, duration)) is not None:
                arm.replace_motion(self.run(motion))
            if arm.grasp is not None:
                self.run(arm.shaping(Keys((0, 0.6, 1), (arm.posture, arm.grasp.ready, arm.grasp.ready)), duration))

    def update(self, dt: float) -> bool:
        if done := super().update(dt):
            self.arm.let_go()  # as a rule the hold test has, as the fingers left it
        return done
