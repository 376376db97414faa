"""Free spots for a thing on a support, near to one that is given in relation to other things."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..animation.interpolation import Keys
from ..geometry.transforms import inverse, rigid, transform_points
from ..geometry.tree import cast
from ..world.footprints import Footprint
from ..world.objects import Thing
from ..world.supports import FLOOR, Surroundings
from .motion_request import MotionRequest, approach_of

CLEAR = 0.012  # metres that a thing is kept from those that it is not meant to be beside
_LEAST_GAP = 0.005
_RINGS = (0.015, 0.03, 0.05, 0.075, 0.105, 0.14, 0.18, 0.23, 0.29, 0.36, 0.45, 0.56)  # metres from the spot wished for
_WAYS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 16, endpoint=False)])
_ROUND = np.radians([0, *(sign * turn for turn in (12, 25, 45, 70, 95, 120, 150) for sign in (1, -1)), 180])
_WIDER = (0.0, 0.025, 0.06)  # metres added to a gap
_FROM_THE_EDGE, _FOR_THE_FINGERS, _VICINITY = 0.04, 0.05, 1.0  # metres
_GRID = np.array([(x, z) for x in np.linspace(-0.56, 0.56, 15) for z in np.linspace(-0.56, 0.56, 15)])
_DETOUR = 0.07  # metres off a spot that are as bad as a radian round a neighbour


@dataclass(frozen=True, eq=False)
class Surface:
    """A support, with what stands on it."""

    support: Thing
    outline: Footprint
    taken: dict[Thing, Footprint]

    @staticmethod
    def of(
        world: Surroundings, support: Thing, thing: Thing, height: float, around: np.ndarray | None = None
    ) -> Surface:
        """For a thing of that height. What bears the support, or rides on the thing, takes up no room.

        With `around`, an x and z, only what is near there counts.
        """
        outline, (bottom, top), riders = Footprint.of(support), support.box()[:, 1], world.load_of(thing)
        taken, box = {}, support.box().copy()
        if around is not None:
            box[:, ::2] = np.clip(np.clip(around, *box[:, ::2]) + np.array([[-_VICINITY], [_VICINITY]]), *box[:, ::2])
        for other in world.near(box, height + thing.shape.radius, but=thing):
            (low, high), own = other.box()[:, 1], Footprint.of(other)
            bears = low < bottom and own.covers(outline.middle)
            level = low < top + height and high > (top if other.fixed else bottom) + 0.002
            if level and not bears and other not in (support, FLOOR, *riders):
                taken[other] = own
        return Surface(support, outline, taken)

    def has_room(self, own: Footprint, neighbour: Thing | None = None) -> bool:
        """Is the thing clear of the others, and no farther over the edge than it has to be?"""
        for way in (*self.outline.axes, *-self.outline.axes):
            play = max(self.outline.reach(way) - own.reach(way), 0.4 * self.outline.reach(way))
            if (own.middle - self.outline.middle) @ way > play + 1e-6:
                return False
        return all(own.gap(other) >= CLEAR for thing, other in self.taken.items() if thing != neighbour)

    def handy(self, own: Footprint, wished: np.ndarray) -> Iterator[np.ndarray]:
        """Spots that are well on the support and well clear of the others, the nearest to a point first."""
        axes, middle = self.outline.axes, self.outline.middle
        play = np.array([max(self.outline.reach(way) - own.reach(way) - _FROM_THE_EDGE, 0) for way in axes])
        nearest = np.clip(axes @ (wished - middle), -play, play)
        spots = middle + np.unique(np.clip(nearest + _GRID, -play, play).round(9), axis=0) @ axes
        to_support, top = inverse(self.support.transform), self.support.box()[1, 1]
        starts = transform_points(to_support, np.insert(spots, 1, top + 0.01, axis=1))
        spots = spots[np.isfinite(cast(self.support.shape.tree, starts, np.tile(-to_support[:3, 1], (len(spots), 1))))]
        for spot in spots[np.argsort(np.linalg.norm(spots - wished, axis=1), kind="stable")]:
            if all(own.at(spot).gap(other) >= _FOR_THE_FINGERS for other in self.taken.values()):
                yield spot

    def around(self, own: Footprint, wished: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
        """Free spots, and how many metres each is from the one wished for, the nearest first."""
        for distance in (0.0, *_RINGS):
            for spot in wished + distance * (_WAYS if distance else _WAYS[:1]):
                if self.has_room(own.at(spot)):
                    yield spot, distance

    def beside(
        self, own: Footprint, neighbour: Thing, way: np.ndarray, gap: float
    ) -> Iterator[tuple[np.ndarray, float]]:
        """The same, next to a neighbour. If the place is taken, they go round it."""
        other, gap = Footprint.of(neighbour), max(gap, _LEAST_GAP)
        for off, turn, wider in sorted((_DETOUR * abs(t) + w, t, w) for t in _ROUND for w in _WIDER):
            out = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) @ way
            distance = other.reach(out) + own.reach(-out) + gap + wider
            for _ in range(3):  # between corners, the lane is wider than the reaches say
                distance -= own.at(other.middle + distance * out).gap(other) - gap - wider
            if self.has_room(own.at(spot := other.middle + distance * out), neighbour):
                yield spot, off


def spread(spots: Iterator[tuple[np.ndarray, float]], count: int) -> list[tuple[np.ndarray, float]]:
    """The first few, but ever farther apart: if one is out of reach, so are those close by."""
    kept: list[tuple[np.ndarray, float]] = []
    for spot, off in spots:
        if all(np.linalg.norm(spot - other) > 0.012 + 1.1 * (off - kept[0][1]) for other, _ in kept):
            kept.append((spot, off))
            if len(kept) == count:
                break
    return kept


def nearest_surface(world: Surroundings, thing: Thing, within: float, seat: Thing | None) -> Thing | None:
    """The nearest furniture whose top is wide enough for a held thing, and not far above or below it."""

    def distance(support: Thing) -> float:
        (low, high), at = support.box(), thing.centre
        suits = support.fixed and (high - low)[::2].min() > 2.5 * thing.shape.radius and -0.6 < high[1] - at[1] < 0.2
        return float(np.linalg.norm(np.clip(at, low, high) - at)) if suits and support != seat else np.inf

    return min(
        (other for other in world.near(thing.centre[None], within) if other != FLOOR and distance(other) < within),
        key=distance,
        default=None,
    )


def roomy_first(request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Last come the arm's angles at which the hand would have no room to open, as Release does, and to back away."""
    arm, cramped = request.arm, []
    for angles in options:
        wrist = request.limb.chain.tip(request.base, angles)
        if arm.grasp is not None and arm.grip is not None:
            stands = arm.world.supported(arm.grip.thing, wrist @ arm.grip.offset, firmly=False)
            away = rigid(position=-approach_of(arm.grasp, wrist) / 2) @ wrist
            opened, load = arm.grasp.ready if stands else arm.grasp.wide, arm.grip.thing.with_cargo(wrist)
            fingers = Keys((0, 0.5, 1), (arm.posture, opened, opened))
            if request.hand_obstruction([wrist, wrist, away], fingers, ignored=load):
                cramped.append(angles)
                continue
        yield angles
    yield from cramped
