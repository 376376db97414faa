"""Small linear systems inside kernels, where a call to LAPACK would cost more than the arithmetic."""

from __future__ import annotations

import math

import numpy as np

from ..support.jit import inlined, leaf
from .vectors import Vec, add, cross, dot, sub, times

Mat = tuple[Vec, Vec, Vec]  # its rows
Blocks = tuple[Mat, Mat, Mat]  # A, B and D of a symmetric 6×6 matrix [[A, B], [Bᵀ, D]], which stays in registers


@leaf
def solve_positive(matrix: np.ndarray, vector: np.ndarray) -> None:
    """Replace `vector` by matrix⁻¹·vector. Reads the lower triangle, and leaves its Cholesky factor there."""
    size = len(vector)
    for j in range(size):  # by columns, whose entries do not wait for one another
        own, scale = matrix[j], 1.0
        for i in range(j, size, 4):  # four rows share each load, and the last may be repeated
            b, c, d = min(i + 1, size - 1), min(i + 2, size - 1), min(i + 3, size - 1)
            first, second, third, fourth = matrix[i], matrix[b], matrix[c], matrix[d]
            s, t, u, v = first[j], second[j], third[j], fourth[j]
            for k in range(j):
                s, t, u, v = (
                    s - first[k] * own[k],
                    t - second[k] * own[k],
                    u - third[k] * own[k],
                    v - fourth[k] * own[k],
                )
            if i == j:
                s = max(s, 1e-18)
                scale = 1.0 / math.sqrt(s)
            fourth[j], third[j], second[j], first[j] = v * scale, u * scale, t * scale, s * scale
        for k in range(j):
            vector[j] -= matrix[j, k] * vector[k]
        vector[j] *= scale
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            vector[i] -= matrix[k, i] * vector[k]
        vector[i] /= matrix[i, i]


@leaf
def damped(damping: float) -> Blocks:
    """That multiple of the identity."""
    zero, diagonal = (0.0, 0.0, 0.0), ((damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping))
    return diagonal, (zero, zero, zero), diagonal


@inlined
def with_outer(blocks: Blocks, upper: Vec, lower: Vec, weight: float) -> Blocks:
    """Plus weight·vvᵀ, for the vector v of those two halves."""
    u, v = times(upper, weight), times(lower, weight)
    return _plus_outer(blocks[0], u, upper), _plus_outer(blocks[1], u, lower), _plus_outer(blocks[2], v, lower)


@inlined
def solve_blocks(blocks: Blocks, upper: Vec, lower: Vec) -> tuple[Vec, Vec]:
    """The halves of matrix⁻¹·vector, by the Schur complement D − BᵀA⁻¹B. The matrix is positive definite."""
    a, b, d = _inverted(blocks[0]), blocks[1], blocks[2]
    c = _mixed(b, a[0]), _mixed(b, a[1]), _mixed(b, a[2])  # A⁻¹B
    for k in range(3):
        d = _plus_outer(d, times(b[k], -1.0), c[k])
    second = _mixed(_inverted(d), sub(lower, _mixed(c, upper)))
    return sub(_mixed(a, upper), (dot(c[0], second), dot(c[1], second), dot(c[2], second))), second


@inlined
def _plus_outer(m: Mat, u: Vec, v: Vec) -> Mat:
    return add(m[0], times(v, u[0])), add(m[1], times(v, u[1])), add(m[2], times(v, u[2]))


@inlined
def _mixed(m: Mat, shares: Vec) -> Vec:
    """mᵀ·shares."""
    return add(add(times(m[0], shares[0]), times(m[1], shares[1])), times(m[2], shares[2]))


@inlined
def _inverted(m: Mat) -> Mat:
    """Of a symmetric matrix."""
    first = cross(m[1], m[2])
    scale = 1.0 / dot(m[0], first)
    return times(first, scale), times(cross(m[2], m[0]), scale), times(cross(m[0], m[1]), scale)
