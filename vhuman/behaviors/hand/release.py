"""Release: let go."""

from __future__ import annotations

import numpy as np

from ...actor.arm import Arm
from ...animation.interpolation import Interpolation, Keys
from ...animation.program import Priority
from ...body.skeleton import SHIFT
from ...motion.motion_request import MotionRequest, steady
from ..behavior import HandBehavior
from .bimanual_grasp import parting

_SETTLING = 3.0  # seconds that a thing which was set down gets to come to rest
_OPENINGS = (1.0, 0.7, 0.5, 0.3)  # shares of the way
_SECONDS = 0.3
_SECONDS_FOR_BOTH = 0.45


class Release(HandBehavior):
    """Opens the fingers clear of the object. Two hands let go together. If nothing is under it, it falls.

    After a Place or a Stack, it fails unless the object stays where it was put.
    """

    is_brief = True
    is_astride = False  # both hands are on a thing that somebody else has taken from them
    _watched = 0.0

    def start(self) -> None:
        arm = self.choose_arm(holding=True)
        self._placement, arm.placement = arm.placement, None
        if arm.bears or self.is_astride:
            self._part_hands()
            return
        if arm.grasp is not None:
            standing = arm.grip is None or arm.fellow is not None or self.world.supported(arm.grip.thing, firmly=False)
            posture = arm.grasp.ready if standing else arm.grasp.wide
        elif arm.grip is not None:
            posture = arm.hand.limited(arm.grip.type.start)
        else:
            return
        self.run(arm.shaping(_as_far_as_there_is_room(arm, posture), self.lasting(_SECONDS)))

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
        if not super().update(dt):
            return False
        self.arm.let_go()  # as a rule the hold test has, as the fingers left it
        self._watched += dt
        return self._placement is None or not self.world.is_moving(self._placement.thing) or self._watched > _SETTLING

    def shortfall(self) -> str | None:
        return None if self._placement is None else self._placement.shortfall(self.world)


def _as_far_as_there_is_room(arm: Arm, posture: np.ndarray) -> Keys:
    """The fingers' way to a posture, or toward it."""
    ways = [Keys((0, 1), (arm.posture, arm.posture + share * (posture - arm.posture))) for share in _OPENINGS]
    load = arm.actor.body.load
    if len(arm.world.near(arm.hollow()[None], arm.hand.length)) > len(load) or arm.fellow is not None:
        request = MotionRequest.now(arm)
        return next((way for way in ways if not request.hand_obstruction([arm.wrist] * 6, way, ignored=load)), ways[-1])
    return ways[0]
