"""What the behaviors that move a held thing share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure
from ...actor.plan_cache import METRE, CacheKey, key_of
from ...animation.route import Route
from ...geometry.transforms import inverse, moved
from ...motion.goal_poses import Ends, easiest_first
from ...motion.motion_request import MotionRequest, steady
from ...world.objects import Thing, riding_on
from .. import parameters
from ..approach import Approach
from ..parameters import Parameter

_OFF = 0.01  # metres by which a thing may end off its goal
_AROUND = 0.3  # metres from a thing's way, within which others have a say in where it ends


class Aim(NamedTuple):
    """All that a behavior's choice of an end depends on, besides the arm, the thing and what is near."""

    facts: Hashable
    points: list[np.ndarray]  # in the world


class Carry(Approach):
    """A behavior that takes what a hand holds somewhere."""

    arc = Parameter(parameters.arc, "How high the path arches, as a share of the distance, from 0 to 1.")

    _end: np.ndarray | None = None  # where the thing is to be, from the body's spot

    def held(self) -> Grip:
        if (grip := self.choose_arm(holding=True).grip) is None:
            grasp = self.arm.grasp
            fixed = f"{grasp.thing.name} is fixed in place" if grasp is not None and grasp.thing.fixed else None
            raise Failure(fixed or f"{self.arm} holds nothing")
        self._thing, self._cargo = grip.thing, list(grip.thing.cargo)
        return grip

    @abstractmethod
    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        """Where the thing may end, if it starts at that transform. A Reach asks too, to choose a grasp that suits."""

    def aim(self) -> Aim | None:
        """None if it is too particular for the plan cache."""
        return None

    def _cache_key(self, purpose: str, grip: Grip) -> CacheKey | None:
        if (aim := self.aim()) is None or self.arm.fellow is not None:
            return None
        arm, base, thing = self.arm, self.actor.base, grip.thing
        near = self.world.near(np.array([*thing.box(), *aim.points]), thing.shape.radius + _AROUND, but=thing)
        points = METRE * moved(inverse(base), np.reshape(aim.points, (-1, 3)))
        taken = inverse(grip.taken_at) @ grip.taken_from
        facts = purpose, aim.facts, arm.hand, arm.limb.free.tobytes(), arm.grasp and arm.grasp.type
        numbers = arm.coming_angles, arm.posture, points, taken[:3, 1] if thing.shape.is_round else taken
        return key_of(facts, base, [thing, *near], *numbers)

    def options(self, grip: Grip) -> Ends:
        """Where what is held may end, as the body stands."""
        return self.ends(self.arm, grip.thing, grip.thing.transform)

    def carry(self, there: str, arrive: np.ndarray | None = None, afoot: bool = False) -> np.ndarray | None:
        """Take the held thing to the easiest of its ends, and return that. `there` words it for a failure.

        `afoot` lets the body crouch or walk for it. While it does that first, the result is None.
        """
        grip, arm = self.held(), self.arm

        def attempt(_: list[Arm]) -> tuple[MotionRequest, Route, np.ndarray]:
            return self._plan(grip, there, arrive)

        if afoot:
            point = self._destination(grip)
            self.actor.look_at(lambda: point)
            if arm.bears and grip.bound_for is None:
                bottom = grip.thing.box()[0, 1]
                grip.bound_for = float(point[1] + bottom - grip.thing.centre[1])
                arm.drawn_in = arm.drawn_in if bottom > grip.bound_for else None
        if (planned := self.from_somewhere([arm], point, attempt) if afoot else attempt([arm])) is None:
            return None
        self.actor.look_at(riding_on(grip.thing, grip.thing.shape.centre))
        arm.pursuit = grip.bound_for = None
        self.travel(planned[0], planned[1], self.lasting(planned[1].duration))
        self._end, self._cargo = inverse(self.actor.spot) @ planned[2], [] if self._tips(planned[2]) else self._cargo
        return planned[2]

    def _destination(self, grip: Grip) -> np.ndarray:
        def seen() -> np.ndarray:
            end = min(self.options(grip), key=lambda end: end[1])[0]
            return moved(inverse(self.actor.base) @ end, grip.thing.shape.centre)

        now = self._cache_key("destination", grip)
        return moved(self.actor.base, seen() if now is None else self.actor.stage.plan_cache.of(now, seen))

    def _plan(self, grip: Grip, there: str, arrive: np.ndarray | None) -> tuple[MotionRequest, Route, np.ndarray]:
        arm, plan_cache, now = self.arm, self.actor.stage.plan_cache, self._cache_key("end", grip)
        if now is not None and (known := plan_cache.recall(now)) is not None:
            with suppress(Failure):
                return self._to(self._request(moved(self.actor.base, known[0])), known[1], grip, arrive)
        ends, to_wrist = self.options(grip), np.linalg.inv(grip.offset)
        options = easiest_first(arm, [(end @ to_wrist, cost) for end, cost in ends], arm.coming_angles)
        request, reasons = self._request(points := np.array([end[:3, 3] for end, _ in ends])), []
        for angles in self._in_order(request, [angles for _, angles in options]):
            if culprit := request.in_the_way(angles, arm.posture):
                reasons.append(f"{culprit} is in the way")
                continue
            try:
                planned = self._to(request, angles, grip, arrive)
                if now is not None:
                    plan_cache.learn(now, (moved(inverse(self.actor.base), points), angles))
                return planned
            except Failure as failure:
                reasons.insert(0, str(failure))
                if len(reasons) > 3:
                    break
        raise Failure(f"cannot take {grip.thing.name} {there}: {reasons[0] if reasons else 'that is out of reach'}")

    def _request(self, points: np.ndarray) -> MotionRequest:
        arc = self.actor.style.carry_arc if self.arc is None else self.arc
        return replace(MotionRequest.now(self.arm).toward(points), arc=arc)

    def _to(
        self, request: MotionRequest, angles: np.ndarray, grip: Grip, arrive: np.ndarray | None
    ) -> tuple[MotionRequest, Route, np.ndarray]:
        route = request.route(angles, steady(self.arm.posture), arrive)
        return request, route, request.limb.chain.tip(request.base, angles) @ grip.offset

    def _in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterable[np.ndarray]:
        """The arm's angles at each end, in the order in which to try them. They come the easiest first."""
        return options

    def update(self, dt: float) -> bool:
        if self.arm.grip is None:
            raise Failure(f"{self._thing.name} is no longer in {self.arm}")
        return super().update(dt)

    def shortfall(self) -> str | None:
        thing = self._thing
        if fallen := [rider.name for rider in self._cargo if self.world.fallen.get(rider) is thing]:
            return f"{' and '.join(fallen)} fell off {thing.name}"
        if self._end is None or self.actor.walking is not None:
            return None
        off = np.linalg.norm(moved(self.actor.spot @ self._end, thing.shape.centre) - thing.centre)
        return f"{thing.name} has ended {100 * off:.0f} cm from where it was to go" if off > _OFF else None

    def _tips(self, end: np.ndarray) -> bool:
        """Is it meant to end so tilted that its cargo comes off?"""
        return any(on.strain(end[:3, :3], np.zeros(3)) >= 1 for on in self._thing.cargo.values())
