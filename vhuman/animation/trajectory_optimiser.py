"""The optimiser behind a route: it bends a Bézier curve of joint angles until the limb is clear.

Levenberg-Marquardt on the inner control points, for the sum of three squares: the wrist's distance from a guide,
each sphere's intrusion into its margin, and the curve's bending in units of effort.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..geometry.linear import solve_positive
from ..geometry.solids import Solids, distance_to, outward
from ..geometry.vectors import Vec, direction, dot, length, origin, row, sub
from ..support.jit import kernel, leaf
from .chain import pose_chain, velocity
from .clearance import from_trunk, place_spheres
from .ik import turn_to

_AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


class Problem(NamedTuple):
    hinges: np.ndarray
    bases: np.ndarray  # (K, 4, 4)
    under: np.ndarray  # (K, n) angles that the curve is added to
    limits: np.ndarray  # (C, n, 2) of the control points
    stiffness: np.ndarray  # (n,) weight of bending each hinge's curve; 0 for a hinge that is not to be changed
    basis: np.ndarray  # (K, C) each control point's share in each sample
    guide: np.ndarray  # (K, 4, 4) wrist frames
    pull: np.ndarray  # (K, 2) weights of the guide's position and orientation
    spheres: np.ndarray  # (K, S, 5)
    trunk: int
    upper: int
    margins: np.ndarray  # (K, S, 2) room wanted from solids, and from the trunk
    nearby: np.ndarray  # room for a list of solids
    push: float  # weight of intrusion


@leaf
def _add_residual(
    hinges: np.ndarray,
    frames: np.ndarray,
    first: int,
    end: int,
    point: Vec,
    way: Vec,
    angular: bool,
    short: float,
    weight: float,
    sums: np.ndarray,
) -> float:
    """A point, moved by hinges `first` to `end`, falls `short` along `way`. `sums` holds JᵀJ, Jᵀr and a spare row."""
    count = sums.shape[1]
    for i in range(first, end):
        linear, turning = velocity(hinges, frames, i, point)
        sums[count + 1, i] = dot(turning if angular else linear, way) * weight
        sums[count, i] += sums[count + 1, i] * short * weight
        for j in range(first, i + 1):
            sums[i, j] += sums[count + 1, i] * sums[count + 1, j]
    return (short * weight) ** 2


@leaf
def _gather(problem: Problem, solids: Solids, k: int, placed: np.ndarray, first: int) -> int:
    """List the solids within reach of the run of spheres, from `first` on, that one frame carries."""
    spheres, reach, count, middle = problem.spheres[k], 0.0, 0, row(placed, first)
    for s in range(first, len(placed)):
        if spheres[s, 4] != spheres[first, 4]:
            break
        reach = max(reach, length(sub(row(placed, s), middle)) + placed[s, 3] + problem.margins[k, s, 0])
    for solid in range(len(solids.table)):
        if distance_to(solids, solid, middle) < reach + 0.005:
            problem.nearby[count], count = solid, count + 1
    return count


@leaf
def _sample_cost(
    problem: Problem, solids: Solids, k: int, frames: np.ndarray, placed: np.ndarray, sums: np.ndarray
) -> float:
    hinges, spheres, count = problem.hinges, problem.spheres[k], sums.shape[1]
    tip, target, cost = origin(frames, count + 1), problem.guide[k], 0.0
    gap, turn = sub(origin(problem.guide, k), tip), turn_to(frames, count + 1, target)
    for i in range(3):
        cost += _add_residual(hinges, frames, 0, count, tip, _AXES[i], False, gap[i], problem.pull[k, 0], sums)
        cost += _add_residual(hinges, frames, 0, count, tip, _AXES[i], True, turn[i], problem.pull[k, 1], sums)
    if problem.push == 0.0:
        return cost
    place_spheres(frames, spheres, placed)
    frame, nearby = -1, 0
    for s in range(len(placed)):
        p, end = row(placed, s), min(int(spheres[s, 4]), count)
        if int(spheres[s, 4]) != frame:
            frame, nearby = int(spheres[s, 4]), _gather(problem, solids, k, placed, s)
        distance, which = math.inf, -1
        for n in range(nearby):
            own = distance_to(solids, problem.nearby[n], p)
            if own < distance:
                distance, which = own, problem.nearby[n]
        short = problem.margins[k, s, 0] + placed[s, 3] - distance
        if short > 0.0:
            cost += _add_residual(
                hinges, frames, 0, end, p, outward(solids, which, p), False, short, problem.push, sums
            )
        if s >= problem.upper:
            distance, which = from_trunk(placed, problem.trunk, p)
            short = problem.margins[k, s, 1] + placed[s, 3] - distance
            if short > 0.0:
                first, away = int(spheres[which, 4]), direction(sub(p, row(placed, which)))
                cost += _add_residual(hinges, frames, first, end, p, away, False, short, problem.push, sums)
    return cost


@kernel
def _linearise(problem: Problem, solids: Solids, control: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The cost, and the lower triangle of JᵀJ and Jᵀr, over all control points."""
    points, count = control.shape
    matrix, slope, cost = np.zeros((points * count, points * count)), np.zeros(points * count), 0.0
    frames, placed = np.zeros((count + 2, 4, 4)), np.empty((problem.spheres.shape[1], 4))
    for k in range(len(problem.basis)):
        angles, sums, shares = problem.under[k].copy(), np.zeros((count + 2, count)), problem.basis[k]
        for c in range(points):
            for i in range(count):
                angles[i] += shares[c] * control[c, i]
        pose_chain(problem.hinges, frames, problem.bases[k], angles)
        cost += _sample_cost(problem, solids, k, frames, placed, sums)
        for c in range(1, points - 1):
            for i in range(count):
                slope[c * count + i] += shares[c] * sums[count, i]
                for d in range(1, c + 1):
                    for j in range(count):
                        matrix[c * count + i, d * count + j] += shares[c] * shares[d] * sums[max(i, j), min(i, j)]
    stencil = (1.0, -2.0, 1.0)
    for c in range(points - 2):
        for i in range(count):
            weight, bend = problem.stiffness[i] ** 2, control[c, i] - 2 * control[c + 1, i] + control[c + 2, i]
            cost += weight * bend * bend
            for a in range(3):
                slope[(c + a) * count + i] -= weight * stencil[a] * bend
                for b in range(a + 1):
                    matrix[(c + a) * count + i, (c + b) * count + i] += weight * stencil[a] * stencil[b]
    return cost, matrix, slope


