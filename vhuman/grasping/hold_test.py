"""The hold test: does this hand, as it is, hold this object?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body.hand import LINKS, Hand
from ..geometry.solids import distances, pack
from ..geometry.transforms import Y, inverse, transform_points, unit
from ..support.failure import Code, Failure
from ..support.gravity import GRAVITY
from ..world.objects import Thing
from .balance import FRICTION, squeeze
from .contact_refinement import Target, deepest, probe, pushes_outward

TOUCHING = 0.001  # skin this near to the object touches it
BEARING = 0.0025  # and a support this near bears it
DEEPEST = 0.0022  # skin may be this far inside
MOST_SQUEEZE = 24.0  # times the weight; a grip that needs more has no margin for a jolt
_FLESH = 0.45  # hand lengths
_FIRM = 6.0  # a grip that needs less than this is not near to slipping
_AT_A_STRAIN = 1.5  # times a type's strength, which the search otherwise keeps well under
SIX_WAYS = np.vstack([np.eye(3), -np.eye(3)])
_ADULT_HAND = 0.19
_FINELY_FACETED = 0.06  # metres of radius, up to which a round primitive's mesh is within 0.3 mm of its formula
_SHALLOW, _HALVINGS = 0.85 * DEEPEST, 7
_BETWEEN_SAMPLES = 0.03  # hand lengths; no skin is farther from a sample
_OFF_A_BONE = 0.0003  # metres
_ALONG = np.linspace(0, 1, 17).reshape(-1, 1, 1, 1)  # a bone
_SPHERES_STAND_OUT = 0.001  # of the skin, as it shifts with the posture


def target_of(thing: Thing, obstacles: Sequence[Thing] = ()) -> Target:
    to_thing = inverse(thing.transform)
    solids = pack([(thing.shape, np.eye(4)), *((other.shape, to_thing @ other.transform) for other in obstacles)])
    is_exact = thing.shape.is_round and thing.shape.bounds[1, 0] < _FINELY_FACETED
    return Target(solids, thing.shape.tree, 0.0005 if thing.shape.form else thing.shape.field.cell, bool(is_exact))


def strength_of(hand: Hand, strength: float) -> float:
    """Muscle goes by its cross-section."""
    return strength * (hand.length / _ADULT_HAND) ** 2


@dataclass(frozen=True, eq=False)
class Contacts:
    """Where a hand's skin touches an object, in the object's space."""

    points: np.ndarray
    pushes: np.ndarray  # unit, into the object
    links: np.ndarray
    depth: float  # of the deepest skin
    brace: Contacts | None = None

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(LINKS[link % len(LINKS)] for link in np.unique(self.links))

    def turned(self, turn: np.ndarray) -> Contacts:
        return Contacts(self.points @ turn[:3, :3].T, self.pushes @ turn[:3, :3].T, self.links, self.depth)

    def joined(self, other: Contacts) -> Contacts:
        """Those of two hands on one object. The second hand's links are numbered on from the first's."""
        points, pushes = np.vstack([self.points, other.points]), np.vstack([self.pushes, other.pushes])
        return Contacts(points, pushes, np.r_[self.links, other.links + len(LINKS)], max(self.depth, other.depth))

    def braced(self, brace: Contacts | None) -> Contacts:
        """With those of a support that bears part of the weight. A hand that does not touch gets no help."""
        return self if brace is None or not len(self.points) else replace(self, brace=brace)

    def squeeze(self, thing: Thing) -> float:
        """The total normal force that holds the thing up, in multiples of its weight."""
        return self._squeeze(thing, -thing.transform[:3, :3].T @ Y)

    def worst_squeeze(self, thing: Thing, friction: float = FRICTION) -> float:
        """The most that it takes with gravity along any of the thing's own axes."""
        return max(self._squeeze(thing, down, friction) for down in SIX_WAYS)

    def _squeeze(self, thing: Thing, down: np.ndarray, friction: float = FRICTION) -> float:
        every = slice(None, None, max(1, len(self.points) // 60))
        points, pushes = self.points[every].copy(), self.pushes[every].copy()
        if self.brace is not None:
            points, pushes = np.vstack([points, self.brace.points]), np.vstack([pushes, self.brace.pushes])
        return squeeze(points, pushes, thing.laden_centre, down, friction)

    def _holds_by_halves(self, thing: Thing) -> bool:
        """Does every second contact hold too, either way? If not, the hold hangs on a bump in the surface."""
        halves = (Contacts(self.points[k::2], self.pushes[k::2], self.links[k::2], 0, self.brace) for k in (0, 1))
        return all(half.squeeze(thing) < 1.4 * MOST_SQUEEZE for half in halves)

    def fault(self, thing: Thing, strength: float, leeway: float = 1.0) -> Failure | None:
        """Why they do not hold the thing, or None if they do. `strength` is in newtons.

        `leeway` stretches the limits for a grip that has passed, so that one near a limit does not flicker.
        """
        if not len(self.points):
            return Failure("the fingers do not touch it", Code.NO_GRASP)
        if self.depth > DEEPEST:
            return Failure(f"the hand is {1000 * self.depth:.0f} mm inside it", Code.NO_GRASP)
        needed = self.squeeze(thing) / leeway
        if needed > MOST_SQUEEZE or (needed > _FIRM and leeway == 1 and not self._holds_by_halves(thing)):
            return Failure("it would slip out of the fingers", Code.NO_GRASP)
        force, strength = needed * thing.laden_mass * GRAVITY, _AT_A_STRAIN * strength
        if force > strength and not thing.fixed:
            needs = f"{thing.laden_mass:.3g} kg needs a grip of {force:.0f} N"
            return Failure(f"it is too heavy: {needs}, and this one has {strength:.0f} N", Code.WEAK_GRASP)
        return None

    def fault_at_work(self, thing: Thing, strength: float, point: np.ndarray, force: np.ndarray) -> Failure | None:
        """The same for a tool that is pushed at a point of its own, with a force in the world."""
        if (fault := self.fault(thing, strength, leeway=1.1)) or not force.any():
            return fault
        every, newtons = slice(None, None, max(1, len(self.points) // 60)), float(np.linalg.norm(force))
        against = squeeze(
            self.points[every].copy(), self.pushes[every].copy(), point, force @ thing.transform[:3, :3] / newtons
        )
        if against * newtons + self.squeeze(thing) * thing.laden_mass * GRAVITY > _AT_A_STRAIN * strength:
            return Failure(f"the grip would not withstand the {newtons:.0f} N of the work", Code.WEAK_GRASP)
        return None


def brace_on(thing: Thing, others: Sequence[Thing]) -> Contacts | None:
    """Where those things bear it from below, if they do."""
    points = transform_points(thing.transform, thing.shape.outline)
    solids = pack([(other.shape, other.transform) for other in others if other != thing])
    gaps, lower = (distances(solids, points - drop * Y).min(1, initial=np.inf) for drop in (0, TOUCHING))
    feet = thing.shape.outline[(gaps < BEARING) & (lower < gaps - 0.7 * TOUCHING)]
    feet = feet[:: 1 + len(feet) // 12]
    return Contacts(feet, np.tile(thing.transform[1, :3], (len(feet), 1)), np.zeros(0, int), 0) if len(feet) else None


def find_contacts(hand: Hand, posture: np.ndarray, wrist: np.ndarray, target: Target, finely: bool = True) -> Contacts:
    """`wrist` is in the object's space. `finely` also looks for corners between the samples, and at the bones."""
    skin, centres, radii = (
        hand.skin_points(posture, wrist),
        hand.sphere_centres(posture, wrist),
        hand.arrays.spheres[:, 3],
    )
    gaps, feet = probe(target, skin)
    near = np.flatnonzero((gaps < TOUCHING) & (np.abs(gaps) > 1e-6))
    near = near[~_is_cuff(hand, hand.arrays.skin[near, 0])]
    pushes = unit(feet[near] - skin[near]) * np.sign(gaps[near])[:, None]
    # Skin that has come through a thin wall would seem to push from the far side. Flesh only pushes outward.
    outward = pushes_outward(skin[near], pushes, centres, radii)
    near, pushes = near[outward], pushes[outward]
    pierced = (radii - distances(target.solids, centres)[:, 0] - _SPHERES_STAND_OUT).max()
    depth = max(0.0, -float(gaps.min()), float(pierced), finely and _fine_depth(hand, posture, wrist, target, gaps))
    return Contacts(feet[near], pushes, hand.arrays.skin[near, 0, 4].astype(int), depth)


def _fine_depth(hand: Hand, posture: np.ndarray, wrist: np.ndarray, target: Target, gaps: np.ndarray) -> float:
    """`gaps` are those of the usual samples."""
    frames, is_close = hand.frames(posture, wrist), np.zeros(len(LINKS), bool)
    is_close[hand.arrays.skin[gaps < _BETWEEN_SAMPLES * hand.length + target.cell, 0, 4].astype(int)] = True
    joints = frames[1:, :3, 3].reshape(5, 3, 3)[(hand.joints[1:] >= 0).reshape(5, 3).all(1)]
    bones = (joints[:, :-1] + _ALONG * (joints[:, 1:] - joints[:, :-1])).reshape(-1, 3)
    is_at_a_bone = len(bones) > 0 and probe(target, bones)[0].min() < _OFF_A_BONE  # some lie just under the skin
    return max(float(deepest(target, hand.fine_skin(), frames, is_close)), 2 * DEEPEST * is_at_a_bone)


def _is_cuff(hand: Hand, samples: np.ndarray) -> np.ndarray:
    """Cloth that follows the wrist or the thumb's root is farther from their bones than any flesh. It holds nothing."""
    points, links = samples[:, :3] / hand.length, samples[:, 4]
    off_the_palm = np.linalg.norm(points @ hand.directions[1:].T, axis=1) > _FLESH
    return np.asarray(np.where(links == 0, off_the_palm, (links == 1) & (np.linalg.norm(points, axis=1) > _FLESH)))


def short_of_corners(
    hand: Hand, target: Target, wrist: np.ndarray, path: list[np.ndarray], planned: float
) -> list[np.ndarray]:
    """A closing path, cut short where a corner would go too deep between the skin samples, and deeper than planned."""

    def depth(posture: np.ndarray) -> float:
        return find_contacts(hand, posture, wrist, target).depth

    def is_deep(posture: np.ndarray) -> bool:
        return (found := depth(posture)) > max(_SHALLOW, planned + 1e-5) and found > depth(path[0])

    kept = len(path)
    while kept > 1 and is_deep(path[kept - 1]):
        kept -= 1
    if kept == len(path):
        return path
    clear, deep = path[kept - 1], path[kept]
    for _ in range(_HALVINGS):
        middle = (clear + deep) / 2
        clear, deep = (clear, middle) if is_deep(middle) else (middle, deep)
    return [*path[:kept], clear]
