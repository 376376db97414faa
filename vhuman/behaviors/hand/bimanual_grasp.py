"""Taking hold of a thing with both hands."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Arm
from ...actor.generator_step import Script
from ...actor.steps import Step
from ...animation.bimanual_route import Following
from ...animation.interpolation import Keys
from ...grasping.bimanual import paired
from ...grasping.hold_test import strength_of
from ...motion.actor_state import ArmState
from ...motion.bimanual_carry import second_wrist
from ...motion.bimanual_grasp_planner import Clasp, plan_bimanual_grasp, refuse_the_hopeless
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ..approach import Approach, Approaching

_EYES_LEAD, _CLOSING = 0.17, 0.24  # seconds
_HANDY = 55.0  # the two arms' effort beyond which a body looks for a better place to stand


class BimanualGrasp(Approaching):
    """Reaches for a thing with both hands, closes them, and takes hold if together they hold it."""

    is_internal = True
    thing: Thing
    heights: list[float]  # at which the plan will have its middle
    giver: Arm | None = None  # the hand that holds it out

    def planned(self) -> BimanualGrasp:
        """Find a hold, or a place to go to for one. Raises `Failure` before anything has moved."""
        self._approach = Approach(self)
        self._next = self._plan()
        self.needs.append(self.thing)
        return self

    def run(self) -> Script:
        while isinstance(clasp := self._next, Step):
            yield clasp
            self._next = self._plan()
        thing, place, seconds = (
            self.thing,
            self.thing.transform,
            self.lasting(clasp.right.motion.seconds + _EYES_LEAD),
        )

        def stays() -> None:
            if thing.holder is not self.giver or np.abs(thing.transform - place).max() > 1e-3:
                raise Failure(f"{thing.name} moved as both hands reached for it", Code.TARGET_MOVED)

        reaching, lead, self.invariant = self.movement(), min(_EYES_LEAD, 0.15 * seconds), stays
        delay = reaching.in_last_stride(self.arriving, [clasp.left.motion, clasp.right.motion], seconds - lead)
        for plan in (clasp.left, clasp.right):  # the newer goes first, and the right arm moves the trunk
            arm = reaching.arm = self.use(plan.motion.side)
            arm.grasp, arm.reach_again = plan.grasp.live, None
            reaching.travel(plan.motion, seconds - lead, delay if self.arriving else lead)
        yield reaching
        arms, kind, closing = (self.arm, self.arm.other), clasp.right.grasp.type, self.movement()
        for arm, plan in zip(arms, (clasp.right, clasp.left), strict=True):
            closing.shape(arm, Keys((0, 1), (arm.posture, plan.grasp.closed)), _CLOSING)
        yield closing
        right, left = (arm.taken(thing, kind, None) for arm in arms)
        if fault := right.contacts.joined(left.contacts).fault(
            thing, sum(strength_of(a.hand, kind.strength) for a in arms)
        ):
            raise Failure(f"both hands closed, but do not hold {thing.name}: {fault}", fault.code)
        for arm, grasp in zip(arms, (right, left), strict=True):
            arm.grip_on(thing, kind, grasp.contacts)
        follow_the_lead(self.actor, self.arm)
        self.notes.grasps.append(paired(right, left))

    def _plan(self) -> Clasp | Step:
        start, approach, heights = self._approach.body(), self._approach, (min(self.heights), max(self.heights))
        thing, known = (
            start.world[self.thing],
            approach.rehearsed.manner if isinstance(approach.rehearsed, Clasp) else None,
        )
        body, is_fussy = replace(start, two_handed=thing), start.can_move and self.walk is not False
        has_arrived = approach.stance is not None
        refuse_the_hopeless(body, thing)

        def attempt(arms: list[ArmState]) -> Clasp:
            there = arms[0].actor
            is_here = there.root_transform is body.root_transform and np.array_equal(
                there.footing.pelvis_offset, body.footing.pelvis_offset
            )
            most_effort = _HANDY if is_fussy and is_here and not has_arrived else np.inf
            return plan_bimanual_grasp(there, thing, heights, most_effort, known)

        try:
            return approach.plan([body.arms["r"]], thing.centre, attempt, thing)
        except Failure:
            if not is_fussy:
                raise
            return plan_bimanual_grasp(body, thing, heights, np.inf)


def follow_the_lead(actor: Actor, arm: Arm) -> None:
    """Have the other hand keep its place on the thing, whatever moves this one."""
    state = actor.state().arms[arm.side]
    offset, limbs = second_wrist(state), (state.other.limb, actor.base, actor.pose, state.limb.chain)
    following = Following(*limbs, lambda: offset if arm.bears else None, lambda: arm.motion)
    following.clip_pose = lambda: None if actor.clip is None else actor.clip.present
    arm.other.replace_motion(following)
    actor.arbiter.start(following)
