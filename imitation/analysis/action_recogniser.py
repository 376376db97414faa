"""What was done with a carried thing, and how it left the hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from vhuman.geometry.solids import distances
from vhuman.geometry.transforms import inverse, transform_points
from vhuman.world.objects import Thing
from vhuman.world.supports import FLOOR
from vhuman.world.vessels import contains
from vhuman.world.world import solids_of

from ..events import Action
from ..events.writer import spelled
from ..recording.demonstration import Setting
from .carries import Carry
from .free_paths import free_paths
from .tool_actions import blows, rubbings
from .vessel_actions import stirrings, tippings

_THROWN, _THROWING = 0.3, 0.8  # metres over the floor, and metres a second
_IMPACT, _AIMED_AT = 0.025, 0.6  # metres of gap, and of radius
_DROPPED, _ARMS_LENGTH = 0.2, 0.9  # metres
_WINDING_UP = 1.5  # seconds

Flight = Sequence[tuple[float, np.ndarray]]  # times, and the thing's middle


def actions_in(carry: Carry | None) -> list[Action]:
    """In order of time. Where two would overlap, the more particular one is taken."""
    if carry is None:
        return []
    found: list[Action] = []
    for action in chain(tippings(carry), stirrings(carry), blows(carry), rubbings(carry)):
        if all(action.start >= other.end or action.end <= other.start for other in found):
            found.append(action)
    return sorted([*found, *free_paths(carry, found)], key=lambda action: action.start)


def with_its_ending(
    actions: Sequence[Action], flight: Flight, thing: Thing, others: Iterable[Thing], setting: Setting
) -> list[Action]:
    """With a throw or a hand-over, if it was let go so. `thing` is where it came to rest."""
    (start, here), around = flight[0], [*others, FLOOR]
    gaps = distances(solids_of(around), np.array([centre for _, centre in flight])) - thing.shape.radius
    is_near = gaps < _IMPACT
    is_near &= np.cumsum(~is_near, 0) > 0  # but for what it has yet to leave
    k = int(is_near.any(1).argmax()) if is_near.any() else len(flight) - 1
    way = float(np.linalg.norm((flight[k][1] - here)[::2]))
    if way > _THROWN and way > _THROWING * (flight[k][0] - start):
        hit = next((other for other in around[:-1] if contains(other, thing)), around[int(gaps[k].argmin())])
        spot = {"position": spelled(transform_points(inverse(setting.stance), flight[k][1]), 2)}
        aim = (hit.name, {}) if hit.shape.radius < _AIMED_AT else (None, spot)
        kept = [action for action in actions if action.type != "retrace" or action.end < start - _WINDING_UP]
        return [*kept, Action("throw", start, start, *aim)]
    apart = {name: float(np.linalg.norm((spot - here)[::2])) for name, spot in setting.partners.items()}
    if here[1] - thing.centre[1] > _DROPPED and min(apart.values(), default=np.inf) < _ARMS_LENGTH:
        return [*actions, Action("hand-over", start, start, min(apart, key=apart.__getitem__))]
    return list(actions)
