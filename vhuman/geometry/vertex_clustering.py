"""Fewer triangles for the same surface, by merging vertices that are near one another (Rossignac and Borrel 1993).

A merge is made only if it keeps every corner within a tolerance of its own triangle's plane. So creases and thin
walls stay as they are, a closed mesh stays closed, and a rough one keeps more of its triangles.
"""

from __future__ import annotations

import numpy as np

from ..support.jit import kernel
from .repair import compact
from .surface import face_normals
from .topology import numbered, proper, totals
from .vectors import add, cross, direction, dot, put, row, sub, times

ENOUGH = 40_000  # faces: a mesh with no more than this is left alone
_TOLERANCE = 0.00015  # metres
_CELLS = 6000  # over the surface, at the first try
_TRIES = 4


def simplified(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if len(faces) <= ENOUGH:
        return vertices, faces
    areas = face_normals(vertices, faces)
    normals = np.sum([totals(corner, areas, len(vertices)) for corner in faces.T], axis=0)
    axis = np.abs(normals).argmax(1)
    side = 2 * axis + (np.take_along_axis(normals, axis[:, None], 1)[:, 0] > 0)  # parts a wall's two sides
    offsets = vertices - vertices.min(0)
    cell = max(np.sqrt(np.linalg.norm(areas, axis=1).sum() / _CELLS), offsets.max() / 2**16)
    target, waiting = np.arange(len(vertices)), np.flatnonzero(~_on_border(faces, len(vertices)))
    for _ in range(_TRIES):
        x, y, z = (offsets[waiting] / cell).astype(np.int64).T
        cluster = np.full(len(vertices), -1)
        cluster[waiting], firsts = numbered(x << 43 | y << 23 | z << 3 | side[waiting])
        leaders = _leaders(vertices, faces, cluster, len(firsts))[cluster[waiting]]
        target[waiting[leaders >= 0]] = leaders[leaders >= 0]
        waiting, cell = waiting[leaders < 0], cell / 2
    return compact(vertices, proper(target[faces]))


def _on_border(faces: np.ndarray, count: int) -> np.ndarray:
    """Around any other vertex, each neighbour comes once before it in a face and once after, so their marks cancel."""
    marks = np.random.default_rng(0).integers(0, 2**30, count)[faces]
    return np.asarray(np.bincount(faces.ravel(), (marks[:, [1, 2, 0]] - marks[:, [2, 0, 1]]).ravel(), count) != 0)


@kernel
def _leaders(vertices: np.ndarray, faces: np.ndarray, cluster: np.ndarray, count: int) -> np.ndarray:
    """The vertex nearest to each cluster's middle, or -1 if moving the others to it would bend the surface."""
    sums, nearest, leaders = np.zeros((count, 4)), np.full(count, np.inf), np.full(count, -1)
    for v in range(len(vertices)):
        if cluster[v] >= 0:
            put(sums, cluster[v], add(row(sums, cluster[v]), row(vertices, v)))
            sums[cluster[v], 3] += 1.0
    for v in range(len(vertices)):
        own = cluster[v]
        if own >= 0:
            off = sub(row(vertices, v), times(row(sums, own), 1.0 / sums[own, 3]))
            if dot(off, off) < nearest[own]:
                nearest[own], leaders[own] = dot(off, off), v
    for f in range(len(faces)):
        a = row(vertices, faces[f, 0])
        area = cross(sub(row(vertices, faces[f, 1]), a), sub(row(vertices, faces[f, 2]), a))
        normal = direction(times(area, 1e6))
        for k in range(3):
            c = cluster[faces[f, k]]
            if c >= 0 and leaders[c] >= 0 and abs(dot(sub(row(vertices, leaders[c]), a), normal)) > _TOLERANCE:
                leaders[c] = -1
    return leaders
