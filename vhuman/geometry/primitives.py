"""Boxes, spheres, and upright cylinders and capsules, as meshes."""

from __future__ import annotations

import numpy as np

from .shape import Form, Shape
from .surface import Material, Surface
from .transforms import unit

_AROUND = 64  # facets; a 10 cm ball is then within 0.1 mm of round


def primitive(form: Form, half: np.ndarray, material: Material) -> Shape:
    """A shape centred on the origin. `half` is half its size along each axis."""
    if form == "box":
        vertices, faces, normals = _box()
    elif form == "sphere":
        latitude = np.linspace(-np.pi / 2, np.pi / 2, _AROUND // 2 + 1)
        outline = np.column_stack([np.cos(latitude).round(12), np.sin(latitude)])
        vertices, faces, normals = _lathe(outline, outline)
    else:
        outline = np.array([[0, -1], [1, -1], [1, -1], [1, 1], [1, 1], [0, 1]], float)
        vertices, faces, normals = _lathe(outline, np.repeat([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]], 2, axis=0))
    return Shape((Surface(vertices * half, faces, unit(normals / half), material),), form)


def capsule(radius: float, half_length: float, material: Material) -> Shape:
    """An upright cylinder of twice `half_length`, with half a ball added at each end."""
    latitude = np.linspace(0, np.pi / 2, _AROUND // 4 + 1)
    dome = np.column_stack([np.cos(latitude).round(12), np.sin(latitude)])
    outward = np.vstack([dome[::-1] * [1, -1], dome])
    centres = np.repeat([[0, -half_length], [0, half_length]], len(dome), 0)
    vertices, faces, normals = _lathe(centres + radius * outward, outward)
    return Shape((Surface(vertices, faces, normals, material),))


def _box() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    normals = np.vstack([np.eye(3), -np.eye(3)])
    u = np.roll(normals, 1, axis=1)
    v = np.cross(normals, u)
    vertices = np.stack([normals - u - v, normals + u - v, normals + u + v, normals - u + v], 1).reshape(-1, 3)
    faces = (4 * np.arange(6)[:, None, None] + [[0, 1, 2], [0, 2, 3]]).reshape(-1, 3)
    return vertices, faces, np.repeat(normals, 4, axis=0)


def _lathe(outline: np.ndarray, normals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Turn an outline of (radius, height) points, listed from the bottom up, about Y."""
    turn = np.linspace(0, 2 * np.pi, _AROUND, endpoint=False)
    ring = np.column_stack([np.sin(turn), np.ones(_AROUND), np.cos(turn)])
    vertices, directions = ((points[:, None, [0, 1, 0]] * ring).reshape(-1, 3) for points in (outline, normals))
    here, following = np.arange(_AROUND), np.roll(np.arange(_AROUND), -1)
    faces = []
    for level in np.flatnonzero(np.diff(outline, axis=0).any(1)):
        below, above = level * _AROUND, (level + 1) * _AROUND
        if outline[level, 0]:
            faces.append(np.column_stack([below + here, below + following, above + following]))
        if outline[level + 1, 0]:
            faces.append(np.column_stack([below + here, above + following, above + here]))
    return vertices, np.vstack(faces), directions
