"""The points and faces with which a tool works."""

from __future__ import annotations

import numpy as np

from ..geometry.shape import Shape
from ..geometry.transforms import across, unit
from .ports.affordance import Affordance

_POINTS = 8000
_FACE = 0.002  # metres from the outermost point, within which others are on the same face


def head_of(shape: Shape, use: Affordance) -> tuple[np.ndarray, np.ndarray]:
    """Points on what is beyond the handle, or on its last centimetres if nothing is, and their normals."""
    points, normals = shape.samples(_POINTS)
    along = (points - use.neck) @ use.axis
    beyond = along > min(0.0, along.max() - 0.02)
    return points[beyond], normals[beyond]


def spread_of(shape: Shape, use: Affordance) -> np.ndarray:
    """The way across the handle in which the head is widest."""
    points = head_of(shape, use)[0]
    aside = points - np.outer(points @ use.axis, use.axis)
    return across(np.linalg.svd(aside - aside.mean(0), full_matrices=False)[2][0], use.axis)


def face_of(shape: Shape, use: Affordance, way: np.ndarray) -> np.ndarray:
    """The middle of the head's outermost part that way: a hammer's face, or a blade's edge."""
    points = head_of(shape, use)[0]
    out = points @ way
    face = points[out > out.max() - _FACE]
    return np.asarray(
        face[np.linalg.norm(face - face.mean(0), axis=1).argmin()] if np.ptp(face @ use.axis) > 0.04 else face.mean(0)
    )


def bit_of(shape: Shape, use: Affordance, held_at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The point of a screwdriver or a key, and the way to it. Without a handle, it is the end away from the hand."""
    if use.length:
        return use.tip, unit(use.tip - use.butt)
    points = shape.samples(_POINTS)[0]
    axis = np.linalg.svd(points - points.mean(0), full_matrices=False)[2][0]
    axis = axis * np.sign((shape.bounds.mean(0) - held_at) @ axis)
    return points[points @ axis > (points @ axis).max() - _FACE].mean(0), axis
