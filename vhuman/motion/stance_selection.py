"""Where to stand, and how low, to get a hand to a point.

If the target is in sight and easy to reach, the body stays. Otherwise it weighs places all round the target, at six
depths of crouch, by the arm's effort, the depth, the way there and the room for its body. A heavy thing is kept near,
and is squatted for; a light one is stooped for. For a high target it also weighs standing on tiptoe, and reaching with
the elbow raised. It plans the whole grasp from the best place, and walks there only if that holds. It tries up to four
places; if the reach seemed easy from where it stands and then failed, it tries two. It avoids places that others are
going to.

The hips sink while the hand reaches. They go back as the trunk goes forward, which keeps the weight over the feet, and
the heels rise once the ankles have bent 25°. `Lift` and `Rest` stand up again.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from ..animation.locomotion.footing import place_of, root_transforms_at
from ..animation.locomotion.footsteps import offset
from ..animation.locomotion.stance import tiptoe_rise
from ..animation.locomotion.walking import Walking
from ..body.colliders import ARMS, SKIN
from ..geometry.transforms import Y, inverse, rigid, transform_points
from ..geometry.tree import cast
from ..grasping.bimanual import Girth
from ..grasping.choices import Reacher
from ..support.jobs import pause
from ..world.objects import Thing
from .actor_state import ActorState, ArmState
from .path_planner import PathPlanner
from .reach_map import mapped_reaches, reach_for

# In hip heights: how far the hips sink, and how far the point is ahead and to the hand's side.
_CROUCHES = (0.0, 0.14, 0.28, 0.4, 0.48, 0.54)
_SQUATS, _AT_THE_FEET = (0.565, 0.59), [(0.16, 0.26), (0.3, 0.24)]  # for short arms, if the legs fold that far
_OVER_THE_FLOOR = 0.3  # hand lengths at which the hollow of the hand stays, as the fingers take a thing from there
_TIPTOE, _HIGH = (0.02, 0.065), 1.3  # the least and the most that the hips rise, and for a point from what height
_AHEAD, _ASIDE = (0.36, 0.46, 0.57, 0.7, 0.85), (0.16, 0.32)
_SIDEWAYS = [(0.45, 0.3), (0.55, 0.12), (0.62, 0.3), (0.7, 0.05), (0.78, 0.18), (0.85, -0.05)]  # past a belly
_AHEAD_OF_BOTH, _ASKEW = (0.36, 0.43, 0.5, 0.58, 0.66, 0.76, 0.86), 60.0
_HEADINGS = np.radians(np.arange(0, 360, 15))
_HIPS_BACK = 0.08  # for each metre of crouch
# Costs, in units of a limb's effort: for a crouch of a hip height, a metre of walking, and a blocked line of sight.
_CROUCHING, _WALKING, _UNSIGHTED, _OTHER_HAND = 45.0, 3.0, 50.0, 2.0
_ON_TIPTOE, _BENDING = 20.0, 4.0  # the second is for a kilogram that is lifted with the back bent by a radian
_HOLDING_OUT, _HUGGED, _HEAVY = 30.0, 0.5, 8.0  # for a kilogram, a hip height beyond the second; up to the third
_SPOKEN_FOR, _APART = 30.0, 0.75  # and for a place within so many metres of where somebody else is going
EASY = 45.0  # the effort up to which a body stays where it is
_ROOM, _ROOMY = 0.018, 0.08  # metres that the body must keep from things, and that it likes to
_CRAMPED = 4.0  # the cost of having none
_IN_SIGHT = 0.9  # the share of the line to a point that must be clear
_PLANTED = 0.002  # metres
_AT_ONCE = 8  # places whose room is tested together at first


@dataclass(frozen=True, eq=False)
class StanceOption:
    place: np.ndarray
    pelvis_offset: np.ndarray
    side: str
    cost: float
    ahead: float = 0.0  # how far the point is
    walking: Walking | None = None  # there, once the others have come to stand


@dataclass(frozen=True, eq=False)
class _Ring:
    """The places all round a point from which one posture reaches it."""

    arm: ArmState
    pelvis_offset: np.ndarray
    angles: np.ndarray
    shoulder: np.ndarray  # from the root transform
    ahead: float
    is_here: bool  # its one place is where the body stands
    places: np.ndarray
    costs: np.ndarray


class _Spot(NamedTuple):
    cost: float  # without that of its room
    ring: _Ring
    place: np.ndarray


def strain(arm: ArmState, point: np.ndarray) -> tuple[float, np.ndarray]:
    """The effort of reaching a point as the body stands, and the angles. Infinite if the hand does not get there."""
    effort, angles, _ = reach_for(_reacher(arm), arm.joint("shoulder"), point)
    return effort + _holding_out(arm, math.hypot(*(point - arm.actor.root_transform[:3, 3])[::2])), angles


def _reacher(arm: ArmState) -> Reacher:
    return Reacher(arm.hand, arm.limb, arm.base, arm.coming_angles)


def _holding_out(arm: ArmState, distance: float) -> float:
    """The cost of having its load that many metres from the body."""
    load, out = arm.actor.two_handed or (arm.grip and arm.grip.thing), distance / arm.actor.footing.hip_height
    return _HOLDING_OUT * min(load.laden_mass, _HEAVY) * max(out - _HUGGED, 0) if load else 0.0


def is_hidden(things: Sequence[Thing], shoulders: np.ndarray, point: np.ndarray) -> np.ndarray:
    """For each place of a shoulder, is any of those things on the line from there to a point?"""
    hidden, ends = np.zeros(len(shoulders), bool), np.vstack([shoulders, point])
    for thing in things:
        if (thing.box()[0] < ends.max(0)).all() and (thing.box()[1] > ends.min(0)).all():
            seen = transform_points(inverse(thing.transform), ends)
            hidden |= cast(thing.shape.tree, seen[:-1], seen[-1] - seen[:-1]) < _IN_SIGHT
    return hidden


def stance_options(
    arms: list[ArmState], point: np.ndarray, target: Thing | None, pose: np.ndarray, walk: bool = True
) -> Iterator[StanceOption]:
    """The best first, each unlike those before it. There is a way to every one.

    `arms` are in the order preferred, and `pose` is the one in which the body would walk.
    """
    actor, size = arms[0].actor, arms[0].actor.footing.hip_height
    bulk, here, rings = actor.anatomy.bulk, place_of(actor.root_transform), list[_Ring]()
    origin = rigid(position=(0, actor.root_transform[1, 3], 0))
    path_planner = PathPlanner(actor.standing_at(actor.root_transform, np.zeros(3), pose), point[::2])
    height, seen = point[1] - path_planner.floor, transform_points(inverse(actor.root_transform), point)
    height = max(height, _OVER_THE_FLOOR * arms[0].hand.length)
    crouches = [c for c in _CROUCHES if 0.45 - 0.95 * c > height / size - 0.45 or not c]
    if is_low := crouches[-1] == _CROUCHES[-1] and _is_a_strain_in_a_crouch(arms[0], height, pose):
        crouches += [squat for squat in _SQUATS if _legs_fold(actor, squat, pose)]
    pelvis_offsets = [(_lowered(actor, crouch), _CROUCHING * crouch) for crouch in crouches]
    rise = tiptoe_rise(actor.anatomy.legs, actor.skeleton.positions[actor.skeleton.index["l_ankle"], 1])
    tiptoe = min(rise, _TIPTOE[1] * size) * np.array([0, 1, 0.45])
    if is_high := height > _HIGH * size and rise > _TIPTOE[0] * size and not arms[0].uses_both:
        pelvis_offsets.append((tiptoe, _ON_TIPTOE))
    lifted = actor.two_handed or (arms[0].grip.thing if arms[0].grip else target)
    mass = 0.0 if lifted is None or lifted.fixed else min(lifted.laden_mass, 2 * _HEAVY)
    others = [thing for thing in path_planner.things if thing != target]
    around = np.column_stack([np.tile(point[::2], (len(_HEADINGS), 1)), _HEADINGS])
    for (rank, arm), (pelvis_offset, stooping) in product(enumerate(arms), pelvis_offsets):
        out, there = 1 if arm.side == "l" else -1, actor.standing_at(origin, pelvis_offset, pose).arms[arm.side]
        usual = [*product(_ASIDE, _AHEAD), *_SIDEWAYS * bulk.is_stout, *_AT_THE_FEET * is_low]
        offsets = [(out * x, z) for x, _, z in (bulk.spot(np.array([x, 0, z])) for x, z in usual)] * walk
        if load := arm.grip.thing if arm.grip and arm.bears else actor.two_handed:  # straight ahead, and past the knees
            least = 0.14 * size - 0.55 * pelvis_offset[1] + Girth(load).narrowest / 2
            offsets = [(0.0, z) for z in bulk.front + bulk.reach * np.array(_AHEAD_OF_BOTH) if z > least] * walk
        pause()
        offsets = [(seen[0], seen[2]), *offsets]
        points = np.array([(x, path_planner.floor + height, z) for x, z in offsets])
        from_here = reach_for(_reacher(there), there.joint("shoulder"), points[0]) if seen[2] >= 0 else None
        reaches = [from_here, *mapped_reaches(_reacher(there), points[1:])]
        bending = there.limb.trunk & (there.limb.chain.columns == 0)
        for k, ((x, z), reach) in enumerate(zip(offsets, reaches, strict=True)):
            if reach is None or z < 0 or math.isinf(reach.effort):
                continue
            places = here[None] if k == 0 else offset(around, np.array([-x, -z, 0]))
            bent = float(reach.angles[bending].sum()) if pelvis_offset[1] < 0 else 0.0
            cost = reach.effort + _holding_out(there, math.hypot(x, z)) + stooping + _BENDING * mass * bent
            costs = np.full(len(places), cost + _OTHER_HAND * rank) + (
                _askew(arm, places[:, 2], x / size) if load else 0
            )
            shoulder = reach.shoulder - origin[:3, 3]
            rings.append(_Ring(arm, pelvis_offset, reach.angles, shoulder, z, k == 0, places, costs))

    offered, ranked = list[StanceOption](), _ranked(path_planner, rings, point, others)
    for stance in islice(_cheapest_first(path_planner, ranked, pose), 600 if arms[0].uses_both else 150):
        if not any(_alike(stance, other, size, arms[0].uses_both) for other in offered):
            offered.append(stance)
            stays = np.array_equal(stance.place, here)
            if (walking := None if stays else path_planner.way_in_time(stance.place)) or stays:
                yield (stance := replace(stance, walking=walking))
                if is_high and len(offered) == 1 and not stance.pelvis_offset.any():  # it is worth a second try
                    yield replace(stance, pelvis_offset=tiptoe)


def _lowered(actor: ActorState, crouch: float) -> np.ndarray:
    return np.asarray(-crouch * actor.footing.hip_height * np.array([0, 1, _HIPS_BACK]))


def _is_a_strain_in_a_crouch(arm: ArmState, height: float, pose: np.ndarray) -> bool:
    actor = arm.actor
    x, _, z = actor.anatomy.bulk.spot(np.array([_ASIDE[0], 0, _AHEAD[0]]))
    there = actor.standing_at(np.eye(4), _lowered(actor, _CROUCHES[-1]), pose).arms[arm.side]
    return strain(there, np.array([x if arm.side == "l" else -x, height, z]))[0] > EASY


def _legs_fold(actor: ActorState, crouch: float, pose: np.ndarray) -> bool:
    """Does the ball of the foot stay where it is?"""
    ankle = actor.skeleton.index["l_ankle"]
    ball = actor.anatomy.legs.ball - actor.skeleton.positions[ankle, 1] * Y
    bodies = (actor.standing_at(np.eye(4), _lowered(actor, depth), pose) for depth in (0.0, crouch))
    standing, squatting = (transform_points(body.frames[ankle], ball) for body in bodies)
    return bool(np.linalg.norm(squatting - standing) < _PLANTED)


def _ranked(planner: PathPlanner, rings: list[_Ring], point: np.ndarray, screens: list[Thing]) -> Iterator[_Spot]:
    """The places of all the rings that there seems to be a way to, the cheapest first."""
    if not rings:
        return
    owners = np.repeat(np.arange(len(rings)), [len(ring.places) for ring in rings])
    places, costs = np.vstack([ring.places for ring in rings]), np.concatenate([ring.costs for ring in rings])
    shoulders, away = np.array([ring.shoulder for ring in rings]), ~np.array([ring.is_here for ring in rings])[owners]
    shoulders = transform_points(root_transforms_at(places, planner.floor), shoulders[owners])
    costs += _UNSIGHTED * is_hidden(screens, shoulders, point)
    if away.any():
        there = places[away]
        costs[away] += np.where(planner.is_floor(there), _WALKING * (2 + planner.lengths(there)), np.inf)
    for wanted in (other.destination for other in planner.others if other.destination is not None):
        costs += _SPOKEN_FOR * (np.linalg.norm(places[:, :2] - wanted, axis=1) < _APART)
    for k in np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()].tolist():
        yield _Spot(float(costs[k]), rings[owners[k]], places[k])


def _cheapest_first(planner: PathPlanner, ranked: Iterator[_Spot], pose: np.ndarray) -> Iterator[StanceOption]:
    """Those with room for the body. A place is tested only as far as it could be the next."""
    waiting: list[tuple[float, int, _Spot, float, bool]] = []  # with its room, and whether that is final
    count, order, batch = _AT_ONCE, itertools.count(), list(islice(ranked, _AT_ONCE))

    def file(spot: _Spot, room: float, is_final: bool) -> None:
        if room > _ROOM:
            heappush(waiting, (spot.cost + _CRAMPED * (1 - room / _ROOMY), next(order), spot, room, is_final))

    while batch or waiting:
        if batch and not (waiting and waiting[0][0] <= batch[0].cost):
            for spot, room in zip(batch, _room_to_arrive(planner, batch).tolist(), strict=True):
                file(spot, room, False)
            batch = list(islice(ranked, count := 2 * count))
            continue
        cost, _, spot, room, is_final = heappop(waiting)
        if is_final:
            yield StanceOption(spot.place, spot.ring.pelvis_offset, spot.ring.arm.side, cost, spot.ring.ahead)
            continue
        alike = [
            (spot, room),
            *((entry[2], entry[3]) for entry in waiting if entry[2].ring is spot.ring and not entry[4]),
        ]
        waiting[:] = sorted(entry for entry in waiting if entry[2].ring is not spot.ring or entry[4])
        rooms = _room_to_work(planner, spot.ring, np.array([own.place for own, _ in alike]), pose)
        for (own, before), now in zip(alike, rooms.tolist(), strict=True):
            file(own, min(before, now), True)


def _room_to_arrive(planner: PathPlanner, spots: list[_Spot]) -> np.ndarray:
    """The clearance at each place, for the body as it walks."""
    room, away = np.full(len(spots), _ROOMY), np.array([not spot.ring.is_here for spot in spots])
    if away.any():
        room[away] = planner.room(np.array([spot.place for spot in spots])[away], _ROOMY)
    return room


def _room_to_work(planner: PathPlanner, ring: _Ring, places: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """The clearance at those of its places: as the body crouches and bends, and lets its arms down afterwards."""
    actor, arm, bent = planner.actor, ring.arm, pose.copy()
    at_work = [*ARMS[arm.side], *(ARMS[arm.other.side] if arm.uses_both else ())]
    rest = [part for part in SKIN if part not in at_work]
    arm.limb.chain.write(bent, ring.angles)
    stages = [(ring.pelvis_offset, bent, rest)] + [(ring.pelvis_offset, pose, list(SKIN))] * bool(
        ring.pelvis_offset.any() or ring.is_here
    )
    if not ring.is_here:
        stages.append((np.zeros(3), actor.anatomy.rest, rest if arm.bears else list(SKIN)))
    room = np.full(len(places), _ROOMY)
    for pelvis_offset, posed, parts in stages:
        if (open_ := room > _ROOM).any():
            volume = actor.standing_at(actor.root_transform, pelvis_offset, posed).volume(with_load=posed is pose)
            room[open_] = np.minimum(room[open_], planner.room(places[open_], _ROOMY, volume, parts))
    return room


def _askew(arm: ArmState, headings: np.ndarray, aside: float) -> np.ndarray:
    """The cost, for two hands, of a point off to one side, and of a thing whose sides are not square to the body."""
    widths, slants = Girth(thing).across(headings) if (thing := arm.actor.two_handed) else (0 * headings, 0 * headings)
    return np.asarray(_ASKEW * (abs(aside) + slants**2 + np.maximum(0, widths - 0.5)))


def _alike(a: StanceOption, b: StanceOption, size: float, uses_both: bool) -> bool:
    turn = np.abs((a.place[2] - b.place[2] + np.pi) % (2 * np.pi) - np.pi)
    if uses_both:  # two arms have less choice of distance and depth than of heading
        return bool(np.array_equal(a.pelvis_offset, b.pelvis_offset) and a.ahead == b.ahead and turn < 2.0)
    near = (
        np.linalg.norm(a.place[:2] - b.place[:2]) < 0.15 * size
        and abs(a.pelvis_offset[1] - b.pelvis_offset[1]) < 0.13 * size
    )
    return bool(near and turn < 0.5 and a.side == b.side)
