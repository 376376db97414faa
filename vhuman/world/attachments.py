"""Things that ride on other things: which they are, and for how long friction and their footing keep them there."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..geometry.transforms import Y, inverse, moved
from ..geometry.tree import cast
from .objects import Thing
from .physics import GRAVITY
from .vessels import contains

if TYPE_CHECKING:
    from .world import World

RESTING = 0.0025  # metres: a thing this near to another can rest on it
_FRICTION, _ROLLING = 0.6, 0.02  # the slopes at which a thing slides, and a ball rolls
_SPILLING = np.tan(np.radians(35))  # the slope at which a vessel's walls no longer keep a thing where it lies
_ROUNDING = 0.002  # metres by which the points that count as touching overstate a footing
_INERTIA = 0.15  # seconds: a jolt that is briefer than this only rocks a thing
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_WAYS = np.column_stack([np.cos(_TURNS), 0 * _TURNS, np.sin(_TURNS)])


@dataclass(eq=False)
class Attachment:
    """A rider's place on the thing that is being moved, in whose space the offset and the ways are."""

    offset: np.ndarray
    up: np.ndarray
    ways: np.ndarray  # (16, 3) level directions
    slopes: np.ndarray  # (16,) toward each, the slope of the apparent gravity at which it would slide or topple
    is_walled: bool  # it lies in a vessel, where a jolt cannot dislodge it
    _velocity: np.ndarray = field(default_factory=lambda: np.zeros(3))
    _acceleration: np.ndarray = field(default_factory=lambda: np.zeros(3))

    def strain(self, turn: np.ndarray, acceleration: np.ndarray) -> np.ndarray:
        """1 or more if it would come loose, with its bearer so turned and accelerated. Both may be series."""
        down = np.einsum("...ji,...j->...i", turn, -GRAVITY * Y - acceleration * (not self.is_walled))
        return np.asarray((down @ self.ways.T / self.slopes).max(-1) / np.maximum(-down @ self.up, 1e-9))

    def withstands(self, bearer: np.ndarray, velocity: np.ndarray, dt: float) -> bool:
        """Is it still in place after a tick that ends with that transform of the bearer's and that velocity?"""
        self._acceleration += ((velocity - self._velocity) / dt - self._acceleration) * min(dt / _INERTIA, 1)
        self._velocity = velocity
        return bool(self.strain(bearer[:3, :3], self._acceleration) < 1)


def contact_points(rider: Thing, bearer: Thing) -> np.ndarray:
    """The points of the rider's underside, in the world, that the bearer is just below."""
    points, normals = rider.shape.samples(1200)
    extremes = moved(rider.transform, rider.shape.extremes)
    under = moved(rider.transform, points[normals @ rider.transform[1, :3] < -0.3])
    under = np.vstack([under, extremes[extremes[:, 1] < extremes[:, 1].min() + RESTING]])
    low, high = bearer.box()
    under = under[((under > low - RESTING) & (under < high + RESTING)).all(1)]
    to_bearer = inverse(bearer.transform)
    drops = cast(bearer.shape.tree, moved(to_bearer, under + RESTING * Y), np.tile(-to_bearer[:3, 1], (len(under), 1)))
    return np.asarray(under[drops < 2 * RESTING])


def rests_on(rider: Thing, bearer: Thing) -> bool:
    """A vessel with a thin bottom does not rest on what lies in it."""
    lowest = (moved(thing.transform, thing.shape.extremes)[:, 1].min() for thing in (rider, bearer))
    above = next(lowest) > next(lowest) + RESTING or contains(bearer, rider)
    return above and len(contact_points(rider, bearer)) > 0


def attachments_to(world: World, bearer: Thing) -> dict[Thing, Attachment]:
    """The loose things at rest that stand on it or lie in it, to any depth, and that would need nothing else."""
    group, found, back = [bearer], dict[Thing, Attachment](), inverse(bearer.transform)
    for lower in group:
        for rider in world.riders(lower):
            if rider in group or rider.holder is not None or world.is_moving(rider):
                continue
            is_walled = any(contains(thing, rider) for thing in group)
            feet = np.vstack([contact_points(rider, thing) for thing in group]) - rider.centre
            reaches = (feet @ _WAYS.T).max(0)
            if rider.shape.form == "sphere":
                reaches = np.full(len(_WAYS), _ROUNDING + _ROLLING * rider.shape.radius)
            if is_walled or reaches.min() > -0.001:
                slopes = np.clip((reaches - _ROUNDING) / max(-feet[:, 1].mean(), 1e-4), 1e-3, _FRICTION)
                slopes = np.full(len(_WAYS), _SPILLING) if is_walled else slopes
                ways = _WAYS @ back[:3, :3].T
                found[rider] = Attachment(back @ rider.transform, back[:3, 1], ways, slopes, is_walled)
                group.append(rider)
    return found
