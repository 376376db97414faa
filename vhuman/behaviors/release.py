"""Release: let go."""

from __future__ import annotations

from ..motor.interpolation import Keys
from .base import HandBehavior

_SECONDS = 0.3


class Release(HandBehavior):
    """Opens the fingers clear of the object. If nothing is under it, it falls."""

    is_brief = True

    def start(self) -> None:
        arm = self.choose_arm(holding=True)
        if arm.grasp is not None:
            standing = arm.grip is None or self.world.supported(arm.grip.thing, firmly=False)
            posture = arm.grasp.ready if standing else arm.grasp.wide
        elif arm.grip is not None:
            posture = arm.hand.limited(arm.grip.type.start)
        else:
            return
        self.run(arm.shaping(Keys((0, 1), (arm.posture, posture)), self.lasting(_SECONDS)))

    def update(self, dt: float) -> bool:
        if done := super().update(dt):
            self.arm.let_go()  # as a rule the hold test has, as the fingers left it
        return done
