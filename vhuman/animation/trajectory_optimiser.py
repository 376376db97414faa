"""The trajectory optimiser: it bends a Bézier curve of configurations until its constraints are met best.

Levenberg-Marquardt on the inner control points, for the sum of the constraints' squared errors at the samples and of
the curve's bending. A configuration is any set of the body's hinges, and may have the root's place among them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from ..geometry.linear import solve_positive
from ..support.jit import kernel, leaf
from ..support.jobs import pause
from .limb import Limb

CONTROL_POINTS = 8
SAMPLES = np.linspace(0, 1, 22)[1:-1]  # of a curve's parameter, at which the constraints apply
_STIFFNESS = 1.6  # the weight of bending, for one unit of a hinge's effort
_SETTLED = 0.98  # a step that leaves more than this share of the cost is the last
_MOST_DAMPING = 1e7


def bezier(u: np.ndarray, count: int = CONTROL_POINTS) -> np.ndarray:
    """Each control point's share at each value of the parameter."""
    return np.asarray(np.vander(u.ravel(), count).reshape(*u.shape, count) @ _bernstein(count))


@cache
def _bernstein(count: int) -> np.ndarray:
    """A column for each basis polynomial, with its coefficients from the highest power down."""
    rows = [[comb(count - 1, p) * comb(p, c) * (-1) ** (p + c) for c in range(count)] for p in range(count)]
    return np.array(rows[::-1], float)


_BASIS = bezier(SAMPLES)
_NEAREST = np.linspace(0, len(SAMPLES) - 1, CONTROL_POINTS).round().astype(int)  # the sample at each control point


class Residuals(NamedTuple):
    """A row for each error."""

    samples: np.ndarray  # (R,) at which it arises
    errors: np.ndarray  # (R,) weighted
    jacobian: np.ndarray  # (R, N) by the configuration of that sample


class Constraint(ABC):
    """Something that is wanted of each sample of a movement."""

    @abstractmethod
    def linearise(self, configurations: np.ndarray) -> Residuals:
        """The errors and their Jacobian, for (K, N) configurations."""


@dataclass(frozen=True, eq=False)
class Curve:
    """What a curve of N hinges may be."""

    limits: np.ndarray  # (N, 2)
    stiffness: np.ndarray  # (N,) the weight of bending; 0 for a hinge that is not to be changed
    under: np.ndarray | None = None  # (K, N) a movement that the curve is added to

    @staticmethod
    def of(limb: Limb, under: np.ndarray | None = None) -> Curve:
        return Curve(limb.chain.limits, limb.free * _STIFFNESS / limb.give, under)

    def joined(self, other: Curve, hinges: np.ndarray) -> Curve:
        """With those hinges of another after its own."""
        return Curve(np.vstack([self.limits, other.limits[hinges]]), np.r_[self.stiffness, other.stiffness[hinges]])


def optimise(
    curve: Curve, control: np.ndarray, constraints: Sequence[Constraint], rounds: int = 25, settled: float = _SETTLED
) -> np.ndarray:
    """Improved control points, (C, N). The first and the last stay, and all keep within the limits."""
    under = np.zeros((len(SAMPLES), control.shape[1])) if curve.under is None else curve.under
    limits, free = np.ascontiguousarray(curve.limits - under[_NEAREST, :, None]), np.flatnonzero(curve.stiffness)

    def linearise(control: np.ndarray) -> tuple[float, np.ndarray]:
        configurations, sums = under + _BASIS @ control, np.zeros((len(SAMPLES), len(free) + 1, len(free)))
        cost = sum(_accumulate(*constraint.linearise(configurations), free, sums) for constraint in constraints)
        return cost + _bending(control, curve.stiffness), sums

    control, damping = np.array(control, order="C"), 1.0
    cost, sums = linearise(control)
    for _ in range(rounds):
        pause()
        trial = _step(_BASIS, sums, control, free, curve.stiffness, limits, damping)
        trial_cost, trial_sums = linearise(trial)
        if trial_cost < cost:
            is_settled = trial_cost > settled * cost
            control, cost, sums, damping = trial, trial_cost, trial_sums, damping / 3
            if is_settled:
                break
        elif (damping := max(5 * damping, 1.0)) > _MOST_DAMPING or not np.isfinite(trial_cost):
            break
    return control


@kernel
def _accumulate(
    samples: np.ndarray, errors: np.ndarray, jacobian: np.ndarray, free: np.ndarray, sums: np.ndarray
) -> float:
    """Add to each sample's lower triangle of JᵀJ and, in its last row, Jᵀe. Returns eᵀe."""
    cost, rates = 0.0, np.empty(len(free))
    for r in range(len(samples)):
        cost, own = cost + errors[r] * errors[r], sums[samples[r]]
        for i in range(len(free)):
            rates[i] = rate = jacobian[r, free[i]]
            own[len(free), i] += rate * errors[r]
            for j in range(i + 1):
                own[i, j] += rate * rates[j]
    return cost


@leaf
def _bending(control: np.ndarray, stiffness: np.ndarray) -> float:
    cost = 0.0
    for c in range(len(control) - 2):
        for i in range(len(stiffness)):
            cost += (stiffness[i] * (control[c, i] - 2 * control[c + 1, i] + control[c + 2, i])) ** 2
    return cost


@kernel
def _step(
    basis: np.ndarray,
    sums: np.ndarray,
    control: np.ndarray,
    free: np.ndarray,
    stiffness: np.ndarray,
    limits: np.ndarray,
    damping: float,
) -> np.ndarray:
    """One damped step. The unknowns are the free hinges of each inner control point, in turn."""
    inner, count = len(control) - 2, len(free)
    matrix, step = np.zeros((inner * count, inner * count)), np.zeros(inner * count)
    block, flat = np.empty(count * (count + 1)), sums.reshape(len(sums), -1)
    for c in range(inner):
        for d in range(c + 1):
            block[:] = 0.0
            for k in range(len(basis)):
                share = basis[k, c + 1] * basis[k, d + 1]
                for entry in range(len(block)):
                    block[entry] += share * flat[k, entry]
            for i in range(count):
                for j in range(count):
                    matrix[c * count + i, d * count + j] = block[max(i, j) * count + min(i, j)]
        for k in range(len(basis)):
            for i in range(count):
                step[c * count + i] -= basis[k, c + 1] * sums[k, count, i]
    stencil = (1.0, -2.0, 1.0)
    for i in range(count):
        hinge, weight = free[i], stiffness[free[i]] ** 2
        for c in range(inner):  # the bend at each inner point involves its two neighbours
            bend = control[c, hinge] - 2 * control[c + 1, hinge] + control[c + 2, hinge]
            for a in range(max(0, 1 - c), min(3, inner + 1 - c)):
                step[(c + a - 1) * count + i] -= weight * stencil[a] * bend
                for b in range(max(0, 1 - c), a + 1):
                    matrix[(c + a - 1) * count + i, (c + b - 1) * count + i] += weight * stencil[a] * stencil[b]
        for c in range(inner):
            v, angle = c * count + i, control[c + 1, hinge]
            is_stuck = angle <= limits[c + 1, hinge, 0] if step[v] < 0.0 else angle >= limits[c + 1, hinge, 1]
            matrix[v, v] += 1e18 if is_stuck else damping * weight
    solve_positive(matrix, step)
    trial = control.copy()
    for c in range(1, inner + 1):
        for i in range(count):
            angle = control[c, free[i]]
            low, high = min(limits[c, free[i], 0], angle), max(limits[c, free[i], 1], angle)
            trial[c, free[i]] = min(max(angle + step[(c - 1) * count + i], low), high)
    return trial
