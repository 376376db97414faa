"""Vertex normals for a file's triangles: smooth across texture seams, and flat at creases."""

from __future__ import annotations

import numpy as np

from .surface import Material, Surface, face_normals
from .topology import numbered, totals, welded

_CREASE = np.cos(np.radians(40))  # an edge that is sharper than this is shaded as an edge


def shaded_surface(
    vertices: np.ndarray, faces: np.ndarray, material: Material, uv: np.ndarray | None, colors: np.ndarray | None
) -> Surface:
    """`uv` has v running up, and `colors` are sRGB from 0 to 1, as mesh files have them."""
    source, faces, normals = _shaded(np.asarray(vertices, float), np.asarray(faces, np.int64))
    uv = None if uv is None or material.texture is None else uv[source, :2] * [1.0, -1.0] + [0, 1]
    colors = None if colors is None else np.clip(colors[source, :3].astype(float), 0, 1) ** 2.2
    return Surface(vertices[source].astype(float), faces, normals, material, uv, colors)


def _shaded(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns each new vertex's source, faces and normals."""
    spots, areas = welded(vertices)[0], face_normals(vertices, faces)
    smooth = np.sum([totals(corner, areas, len(vertices)) for corner in spots[faces].T], axis=0)
    smooth, flat = _direction(smooth)[spots], _direction(areas)
    creased = np.column_stack([np.einsum("fj,fj->f", smooth[corner], flat) < _CREASE for corner in faces.T])
    creased = (creased & flat.any(1, keepdims=True)).ravel()
    renumbered, first = numbered(np.where(creased, len(vertices) + np.arange(faces.size), faces.ravel()))
    source = faces.ravel()[first]
    normals = np.where(creased[first, None], flat[first // 3], smooth[source])
    return source, renumbered.reshape(-1, 3), np.where(normals.any(1, keepdims=True), normals, [0.0, 1.0, 0.0])


def _direction(vectors: np.ndarray) -> np.ndarray:
    """As `unit`, however short they are."""
    return np.asarray(vectors / np.maximum(np.sqrt(np.einsum("pj,pj->p", vectors, vectors)), 1e-300)[:, None])
