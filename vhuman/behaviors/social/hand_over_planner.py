"""Choosing where a thing passes from one hand to another, and how the second hand takes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure, Hopeless
from ...actor.snapshot import Snapshot
from ...animation.interpolation import Keys
from ...animation.limb import Limb
from ...animation.route import Route
from ...body.colliders import HANDS
from ...geometry.primitives import primitive
from ...geometry.surface import Material
from ...geometry.transforms import Y, across, moved, rigid
from ...grasping.choices import Reacher
from ...grasping.grasp import WIDEST_AT, Grasp
from ...motion.goal_poses import easiest_first, turned_about
from ...motion.grasp_planner import GraspPlan, GraspRequest, first_that_works
from ...motion.motion_request import MotionRequest, approach_of, steady
from ...motion.proxy_colliders import likeness
from ...world.objects import Thing, supposing
from ...world.vessels import is_upright, mouth_of
from ..behavior import Behavior
from ..hand.task_constraints import demanded, insist

_MARGIN = 0.002  # metres that the taker's grasp keeps from the giver's hand
_TURNS = np.radians(np.arange(-180, 180, 20))
_ASIDE = 14.0  # the cost of a giver's hand that is not across the thing from the taker's
_OFFERS = 3  # places that are tried, with each free hand
# Where two hands of one body meet: up from the elbows and ahead of the shoulders, in hip heights.
_OWN_MEETINGS = ((0.03, 0.36), (0.14, 0.36), (0.1, 0.44), (0.25, 0.36))
_RISES = (0.03, 0.14, 0.26)  # and up from the elbows where two bodies do


@dataclass(frozen=True, eq=False)
class Offer:
    request: MotionRequest  # the giver's
    route: Route
    taking: GraspPlan | None  # None if it takes both of the taker's hands, which find their hold once it is held out


def plan_offer(giver: Arm, grip: Grip, takers: list[Arm], later: Sequence[Behavior] = ()) -> Offer:
    """The taker would rather keep from under the thing, so that it can set it down afterwards, and out of a cup.

    Its grasp must serve the `later` steps.
    """
    reasons: list[Failure] = []
    offers = sorted((offer for taker in takers for offer in _offers(giver, grip, taker)), key=lambda offer: offer[0])
    manners = [(True, _OFFERS), (False, 2)]
    for dry, (tabled, count) in product((True, False) if _is_cup(grip.thing) and not later else (False,), manners):
        if tabled:  # a cup has two searches: for a grasp that keeps out of it, and for any
            takers[0].actor.search_budget.spent = 0.0
        for _, taker, request, angles in offers[:count]:
            try:
                route = request.route(angles, steady(giver.posture))
                return Offer(request, route, _taking(request, grip, route, taker, later, tabled, dry))
            except Hopeless:
                if len(takers) == 1:
                    raise
                break
            except Failure as failure:
                reasons.append(failure)
    if offer := offer_to_both(giver, takers):
        return offer
    raise reasons[0] if reasons else Failure(f"there is no room to hold {grip.thing.name} out")


def offer_to_both(giver: Arm, takers: list[Arm]) -> Offer | None:
    if len(takers) == 2 and takers[0].actor is not giver.actor:
        offers = _offers(giver, giver.grip, takers[0], central=True) if giver.grip else []
        for _, _, request, angles in offers:
            with suppress(Failure):
                return Offer(request, request.route(angles, steady(giver.posture)), None)
    return None


def _limb(arm: Arm, other: Arm) -> Limb:
    """Two arms of one body leave the trunk alone, since each is planned as if the other did."""
    return arm.limb.without_trunk() if arm.actor is other.actor else arm.limb


def _joint(arm: Arm, name: str) -> np.ndarray:
    """Where it is when the body is upright, over the legs as they are."""
    skeleton = arm.actor.skeleton
    return moved(arm.actor.base, skeleton.positions[skeleton.index[f"{arm.side}_{name}"]])


def _meetings(giver: Arm, taker: Arm, central: bool) -> list[np.ndarray]:
    """Each reaches its own share of the way, and the taller stoops to the smaller. `central` is for both hands."""
    shoulders, elbows = (np.array([_joint(arm, name) for arm in (giver, taker)]) for name in ("shoulder", "elbow"))
    lengths = np.linalg.norm(shoulders - elbows, axis=1)
    for k, arm in enumerate((giver, taker)):
        if arm.bears or (central and arm is taker):
            shoulders[k] = (shoulders[k] + _joint(arm.other, "shoulder")) / 2
    middle = np.average(shoulders, 0, 1 / lengths)
    middle[1] = np.average(elbows[:, 1], 0, lengths**-3)
    size = min(giver.actor.footing.hip_height, taker.actor.footing.hip_height)
    if giver.actor is taker.actor:
        return [middle + size * (up * Y + ahead * giver.actor.base[:3, 2]) for up, ahead in _OWN_MEETINGS]
    return [middle + size * up * Y for up in _RISES]


def _offers(
    giver: Arm, grip: Grip, taker: Arm, central: bool = False
) -> list[tuple[float, Arm, MotionRequest, np.ndarray]]:
    """Ways to hold the thing out, as level as it is now, each with its cost and unlike the others."""
    thing, limb, points = grip.thing, _limb(giver, taker), _meetings(giver, taker, central)
    request, found = MotionRequest.now(giver, limb).toward(np.array(points)), []
    for rank, point in enumerate(points):
        toward = across(_joint(taker, "shoulder") - point, Y)
        for turn in _TURNS:
            wrist = turned_about(rigid(position=point - thing.centre) @ giver.wrist, point, turn)
            if giver.bears:
                found += [
                    (cost, turn, angles) for cost, angles in easiest_first(giver, [(wrist, 2.0 * rank)], giver.angles)
                ]
                continue
            angles, reached, _ = limb.reach(request.base, wrist, limb.ease(giver.angles))
            if reached:
                facing = float(across(point - wrist[:3, 3], Y) @ toward)
                found.append((limb.effort(angles) + 2 * rank + _ASIDE * (1 - facing), turn, angles))
    kept: list[tuple[float, float, np.ndarray]] = []
    for cost, turn, angles in sorted(found, key=lambda entry: entry[0]):
        fresh = len(kept) < _OFFERS and all(np.cos(turn - other) < 0.9 for _, other, _ in kept)
        if fresh and not request.in_the_way(angles, giver.posture):
            kept.append((cost, turn, angles))
    return [(cost + 3 * (taker.side == "l"), taker, request, angles) for cost, _, angles in kept]


@contextmanager
def _keeping_clear(arm: Arm, things: list[Thing]) -> Iterator[None]:
    before, arm.keep_clear = arm.keep_clear, tuple(things)
    try:
        yield
    finally:
        arm.keep_clear = before


def _taking(
    offering: MotionRequest, grip: Grip, route: Route, taker: Arm, later: Sequence[Behavior], tabled: bool, dry: bool
) -> GraspPlan:
    """With `tabled`, the taker grasps as it would if the thing stood on a table; with `dry`, as if it were full."""
    giver, thing, limb = offering.arm, grip.thing, _limb(taker, offering.arm)
    offered, held_out = route.control[-1], offering.poses_along(route, steady(giver.posture), np.ones(1))
    there = offering.trajectory(np.zeros(1), held_out, both=giver.bears).state(0)
    frames, hand, body, terms = (
        there.frames[giver.actor.body],
        list[Thing](),
        Snapshot.of(taker.actor),
        dict[str, Any](),
    )
    for arm in (giver, giver.other)[: 1 + giver.bears]:
        elbow = frames[giver.actor.skeleton.index[f"{arm.side}_elbow"], :3, 3]
        hand += likeness(arm, arm.posture, frames[arm.hand.joints[0]], elbow, _MARGIN)
    if giver.actor is taker.actor:
        body = replace(body, pose=held_out[0])
    else:
        terms["supposed"] = there
    wrist = offering.limb.chain.tip(offering.base, offered)
    grasp_request = demanded(GraspRequest(thing, closes=True, hasty=tabled, body=body), later, [taker])

    def attempt(_: Arm, grasp: Grasp, angles: np.ndarray) -> GraspPlan:
        insist(grasp_request, taker, grasp)
        with _keeping_clear(taker, hand):
            request = replace(MotionRequest.now(taker, limb), snapshot=body).toward(thing.box())
        request = request.declaring(**terms, intended=[(HANDS[taker.side], thing)])
        if _tangled(offering, grip, offered, request, request.poses(angles[None], [grasp.closed])):
            raise Failure(f"{giver} of {giver.actor.name} could not let go")
        arrive = approach_of(grasp, grasp.wrist_in_world)
        try:
            fingers = grasp.preshape(taker.posture, True)
            return GraspPlan(request, grasp, request.route(angles, fingers, arrive), fingers)
        except Failure:
            narrow = Keys((0, WIDEST_AT, 1), (taker.posture, grasp.ready, grasp.ready))
            return GraspPlan(request, grasp, request.route(angles, narrow, arrive), narrow)

    reacher = Reacher(taker.hand, limb, taker.base, taker.angles)
    with supposing(thing.with_cargo(wrist @ grip.offset)):
        avoided = [_table_under(thing)] * tabled + ([_drink_in(thing)] if dry else [])
        grasp_request = replace(
            grasp_request, terms=terms | {"phantoms": [(HANDS[taker.side], phantom) for phantom in avoided]}
        )
        with _keeping_clear(taker, hand + avoided):
            return first_that_works({reacher: taker}, grasp_request, attempt)


def _is_cup(thing: Thing) -> bool:
    """A bowl or a plate is fairly taken by its rim."""
    mouth = mouth_of(thing.shape)
    return is_upright(thing) and mouth.depth > mouth.radius


def _drink_in(vessel: Thing) -> Thing:
    mouth = mouth_of(vessel.shape)
    shape = primitive("cylinder", np.array([0.85 * mouth.radius, mouth.depth / 2, 0.85 * mouth.radius]), Material())
    place = vessel.transform @ rigid(position=mouth.centre - mouth.depth / 2 * Y)
    return Thing(f"what is in {vessel.name}", shape, place, 0, True)


def _table_under(thing: Thing) -> Thing:
    points = moved(thing.transform, thing.shape.extremes)
    low, high = points.min(0), points.max(0)
    half = (high - low) / 2 * (1 - Y) + [0.05, 0.02, 0.05]
    middle = (low + high) / 2 * (1 - Y) + (low[1] - half[1]) * Y
    return Thing(f"the bottom of {thing.name}", primitive("box", half, Material()), rigid(position=middle), 0, True)


def opened(arm: Arm, grip: Grip) -> np.ndarray:
    """The posture in which a hand lets go."""
    return arm.grasp.ready if arm.grasp is not None else arm.hand.limited(grip.type.start)


def _tangled(
    offering: MotionRequest, grip: Grip, offered: np.ndarray, taking: MotionRequest, taken: np.ndarray
) -> bool:
    """Would the giver meet the taker's hand, as it holds, opens or backs away? `taken` has the taker's pose."""
    giver, wrist = offering.arm, offering.limb.chain.tip(offering.base, offered)
    back = -approach_of(giver.grasp, wrist) if giver.grasp is not None else np.zeros(3)
    wrists = [rigid(position=share * back) @ wrist for share in (0, 0, 0, 0.25, 0.5)]
    fingers = Keys((0, 0.5, 1), (giver.posture, *[opened(giver, grip)] * 2))
    terms: dict[str, Any] = {"ignored": list(grip.thing.with_cargo(wrist))}
    if giver.actor is taking.arm.actor:
        offering, terms["parts"] = replace(offering, snapshot=replace(offering.snapshot, pose=taken[0])), HANDS.values()
    else:
        terms["supposed"] = taking.trajectory(np.zeros(1), taken).state(0)
    return offering.hand_obstruction(wrists, fingers, **terms) is not None
