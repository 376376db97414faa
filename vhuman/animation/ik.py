"""Inverse kinematics with limits, on a chain of any length: damped least squares, compiled.

With e the error, J the Jacobian and W the hinges' mobility, a step is

    Δq = z + W Jᵀ (J W Jᵀ + λI)⁻¹ (e − J z),    λ = ½|e|² + 10⁻⁵  (Sugihara 2011)

where z pulls toward a preferred posture. Only the part of z that leaves the tip alone survives, so the steps
settle where Σ (q − preferred)² / W is least. A hinge that pushes on its limit is dropped, and the step solved again.
"""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..geometry.linear import damped, solve_blocks, with_outer
from ..geometry.vectors import Vec, dot, length, origin, row, sub, times
from ..support.jit import kernel, leaf
from .chain import LIMITS, Chain, pose_chain, velocity

LEVER = 0.25  # metres that a radian of the tip's turn counts for
_LONGEST_STEP = 1.0  # radians


class Solution(NamedTuple):
    angles: np.ndarray
    reached: bool
    miss: float  # metres


def solve(
    chain: Chain,
    base: np.ndarray,
    target: np.ndarray,
    start: np.ndarray,
    *,
    mobility: np.ndarray | None = None,
    preferred: np.ndarray | None = None,
    orient: bool = True,
    restarts: int = 0,
    tolerance: tuple[float, float] = (1e-4, 1e-3),
) -> Solution:
    """Put the chain's tip on a target frame, or as near to it as it gets.

    A hinge whose `mobility` is 0 stays at `start`. With `preferred`, the result is the most comfortable one
    near `start`. `restarts` allows that many more tries from random angles, the same each time. `tolerance` is
    in metres and radians.
    """
    angles = start.astype(float)
    weights = _all_free(len(angles)) if mobility is None else mobility
    easing, wanted = (0, angles) if preferred is None else (14, preferred)
    lever = LEVER if orient else 0.0
    base, target = (base if base.flags.carray else base.copy()), (target if target.flags.carray else target.copy())
    reached, miss = _solve(chain.hinges, base, target, angles, weights, wanted, easing, lever, restarts, *tolerance)
    return tuple.__new__(Solution, (angles, reached, miss))  # its own constructor would add a tenth to the time


@cache
def _all_free(count: int) -> np.ndarray:
    return np.ones(count)


@leaf
def turn_to(frames: np.ndarray, k: int, target: np.ndarray) -> Vec:
    """The rotation vector that takes frame k to the target's orientation."""
    x = y = z = trace = 0.0
    for c in range(3):
        x += frames[k, 1, c] * target[2, c] - frames[k, 2, c] * target[1, c]
        y += frames[k, 2, c] * target[0, c] - frames[k, 0, c] * target[2, c]
        z += frames[k, 0, c] * target[1, c] - frames[k, 1, c] * target[0, c]
        trace += frames[k, 0, c] * target[0, c] + frames[k, 1, c] * target[1, c] + frames[k, 2, c] * target[2, c]
    sine = length((x, y, z))
    if sine < 1e-9:  # no turn, or half a turn, which any nudge makes an ordinary one
        return (0.0, 0.0, 0.0) if trace > 0.0 else (1.8, 1.8, 1.8)
    return times((x, y, z), math.atan2(sine, trace - 1.0) / sine)


