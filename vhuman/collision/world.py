"""The questions that planners and the monitor ask: is this state clear, or this movement, and by how much?"""

from __future__ import annotations

import math
from collections.abc import Iterator, MutableSet
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product
from operator import sub

import numpy as np

from ..body.colliders import ARMS, SKIN, Part
from ..support.jit import kernel
from ..support.jobs import pause
from ..world.bodies import Body, box_over_time
from ..world.objects import Thing
from ..world.state import WorldState
from ..world.supports import FLOOR
from ..world.swept_volume import SweptVolume
from .policy import ARM_AND_ARM, ARM_AND_CORE, BODY, OBJECT, Collider, ContactPolicy, Violation, tolerance_between
from .proximity import solid_of, spheres_of
from .swept_gaps import Sought, gaps_over_time

_DRIFT = 0.0008  # metres by which a pair may come closer on the way than it is at an end
_PRECISION = 0.0002  # metres
_STILLNESS = 0.002, 0.01  # metres that a body may move on the floor, and against itself, between two tests of a sweep
_GRAIN = 0.4  # of a personal space, which need not be kept to the millimetre
_ANYTHING = ContactPolicy()
_WITH_BONES = {Part.LEFT_BONE: ARMS["l"][1], Part.RIGHT_BONE: ARMS["r"][1], Part.CORE: Part.TRUNK}

Parts = tuple[tuple[Part | None, Part | None], ...]


@dataclass(eq=False)
class Pairing:
    """Two colliders over time, with the pairs of their parts that are tested."""

    mover: Collider
    frames: np.ndarray  # (K, J, 4, 4); an object has one frame
    obstacle: Collider
    their_frames: np.ndarray  # the same, or with K = 1 if it is still
    parts: Parts
    grain: float = 0.0  # metres of radius, below which a node of a body's tree counts as solid

    def __post_init__(self) -> None:
        table = _table(self.parts, self.obstacle == FLOOR, self.obstacle is self.mover)
        self._roots, (self.clearance, self.contact, self.limit) = table

    def gaps(
        self,
        within: np.ndarray,
        samples: slice | list[int] = slice(None),
        precision: float = _PRECISION,
        sought: Sought = Sought.ALL,
    ) -> np.ndarray:
        """(parts, samples). Of two objects, the smaller is tested as spheres against the larger as a solid.

        Unless all are sought, pairs that may press into each other are not tested again until they have moved.
        """
        mover, obstacle, roots = self.mover, self.obstacle, self._roots
        own, theirs = (each if len(each) == 1 else each[samples] for each in (self.frames, self.their_frames))
        if isinstance(mover, Thing) and (isinstance(obstacle, Body) or obstacle.shape.radius < mover.shape.radius):
            mover, obstacle, own, theirs, roots = obstacle, mover, theirs, own, roots[:, ::-1].copy()
        spheres = mover.collider if isinstance(mover, Body) else spheres_of(mover.shape)
        other = obstacle.collider if isinstance(obstacle, Body) else solid_of(obstacle.shape)
        own, theirs = _for_kernels(own), _for_kernels(theirs)
        is_solid, stillness = (
            isinstance(obstacle, Thing),
            (self.clearance < 0) * (_STILLNESS[mover is obstacle] * (sought is not Sought.ALL)),
        )
        return gaps_over_time(
            spheres, own, other, is_solid, theirs, roots, within, precision, self.grain, stillness, sought.value
        )

    def planted(self) -> list[int]:
        """The pairs of a leg and the floor in which the foot keeps its height and its slopes. The ends tell all."""
        if self.obstacle != FLOOR or not isinstance(self.mover, Body):
            return []
        still = self.mover.planted_legs(self.frames)
        return [pair for pair, (part, _) in enumerate(self.parts) if part in still]

    def violation(self, pair: int, gap: float, time: float = 0.0) -> Violation:
        return Violation(self.mover, self.parts[pair][0], self.obstacle, self.parts[pair][1], float(gap), float(time))


@lru_cache(maxsize=512)
def _table(parts: Parts, is_floor: bool, is_own: bool) -> tuple[np.ndarray, np.ndarray]:
    """The pairs as roots, and their tolerances as three rows."""
    roots = np.array([[part or 0, other or 0] for part, other in parts], np.int64)
    return roots, np.array([tolerance_between(*pair, is_floor, is_own) for pair in parts]).T.copy()


