"""Polygons as triangles, whether they are convex, concave, pierced or bent out of their plane."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from mapbox_earcut import triangulate_float64

from ..support.jit import kernel
from .surface import face_normals
from .topology import totals
from .transforms import unit
from .vectors import cross, length, row, sub

_FLAT = 0.02  # of a polygon's width: how far a corner may be from its plane
_MOST_BENT_CORNERS = 100  # spanning takes cubic time, so a larger polygon is cut as its shadow is


def triangulated(points: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split polygons, each a run of `points`. Returns (T, 3) indices into the points, and each one's polygon.

    Triangles turn as their polygon does. A flat polygon is a fan unless that would fold over, and so is a quad.
    Any other that is bent gets the triangles of least area, which follow its creases.
    """
    counts = np.maximum(sizes - 2, 0)
    polygons, firsts = np.repeat(np.arange(len(sizes)), counts), np.cumsum(counts) - counts
    steps = np.arange(len(polygons)) - firsts[polygons]
    faces = starts[polygons, None] + np.column_stack([0 * steps, steps + 1, steps + 2])
    if not (sizes > 3).any() or not np.isfinite(points).all():
        return faces, polygons
    areas = face_normals(points, faces)
    normals = totals(polygons, areas, len(sizes))
    folded = np.bincount(polygons, np.einsum("tk,tk->t", areas, normals[polygons]) < 0, len(sizes)) > 0
    spanned = np.where(sizes == 4, folded, _is_bent(points, faces, polygons, normals)) & (sizes <= _MOST_BENT_CORNERS)
    if len(chosen := np.flatnonzero(spanned & (sizes > 3))):
        _span(np.ascontiguousarray(points, float), starts[chosen], sizes[chosen], firsts[chosen], faces)
    kept = np.ones(len(faces), bool)
    for polygon in np.flatnonzero(folded & ~spanned):
        start, first = starts[polygon], firsts[polygon]
        ears = cut_into_ears([points[start : start + sizes[polygon]]])
        faces[first : first + len(ears)] = start + ears
        kept[first + len(ears) : first + counts[polygon]] = False  # corners that are repeated make no triangle
    return faces[kept], polygons[kept]


def cut_into_ears(rings: Sequence[np.ndarray]) -> np.ndarray:
    """The triangles (T, 3) of a flat polygon: an outline and then its holes, whose points are numbered in a row."""
    points = np.vstack(rings).astype(float) - rings[0][0]
    outline = points[: len(rings[0])]
    normal = np.cross(outline[:-1], outline[1:]).sum(0)
    shadow = np.ascontiguousarray(np.delete(points, np.abs(normal).argmax(), axis=1))
    ends = np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
    faces = triangulate_float64(shadow, ends).astype(np.int64).reshape(-1, 3)
    return faces if face_normals(points, faces).sum(0) @ normal >= 0 else faces[:, ::-1]


def _is_bent(points: np.ndarray, fans: np.ndarray, polygons: np.ndarray, normals: np.ndarray) -> np.ndarray:
    spokes = points[fans[:, 1:]] - points[fans[:, :1]]
    facing = unit(normals / np.maximum(np.abs(normals).max(1, keepdims=True), 1e-300))
    height, width = np.zeros(len(normals)), np.zeros(len(normals))
    np.maximum.at(height, polygons, np.abs(np.einsum("tck,tk->tc", spokes, facing[polygons])).max(1))
    np.maximum.at(width, polygons, np.linalg.norm(spokes, axis=2).max(1))
    return np.asarray(height > _FLAT * width)


@kernel
def _span(points: np.ndarray, starts: np.ndarray, sizes: np.ndarray, firsts: np.ndarray, faces: np.ndarray) -> None:
    """Write each polygon's triangles of least area into `faces`, from its row in `firsts` on.

    The least area under the chord from corner i to j is A(i, j) = minₖ A(i, k) + A(k, j) + area(i, k, j).
    """
    most = sizes.max()
    area, apex = np.zeros((most, most)), np.zeros((most, most), np.int64)
    for polygon in range(len(starts)):
        start, size, first = starts[polygon], sizes[polygon], firsts[polygon]
        for gap in range(2, size):
            for i in range(size - gap):
                j, corner = i + gap, row(points, start + i)
                chord, area[i, j], apex[i, j] = sub(row(points, start + j), corner), np.inf, i + 1
                for k in range(i + 1, j):
                    total = area[i, k] + area[k, j] + length(cross(sub(row(points, start + k), corner), chord))
                    if total < area[i, j]:
                        area[i, j], apex[i, j] = total, k
        faces[first, 0], faces[first, 2], free = start, start + size - 1, first + 1
        for face in range(first, first + size - 2):  # each row holds a chord until its apex is filled in
            faces[face, 1] = start + apex[faces[face, 0] - start, faces[face, 2] - start]
            for side in range(2):
                if faces[face, side + 1] - faces[face, side] > 1:
                    faces[free, 0], faces[free, 2] = faces[face, side], faces[face, side + 1]
                    free += 1
