"""Rotations as three angles about a joint's axes."""

from __future__ import annotations

from functools import reduce

import numpy as np

from ..geometry.transforms import rotation
from .rotations import angle_about

_LOCKED = 1e-4  # the sine between the outer and the inner axis, below which only their sum is known
_HOMING = 1.0  # how much a squared radian beyond the usual range counts, beside a radian from the frame before
_WOUND = np.pi  # beyond the usual range


def turns_of(axes: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """The rotations of angles (..., k) about axes (..., k, 3), outermost first."""
    return np.asarray(reduce(np.matmul, np.moveaxis(rotation(axes * angles[..., None]), -3, 0)))


def angles_about(axes: np.ndarray, turns: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Angles (F, J, 3) of rotations (F, J, 3, 3) about axes (J, 3, 3), whose `usual` ranges are (J, 3, 2).

    The middle axis b is at right angles to the others, a and c. Since a·Rc = cos β (a·c) + sin β a·(b × c),
    there are two middle angles β. Each frame takes the solution that is nearer to the frame before,
    so the angles are continuous, unless that would leave them wound far beyond their ranges. An arm that circles the
    gimbal's pole gains a whole turn of twist, and would stay wrung by it.
    """
    a, b, c = axes.transpose(1, 0, 2)
    inner, probe = np.einsum("fjik,jk->fji", turns, c), np.einsum("fjki,jk->fji", turns, a)
    sine, cosine = np.linalg.norm(np.cross(a, inner), axis=-1), (a * inner).sum(-1)
    phase = np.arctan2((a * np.cross(b, c)).sum(-1), (a * c).sum(-1))
    solutions = []
    for sign in (-1, 1):
        middle = phase + sign * np.arctan2(sine, cosine)
        bend = rotation(b * middle[..., None])
        outer = angle_about(a, np.einsum("fjik,jk->fji", bend, c), inner)
        solutions.append(np.stack([outer, middle, angle_about(c, probe, np.einsum("fjki,jk->fji", bend, a))], -1))
    both, joints = np.stack(solutions, axis=1), np.arange(len(axes))

    angles, last = np.empty(turns.shape[:3]), np.zeros((len(axes), 3))
    for frame, choices in enumerate(both):
        for joint in np.flatnonzero(sine[frame] < _LOCKED):
            choices[:, joint, 0] = last[joint, 0]
            rest = turns_of(axes[joint, :2], choices[0, joint, :2]).T @ turns[frame, joint]
            choices[:, joint, 2] = angle_about(c[joint], b[joint], rest @ b[joint])
        choices = last + (choices - last + np.pi) % (2 * np.pi) - np.pi
        excess = choices - np.clip(choices, usual[..., 0], usual[..., 1])
        choices -= 2 * np.pi * np.sign(excess) * (np.abs(excess) > _WOUND)
        excess = choices - np.clip(choices, usual[..., 0], usual[..., 1])
        cost = (
            np.abs(choices - last).sum(-1) * (frame > 0)
            + _HOMING * (excess**2).sum(-1)
            + 1e-3 * np.abs(choices).sum(-1)
        )
        angles[frame] = last = choices[cost.argmin(0), joints]
    return angles
