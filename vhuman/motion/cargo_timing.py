"""How slowly a tray must move for what is on it to stay."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import transform_points
from ..support.failure import Code, Failure
from ..world.objects import Thing
from ..world.swept_volume import SweptVolume

_SLOWINGS = (1.0, 1.2, 1.45, 1.75, 2.1)
_STEADY = 0.55  # the share of what would dislodge a load's cargo that a route may use up


def slowing(thing: Thing, volume: SweptVolume) -> float:
    """By how much a movement must be slowed for the cargo to stay. Raises `Failure` if it tilts too far on the way."""
    turns, times, factor = volume.transforms[thing][:, :3, :3], volume.times, 1.0
    for rider, attachment in thing.cargo.items():
        tilts = attachment.strain(turns, np.zeros(3))
        if tilts.max() > max(_STEADY, tilts[0] + 0.05) and tilts[-1] < 1 and attachment.slopes.min() > 0.05:
            raise Failure(f"{rider.name} would fall off {thing.name}", Code.BLOCKED)
        path = transform_points(volume.transforms[rider], rider.shape.centre)
        jolts = np.gradient(np.gradient(path, times, axis=0), times, axis=0)
        strains = (attachment.strain(turns, jolts / slower**2).max() for slower in _SLOWINGS)
        factor = max(factor, next((s for s, strain in zip(_SLOWINGS, strains, strict=True) if strain < 0.85), 1.0))
    return factor
