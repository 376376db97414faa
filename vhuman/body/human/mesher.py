"""From a sculpted shape to triangles, and cutting those along a contour."""

from __future__ import annotations

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.transforms import unit
from .clay import Shape

Mesh = tuple[np.ndarray, np.ndarray]  # vertices (V, 3) and faces (T, 3)

_BATCH = 8192  # points at a time, which keeps a shape's temporaries in the processor's cache
_COARSE = 3  # cells to a side of the blocks that are first tested for being near the surface
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_TETRAHEDRON = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], float)


def distances(shape: Shape, points: np.ndarray) -> np.ndarray:
    """The shape's value at points shaped (N, 3)."""
    return np.concatenate([shape(points[k : k + _BATCH].T.copy()) for k in range(0, len(points), _BATCH)])


def settle(shape: Shape, points: np.ndarray, probe: float) -> tuple[np.ndarray, np.ndarray]:
    """One Newton step toward the surface. Returns the points and the normals, measured over `probe`."""
    values = distances(shape, (points[:, None] + probe * _TETRAHEDRON).reshape(-1, 3)).reshape(-1, 4)
    gradient = values @ _TETRAHEDRON / (4 * probe)
    step = values.mean(1) / np.maximum(np.linalg.norm(gradient, axis=1), 0.5)
    normals = unit(gradient)
    return points - normals * np.clip(step, -8 * probe, 8 * probe)[:, None], normals


def contour(shape: Shape, low: ArrayLike, high: ArrayLike, cell: float) -> Mesh:
    """The closed surface of the part of a shape inside a box, by surface nets: a vertex in each crossed cell."""
    origin = np.asarray(low, float)
    values = _sample(shape, origin, np.asarray(high, float), cell)
    inside = _untangled(values < 0)
    values = np.where(inside == (values < 0), values, np.where(inside, -1e-3, 1e-3))
    strides = np.array([values.shape[1] * values.shape[2], values.shape[2], 1])
    solid, flat = inside.ravel(), values.ravel()
    quads, crossings = [], []
    for axis in range(3):
        step, u, v = np.roll(strides, -axis)
        start = np.flatnonzero(solid[:-step] != solid[step:])
        point = np.column_stack(np.unravel_index(start, values.shape)).astype(float)
        point[:, axis] += flat[start] / (flat[start] - flat[start + step])
        around = start[:, None] - [u + v, v, 0, u]
        quads.append(np.where(solid[start, None], around, around[:, ::-1]))
        crossings.append(np.repeat(point, 4, axis=0))
    _, owner, count = np.unique(np.vstack(quads).ravel(), return_inverse=True, return_counts=True)
    vertices = np.column_stack([np.bincount(owner, x) / count for x in np.vstack(crossings).T])
    return origin + cell * vertices, owner.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _sample(shape: Shape, low: np.ndarray, high: np.ndarray, cell: float) -> np.ndarray:
    """The shape on a grid: exact near the surface, right in sign elsewhere, and outside all round the border."""
    blocks = np.ceil((high - low) / (cell * _COARSE)).astype(int)
    centres = np.indices(tuple(blocks)).reshape(3, -1).T * _COARSE + (_COARSE - 1) / 2
    values = distances(shape, low + cell * centres).reshape(blocks).astype(np.float32)
    for axis in range(3):
        values = values.repeat(_COARSE, axis)
    near = np.abs(values) < 1.1 * _COARSE * cell
    values[near] = distances(shape, low + cell * np.argwhere(near))
    for axis in range(3):
        np.moveaxis(values, axis, 0)[[0, -1]] = cell
    return values


def _untangled(inside: np.ndarray) -> np.ndarray:
    """Fill samples in until no two touch by an edge or a corner alone, where the surface would pinch."""
    inside = inside.copy()
    while True:
        x, y, z = (n - 1 for n in inside.shape)
        count = np.zeros((x, y, z), np.uint8)
        for i, j, k in _CORNERS:
            count += inside[i : i + x, j : j + y, k : k + z]
        cells = np.argwhere((count > 1) & (count < 7))
        corners = tuple(np.moveaxis(cells[:, None] + _CORNERS, -1, 0))
        cube = inside[corners].reshape(-1, 2, 2, 2)
        # On a cube, the cut between two connected sets of corners crosses at most 6 edges, and no face 4 times.
        pinched = np.zeros(len(cube), bool)
        for axis in (1, 2, 3):
            (a, b), (c, d) = np.moveaxis(cube, axis, 1).transpose(2, 3, 0, 1)
            pinched |= ((a == d) & (b == c) & (a != b)).any(1)
        flat = cube.reshape(-1, 8)
        pinched |= (flat == flat[:, ::-1]).all(1)
        if not pinched.any():
            return inside
        inside[tuple(index[pinched] for index in corners)] = True


def slit(mesh: Mesh, level: np.ndarray) -> tuple[Mesh, np.ndarray]:
    """Add edges along the contour where `level` is zero. Also returns which faces lie on its positive side.

    The contour stops where the level is NaN. New vertices come after the old ones.
    """
    vertices, faces = mesh
    sign = np.sign(np.where(level == 0, -1, level))
    crossed = sign[faces] * sign[faces[:, [1, 2, 0]]] < 0  # for the edge that leaves each corner
    count = crossed.sum(1)

    def corners(crossings: int, first: np.ndarray) -> np.ndarray:
        rows = count == crossings
        return np.take_along_axis(faces[rows], (first[rows, None] + np.arange(3)) % 3, 1).T

    a, b, c = corners(2, crossed.argmin(1) + 2)  # the contour cuts corner a off
    d, e, f = corners(1, crossed.argmax(1))  # the contour enters between d and e, and ends
    edges, which = np.unique(np.sort(np.r_[np.c_[a, b], np.c_[a, c], np.c_[d, e]]), axis=0, return_inverse=True)
    ab, ac, de = np.split(len(vertices) + which.ravel(), [len(a), 2 * len(a)])
    start, end = edges.T
    t = (level[start] / (level[start] - level[end]))[:, None]
    vertices = np.vstack([vertices, (1 - t) * vertices[start] + t * vertices[end]])
    # Each face starts with an old vertex, which tells its side.
    parts = [(a, ab, ac), (b, c, ab), (c, ac, ab), (d, de, f), (e, f, de)]
    faces = np.vstack([faces[count == 0], *(np.column_stack(part) for part in parts)])
    return (vertices, faces), sign[faces[:, 0]] > 0


def compact(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The vertices that the faces use, and the faces renumbered to match."""
    used = np.bincount(faces.ravel()) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[faces]


def diffused(faces: np.ndarray, values: np.ndarray, rounds: int) -> np.ndarray:
    """Blur values along the surface, so that they never jump a gap."""
    a, b = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    count = np.bincount(a)
    for _ in range(rounds):
        values = 0.3 * values + 0.7 * np.bincount(a, values[b]) / count
    return values


def tube_faces(rings: int, sides: int) -> np.ndarray:
    """Faces between rings of vertices. Each ring runs counter-clockwise as seen from the next."""
    ring, side = np.indices((rings - 1, sides)).reshape(2, -1)
    a, b = ring * sides + side, ring * sides + (side + 1) % sides
    return np.asarray(np.r_[np.c_[a, b, b + sides], np.c_[a, b + sides, a + sides]])
