"""Can frictional contacts balance a load, and how hard must they press?

Each contact's friction cone is a few edge wrenches, the columns of W. The forces f ≥ 0 that minimise
|f|² + |W f − load|² / ε are f = max(0, Wᵀy), where y maximises load·y − ½|max(0, Wᵀy)|² − ½ε|y|².
That has six unknowns however many contacts there are, and Newton's method finds them in a few steps.
"""

from __future__ import annotations

import math

import numpy as np

from ..geometry.linear import solve_positive
from ..geometry.vectors import Vec, add, cross, direction, row, sub, times
from ..support.jit import kernel, leaf

FRICTION = 0.7  # dry skin on most things is between 0.5 and 1
SURE_FRICTION = 0.5  # what a grasp that has a margin gets by with
LEVER = 0.05  # metres by which torques are divided
EDGES = 6


@leaf
def add_cone(wrenches: np.ndarray, count: int, arm: Vec, push: Vec, patch: float, friction: float) -> int:
    """Write a contact's edges after the first `count`. It is at `arm` from the centre of mass, `patch` in radius."""
    u = direction(cross(push, (1.0, 0.0, 0.0) if abs(push[1]) > 0.9 else (0.0, 1.0, 0.0)))
    v = cross(push, u)
    for k in range(EDGES):
        turn = 2.0 * math.pi * k / EDGES
        force = add(push, times(add(times(u, math.sin(turn)), times(v, math.cos(turn))), friction))
        torque = add(cross(arm, force), times(push, friction * patch * (1 - 2 * (k % 2))))
        for i in range(3):
            wrenches[count + k, i], wrenches[count + k, 3 + i] = force[i], torque[i] / LEVER
    return count + EDGES


@leaf
def _dual(wrenches: np.ndarray, load: np.ndarray, y: np.ndarray, give: float) -> tuple[float, float]:
    value, total = 0.0, 0.0
    for i in range(6):
        value += (load[i] - 0.5 * give * y[i]) * y[i]
    for w in range(len(wrenches)):
        force = 0.0
        for i in range(6):
            force += wrenches[w, i] * y[i]
        if force > 0.0:
            value, total = value - 0.5 * force * force, total + force
    return value, total


@leaf
def balance(wrenches: np.ndarray, load: np.ndarray, give: float, steps: int, work: np.ndarray) -> tuple[float, float]:
    """The sum of the normal forces, and the size of what they leave unbalanced.

    `give` is ε. `work` is (9, 6); its last row is y, and seeds the next call.
    """
    matrix, step, trial, y = work[:6], work[6], work[7], work[8]
    value, total = _dual(wrenches, load, y, give)
    for _ in range(steps):
        for i in range(6):
            step[i] = load[i] - give * y[i]
            for j in range(i + 1):
                matrix[i, j] = give if i == j else 0.0
        for w in range(len(wrenches)):
            force = 0.0
            for i in range(6):
                force += wrenches[w, i] * y[i]
            if force >= 0.0:
                for i in range(6):
                    step[i] -= force * wrenches[w, i]
                    for j in range(i + 1):
                        matrix[i, j] += wrenches[w, i] * wrenches[w, j]
        solve_positive(matrix, step)
        share, gain = 1.0, -1.0
        while gain < 0.0 and share > 1e-9:
            for i in range(6):
                trial[i] = y[i] + share * step[i]
            trial_value, trial_total = _dual(wrenches, load, trial, give)
            gain, share = trial_value - value, share / 4
        if gain < 0.0:
            break
        value, total = trial_value, trial_total
        for i in range(6):
            y[i] = trial[i]
        if share == 0.25 and gain < give * value:
            break
    left = 0.0
    for i in range(6):
        left += (give * y[i]) ** 2
    return total, math.sqrt(left)


@kernel
def squeeze(
    points: np.ndarray, pushes: np.ndarray, centre: np.ndarray, pull: np.ndarray, friction: float = FRICTION
) -> float:
    """The total normal force with which point contacts resist a unit pull through the centre, or infinity."""
    wrenches, count = np.empty((EDGES * len(points), 6)), 0
    for k in range(len(points)):
        count = add_cone(
            wrenches, count, sub(row(points, k), (centre[0], centre[1], centre[2])), row(pushes, k), 0.0, friction
        )
    load, work = np.zeros(6), np.zeros((9, 6))
    load[0], load[1], load[2] = -pull[0], -pull[1], -pull[2]
    total = left = math.inf
    for give in (1e-2, 1e-4, 1e-6):
        total, left = balance(wrenches, load, give, 60, work)
    return total if left < 1e-3 else math.inf
