"""Moving what both hands hold. The right arm leads, and the left keeps its place on the thing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, product

import numpy as np

from ..animation.bimanual_route import Pair, reach_both
from ..animation.ik import solve
from ..animation.route import Route
from ..body.colliders import ARMS, LEGS, Part
from ..collision.world import Pairing
from ..geometry.transforms import X, Y, inverse, rigid, rotation, transform_points
from ..world.terrain import STAIR, has_steps
from .actor_state import ArmState
from .burden import burden
from .grip import needs_level

_FLARES = np.radians([25, 50, 80, -20])  # of an elbow, outward
_SLIP = 0.0004  # metres by which the second hand may fall short of its place
# Where a load is carried: the hands above the elbows, and its near side ahead of the hips, in hip heights.
_RISES, _AHEADS = (-0.14, -0.08, -0.02, 0.04, 0.1, 0.16, 0.22, 0.29), (0.17, 0.21, 0.26, 0.32, 0.38, 0.45)
_STRIDE, _CLIMB = np.radians([38, 75])  # by which a thigh swings forward, and on stairs
_BEHIND_A_LOAD, _OFF_THE_BODY = tuple((part, None) for part in (Part.TRUNK, Part.HEAD, *LEGS)), 0.025  # metres
_FOREARMS, _OFF_THE_ARMS = tuple((ARMS[side][1], None) for side in "lr"), 0.004  # metres
_HOLDING_OUT = 100.0  # the cost of a hip height upward, for a heavy load; forward it is twice that
_TIPS = np.radians([0, 20, 35])  # of its far side upward, for wrists that can bend no more
_TIPPING = 200.0  # the cost of a radian of that
_IN_THE_ROOM = 6.0  # metres
_HIGHEST_TABLE, _OVER_TABLES = 1.15, 0.04  # hip heights: it is carried this far above furniture that is no higher


def second_wrist(arm: ArmState) -> np.ndarray:
    """The other wrist's frame, seen from this one's, while the two hold one thing."""
    return np.asarray(arm.held.offset @ inverse(arm.other.held.offset))


def second_postures(arm: ArmState, base: np.ndarray, angles: np.ndarray) -> Iterator[np.ndarray]:
    """The other arm's angles when this one has those: the easiest, and then with the elbow swung."""
    limb, wrist = arm.other.limb.without_trunk(), arm.limb.chain.tip(base, angles) @ second_wrist(arm)
    easiest = limb.reach_past_trunk(base, wrist, np.where(limb.trunk, angles, arm.other.angles))[0]
    swung = (limb.flared(flare).reach(base, wrist, easiest.angles) for flare in _FLARES)
    return (solution.angles for solution in chain([easiest], swung) if solution.reached)


def second_angles(arm: ArmState, route: Route, shares: np.ndarray) -> tuple[np.ndarray, bool]:
    """Those with which the other arm will follow, at those shares of the time; and whether it keeps its place."""
    limb, offset = arm.other.limb.without_trunk(), second_wrist(arm)
    solutions = [
        solve(limb.chain, route.base, route.chain.tip(route.base, first) @ offset, second, mobility=limb.mobility)
        for first, second in zip(route.at(shares), route.at(shares, route.second), strict=True)
    ]
    return np.array([one.angles for one in solutions]), max(one.miss for one in solutions) < _SLIP


def easiest_for_both(
    arm: ArmState, wrists: Iterable[tuple[np.ndarray, float]], start: np.ndarray
) -> list[tuple[float, np.ndarray]]:
    limbs, offset, base = (arm.limb, arm.other.limb), second_wrist(arm), arm.base
    pairs = ((cost, reach_both(limbs, base, (w, w @ offset), (start, arm.other.angles))) for w, cost in wrists)
    return sorted(((cost + pair.effort, pair.first) for cost, pair in pairs if pair), key=lambda entry: entry[0])


def carries(arm: ArmState, upright: bool) -> list[Pair]:
    """Ways to hold the load square before the body, the easiest first."""
    actor, base, offset = arm.actor, arm.base, second_wrist(arm)
    thing, size, seen = arm.held.thing, actor.footing.hip_height, inverse(base) @ arm.wrist
    arms, standing = (arm, arm.other), upright and actor.seat is None  # it is carried alike after any crouch
    limb, second = ((actor.anatomy.limbs[own.side] if standing else own.limb).without_trunk() for own in arms)
    starts = [limb.ease(np.where(limb.trunk & upright, 0, arm.angles))]
    starts.append(second.ease(np.r_[starts[0][: limb.trunk.sum()], arm.other.angles[limb.trunk.sum() :]]))
    x, _, z = (seen @ offset)[:3, 3] - seen[:3, 3]
    square = rigid(rotation(np.arctan2(z, x) * Y)) @ seen
    elbow, hip = actor.skeleton.positions[[actor.skeleton.index[name] for name in ("r_elbow", "r_hip")]]
    striding, found = actor.pose.copy(), list[Pair]()
    limb.chain.write(striding, starts[0])
    near = arm.world.near(actor.root_transform[:3, 3] + np.outer([0, 1], Y), _IN_THE_ROOM)
    may_climb = has_steps(near, actor.root_transform[1, 3], STAIR * size)
    if standing:
        striding[actor.context.stance.scope] = 0
        striding[[actor.skeleton.index[f"{side}_hip"] for side in "lr"], 0] = _CLIMB if may_climb else _STRIDE
    tops = ((other.box()[1, 1] - actor.root_transform[1, 3]) / size for other in near if other.fixed)
    clear = _OVER_TABLES + max((top for top in tops if top < _HIGHEST_TABLE), default=0.0)
    needed = (
        -np.inf if arm.held.bound_for is None else arm.held.bound_for - actor.root_transform[1, 3] + _OVER_TABLES * size
    )
    weight = min(3 * burden([thing, thing]), 1.0)
    for tip, rise, ahead in product(_TIPS[: 1 if needs_level(thing) else None], _RISES, _AHEADS):
        if tip and min((pair.effort for pair in found), default=np.inf) < _TIPPING * tip:
            break
        seen = rigid(rotation(-tip * X)) @ square
        points, hands = (
            transform_points(seen @ arm.held.offset, thing.shape.extremes),
            (seen + seen @ offset)[:3, 3] / 2,
        )
        shift = np.array([-hands[0], elbow[1] + rise * size - hands[1], hip[2] + ahead * size - points[:, 2].min()])
        wrist = base @ rigid(position=shift) @ seen
        if pair := reach_both((limb, second), base, (wrist, wrist @ offset), starts):
            there, pose = (wrist @ arm.held.offset)[None, None], striding.copy()
            limb.chain.write(pose, pair.first)
            second.chain.write(pose, pair.second)
            frames, cramped = actor.skeleton.frames(pose, actor.base)[None], 0.0
            for parts, wanted in ((_BEHIND_A_LOAD, _OFF_THE_BODY), (_FOREARMS, _OFF_THE_ARMS)):
                gaps = Pairing(actor.body, frames, thing, there, parts).gaps(
                    np.full(len(parts), wanted), precision=0.002
                )
                cramped += max(0.0, wanted - float(gaps.min()))
            bottom = points[:, 1].min() + shift[1]
            low = max(0.0, clear - bottom / size)
            cost = (40 * bool(low) + 200 * low) * (1 - weight) + 200 * (bottom < needed) + 2000 * cramped
            cost += _HOLDING_OUT * weight * (rise + 2 * ahead) + _TIPPING * tip
            found.append(pair._replace(effort=pair.effort + cost))
    return sorted(found, key=lambda pair: pair.effort)
