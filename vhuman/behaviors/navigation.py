"""Finding a way for a whole body, with what it carries, from where it stands to another place."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np

from ..geometry.solids import distances
from ..geometry.transforms import inverse, moved
from ..motor.footing import place_of, spots_at
from ..motor.footsteps import offset, seen_from
from ..motor.gait import Walking
from ..support.slicing import pause
from ..world.floor_plan import FloorPlan, Ways
from ..world.objects import Thing
from ..world.world import FLOOR, solids_of
from .actor import Actor
from .crowding import outline, overlap
from .rehearsing import Rehearsal

_SHUFFLE = 0.7  # metres that a body moves without turning to face its way
_SPARE = 0.05  # room for the sway, the swing and the rounding of corners
_NOTICED = 4.0  # metres beyond the ends of a way within which things are looked at
# Where to look for room to turn in: straight back first. Metres to the left, and ahead.
_DOORSTEPS = np.array(
    sorted(
        ((x, z, 0) for x in np.linspace(-0.8, 0.8, 9) for z in np.linspace(-0.8, 0.8, 17)),
        key=lambda step: 2 * abs(step[0]) + max(-step[1], 1.3 * step[1]),
    )
)


class Navigator:
    """A *way* is a line of places. It backs out of a tight spot before it turns, and comes into one head on."""

    def __init__(self, actor: Actor, toward: np.ndarray, spheres: np.ndarray | None = None, pace: float = 1.0) -> None:
        """`toward` is an x and z near the end. `spheres` are the body's, from its spot; by default, as it is now."""
        self.actor, self.toward, self.floor = actor, toward, float(actor.spot[1, 3])
        self.start, self.pace, self._rehearsal = place_of(actor.spot), pace, Rehearsal(actor)
        self.spheres = outline(actor, inverse(actor.spot)) if spheres is None else spheres
        ends = np.array([[*self.start[:2]], toward])[:, [0, 0, 1]] * [1, 0, 1] + [0, self.floor, 0]
        held = {arm.grip.thing for arm in actor.arms.values() if arm.grip}
        held |= {rider for thing in held for rider in actor.stage.world.riders(thing)}
        near = actor.stage.world.near(ends, _NOTICED)
        self.things = [t for t in near if t is not FLOOR and t not in held and t.box()[1, 1] > self.floor + 0.01]
        self._underfoot = [thing for thing in near if thing is not FLOOR and thing.box()[1, 1] <= self.floor + 0.01]
        self.others = {other: outline(other) for other in actor.stage.crowd.near(ends, _NOTICED, but=actor)}

    def plan(self, radius: float) -> FloorPlan:
        standing = [(other.spot[::2, 3], s) for other, s in self.others.items() if other.walking is None]
        discs = [[*at, np.percentile(np.linalg.norm(s[:, :3:2] - at, axis=1) + s[:, 3], 80)] for at, s in standing]
        height = float((self.spheres[:, 1] + self.spheres[:, 3]).max())
        return FloorPlan([*self.things, *self._underfoot], np.array(discs), self.floor, height, radius + _SPARE)

    @cached_property
    def _narrow(self) -> tuple[FloorPlan, np.ndarray, Ways] | None:
        return self._ways(float((np.abs(self.spheres[:, 0]) + self.spheres[:, 3]).max()))

    @cached_property
    def _wide(self) -> tuple[FloorPlan, np.ndarray, Ways] | None:
        """With room to swing what it carries all the way round."""
        return self._ways(float((np.hypot(self.spheres[:, 0], self.spheres[:, 2]) + self.spheres[:, 3]).max()))

    def _ways(self, radius: float) -> tuple[FloorPlan, np.ndarray, Ways] | None:
        plan = self.plan(radius)
        out = self._doorstep(plan, self.start)
        return None if out is None else (plan, out, plan.ways_from(out[:2], self.toward))

    def room(self, places: np.ndarray, spheres: np.ndarray | None = None) -> tuple[np.ndarray, list[str]]:
        """How much the spheres have at each place, and from what. Characters that are walking do not count."""
        columns, names = self._rooms(places, spheres)
        return columns.min(0), [names[k] for k in columns.argmin(0)]

    def _rooms(self, places: np.ndarray, spheres: np.ndarray | None = None) -> tuple[np.ndarray, list[str]]:
        """The same from each thing or character in turn, shaped (names, places)."""
        pause()
        spheres = self.spheres if spheres is None else spheres
        centres = moved(spots_at(places, self.floor)[:, None], spheres[:, :3])
        low, high = centres.min((0, 1)) - 0.3, centres.max((0, 1)) + 0.3
        near: list[Thing] = [t for t in self.things if (t.box()[0] < high).all() and (t.box()[1] > low).all()]
        found = distances(solids_of(near), centres.reshape(-1, 3)).reshape(*centres.shape[:2], -1)
        columns, names = [np.ones(len(places)), *(found - spheres[:, 3:]).min(1).T], ["", *(t.name for t in near)]
        for other, theirs in self.others.items():
            close = np.linalg.norm(places[:, :2] - other.spot[::2, 3], axis=1) < 1.5
            if other.walking is None and close.any():
                own = (np.column_stack([row, spheres[:, 3]])[::2] for row in centres)
                columns.append(
                    np.array([-overlap(s, theirs[::2]) if c else 1.0 for s, c in zip(own, close, strict=True)])
                )
                names.append(other.name)
        return np.array(columns), names

    def obstacle(self, places: np.ndarray) -> str | None:
        """What the body would walk into. It may stay as close to each thing as it is at the first place."""
        columns, names = self._rooms(places)
        lacking = np.minimum(0.004, columns[:, 0] - 0.004) - columns.min(1)
        return names[int(lacking.argmax())] if lacking.max() > 0 else None

    def lengths(self, places: np.ndarray) -> np.ndarray:
        """About how far it is to each of many places, in metres. Infinity where there seems to be no way."""
        apart = np.linalg.norm(places[:, :2] - self.start[:2], axis=1)
        found = np.where(apart < _SHUFFLE, 1.5 * apart, np.inf)
        if self._narrow is not None:
            facing = np.column_stack([np.sin(places[:, 2]), np.cos(places[:, 2])])
            for back in np.linspace(0, 0.6, 7):
                found = np.minimum(found, self._narrow[2].cost(places[:, :2] - back * facing) + 1.5 * back + 0.4)
        return np.asarray(found + 0.25 * np.abs(_wrapped(places[:, 2] - self.start[2])))

    def way_to(self, place: np.ndarray) -> Walking | None:
        """A walk that has been rehearsed. A heading of NaN is the one that it arrives with."""
        step = seen_from(self.start, np.r_[place[:2], 0])
        if np.hypot(*step[:2]) < _SHUFFLE:
            turn = 0.0 if np.isnan(place[2]) else _wrapped(place[2] - self.start[2])
            direct = np.linspace(self.start, [*place[:2], self.start[2] + turn], 12)
            if self.obstacle(direct) is None and (walking := self._walked(direct)):
                return walking
        for name in ("_narrow", "_wide"):
            if (found := getattr(self, name)) and (way := self._way(found[0], found[1], found[2], place)) is not None:
                return way
        return None

    def _way(self, plan: FloorPlan, out: np.ndarray, ways: Ways, place: np.ndarray) -> Walking | None:
        if np.isnan(place[2]):
            line = ways.to(place[:2]) if np.isfinite(ways.cost(place[:2])) else np.array([out[:2], place[:2]])
            place = np.r_[place[:2], np.arctan2(*(line[-1] - line[-2]))]
        if (into := self._doorstep(plan, place, ways)) is None:
            return None
        places = np.vstack([self.start, out, _flowing(ways.to(into[:2]), out[2], into[2]), into, place])
        places[:, 2] = np.unwrap(places[:, 2])
        dense = np.vstack([np.linspace(a, b, 2 + int(15 * np.abs(b - a).max())) for a, b in pairwise(places)])
        return self._walked(places) if self.obstacle(dense) is None else None

    def _walked(self, way: np.ndarray) -> Walking | None:
        walking = self._rehearsal.walking(way, self.pace)
        return None if self._rehearsal.struck(walking, self.things) else walking

    def _doorstep(self, plan: FloorPlan, place: np.ndarray, ways: Ways | None = None) -> np.ndarray | None:
        """The nearest place, facing the same way, with room to turn in."""
        places = np.array([offset(place, step) for step in _DOORSTEPS])
        roomy = plan.room(places[:, :2]) >= plan.radius
        roomy &= True if ways is None else np.isfinite(ways.cost(places[:, :2]))
        return next((p for p in places[roomy][:25] if self.obstacle(np.linspace(place, p, 8)) is None), None)


def _wrapped(angles: np.ndarray) -> np.ndarray:
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def _flowing(corners: np.ndarray, first: float, last: float) -> np.ndarray:
    """Places along a line with its corners rounded, facing ahead. The ends of the turns are made on the move."""
    from scipy.ndimage import gaussian_filter1d

    marks = np.r_[0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))]
    if marks[-1] < 0.6 * _SHUFFLE:
        return np.empty((0, 3))
    along = np.linspace(0, marks[-1], 2 + int(marks[-1] / 0.05))
    line = np.column_stack([np.interp(along, marks, column) for column in corners.T])
    mirrored = np.pad(line, ((16, 16), (0, 0)), "reflect", reflect_type="odd")
    line = gaussian_filter1d(mirrored, 3.5, axis=0)[16:-16]
    ahead = np.unwrap(np.arctan2(*np.gradient(line, axis=0).T))
    early, late = (np.clip(1 - gone / min(0.7, marks[-1] / 2), 0, 1) for gone in (along, marks[-1] - along))
    turns = np.clip(_wrapped(np.array([first - ahead[0], last - ahead[-1]])), -0.7, 0.7)
    return np.column_stack([line, ahead + early**2 * turns[0] + late**2 * turns[1]])
