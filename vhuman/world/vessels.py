"""The mouth of a vessel, and the lip that it pours from."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from ..geometry.shape import Shape
from ..geometry.transforms import Y, inverse, transform_points
from ..geometry.tree import cast
from ..support.cache import Arrays, cached, digest
from ..support.memo import weak_cache
from .objects import Thing

_CELLS = 48
_SHALLOWEST = 0.008  # metres; a lesser dip is no hollow
_UPRIGHT = np.cos(np.radians(35))


@dataclass(frozen=True, eq=False)
class Mouth:
    """In the shape's own space, whose Y is up. A shape with no hollow, such as a capped bottle, has its top for one."""

    centre: np.ndarray  # at the level of the rim
    radius: float  # of the largest circle that fits in
    depth: float  # 0 if there is no hollow
    rim: np.ndarray  # (N, 3) points of the surface around it

    def lip(self, way: np.ndarray) -> np.ndarray:
        """The rim's outermost point in a level direction."""
        return np.asarray(self.centre + ((self.rim - self.centre) @ way).max() * way)


@weak_cache
def mouth_of(shape: Shape) -> Mouth:
    return _top(shape) if shape.form else _stored(shape)


def _stored(shape: Shape) -> Mouth:
    """Through the disk cache."""

    def find() -> Arrays:
        return {name: np.asarray(value) for name, value in asdict(_hollow(shape) or _top(shape)).items()}

    arrays = cached("mouths", digest(*shape.mesh, Path(__file__)), find)
    return Mouth(arrays["centre"], float(arrays["radius"]), float(arrays["depth"]), arrays["rim"])


def mouth_in_world(vessel: Thing) -> np.ndarray:
    return transform_points(vessel.transform, mouth_of(vessel.shape).centre)


def is_upright(vessel: Thing) -> bool:
    return bool(vessel.transform[1, 1] > _UPRIGHT)


def contains(vessel: Thing, thing: Thing) -> bool:
    """Does the thing reach down into the vessel's hollow?"""
    mouth, (low, high) = mouth_of(vessel.shape), vessel.shape.bounds
    points = transform_points(inverse(vessel.transform) @ thing.transform, thing.shape.extremes)
    lowest = points[points[:, 1] < points[:, 1].min() + 0.002].mean(0)
    if not low[1] < lowest[1] < mouth.centre[1] - 0.3 * mouth.depth or not mouth.depth:
        return False
    ways = np.array([[1.0, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]])
    walls = cast(vessel.shape.tree, np.tile(lowest + 0.002 * Y, (4, 1)), ways)
    return bool((walls < np.linalg.norm(high - low)).all())


def lid_on(vessel: Thing, others: list[Thing]) -> Thing | None:
    """The one that sits on its mouth and covers it."""
    mouth, ring = mouth_of(vessel.shape), np.array([[1.0, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]])
    for other in others if mouth.depth else ():
        to_other = inverse(other.transform) @ vessel.transform
        starts = transform_points(to_other, mouth.centre + 0.7 * mouth.radius * ring - 0.002 * Y)
        if not other.fixed and (cast(other.shape.tree, starts, np.tile(to_other[:3, 1], (4, 1))) < 0.02).all():
            return other
    return None


def _top(shape: Shape) -> Mouth:
    low, high = shape.bounds
    rim = shape.mesh[0][shape.mesh[0][:, 1] > high[1] - 0.04 * (high[1] - low[1])]
    middle, half = (rim.min(0) + rim.max(0)) / 2, np.ptp(rim, axis=0) / 2
    return Mouth(np.array([middle[0], high[1], middle[2]]), float(half[::2].min()), 0.0, rim)


def _hollow(shape: Shape) -> Mouth | None:
    """Flood a map of heights, let it drain, and take the largest pool."""
    from scipy import ndimage

    low, high = shape.bounds
    cell = float((high - low)[::2].max()) / _CELLS
    x, z = np.meshgrid(*(np.arange(low[k] - 1.5 * cell, high[k] + 2 * cell, cell) for k in (0, 2)), indexing="ij")
    starts = np.column_stack([x.ravel(), np.full(x.size, high[1] + 0.01), z.ravel()])
    bare = np.maximum(high[1] + 0.01 - cast(shape.tree, starts, np.tile(-Y, (x.size, 1))), low[1]).reshape(x.shape)
    ground, points = bare.copy(), np.vstack([shape.samples(12000)[0], shape.mesh[0]])  # rays miss a thin wall
    i, j = ((points - starts[0])[:, ::2] / cell).round().astype(int).T
    np.maximum.at(ground, (i, j), points[:, 1])
    water = np.pad(np.full(np.subtract(x.shape, 2), high[1]), 1, constant_values=low[1])
    cross = ndimage.generate_binary_structure(2, 1)
    while not np.array_equal(level := np.maximum(ground, ndimage.minimum_filter(water, footprint=cross)), water):
        water = level
    pools, count = ndimage.label((water - ground > _SHALLOWEST) & (bare > low[1]))
    if not count:
        return None
    pool = pools == 1 + np.bincount(pools.ravel(), (water - ground).ravel())[1:].argmax()
    inside, height = ndimage.distance_transform_edt(pool), float(np.median(water[pool]))
    middle = inside > inside.max() - 1
    centre, radius = np.array([x[middle].mean(), height, z[middle].mean()]), float(inside.max() * cell)
    if radius < 4 * cell or height < high[1] - 0.35 * (high[1] - low[1]):
        return None
    near = ndimage.distance_transform_edt(~pool)[i, j] * cell < 2 * cell + 0.008
    return Mouth(
        centre, radius, height - float(ground[pool].min()), points[near & (points[:, 1] > height - _SHALLOWEST)]
    )
