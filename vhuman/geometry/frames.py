"""Rigid transforms inside kernels. Each is one of a stack of 4×4 arrays, and only its top three rows are kept."""

from __future__ import annotations

import numpy as np

from ..support.jit import leaf
from .vectors import Vec, origin, place, rotate, sub, unrotate


@leaf
def set_origin(frames: np.ndarray, k: int, position: Vec) -> None:
    frames[k, 0, 3], frames[k, 1, 3], frames[k, 2, 3] = position


@leaf
def unplace(frames: np.ndarray, k: int, point: Vec) -> Vec:
    """A point from outside, seen in frame k."""
    return unrotate(frames, k, sub(point, origin(frames, k)))


@leaf
def displace(frames: np.ndarray, k: int, was: int, now: int) -> None:
    """Take frame k along with one that has gone from `was` to `now`."""
    set_origin(frames, k, place(frames, now, unplace(frames, was, origin(frames, k))))
    for c in range(3):
        axis = rotate(frames, now, unrotate(frames, was, (frames[k, 0, c], frames[k, 1, c], frames[k, 2, c])))
        frames[k, 0, c], frames[k, 1, c], frames[k, 2, c] = axis
