"""Keeping a shown hand, and what it carries, out of things that the user's own hand goes straight into."""

from __future__ import annotations

import math

import numpy as np

from vhuman.body.hand import HandArrays, pose_digit, pose_hand
from vhuman.geometry.solids import Solids, closest, distance_to, outward
from vhuman.geometry.vectors import add, length, place, put, row, times
from vhuman.support.jit import kernel, leaf

_STEP = 0.03  # radians at a time, so that no finger steps through a thin wall
_SLACK = 0.0003  # metres that a link may sink in
_LOST = -0.008  # a link that the arm has pushed this deep is held up by nothing
_TOUCH = 0.002
_SLIDE = 0.004  # metres at a time, for a carried thing
_BREAKS_THROUGH = 0.12


@leaf
def _gap(hand: HandArrays, frames: np.ndarray, solids: Solids, link: int) -> float:
    least = math.inf
    for sphere in range(hand.starts[0, link], hand.starts[0, link + 1]):
        least = min(
            least, closest(solids, 0, place(frames, link, row(hand.spheres, sphere)))[0] - hand.spheres[sphere, 3]
        )
    return least


@leaf
def _blend(
    hand: HandArrays, frames: np.ndarray, out: np.ndarray, a: np.ndarray, b: np.ndarray, digit: int, share: float
) -> None:
    """Pose a digit part of the way from one posture to another."""
    for joint in range(3 * digit, 3 * digit + 3):
        for k in range(3):
            out[joint, k] = a[joint, k] + share * (b[joint, k] - a[joint, k])
    pose_digit(hand.links, frames, out, digit)


@leaf
def _steps(a: np.ndarray, b: np.ndarray, digit: int) -> int:
    most = 0.0
    for joint in range(3 * digit, 3 * digit + 3):
        for k in range(3):
            most = max(most, abs(a[joint, k] - b[joint, k]))
    return int(most / _STEP) + 1


@leaf
def _digit_gap(hand: HandArrays, frames: np.ndarray, solids: Solids, digit: int) -> float:
    """The ball of the thumb is left out: like the palm, it goes where the arm puts it."""
    least = math.inf
    for link in range(2 if digit == 0 else 1 + 3 * digit, 4 + 3 * digit):
        least = min(least, _gap(hand, frames, solids, link))
    return least


@leaf
def _way_out(
    hand: HandArrays, frames: np.ndarray, solids: Solids, trial: np.ndarray, a: np.ndarray, b: np.ndarray, digit: int
) -> float:
    """The share of the way from a to b at which a digit comes free. If it never does: minus that of the least depth."""
    steps, best, least_deep = _steps(a, b, digit), 0.0, -math.inf
    for step in range(steps + 1):
        _blend(hand, frames, trial, a, b, digit, step / steps)
        gap = _digit_gap(hand, frames, solids, digit)
        if gap > -_SLACK:
            inside, outside = max(step - 1, 0) / steps, step / steps
            for _ in range(3):
                _blend(hand, frames, trial, a, b, digit, (inside + outside) / 2)
                if _digit_gap(hand, frames, solids, digit) > -_SLACK:
                    outside = (inside + outside) / 2
                else:
                    inside = (inside + outside) / 2
            return max(outside, 1e-9)
        if gap > least_deep + 0.001:
            best, least_deep = step / steps, gap
    return -best


@kernel
def _advance(
    hand: HandArrays, frames: np.ndarray, solids: Solids, posture: np.ndarray, wanted: np.ndarray, digit: int
) -> None:
    """Move a digit toward a posture. A link that meets something stops, with those before it, and the rest go on."""
    first, allowed, goal, trial = 1 + 3 * digit, np.empty(3), wanted.copy(), posture.copy()
    pose_digit(hand.links, frames, posture, digit)
    for k in range(3):
        gap = _gap(hand, frames, solids, first + k)
        allowed[k] = -math.inf if gap < _LOST or first + k == 1 else min(gap, 0.0) - 1e-6
    for _ in range(3):
        steps = _steps(posture, goal, digit)
        share, stride, stopped = 0.0, 1 / steps, -1
        while share < 1.0 - 1e-9 and stride > 0.1 / steps:
            _blend(hand, frames, trial, posture, goal, digit, min(share + stride, 1.0))
            hit = -1
            for k in range(3):
                if _gap(hand, frames, solids, first + k) < allowed[k]:
                    hit = k
            if hit < 0:
                share = min(share + stride, 1.0)
            else:
                stride, stopped = stride / 2, hit
        _blend(hand, frames, posture, posture, goal, digit, share)
        if share >= 1.0 - 1e-9 or stopped == 2:
            return
        for joint in range(first - 1, first + stopped):
            for k in range(3):
                goal[joint, k] = posture[joint, k]


