"""From a performer's stance to a pose of the puppet."""

from __future__ import annotations

import math

import numpy as np

from ...body.skeleton import SHIFT, Skeleton
from ...geometry.vectors import Vec, add, length, put, row, sub, times
from ...support.jit import leaf
from .joints import ARMS, HEAD, LEGS, arm_angles, torso_angles
from .rules import Rules, Triple
from .stance import Stance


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
        for joint, (x, y, z) in zip((self._head, *self._legs), turned, strict=True):
            if joint is not None:
                _approach(pose, joint, (math.radians(y), math.radians(x), math.radians(z)), most)
        for k, (joint, shoulder, wrist) in enumerate(zip(self._arms, stance.shoulders, stance.wrists, strict=True)):
            x, y, z = (a - b for a, b in zip(rules.wrist(*wrist), shoulder, strict=True))
            z = max(z, 0.0) if rules.depth >= 0 else z  # a shoulder may be a little ahead of the plane of the two
            if (reach := math.hypot(x, y, z)) > max(rules.near, 1e-9):
                self._aims[k] = _toward(self._aims[k], (x / reach, y / reach, z / reach), most)
            pose[joint] = arm_angles(*self._aims[k])
        self.pose, self._fresh = pose, False
        return pose.copy()


@leaf
def _approach(pose: np.ndarray, joint: int, angles: Vec, most: float) -> None:
    """By at most that many radians, the short way round."""
    x, y, z = sub(angles, row(pose, joint))
    step = sub((x, y, z), times((np.rint(x / math.tau), np.rint(y / math.tau), np.rint(z / math.tau)), math.tau))
    put(pose, joint, add(row(pose, joint), times(step, min(1.0, most / max(length(step), 1e-12)))))


def _toward(start: Triple, goal: Triple, most: float) -> Triple:
    """Turn a unit vector by at most that many radians. To the opposite side, it goes by way of straight ahead."""
    if 2 * math.asin(min(math.dist(start, goal) / 2, 1)) <= most:
        return goal
    old, new = np.array(start), np.array(goal)
    way = new - old * (old @ new) + 1e-6 * (np.array([0, 0, 1]) - old * old[2])
    x, y, z = (old * math.cos(most) + way / np.linalg.norm(way) * math.sin(most)).tolist()
    return x, y, z
