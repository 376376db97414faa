"""A hollow shape as convex pieces, which PyBullet can move without filling the hollow."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ..geometry.shape import Shape
from .vessels import mouth_of

_SECTORS, _BANDS = 16, 4
_FLOOR = 0.002  # metres above the hollow's deepest point that still belong to the base
_OVERLAP = 0.002


def convex_pieces(shape: Shape) -> list[tuple[np.ndarray, np.ndarray]]:
    """The vertices and faces of a base, and of staves around the mouth's axis, like a barrel's, in a few bands."""
    from scipy.spatial import ConvexHull

    mouth, points = mouth_of(shape), np.vstack([shape.samples(12000)[0], shape.mesh[0]])
    x, y, z = (points - mouth.centre).T
    radii, turns, floor = np.hypot(x, z), np.arctan2(z, x), _FLOOR - mouth.depth
    levels, groups = np.linspace(floor, y.max(), _BANDS + 1), [y <= floor]
    for middle in np.linspace(-np.pi, np.pi, _SECTORS, endpoint=False):
        sector = np.abs((turns - middle + np.pi) % (2 * np.pi) - np.pi) < np.pi / _SECTORS + _OVERLAP / (radii + 1e-3)
        for low, high in pairwise(levels):
            band = sector & (y > max(low - _OVERLAP, floor)) & (y < high + _OVERLAP)
            groups += [band & (radii < 0.8 * mouth.radius + _OVERLAP), band & (radii > 0.8 * mouth.radius)]
    hulls = (ConvexHull(points[group], qhull_options="QJ") for group in groups if group.sum() > 4)
    return [(hull.points[hull.vertices], np.searchsorted(hull.vertices, hull.simplices)) for hull in hulls]
