"""What rests on what, and where a thing comes to rest."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from ..geometry.primitives import primitive
from ..geometry.shape import Shape
from ..geometry.surface import Material
from ..geometry.transforms import Y, inverse, rigid, transform_points
from ..geometry.tree import cast, signed_distances
from ..support.jobs import pause
from .attachments import Attachment
from .objects import Thing
from .vessels import contains

RESTING = 0.0025  # metres: a thing this near to another can rest on it
_FRICTION, _ROLLING = 0.6, 0.02  # the slopes at which a thing slides, and a ball rolls
_SPILLING = np.tan(np.radians(35))  # the slope at which a vessel's walls no longer keep a thing where it lies
_ROUNDING = 0.002  # metres by which the points that count as touching overstate a footing
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_WAYS = np.column_stack([np.cos(_TURNS), 0 * _TURNS, np.sin(_TURNS)])
_FLUSH = 1e-6  # metres
_ABOVE = 0.01  # metres from which a shape is lowered

FLOOR = Thing("floor", primitive("box", np.array([1e3, 1, 1e3]), Material()), rigid(position=(0, -1, 0)), 0, True)


class Surroundings(ABC):
    """The questions about support that both the live world and a state of it answer."""

    @abstractmethod
    def near(self, points: np.ndarray, reach: float, but: Thing | None = None) -> list[Thing]:
        """The things, the floor too, that may come within `reach` of the box around the points."""

    @abstractmethod
    def is_moving(self, thing: Thing) -> bool:
        """Does it fall or roll?"""

    def under(self, point: np.ndarray, but: Thing | None = None) -> Thing:
        """The first thing straight below a point."""

        def drop(thing: Thing) -> float:
            return float(point[1]) if thing is FLOOR and point[1] >= 0 else _drop(point[None], thing)

        below = self.near(np.array([point, point * [1, 0, 1]]), 0, but=but)
        others = (thing for thing in below if thing != FLOOR and (but is None or thing not in but.cargo))
        return min([FLOOR, *others], key=drop)

    def supported(
        self, thing: Thing, transform: np.ndarray | None = None, firmly: bool = True, but: Thing | None = None
    ) -> bool:
        """Does it meet something below it? Firmly: with its centre of mass over the places where it does?"""
        transform = thing.transform if transform is None else transform
        points, centre = (
            transform_points(transform, thing.shape.outline),
            transform_points(transform, thing.shape.centre),
        )
        points = points[points[:, 1] <= centre[1] + RESTING]
        others = (t for t in self.near(points, RESTING, but=thing) if t != but and t not in thing.cargo)
        feet = [points[self.borne(points, other)] for other in others]
        offsets = np.vstack([np.empty((0, 3)), *feet])[:, ::2] - centre[::2]
        if not firmly or not len(offsets):
            return len(offsets) > 0
        turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        return bool((offsets @ [np.cos(turns), np.sin(turns)]).max(0).min() > -0.001)

    def is_poised(self, thing: Thing) -> bool:
        """Does it touch what is under its middle, though not with its centre of mass over the places where it does?"""
        return not self.supported(thing) and len(contact_points(thing, self.under(thing.centre, but=thing))) > 0

    def support_of(self, thing: Thing, transform: np.ndarray) -> Thing:
        """What would bear most of it there; or else what is under it."""
        there = thing.at(transform)
        others = (other for other in self.near(there.box(), RESTING, but=thing) if other not in thing.cargo)
        counts = {other: count for other in others if (count := len(contact_points(there, other)))}
        return max(counts, key=counts.__getitem__) if counts else self.under(there.centre, but=thing)

    def is_over(self, thing: Thing, support: Thing) -> bool:
        """Does it rest on that, or in it?"""
        return (
            len(contact_points(thing, support)) > 0
            or contains(support, thing)
            or self.under(thing.centre, thing) == support
        )

    def borne(self, points: np.ndarray, support: Thing) -> np.ndarray:
        local = transform_points(inverse(support.transform), points)
        low, high = support.shape.bounds
        within = (local > low - RESTING) & (local < high + RESTING)
        borne = within[:, 0] & within[:, 1] & within[:, 2]
        if support.shape.form == "box":
            return np.asarray(borne)
        borne[borne] = signed_distances(support.shape.tree, local[borne])[0] < RESTING
        return np.asarray(borne)

    def riders(self, thing: Thing) -> list[Thing]:
        """The loose things that rest directly on it, or in it."""
        near = self.near(thing.box(), RESTING, but=thing)
        return [other for other in near if not other.fixed and rests_on(other, thing)]

    def load_of(self, bearer: Thing) -> list[Thing]:
        """The things at rest that would go along with it."""
        return list(self.attachments_to(bearer))

    def attachments_to(self, bearer: Thing) -> dict[Thing, Attachment]:
        """The loose things at rest that stand on it or lie in it, to any depth, and that would need nothing else."""
        group, found, back = [bearer], dict[Thing, Attachment](), inverse(bearer.transform)
        for lower in group:
            for rider in self.riders(lower):
                if rider in group or rider.holder is not None or self.is_moving(rider):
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


def contact_points(rider: Thing, bearer: Thing) -> np.ndarray:
    """The points of the rider's underside, in the world, that the bearer is just below."""
    points, normals = rider.shape.samples(1200)
    extremes = transform_points(rider.transform, rider.shape.extremes)
    under = transform_points(rider.transform, points[normals @ rider.transform[1, :3] < -0.3])
    under = np.vstack([under, extremes[extremes[:, 1] < extremes[:, 1].min() + RESTING]])
    low, high = bearer.box()
    under = under[((under > low - RESTING) & (under < high + RESTING)).all(1)]
    to_bearer = inverse(bearer.transform)
    drops = cast(
        bearer.shape.tree, transform_points(to_bearer, under + RESTING * Y), np.tile(-to_bearer[:3, 1], (len(under), 1))
    )
    return np.asarray(under[drops < 2 * RESTING])


