"""The monitor: after each tick, has anything that moved gone too deep into anything else?

One kernel call screens all that moved. Only what it finds is looked at closely.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..body.colliders import HANDS, SKIN, Part
from ..geometry.grid import box_of, gather, gathered
from ..support.jit import kernel
from ..world.bodies import COLLIDER, HELD, IMPROVISES, SLOT, STEPPED, Body, open_body
from ..world.index import SOLID, SPHERES, fact_of, open_places
from ..world.objects import Thing
from ..world.supports import FLOOR
from ..world.world import World
from .policy import ARM_AND_ARM, ARM_AND_CORE, OBJECT, SHOVING, Collider, Violation, tolerance_between
from .proximity import gap_between, gap_to_solid, new_scratch, solid_of, spheres_of
from .world import Pairing

_DEEPER = 0.0003  # metres by which a contact that is already too deep may waver
_BRISK = 0.15  # metres a second, from which the physics lags behind skin that shoves a thing
_ROUGHLY = 1.0  # a precision with which a query ends at the first leaf that is too deep
_PARTS, _FIRST_LEG, _FIRST_HAND = len(SKIN), int(Part.LEFT_LEG), int(Part.LEFT_HAND)
_FROM_OBJECTS = -np.array([[tolerance_between(part, None, floor).limit for part in SKIN] for floor in (False, True)])
_FROM_OTHERS = -np.array([[tolerance_between(part, other).limit for other in SKIN] for part in SKIN])
_OWN_PAIRS = np.array([*ARM_AND_ARM, *ARM_AND_CORE], np.int64)
_FROM_ITSELF = -np.array([tolerance_between(*pair, is_own=True).limit for pair in (*ARM_AND_ARM, *ARM_AND_CORE)])
_ARM_PAIRS, _BETWEEN_OBJECTS = len(ARM_AND_ARM), -OBJECT.limit
_BODY_AND_THING, _BODIES, _THINGS = range(3)


class Monitor:
    def __init__(self, world: World) -> None:
        self._world = world

    def violations(self, bodies: Sequence[Body], things: Mapping[Thing, np.ndarray]) -> list[Violation]:
        """The contacts that are past their limit, and deeper than before the tick.

        `bodies` are those that may have moved, and `things` those that were moved, with where they were. What is in
        free motion is the physics' to keep out, unless skin shoves it faster than it gives way.
        """
        index, grid = self._world.index, self._world.bodies.grid
        addresses = np.array([body.address for body in bodies], np.int64)
        slots = np.array([index.grid.slots[thing] for thing in things], np.int64)
        places, floor = index.address, index.grid.slots[FLOOR]
        suspects = _screen(
            addresses, slots, self._world.bodies.addresses, grid.address, places, index.grid.address, floor
        )
        pairs: dict[frozenset[Collider], tuple[Collider, Collider]] = {}
        for kind, first, second in suspects:
            one = (index.grid if kind == _THINGS else grid).members[first]
            other = (grid if kind == _BODIES else index.grid).members[second]
            assert one is not None and other is not None
            pairs.setdefault(frozenset((one, other)), (one, other))
        found = (self._violation(*pair, things) for pair in pairs.values())
        return [violation for violation in found if violation is not None]

    def _violation(self, one: Collider, other: Collider, things: Mapping[Thing, np.ndarray]) -> Violation | None:
        objects = [each for each in (one, other) if isinstance(each, Thing)]
        is_free = any(map(self._world.is_moving, objects))
        if len(objects) == 2 and (is_free or objects[0].is_jointed_to(objects[1])):
            return None
        self._prepare(objects)

        def track(each: Collider) -> np.ndarray:
            if isinstance(each, Thing):
                return np.array([things.get(each, each.transform), each.transform])[:, None]
            return np.array([each.earlier_frames(), each.frames])

        pairing = Pairing(one, track(one), other, track(other), _parts(one, other))
        is_fast = is_free and any(math.hypot(*self._world.velocity_of(thing)) > _BRISK for thing in objects)
        limit = np.maximum(pairing.limit, SHOVING * is_fast)
        before, now = pairing.gaps(-limit + _DEEPER).T
        excess = np.where(now < before - _DEEPER * (before < -limit), -now - limit, 0)
        return pairing.violation(int(excess.argmax()), now[excess.argmax()]) if excess.max() > 0 else None

    def _prepare(self, things: list[Thing]) -> None:
        """The kernel takes a pair whose colliders have yet to be made for a suspect."""
        index = self._world.index
        for thing in things:
            index.set_fact(thing, SOLID, solid_of(thing.shape))
            if len(things) == 2 and thing.shape.radius <= min(other.shape.radius for other in things):
                index.set_fact(thing, SPHERES, spheres_of(thing.shape))


def _parts(one: Collider, other: Collider) -> tuple[tuple[Part | None, Part | None], ...]:
    if isinstance(one, Thing):
        return ((None, None),)
    if one is other:
        return (*ARM_AND_ARM, *ARM_AND_CORE) if one.improvises else ARM_AND_ARM
    if isinstance(other, Body):
        return tuple((part, theirs) for part in SKIN for theirs in SKIN)
    holding = [HANDS[side] for side, held in one.held.items() if held is other]
    return tuple((part, None) for part in SKIN if part not in holding)


@kernel
def _screen(
    awake: np.ndarray, moved: np.ndarray, addresses: np.ndarray, bodies: int, places: int, things: int, floor: int
) -> list[tuple[int, int, int]]:
    """Each suspect is a kind of pair, and two slots. `bodies` and `things` are the grids."""
    scratch, found, records = new_scratch(), [(0, 0, 0)][:0], open_places(places)
    for address in awake:
        body = open_body(address)
        slot, tree, frames = body.facts[SLOT], body.facts[COLLIDER], body.frames
        low, high = box_of(bodies, slot)
        for k in range(gather(things, low, high)):
            other = gathered(things, k)
            solid = fact_of(places, other, SOLID)
            for part in range(_PARTS):
                limit = _FROM_OBJECTS[int(other == floor), part]
                if (
                    other == floor
                    and _FIRST_LEG <= part <= _FIRST_LEG + 1
                    and not body.facts[STEPPED + part - _FIRST_LEG]
                ):
                    continue
                if part >= _FIRST_HAND and body.facts[HELD + part - _FIRST_HAND] == other:
                    continue
                if (
                    not solid
                    or gap_to_solid(tree, frames, part, solid, records.transforms, other, limit, _ROUGHLY, scratch)
                    < limit
                ):
                    found.append((_BODY_AND_THING, slot, other))
                    break
        for k in range(gather(bodies, low, high)):
            other = gathered(bodies, k)
            theirs = open_body(addresses[other])
            if other == slot:
                for pair in range(len(_OWN_PAIRS) if body.facts[IMPROVISES] else _ARM_PAIRS):
                    a, b, limit = _OWN_PAIRS[pair, 0], _OWN_PAIRS[pair, 1], _FROM_ITSELF[pair]
                    if gap_between(tree, frames, a, tree, frames, b, limit, _ROUGHLY, 0.0, scratch) < limit:
                        found.append((_BODIES, slot, slot))
                continue
            for a in range(_PARTS):
                for b in range(_PARTS):
                    limit, spheres = _FROM_OTHERS[a, b], theirs.facts[COLLIDER]
                    if gap_between(tree, frames, a, spheres, theirs.frames, b, limit, _ROUGHLY, 0.0, scratch) < limit:
                        found.append((_BODIES, slot, other))
    for slot in moved:
        low, high = box_of(things, slot)
        for k in range(gather(things, low, high)):
            other = gathered(things, k)
            if other == slot:
                continue
            small, large = (other, slot) if records.radii[other] < records.radii[slot] else (slot, other)
            tree, solid, limit = fact_of(places, small, SPHERES), fact_of(places, large, SOLID), _BETWEEN_OBJECTS
            frames = records.transforms[small : small + 1]
            if (
                not (tree and solid)
                or gap_to_solid(tree, frames, 0 * small, solid, records.transforms, large, limit, _ROUGHLY, scratch)
                < limit
            ):
                found.append((_THINGS, slot, other))
    return found
