"""An arm, as it is or as it will be, among the things that could be in its way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..actor.arm import Arm
from ..actor.events import Failure
from ..actor.plan_cache import METRE, key_of
from ..actor.snapshot import Snapshot
from ..animation.bimanual_route import PairedRoute
from ..animation.chain import SLIDE
from ..animation.interpolation import Keys
from ..animation.limb import MOST_TWIST, Limb
from ..animation.route import Route, Trip, candidate_routes
from ..animation.timing import minimum_jerk, time_of
from ..body.colliders import ARMS, HANDS, LEGS, SKIN, Part
from ..body.hanim import SIDES
from ..body.skeleton import SHIFT
from ..collision.policy import ContactPolicy, Violation
from ..collision.world import Pairing
from ..geometry.solids import Solids
from ..geometry.transforms import Y, inverse, moved
from ..grasping.budget import ROUTE
from ..grasping.grasp import Grasp
from ..support.jobs import pause
from ..world.objects import Thing
from ..world.state import Trajectory
from ..world.world import solids_of
from .bimanual_carry import routes_for_both, second_angles
from .proxy_colliders import bystanders, hands_around

_AROUND = 1.9  # hand lengths around the arm's way in which things count as obstacles
_CARRIED_POINTS = 260
_SAMPLES = 30, 45  # of a route, when it is proved: at the least, and more for each second
_OVER_THE_LAP = 0.03  # metres
_ARRIVAL = 1.0  # seconds from now, at which an end is tested
_FLARES = np.radians([20, -20, 45, 75])  # of an elbow, outward
_TWIST_TO_SPARE = np.radians(2)
_SWUNG = set(Part) - {Part.TRUNK, Part.HEAD, *LEGS, *HANDS.values()}
_SLOWINGS = (1.0, 1.2, 1.45, 1.75, 2.1)
_STEADY = 0.55  # the share of what would dislodge a load's cargo that a route may use up
SINKING = 0.75  # the share of a reach's time in which the hips get down
LIFT_OFF = 0.07  # metres along which a thing leaves its support, or comes down on it, straight
BACK_OFF = 0.42  # hand lengths along which a hand comes in to a grasp, or leaves one, straight


@dataclass(frozen=True, eq=False)
class MotionRequest:
    arm: Arm
    limb: Limb
    base: np.ndarray
    angles: np.ndarray  # that it starts from
    carried: tuple[Thing, np.ndarray] | None  # and its transform in the wrist's frame
    snapshot: Snapshot  # the rest of the body
    obstacles: tuple[Thing, ...] = ()  # that the optimiser bends its routes away from
    arc: float | None = None  # of its routes
    sink: np.ndarray | None = None  # of the hips, if they have yet to get to where `base` has them
    lag: np.ndarray | None = None  # and how far from there they start
    terms: Mapping[str, Any] = field(default_factory=dict)  # of its contact policy

    @staticmethod
    def now(arm: Arm, limb: Limb | None = None) -> MotionRequest:
        carried = (arm.grip.thing, arm.grip.offset) if arm.grip else None
        true, sink = arm.actor.true_sink, arm.actor.footing.sink
        request = MotionRequest(arm, limb or arm.limb, arm.base, arm.angles, carried, Snapshot.of(arm.actor))
        return request if true is None or np.allclose(true, sink) else replace(request, sink=sink, lag=true - sink)

    def declaring(self, **terms: Any) -> MotionRequest:
        """With further terms of its `ContactPolicy`."""
        return replace(self, terms={**self.terms, **terms})

    def toward(self, points: np.ndarray, but: Thing | None = None) -> MotionRequest:
        """With the things near its way to those points as obstacles."""
        arm, carried = self.arm, self.carried and self.carried[0]
        joints = self.limb.chain.frames(self.base, self.angles)[1:, :3, 3]
        reach = _AROUND * arm.hand.length + (carried.shape.radius if carried else 0)
        standing, head = joints[-1] - arm.actor.footing.sink[1] * Y, joints[self.limb.trunk.sum()] + arm.hand.length * Y
        near = arm.world.near(way := np.vstack([joints, standing, head, points]), reach, but or carried)
        things = (thing for thing in near if not (carried and thing in carried.cargo))
        return replace(self, obstacles=(*things, *hands_around(arm), *bystanders(arm, way, reach)))

    @cached_property
    def solids(self) -> Solids:
        return solids_of(self.obstacles)

    @cached_property
    def _carried_points(self) -> np.ndarray:
        if self.carried is None:
            return np.empty((0, 4))
        outline = np.vstack(
            [moved(at, thing.shape.outline) for thing, at in self.carried[0].with_cargo(self.carried[1]).items()]
        )
        points = outline[:: 1 + len(outline) // _CARRIED_POINTS]
        return np.column_stack([points, np.zeros(len(points))])

    @cached_property
    def _body(self) -> Snapshot:
        return self.snapshot.holding(self.arm.side, self.carried)

    @cached_property
    def policy(self) -> ContactPolicy:
        """A hand may touch the thing that it has just had. Of two hands that move as one, each is tested alone."""
        arm, terms = self.arm, dict(self.terms)
        if arm.grasp is not None:
            terms["intended"] = [*terms.get("intended", ()), (HANDS[arm.side], arm.grasp.thing)]
        if arm.bears or arm.astride or arm.other.astride:
            terms.setdefault("parts", [part for part in SKIN if part not in ARMS[arm.other.side]])
        return self._body.policy(**terms)

    def poses(self, angles: np.ndarray, postures: Sequence[np.ndarray], under: np.ndarray | None = None) -> np.ndarray:
        """Of the whole body, for the limb's angles and the hand's postures. `under` has the other bones."""
        chain, hand = self.limb.chain, self.arm.hand
        poses = np.repeat(self.snapshot.pose[None], len(angles), 0) if under is None else under.copy()
        poses[:, chain.joints, chain.columns], poses[:, hand.rows] = (
            angles,
            np.asarray(postures)[:, hand.joints[1:] >= 0],
        )
        poses[:, SHIFT] = moved(inverse(self.snapshot.base), self.base[:3, 3]) + angles @ chain.hinges[:-1, SLIDE]
        for pose in poses if self.arm.actor.skeleton.followers else ():
            self.arm.actor.skeleton.follow(pose)
        return poses

    def trajectory(
        self, times: np.ndarray, poses: np.ndarray, shifts: np.ndarray | None = None, both: bool = False
    ) -> Trajectory:
        """`shifts` move the hips from where it was planned. With `both`, the poses have the other arm too."""
        hanging, body = self.arm.actor.hanging, self._body
        rows = [row for side in (SIDES if both else [self.arm.side]) for row in hanging[side].scope]
        return body.trajectory(times, poses, rows, body.standing(len(poses), shifts))

    def along(self, route: Route, fingers: Keys, shares: np.ndarray) -> Trajectory:
        """At those shares of a route's time."""
        poses = self.poses_along(route, fingers, shares)
        return self.trajectory(shares * route.duration, poses, self.shifts(shares), isinstance(route, PairedRoute))

    def poses_along(self, route: Route, fingers: Keys, shares: np.ndarray) -> np.ndarray:
        poses = self.poses(route.at(shares), [fingers.at(share) for share in shares.tolist()])
        if isinstance(route, PairedRoute):
            chain, own = self.arm.other.limb.chain, ~self.limb.trunk
            poses[:, chain.joints[own], chain.columns[own]] = second_angles(self.arm, route, shares)[:, own]
        return poses

    def shifts(self, shares: np.ndarray) -> np.ndarray | None:
        """How far the hips still are from where it was planned."""
        return None if self.lag is None else np.outer(1 - minimum_jerk(np.minimum(shares / SINKING, 1)), self.lag)

    def sweep(self, trajectory: Trajectory, **terms: Any) -> None:
        """Raises `Failure` unless it is clear."""
        policy = replace(self.policy, **terms) if terms else self.policy
        if (violation := self.arm.actor.stage.collisions.sweep(trajectory, policy)) is not None:
            raise Failure(str(violation))

    def load(self, posture: np.ndarray) -> np.ndarray:
        """The spheres of the hand and of what it holds, in the wrist's frame."""
        pause()
        hand = self.arm.hand
        spheres = np.column_stack([hand.sphere_centres(posture), hand.arrays.spheres[:, 3]])
        return np.vstack([spheres, self._carried_points])

    def in_the_way(self, angles: np.ndarray, posture: np.ndarray) -> str | None:
        """What the body would be in, with the limb at these angles."""
        violation = self._violation(angles, posture)
        return violation and violation.obstacle_name

    def with_elbow_clear(
        self, wrist: np.ndarray, angles: np.ndarray, posture: np.ndarray
    ) -> tuple[np.ndarray, str | None]:
        """These angles, or others for that wrist which swing the arm clear; and what is in the way of them all."""
        if (violation := self._violation(angles, posture)) is None:
            return angles, None
        for flare in _FLARES if violation.part in _SWUNG else ():
            swung = self.limb.flared(flare).reach(self.base, wrist, angles)
            if swung.reached and self._violation(swung.angles, posture) is None:
                return swung.angles, None
        return angles, violation.obstacle_name

    def _violation(self, angles: np.ndarray, posture: np.ndarray) -> Violation | None:
        there = self.trajectory(np.zeros(1), self.poses(angles[None], [posture]))
        return self.arm.actor.stage.collisions.check(there.state(0), self.policy, there.times[0] + _ARRIVAL)

    def room_for_load(self, angles: np.ndarray, posture: np.ndarray, within: float) -> float:
        """How far the hand and what it holds are from everything else, at these angles."""
        there = self.trajectory(np.full(1, _ARRIVAL), self.poses(angles[None], [posture]))
        policy = replace(self.policy, parts=[HANDS[self.arm.side]])
        return float(self.arm.actor.stage.collisions.clearance(there, within, policy, within / 10)[0])

    def off_the_lap(self, angles: np.ndarray) -> bool:
        """Are the hand and what it holds well clear of the legs, at these angles?"""
        there, body = self.trajectory(np.zeros(1), self.poses(angles[None], [self.arm.posture])), self.arm.actor.body
        frames, legs = there.frames[body], tuple((leg, None) for leg in LEGS)
        pairings = [Pairing(body, frames, thing, at[:, None], legs) for thing, at in there.transforms.items()]
        pairings.append(Pairing(body, frames, body, frames, tuple((leg, HANDS[self.arm.side]) for leg in LEGS)))
        return all(
            pairing.gaps(np.full(2, _OVER_THE_LAP), precision=1.0).min() >= _OVER_THE_LAP for pairing in pairings
        )

    def hand_obstruction(self, wrists: Sequence[np.ndarray], fingers: Keys, **terms: Any) -> Violation | None:
        """What the hand alone would meet, in wrist frames at even times."""
        postures = [fingers.at(share) for share in np.linspace(0, 1, len(wrists)).tolist()]
        trajectory = self.snapshot.hand_alone(self.arm.side, np.array(wrists), postures)
        policy = replace(self.policy, **{"parts": [HANDS[self.arm.side]], "margin": -1.0, **terms})
        collisions = self.arm.actor.stage.collisions
        return collisions.check(trajectory.state(0), policy, trajectory.times[0]) or collisions.sweep(
            trajectory, policy
        )

    def route(self, goal: np.ndarray, fingers: Keys, arrive: np.ndarray | None = None) -> Route:
        """Raises `Failure`. One that is known is taken on trust, unless somebody is near or it has been stopped."""
        arrive, actor = np.zeros(3) if arrive is None else arrive, self.arm.actor
        actor.search_budget.spent += ROUTE
        trip = Trip(self.angles, goal, lambda t: self.load(fingers.at(t)), self._leave(), arrive, bool(self.carried))
        is_alone = len(actor.stage.collisions.bodies_near(self.base[None, :3, 3], 0.5)) <= 1
        if (
            self.arm.bears
            or self.sink is not None
            or actor.holds
            or not is_alone
            or (self.carried and self.carried[0].cargo)
        ):
            return self._plan(trip, fingers)
        chain, things, places = self.limb.chain, [*self.obstacles], {}
        if self.carried is not None:
            things, places = (
                [*things, self.carried[0]],
                {self.carried[0]: chain.tip(self.base, self.angles) @ self.carried[1]},
            )
        facts = "route", self.arm.hand, self.limb.free.tobytes(), len(self.limb.spheres), bool(self.carried), self.arc
        ways = METRE * np.array([trip.leave, arrive]) @ self.base[:3, :3]
        numbers = self.angles, goal, ways, fingers.times, *fingers.states, chain.hinges, self.limb.easiest
        now = key_of(facts, self.base, things, *numbers, places=places)
        return replace(self.arm.actor.stage.plan_cache.of(now, lambda: self._plan(trip, fingers)), base=self.base)

    def _plan(self, trip: Trip, fingers: Keys) -> Route:
        if self.arm.bears:
            routes = routes_for_both(self, trip.goal, trip.leave, trip.arrive)
        else:
            routes = candidate_routes(self.limb, self.base, replace(trip, arc=self.arc), self.solids)
        reasons = []
        for route in routes:
            try:
                return self.proved(route, fingers)
            except Failure as failure:
                reasons.append(failure)
        raise reasons[0] if reasons else Failure(f"{self.arm.other} cannot follow")

    def proved(self, route: Route, fingers: Keys) -> Route:
        """The route, as slow as the hips and the cargo need it. Raises `Failure` unless it is clear."""
        if self.lag is not None:
            route = replace(route, duration=max(route.duration, crouching_time(self.lag) / SINKING))
        count = _SAMPLES[0] + round(_SAMPLES[1] * route.duration)
        shares = np.linspace(0, 1, count)
        shares = (shares + 2 * time_of(shares)) / 3  # closest where the hand is fastest
        twists = np.abs([self.limb.twist(angles) for angles in route.at(np.linspace(0, 1, 13))])
        if twists.max() > max(MOST_TWIST, twists[0], twists[-1]) + _TWIST_TO_SPARE:
            raise Failure(f"the forearm of {self.arm} would be twisted too far")
        trajectory = self.along(route, fingers, shares)
        self.sweep(trajectory, **({"parts": SKIN, "margin": -1.0} if isinstance(route, PairedRoute) else {}))
        if self.carried is None or not self.carried[0].cargo:
            return route
        return replace(route, duration=route.duration * _slowing(self.carried[0], trajectory))

    def _leave(self) -> np.ndarray:
        arm = self.arm
        if arm.grip is not None:
            return LIFT_OFF * Y * arm.world.supported(arm.grip.thing, firmly=False)
        if arm.grasp is not None and np.linalg.norm(arm.grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.05:
            return -approach_of(arm.grasp, arm.wrist)
        return np.zeros(3)


def _slowing(thing: Thing, trajectory: Trajectory) -> float:
    """By how much a movement must be slowed for the cargo to stay. Raises `Failure` if it tilts too far on the way."""
    turns, times, factor = trajectory.transforms[thing][:, :3, :3], trajectory.times, 1.0
    for rider, attachment in thing.cargo.items():
        tilts = attachment.strain(turns, np.zeros(3))
        if tilts.max() > max(_STEADY, tilts[0] + 0.05) and tilts[-1] < 1 and attachment.slopes.min() > 0.05:
            raise Failure(f"{rider.name} would fall off {thing.name}")
        path = moved(trajectory.transforms[rider], rider.shape.centre)
        jolts = np.gradient(np.gradient(path, times, axis=0), times, axis=0)
        strains = (attachment.strain(turns, jolts / slower**2).max() for slower in _SLOWINGS)
        factor = max(factor, next((s for s, strain in zip(_SLOWINGS, strains, strict=True) if strain < 0.85), 1.0))
    return factor


def approach_of(grasp: Grasp, wrist: np.ndarray) -> np.ndarray:
    """The last stretch of the way to a grasp, in the world."""
    return np.asarray(BACK_OFF * grasp.hand.length * wrist[:3, :3] @ grasp.approach)


def crouching_time(sink: np.ndarray) -> float:
    return 0.55 + 1.5 * float(np.linalg.norm(sink))


def steady(posture: np.ndarray) -> Keys:
    return Keys((0, 1), (posture, posture))
