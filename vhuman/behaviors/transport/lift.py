"""Lift: raise what a hand holds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...actor.generator_step import Script
from ...actor.steps import Until
from ...motion.carry_goals import LEAST_LIFT, LIFT, LiftGoal
from ...motion.retreat import heels_down
from ...support.failure import Code, Failure
from ...world.state import WorldState
from .. import parameters
from ..hand.rest import Rest
from ..parameters import Parameter
from .carry import Carry


class Lift(Carry):
    """Raises what a hand holds, keeping it level, and draws it in a little where that is easier on the arm.

    Above the shoulder, it may tip a thing that would not spill.
    From a crouch it stands up, and from tiptoe it lowers its heels. Before a Walk, it turns away as it lifts.
    """

    suits_both_hands, is_minor, purpose = True, True, "hold"

    height = Parameter(parameters.distance, f"Metres. By default {LIFT}, or {LEAST_LIFT} if that is a strain.")

    def carry_goal(self, world: WorldState) -> LiftGoal:
        return LiftGoal(self.height)

    def run(self) -> Script:
        grip, following = self.held(), self.following()
        self._end = None
        is_free = self.height is None and self.tempo is None and self.end is None and not grip.thing.cargo
        if is_free and self.actor.can_move:
            with _unless_blocked():  # in one movement, to where it will be carried
                if following and not self.arm.other.is_busy and (setting_off := following.set_off_early()):
                    self.actor.look_at(None)
                    yield Until(self._refuse_an_empty_hand, setting_off)
                    return
                if self._rise() < 0:
                    yield Until(self._refuse_an_empty_hand, self.spawn(Rest, both=True))
                    return
        is_up = grip.thing.transform[1, 3] - grip.taken_from[1, 3] > 0.9 * LEAST_LIFT
        if not (is_up and self._rise() < 0):  # else there is only standing up left to do
            yield self.carry((yield from self.plan(self.carry_goal)))
        if self._rise() < 0:
            self._end = None
            yield self.spawn(Rest, both=True)
        elif self._rise() > 0 and (motion := heels_down(self.actor.state().arms[self.arm.side])):
            self._end = None
            yield Until(self._refuse_an_empty_hand, self.move(motion))

    def _rise(self) -> float:
        """How far the hips are above standing, if they are free to go back."""
        return float(self.actor.footing.pelvis_offset[1] * (self.actor.can_move and not self.arm.other.is_busy))


@contextmanager
def _unless_blocked() -> Iterator[None]:
    """Go on after the block if its planners find no way."""
    try:
        yield
    except Failure as failure:
        if failure.code not in (Code.BLOCKED, Code.OUT_OF_REACH, Code.NO_PATH):
            raise
