"""What a body does when nothing is asked of it: it stays relaxed, and lets its arms hang."""

from __future__ import annotations

import numpy as np

from ..body.skeleton import SHIFT, Skeleton
from ..geometry.transforms import rigid
from .chain import Chain
from .ik import solve
from .program import MotorProgram, Priority

# What a swing adds to the shoulder, elbow and wrist, and what its square adds.
_SWUNG, _FLUNG = np.array([[[1, 0, 0], [0.5, 0, 0], [0, 0, 0]], [[0, 0.3, 0], [1.5, 0, 0], [0, 0, 0]]])


def swung(states: np.ndarray, swing: float) -> np.ndarray:
    """A hanging arm's states, with the arm that many radians forward."""
    return np.asarray(states + swing * _SWUNG + swing**2 * _FLUNG)


class Relaxed(MotorProgram):
    """Keeps its bones in the relaxed pose."""

    reads_pose = False

    def __init__(self, rest: np.ndarray, scope: np.ndarray) -> None:
        super().__init__(scope, Priority.IDLE)
        self._states = rest[scope]

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        return np.asarray(self._states)


class HangingArm(MotorProgram):
    """Keeps a hand beside its thigh as the trunk bends, where it is clear of both the leg and a table in front."""

    def __init__(self, skeleton: Skeleton, rest: np.ndarray, side: str) -> None:
        joints = [skeleton.index[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist")]
        super().__init__(np.array(joints), Priority.IDLE)
        self.skeleton, self._rest = skeleton, rest
        self._chain = Chain.between(skeleton, joints[0], joints[2])
        self._shoulder, self._hand = skeleton.frames(self._rest)[[joints[0], joints[2]], :3, 3]
        self._mobility = ((self._chain.joints == joints[0]) & (self._chain.columns < 2)).astype(float)
        self._above = np.array([*skeleton.lineage(joints[0])[:-1], SHIFT])
        self._solved_for, self._states = self._rest[self._above], self._rest[self.scope]
        self.swing = 0.0  # radians forward, in a walk
        self.lap: np.ndarray | None = None  # the states while the body sits

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if self.lap is not None:
            return self.lap
        if mine.any() and not np.array_equal(pose[self._above], self._solved_for):
            self._solved_for, self._states = pose[self._above], self.hanging(pose)
        return swung(self._states, self.swing) if self.swing else np.asarray(self._states)

    def hanging(self, pose: np.ndarray) -> np.ndarray:
        """The arm's states under the trunk of that pose."""
        if self.lap is not None:
            return self.lap
        frames, result = self.skeleton.frames(pose), self._rest.copy()
        shoulder, arm = frames[self.scope[0], :3, 3], self._hand - self._shoulder
        sway = shoulder - self._shoulder
        outward = np.sign(self._shoulder[0])
        way = arm - sway * [0.2 if sway[0] * outward > 0 else 1.0, 0, 0.95]
        target = rigid(position=shoulder + way * np.linalg.norm(arm) / np.linalg.norm(way))
        base, start = frames[self.skeleton.parents[self.scope[0]]], self._chain.read(self._rest)
        solution = solve(self._chain, base, target, start, mobility=self._mobility, orient=False, tolerance=(1e-6, 1))
        self._chain.write(result, solution.angles)
        return np.asarray(result[self.scope])
