"""An arm among the things that could be in its way, and the routes that are proved clear for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np

from ..animation.bimanual_route import routes_for_both
from ..animation.chain import AXIS, SLIDE
from ..animation.constraints import frames_along
from ..animation.interpolation import Keys
from ..animation.limb import MOST_TWIST, Limb
from ..animation.motion_model import STOOP
from ..animation.route import Route, Trip, candidate_routes
from ..animation.timing import SMOOTH, minimum_jerk, sharpened, time_of
from ..body.colliders import ARMS, HANDS, LEGS, SKIN, Part
from ..body.hanim import SIDES
from ..body.skeleton import SHIFT
from ..collision.policy import ContactPolicy, Violation
from ..geometry.solids import Solids, pack
from ..geometry.transforms import Y, inverse, transform_points
from ..grasping.budget import ROUTE
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure, first_feasible
from ..support.jobs import pause
from ..world.objects import Thing
from ..world.state import WorldState
from ..world.swept_volume import SweptVolume
from ..world.world import solids_of
from .actor_state import ActorState, ArmState, Loads
from .bimanual_carry import second_angles, second_postures
from .burden import needs_care, slowdown
from .cargo_timing import slowing
from .grip import mishandling
from .plan_cache import METRE, key_of
from .proxy_colliders import bystanders, hands_around
from .trajectory import Trajectory, hand_alone, planted

_AROUND = 1.9  # hand lengths around the arm's way in which things count as obstacles
_CARRIED_POINTS = (0.05, 0.2), (80, 260)  # for a load of that radius
_SAMPLES = 30, 45  # of a route, when it is proved: at the least, and more for each second
_NEAR_THE_ENDS = np.r_[0:0.16:0.03, 0.88:1.001:0.015].clip(0, 1)  # more, where the hand is slow but near things
_ON_THE_WAY = np.linspace(0, 1, 17)  # where the forearm and a load are tested
_LOADS = 12  # steps in which the optimiser sees the fingers move
_ARRIVAL = 1.0  # seconds from now, at which an end is tested
_FLARES = np.radians([20, -20, 45, 75])  # of an elbow, outward
_AS_REHEARSED = 0.03  # radians by which a situation may differ from one whose route is tried first
_TWIST_TO_SPARE, _MOST_UNTWISTING = np.radians([2, 15])
_PRONATION = -3  # among a limb's hinges
_SWUNG = set(Part) - {Part.TRUNK, Part.HEAD, *LEGS, *HANDS.values()}
CROUCHING = 0.9  # the share of a reach's time in which the hips get down
LIFT_OFF = 0.07  # metres along which a thing leaves its support, or comes down on it, straight
BACK_OFF = 0.42  # hand lengths along which a hand comes in to a grasp, or leaves one, straight


@dataclass(frozen=True, eq=False)
class ArmMotion:
    """A route that has been proved clear, with the fingers' postures on the way if they change."""

    request: MotionRequest
    route: Route
    fingers: Keys | None
    sharpness: tuple[float, float] = SMOOTH  # people do not linger as they leave a contact, or at the foot of a stoop
    ends_in_contact: bool = False

    @property
    def seconds(self) -> float:
        """At the pace that the body's manner and the load give it."""
        carried = self.request.carried
        return self.route.duration * slowdown(self.request.body, carried and carried[0])

    def progress(self, shares: np.ndarray) -> np.ndarray:
        """At those shares of its time. The route and the fingers go by this."""
        return np.asarray(sharpened(np.clip(shares, 0, 1), *self.sharpness))

    @property
    def side(self) -> str:
        return self.request.arm.side

    @property
    def goal(self) -> np.ndarray:
        return np.asarray(self.route.control[-1])

    def poses(self, shares: np.ndarray, under: np.ndarray | None = None) -> np.ndarray:
        """Of the whole body, at those shares of its progress. `under` has the other bones."""
        arm, fingers = self.request.arm, self.fingers or steady(self.request.arm.posture)
        second = None if self.route.second is None else second_angles(arm, self.route, shares)[0]
        return self.request.poses(self.route.at(shares), fingers.at_each(shares), under, second)

    def trajectory(self, shares: np.ndarray) -> Trajectory:
        request, is_paired = self.request, self.route.second is not None
        return request.trajectory(shares * self.route.duration, self.poses(shares), request.shifts(shares), is_paired)


