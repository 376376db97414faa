"""Choosing where a thing passes from one hand to another, and how the second hand takes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..geometry.primitives import primitive
from ..geometry.surface import Material
from ..geometry.transforms import Y, across, moved, rigid
from ..grasping.choices import Reacher
from ..grasping.grasp import WIDEST_AT, Grasp
from ..motor.interpolation import Keys
from ..motor.limb import Limb
from ..motor.route import Route
from ..world.objects import Thing, supposing
from ..world.vessels import is_upright, mouth_of
from .arm import Arm, Grip
from .base import Behavior
from .crowding import overlap
from .deciding import Decision, Wish, first_that_works
from .demands import demanded, insist
from .errand import Errand, approach_of, steady
from .events import Failure, Hopeless
from .flesh import Flesh
from .stand_ins import likeness
from .travel import turned_about

_MARGIN = 0.002  # metres that the taker's grasp keeps from the giver's hand
_TURNS = np.radians(np.arange(-180, 180, 20))
_ASIDE = 14.0  # the cost of a giver's hand that is not across the thing from the taker's
_OFFERS = 3  # places that are tried, with each free hand
# Where two hands of one body meet: up from the elbows and ahead of the shoulders, in hip heights.
_OWN_MEETINGS = ((0.03, 0.36), (0.14, 0.36), (0.1, 0.44), (0.25, 0.36))
_RISES = (0.03, 0.14, 0.26)  # and up from the elbows where two bodies do


@dataclass(frozen=True, eq=False)
class Offer:
    errand: Errand  # the giver's
    route: Route
    taking: Decision


def plan_offer(giver: Arm, grip: Grip, takers: list[Arm], later: Sequence[Behavior] = ()) -> Offer:
    """The taker would rather keep from under the thing, so that it can set it down afterwards, and out of a cup.

    Its grasp must serve the `later` steps.
    """
    reasons: list[Failure] = []
    offers = sorted((offer for taker in takers for offer in _offers(giver, grip, taker)), key=lambda offer: offer[0])
    manners = [(True, _OFFERS), (False, 2)]
    for dry, (tabled, count) in product((True, False) if _is_cup(grip.thing) and not later else (False,), manners):
        for _, taker, errand, angles in offers[:count]:
            try:
                route = errand.route(angles, steady(giver.posture))
                return Offer(errand, route, _taking(errand, grip, angles, taker, later, tabled, dry))
            except Hopeless:
                raise
            except Failure as failure:
                reasons.append(failure)
    raise reasons[0] if reasons else Failure(f"there is no room to hold {grip.thing.name} out")


def _limb(arm: Arm, other: Arm) -> Limb:
    """Two arms of one body leave the trunk alone, since each is planned as if the other did."""
    return arm.limb.without_trunk() if arm.actor is other.actor else arm.limb


def _joint(arm: Arm, name: str) -> np.ndarray:
    """Where it is when the body is upright, over the legs as they are."""
    skeleton = arm.actor.skeleton
    return moved(arm.actor.base, skeleton.positions[skeleton.index[f"{arm.side}_{name}"]])


def _meetings(giver: Arm, taker: Arm) -> list[np.ndarray]:
    size = (giver.actor.footing.hip_height + taker.actor.footing.hip_height) / 2
    middle = (_joint(giver, "shoulder") + _joint(taker, "shoulder")) / 2
    middle[1] = (_joint(giver, "elbow")[1] + _joint(taker, "elbow")[1]) / 2
    if giver.actor is taker.actor:
        return [middle + size * (up * Y + ahead * giver.actor.base[:3, 2]) for up, ahead in _OWN_MEETINGS]
    return [middle + size * up * Y for up in _RISES]


def _offers(giver: Arm, grip: Grip, taker: Arm) -> list[tuple[float, Arm, Errand, np.ndarray]]:
    """Ways to hold the thing out, as level as it is now, each with its cost and unlike the others."""
    thing, limb, points = grip.thing, _limb(giver, taker), _meetings(giver, taker)
    errand, found = Errand.now(giver, limb).toward(np.array(points)), []
    for rank, point in enumerate(points):
        toward = across(_joint(taker, "shoulder") - point, Y)
        for turn in _TURNS:
            wrist = turned_about(rigid(position=point - thing.centre) @ giver.wrist, point, turn)
            angles, reached, _ = limb.reach(errand.base, wrist, limb.ease(giver.angles))
            if reached:
                facing = float(across(point - wrist[:3, 3], Y) @ toward)
                found.append((limb.effort(angles) + 2 * rank + _ASIDE * (1 - facing), turn, angles))
    kept: list[tuple[float, float, np.ndarray]] = []
    for cost, turn, angles in sorted(found, key=lambda entry: entry[0]):
        fresh = len(kept) < _OFFERS and all(np.cos(turn - other) < 0.9 for _, other, _ in kept)
        if fresh and not errand.in_the_way(angles, giver.posture):
            kept.append((cost, turn, angles))
    return [(cost + 3 * (taker.side == "l"), taker, errand, angles) for cost, _, angles in kept]


@contextmanager
def _keeping_clear(arm: Arm, things: list[Thing]) -> Iterator[None]:
    before, arm.keep_clear = arm.keep_clear, tuple(things)
    try:
        yield
    finally:
        arm.keep_clear = before


def _taking(
    offering: Errand, grip: Grip, offered: np.ndarray, taker: Arm, later: Sequence[Behavior], tabled: bool, dry: bool
) -> Decision:
    """With `tabled`, the taker grasps as it would if the thing stood on a table; with `dry`, as if it were full."""
    giver, thing, limb = offering.arm, grip.thing, _limb(taker, offering.arm)
    frames = offering.limb.chain.frames(offering.base, offered)
    wrist, elbow = frames[-1], frames[-5, :3, 3]  # the wrist has the last three hinges
    hand = likeness(giver, giver.posture, wrist, elbow, _MARGIN)
    wish = demanded(Wish(thing, closes=True, hasty=tabled), later, [taker])

    def attempt(_: Arm, grasp: Grasp, angles: np.ndarray) -> Decision:
        insist(wish, taker, grasp)
        if _tangled(giver, grip, wrist, grasp):
            raise Failure(f"{giver} of {giver.actor.name} could not let go")
        arms = {taker: angles[None]} | ({giver: offered[None]} if giver.actor is taker.actor else {})
        Flesh(taker.actor).check_body(thing, arms, np.ones(1), postures={taker: grasp.closed})  # a wide cuff
        with _keeping_clear(taker, hand):
            errand = Errand.now(taker, limb).toward(thing.box())
        arrive = approach_of(grasp, grasp.wrist_in_world)
        try:
            fingers = grasp.preshape(taker.posture, True)
            return Decision(errand, grasp, errand.route(angles, fingers, arrive), fingers)
        except Failure:
            narrow = Keys((0, WIDEST_AT, 1), (taker.posture, grasp.ready, grasp.ready))
            return Decision(errand, grasp, errand.route(angles, narrow, arrive), narrow)

    reacher = Reacher(taker.hand, limb, taker.base, taker.angles)
    with supposing({thing: wrist @ grip.offset}):
        avoided = hand + [_table_under(thing)] * tabled + ([_drink_in(thing)] if dry else [])
        with _keeping_clear(taker, avoided):
            return first_that_works({reacher: taker}, wish, attempt)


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


def _tangled(giver: Arm, grip: Grip, wrist: np.ndarray, grasp: Grasp) -> bool:
    """Would the giver meet the taker's hand, as it holds, opens or backs away?"""
    theirs = np.column_stack(
        [grasp.hand.sphere_centres(grasp.closed, grasp.wrist_in_world), grasp.hand.arrays.spheres[:, 3]]
    )
    back = -approach_of(giver.grasp, wrist) if giver.grasp is not None else np.zeros(3)
    stages = [(giver.posture, 0.0), *((opened(giver, grip), share) for share in (0.0, 0.25, 0.5))]
    centres = (giver.hand.sphere_centres(posture, rigid(position=share * back) @ wrist) for posture, share in stages)
    return any(overlap(np.column_stack([own, giver.hand.arrays.spheres[:, 3]]), theirs) > -_MARGIN for own in centres)
