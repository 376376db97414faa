"""Filling a sampled surface with spheres."""

from __future__ import annotations

import numpy as np

from ..support.jit import kernel
from .vectors import dot, length, row, sub, times


@kernel
def inscribed(points: np.ndarray, normals: np.ndarray, slack: float, largest: float) -> np.ndarray:
    """For each sample, the largest ball that touches it from inside and passes no other by more than `slack`.

    With v from the sample to another and n its normal, that is r = min (|v|² − slack²) / 2(−v·n − slack).
    Returns rows of centre and radius.
    """
    balls = np.empty((len(points), 4))
    for i in range(len(points)):
        p, n, radius = row(points, i), row(normals, i), largest
        for j in range(len(points)):
            v = sub(row(points, j), p)
            depth = -dot(v, n) - slack
            if depth > 0.0 and dot(v, v) - slack * slack < 2.0 * depth * radius:
                radius = (dot(v, v) - slack * slack) / (2.0 * depth)
        balls[i, 0], balls[i, 1], balls[i, 2] = sub(p, times(n, radius))
        balls[i, 3] = radius
    return balls


@kernel
def cover(points: np.ndarray, balls: np.ndarray, tolerance: float, most: int) -> np.ndarray:
    """Choose up to `most` balls, greedily, until nearly every point is within `tolerance` of one."""
    excess = np.empty((len(balls), len(points)))  # the squared gap, beyond half the tolerance
    for b in range(len(balls)):
        for p in range(len(points)):
            excess[b, p] = max(length(sub(row(points, p), row(balls, b))) - balls[b, 3] - tolerance / 2, 0.0) ** 2
    left, chosen = np.full(len(points), (10 * tolerance) ** 2), np.empty(most, np.int64)
    for count in range(most):
        best_gain, uncovered = 0.0, 0
        for b in range(len(balls)):
            gain = 0.0
            for p in range(len(points)):
                gain += max(left[p] - excess[b, p], 0.0)
            if gain > best_gain:
                best_gain, chosen[count] = gain, b
        if best_gain == 0.0:
            return chosen[:count]
        for p in range(len(points)):
            left[p] = min(left[p], excess[chosen[count], p])
            uncovered += left[p] > (tolerance / 2) ** 2
        if uncovered <= len(points) // 100:
            return chosen[: count + 1]
    return chosen