@kernel
def conform(
    hand: HandArrays,
    wrist: np.ndarray,
    loose: Solids,
    fixed: Solids,
    extremes: np.ndarray,
    wanted: np.ndarray,
    posture: np.ndarray,
) -> np.ndarray:
    """Bring `posture` as near to `wanted` as loose things let it come, and return the posture to show.

    Fingers stick to loose things, as friction would have them. They only slide over fixed ones, or else a finger that
    grazes the table could not close on a coin. `extremes`, (2, 15, 3), are the hand wide open and clenched.
    """
    frames, trial, opened, shown = np.zeros((16, 4, 4)), wanted.copy(), extremes[0].copy(), wanted.copy()
    pose_hand(hand.links, frames, wrist, wanted)
    for digit in range(5):
        closing = 0.0
        for joint in range(3 * digit, 3 * digit + 3):
            for k in range(3):
                closing += (wanted[joint, k] - posture[joint, k]) * (extremes[1, joint, k] - extremes[0, joint, k])
                if extremes[0, joint, k] == extremes[1, joint, k]:
                    opened[joint, k] = posture[joint, k]
        if not len(loose.table) or (closing <= 0.0 and _digit_gap(hand, frames, loose, digit) > 0.0):
            _blend(hand, frames, posture, wanted, wanted, digit, 0.0)
        else:
            share = _way_out(hand, frames, loose, trial, posture, opened, digit)
            _blend(hand, frames, posture, posture, opened, digit, abs(share))
            _advance(hand, frames, loose, posture, wanted, digit)
        _blend(hand, frames, shown, posture, posture, digit, 0.0)
        if _digit_gap(hand, frames, fixed, digit) < -_SLACK and _digit_gap(hand, frames, loose, digit) > _TOUCH:
            opening = _way_out(hand, frames, fixed, trial, posture, opened, digit)
            curled = posture + np.where(extremes[0] == extremes[1], 0.0, extremes[1] - posture)
            curling = _way_out(hand, frames, fixed, trial, posture, curled, digit)
            if 0.0 < curling < 0.5 and not 0.0 < opening < curling:
                _blend(hand, frames, shown, posture, curled, digit, curling)
            else:
                _blend(hand, frames, shown, posture, opened, digit, max(opening, 0.0))
            if _digit_gap(hand, frames, loose, digit) < 0.0:
                _blend(hand, frames, shown, posture, posture, digit, 0.0)
    return shown


@kernel
def nearness(solids: Solids, balls: np.ndarray, within: float) -> np.ndarray:
    """(solids, balls, 4): each ball's gap from each solid, and the surface's normal if that is `within` reach."""
    found = np.zeros((len(solids.table), len(balls), 4))
    for k in range(len(solids.table)):
        for ball in range(len(balls)):
            found[k, ball, 3] = distance_to(solids, k, row(balls, ball)) - balls[ball, 3]
            if found[k, ball, 3] < within:
                put(found[k], ball, outward(solids, k, row(balls, ball)))
    return found


@kernel
def slide(solids: Solids, points: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """Shorten a shift of some points, a little at a time, as far as it goes without their entering a solid."""
    at = (shift[0], shift[1], shift[2])
    for _ in range(60):
        before = length(at)
        at = times(at, max(before - _SLIDE, 0.0) / max(before, 1e-12))
        for _ in range(4):
            depth, deepest, which = 1e-4, at, -1
            for point in range(len(points)):
                distance, k = closest(solids, 0, add(row(points, point), at))
                if -distance > depth:
                    depth, deepest, which = -distance, add(row(points, point), at), k
            if which < 0:
                break
            at = add(at, times(outward(solids, which, deepest), depth))
        if length(at) > before - 1e-4:
            break
    return np.array(at) if length(at) < _BREAKS_THROUGH else np.zeros(3)
