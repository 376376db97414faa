"""Geomview's OFF: the vertices and the polygons. trimesh would make a fan of each."""

from __future__ import annotations

import re

import numpy as np

from .mesh_materials import UNPAINTED
from .normals import shaded_surface
from .polygons import triangulated
from .surface import Surface


def read_off(data: bytes) -> list[Surface]:
    """Raises ValueError if it is damaged."""
    _, keyword, body = re.sub(rb"#[^\n]*", b"", data).partition(b"OFF")  # ModelNet leaves no space after it
    lines = [line for line in body.splitlines() if line.strip()]
    if not keyword or not lines:
        raise ValueError("it does not start with OFF and its counts")
    vertex_count, face_count = map(int, lines[0].split()[:2])
    if len(lines) <= vertex_count + face_count:
        raise ValueError(f"it has fewer than its {vertex_count} vertices and {face_count} faces")
    if min(vertex_count, face_count) < 1:
        return []
    vertices = np.loadtxt(lines[1 : 1 + vertex_count], usecols=(0, 1, 2), ndmin=2)
    rows = [line.split() for line in lines[1 + vertex_count :][:face_count]]
    sizes = np.array([int(row[0]) for row in rows])
    indices = np.array([int(word) for row in rows for word in row[1 : 1 + int(row[0])]])
    if len(indices) != sizes.sum() or indices.min() < 0 or indices.max() >= vertex_count:
        raise ValueError("a face lacks a corner, or uses a vertex that does not exist")
    faces = indices[triangulated(vertices[indices], np.cumsum(sizes) - sizes, sizes)[0]]
    return [shaded_surface(vertices, faces, UNPAINTED, None, None)] if len(faces) else []
