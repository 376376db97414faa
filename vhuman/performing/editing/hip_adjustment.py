"""Bringing the hips within the legs' reach of feet that have moved apart."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ...animation.locomotion.foot_contacts import smoothed
from ...body.hanim import SIDES
from ...geometry.transforms import Y, rotation, transform_points, unit
from ...rigs.rotations import ramp
from .legs import about, reach_of
from .motion import Motion

_SHIFTS = np.linspace(-0.3, 0.3, 25)  # legs, along the way
_STIFFNESS = 0.6  # the dip that a shift of one leg is worth, by its square
_MOST_TWIST = np.radians(20)
_GIVE = 0.4  # of its way from the floor: how far a foot in the air may fall short


def hip_twist(posed: Motion, feet: list[np.ndarray], body: np.ndarray) -> np.ndarray:
    """Transforms that turn the pelvis toward the leading leg, as far as the edit has spread the feet."""
    ankles, hips = (np.array([posed.path(posed.leg(side)[joint]) for side in SIDES]) for joint in (2, 0))
    more = transform_points(np.array(feet), ankles) - transform_points(body, ankles)
    ahead = np.cross(unit(np.subtract(*transform_points(body, hips))), Y)
    spread = smoothed(np.einsum("fi,fi->f", more[0] - more[1], ahead), 0.06 * posed.fps)
    return about(rotation(-_MOST_TWIST * np.tanh(2 * spread)[:, None] * Y), transform_points(body, hips).mean(0))


def hip_shifts(posed: Motion, body: np.ndarray, feet: list[np.ndarray], planted: np.ndarray) -> np.ndarray:
    """(F, 3). The hips first keep between the feet, and then come down for whatever is still lacking.

    `body` and `feet` are the edit's transforms, and `planted` is (F, 2).
    """
    gaps, reaches = [], []
    for side, change, down in zip(SIDES, feet, planted.T, strict=True):
        hip, knee, ankle = map(posed.path, posed.leg(side))
        target = transform_points(change, ankle)
        way = np.r_[0, np.cumsum(np.linalg.norm(np.diff(target, axis=0), axis=1))]
        since = way - np.maximum.accumulate(np.where(down, way, -np.inf))
        until = np.minimum.accumulate(np.where(down, way, np.inf)[::-1])[::-1] - way
        gaps.append(transform_points(body, hip) - target)
        reaches.append(reach_of(hip, knee, ankle) + _GIVE * np.minimum(np.minimum(since, until), 2))

    def dip(shifts: np.ndarray) -> np.ndarray:
        x, y, z = np.moveaxis(np.array(gaps) + shifts[..., None, :, :], -1, 0)
        return np.asarray(np.maximum(y - np.sqrt(np.maximum(np.array(reaches) ** 2 - x**2 - z**2, 0)), 0).max(-2))

    ahead = unit(np.gradient(smoothed(transform_points(body, posed.pelvis), 0.2 * posed.fps), axis=0) * (1 - Y))
    best = _SHIFTS[(dip(_SHIFTS[:, None, None] * ahead) + _STIFFNESS * _SHIFTS[:, None] ** 2).argmin(0)]
    ends = np.minimum(np.arange(len(best)), np.arange(len(best))[::-1]) / posed.fps
    shifts = (gaussian_filter1d(best, 0.085 * posed.fps) * ramp(ends, 0, 0.25))[:, None] * ahead
    return np.asarray(shifts - _envelope(dip(shifts), posed.fps)[:, None] * Y)


def _envelope(needed: np.ndarray, fps: float) -> np.ndarray:
    """A smooth curve that is nowhere below what is needed."""
    curve = np.zeros_like(needed)
    for seconds in (0.09, 0.06, 0.04, 0.02):
        lack = maximum_filter1d(np.maximum(needed - curve, 0), 2 * round(seconds * fps) + 1, mode="nearest")
        curve += gaussian_filter1d(lack, seconds * fps, mode="nearest")
    return np.asarray(np.maximum(curve, needed))
