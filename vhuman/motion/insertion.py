"""Where a held thing can end inside a vessel, or above its mouth."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import Y, rigid, rotation
from ..world.objects import Thing
from ..world.supports import resting
from ..world.vessels import contains, mouth_in_world
from .goal_poses import Ends

_ABOVE_RIM = (0.005, 0.02, 0.04, 0.07)  # metres, for the thing's lowest point
_STEP = 0.02  # metres between the levels that are tried inside
_FALLING = 300.0  # the cost of a metre of fall


def ends_in(vessel: Thing, thing: Thing, start: np.ndarray, turns: list[tuple[float, float]], aloft: bool) -> Ends:
    """At those turns from `start` at which it fits: on the bottom unless `aloft`, and ever higher."""
    mouth, ends = mouth_in_world(vessel), []
    for turn, cost in turns:
        end = resting(thing.shape, rotation(turn * Y) @ start[:3, :3], mouth + vessel.shape.radius * Y, vessel)
        if end is None or not contains(vessel, thing.at(end)):
            continue
        depth = mouth[1] - (thing.shape.extremes @ end[1, :3]).min() - end[1, 3]
        inside = np.arange(0, 0 if aloft else depth, max(_STEP, depth / 6))
        for rise in (*inside, *(depth + above for above in _ABOVE_RIM)):
            ends.append((rigid(position=rise * Y) @ end, cost + _FALLING * rise))
    return ends
