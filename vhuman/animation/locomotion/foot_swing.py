"""One foot's swing: it rolls off its ball, clears the ground, and comes down on its heel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..motion_model import GAIT
from ..splines import MonotoneCubic
from .footsteps import FORWARD, Footfall, seen_from

_LIFT, _RUNNING_LIFT = 0.045, 0.19  # hip heights
_CLEARANCE = 0.03  # hip heights, over a stair's edge
_TOES_FIRST = 0.25  # radians of roll with which a foot comes down a stair
# The share of its way that a foot has gone at even times. In a run it must keep up with the body from the first.
_SHARES = np.linspace(0, 1, 201)
_WALKED, _RUN = _SHARES**2 * (3 - 2 * _SHARES), np.cumsum(np.sin(np.pi * _SHARES) ** 0.45)
_RUN /= _RUN[-1]


class Step(NamedTuple):
    fall: Footfall
    lifts: float  # seconds from the start of the walk
    lands: float
    seconds: float  # since the last one landed
    flight: float  # 0 in a walk, and 1 in a run


def move_foot(
    step: Step,
    times: np.ndarray,
    size: float,
    places: np.ndarray,
    heights: np.ndarray,
    slopes: np.ndarray,
    rolls: np.ndarray,
) -> None:
    """Add a step to the foot's curves over time, in place. They end where it stands before."""
    fall, air, was, level = step.fall, step.lands - step.lifts, places[-1].copy(), float(heights[-1])
    share = np.clip((times - step.lifts) / air, 0, 1)
    left, ahead, turn = seen_from(was, fall.place)
    vigour = float(np.clip(ahead / (2 * FORWARD * size), 0, 1))
    effort = min(1.0, 0.35 + float(np.linalg.norm([left / size, ahead / size, turn / 2])))
    along = np.clip((share - 0.07 + 0.04 * vigour) / (0.87 + 0.09 * vigour), 0, 1) ** (
        1.15 - 0.1 * step.flight
    )  # it rises first, and stops to land
    along = np.interp(along, _SHARES, _WALKED + step.flight * (_RUN - _WALKED))
    rise = along * (fall.height - level)
    if fall.over is not None:
        along, rise = _over_the_ground(along, fall.over - level, fall.height - level, np.hypot(left, ahead), size)
    places += along[:, None] * (fall.place - was)
    slopes += along * (fall.slope - slopes[-1])
    arch = np.sin(np.pi * share ** (0.85 - 0.25 * step.flight)) ** 1.15 * (share < 1)
    heights += rise + np.interp(step.flight, (0, 1), (_LIFT, _RUNNING_LIFT)) * size * effort * arch

    peak, strike = 0.2 + vigour * (GAIT.toe_off - 0.2), 0.05 - vigour * GAIT.heel_strike * (0.95 - 0.5 * step.flight)
    strike = _TOES_FIRST if fall.height < level - 2 * _CLEARANCE * size and not fall.slope else strike
    stance = 2 * step.seconds - air
    keys = step.lifts + np.array([-0.42 * stance, -0.17 * stance, 0, 0.12 * air, 0.7 * air, air, air + 0.2 * stance])
    rolls += MonotoneCubic(keys, np.array([0, 0.4 * peak, 0.95 * peak, 1.05 * peak, 0.1, strike, 0]))(times)


def _over_the_ground(
    shares: np.ndarray, ground: np.ndarray, end: float, length: float, size: float
) -> tuple[np.ndarray, np.ndarray]:
    """At those shares of its path, the share of the way forward and the rise. It is a taut line over the ground."""
    from scipy.ndimage import gaussian_filter1d
    from scipy.spatial import ConvexHull

    marks = np.linspace(0, 1, len(ground))
    juts = ground > marks * end + 0.2 * _CLEARANCE * size
    if not juts.any() or length < 1e-3:
        return shares, shares * end
    points = np.vstack([[0, 0], np.column_stack([marks * length, ground + _CLEARANCE * size])[juts], [length, end]])
    line = points[np.sort(ConvexHull(points).vertices)]
    gone = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    even = np.linspace(0, 1, 61)
    path = np.column_stack([np.interp(even * gone[-1], gone, column) for column in line.T])
    path = gaussian_filter1d(np.pad(path, ((12, 12), (0, 0)), "reflect", reflect_type="odd"), 3, axis=0)[12:-12]
    return np.interp(shares, even, path[:, 0] / length), np.interp(shares, even, path[:, 1])
