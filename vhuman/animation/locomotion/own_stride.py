"""A character's own walk: one stride of a clip, by phase, to be laid on any path at any pace."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...body.hanim import ROOT, SIDES, kind
from ...body.legs import Legs
from ...body.skeleton import SHIFT, Skeleton
from ...geometry.transforms import Y, inverse, rigid, rotation, transform_points
from ..playback import RATE

_PHASES = 48
_LEAST_STEP = 0.12  # hip heights between the feet, for a clip to be a walk
_CLOSES = 0.15  # radians by which the ends of a loop may differ


@dataclass(frozen=True, eq=False)
class OwnStride:
    """Phase 0 is where the left foot is farthest ahead. Lengths are in hip heights."""

    step: float
    seconds: float  # of a step
    lift: float  # of a swinging sole
    curves: np.ndarray  # (_PHASES, 9, 3): the root, the whole spine, the shift, and what each arm adds to its rest

    def at(self, phases: np.ndarray) -> np.ndarray:
        before, share = np.divmod(phases % 1 * _PHASES, 1)
        early, late = (self.curves[(before.astype(int) + k) % _PHASES] for k in (0, 1))
        return np.asarray(early + share[:, None, None] * (late - early))


def stride_of(skeleton: Skeleton, legs: Legs, rest: np.ndarray, poses: np.ndarray) -> OwnStride | None:
    """From a walk that is in place or travels, and is one loop or many steps. None if the feet take no steps."""
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import find_peaks

    index, poses = skeleton.index, poses.copy()
    size, ankles = float(skeleton.positions[index["l_hip"], 1]), [index[f"{side}_ankle"] for side in SIDES]
    if len(poses) > 2 and np.abs(poses[-1, :SHIFT] - poses[0, :SHIFT]).max() < _CLOSES:
        laps = np.repeat([0, 1, 2], len(poses) - 1)
        travel, poses = poses[-1, SHIFT] - poses[0, SHIFT], np.concatenate([poses[:-1]] * 3)
        poses[:, SHIFT] += np.outer(laps, travel)
    frames = np.array([skeleton.frames(pose)[[index[ROOT], *ankles]] for pose in poses])
    headings = gaussian_filter1d(np.unwrap(np.arctan2(frames[:, 0, 0, 2], frames[:, 0, 2, 2])), RATE, mode="nearest")
    seen = inverse(rigid(rotation(headings[:, None] * Y), frames[:, 0, :3, 3] * (1 - Y)))[:, None] @ frames[:, 1:]
    strikes = find_peaks(seen[:, 0, 2, 3] - seen[:, 1, 2, 3], prominence=2 * _LEAST_STEP * size)[0]
    if len(strikes) < 2:
        return None
    first, last = strikes[(len(strikes) - 2) // 2 :][:2]
    cycle, seen = poses[first : last + 1], seen[first : last + 1]
    soles = seen[:, :, None] @ rigid(position=-skeleton.positions[ankles[0], 1] * Y)
    heights = (transform_points(soles, np.array([legs.heel, legs.ball]))[..., 1] - [0, legs.ball[1]]).min(2)
    backward = -np.diff(seen[..., 2, 3], axis=0).min(1)

    arms = [index[f"{side}_{part}"] for side in SIDES for part in ("shoulder", "elbow", "wrist")]
    spine = cycle[:, np.flatnonzero([kind(name) == "spine" for name in skeleton.names])].sum(1, keepdims=True)
    curves = np.hstack([cycle[:, [index[ROOT]]], spine, cycle[:, [SHIFT]] / size, cycle[:, arms] - rest[arms]])
    curves -= np.multiply.outer(np.linspace(-0.5, 0.5, len(curves)), curves[-1] - curves[0])
    curves[:, 0, 2] -= curves[:, 0, 2].mean()
    curves[:, 2] = (curves[:, 2] - curves[:, 2].mean(0) * (1 - Y)) @ rotation(headings[first] * Y)
    curves[:, 2, 1] = np.minimum(curves[:, 2, 1] - heights.min(1) / size, 0)
    at = np.linspace(0, len(curves) - 1, _PHASES, endpoint=False)
    even = np.apply_along_axis(lambda column: np.interp(at, np.arange(len(column)), column), 0, curves)
    step, lift = np.median(backward) * (last - first) / 2 / size, np.ptp(heights, axis=1).max() / size
    return OwnStride(float(step), (last - first) / 2 / RATE, float(lift), gaussian_filter1d(even, 1, 0, mode="wrap"))
