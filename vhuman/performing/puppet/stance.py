"""What the rules read off a performer's body."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...body.hanim import SIDES, kind
from ...body.skeleton import Skeleton
from ...geometry.transforms import X, rigid, rotation
from ...geometry.vectors import Vec, add, cross, direction, dot, origin, put, row, sub, times, unrotate
from ...support.jit import kernel, leaf
from .joints import yxz_angles
from .rules import Triple

_STEEP = math.radians(60)  # near 90°, y and z of a raised thigh or a dropped head would flip


class Stance(NamedTuple):
    """What the rules are applied to. Pairs are left, then right."""

    torso: np.ndarray  # (3, 3)
    shift: np.ndarray  # metres, at the puppet's scale
    head: Triple
    shoulders: Sequence[Triple]
    wrists: Sequence[Triple]
    legs: Sequence[Triple]


class Gauge:
    """Measures a body against its own neutral pose."""

    def __init__(self, skeleton: Skeleton, scale: float = 1.0, smoothing: float = 0.0) -> None:
        """`scale` is the puppet's height over the performer's."""
        self._skeleton, self._scale, self._smoothing = skeleton, scale, smoothing
        index, at = skeleton.index, skeleton.positions
        neck = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "neck"]
        limbs = [index[f"{side}_{part}"] for part in ("shoulder", "wrist", "hip") for side in SIDES]
        self._headed, self._joints = bool(neck), np.array([*limbs, *([neck[0], neck[-1]] if neck else limbs[:2])])
        bones = skeleton.offsets[[index[f"{side}_{part}"] for side in SIDES for part in ("elbow", "wrist")]]
        self._arm = float(np.linalg.norm(bones, axis=1).sum() / 2)
        rest = np.array([rigid(None, at[joint]) for joint in self._joints])
        self._upright, self._hips = _lines(rest, self._headed), at[self._joints[4:6]].mean(0)
        self._smooth: np.ndarray | None = None

    def measure(self, pose: np.ndarray, dt: float) -> Stance:
        frames = self._skeleton.frames(pose).take(self._joints, 0)
        if self._smoothing:
            old = frames if self._smooth is None else self._smooth
            frames = self._smooth = frames + (old - frames) * 0.5 ** (dt / self._smoothing)
        torso, points, turns = _against_torso(frames, self._upright, self._headed, self._arm)
        *arms, hips = points.tolist()
        looking = _angles(turns[2]) if self._headed else (0.0, 0.0, 0.0)
        shift = self._scale * (hips - self._hips)
        return Stance(torso, shift, looking, arms[:2], arms[2:], (_angles(turns[0]), _angles(turns[1])))


@kernel
def _lines(frames: np.ndarray, headed: bool) -> np.ndarray:
    """Rows: across the shoulders, up from the hips to the neck, and ahead."""
    top = origin(frames, 6) if headed else _between(frames, 0, 1)
    up, across = direction(sub(top, _between(frames, 4, 5))), sub(origin(frames, 0), origin(frames, 1))
    across = direction(sub(across, times(up, dot(across, up))))
    return np.array((across, up, cross(across, up)))


@leaf
def _between(frames: np.ndarray, a: int, b: int) -> Vec:
    return times(add(origin(frames, a), origin(frames, b)), 0.5)


@kernel
def _against_torso(
    frames: np.ndarray, upright: np.ndarray, headed: bool, arm: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The torso's turn; shoulders and wrists in its terms, and then the hips' middle; the thighs' and head's turns."""
    lines, torso = _lines(frames, headed), np.zeros((1, 3, 3))
    points, turns = np.empty((5, 3)), np.empty((3, 3, 3))
    for i, j, k in np.ndindex(3, 3, 3):
        torso[0, i, j] += lines[k, i] * upright[k, j]
    for k in range(4):
        reach = unrotate(torso, 0, sub(origin(frames, k), _between(frames, 0, 1)))
        put(points, k, add(times(reach, 1 / arm), (0.0, 1.0, 0.0)))
    put(points, 4, _between(frames, 4, 5))
    for k, joint in enumerate((4, 5, 7)):
        for j in range(3):
            put(turns[k].T, j, unrotate(torso, 0, row(frames[joint].T, j)))
    return torso[0], points, turns


def _angles(turn: np.ndarray) -> Triple:
    """The paper's angles. A swing past `_STEEP` is taken off first, and given back to x."""
    x, y, z = turn[:, 1].tolist()
    aside = math.hypot(x, z)
    swing = math.atan2(aside, y) * z / max(aside, 1e-12)
    if (excess := swing - min(max(swing, -_STEEP), _STEEP)) == 0:
        return yxz_angles(turn)
    x, y, z = yxz_angles(rotation(-excess * X) @ turn)
    return x + math.degrees(excess), y, z
