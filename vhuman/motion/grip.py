"""A thing in a hand, and the contacts that keep it there."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..body.hand import Hand
from ..geometry.transforms import inverse
from ..grasping.database import GraspType
from ..grasping.grasp import Grasp
from ..grasping.hold_test import Contacts, find_contacts, strength_of, target_of
from ..support.failure import Code, Failure
from ..world.objects import Thing
from ..world.ports.port import Port
from ..world.vessels import is_upright, mouth_of
from .plan_cache import PlanCache, facing, key_of
from .uptake import Uptake

_SWING, _SWING_OF_A_VESSEL = np.radians([45, 25])  # out of the shortest turn from its first attitude to its last
_TILTED = np.radians(4)  # from which a hold is tested again
_OPEN = 0.02  # metres of hollow


@dataclass(eq=False)
class Grip:
    thing: Thing
    type: GraspType
    offset: np.ndarray  # the thing's transform in the wrist's frame
    taken_from: np.ndarray  # its transform when it was grasped
    taken_at: np.ndarray  # and the body's root transform
    contacts: Contacts
    bound_for: float | None  # the height of the support that it is being carried to
    uptake: Uptake | None = field(default=None, kw_only=True)  # by which it was worked into the hand

    def on(self, thing: Thing) -> Grip:
        """The same, on a state of the thing."""
        taken = self.taken_from, self.taken_at
        return Grip(thing, self.type, self.offset, *taken, self.contacts, self.bound_for, uptake=self.uptake)


def contacts_of(
    cache: PlanCache, hand: Hand, posture: np.ndarray, wrist: np.ndarray, thing: Thing, finely: bool = True
) -> Contacts:
    turn = facing(thing, wrist)

    def find() -> Contacts:
        return find_contacts(hand, posture, inverse(thing.transform) @ wrist, target_of(thing), finely).turned(turn.T)

    return cache.of(key_of(("contacts", hand, finely), wrist, [thing], posture), find).turned(turn)


def grasp_as_it_is(
    cache: PlanCache,
    hand: Hand,
    posture: np.ndarray,
    wrist: np.ndarray,
    thing: Thing,
    kind: GraspType,
    port: Port | None,
) -> Grasp:
    """That of a hand which has already closed on a thing."""
    own, contacts = inverse(thing.transform) @ wrist, contacts_of(cache, hand, posture, wrist, thing)
    return Grasp(hand, thing.state, kind, port, own, hand.directions[2], posture, posture, posture, posture, contacts)


def mishandling(grip: Grip, hand: Hand, transforms: np.ndarray) -> Failure | None:
    """Why the thing may not be taken through these transforms: it would swing far out of its attitude, or slip."""
    thing, ups = grip.thing, transforms[:, 1, :3]
    from_start, from_end = np.arccos(np.clip(ups[[0, -1]] @ ups.T, -1, 1))
    swing = float((from_start + from_end - from_start[-1]).max()) / 2
    if swing > _SWING_OF_A_VESSEL and (swing > _SWING or needs_level(thing)):
        return Failure(f"{thing.name} would be tipped over on the way", Code.BLOCKED)
    strength, tilted = strength_of(hand, grip.type.strength), transforms[from_start > _TILTED][::-2]
    if any(grip.contacts.fault(thing.at(at), strength, leeway=1.1) for at in tilted):
        return Failure("it would slip out of the fingers as it tilts", Code.NO_GRASP)
    return None


def needs_level(thing: Thing) -> bool:
    return bool(thing.is_filled or thing.cargo or (is_upright(thing) and mouth_of(thing.shape).depth > _OPEN))


def slips(grasp: Grasp, transforms: np.ndarray) -> bool:
    """Would the hand lose the thing at any of these?"""
    strength = strength_of(grasp.hand, grasp.type.strength)
    return any(grasp.contacts.fault(grasp.thing.at(transform), strength, leeway=1.1) for transform in transforms)