@kernel
def bend(problem: Problem, solids: Solids, start: np.ndarray, rounds: int) -> np.ndarray:
    """Improved control points, (C, n). The first and the last stay, and all keep within the limits."""
    points, count = start.shape
    limits = problem.limits
    control, damping = start.copy(), 1.0
    cost, matrix, slope = _linearise(problem, solids, control)
    for _ in range(rounds):
        system, step = matrix.copy(), slope.copy()
        for c in range(points):
            for i in range(count):
                v = c * count + i
                stuck = control[c, i] <= limits[c, i, 0] if slope[v] < 0.0 else control[c, i] >= limits[c, i, 1]
                fixed = stuck or c == 0 or c == points - 1 or problem.stiffness[i] == 0.0
                system[v, v] += 1e18 if fixed else damping * problem.stiffness[i] ** 2
        solve_positive(system, step)
        trial = control.copy()
        for c in range(1, points - 1):
            for i in range(count):
                low, high = min(limits[c, i, 0], control[c, i]), max(limits[c, i, 1], control[c, i])
                if problem.stiffness[i] > 0.0:
                    trial[c, i] = min(max(control[c, i] + step[c * count + i], low), high)
        trial_cost, trial_matrix, trial_slope = _linearise(problem, solids, trial)
        if trial_cost < cost:
            settled = trial_cost > 0.998 * cost
            control, cost, matrix, slope, damping = trial, trial_cost, trial_matrix, trial_slope, damping / 3
            if settled:
                break
        else:
            damping = max(5 * damping, 1.0)
            if not math.isfinite(trial_cost) or damping > 1e7:
                break
    return control