class CollisionWorld:
    """Every body and every object is a collider. Those that a swept volume lists are tested against the rest of a
    world, and against one another. Others who are on the move are taken to be where they will be by then.
    """

    def __init__(self, world: WorldState, hindrances: MutableSet[Collider] | None = None) -> None:
        """`hindrances` gains whatever is found in the way."""
        self.world, self._hindrances = world, hindrances

    def check(self, volume: SweptVolume, policy: ContactPolicy = _ANYTHING) -> Violation | None:
        """The contact that is deepest beyond what a plan may end in, and deeper than it is now. For one sample."""
        worst, found = 0.0, None
        for pairing in self.pairings(volume, policy, 0.0):
            gaps = pairing.gaps(-pairing.contact)[:, 0]
            if (gaps < -pairing.contact).any():
                now = replace(pairing, frames=self._now(pairing.mover), their_frames=self._now(pairing.obstacle))
                excess = np.minimum(-pairing.contact, now.gaps(-pairing.contact + _DRIFT)[:, 0] - _DRIFT) - gaps
                if excess[pair := int(excess.argmax())] > worst:
                    worst, found = excess[pair], pairing.violation(pair, gaps[pair], volume.times[0])
        return self._noted(found)

    def overlap(
        self, volume: SweptVolume, policy: ContactPolicy = _ANYTHING, is_planned: bool = False
    ) -> Violation | None:
        """A contact that is past its limit, or past what a plan may end in, with the other bodies as they are now."""
        for pairing in self.pairings(volume, replace(policy, foresees=False), -OBJECT.contact):
            deepest = -(pairing.contact if is_planned else pairing.limit)
            if (excess := deepest - (gaps := pairing.gaps(deepest, precision=1.0)[:, 0])).max() > 0:
                return pairing.violation(int(excess.argmax()), gaps[excess.argmax()])
        return None

    def sweep(self, volume: SweptVolume, policy: ContactPolicy = _ANYTHING) -> Violation | None:
        """The first moment at which a movement lacks clearance. A pair may be as close all the way as it is at the
        start, or at an end that is itself a sound contact.
        """
        found: Violation | None = None
        for pairing in self.pairings(volume, policy, max(policy.margin, policy.personal_space) + 0.01):
            wanted = self._wanted(pairing, policy)
            wanted[pairing.planted()] = -np.inf
            if not (pairing.gaps(wanted, precision=1.0, sought=Sought.EARLIEST) < wanted[:, None]).any():
                continue
            ends = pairing.gaps(wanted + _DRIFT, [0, -1])
            if pairing.grain and (ends < np.minimum(pairing.grain, wanted)[:, None]).any():  # that may hide a contact
                pairing.grain = 0.0
                ends = pairing.gaps(wanted + _DRIFT, [0, -1])
            last = np.maximum(ends[:, -1] - _DRIFT, -pairing.contact) if policy.ends_close else wanted
            first = np.clip(_PRECISION - pairing.limit, ends[:, 0] - _DRIFT, ends[:, 0] - 1.25 * _PRECISION)
            wanted = np.minimum(np.minimum(wanted, last), first)  # so that the monitor does not stop it as it leaves
            gaps = pairing.gaps(wanted, precision=1.0, sought=Sought.EARLIEST)
            if (lacking := gaps < wanted[:, None]).any():
                sample = int(lacking.any(0).argmax())
                if found is None or volume.times[sample] < found.time:
                    pairs = np.flatnonzero(lacking[:, sample])
                    pair = int(pairs[(gaps[pairs, sample] - wanted[pairs]).argmin()])
                    found = pairing.violation(pair, gaps[pair, sample], volume.times[sample])
        return self._noted(found)

    def close_calls(self, volume: SweptVolume, policy: ContactPolicy, slack: float) -> np.ndarray:
        """Marks the samples with less than `slack` to spare; or a tenth of it, for pairs that may press together."""
        close = np.zeros(len(volume.times), bool)
        for pairing in self.pairings(volume, policy, max(policy.margin, policy.personal_space) + 0.01 + slack):
            wanted = self._wanted(pairing, policy)
            wanted = wanted + np.where(wanted < 0, slack / 10, slack)
            close |= (pairing.gaps(wanted, precision=1.0, sought=Sought.ONE_A_SAMPLE) < wanted[:, None]).any(0)
        return close

    def clearance(
        self, volume: SweptVolume, within: float, policy: ContactPolicy = _ANYTHING, precision: float = 0.002
    ) -> np.ndarray:
        """The least gap at each sample, up to `within`. Feet on the floor, and a body against itself, do not count."""
        least = np.full(len(volume.times), within)
        for pairing in self.pairings(volume, policy, within):
            if pairing.mover is pairing.obstacle:
                continue
            limits = np.where(pairing.clearance < 0, -np.inf, within)
            gaps = pairing.gaps(limits, precision=precision)[pairing.clearance >= 0]
            least = np.minimum(least, gaps.min(0, initial=within))
        return least

    def _wanted(self, pairing: Pairing, policy: ContactPolicy) -> np.ndarray:
        mover, obstacle = pairing.mover, pairing.obstacle
        further = policy.personal_space if isinstance(obstacle, Body) else policy.margin
        wanted = pairing.clearance + further * (obstacle is not mover and obstacle != FLOOR)
        wanted = np.maximum(wanted, -pairing.contact)
        if policy.intended and isinstance(obstacle, Thing) and any(thing == obstacle for _, thing in policy.intended):
            meant = [(mover if part is None else part, obstacle) in policy.intended for part, _ in pairing.parts]
            is_soft = pairing.contact == BODY.contact  # a sleeve shifts against a load that it was planned to touch
            wanted = np.where(meant, np.where(is_soft, _DRIFT - pairing.limit, -pairing.contact), wanted)
        return np.asarray(wanted)

    def pairings(self, volume: SweptVolume, policy: ContactPolicy, reach: float) -> Iterator[Pairing]:
        """The broad phase: each mover with each collider that may come within `reach` of it."""
        pause()
        movers = _tracks(volume)
        boxes = {mover: _box(mover, frames) for mover, frames in movers.items()}
        others = self._others(volume.times, np.concatenate([*boxes.values()]), reach, movers, policy)
        candidates = [*combinations(movers, 2), *product(movers, others)]
        boxes |= {other: _box(other, frames) for other, frames in others.items()}
        tracks = others | movers
        for mover, other in candidates:
            (low, high), (their_low, their_high) = boxes[mover].tolist(), boxes[other].tolist()
            is_near = max(map(sub, low + their_low, their_high + high)) < reach
            if is_near and (parts := _tested(mover, other, policy)):
                grain = _GRAIN * policy.personal_space * (isinstance(other, Body) and isinstance(mover, Body))
                yield Pairing(mover, tracks[mover], other, tracks[other], parts, grain)
                pause()
        for body, frames in volume.frames.items():
            if parts := _own_pairs(tuple(policy.parts), policy.self_collision):
                yield Pairing(body, frames, body, frames, parts)
            for part, phantom in policy.phantoms:
                yield Pairing(body, frames, phantom, phantom.transform[None, None], ((part, None),))

    def _others(
        self,
        times: np.ndarray,
        box: np.ndarray,
        reach: float,
        movers: dict[Collider, np.ndarray],
        policy: ContactPolicy,
    ) -> dict[Collider, np.ndarray]:
        things = self.world.near(box, reach)
        others: dict[Collider, np.ndarray] = {thing: thing.transform[None, None] for thing in things}
        distinct = times[:1] if times[0] == times[-1] else times
        for body in self.world.bodies_near(box, reach):
            if body in policy.ignored:
                load = self.world.body(body).load
                others = {other: track for other, track in others.items() if other not in load}
            elif body not in movers:
                state = self.world.body(body)
                forecast = state.forecast if policy.foresees else None
                others |= {body: state.frames[None]} if forecast is None else _tracks(forecast(distinct))
        return {other: track for other, track in others.items() if other not in movers and other not in policy.ignored}

    def _now(self, collider: Collider) -> np.ndarray:
        if isinstance(collider, Body):
            return self.world.body(collider).frames[None]
        return self.world[collider].transform[None, None]

    def _noted(self, violation: Violation | None) -> Violation | None:
        if violation is not None and self._hindrances is not None:
            self._hindrances.add(
                violation.obstacle.live if isinstance(violation.obstacle, Thing) else violation.obstacle
            )
        return violation


