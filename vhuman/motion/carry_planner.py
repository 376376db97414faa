"""Taking a held thing to the easiest of the poses that a goal allows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar

import numpy as np

from ..animation.route import Route
from ..geometry.transforms import Y, across, inverse, rigid, rotation, transform_points, unit
from ..support.failure import Code, Failure, failing_as
from ..world.objects import Thing
from ..world.state import WorldState
from .actor_state import ArmState
from .goal_poses import Ends, easiest_first, headings, least_changed, turned_about
from .motion_request import ArmMotion, MotionRequest
from .plan_cache import METRE, Aim, CacheKey, key_of
from .stance_selection import EASY, strain

_AROUND = 0.3  # metres from a thing's way, within which others have a say in where it ends
_HANDY = np.array([0.2, 1.05, 0.45])  # hip heights to the hand's side, up at the least, and ahead
_MOST_REASONS = 4  # for which ends are turned down, once a route has failed


class CarryGoal(ABC):
    """Where a held thing is to go."""

    arrive: ClassVar[np.ndarray | None] = None  # the last stretch of its way

    @property
    def is_afoot(self) -> bool:
        """May the body crouch or walk for it?"""
        return True

    @property
    def sets_down(self) -> bool:
        """Does the thing end at rest on something?"""
        return False

    @property
    def description(self) -> str:
        return "there"

    @abstractmethod
    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        """Where the thing may end, if it starts at that transform. It need not be in the hand yet."""

    def options(self, arm: ArmState) -> Ends:
        """Where what the arm holds may end. Raises `Failure` if there is nowhere."""
        return self.ends(arm, arm.held.thing, arm.held.thing.transform)

    def aim(self, world: WorldState) -> Aim | None:
        """None if it is too particular for the plan cache."""
        return None

    def in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterable[np.ndarray]:
        """The arm's angles at each end, in the order in which to try them. They come the easiest first."""
        return options


@dataclass(frozen=True, eq=False)
class CarryPlan:
    motion: ArmMotion
    end: np.ndarray  # the thing's transform
    usual_arch: float | None = None  # metres, if it was asked to arch higher or lower than that


def plan_carry(arm: ArmState, goal: CarryGoal, arc: float | None = None, higher: float | None = None) -> CarryPlan:
    """`higher` is a factor for its arch. A route only comes near its arc, so the asking is corrected by the outcome."""
    plans = [_plan(arm, goal, arc)]
    if not higher:
        return plans[0]
    usual, length = arch_of(plans[0].motion.route)
    asked = wanted = higher * usual
    for _ in range(3):
        plans.append(_plan(arm, goal, float(np.clip(asked / max(length, 1e-6), 0, 1))))
        asked += wanted - arch_of(plans[-1].motion.route)[0]
    return replace(min(plans, key=lambda plan: abs(arch_of(plan.motion.route)[0] - wanted)), usual_arch=usual)


def destination_of(arm: ArmState, goal: CarryGoal) -> np.ndarray:
    """Where the held thing's centre is most likely to end."""

    def seen() -> np.ndarray:
        end = min(goal.options(arm), key=lambda end: end[1])[0]
        return transform_points(inverse(arm.actor.base) @ end, arm.held.thing.shape.centre)

    now = _cache_key("destination", arm, goal)
    return transform_points(arm.actor.base, seen() if now is None else arm.actor.context.cache.of(now, seen))


def onward_ends(goal: CarryGoal, may_walk: bool, thing: Thing, arm: ArmState) -> tuple[Ends, Ends]:
    """The ends that a grasp is to suit, and the goal's own if those only stand in for them.

    Those that the body will walk to are brought in front of it, as high and as tilted as they are.
    """
    actor, ends = arm.actor, goal.ends(arm, thing, thing.transform)
    if not (ends and may_walk and actor.can_move):
        return ends, []
    best = min(ends, key=lambda end: end[1])[0]
    centre = transform_points(best, thing.shape.centre)
    if strain(arm, centre)[0] < EASY:
        return ends, []
    side, least, ahead = actor.anatomy.bulk.spot(_HANDY)
    handy = transform_points(
        actor.base,
        [
            side if arm.side == "l" else -side,
            max(least, actor.as_from_here(centre) - actor.root_transform[1, 3]),
            ahead,
        ],
    )
    change = best[:3, :3] @ thing.transform[:3, :3].T
    turn = rotation(np.arctan2(change[2, 0] - change[0, 2], change[0, 0] + change[2, 2]) * Y) @ best[:3, :3]
    there = rigid(turn, handy - turn @ thing.shape.centre)
    return [(turned_about(there, handy, heading), cost) for heading, cost in headings(arm, thing.centre, handy)], ends


def arch_of(route: Route) -> tuple[float, float]:
    """How far the wrist goes above the straight line between its ends, and that line's length."""
    path = np.array([route.chain.tip(route.base, angles)[:3, 3] for angles in route.at(np.linspace(0, 1, 41))])
    chord = path[-1] - path[0]
    return float(((path - path[0]) @ across(Y, unit(chord))).max()), float(np.linalg.norm(chord))


def _plan(arm: ArmState, goal: CarryGoal, arc: float | None) -> CarryPlan:
    grip, base, cache, now = arm.held, arm.actor.base, arm.actor.context.cache, _cache_key("end", arm, goal)

    def carried(request: MotionRequest, angles: np.ndarray) -> CarryPlan:
        end = request.limb.chain.tip(request.base, angles) @ grip.offset
        motion = replace(request, arc=arc).plan(angles, arrive=goal.arrive)
        return CarryPlan(motion, end)

    if now is not None and (known := cache.recall(now)) is not None:
        with suppress(Failure):
            return carried(MotionRequest.of(arm).toward(transform_points(base, known[0])), known[1])
    ends, to_wrist, reasons = goal.options(arm), np.linalg.inv(grip.offset), list[Failure]()
    options = easiest_first(arm, wrists := [(end @ to_wrist, cost) for end, cost in ends], arm.coming_angles)
    request = MotionRequest.of(arm).toward(points := np.array([end[:3, 3] for end, _ in ends]))
    for angles in chain(goal.in_order(request, [angles for _, angles in options]), least_changed(arm, wrists)):
        if blocked := request.in_the_way(angles, arm.posture):
            reasons.append(blocked)
            continue
        try:
            plan = carried(request, angles)
        except Failure as failure:
            reasons.insert(0, failure)
            if len(reasons) >= _MOST_REASONS:
                break
        else:
            if now is not None:
                cache.learn(now, (transform_points(inverse(base), points), angles))
            return plan
    with failing_as(f"cannot take {grip.thing.name} {goal.description}"):
        raise reasons[0] if reasons else Failure("that is out of reach", Code.OUT_OF_REACH)


def _cache_key(purpose: str, arm: ArmState, goal: CarryGoal) -> CacheKey | None:
    if (aim := goal.aim(arm.world)) is None or arm.shares:
        return None
    grip, base, thing = arm.held, arm.actor.base, arm.held.thing
    near = arm.world.near(np.array([*thing.box(), *aim.points]), thing.shape.radius + _AROUND, but=thing)
    points, taken = (
        METRE * transform_points(inverse(base), np.reshape(aim.points, (-1, 3))),
        inverse(grip.taken_at) @ grip.taken_from,
    )
    facts = purpose, aim.facts, arm.hand, arm.limb.free.tobytes(), arm.grasp and arm.grasp.type
    numbers = arm.coming_angles, arm.posture, points, taken[:3, 1] if thing.shape.is_round else taken
    return key_of(facts, base, [thing, *near], *numbers)
