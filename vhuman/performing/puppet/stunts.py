"""The throws and rolls of a fight scene, which no actor can do."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...animation.playback import RATE
from ...animation.program import MotorProgram
from ...animation.timing import spring
from ...body.skeleton import SHIFT, Skeleton
from ...rigs.rotations import ramp
from ..followers import TRIGGERED, Soles
from .joints import ARMS, HEAD, LEGS, arm_angles

_KEEPING_UP = 0.1  # seconds: the half-life with which a stunt follows the performer over the floor
_GATHER = 0.14  # of a stunt's time, before it takes off and after it lands


class Trick(NamedTuple):
    seconds: float
    turns: tuple[float, float, float]  # whole ones, of heading, lean and bow
    rise: float  # of the puppet's height; with none, it stays on the floor
    arm: tuple[float, float, float]  # where the left one points in mid-air
    tuck: float  # from 0 to 1, of the range of the head and the legs


TRICKS = {
    "throw": Trick(1.5, (1, 0, 2), 1.3, (0.9, 0.4, 0.15), 0.3),
    "roll": Trick(1.1, (0, 0, 1), 0.0, (0.1, -0.3, 0.95), 1.0),
    "backflip": Trick(1.1, (0, 0, -1), 0.6, (0.5, 0.8, 0.3), 0.8),
    "cartwheel": Trick(1.1, (0, 1, 0), 0.25, (0.8, 0.6, 0.05), 0.0),
    "spin": Trick(1.1, (2, 0, 0), 0.15, (1.0, 0.1, 0.1), 0.0),
}


def stunt_poses(trick: Trick, skeleton: Skeleton, soles: Soles, height: float) -> np.ndarray:
    """60 to a second, from standing to standing, on the spot. It flies in a parabola."""
    phases = np.linspace(0, 1, round(trick.seconds * RATE) + 1)
    flight = np.clip((phases - _GATHER) / (1 - 2 * _GATHER), 0, 1)
    aloft = ramp(phases, 0.05, 0.35) * ramp(-phases, -0.95, -0.65)
    poses = np.zeros((len(phases), len(skeleton) + 1, 3))
    poses[:, 0] = 2 * np.pi * np.outer(ramp(flight, 0, 1), trick.turns)
    aims = np.outer(aloft, trick.arm) + np.outer(1 - aloft, (-0.17, -0.7, 0.7))
    for name, side in zip(ARMS, (1, -1), strict=True):
        poses[:, skeleton.index[name]] = [arm_angles(*aim * (side, 1, 1) / np.linalg.norm(aim)) for aim in aims]
    for name, end in ((HEAD, 1), *((leg, 0) for leg in LEGS if leg in skeleton.index)):
        poses[:, skeleton.index[name], 1] = trick.tuck * aloft * skeleton.limits[skeleton.index[name], 1, end]
    poses = np.array([skeleton.constrained(pose) for pose in poses])
    lowest = np.array([soles.lowest(skeleton.frames(pose)) for pose in poses])
    arc = trick.rise * height * 4 * flight * (1 - flight) if trick.rise else -np.inf
    poses[:, SHIFT, 1] = np.maximum(arc, -lowest)
    return poses


class Stunt(MotorProgram):
    """Plays such poses from the heading that the puppet has, and keeps it near `place`."""

    reads_pose = keeps = False

    def __init__(self, name: str, poses: np.ndarray, start: np.ndarray) -> None:
        super().__init__(np.arange(len(start)), TRIGGERED)
        self.title, self.place, self._poses, self._time = name, start[SHIFT], poses, 0.0
        self._turned = np.r_[start[0, 0], 2 * np.pi * np.round(start[0, 1:] / (2 * np.pi))]
        self._at, self._speed = start[SHIFT] * [1, 0, 1], np.zeros(3)

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        self._time += dt
        frame, last = self._time * RATE, len(self._poses) - 1
        self.done, before = frame >= last, min(int(frame), last - 1)
        state = self._poses[before] + min(frame - before, 1) * (self._poses[before + 1] - self._poses[before])
        goal = self.place * [1, 0, 1]
        gap, self._speed = spring(self._at - goal, self._speed, _KEEPING_UP, dt)
        self._at = goal + gap
        state[0] += self._turned
        state[SHIFT] += self._at
        return np.asarray(state)