def _tracks(volume: SweptVolume) -> dict[Collider, np.ndarray]:
    tracks: dict[Collider, np.ndarray] = dict(volume.frames.items())
    return tracks | {thing: transforms[:, None] for thing, transforms in volume.transforms.items()}


def _for_kernels(frames: np.ndarray) -> np.ndarray:
    return frames if frames.flags.carray else np.array(frames, order="C")


def _box(collider: Collider, frames: np.ndarray) -> np.ndarray:
    if isinstance(collider, Body):
        return box_over_time(collider.collider, _for_kernels(frames))
    if len(frames) == 1 and frames.base is collider.transform:
        return collider.box()
    return _swept_box(collider.shape.bounds.copy(), _for_kernels(frames))


@kernel
def _swept_box(bounds: np.ndarray, frames: np.ndarray) -> np.ndarray:
    box = np.empty((2, 3))
    for i in range(3):
        box[0, i], box[1, i] = math.inf, -math.inf
        for k in range(len(frames)):
            low = high = frames[k, 0, i, 3]
            for j in range(3):
                one, other = frames[k, 0, i, j] * bounds[0, j], frames[k, 0, i, j] * bounds[1, j]
                low, high = low + min(one, other), high + max(one, other)
            box[0, i], box[1, i] = min(box[0, i], low), max(box[1, i], high)
    return box


@lru_cache(maxsize=256)
def _skin_against(parts: tuple[Part, ...], holding: tuple[object, ...], is_body: bool) -> Parts:
    return tuple(product((part for part in parts if part not in holding), SKIN if is_body else [None]))


@lru_cache(maxsize=64)
def _own_pairs(parts: tuple[Part, ...], with_core: bool) -> Parts:
    own = (*ARM_AND_ARM, *ARM_AND_CORE) if with_core else ARM_AND_ARM
    return tuple(pair for pair in own if all(_WITH_BONES.get(part, part) in parts for part in pair))


def _tested(mover: Collider, other: Collider, policy: ContactPolicy) -> Parts:
    if isinstance(mover, Body):
        holding = tuple(part for part, thing in policy.held if thing == other)
        return _skin_against(tuple(policy.parts), holding, isinstance(other, Body))
    if isinstance(other, Body):
        return tuple((None, part) for part in SKIN if (part, mover) not in policy.held)
    as_one = (mover, other) in policy.held or (other, mover) in policy.held
    return () if as_one or mover.is_jointed_to(other) else ((None, None),)
