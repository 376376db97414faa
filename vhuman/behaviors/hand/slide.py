"""Sliding a thing to where it can be taken."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import Until
from ...actor.trajectory_execution import Movement
from ...animation.interpolation import Keys
from ...geometry.transforms import rotation_vector
from ...motion.actor_state import ArmState
from ...motion.retreat import drawing_back
from ...motion.slide_planner import SlidePlan
from ...support.failure import Code, Failure
from ...world.objects import RidingOn, Thing
from ..approach import Approaching
from .release import Release

_CLOSING, _STOPPING = 0.18, 0.1  # seconds
_PACE = 0.35, 1.6, 0.25  # seconds: at the least, and more for each metre and each radian


class Slide(Approaching):
    """Puts the fingers on a thing, slides it over its support, and lets go."""

    is_internal = True
    thing: Thing
    sides: str
    planner: Callable[[list[ArmState], Thing], SlidePlan]
    times = 1  # more suits only a round thing that is turned on the spot
    lets_go = True

    def run(self) -> Script:
        thing = self.thing
        plan = yield from self.approach(
            self.sides, thing.centre, lambda arms: self.planner(arms, arms[0].world[thing]), thing
        )
        grasp, wrists = plan.taking.grasp.live, plan.stroke.wrists
        self.actor.look_at(RidingOn(thing, thing.shape.centre))
        reaching = self.move(plan.taking.motion)
        arm = self.arm
        arm.grasp, arm.uptake, arm.reach_again = grasp, None, None
        yield reaching
        way = np.linalg.norm(np.diff(wrists[:, :3, 3], axis=0), axis=1).sum()
        turn = np.linalg.norm(rotation_vector(wrists[0, :3, :3].T @ wrists[-1, :3, :3]))
        seconds = self.lasting(float(np.array([1, way, turn]) @ _PACE))
        for left in reversed(range(self.times)):
            yield self.movement().shape(arm, Keys((0, 1), (arm.posture, grasp.closed)), self.lasting(_CLOSING))
            if fault := arm.take(thing, grasp.type, is_braced=True):
                raise Failure(f"{arm} has no purchase on {thing.name}: {fault}", Code.NO_GRASP)
            yield from self._slide(self.movement().stroke(plan.stroke, seconds))
            if left or self.lets_go:
                yield self.spawn(Release, hand=arm.side)
            if left:
                yield self.movement().stroke(plan.stroke, 0.7 * seconds, order=-1)
        if self.lets_go and (clearing := drawing_back(self.actor.state().arms[arm.side])) is not None:
            yield self.move(clearing)

    def _slide(self, stroke: Movement) -> Script:
        """If the fingers lose the thing, and would only dig into it, the hand stops and lets go."""
        arm, stroke.settles = self.arm, False  # the thing is taken from wherever it ends
        yield Until(lambda: arm.grip is None, stroke)
        if not stroke.is_over:
            stroke.programs[0].halt(_STOPPING)
            yield Until(lambda: not arm.is_busy)
            yield self.spawn(Release, hand=arm.side)
            raise Failure(f"{self.thing.name} slipped from under {arm}", Code.NO_GRASP)
