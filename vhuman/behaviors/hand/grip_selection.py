"""Which grip a Reach goes for, and what it does first to get it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from ...actor.generator_step import Script, Subtask
from ...actor.steps import Step
from ...grasping.grasp import Grasp
from ...grasping.use_grips import trespass
from ...motion.actor_state import ArmState
from ...motion.drink_planner import drinking_cost
from ...motion.goal_poses import UNSUITABLE
from ...motion.grasp_planner import GraspPlan, GraspRequest, Vet, handy_point, plan_grasp
from ...motion.slide_planner import SlidePlan, is_flat, plan_draw, plan_turn
from ...motion.tilt_sampling import over_the_mouth
from ...motion.use_grasp_planner import AWKWARD, plan_use_grasp, use_effort
from ...support.errors import log
from ...support.failure import Code, Failure
from ...world.affordances import affordance_of, is_cup
from ...world.objects import Thing
from ...world.ports.affordance import Affordance
from ..approach import Approach, Approaching
from ..behavior import Behavior
from .rest import Rest
from .slide import Slide

_MOST_SLIDES = 2


class GripSelection:
    """One reach's choice, over the walks and slides that it takes."""

    def __init__(self, reach: Approaching, approach: Approach) -> None:
        self._reach, self._approach = reach, approach
        self._slides_left, self._decisive = _MOST_SLIDES, decisive_step(reach.later)
        self._may_draw = True  # it to an edge
        self._slid_with: str | None = None  # the hand that is still by the thing
        self._not_for_use: Failure | None = None

    @property
    def is_for_use(self) -> bool:
        """Will the plan work with the thing, or end with it in the hand, as against only move it or pass it on?"""
        return self._decisive is not None and self._decisive.purpose in ("use", "hold")

    def for_use(self, arms: list[ArmState], request: GraspRequest) -> GraspPlan | Step | None:
        """The grip for use, or a step toward it. None if the thing has none, or if it cannot be had."""
        use, thing = _affordance(arms, request), request.thing
        if use.grip == "none" or self._not_for_use is not None:
            return None
        point = handy_point(request, arms[0].actor)
        use = use if self._decisive is None else self._decisive.grip_for(use)

        slid_with, self._slid_with = self._slid_with, None
        may_change = slid_with is not None and use.grip != "rim"
        if may_change and min(arms, key=lambda arm: use_effort([arm], thing, use)).side != slid_with:
            return self._reach.spawn(Rest, hand=slid_with)
        if self.is_for_use and is_cup(thing.shape):
            request = replace(request, vet=partial(_vet_for_drinking, request.vet))
        turned_away = Failure("its handle is turned away", Code.OUT_OF_REACH)

        def attempt(arms: list[ArmState]) -> GraspPlan:
            if use.grip != "rim" and use_effort(arms, thing, use) > AWKWARD and self._slides_left:
                raise turned_away
            return plan_use_grasp(arms, request, use)

        if use.grip == "rim" and is_flat(thing) and self._may_draw:
            return self._slide(arms, thing, plan_draw)
        try:
            with arms[0].actor.context.budget.in_part():
                return self._approach.plan(arms, point, attempt, thing)
        except Failure as failure:
            if self._slides_left and not (use.grip == "rim" or failure.code.is_hopeless):
                return self._slide(arms, thing, partial(plan_turn, use=use))
            self._not_for_use, arms[0].actor.context.budget.spent = failure, 0.0
        if self.is_for_use:
            log.warning(f"{thing.name} is taken in the handiest way, and not as for its use: {self._not_for_use}")
        return None

    def handiest(self, arms: list[ArmState], request: GraspRequest) -> GraspPlan | Step:
        """Any grasp but one of a blade or the like."""
        use, vet = _affordance(arms, request), request.vet

        def respects(arm: ArmState, grasp: Grasp, angles: np.ndarray) -> None:
            if fault := trespass(grasp, use):
                raise fault
            if vet is not None:
                vet(arm, grasp, angles)

        if use.keep_off:
            request = replace(request, thing=request.thing.keeping_off(use.keep_off), vet=respects)
        point = handy_point(request, arms[0].actor)
        spared = use.for_a_taker() if self._decisive is not None and self._decisive.purpose == "give" else None
        if may_be_drunk_from := self.is_for_use and is_cup(request.thing.shape) and not _is_told(arms, request):
            spared, drawback = over_the_mouth(request.thing), request.drawback
            request = replace(
                request, drawback=lambda arm, grasp: drawback(arm, grasp) + drinking_cost(arm, grasp), aims=None
            )
        if spared is not None:
            offered = replace(request, thing=request.thing.keeping_off([spared]), hasty=not may_be_drunk_from)
            with suppress(Failure), arms[0].actor.context.budget.in_part():
                return self._approach.plan(arms, point, lambda arms: plan_grasp(arms, offered), request.thing)
        return self._approach.plan(arms, point, lambda arms: plan_grasp(arms, request), request.thing)

    def last_resort(self, arms: list[ArmState], request: GraspRequest, failure: Failure) -> GraspPlan | Step | None:
        """If no handy grasp will do: the grip for use, or else one at the edge of the support."""
        if failure.code in (Code.TOO_HEAVY, Code.BUSY, Code.NO_PATH) or not request.closes or request.thing.fixed:
            return None
        if _affordance(arms, request).grip != "none" and self._not_for_use is None:
            arms[0].actor.context.budget.spent = 0.0
            if (found := self.for_use(arms, request)) is not None:
                return found
        is_worth_it = failure.code is not Code.OUT_OF_REACH and is_flat(request.thing) and self._may_draw
        return self._slide(arms, request.thing, plan_draw) if is_worth_it else None

    def _slide(self, arms: list[ArmState], thing: Thing, planner: Callable[[list[ArmState], Thing], SlidePlan]) -> Step:
        reach, budget = self._reach, arms[0].actor.context.budget
        self._slides_left, self._may_draw = max(self._slides_left - 1, 0), self._may_draw and planner is not plan_draw
        known = {"sides": "".join(arm.side for arm in arms), "walk": reach.walk, "tempo": reach.tempo}
        slide = reach.spawn(Slide, thing=thing.live, planner=planner, arriving=reach.arriving, **known)

        def if_it_can() -> Script:
            budget.spent, self._approach.stance, self._approach.moves = 0.0, None, 0
            try:
                yield slide
                self._slid_with = slide.arm.side
            except Failure as failure:
                if any(arm.grip is not None and arm.grip.thing is thing.live for arm in reach.actor.arms.values()):
                    raise
                self._slides_left = 0
                log.debug(f"{thing.name} stays where it is: {failure}")
            budget.spent = 0.0

        return Subtask("Arranging", if_it_can())


def decisive_step(later: Iterable[Behavior]) -> Behavior | None:
    """The one that works with the thing, moves it or passes it on; or else the one that ends with it in the hand."""
    lifting = None
    for step in takewhile(lambda step: step.purpose != "take", later):
        if step.purpose == "hold":
            lifting = step
        elif step.purpose:
            return step
    return lifting


def _vet_for_drinking(vet: Vet | None, arm: ArmState, grasp: Grasp, angles: np.ndarray) -> None:
    if drinking_cost(arm, grasp) >= UNSUITABLE:
        raise Failure("it could not be drunk from in that grip", Code.NO_GRASP)
    if vet is not None:
        vet(arm, grasp, angles)


def _is_told(arms: list[ArmState], request: GraspRequest) -> bool:
    """What a plan, a demonstration or a pin says of the grasp comes before what the thing is for."""
    hint, is_pinned = request.hint, arms[0].actor.context.pins.get(request.thing)
    return bool(request.port or request.type or is_pinned or hint.port or hint.hold or hint.posture is not None)


def _affordance(arms: list[ArmState], request: GraspRequest) -> Affordance:
    return Affordance("none") if _is_told(arms, request) else affordance_of(request.thing)
