"""Moving what both hands hold. The right arm leads, as it would alone, along a route that the left can follow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..geometry.transforms import Y, across, between, inverse, moved, rigid, rotation
from ..motor.corridor import Corridor, bezier, room_of
from ..motor.interpolation import Keys
from ..motor.pairing import Following, Pair, PairedRoute, reach_both, traced
from ..motor.route import Route
from ..world.world import solids_of
from .arm import Arm
from .events import Failure
from .flesh import Flesh

if TYPE_CHECKING:
    from .errand import Errand

_STEPS = np.linspace(0, 1, 21)
_MOMENTS = np.linspace(0, 1, 49)
_KNEES_COME = 0.6  # of the time
_SLOWER = 1.15  # than one hand
_DETOURS = (
    (0, 0),
    (0.06, 0),
    (0.03, 0.08),
    (0.16, 0),
    (0.1, 0.18),
    (0, 0.16),
    (0.1, -0.1),
    (0.3, 0.05),
)  # metres up and ahead
# How the trunk gets from its first angles to its last, and the radians by which the elbows go out, round the knees.
_LATE, _EARLY = _STEPS**2, 1 - (1 - _STEPS) ** 2
_MANNERS = ((_STEPS, 0.0), (_LATE, 0.0), (_EARLY, 0.0), (_STEPS, 0.6), (_LATE, 0.6), (_EARLY, 0.6))
# Where a load is carried: the hands above the elbows, and its near side ahead of the hips, in hip heights.
_RISES, _AHEADS = (-0.14, -0.08, -0.02, 0.04, 0.1, 0.16, 0.22), (0.17, 0.21, 0.26, 0.32)
_HIGHEST_TABLE, _OVER_TABLES = 1.15, 0.04  # hip heights: it is carried this far above furniture that is no higher


def second_wrist(arm: Arm) -> np.ndarray | None:
    """The other wrist's frame, seen from this one's, while the two hold one thing."""
    if not arm.bears or arm.grip is None or arm.other.grip is None:
        return None
    return np.asarray(arm.grip.offset @ inverse(arm.other.grip.offset))


def follow(arm: Arm) -> None:
    """Have the other hand keep its place on the thing, whatever moves this one."""
    actor, offset = arm.actor, second_wrist(arm)
    following = Following(
        arm.other.limb,
        actor.base,
        actor.pose,
        arm.limb.chain,
        lambda: offset if arm.bears else None,
        lambda: arm.motion,
    )
    arm.other.replace_motion(following)
    actor.arbiter.start(following)


def easiest_for_both(
    arm: Arm, wrists: Iterable[tuple[np.ndarray, float]], start: np.ndarray
) -> list[tuple[float, np.ndarray]]:
    limbs, offset, base = (arm.limb, arm.other.limb), second_wrist(arm), arm.base
    pairs = ((cost, reach_both(limbs, base, (w, w @ offset), (start, arm.other.angles))) for w, cost in wrists)
    return sorted(((cost + pair.effort, pair.first) for cost, pair in pairs if pair), key=lambda entry: entry[0])


def carries(arm: Arm, upright: bool) -> list[Pair]:
    """Ways to hold the load square before the body, the easiest first."""
    actor, base, offset = arm.actor, arm.base, second_wrist(arm)
    assert arm.grip is not None
    thing, size, seen = arm.grip.thing, actor.footing.hip_height, inverse(base) @ arm.wrist
    arms, standing = (arm, arm.other), upright and actor.seat is None  # it is carried alike after any crouch
    limb, second = ((actor.anatomy.limbs[own.side] if standing else own.limb).without_trunk() for own in arms)
    starts = [limb.ease(np.where(limb.trunk & upright, 0, arm.angles))]
    starts.append(second.ease(np.r_[starts[0][: limb.trunk.sum()], arm.other.angles[limb.trunk.sum() :]]))
    x, _, z = (seen @ offset)[:3, 3] - seen[:3, 3]
    seen = rigid(rotation(np.arctan2(z, x) * Y)) @ seen
    points, hands = moved(seen @ arm.grip.offset, thing.shape.outline), (seen + seen @ offset)[:3, 3] / 2
    elbow, hip = actor.skeleton.positions[[actor.skeleton.index[name] for name in ("r_elbow", "r_hip")]]
    load, found = np.insert(moved(arm.grip.offset, thing.shape.outline[::3]), 3, 0, axis=1), []
    tops = ((other.box()[1, 1] - actor.spot[1, 3]) / size for other in arm.world.things.values() if other.fixed)
    clear = _OVER_TABLES + max((top for top in tops if top < _HIGHEST_TABLE), default=0.0)
    for rise, ahead in product(_RISES, _AHEADS):
        shift = np.array([-hands[0], elbow[1] + rise * size - hands[1], hip[2] + ahead * size - points[:, 2].min()])
        wrist = base @ rigid(position=shift) @ seen
        if pair := reach_both((limb, second), base, (wrist, wrist @ offset), starts):
            room = room_of(limb, base, pair.first[None], load[None], solids_of([]))[0, len(limb.spheres) :, 1].min()
            low = max(0.0, clear - (points[:, 1].min() + shift[1]) / size)
            found.append(pair._replace(effort=pair.effort + 40 * bool(low) + 200 * low + 2000 * max(0.0, 0.025 - room)))
    return sorted(found, key=lambda pair: pair.effort)


def route_for_both(errand: Errand, goal: np.ndarray, leave: np.ndarray, arrive: np.ndarray) -> Route:
    """The thing turns evenly, and its middle goes along a curve that leaves and arrives as asked."""
    arm, limb, base, other = errand.arm, errand.limb, errand.base, errand.arm.other
    assert errand.carried is not None
    if not arm.leads:
        raise Failure(f"{errand.carried[0].name} is in both hands, and {arm} cannot move alone")
    thing, held = errand.carried
    offset, middle, count = second_wrist(arm), moved(held, thing.shape.centre), int(limb.trunk.sum())
    first, last = limb.chain.tip(base, errand.angles), limb.chain.tip(base, goal)
    theirs = other.limb.without_trunk().reach(base, last @ offset, np.r_[goal[:count], other.angles[count:]])
    reason = Failure(f"{other} cannot follow")
    start, end = moved(first, middle), moved(last, middle)
    turns, chord = between(first, last, _STEPS**2 * (3 - 2 * _STEPS))[:, :3, :3], end - start
    for (up, ahead), (timing, flare) in product(_DETOURS if theirs.reached else (), _MANNERS):
        bulge = up * Y + ahead * across(base[:3, 2], Y)
        second = start + (leave if leave.any() else chord / 3 + bulge * (1 - Y)) + bulge * Y
        third = end - (arrive if arrive.any() else chord / 3 - bulge * (1 - Y)) + bulge * Y
        path = bezier(_STEPS, 5) @ np.array([start, second, (second + third) / 2 + bulge, third, end])
        wrists, controls = rigid(turns, path - turns @ middle), []
        for own, frames, ends in (
            (limb, wrists, (errand.angles, goal)),
            (other.limb, wrists @ offset, (other.angles, theirs.angles)),
        ):
            shares = np.where(own.trunk, timing[:, None], _STEPS[:, None])
            seeds = ends[0] + shares * (ends[1] - ends[0])
            seeds[:, -8] += flare * np.sin(np.pi * _STEPS**1.5)  # the shoulder's abduction
            controls.append(traced(own, base, frames, seeds))
        if controls[0] is None or controls[1] is None:
            continue
        plain = Route.through(limb.chain, base, controls[0])
        route = PairedRoute(plain.chain, base, plain.control, plain.ways, _SLOWER * plain.duration, controls[1])
        try:
            _prove(errand, route)
        except Failure as failure:
            reason = failure
        else:
            return route
    raise reason


def _prove(errand: Errand, route: PairedRoute) -> None:
    arm, base, other = errand.arm, errand.base, errand.arm.other
    assert errand.carried is not None
    seconds = replace(errand, arm=other, limb=other.limb.without_trunk(), angles=other.angles, carried=None)
    ways = route.at(_MOMENTS), route.second_at(_MOMENTS)
    for own, angles in zip((errand, seconds), ways, strict=True):
        load = own.load(own.arm.posture)
        stages = [(own.limb, angles)]
        if errand.sink is not None:  # the knees are not in the way until the hips are nearly down
            stages = [(arm.actor.anatomy.limbs[own.arm.side], angles), (own.limb, angles[_MOMENTS > _KNEES_COME])]
        for limb, stage in stages:
            corridor = Corridor(limb, base, angles[[0, -1]], Keys((0, 1), (load, load)).at, own.solids)
            if blocked := corridor.obstruction(base, stage, np.tile(load, (len(stage), 1, 1))):
                raise own.failure(blocked)
    wrists = np.array([errand.limb.chain.tip(base, angles) for angles in ways[0]])
    seconds.check_skin(list(wrists @ second_wrist(arm)), Keys((0, 1), (other.posture, other.posture)))
    thing, held = errand.carried
    flesh = Flesh(arm.actor, errand.obstacles, errand.sink)
    flesh.check_load(thing, wrists @ held, _MOMENTS)
    flesh.check_body(thing, {arm: ways[0][::6], other: ways[1][::6]}, _MOMENTS[::6], wrists[::6] @ held)