@dataclass(frozen=True, eq=False)
class MotionRequest:
    arm: ArmState
    limb: Limb
    base: np.ndarray
    angles: np.ndarray  # that it starts from
    carried: tuple[Thing, np.ndarray] | None  # and its transform in the wrist's frame
    body: ActorState  # the rest of it, in the world that it is tested against
    obstacles: tuple[Thing, ...] = ()  # that the optimiser bends its routes away from
    arc: float | None = None  # of its routes
    terms: Mapping[str, Any] = field(default_factory=dict)  # of its contact policy

    @staticmethod
    def of(arm: ArmState, limb: Limb | None = None) -> MotionRequest:
        return MotionRequest(arm, limb or arm.limb, arm.base, arm.angles, arm.actor.loads.get(arm.side), arm.actor)

    def declaring(self, **terms: Any) -> MotionRequest:
        """With further terms of its `ContactPolicy`."""
        return replace(self, terms={**self.terms, **terms})

    def touching(self, things: Iterable[Thing]) -> MotionRequest:
        """With the hand's contact with those things intended."""
        return self.declaring(intended=[(HANDS[self.arm.side], thing) for thing in things])

    def within(self, world: WorldState) -> MotionRequest:
        return replace(self, body=replace(self.body, world=world))

    def toward(self, points: np.ndarray) -> MotionRequest:
        """With the things near its way to those points as obstacles."""
        arm, carried = self.arm, self.carried and self.carried[0]
        joints = self.limb.chain.frames(self.base, self.angles)[1:, :3, 3]
        reach = _AROUND * arm.hand.length + (carried.shape.radius if carried else 0)
        standing, head = (
            joints[-1] - arm.actor.footing.pelvis_offset[1] * Y,
            joints[self.limb.trunk.sum()] + arm.hand.length * Y,
        )
        near = self.body.world.near(way := np.vstack([joints, standing, head, points]), reach, carried)
        things = (thing for thing in near if not (carried and thing in carried.cargo))
        return replace(self, obstacles=(*things, *hands_around(arm), *bystanders(arm, way, reach)))

    @cached_property
    def lag(self) -> np.ndarray | None:
        """How far the hips start from where `base` has them, if they have yet to get there."""
        present, pelvis_offset = self.arm.actor.present_offset, self.arm.actor.footing.pelvis_offset
        return None if present is None or np.abs(present - pelvis_offset).max() < 1e-6 else present - pelvis_offset

    @cached_property
    def solids(self) -> Solids:
        return solids_of(self.obstacles)

    @cached_property
    def _carried_points(self) -> np.ndarray:
        if self.carried is None:
            return np.empty((0, 4))
        places = self.carried[0].with_cargo(self.carried[1])
        outline = np.vstack([transform_points(at, thing.shape.outline) for thing, at in places.items()])
        points = outline[:: 1 + len(outline) // int(np.interp(self.carried[0].shape.radius, *_CARRIED_POINTS))]
        return np.column_stack([points, np.zeros(len(points))])

    @cached_property
    def _loads(self) -> Loads:
        others = {side: load for side, load in self.body.loads.items() if side != self.arm.side}
        return others if self.carried is None else {self.arm.side: self.carried, **others}

    @cached_property
    def policy(self) -> ContactPolicy:
        """A hand may touch the thing that it has just had. Of two hands that move as one, each is tested alone."""
        arm, terms = self.arm, dict(self.terms)
        if arm.grasp is not None:
            terms["intended"] = [*terms.get("intended", ()), (HANDS[arm.side], arm.grasp.thing)]
        if arm.uses_both:
            terms.setdefault("parts", [part for part in SKIN if part not in ARMS[arm.other.side]])
        return self.body.policy(self._loads, **terms)

    def poses(
        self,
        angles: np.ndarray,
        postures: Sequence[np.ndarray] | np.ndarray,
        under: np.ndarray | None = None,
        second: np.ndarray | None = None,
    ) -> np.ndarray:
        """Of the whole body, for the limb's angles, the hand's postures, and perhaps the other arm's angles."""
        chain, hand, skeleton = self.limb.chain, self.arm.hand, self.body.skeleton
        poses = np.repeat(self.body.pose[None], len(angles), 0) if under is None else under.copy()
        if second is not None:
            theirs = self.arm.other.limb.chain
            poses[:, theirs.joints, theirs.columns] = second
        poses[:, chain.joints, chain.columns] = angles
        poses[:, hand.rows] = np.asarray(postures)[:, hand.joints[1:] >= 0]
        poses[:, SHIFT] = (
            transform_points(inverse(self.body.base), self.base[:3, 3]) + angles @ chain.hinges[:-1, SLIDE]
        )
        skeleton.follow(poses)
        return poses

    def trajectory(
        self, times: np.ndarray, poses: np.ndarray, shifts: np.ndarray | None = None, both: bool = False
    ) -> Trajectory:
        """`shifts` move the hips from where it was planned. With `both`, the poses have the other arm too."""
        rows = [row for side in (SIDES if both else [self.arm.side]) for row in self.body.context.hanging[side].scope]
        return Trajectory(self.body, times, poses, rows, planted(self.body, len(poses), shifts), self._loads)

    def shifts(self, shares: np.ndarray) -> np.ndarray | None:
        """How far the hips still are from where it was planned."""
        return None if self.lag is None else np.outer(1 - minimum_jerk(np.minimum(shares / CROUCHING, 1)), self.lag)

    def arrived(self, angles: np.ndarray, posture: np.ndarray, second: np.ndarray | None = None) -> SweptVolume:
        """The body with the limb at these angles."""
        poses = self.poses(angles[None], [posture], second=None if second is None else second[None])
        return self.trajectory(np.full(1, _ARRIVAL), poses, both=second is not None).volume()

    def arrivals(self, angles: np.ndarray, posture: np.ndarray) -> SweptVolume:
        """The same, with a sample for each of (K, n) angles."""
        return self.trajectory(np.full(len(angles), _ARRIVAL), self.poses(angles, [posture] * len(angles))).volume()

    def sweep(self, volume: SweptVolume, **terms: Any) -> None:
        """Raises `Failure` unless it is clear."""
        if violation := self.body.collisions.sweep(volume, replace(self.policy, **terms) if terms else self.policy):
            raise violation.blockage

    def load(self, posture: np.ndarray) -> np.ndarray:
        """The spheres of the hand and of what it holds, in the wrist's frame."""
        pause()
        hand = self.arm.hand
        spheres = np.column_stack([hand.sphere_centres(posture), hand.arrays.spheres[:, 3]])
        return np.vstack([spheres, self._carried_points])

    def in_the_way(self, angles: np.ndarray, posture: np.ndarray) -> Failure | None:
        """Why the limb cannot be at these angles, if it cannot. A second hand on the load counts too."""
        if violation := self._violation(angles, posture):
            return _blocked(violation)
        try:
            if self.arm.bears and self.carried is not None:
                self._second_goal(angles)
        except Failure as failure:
            return failure
        return None

    def with_elbow_clear(
        self, wrist: np.ndarray, angles: np.ndarray, posture: np.ndarray
    ) -> tuple[np.ndarray, Failure | None]:
        """These angles, or others for that wrist which swing the arm clear; and why there are none."""
        if (violation := self._violation(angles, posture)) is None:
            return self._off_the_chest(wrist, angles, posture), None
        for flare in _FLARES if violation.part in _SWUNG else ():
            swung = self.limb.flared(flare).reach(self.base, wrist, angles)
            if swung.reached and self._violation(swung.angles, posture) is None:
                return swung.angles, None
        return angles, _blocked(violation)

    def _off_the_chest(self, wrist: np.ndarray, angles: np.ndarray, posture: np.ndarray) -> np.ndarray:
        if self.limb.depth_in_chest(angles):
            swung, reached, _ = self.limb.reach(self.base, wrist, angles)
            if reached and self._violation(swung, posture) is None:
                return swung
        return angles

    def _violation(self, angles: np.ndarray, posture: np.ndarray) -> Violation | None:
        return self.body.collisions.check(self.arrived(angles, posture), self.policy)

    def hand_obstruction(self, wrists: Sequence[np.ndarray], fingers: Keys, **terms: Any) -> Violation | None:
        """What the hand alone would meet, in wrist frames at even times."""
        postures = [fingers.at(share) for share in np.linspace(0, 1, len(wrists)).tolist()]
        volume, collisions = hand_alone(self.body, self.arm.side, np.array(wrists), postures), self.body.collisions
        policy = replace(self.policy, **{"parts": [HANDS[self.arm.side]], "margin": -1.0, **terms})
        return collisions.check(volume.sampled([0]), policy) or collisions.sweep(volume, policy)

    def plan(self, goal: np.ndarray, fingers: Keys | None = None, arrive: np.ndarray | None = None) -> ArmMotion:
        """Raises `Failure`. A known route is taken on trust, unless somebody is near or the body has been stopped."""
        arm, keys, context = self.arm, fingers or steady(self.arm.posture), self.body.context
        context.budget.spent += ROUTE
        arrive = np.zeros(3) if arrive is None else arrive
        load_at = cache(lambda t: self.load(keys.at(t)))
        load = (lambda _: load_at(0.0)) if fingers is None else (lambda t: load_at(round(_LOADS * t) / _LOADS))
        trip = Trip(self.angles, goal, load, self._leave(), arrive, bool(self.carried))
        has_company = len(self.body.world.bodies_near(self.base[None, :3, 3], 0.5)) > 1
        has_cargo = self.carried and self.carried[0].cargo
        touches = bool(arrive.any())
        dips = touches and self.lag is not None and self.lag[1] > 0
        sharpness = STOOP.up_sharpness if trip.leave.any() else 1.0, STOOP.down_sharpness if dips else 1.0
        sharpness = SMOOTH if self.carried and needs_care([self.carried[0]]) else sharpness
        if arm.bears or self.lag is not None or arm.actor.is_stopped or has_company or has_cargo:
            return ArmMotion(self, self._route(trip, fingers), fingers, sharpness, touches)
        chain, things = self.limb.chain, [*self.obstacles]
        if self.carried is not None:
            things.append(self.carried[0].at(chain.tip(self.base, self.angles) @ self.carried[1]))
        facts = "route", arm.hand, self.limb.free.tobytes(), len(self.limb.spheres), bool(self.carried), self.arc
        ways = METRE * np.array([trip.leave, arrive]) @ self.base[:3, :3]
        numbers = self.angles, goal, ways, keys.times, *keys.states, chain.hinges, self.limb.easiest
        key = key_of(facts, self.base, things, *numbers)
        route = context.cache.of(key, lambda: self._route(trip, fingers, context.cache.recall(key, _AS_REHEARSED)))
        return ArmMotion(self, replace(route, base=self.base), fingers, sharpness, touches)

    def _route(self, trip: Trip, fingers: Keys | None, rehearsed: Route | None = None) -> Route:
        if rehearsed is not None:
            with suppress(Failure):
                return self._proved(fingers, rehearsed.between(self.base, trip.start, trip.goal))
        if self.arm.bears:
            routes = self._routes_for_both(trip)
        else:
            routes = candidate_routes(self.limb, self.base, replace(trip, arc=self.arc), self.solids)
        return first_feasible(partial(self._proved, fingers), routes, Failure(f"{self.arm} has no route", Code.BLOCKED))

    def _routes_for_both(self, trip: Trip) -> Iterator[Route]:
        arm, other, grip = self.arm, self.arm.other, self.arm.held
        if not arm.leads:
            raise Failure(f"{grip.thing.name} is in both hands, and {arm} cannot move alone", Code.BUSY)
        spheres = replace(MotionRequest.of(other), carried=None).load(other.posture)
        trips = trip, Trip(other.angles, self._second_goal(trip.goal), lambda _: spheres)
        middle, held = transform_points(grip.offset, grip.thing.shape.centre), pack([(grip.thing.shape, grip.offset)])
        return routes_for_both((self.limb, other.limb), self.base, trips, middle, self.solids, held)

    def _second_goal(self, angles: np.ndarray) -> np.ndarray:
        """The other arm's angles for its place on the load, with its elbow clear. Raises `Failure`."""
        policy = replace(self.policy, parts=[part for part in SKIN if part != HANDS[self.arm.side]])

        def proved(second: np.ndarray) -> np.ndarray:
            if violation := self.body.collisions.check(self.arrived(angles, self.arm.posture, second), policy):
                raise _blocked(violation)
            return second

        return first_feasible(proved, second_postures(self.arm, self.base, angles), _cannot_follow(self.arm))

    def _proved(self, fingers: Keys | None, route: Route) -> Route:
        """The route, as slow as the hips and the cargo need it. Raises `Failure` unless it is clear."""
        route, grip = self._unwrung(route), self.arm.grip
        if grip is not None and self.carried is not None and not self.arm.shares:
            wrists = frames_along(self.limb.chain, self.base, route.at(_ON_THE_WAY))[:, -1]
            if fault := mishandling(grip, self.arm.hand, wrists @ self.carried[1]):
                raise fault
        if self.lag is not None:
            route = replace(route, duration=max(route.duration, crouching_time(self.lag) / CROUCHING))
        shares = _sampled(_SAMPLES[0] + round(_SAMPLES[1] * route.duration))
        if route.second is not None and not second_angles(self.arm, route, np.linspace(0, 1, 13))[1]:
            raise _cannot_follow(self.arm)
        volume = ArmMotion(self, route, fingers).trajectory(shares).volume()
        self.sweep(volume, **({} if route.second is None else {"parts": SKIN, "margin": -1.0}))
        if fingers is not None and self.carried is None:
            ends = ArmMotion(self, route, fingers).trajectory(_NEAR_THE_ENDS).volume()
            self.sweep(ends, parts=[HANDS[self.arm.side]], self_collision=False, margin=-1.0)
        if self.carried is None or not self.carried[0].cargo:
            return route
        return replace(route, duration=route.duration * slowing(self.carried[0], volume))

    def _unwrung(self, route: Route) -> Route:
        """The route, with its forearm turned back where it would be twisted a little too far. Raises `Failure`."""
        for _ in range(2):
            frames = frames_along(self.limb.chain, self.base, route.at(_ON_THE_WAY))
            twists = np.arctan2(*np.einsum("ki,kij->jk", frames[:, -1, :3, 2], frames[:, -5, :3, :3:2]))
            worst = float(twists[np.abs(twists).argmax()])
            if (excess := abs(worst) - max(MOST_TWIST, abs(twists[0]), abs(twists[-1]))) <= _TWIST_TO_SPARE:
                return route
            if excess > _MOST_UNTWISTING or route.second is not None:
                break
            control = route.control.copy()
            control[1:-1, _PRONATION] -= np.sign(worst * route.chain.hinges[_PRONATION - 1, AXIS, 1]) * 1.3 * excess
            route = Route.through(route.chain, route.base, control)
        raise Failure(f"the forearm of {self.arm} would be twisted too far", Code.OUT_OF_REACH)

    def _leave(self) -> np.ndarray:
        arm = self.arm
        if arm.grip is not None:
            return LIFT_OFF * Y * arm.world.supported(arm.grip.thing, firmly=False)
        if arm.grasp is not None and np.linalg.norm(arm.grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.05:
            return -approach_of(arm.grasp, arm.wrist)
        return np.zeros(3)


@lru_cache(256)
def _sampled(count: int) -> np.ndarray:
    """Shares of a route's time, closest where the hand is fastest."""
    shares = np.linspace(0, 1, count)
    return np.asarray((shares + 2 * time_of(shares)) / 3)


def _blocked(violation: Violation) -> Failure:
    return Failure(f"{violation.obstacle_name} is in the way", Code.BLOCKED)


def _cannot_follow(arm: ArmState) -> Failure:
    return Failure(f"{arm.other} cannot follow", Code.OUT_OF_REACH)


def approach_of(grasp: Grasp, wrist: np.ndarray) -> np.ndarray:
    """The last stretch of the way to a grasp, in the world."""
    return np.asarray(BACK_OFF * grasp.hand.length * wrist[:3, :3] @ grasp.approach)


def crouching_time(pelvis_offset: np.ndarray) -> float:
    return STOOP.down * min(0.45 + 1.3 * float(np.linalg.norm(pelvis_offset)), 0.9)


def steady(posture: np.ndarray) -> Keys:
    return Keys((0, 1), (posture, posture))
