"""Taking hold of a thing with both hands, and letting go of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...animation.bimanual_route import traced
from ...animation.ik_program import InverseKinematics
from ...animation.interpolation import Keys
from ...animation.program import Priority
from ...animation.route import Route
from ...body.colliders import ARMS
from ...geometry.transforms import rigid
from ...grasping.bimanual import paired
from ...grasping.hold_test import strength_of
from ...motion.bimanual_carry import follow
from ...motion.bimanual_grasp_planner import Clasp, plan_bimanual_grasp, refuse_the_hopeless
from ...motion.motion_request import MotionRequest
from ...world.objects import Thing
from ..approach import Approach

_EYES_LEAD = 0.17  # seconds
_CLOSING = 0.28
_HANDY = 55.0  # the two arms' effort beyond which a body looks for a better place to stand
_BACK_OFFS = (0.035, 0.015, 0.005)  # metres by which the hands part as they let go


class Clasping(Approach):
    """Reaches for a thing with both hands, closes them, and takes hold if together they hold it."""

    thing: Thing
    heights: tuple[float, float]  # the least and the greatest at which the plan will have its middle
    giver: Arm | None = None  # the hand that holds it out
    _clasp: Clasp | None = None
    _closing = False

    def prepare(self) -> None:
        """Find a hold, or a place to go to for one. Raises `Failure` before anything has moved."""
        actor, thing = self.actor, self.thing
        refuse_the_hopeless(actor, thing)
        known = self._rehearsed.manner if isinstance(self._rehearsed, Clasp) else None
        spot, sink, arrived = actor.spot, actor.footing.sink, self._stance is not None

        def attempt(_: list[Arm]) -> Clasp:
            here = actor.spot is spot and np.array_equal(actor.footing.sink, sink) and not arrived
            return plan_bimanual_grasp(actor, thing, self.heights, _HANDY if here and fussy else np.inf, known)

        fussy = actor.can_move and self.walk is not False
        with _astride(actor.arms["r"], thing):
            try:
                self._clasp = self.from_somewhere([actor.arms["r"]], thing.centre, attempt, thing)
            except Failure:
                if not fussy:
                    raise
                self._clasp = plan_bimanual_grasp(actor, thing, self.heights, np.inf)

    def start(self) -> None:
        if self.prelude is None and self._clasp is None:
            self.prepare()
        if (clasp := self._clasp) is None:
            return
        self._place, duration = self.thing.transform, self.lasting(clasp.right.route.duration + _EYES_LEAD)
        lead = min(_EYES_LEAD, 0.15 * duration)
        for grasp_plan in (clasp.left, clasp.right):  # the newer goes first, and the right arm moves the trunk
            arm = self.arm = self.notes.arms[self.actor] = grasp_plan.request.arm
            arm.grasp, arm.pursuit, arm.reach_again = grasp_plan.grasp, None, None
            self.travel(grasp_plan.request, grasp_plan.route, duration - lead, lead)
            self.run(arm.shaping(grasp_plan.fingers, duration - lead)).delay = lead

    def update(self, dt: float) -> bool:
        assert self._clasp is not None
        thing, grasp_plans = self.thing, (self._clasp.right, self._clasp.left)
        if thing.holder is not self.giver or np.abs(thing.transform - self._place).max() > 1e-3:
            raise Failure(f"{thing.name} moved as both hands reached for it")
        if not super().update(dt):
            return False
        if not self._closing:
            self._closing = True
            for arm, grasp in ((d.request.arm, d.grasp) for d in grasp_plans):
                self.run(arm.shaping(Keys((0, 1), (arm.posture, grasp.closed)), _CLOSING))
            return False
        arms, kind = [d.request.arm for d in grasp_plans], grasp_plans[0].grasp.type
        right, left = (arm.taken(thing, kind, None) for arm in arms)
        strength = sum(strength_of(arm.hand, kind.strength) for arm in arms)
        if fault := right.contacts.joined(left.contacts).fault(thing, strength):
            raise Failure(f"both hands closed, but do not hold {thing.name}: {fault}")
        for arm, grasp in zip(arms, (right, left), strict=True):
            arm.grip_on(thing, kind, grasp.contacts)
        follow(arms[0])
        self.notes.grasps.append(paired(right, left))
        return True


@contextmanager
def _astride(arm: Arm, thing: Thing) -> Iterator[None]:
    arm.astride = thing
    try:
        yield
    finally:
        arm.astride = None


def parting(arm: Arm, duration: float) -> InverseKinematics | None:
    """Take one of two hands straight back off their thing, as far as there is room."""
    limb, grasp = arm.limb.without_trunk(), arm.grasp
    if grasp is None:
        return None
    request = replace(MotionRequest.now(arm, limb), carried=None).declaring(parts=ARMS[arm.side])
    for distance in _BACK_OFFS:
        goal = limb.reach(request.base, arm.wrist @ rigid(position=-distance * grasp.approach), request.angles)
        if goal.reached and not request.in_the_way(goal.angles, grasp.ready):
            wrists = np.array([arm.wrist @ rigid(position=-s * grasp.approach) for s in np.linspace(0, distance, 11)])
            control = traced(limb, request.base, wrists, np.linspace(request.angles, goal.angles, len(wrists)))
            if control is not None:
                route = Route.through(limb.chain, request.base, control)
                return InverseKinematics(route, arm.actor.base, Priority.ACTION, limb.mobility, duration)
    return None
