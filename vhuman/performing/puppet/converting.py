"""From a performer's body or hand to a pose of the puppet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...body.hanim import SIDES, kind
from ...body.skeleton import SHIFT, Skeleton
from ...geometry.transforms import X, rotation
from .joints import ARMS, HEAD, LEGS, arm_angles, torso_angles, yxz_angles
from .rules import Rules, Triple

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
        self._upright, self._hips = self._lines(at[self._joints]), at[self._joints[4:6]].mean(0)
        self._smooth: np.ndarray | None = None

    def measure(self, pose: np.ndarray, dt: float) -> Stance:
        frames = self._skeleton.frames(pose)[self._joints]
        if self._smoothing:
            old = frames if self._smooth is None else self._smooth
            frames = self._smooth = frames + (old - frames) * 0.5 ** (dt / self._smoothing)
        at = frames[:, :3, 3]
        torso = self._lines(at).T @ self._upright
        points = ((at[:4] - (at[0] + at[1]) / 2) @ torso / self._arm + (0, 1, 0)).tolist()
        left, right, _, head = torso.T @ frames[4:, :3, :3]
        shift = self._scale * ((at[4] + at[5]) / 2 - self._hips)
        looking = _angles(head) if self._headed else (0.0, 0.0, 0.0)
        return Stance(torso, shift, looking, points[:2], points[2:], (_angles(left), _angles(right)))

    def _lines(self, at: np.ndarray) -> np.ndarray:
        """Rows: across the shoulders, up from the hips to the neck, and ahead."""
        up = (at[6] if self._headed else (at[0] + at[1]) / 2) - (at[4] + at[5]) / 2
        ux, uy, uz = up = up / max(math.hypot(*up), 1e-12)
        across = at[0] - at[1] - up * ((at[0] - at[1]) @ up)
        ax, ay, az = across = across / max(math.hypot(*across), 1e-12)
        return np.array([across, up, (ay * uz - az * uy, az * ux - ax * uz, ax * uy - ay * ux)])


def _angles(turn: np.ndarray) -> Triple:
    """The paper's angles. A swing past `_STEEP` is taken off first, and given back to x."""
    x, y, z = turn[:, 1].tolist()
    aside = math.hypot(x, z)
    swing = math.atan2(aside, y) * z / max(aside, 1e-12)
    if (excess := swing - min(max(swing, -_STEEP), _STEEP)) == 0:
        return yxz_angles(turn)
    x, y, z = yxz_angles(rotation(-excess * X) @ turn)
    return x + math.degrees(excess), y, z


class Converter:
    """Applies the rules. Where they would make a joint jump, as when a wrist passes its shoulder, it takes its time."""

    def __init__(self, puppet: Skeleton, rules: Rules) -> None:
        self.rules, self.pose = rules, puppet.neutral()
        self._head, self._arms = puppet.index[HEAD], [puppet.index[name] for name in ARMS]
        self._legs = [puppet.index.get(name) for name in LEGS]
        self._aims: list[Triple] = [(0.0, 0.0, 1.0)] * 2
        self._fresh = True

    def convert(self, stance: Stance, dt: float) -> np.ndarray:
        rules, pose = self.rules, self.pose.copy()
        most = math.inf if self._fresh or not rules.top_speed else math.radians(rules.top_speed) * dt
        pose[0], pose[SHIFT] = torso_angles(stance.torso, pose[0]), stance.shift
        turned = [rules.head(*stance.head), *(rules.leg(*leg) for leg in stance.legs)]
        for row, (x, y, z) in zip((self._head, *self._legs), turned, strict=True):
            if row is not None:
                step = [
                    math.remainder(math.radians(a) - b, math.tau) for a, b in zip((y, x, z), pose[row], strict=True)
                ]
                pose[row] += np.array(step) * min(1.0, most / max(math.hypot(*step), 1e-12))
        for k, (row, shoulder, wrist) in enumerate(zip(self._arms, stance.shoulders, stance.wrists, strict=True)):
            x, y, z = (a - b for a, b in zip(rules.wrist(*wrist), shoulder, strict=True))
            z = max(z, 0.0) if rules.depth >= 0 else z  # a shoulder may be a little ahead of the plane of the two
            if (length := math.hypot(x, y, z)) > max(rules.near, 1e-9):
                self._aims[k] = _toward(self._aims[k], (x / length, y / length, z / length), most)
            pose[row] = arm_angles(*self._aims[k])
        self.pose, self._fresh = pose, False
        return pose.copy()


def _toward(start: Triple, goal: Triple, most: float) -> Triple:
    """Turn a unit vector by at most that many radians. To the opposite side, it goes by way of straight ahead."""
    if 2 * math.asin(min(math.dist(start, goal) / 2, 1)) <= most:
        return goal
    old, new = np.array(start), np.array(goal)
    way = new - old * (old @ new) + 1e-6 * (np.array([0, 0, 1]) - old * old[2])
    x, y, z = (old * math.cos(most) + way / np.linalg.norm(way) * math.sin(most)).tolist()
    return x, y, z