@kernel
def workspace(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The frames and the scratch array that `descend_to` takes."""
    return np.zeros((count + 2, 4, 4)), np.empty((count, 9))


@leaf
def _step(hinges: np.ndarray, angles: np.ndarray, work: np.ndarray, gap: Vec, turn: Vec, damping: float) -> None:
    """A row of `work` holds a hinge's column of J, its W and its z. `gap` and `turn` are e."""
    for _ in range(len(angles)):
        matrix, push, twist = damped(damping), gap, turn
        for k in range(len(angles)):
            if work[k, 6] > 0.0:
                linear, angular = row(work, k), (work[k, 3], work[k, 4], work[k, 5])
                push, twist = sub(push, times(linear, work[k, 7])), sub(twist, times(angular, work[k, 7]))
                matrix = with_outer(matrix, linear, angular, work[k, 6])
        push, twist = solve_blocks(matrix, push, twist)
        dropped, longest = False, _LONGEST_STEP
        for k in range(len(angles)):
            change = 0.0
            if work[k, 6] > 0.0:
                along = dot(row(work, k), push) + dot((work[k, 3], work[k, 4], work[k, 5]), twist)
                change = work[k, 7] + work[k, 6] * along
                longest = max(longest, abs(change))
                if angles[k] <= hinges[k, LIMITS, 0] if change < 0.0 else angles[k] >= hinges[k, LIMITS, 1]:
                    work[k, 6], dropped = 0.0, True
            work[k, 8] = change
        if not dropped:
            for k in range(len(angles)):
                if work[k, 6] > 0.0:
                    moved = angles[k] + work[k, 8] * (_LONGEST_STEP / longest)
                    angles[k] = min(max(moved, hinges[k, LIMITS, 0]), hinges[k, LIMITS, 1])
            return


@leaf
def descend_to(
    hinges: np.ndarray,
    base: np.ndarray,
    target: np.ndarray,
    angles: np.ndarray,
    mobility: np.ndarray,
    preferred: np.ndarray,
    easing: int,
    lever: float,
    near: float,
    aligned: float,
    frames: np.ndarray,
    work: np.ndarray,
) -> tuple[float, float]:
    """Improve `angles` in place; the first `easing` steps also seek comfort. Returns the miss in metres and radians."""
    count = len(angles)
    before, stalled, steps = math.inf, 0, 0
    while True:
        pose_chain(hinges, frames, base, angles)
        tip = origin(frames, count + 1)
        gap = sub((target[0, 3], target[1, 3], target[2, 3]), tip)
        turn = turn_to(frames, count + 1, target) if lever > 0.0 else (0.0, 0.0, 0.0)
        miss, twist = length(gap), length(turn)
        error = miss * miss + (lever * twist) ** 2
        if steps >= easing:
            stalled = stalled + 1 if error > 0.9 * before else 0
            if (miss <= near and twist <= aligned) or stalled == 2 or steps == easing + 60:
                return miss, twist
        before = error
        for k in range(count):
            linear, angular = velocity(hinges, frames, k, tip)
            for i in range(3):
                work[k, i], work[k, 3 + i] = linear[i], lever * angular[i]
            work[k, 6] = mobility[k]
            work[k, 7] = 0.35 * (preferred[k] - angles[k]) if steps < easing else 0.0
        damping = (0.02 if easing else 0.5) * error + (1e-6 if easing else 1e-5)
        _step(hinges, angles, work, gap, times(turn, lever), damping)
        steps += 1


@kernel
def _solve(
    hinges: np.ndarray,
    base: np.ndarray,
    target: np.ndarray,
    angles: np.ndarray,
    mobility: np.ndarray,
    preferred: np.ndarray,
    easing: int,
    lever: float,
    restarts: int,
    near: float,
    aligned: float,
) -> tuple[bool, float]:
    frames, work = np.empty((len(angles) + 2, 4, 4)), np.empty((len(angles), 9))
    trial, least, closest, state = angles.copy(), math.inf, math.inf, 12345
    for _ in range(restarts + 1):
        miss, twist = descend_to(
            hinges, base, target, trial, mobility, preferred, easing, lever, near, aligned, frames, work
        )
        reached = miss <= near and twist <= aligned
        if reached or miss + lever * twist < least:
            least, closest = miss + lever * twist, miss
            for k in range(len(angles)):
                angles[k] = trial[k]
        if reached:
            return True, miss
        for k in range(len(angles)):
            state = state * 48271 % 2147483647
            if mobility[k] > 0.0:
                trial[k] = hinges[k, LIMITS, 0] + (hinges[k, LIMITS, 1] - hinges[k, LIMITS, 0]) * state / 2147483647
    return False, closest
