"""Choosing where a thing passes from one hand to another, and how the second hand takes it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ..animation.interpolation import Keys
from ..animation.limb import Limb
from ..body.colliders import HANDS
from ..geometry.primitives import primitive
from ..geometry.surface import Material
from ..geometry.transforms import Y, across, rigid
from ..grasping.choices import Reacher
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure
from ..world.affordances import affordance_of
from ..world.objects import Thing
from ..world.ports.port import Port
from ..world.vessels import is_upright, mouth_of
from .actor_state import ArmState
from .goal_poses import easiest_first, turned_about
from .grasp_planner import GraspPlan, GraspRequest, first_that_works, route_to_grasp
from .motion_request import ArmMotion, MotionRequest, approach_of
from .proxy_colliders import likeness, table_under

_MARGIN = 0.002  # metres that the taker's grasp keeps from the giver's hand
_TURNS = np.radians(np.arange(-180, 180, 20))
_ASIDE = 14.0  # the cost of a giver's hand that is not across the thing from the taker's
_HANDLE_LAST = 2.5  # times that, for a tool whose handle is across the way to the taker
_OFFERS = 3  # places that are tried, with each free hand
# Where two hands of one body meet: up from the elbows and ahead of the shoulders, in hip heights.
_OWN_MEETINGS = ((0.03, 0.36), (0.14, 0.36), (0.1, 0.44), (0.25, 0.36))
_PART_WAY = (0.7, 0.4, 0.1)  # shares of the way from where a thing is carried
_RISES = (0.03, 0.14, 0.26)  # and up from the elbows where two bodies do


Constrain = Callable[[GraspRequest, list[ArmState]], GraspRequest]  # adds what later steps ask of a grasp


@dataclass(frozen=True, eq=False)
class Offer:
    motion: ArmMotion  # the giver's
    taking: GraspPlan | None  # None if it takes both of the taker's hands, which find their hold once it is held out


def plan_offer(giver: ArmState, takers: list[ArmState], constrain: Constrain | None = None) -> Offer:
    """The taker would rather keep from under the thing, so that it can set it down afterwards, and out of a cup."""
    thing, reasons = giver.held.thing, list[Failure]()
    offers = sorted((offer for taker in takers for offer in _offers(giver, taker)), key=lambda offer: offer[0])
    drynesses = (True, False) if _is_cup(thing) and constrain is None else (False,)
    for dry, (tabled, count) in product(drynesses, [(True, _OFFERS), (False, 2)]):
        if tabled:  # a cup has two searches: for a grasp that keeps out of it, and for any
            takers[0].actor.context.budget.spent = 0.0
        for _, taker, request, angles in offers[:count]:
            try:
                return Offer(motion := request.plan(angles), _taking(motion, taker, constrain, tabled, dry))
            except Failure as failure:
                if failure.code.is_hopeless and len(takers) == 1:
                    raise
                if failure.code.is_hopeless:
                    break
                reasons.append(failure)
    if offer := offer_to_both(giver, takers):
        return offer
    raise reasons[0] if reasons else Failure(f"there is no room to hold {thing.name} out", Code.BLOCKED)


def offer_to_both(giver: ArmState, takers: list[ArmState]) -> Offer | None:
    if len(takers) == 2 and takers[0].actor is not giver.actor:
        for _, _, request, angles in _offers(giver, takers[0], central=True):
            with suppress(Failure):
                return Offer(request.plan(angles), None)
    return None


def _limb(arm: ArmState, other: ArmState) -> Limb:
    """Two arms of one body leave the trunk alone, since each is planned as if the other did."""
    return arm.limb.without_trunk() if arm.actor is other.actor else arm.limb


def _meetings(giver: ArmState, taker: ArmState, central: bool) -> list[np.ndarray]:
    """Each reaches its own share of the way, and the taller stoops to the smaller. `central` is for both hands."""
    shoulders, elbows = (
        np.array([arm.upright_joint(name) for arm in (giver, taker)]) for name in ("shoulder", "elbow")
    )
    lengths = np.linalg.norm(shoulders - elbows, axis=1)
    for k, arm in enumerate((giver, taker)):
        if arm.bears or (central and arm is taker):
            shoulders[k] = (shoulders[k] + arm.other.upright_joint("shoulder")) / 2
    middle = np.average(shoulders, 0, 1 / lengths)
    middle[1] = np.average(elbows[:, 1], 0, lengths**-3)
    size = min(giver.actor.footing.hip_height, taker.actor.footing.hip_height)
    if giver.actor is taker.actor:
        return [middle + size * (up * Y + ahead * giver.actor.base[:3, 2]) for up, ahead in _OWN_MEETINGS]
    return [middle + size * up * Y for up in _RISES]


def _offers(
    giver: ArmState, taker: ArmState, central: bool = False
) -> list[tuple[float, ArmState, MotionRequest, np.ndarray]]:
    """Ways to hold the thing out, as level as it is now, each with its cost and unlike the others."""
    thing, limb, points = giver.held.thing, _limb(giver, taker), _meetings(giver, taker, central)
    if giver.bears:  # two arms may be unable to stretch that far past the chest
        points += [thing.centre + share * (points[0] - thing.centre) for share in _PART_WAY]
    request, found = MotionRequest.of(giver, limb).toward(np.array(points)), []
    handle, use = _free_handle(giver), affordance_of(thing)
    for rank, point in enumerate(points):
        toward = across(taker.upright_joint("shoulder") - point, Y)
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
                if handle is not None and giver.actor is not taker.actor:
                    facing = 1 - _HANDLE_LAST * (1 + (wrist @ giver.held.offset)[:3, :3] @ use.axis @ toward)
                found.append((limb.effort(angles) + 2 * rank + _ASIDE * (1 - facing), turn, angles))
    kept: list[tuple[float, float, np.ndarray]] = []
    for cost, turn, angles in sorted(found, key=lambda entry: entry[0]):
        fresh = len(kept) < _OFFERS and all(np.cos(turn - other) < 0.9 for _, other, _ in kept)
        if fresh and not request.in_the_way(angles, giver.posture):
            kept.append((cost, turn, angles))
    return [(cost + 3 * (taker.side == "l"), taker, request, angles) for cost, _, angles in kept]


def _taking(offer: ArmMotion, taker: ArmState, constrain: Constrain | None, tabled: bool, dry: bool) -> GraspPlan:
    """With `tabled`, the taker grasps as it would if the thing stood on a table; with `dry`, as if it were full."""
    giver, limb, held_out = offer.request.arm, _limb(taker, offer.request.arm), offer.trajectory(np.ones(1))
    there, hand, is_own = held_out.volume(), list[Thing](), giver.actor is taker.actor
    frames = there.frames[giver.actor.body][0]
    for arm in (giver, giver.other)[: 1 + giver.bears]:
        elbow = frames[giver.actor.skeleton.index[f"{arm.side}_elbow"], :3, 3]
        hand += likeness(arm, frames[arm.hand.joints[0]], elbow, _MARGIN)
    world = taker.world.after(replace(there, frames={}) if is_own else there)
    thing, meeting = world[giver.held.thing], replace(taker.actor, world=world, meeting=tuple(hand))
    body, avoided = meeting.posed(held_out.poses[0]) if is_own else meeting, [table_under(thing)] * tabled
    avoided += [_drink_in(thing)] if dry else []
    phantoms = {"phantoms": [(HANDS[taker.side], phantom) for phantom in avoided]}
    handle, thing = _free_handle(giver) if tabled else None, thing.keeping_off(affordance_of(thing).keep_off)
    grasp_request = GraspRequest(thing, handle, closes=True, hasty=tabled, body=body, terms=phantoms)
    grasp_request = grasp_request if constrain is None else constrain(grasp_request, [taker])

    def attempt(_: ArmState, grasp: Grasp, angles: np.ndarray) -> GraspPlan:
        grasp_request.insist(taker, grasp, angles)
        request = replace(MotionRequest.of(meeting.arms[taker.side], limb), body=body)
        request = request.toward(thing.box()).touching([thing])
        if _is_tangled(offer, request, request.poses(angles[None], [grasp.closed])):
            raise Failure(f"{giver} of {giver.actor.name} could not let go", Code.BLOCKED)
        return route_to_grasp(request, grasp, angles, grasp.preshape(taker.posture, True))

    searching = replace(meeting, meeting=(*hand, *avoided)).arms[taker.side]
    return first_that_works({Reacher(taker.hand, limb, taker.base, taker.angles): searching}, grasp_request, attempt)


def _free_handle(giver: ArmState) -> Port | None:
    """That of a tool, if the giver has left it free."""
    handle = affordance_of(giver.held.thing).for_a_taker()
    return handle if handle is not None and handle.outside(giver.held.contacts.points).min() > 0 else None


def _is_cup(thing: Thing) -> bool:
    """A bowl or a plate is fairly taken by its rim."""
    mouth = mouth_of(thing.shape)
    return is_upright(thing) and mouth.depth > mouth.radius


def _drink_in(vessel: Thing) -> Thing:
    mouth = mouth_of(vessel.shape)
    shape = primitive("cylinder", np.array([0.85 * mouth.radius, mouth.depth / 2, 0.85 * mouth.radius]), Material())
    place = vessel.transform @ rigid(position=mouth.centre - mouth.depth / 2 * Y)
    return Thing(f"what is in {vessel.name}", shape, place, 0, True)


def _is_tangled(offer: ArmMotion, taking: MotionRequest, taken: np.ndarray) -> bool:
    """Would the giver meet the taker's hand, as it holds, opens or backs away? `taken` has the taker's pose."""
    giving, giver = offer.request, offer.request.arm
    wrist, opened = giving.limb.chain.tip(giving.base, offer.goal), giver.hand.limited(giver.held.type.start)
    back, opened = (
        (np.zeros(3), opened) if giver.grasp is None else (-approach_of(giver.grasp, wrist), giver.grasp.ready)
    )
    wrists = [rigid(position=share * back) @ wrist for share in (0, 0, 0, 0.25, 0.5)]
    terms: dict[str, Any] = {"ignored": list(giver.held.thing.with_cargo(wrist))}
    if giving.body.body is taking.body.body:
        giving, terms["parts"] = replace(giving, body=giving.body.posed(taken[0])), HANDS.values()
    else:
        giving = giving.within(giving.body.world.after(taking.trajectory(np.zeros(1), taken).volume()))
    return giving.hand_obstruction(wrists, Keys((0, 0.5, 1), (giver.posture, opened, opened)), **terms) is not None
