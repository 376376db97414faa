"""Free spots for a thing on a support, near to one that is given in relation to other things."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..geometry.transforms import rigid
from ..motor.interpolation import Keys
from ..world.footprints import Footprint
from ..world.objects import Thing
from ..world.world import FLOOR, World
from .errand import Errand, approach_of
from .events import Failure

CLEAR = 0.012  # metres that a thing is kept from those that it is not meant to be beside
_LEAST_GAP = 0.005
_RINGS = (0.015, 0.03, 0.05, 0.075, 0.105, 0.14, 0.18, 0.23, 0.29, 0.36, 0.45, 0.56)  # metres from the spot wished for
_WAYS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 16, endpoint=False)])
_ROUND = np.radians([0, *(sign * turn for turn in (12, 25, 45, 70, 95, 120, 150) for sign in (1, -1)), 180])
_WIDER = (0.0, 0.025, 0.06)  # metres added to a gap
_DETOUR = 0.07  # metres off a spot that are as bad as a radian round a neighbour


@dataclass(frozen=True, eq=False)
class Surface:
    """A support, with what stands on it."""

    support: Thing
    outline: Footprint
    taken: dict[Thing, Footprint]

    @staticmethod
    def of(world: World, support: Thing, thing: Thing, height: float) -> Surface:
        """For a thing of that height. What bears the support, or rides on the thing, takes up no room."""
        outline, (bottom, top), riders = Footprint.of(support), support.box()[:, 1], world.riders(thing)
        taken = {}
        for other in world.near(support.box(), height + thing.shape.radius, but=thing):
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
        return all(own.gap(other) >= CLEAR for thing, other in self.taken.items() if thing is not neighbour)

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


def nearest_surface(world: World, thing: Thing, within: float) -> Thing | None:
    """The nearest furniture whose top is wide enough for a held thing, and not far above or below it."""

    def distance(support: Thing) -> float:
        (low, high), at = support.box(), thing.centre
        suits = support.fixed and (high - low)[::2].min() > 2.5 * thing.shape.radius and -0.6 < high[1] - at[1] < 0.2
        return float(np.linalg.norm(np.clip(at, low, high) - at)) if suits else np.inf

    return min((other for other in world.things.values() if distance(other) < within), key=distance, default=None)


def roomy_first(errand: Errand, options: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Last come the arm's angles at which the hand would have no room to open, as Release does, and to back away."""
    arm, cramped = errand.arm, []
    for angles in options:
        wrist = errand.limb.chain.tip(errand.base, angles)
        try:
            if arm.grasp is not None and arm.grip is not None:
                stands = arm.world.supported(arm.grip.thing, wrist @ arm.grip.offset, firmly=False)
                away = rigid(position=-approach_of(arm.grasp, wrist) / 2) @ wrist
                opened = arm.grasp.ready if stands else arm.grasp.wide
                errand.check_skin([wrist, wrist, away], Keys((0, 0.5, 1), (arm.posture, opened, opened)))
        except Failure:
            cramped.append(angles)
        else:
            yield angles
    yield from cramped
