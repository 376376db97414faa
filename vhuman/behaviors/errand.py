"""An arm, as it is or as it will be, among the things that could be in its way."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..geometry.solids import Solids, distances, pack
from ..geometry.transforms import Y, inverse, moved, rigid
from ..grasping.grasp import Grasp
from ..grasping.holding import DEEPEST
from ..motor.corridor import Blocked, room_of
from ..motor.interpolation import Keys
from ..motor.limb import Limb
from ..motor.route import Route, Trip, plan_route
from ..motor.timing import minimum_jerk
from ..support.slicing import pause
from ..world.objects import Thing
from ..world.world import solids_of
from .arm import Arm
from .bearing import route_for_both
from .events import Failure
from .flesh import SINKING
from .habits import METRE, situation
from .stand_ins import bystanders, hands_around

_AROUND = 1.9  # hand lengths around the arm's way in which things count as obstacles
_SKIN_CHECKS = 48
_CARRIED_POINTS = 260
LIFT_OFF = 0.07  # metres along which a thing leaves its support, or comes down on it, straight
BACK_OFF = 0.42  # hand lengths along which a hand comes in to a grasp, or leaves one, straight


@dataclass(frozen=True, eq=False)
class Errand:
    arm: Arm
    limb: Limb
    base: np.ndarray
    angles: np.ndarray  # that it starts from
    carried: tuple[Thing, np.ndarray] | None  # and its transform in the wrist's frame
    obstacles: tuple[Thing, ...] = ()
    arc: float | None = None  # of its routes
    sink: np.ndarray | None = None  # of the hips, if they have yet to get to where `base` has them

    @staticmethod
    def now(arm: Arm, limb: Limb | None = None) -> Errand:
        carried = (arm.grip.thing, arm.grip.offset) if arm.grip else None
        true, sink = arm.actor.true_sink, arm.actor.footing.sink
        to_come = None if true is None or np.allclose(true, sink) else sink
        return Errand(arm, limb or arm.limb, arm.base, arm.angles, carried, sink=to_come)

    def toward(self, points: np.ndarray, but: Thing | None = None) -> Errand:
        """With the things near its way to those points as obstacles."""
        joints, carried = self.limb.chain.frames(self.base, self.angles)[1:, :3, 3], self.carried and self.carried[0]
        reach = _AROUND * self.arm.hand.length + (carried.shape.radius if carried else 0)
        standing = joints[-1] - self.arm.actor.footing.sink[1] * Y
        near = self.arm.world.near(way := np.vstack([joints, standing, points]), reach, but or carried)
        riders = self.arm.world.riders(carried) if carried else []  # they come along, or fall off
        people = [*hands_around(self.arm), *(bystanders(self.arm, way, reach) if carried else ())]
        return replace(self, obstacles=(*(thing for thing in near if thing not in riders), *people))

    @cached_property
    def solids(self) -> Solids:
        return solids_of(self.obstacles)

    @cached_property
    def _carried_points(self) -> np.ndarray:
        if self.carried is None:
            return np.empty((0, 4))
        thing, offset = self.carried
        points = moved(offset, thing.shape.outline[:: 1 + len(thing.shape.outline) // _CARRIED_POINTS])
        return np.column_stack([points, np.zeros(len(points))])

    def load(self, posture: np.ndarray) -> np.ndarray:
        """The spheres of the hand and of what it holds, in the wrist's frame."""
        pause()
        hand = self.arm.hand
        spheres = np.column_stack([hand.sphere_centres(posture), hand.arrays.spheres[:, 3]])
        return np.vstack([spheres, self._carried_points])

    def in_the_way(self, angles: np.ndarray, posture: np.ndarray, own: bool = True) -> str | None:
        """What the arm, at these angles, would be in. `own` counts the body itself."""
        pause()
        (room,) = room_of(self.limb, self.base, angles[None], self.load(posture)[None], self.solids)
        lacking = np.where(np.arange(len(room)) < len(self.limb.spheres), -0.006, -0.001) - room[:, 0]
        if lacking.max() > 0:
            return self.obstacles[int(room[lacking.argmax(), 2])].name
        return "the body" if own and room[:, 1].min() < -0.02 else None

    def room_for_load(self, angles: np.ndarray, posture: np.ndarray) -> float:
        """How far the hand and what it holds are from every obstacle, at these angles."""
        load = self.load(posture)
        gaps = distances(self.solids, moved(self.limb.chain.tip(self.base, angles), load[:, :3])) - load[:, 3:]
        return float(gaps.min(initial=np.inf))

    def route(self, goal: np.ndarray, fingers: Keys, arrive: np.ndarray | None = None) -> Route:
        arrive = np.zeros(3) if arrive is None else arrive
        trip = Trip(self.angles, goal, lambda t: self.load(fingers.at(t)), self._leave(), arrive, bool(self.carried))
        if self.arm.bears or self.sink is not None:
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
        now = situation(facts, self.base, things, *numbers, places=places)
        return replace(self.arm.actor.stage.habits.of(now, lambda: self._plan(trip, fingers)), base=self.base)

    def _plan(self, trip: Trip, fingers: Keys) -> Route:
        try:
            if self.arm.bears:
                route = route_for_both(self, trip.goal, trip.leave, trip.arrive)
            else:
                route = plan_route(self.limb, self.base, replace(trip, arc=self.arc, proof=self._cut_into), self.solids)
        except Blocked as blocked:
            raise self.failure(blocked) from None
        moments = np.linspace(0, 1, _SKIN_CHECKS)
        self.check_skin([self.limb.chain.tip(self.base, angles) for angles in route.at(moments)], fingers)
        if self.sink is None or (start := self.arm.actor.true_sink) is None:
            return route
        shares = minimum_jerk(np.minimum(moments / SINKING, 1))
        if culprit := self.hit_while_sinking(route, fingers, moments, np.outer(1 - shares, start - self.sink)):
            raise Failure(f"{culprit} is in the way of {self.arm}")
        return replace(route, duration=max(route.duration, crouching_time(self.sink - start) / SINKING))

    def _cut_into(self, angles: np.ndarray) -> Blocked | None:
        """What would cut into the load at those angles. A thin rim can pass between the load's own points."""
        if self.carried is None:
            return None
        thing, offset = self.carried
        frames = np.array([self.limb.chain.tip(self.base, row) for row in angles]) @ offset
        solid, centres = pack([(thing.shape, np.eye(4))]), moved(frames, thing.shape.centre)
        for k, other in enumerate(self.obstacles):
            near = np.linalg.norm(centres - other.centre, axis=1) < thing.shape.radius + other.shape.radius
            if other.shape.form is None and near.any():
                near[[0, -1]] = True
                points = moved(inverse(frames[near])[:, None], moved(other.transform, other.shape.outline[::2]))
                depths = -distances(solid, points.reshape(-1, 3)).reshape(len(points), -1).min(1)
                if depths.max() > max(0.0015, *(depths[[0, -1]] + 0.0005)):
                    return Blocked(k)
        return None

    def hit_while_sinking(self, route: Route, fingers: Keys, moments: np.ndarray, shifts: np.ndarray) -> str | None:
        """What the limb would hit at those moments of a route, with the hips shifted from where it was planned."""
        loads = np.array([self.load(fingers.at(t)) for t in moments])
        room = room_of(self.limb, self.base @ rigid(position=shifts), route.at(moments), loads, self.solids)
        lacking = np.minimum(0.001, room[[0, -1], :, 0].min(0) - 0.001) - room[..., 0]
        worst = np.unravel_index(lacking.argmax(), lacking.shape)
        return self.obstacles[int(room[worst][2])].name if lacking.max() > 0 else None

    def check_skin(self, wrists: list[np.ndarray], fingers: Keys) -> None:
        """The spheres lie within the skin, so the skin has the last word on a way. `wrists` are at even times."""
        hand, moments = self.arm.hand, np.linspace(0, 1, len(wrists))
        skins = (hand.skin_points(fingers.at(t), wrist) for t, wrist in zip(moments, wrists, strict=True))
        depths = -np.array([self._gaps(skin) for skin in skins])
        excess = (depths - np.maximum(DEEPEST, depths[0] + 0.0003)).max(0)
        if excess.max(initial=0) > 0:
            raise self.failure(Blocked(int(excess.argmax())))

    def _gaps(self, points: np.ndarray) -> np.ndarray:
        pause()
        return np.asarray(distances(self.solids, points).min(0))

    def failure(self, blocked: Blocked) -> Failure:
        culprit = "the body" if blocked.solid is None else self.obstacles[blocked.solid].name
        return Failure(f"{culprit} is in the way of {self.arm}")

    def _leave(self) -> np.ndarray:
        arm = self.arm
        if arm.grip is not None:
            return LIFT_OFF * Y * arm.world.supported(arm.grip.thing, firmly=False)
        if arm.grasp is not None and np.linalg.norm(arm.grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.05:
            return -approach_of(arm.grasp, arm.wrist)
        return np.zeros(3)


def approach_of(grasp: Grasp, wrist: np.ndarray) -> np.ndarray:
    """The last stretch of the way to a grasp, in the world."""
    return np.asarray(BACK_OFF * grasp.hand.length * wrist[:3, :3] @ grasp.approach)


def crouching_time(sink: np.ndarray) -> float:
    return 0.55 + 1.5 * float(np.linalg.norm(sink))


def steady(posture: np.ndarray) -> Keys:
    return Keys((0, 1), (posture, posture))
