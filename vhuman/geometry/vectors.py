"""Vector arithmetic for kernels. Vectors are tuples, which stay in registers; frames are 4×4 arrays."""

from __future__ import annotations

import math

import numpy as np

from ..support.jit import inlined, leaf

Vec = tuple[float, float, float]

_TAYLOR = np.array([[(-1) ** k / math.factorial(2 * k + odd) for odd in (0, 1)] for k in range(8, -1, -1)])


@leaf
def row(array: np.ndarray, index: int) -> Vec:
    return float(array[index, 0]), float(array[index, 1]), float(array[index, 2])


@leaf
def put(array: np.ndarray, index: int, v: Vec) -> None:
    array[index, 0], array[index, 1], array[index, 2] = v


@leaf
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@leaf
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@leaf
def times(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@leaf
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@leaf
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@leaf
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@leaf
def direction(a: Vec) -> Vec:
    return times(a, 1.0 / max(length(a), 1e-12))


@leaf
def origin(frames: np.ndarray, k: int) -> Vec:
    return frames[k, 0, 3], frames[k, 1, 3], frames[k, 2, 3]


@inlined
def rotate(frames: np.ndarray, k: int, v: Vec) -> Vec:
    """A direction of frame k, seen from outside."""
    return (
        frames[k, 0, 0] * v[0] + frames[k, 0, 1] * v[1] + frames[k, 0, 2] * v[2],
        frames[k, 1, 0] * v[0] + frames[k, 1, 1] * v[1] + frames[k, 1, 2] * v[2],
        frames[k, 2, 0] * v[0] + frames[k, 2, 1] * v[1] + frames[k, 2, 2] * v[2],
    )


@leaf
def unrotate(frames: np.ndarray, k: int, v: Vec) -> Vec:
    """A direction from outside, seen in frame k."""
    return (
        frames[k, 0, 0] * v[0] + frames[k, 1, 0] * v[1] + frames[k, 2, 0] * v[2],
        frames[k, 0, 1] * v[0] + frames[k, 1, 1] * v[1] + frames[k, 2, 1] * v[2],
        frames[k, 0, 2] * v[0] + frames[k, 1, 2] * v[1] + frames[k, 2, 2] * v[2],
    )


@inlined
def place(frames: np.ndarray, k: int, point: Vec) -> Vec:
    """A point of frame k, seen from outside."""
    return add(rotate(frames, k, point), origin(frames, k))


@leaf
def set_frame(frames: np.ndarray, k: int, matrix: np.ndarray) -> None:
    for i in range(4):
        for j in range(4):
            frames[k, i, j] = matrix[i, j]


@inlined
def descend(frames: np.ndarray, parent: int, child: int, offset: Vec) -> None:
    """Set the child frame to the parent frame, moved by an offset in that frame."""
    position = place(frames, parent, offset)
    for i in range(3):
        frames[child, i, 0] = frames[parent, i, 0]
        frames[child, i, 1] = frames[parent, i, 1]
        frames[child, i, 2] = frames[parent, i, 2]
        frames[child, i, 3] = position[i]


@inlined
def cos_and_sin(angle: float) -> tuple[float, float]:
    """To 10⁻¹⁴, with no branch and no call: Taylor's series at a quarter of the angle, which is then doubled twice."""
    x = 0.25 * (angle - math.tau * np.rint(angle / math.tau))
    y, c, s = x * x, 0.0, 0.0
    for k in range(len(_TAYLOR)):
        c, s = c * y + _TAYLOR[k, 0], s * y + _TAYLOR[k, 1]
    c, s = 2.0 * c * c - 1.0, 2.0 * c * s * x
    return 2.0 * c * c - 1.0, 2.0 * c * s


@inlined
def spun(v: Vec, axis: Vec, c: float, s: float) -> Vec:
    """A row of a frame that is turned about one of its own unit axes, by the angle with that cosine and sine."""
    return add(add(times(v, c), times(cross(v, axis), s)), times(axis, dot(v, axis) * (1.0 - c)))


@inlined
def spin(frames: np.ndarray, k: int, axis: Vec, angle: float) -> None:
    """Turn frame k about one of its own unit axes."""
    if angle == 0.0:
        return
    c, s = cos_and_sin(angle)
    for i in range(3):
        v = (frames[k, i, 0], frames[k, i, 1], frames[k, i, 2])
        frames[k, i, 0], frames[k, i, 1], frames[k, i, 2] = spun(v, axis, c, s)
