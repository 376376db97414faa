"""Bringing a hand back: out of a tight place, and in to where a load is carried."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product

import numpy as np

from ..body.colliders import HANDS
from ..geometry.transforms import Y, across, rigid, rotation, transform_points
from ..support.failure import Failure, first_feasible
from .actor_state import ActorState, ArmState
from .bimanual_carry import carries
from .goal_poses import easiest_first, headings
from .motion_request import ArmMotion, MotionRequest, approach_of
from .plan_cache import key_of

# Where a load is carried, in hip heights out, up and back from the arm's easiest reach, and what each costs.
_CARRIES = {
    (0, 0.08, 0.05): 0, (0, 0, 0): 1, (0, 0.2, 0.03): 2, (0, 0.1, -0.08): 3, (0, 0.1, 0.13): 5, (0, -0.15, 0.08): 6,
}  # fmt: skip
_CARRIES_IN_A_GAP = {(0.2, 0.05, 0.2): 9, (0.15, -0.2, 0.25): 10, (0, 0.35, 0.08): 11, (0.25, 0.3, 0.2): 12}
_CARRIES_BY_A_BELLY = {
    (0.1, 0, -0.06): 1,
    (0.18, 0.05, 0.02): 2,
    (0.06, 0.08, -0.14): 3,
    (0.24, -0.05, 0.1): 4,
    (0.15, 0.22, -0.05): 7,
    (0.28, 0.2, 0.1): 8,
    (0.15, 0.32, -0.05): 9,
    (0.3, 0.3, 0.05): 10,
}
# Metres by which a thing is drawn toward the body as it is lifted, and their costs.
DRAWS = [(draw, (draw / 0.09) ** 2) for draw in (0.0, 0.04, 0.08, 0.12, 0.17)]
_STILL_LIFTED, _MOST_DROP = 0.09, 0.08  # metres: a load may sink with the heels by the second, down to the first
_LIKELY, _TRIED = 10, 3  # ways to carry that are tested for room at first, and that mostly suffice
_TO_DIP = 0.02  # metres
_HEADINGS = 4  # those that are easiest at one place are tried at the others
_TO_SWAY, _CRAMPED = 0.05, 60.0  # metres that a load needs round it for a first step, and the cost of having none


def way_out(arm: ArmState) -> ArmMotion | None:
    """A short route to where the hand has more room: back the way it came, and up, aside or toward the body."""
    wrist, size = arm.wrist, arm.hand.length
    back = -approach_of(arm.grasp, wrist) if arm.grasp is not None and arm.grip is None else np.zeros(3)
    inward = across(arm.actor.base[:3, 3] - wrist[:3, 3], Y)
    aside = np.cross(Y, inward)
    shifts = [
        back + size * (up * Y + near * inward + side * aside)
        for up, near, side in product((0, 0.4), (1.0, 0.5, 0), (0, -0.5, 0.5))
    ]
    if arm.actor.footing.pelvis_offset[1] < 0:  # or out from between the knees
        shifts += [size * (up * Y - far * inward) for up, far in product((0.5, 1.2), (0.4, 0.9))]
    wrists = [(rigid(position=shift) @ wrist, -40 * float(shift @ inward) / size) for shift in shifts if shift.any()]
    request = MotionRequest.of(arm).toward(np.array([end[:3, 3] for end, _ in wrists]))
    free = [
        angles for _, angles in easiest_first(arm, wrists, arm.angles) if not request.in_the_way(angles, arm.posture)
    ]
    for angles in free[:: 1 + len(free) // 6]:
        with suppress(Failure):
            return request.plan(angles)
    return None


def drawing_back(arm: ArmState) -> ArmMotion | None:
    """Just off what the hand has let go of, and toward its own side, so that either hand has room."""
    if arm.grasp is None:
        return None
    outward = arm.actor.root_transform[:3, 0] * (1 if arm.side == "l" else -1)
    back = -approach_of(arm.grasp, arm.wrist)
    wrists = [
        (rigid(position=back + arm.hand.length * (0.2 * Y + out * outward)) @ arm.wrist, -30 * out)
        for out in (0.5, 0.2, 0)
    ]
    request = MotionRequest.of(arm).toward(arm.wrist[None, :3, 3])
    with suppress(Failure):
        return first_feasible(request.plan, (angles for _, angles in easiest_first(arm, wrists, arm.angles)), Failure())
    return None


def heels_down(arm: ArmState) -> ArmMotion | None:
    """From tiptoe, with the load kept up. None if that cannot be done."""
    inward = across(arm.actor.base[:3, 3] - arm.wrist[:3, 3], Y)
    risen = float(arm.held.thing.centre[1] - transform_points(arm.held.taken_from, arm.held.thing.shape.centre)[1])
    is_from_overhead = risen < _STILL_LIFTED  # so it is being taken down
    drops = 0.0, _MOST_DROP if is_from_overhead else min(risen - _STILL_LIFTED, _MOST_DROP)
    shifts = [
        (draw * inward - drop * Y, cost + 300 * drop) for (draw, cost), drop in product((*DRAWS, (0.25, 8)), drops)
    ]
    wrists = [(rigid(position=shift) @ arm.wrist, cost) for shift, cost in shifts]
    flat = arm.actor.standing_at(arm.actor.root_transform, np.zeros(3)).arms[arm.side]
    request = MotionRequest.of(flat).toward(arm.wrist[None, :3, 3])
    with suppress(Failure):
        return first_feasible(
            request.plan, (angles for _, angles in easiest_first(flat, wrists, flat.angles)), Failure()
        )
    return None


def carrying_pose(actor: ActorState) -> np.ndarray:
    """The pose in which it would walk, with what it holds now."""
    pose = actor.anatomy.rest.copy()
    for arm in (arm for arm in actor.arms.values() if arm.grip is not None):
        ways = [] if arm.is_in else carrying_angles(arm, upright=True)
        arm.limb.chain.write(pose, np.where(arm.limb.trunk, 0, ways[0] if ways else arm.angles))
        pose[arm.hand.rows] = actor.pose[arm.hand.rows]
    for arm in (arm for arm in actor.arms.values() if arm.grip is None and arm.is_in):  # a fist hangs farther out
        pose[arm.hand.rows] = actor.pose[arm.hand.rows]
        if actor.seat is None and not actor.has_clip:
            pose[actor.context.hanging[arm.side].scope] = actor.context.hanging[arm.side].hanging(pose)
    return pose


def carrying_angles(arm: ArmState, upright: bool) -> list[np.ndarray]:
    """Ways to hold the load near the body, as level as it is now. First come the easiest with room to walk off."""
    if arm.bears:
        lead = arm if arm.leads else arm.other
        body, there = arm.actor, lead
        if upright and body.seat is None and body.footing.pelvis_offset[1] < 0:  # the knees will be out of its way
            there = body.standing_at(body.root_transform, np.zeros(3)).arms[lead.side]
        pairs, request = carries(lead, upright), MotionRequest.of(there)
        clear = (k for k, pair in enumerate(pairs) if not request.in_the_way(pair.first, lead.posture))
        few = list(islice(clear, 1))
        roomy = (k for k in chain(few, clear) if _has_room_to_dip(request, pairs[k].first))
        free = next(roomy, few[0] if few else 0)
        return [pair.first if arm.leads else pair.second for pair in (*pairs[free:], *pairs[:free])]
    hand, here = arm.hand, arm.wrist[None, :3, 3]
    if len(arm.world.bodies_near(here, 2 * hand.length)) > 1 or arm.held.thing.cargo:
        return _carries(arm, upright)
    near, facts = arm.world.near(here, arm.actor.footing.hip_height), ("carries", hand, upright)
    key = key_of(facts, arm.base, near, arm.actor.pose, arm.coming_angles, arm.actor.footing.pelvis_offset)
    return arm.actor.context.cache.of(key, lambda: _carries(arm, upright))


def _has_room_to_dip(request: MotionRequest, angles: np.ndarray) -> bool:
    """Is a load that far from the furniture, as it must be for the first steps?"""
    there, terms = request.arrived(angles, request.arm.posture), replace(request.policy, parts=())
    return bool(request.body.collisions.clearance(there, _TO_DIP, terms, _TO_DIP)[0] >= _TO_DIP)


def _carries(arm: ArmState, upright: bool) -> list[np.ndarray]:
    limb, base, here = arm.limb.without_trunk(), arm.base, arm.wrist[:3, 3]
    start = limb.ease(np.where(limb.trunk & upright, 0, arm.coming_angles))
    easy, found = limb.chain.tip(base, start)[:3, 3], list[tuple[float, float, np.ndarray]]()
    request, axes = MotionRequest.of(arm).toward(easy[None]), base[:3, :3] * [1 if arm.side == "l" else -1, 1, -1]
    of_hand = replace(request.policy, parts=[HANDS[arm.side]])
    bulk = arm.actor.anatomy.bulk
    for places in (_CARRIES | (_CARRIES_BY_A_BELLY if bulk.is_stout else {}), _CARRIES_IN_A_GAP):
        ways, worth_it = list[tuple[float, np.ndarray]](), list[int]()
        for shift, cost in places.items():
            spot, own = easy + axes @ shift * bulk.reach, dict[int, tuple[float, np.ndarray]]()
            turns, turnings = np.array(headings(arm, here, spot)).T
            wrists = rigid(rotation(np.outer(turns, Y)) @ arm.wrist[:3, :3], spot)
            for k in worth_it or range(len(wrists)):
                angles, reached, _ = limb.reach(base, wrists[k], start)
                if reached:
                    own[k] = cost + 0.3 * turnings[k] + limb.discomfort(angles), angles
            ways += own.values()
            if places is not _CARRIES_IN_A_GAP and len(own) > _HEADINGS:
                worth_it = sorted(own, key=lambda k: own[k][0])[:_HEADINGS]
        ways.sort(key=lambda way: way[0])
        for some in (ways[:_LIKELY], ways[_LIKELY:]):
            if sum(room >= _TO_SWAY for _, room, _ in found) >= _TRIED:  # so the rest come after those in any case
                found += [(cost + _CRAMPED, 0.0, at) for cost, at in some]
            elif some:
                there = request.arrivals(np.array([angles for _, angles in some]), arm.posture)
                rooms = arm.actor.collisions.clearance(there, _TO_SWAY, of_hand, _TO_SWAY / 10)
                cramped = _CRAMPED * np.clip(1 - rooms / _TO_SWAY, 0, 1)
                found += [(cost + more, room, at) for (cost, at), room, more in zip(some, rooms, cramped, strict=True)]
        if sum(room > _TO_SWAY / 2 for _, room, _ in found) > 2:
            break
    return [angles for _, _, angles in sorted(found, key=lambda entry: entry[0])]