def rests_on(rider: Thing, bearer: Thing) -> bool:
    """A vessel with a thin bottom does not rest on what lies in it."""
    lowest = (transform_points(thing.transform, thing.shape.extremes)[:, 1].min() for thing in (rider, bearer))
    above = next(lowest) > next(lowest) + RESTING or contains(bearer, rider)
    return above and len(contact_points(rider, bearer)) > 0


def resting(shape: Shape, turn: np.ndarray, spot: np.ndarray, support: Thing) -> np.ndarray | None:
    """Where a shape ends when it is lowered, the middle of its bounding box over a spot, onto a support.

    It comes from above, unless the spot is in the open above a lower surface, as it is between two shelves.
    None if it misses the support.
    """
    pause()
    vertices = turn @ shape.mesh[0].T
    low, high = vertices.min(1), vertices.max(1)
    to_support, (bottom, top) = inverse(support.transform), support.box()[:, 1]
    start = transform_points(to_support, [spot + _ABOVE * Y])
    between = bottom < spot[1] < top and signed_distances(support.shape.tree, start)[0][0] > 0
    for height in [spot[1], top] if between else [top]:
        shift = np.array([spot[0] - (low[0] + high[0]) / 2, height + _ABOVE - low[1], spot[2] - (low[2] + high[2]) / 2])
        lowest = vertices[:, vertices[1].argmin()] + shift
        if lowest[1] - (drop := _drop(lowest[None], support)) > top - _FLUSH:  # no part of the support is higher
            return rigid(turn, shift - drop * Y)
        points = shape.outline @ turn.T + shift
        drop = min(drop, _drop(points[points[:, 1] - top < drop], support))  # the others cannot meet it sooner
        # A support that is narrower than the gaps between those points is found from below.
        to_shape = inverse(rigid(turn, shift))
        tops = transform_points(to_shape @ support.transform, support.shape.extremes)
        drop = min(drop, cast(shape.tree, tops, np.tile(to_shape[:3, 1], (len(tops), 1))).min())
        if np.isfinite(drop):
            return rigid(turn, shift - drop * Y)
    return None


def resting_each(shape: Shape, turns: np.ndarray, spot: np.ndarray, support: Thing) -> list[np.ndarray | None]:
    """The same for (K, 3, 3) turns. Those whose lowest point meets the support's very top are found together."""
    pause()
    vertices, (bottom, top) = turns @ shape.mesh[0].T, support.box()[:, 1]
    low, high = vertices.min(2), vertices.max(2)
    shifts = spot - (low + high) / 2
    shifts[:, 1] = top - low[:, 1]
    lowest = vertices[np.arange(len(turns)), :, vertices[:, 1].argmin(1)] + shifts + _ABOVE * Y
    are_flush = (_drops(lowest, support) < _ABOVE + _FLUSH) & (not bottom < spot[1] < top)
    ends = zip(turns, rigid(turns, shifts), are_flush, strict=True)
    return [end if is_flush else resting(shape, turn, spot, support) for turn, end, is_flush in ends]


def _drop(points: np.ndarray, support: Thing) -> float:
    """How far they can come down before one meets it."""
    return float(_drops(points, support).min(initial=np.inf))


def _drops(points: np.ndarray, support: Thing) -> np.ndarray:
    to_support = inverse(support.transform)
    downs = np.zeros((len(points), 3)) - to_support[:3, 1]
    return cast(support.shape.tree, transform_points(to_support, points), downs)
