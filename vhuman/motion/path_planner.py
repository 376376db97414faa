"""Finding a way for a whole body, with what it carries, from where it stands to another place.

The scene's floor map is a grid of 7 cm, on which the cheapest way is one that prefers room. It is pulled straight and
rounded. In a tight spot the body backs out before it turns, and it comes in head on. Up to 0.7 m, it steps sideways or
back without turning.

Each walk is then swept with its real steps, sway and dip, and with its load. An arm that would swing into something is
held still as it passes. If anything else would touch, shorter and quieter steps are tried, and then another way.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ..animation.locomotion.footing import place_of, root_transforms_at
from ..animation.locomotion.footsteps import flowing, offset, seen_from, wrapped
from ..animation.locomotion.walking import Walking
from ..body.colliders import SKIN, Part
from ..collision.policy import Collider, ContactPolicy, Violation
from ..collision.proximity import outermost
from ..geometry.transforms import inverse, transform_points
from ..support.jobs import pause
from ..world.bodies import Body
from ..world.floor_plan import FloorPlan, Ways
from ..world.supports import FLOOR
from ..world.swept_volume import SweptVolume
from .actor_state import ActorState
from .burden import carriage
from .walk_validation import PERSONAL_SPACE, is_proved, plan_steps, prove_walk, setting_off_gently

_SHUFFLE = 0.7  # metres that a body moves without turning to face its way
_SPARE = 0.05  # room for the sway, the swing and the rounding of corners
_AT_LAST = 3600.0  # seconds from now, by when the others have got to where they are going
_STRIDES = (1.0, 0.7, 0.45)  # shares of a full step
_GENTLE_STEPS = (4, 9, 16)
_RUN_INS = np.linspace(0, 0.6, 7)[:, None]  # metres from which a place is come into straight
_ALIKE = 0.005  # metres or radians, within which a way is not tried a second time
_MOST_DETOURS = 4  # round walkers
_ENCOUNTER = (-0.3, 0.2, 0.7, 1.4)  # seconds from when two would meet
_DISTANT, _ABOUT = 2.5, 0.45  # metres from the way, beyond which somebody is a disc of so many hip heights
_NOTICED = 4.0  # metres beyond the ends of a way within which things are looked at
# Where to look for room to turn in: straight back first. Metres to the left, and ahead.
_DOORSTEPS = np.array(
    sorted(
        ((x, z, 0) for x in np.linspace(-0.8, 0.8, 9) for z in np.linspace(-0.8, 0.8, 17)),
        key=lambda step: 2 * abs(step[0]) + max(-step[1], 1.3 * step[1]),
    )
)


class PathPlanner:
    """A *way* is a line of places. It backs out of a tight spot before it turns, and comes into one head on."""

    def __init__(self, actor: ActorState, toward: np.ndarray, pace: float = 1.0) -> None:
        """`toward` is an x and z near the end. The body keeps the pose and the load that it has."""
        self.actor, self.toward, self.floor = actor, toward, float(actor.root_transform[1, 3])
        self.start, self.pace, self._collisions = place_of(actor.root_transform), pace, actor.collisions
        self._body, self._volume, self._from_spot = actor, actor.volume(), inverse(actor.root_transform)
        ends = np.array([[*self.start[:2]], toward])[:, [0, 0, 1]] * [1, 0, 1] + [0, self.floor, 0]
        self.others = actor.others_near(ends, _NOTICED)
        carried = {thing for body in (actor, *self.others) for thing in body.load}
        near = [thing for thing in actor.world.near(ends, _NOTICED) if thing not in carried]
        self.things = [thing for thing in near if thing.box()[1, 1] > self.floor + 0.01]
        self.underfoot = [thing for thing in near if thing not in self.things]
        self.leaving: list[ActorState] = []  # those who stand where it is to go, and will have left by then
        self.absent: list[ActorState] = []  # those of them who will be out of its way altogether
        self.obstruction: Violation | None = None  # why the last walk that it tried would not do
        self._plans: dict[float, tuple[FloorPlan, np.ndarray, Ways] | None] = {}

    @cached_property
    def _outline(self) -> np.ndarray:
        return transform_points(self._from_spot, _outline(self._volume))

    @cached_property
    def _radii(self) -> tuple[float, float]:
        """From side to side; and with room to swing what it carries all the way round."""
        x, _, z = self._outline.T
        return float(np.abs(x).max()), float(np.hypot(x, z).max())

    @property
    def height(self) -> float:
        return float(self._outline[:, 1].max())

    @property
    def half_width(self) -> float:
        return self._radii[0]

    def standing_discs(self) -> np.ndarray:
        """The x, y, z and radius of each of the others, where it will stand."""
        discs = [(self._disc(other, np.array([_AT_LAST])), other.root_transform[1, 3]) for other in self.others]
        return np.array([np.insert(disc, 1, floor) for disc, floor in discs])

    @cached_property
    def _discs(self) -> list[np.ndarray]:
        """Where the others will stand."""
        return [self._disc(other, np.array([_AT_LAST])) for other in self.others if other not in self.leaving] + [
            self._disc(other, np.zeros(1))
            for other in self.leaving
            if other not in self.absent and np.linalg.norm(other.root_transform[::2, 3] - self.toward) > 1
        ]

    def _disc(self, other: ActorState, time: np.ndarray) -> np.ndarray:
        """The x, z and radius of somebody, that many seconds from now."""
        there = other.root_transform[::2, 3]
        if other.is_walking and other.destination is not None and time[0] == _AT_LAST:
            there = other.destination
        is_known = not other.is_walking or there is other.destination
        if is_known and np.linalg.norm(np.linspace(self.start[:2], self.toward, 6) - there, axis=1).min() > _DISTANT:
            return np.append(there, _ABOUT * other.footing.hip_height)
        pause()
        points = _outline(other.volume() if other.forecast is None else other.forecast(time))[:, ::2]
        middle = (points.min(0) + points.max(0)) / 2
        return np.append(middle, np.percentile(np.linalg.norm(points - middle, axis=1), 95))

    def _plan(self, radius: float) -> tuple[FloorPlan, np.ndarray, Ways] | None:
        if radius not in self._plans:
            self._plans[radius] = self._ways(radius)
        return self._plans[radius]

    def _ways(self, radius: float, avoided: Sequence[np.ndarray] = ()) -> tuple[FloorPlan, np.ndarray, Ways] | None:
        things = [*self.things, *(thing for thing in self.underfoot if thing != FLOOR)]
        floor_map, discs = self.actor.context.floor_map, np.array([*self._discs, *avoided])
        plan = FloorPlan(floor_map, things, discs, self.floor, self.height, radius + _SPARE)
        out = self._doorstep(plan, self.start)
        return None if out is None else (plan, out, plan.ways_from(out[:2], self.toward))

    def _policy(self, **terms: Any) -> ContactPolicy:
        """For the body as a whole, off its feet."""
        ignored = [*self.underfoot, *self.actor.load, *(other.body for other in self.leaving)]
        return self._body.policy(self_collision=False, ignored=ignored, **terms)

    def _at(self, places: np.ndarray, volume: SweptVolume | None = None) -> SweptVolume:
        """The body at each place, once the others have got to where they are going."""
        times = np.full(len(places), _AT_LAST)
        return (volume or self._volume).at(times).transformed(root_transforms_at(places, self.floor) @ self._from_spot)

    def room(
        self, places: np.ndarray, within: float, volume: SweptVolume | None = None, parts: Sequence[Part] = SKIN
    ) -> np.ndarray:
        """The body's clearance at each place. `volume` has it in another pose, where it stands now."""
        there, policy = self._at(places, volume), self._policy(parts=parts)
        policy = replace(policy, held={*policy.held, *product(SKIN, there.transforms)})
        return self._collisions.clearance(there, within, policy, precision=within / 8)

    def is_floor(self, places: np.ndarray) -> np.ndarray:
        """False for those that are surely in something."""
        narrow = self._plan(self._radii[0])
        return np.ones(len(places), bool) if narrow is None else narrow[0].room(places[:, :2]) > 0

    def occupant(self, place: np.ndarray) -> Collider | None:
        """What the body would be in at a place."""
        violation = self._collisions.check(self._at(place[None]), self._policy())
        return violation and violation.obstacle

    def _is_clear(self, places: np.ndarray) -> bool:
        """A first test, before any steps are planned. It may stay as close to each thing as it is at either end."""
        return self._collisions.sweep(self._at(places), self._policy()) is None

    def costs(self, points: np.ndarray) -> np.ndarray:
        """Of the way to each x and z on the floor plan, in metres. Infinity where there is none."""
        narrow = self._plan(self._radii[0])
        return np.full(len(points), np.inf) if narrow is None else narrow[2].cost(points)

    def lengths(self, places: np.ndarray) -> np.ndarray:
        """About how far it is to each of many places, in metres. Infinity where there seems to be no way."""
        apart = np.linalg.norm(places[:, :2] - self.start[:2], axis=1)
        found = np.where(apart < _SHUFFLE, 1.5 * apart, np.inf)
        if (narrow := self._plan(self._radii[0])) is not None:
            facing = np.column_stack([np.sin(places[:, 2]), np.cos(places[:, 2])])
            behind = narrow[2].cost(places[:, :2] - _RUN_INS[..., None] * facing)
            found = np.minimum(found, (behind + 1.5 * _RUN_INS).min(0) + 0.4)
        return np.asarray(found + 0.25 * np.abs(wrapped(places[:, 2] - self.start[2])))

    def way_to(self, place: np.ndarray, among_walkers: bool = True) -> Walking | None:
        """A walk that is clear, step by step. A heading of NaN is the one that it arrives with.

        It is to start now, and passes the others where they will then be; or else once they have all come to stand.
        """
        self._body = replace(self._body, delay=self.actor.delay if among_walkers else _AT_LAST)
        step, self.obstruction = seen_from(self.start, np.r_[place[:2], 0]), None
        if self._is_taken(place):
            return None
        if np.hypot(*step[:2]) < _SHUFFLE:
            turn = 0.0 if np.isnan(place[2]) else wrapped(place[2] - self.start[2])
            direct = np.linspace(self.start, [*place[:2], self.start[2] + turn], 12)
            if self._is_clear(direct) and (walking := self._walked(direct)):
                return walking
        tried: list[np.ndarray] = []
        for radius in sorted({*self._radii, self._radii[0] + 2 * _SPARE}):
            found, avoided = self._plan(radius), list[np.ndarray]()
            for _ in range(_MOST_DETOURS):
                if (way := found and self._way(*found, place)) is None or any(_is_alike(way, own) for own in tried):
                    break
                tried.append(way)
                if self._is_clear(_dense(way)) and (walking := self._walked(way)):
                    return walking
                if not (more := self._encounter(place)):
                    break
                found = self._ways(radius, avoided := avoided + more)
        return None

    def way_in_time(self, place: np.ndarray) -> Walking | None:
        """A walk for once the others have come to stand. One who is on the move now is not counted on to stay there."""
        walking, leaving, met = self.way_to(place, among_walkers=False), self.leaving, self.obstruction
        if passing := [o for o in self.others if o.is_walking and met and met.obstacle in (o.body, *o.load)]:
            self.leaving = [*leaving, *passing]
            walking, self.leaving = self.way_to(place, among_walkers=False), leaving
        return walking

    def still_allows(self, walking: Walking) -> bool:
        """Can a walk that was planned earlier start now?"""
        places, leaving = walking.gait.places, [other.body for other in self.leaving]
        is_from_here = np.allclose(places[0], self.start) and walking.carriage == carriage(self.actor, self.pace)
        if not is_from_here or self._is_taken(places[-1]):
            return False
        return is_proved(self.actor, walking) or not prove_walk(self.actor, walking, leaving)

    def neighbours_at(self, place: np.ndarray) -> list[ActorState]:
        """Those within whose personal space the body would stand at a place."""
        near = [
            other for other in self.others if np.linalg.norm(other.root_transform[::2, 3] - place[:2]) < _SHUFFLE * 2
        ]
        pairings = self._collisions.pairings(self._at(place[None]), self._policy(), PERSONAL_SPACE) if near else ()
        met = {p.obstacle for p in pairings if p.gaps(np.full(len(p.parts), PERSONAL_SPACE)).min() < PERSONAL_SPACE}
        return [other for other in near if other.body in met]

    def why_no_way(self, place: np.ndarray, floor: float | None = None) -> str:
        if (occupant := self.occupant(np.nan_to_num(place))) is not None and not (floor and self.obstruction):
            return f"{occupant.name} is where {self.actor.name} is to stand"
        cause = "" if self.obstruction is None else f": {self.obstruction}"
        return f"{self.actor.name} finds no way to x = {place[0]:.2f}, z = {place[1]:.2f}{cause}"

    def _is_taken(self, place: np.ndarray) -> bool:
        """Will somebody else stand there, whichever way it faces?"""
        if not self.actor.others_near(np.insert(place[None, :2], 1, self.floor, axis=1), _SHUFFLE * 2):
            return False
        if not any(np.linalg.norm(disc[:2] - place[:2]) < disc[2] + self._radii[1] for disc in self._discs):
            return False
        headings = np.linspace(0, 2 * np.pi, 8, endpoint=False) if np.isnan(place[2]) else place[2:]
        return all(self.occupant(np.r_[place[:2], heading]) is not None for heading in headings)

    def _encounter(self, place: np.ndarray) -> list[np.ndarray]:
        """Discs along the way of the walker that the last try ran into, around that time."""
        if (violation := self.obstruction) is None or self._body.delay:
            return []
        met = (o for o in self.others if o.is_walking and violation.obstacle in (o.body, *o.load))
        discs = [self._disc(other, np.maximum([violation.time + after], 0)) for other in met for after in _ENCOUNTER]
        ends, least = np.array([self.start[:2], place[:2]]), self._radii[0] + 2 * _SPARE
        return [disc for disc in discs if (np.linalg.norm(ends - disc[:2], axis=1) > disc[2] + least).all()]

    def _way(self, plan: FloorPlan, out: np.ndarray, ways: Ways, place: np.ndarray) -> np.ndarray | None:
        if np.isnan(place[2]):
            line = ways.to(place[:2]) if np.isfinite(ways.cost(place[:2])) else np.array([out[:2], place[:2]])
            place = np.r_[place[:2], np.arctan2(*(line[-1] - line[-2]))]
        if (into := self._doorstep(plan, place, ways)) is None:
            return None
        places = np.vstack([self.start, out, flowing(ways.to(into[:2]), out[2], into[2]), into, place])
        places[:, 2] = np.unwrap(places[:, 2])
        return places

    def _walked(self, way: np.ndarray) -> Walking | None:
        """With shorter and quieter steps, if it would sway into a thing, or the legs knock against the load."""
        for stride in _STRIDES:
            walking = plan_steps(self.actor, way, self.pace, stride)
            self.obstruction = prove_walk(self._body, walking, [other.body for other in self.leaving])
            if self.obstruction is None:
                return walking if stride == 1 else self._lengthened(way, stride) or walking
            if not {self.obstruction.mover, self.obstruction.obstacle} & {*self.actor.load} and (
                stride < 1 or isinstance(self.obstruction.obstacle, Body)
            ):
                break
        return None

    def _lengthened(self, way: np.ndarray, stride: float) -> Walking | None:
        """If only its start needs short steps."""
        walks = (setting_off_gently(self.actor, way, self.pace, stride, steps) for steps in _GENTLE_STEPS)
        leaving = [other.body for other in self.leaving]
        return next((walk for walk in walks if walk and not prove_walk(self._body, walk, leaving)), None)

    def _doorstep(self, plan: FloorPlan, place: np.ndarray, ways: Ways | None = None) -> np.ndarray | None:
        """The nearest place, facing the same way, with room to turn in."""
        places = offset(place, _DOORSTEPS)
        roomy = plan.room(places[:, :2]) >= plan.radius
        roomy &= True if ways is None else np.isfinite(ways.cost(places[:, :2]))
        return next((p for p in places[roomy][:25] if self._is_clear(np.linspace(place, p, 8))), None)


def _dense(way: np.ndarray) -> np.ndarray:
    along = np.r_[0, np.cumsum(1 + np.floor(15 * np.abs(np.diff(way, axis=0)).max(1)))]
    return np.column_stack([np.interp(np.arange(along[-1] + 1), along, column) for column in way.T])


def _is_alike(way: np.ndarray, other: np.ndarray) -> bool:
    return way.shape == other.shape and bool(np.abs(way - other).max() < _ALIKE)


def _outline(volume: SweptVolume) -> np.ndarray:
    """The outermost points of the bodies and the things at the first sample."""
    skins = [outermost(body.collider, frames[0], len(SKIN)) for body, frames in volume.frames.items()]
    return np.vstack(
        [*skins, *(transform_points(at[0], thing.shape.extremes) for thing, at in volume.transforms.items())]
    )
