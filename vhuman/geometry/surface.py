"""Triangles as they are drawn and exported."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from .transforms import unit


@dataclass(frozen=True, eq=False)
class Material:
    """The part of glTF's metallic-roughness model that the pictures use."""

    name: str = "plain"
    color: tuple[float, float, float] = (0.6, 0.6, 0.6)  # linear; multiplies the texture and the vertex colours
    roughness: float = 0.7
    metallic: float = 0.0
    texture: np.ndarray | None = None  # (rows, columns, 3 or 4) uint8, sRGB; row 0 is v = 0
    double_sided: bool = False


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one material, counter-clockwise from outside."""

    vertices: np.ndarray  # (V, 3) metres
    faces: np.ndarray  # (T, 3)
    normals: np.ndarray  # (V, 3) unit
    material: Material = field(default_factory=Material)
    uv: np.ndarray | None = None  # (V, 2), with v running down the image as in glTF
    colors: np.ndarray | None = None  # (V, 3) linear, 0 to 1


def transformed(surface: Surface, matrix: np.ndarray) -> Surface:
    """Apply any affine transform, a mirroring one too."""
    if np.array_equal(matrix, np.eye(4)):
        return surface
    linear = matrix[:3, :3]
    return replace(
        surface,
        vertices=surface.vertices @ linear.T + matrix[:3, 3],
        normals=unit(surface.normals @ np.linalg.pinv(linear)),
        faces=np.ascontiguousarray(surface.faces[:, :: -1 if np.linalg.det(linear) < 0 else 1]),
    )


def face_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Each triangle's normal, as long as the triangle's area."""
    a, b, c = vertices[faces].transpose(1, 0, 2)
    return np.asarray(np.cross(b - a, c - a) / 2)


def vertex_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Area-weighted unit normals. A vertex with no face points up."""
    normals = np.repeat(face_normals(vertices, faces), 3, axis=0)
    total = np.column_stack([np.bincount(faces.ravel(), normals[:, k], len(vertices)) for k in range(3)])
    size = np.abs(total).max(1, keepdims=True)
    return unit(np.where(size > 0, total / np.maximum(size, 1e-300), [0.0, 1.0, 0.0]))


def merged(surfaces: list[Surface]) -> tuple[np.ndarray, np.ndarray]:
    """The vertices and faces of several surfaces as one mesh."""
    starts = np.cumsum([0] + [len(surface.vertices) for surface in surfaces])
    faces = np.vstack([surface.faces + start for surface, start in zip(surfaces, starts, strict=False)])
    return np.vstack([surface.vertices for surface in surfaces]).astype(float), faces.astype(np.int64)


def scatter(vertices: np.ndarray, faces: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Spread points evenly over a mesh, the same each time. Returns their faces and barycentric weights."""
    area = np.cumsum(np.linalg.norm(face_normals(vertices, faces), axis=1))
    chosen = np.searchsorted(area, (np.arange(count) + 0.5) / count * area[-1])
    return chosen, np.random.default_rng(0).dirichlet([1, 1, 1], count)
