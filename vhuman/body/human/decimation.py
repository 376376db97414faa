"""Thinning a fine, closed mesh to a budget of well-shaped triangles, small where the surface curves.

Edges are measured between (position / spacing, normal) pairs, so that an edge over which the normal turns counts
as long. Short edges collapse, edges flip toward a Delaunay mesh, and vertices relax. Unlike quadric decimation this
leaves no long slivers down a limb, which would not bend. Each step works on many separate edges at once.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from ...geometry.surface import vertex_normals
from ...geometry.transforms import unit
from .clay import Shape
from .mesher import Mesh, compact, settle


def thin(shape: Shape, mesh: Mesh, budget: int, spacing: Shape, probe: float) -> Mesh:
    """Reduce a mesh of the shape to `budget` faces. At each point, `spacing` is the length worth a radian of turn."""
    vertices, faces = mesh
    normals = vertex_normals(vertices, faces)
    random = np.random.default_rng(0)
    for turn in range(60):
        if len(faces) <= budget:
            break
        vertices, normals, faces = _collapse(vertices, normals, faces, spacing(vertices.T), budget, random)
        if turn % 3 == 2:
            faces = _flip(vertices, normals, faces, spacing(vertices.T))
            vertices = _relax(vertices, normals, faces, spacing(vertices.T))
            if len(faces) < 2.5 * budget:
                vertices, normals = settle(shape, vertices, probe)
    for _ in range(3):
        for _ in range(2):
            faces = _flip(vertices, normals, faces, spacing(vertices.T))
        vertices, normals = settle(shape, _relax(vertices, normals, faces, spacing(vertices.T)), probe)
    return vertices, faces


def _edges(faces: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each edge a→b: a, b, the corners c and d to its left and right, and the faces that those belong to."""
    start, end, far = faces.ravel(), faces[:, [1, 2, 0]].ravel(), faces[:, [2, 0, 1]].ravel()
    left, right = np.argsort(_key(start, end)).reshape(-1, 2).T
    return start[left], end[left], far[left], far[right], left // 3, right // 3


def _key(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(np.minimum(a, b) << 32 | np.maximum(a, b))


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("ni,ni->n", a, b))


def _span(vertices: np.ndarray, normals: np.ndarray, spacing: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The squared length of edges, in the measure that counts turning."""
    step, turn = vertices.take(a, 0) - vertices.take(b, 0), normals.take(a, 0) - normals.take(b, 0)
    travel = _dot(step, step) / (spacing[a] * spacing[b])
    return np.asarray(travel + np.minimum(_dot(turn, turn), 40 * travel))  # a sharp crease must not hoard vertices


def _collapse(
    vertices: np.ndarray,
    normals: np.ndarray,
    faces: np.ndarray,
    spacing: np.ndarray,
    budget: int,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count = len(vertices)
    start, end = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    links = csr_array((np.ones(len(start), np.float32), (start, end)), shape=(count, count))
    a, b = start[start < end], end[start < end]
    span = _span(vertices, normals, spacing, a, b) * random.uniform(0.9, 1.1, len(a))
    short = np.argsort(span)[: len(a) * 2 // 5]
    a, b = a[short], b[short]
    safe = links[a].multiply(links[b]).sum(axis=1) == 2  # more shared neighbours, and the surface would pinch
    a, b = a[safe], b[safe]

    rank, chosen = np.arange(len(a)), np.zeros(len(a), bool)
    for _ in range(3):
        best = np.full(count, len(a))
        np.minimum.at(best, a[rank], rank)
        np.minimum.at(best, b[rank], rank)
        nearby = np.minimum.reduceat(best[links.indices], links.indptr[:-1])
        chosen[rank[(nearby[a[rank]] == rank) & (nearby[b[rank]] == rank)]] = True
        taken = np.zeros(count, np.float32)
        taken[a[chosen]] = taken[b[chosen]] = 1
        free = links @ taken == 0
        rank = rank[free[a[rank]] & free[b[rank]]]
    needed = (len(faces) - budget + 1) // 2
    a, b = a[chosen][:needed], b[chosen][:needed]

    bulge = _dot(vertices[a] - vertices[b], normals[a] - normals[b])[:, None] / 8
    vertices, normals = vertices.copy(), normals.copy()
    normals[a] = unit(normals[a] + normals[b])
    vertices[a] = (vertices[a] + vertices[b]) / 2 + bulge * normals[a]
    target = np.arange(count)
    target[b] = a
    faces = target[faces]
    used, faces = compact(faces[(faces != faces[:, [1, 2, 0]]).all(1)])
    return vertices[used], normals[used], faces


def _flip(vertices: np.ndarray, normals: np.ndarray, faces: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    a, b, c, d, left, right = _edges(faces)
    existing = _key(a, b)
    ab = _span(vertices, normals, spacing, a, b)
    gain = np.zeros(len(a))  # positive where the two angles opposite the edge add up to more than a half turn
    for far in (c, d):
        p, q = _span(vertices, normals, spacing, a, far), _span(vertices, normals, spacing, b, far)
        gain += (ab - p - q) / np.sqrt(p * q + 1e-20)
    order = np.flatnonzero(gain > 0.02)
    order = order[np.argsort(-gain[order])]
    a, b, c, d, left, right = (x[order] for x in (a, b, c, d, left, right))
    fresh = np.zeros(len(a), bool)
    fresh[np.unique(_key(c, d), return_index=True)[1]] = True
    fresh &= existing[np.searchsorted(existing, _key(c, d)) % len(existing)] != _key(c, d)
    for i, j, k in ((a, d, c), (b, c, d)):
        facing = unit(np.cross(vertices[j] - vertices[i], vertices[k] - vertices[i]))
        fresh &= _dot(facing, unit(normals[i] + normals[j] + normals[k])) > 0.3
    rank = np.flatnonzero(fresh)
    best = np.full(len(faces), len(a))
    np.minimum.at(best, left[rank], rank)
    np.minimum.at(best, right[rank], rank)
    won = rank[(best[left[rank]] == rank) & (best[right[rank]] == rank)]
    faces = faces.copy()
    faces[left[won]], faces[right[won]] = np.c_[a, d, c][won], np.c_[b, c, d][won]
    return faces


def _relax(vertices: np.ndarray, normals: np.ndarray, faces: np.ndarray, spacing: np.ndarray) -> np.ndarray:
    """Slide each vertex along the surface toward the middle of its neighbours."""
    a, b = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    step = vertices.take(b, 0) - vertices.take(a, 0)
    pull = _span(vertices, normals, spacing, a, b) / (_dot(step, step) + 1e-12) + 1e-12
    shift = np.column_stack([np.bincount(a, pull * x) for x in step.T]) / np.bincount(a, pull)[:, None]
    return np.asarray(vertices + 0.6 * (shift - normals * _dot(shift, normals)[:, None]))
