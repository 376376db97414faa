"""Two-bone IK over a whole clip at once, on whatever bones the file has."""

from __future__ import annotations

import numpy as np

from ...geometry.transforms import rigid, rotation, unit

_STRAIGHTEST = 0.992  # of a leg's length: beyond this a knee snaps


def about(turns: np.ndarray, pivots: np.ndarray) -> np.ndarray:
    """Transforms that rotate about points."""
    return rigid(turns, pivots - np.einsum("fij,fj->fi", turns, pivots))


def reach_of(hip: np.ndarray, knee: np.ndarray, ankle: np.ndarray) -> np.ndarray:
    """How far from its hip an ankle may be put. It may always be as far as the clip has it."""
    length = np.linalg.norm(knee - hip, axis=1) + np.linalg.norm(ankle - knee, axis=1)
    return np.asarray(np.maximum(_STRAIGHTEST * length, np.linalg.norm(ankle - hip, axis=1)))


def solve_leg(thigh: np.ndarray, knee: np.ndarray, ankle: np.ndarray, target: np.ndarray) -> list[np.ndarray]:
    """The transforms (F, 4, 4) to apply to the thigh and to the shin, whose matrices and joints these are.

    The knee bends about its own hinge, which is where the clip bends it on average. So it never flips when straight.
    """
    hip, axes = thigh[:, :3, 3], thigh[:, :3, :3]
    upper, lower = knee - hip, ankle - knee
    hinge = unit(axes @ np.einsum("fij,fi->j", axes, np.cross(upper, lower)))
    wanted = np.minimum(np.linalg.norm(target - hip, axis=1), reach_of(hip, knee, ankle))
    along = _dot(upper, hinge) * _dot(lower, hinge)
    cosine, sine = _dot(upper, lower) - along, _dot(np.cross(upper, lower), hinge)
    product = (wanted**2 - _dot(upper, upper) - _dot(lower, lower)) / 2 - along
    bend, now = np.arccos(np.clip(product / np.hypot(cosine, sine), -1, 1)), np.arctan2(sine, cosine)
    bend = np.where((now < 0) & (bend < 0.02 - now), -bend, bend)  # a knee that is bent backward may stay so
    bending = rotation(hinge * (bend - now)[:, None])
    leg, aim = upper + np.einsum("fij,fj->fi", bending, lower), target - hip
    axis = np.cross(leg, aim)
    swinging = about(rotation(unit(axis) * np.arctan2(np.linalg.norm(axis, axis=1), _dot(leg, aim))[:, None]), hip)
    return [swinging, swinging @ about(bending, knee)]


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("fi,fi->f", a, b))
