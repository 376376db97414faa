"""Release: let go."""

from __future__ import annotations

from dataclasses import replace

from ...actor.generator_step import Script
from ...actor.steps import Pause, Progress, Until
from ...actor.trajectory_execution import Movement
from ...animation.interpolation import Keys
from ...motion.release_planner import plan_opening, plan_parting
from ..hand_behavior import HandBehavior

_SETTLING = 3.0  # seconds that a thing which was set down gets to come to rest
_SECONDS, _SECONDS_FOR_BOTH, _AT_ONCE = 0.24, 0.4, 0.12


class Release(HandBehavior):
    """Opens the fingers clear of the object. Two hands let go together. If nothing is under it, it falls.

    After a Place or a Stack, it fails unless the object stays where it was put.
    """

    is_brief, is_minor, purpose = True, True, "move"
    is_sudden = False  # the fingers are round a thing that is to fall past them
    parts_hands = False  # both are on a thing that somebody else has taken from them

    def run(self) -> Script:
        arm = self.choose_arm(holding=True)
        placement = self._placement = arm.placement
        arm.placement = None
        if arm.bears or self.parts_hands:
            yield self._part_hands()
        elif (opening := plan_opening(self.actor.state().arms[arm.side])) is not None:
            arm.is_releasing = True
            try:
                yield self.movement().shape(arm, opening, self.lasting(_AT_ONCE if self.is_sudden else _SECONDS))
            finally:
                arm.is_releasing = False
        arm.let_go()  # as a rule the hold test has, as the fingers left it
        if placement is not None:
            yield Until(lambda: not self.world.is_moving(placement.thing), Pause(_SETTLING))

    def progress(self) -> Progress:
        return None if self.choose_arm(holding=True).holds_unaided else "after"

    def unmet_goal(self) -> str | None:
        return None if self._placement is None else self._placement.shortfall(self.world)

    def _part_hands(self) -> Movement:
        actor, movement, seconds = self.actor, self.movement(), self.lasting(_SECONDS_FOR_BOTH)
        body = actor.state()
        free = replace(body, hands={side: replace(hand, grip=None, bears=False) for side, hand in body.hands.items()})
        partings = {actor.arms[side]: plan_parting(arm) for side, arm in free.arms.items()}
        for arm, parting in partings.items():
            arm.let_go()
            if parting is not None:
                movement.travel(parting, seconds)
            if arm.grasp is not None:
                movement.shape(arm, Keys((0, 0.6, 1), (arm.posture, arm.grasp.ready, arm.grasp.ready)), seconds)
        return movement
