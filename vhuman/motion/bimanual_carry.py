"""Moving what both hands hold. The right arm leads, as it would alone, along a route that the left can follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..actor.arm import Arm
from ..actor.events import Failure
from ..animation.bimanual_route import Following, Pair, PairedRoute, reach_both, traced
from ..animation.clearance_constraint import bezier
from ..animation.ik import solve
from ..animation.route import Route
from ..body.colliders import LEGS, Part
from ..collision.world import Pairing
from ..geometry.transforms import Y, across, between, inverse, moved, rigid, rotation

if TYPE_CHECKING:
    from .motion_request import MotionRequest

_STEPS = np.linspace(0, 1, 21)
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
_RISES, _AHEADS = (-0.14, -0.08, -0.02, 0.04, 0.1, 0.16, 0.22, 0.29), (0.17, 0.21, 0.26, 0.32, 0.38, 0.45)
_STRIDE = np.radians(32)  # by which a thigh swings forward
_BEHIND_A_LOAD, _OFF_THE_BODY = tuple((part, None) for part in (Part.TRUNK, Part.HEAD, *LEGS)), 0.025  # metres
_IN_THE_ROOM = 6.0  # metres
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


def second_angles(arm: Arm, route: PairedRoute, shares: np.ndarray) -> np.ndarray:
    """Those with which the other arm will follow, at those shares of the time."""
    limb, offset = arm.other.limb.without_trunk(), second_wrist(arm)
    firsts, seconds = route.at(shares), route.second_at(shares)
    seconds[:, limb.trunk] = firsts[:, limb.trunk]
    wrists = (route.chain.tip(route.base, angles) @ offset for angles in firsts)
    return np.array(
        [
            solve(limb.chain, route.base, *own, mobility=limb.mobility).angles
            for own in zip(wrists, seconds, strict=True)
        ]
    )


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
    striding, found = actor.pose.copy(), []
    limb.chain.write(striding, starts[0])
    if standing:
        striding[actor.stance.scope] = 0
        striding[[actor.skeleton.index[f"{side}_hip"] for side in "lr"], 0] = _STRIDE
    frames = actor.skeleton.frames(striding, actor.base)[None]
    near = arm.world.near(actor.spot[:3, 3] + np.outer([0, 1], Y), _IN_THE_ROOM)
    tops = ((other.box()[1, 1] - actor.spot[1, 3]) / size for other in near if other.fixed)
    clear = _OVER_TABLES + max((top for top in tops if top < _HIGHEST_TABLE), default=0.0)
    needed = -np.inf if arm.grip.bound_for is None else arm.grip.bound_for - actor.spot[1, 3] + _OVER_TABLES * size
    for rise, ahead in product(_RISES, _AHEADS):
        shift = np.array([-hands[0], elbow[1] + rise * size - hands[1], hip[2] + ahead * size - points[:, 2].min()])
        wrist = base @ rigid(position=shift) @ seen
        if pair := reach_both((limb, second), base, (wrist, wrist @ offset), starts):
            load = Pairing(actor.body, frames, thing, (wrist @ arm.grip.offset)[None, None], _BEHIND_A_LOAD)
            room = float(load.gaps(np.full(len(_BEHIND_A_LOAD), _OFF_THE_BODY), precision=0.003).min())
            low = max(0.0, clear - (points[:, 1].min() + shift[1]) / size)
            found.append(
                pair._replace(
                    effort=pair.effort
                    + 40 * bool(low)
                    + 200 * (points[:, 1].min() + shift[1] < needed)
                    + 200 * low
                    + 2000 * max(0.0, _OFF_THE_BODY - room)
                )
            )
    return sorted(found, key=lambda pair: pair.effort)


def routes_for_both(request: MotionRequest, goal: np.ndarray, leave: np.ndarray, arrive: np.ndarray) -> Iterator[Route]:
    """The thing turns evenly, and its middle goes along a curve that leaves and arrives as asked."""
    arm, limb, base, other = request.arm, request.limb, request.base, request.arm.other
    assert request.carried is not None
    if not arm.leads:
        raise Failure(f"{request.carried[0].name} is in both hands, and {arm} cannot move alone")
    thing, held = request.carried
    offset, middle, count = second_wrist(arm), moved(held, thing.shape.centre), int(limb.trunk.sum())
    first, last = limb.chain.tip(base, request.angles), limb.chain.tip(base, goal)
    theirs = other.limb.without_trunk().reach_past_trunk(
        base, last @ offset, np.r_[goal[:count], other.angles[count:]]
    )[0]
    start, end = moved(first, middle), moved(last, middle)
    turns, chord = between(first, last, _STEPS**2 * (3 - 2 * _STEPS))[:, :3, :3], end - start
    for (up, ahead), (timing, flare) in product(_DETOURS if theirs.reached else (), _MANNERS):
        bulge = up * Y + ahead * across(base[:3, 2], Y)
        second = start + (leave if leave.any() else chord / 3 + bulge * (1 - Y)) + bulge * Y
        third = end - (arrive if arrive.any() else chord / 3 - bulge * (1 - Y)) + bulge * Y
        path = bezier(_STEPS, 5) @ np.array([start, second, (second + third) / 2 + bulge, third, end])
        wrists, controls = rigid(turns, path - turns @ middle), []
        for own, frames, ends in (
            (limb, wrists, (request.angles, goal)),
            (other.limb, wrists @ offset, (other.angles, theirs.angles)),
        ):
            shares = np.where(own.trunk, timing[:, None], _STEPS[:, None])
            seeds = ends[0] + shares * (ends[1] - ends[0])
            seeds[:, -8] += flare * np.sin(np.pi * _STEPS**1.5)  # the shoulder's abduction
            controls.append(traced(own, base, frames, seeds))
        if controls[0] is None or controls[1] is None:
            continue
        plain = Route.through(limb.chain, base, controls[0])
        yield PairedRoute(plain.chain, base, plain.control, plain.ways, _SLOWER * plain.duration, controls[1])
