"""What a body does when nothing is asked of it: it stays relaxed, and lets its arms hang."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..body.skeleton import SHIFT, Skeleton, frames_along
from ..geometry.vectors import add, direction, length, origin, put, row, sub, times
from ..support.bundles import Bundle, Floats, Floats2, Floats3, Ints, Ints2, opener
from ..support.jit import kernel, leaf
from .chain import Chain
from .ik import LEVER
from .ik_tracking import track
from .program import Kernel, MotorProgram, Priority

# What a swing adds to the shoulder, elbow and wrist, and what its square adds.
_SWUNG, _FLUNG = np.array([[[1, 0, 0], [0.5, 0, 0], [0, 0, 0]], [[0, 0.3, 0], [1.5, 0, 0], [0, 0, 0]]])
SWING = 11  # numbers: the swing forward, the elbow's further bend, and what a character's own walk adds to each angle
_BENT = np.outer([0, 1, 0], [1, 0, 0])
_CROUCHED = np.radians([45, 95])  # the hip's flexion over which an arm moves out, past the thigh
_SPREAD = 0.2  # radians
_SHAPED, _SPREAD_SHAPED = 0.9, 0.13  # radians that a digit is from relaxed, and how far the arm then moves out


def swung(states: np.ndarray, swing: np.ndarray) -> np.ndarray:
    """A hanging arm's states, with the arm so many radians forward, and its elbow bent so many more."""
    return np.asarray(states + swing[0] * _SWUNG + swing[0] ** 2 * _FLUNG + swing[1] * _BENT + swing[2:].reshape(3, 3))


class Relaxed(MotorProgram):
    """Keeps its bones in the relaxed pose."""

    reads_pose, is_passive, is_at_rest = False, True, True

    def __init__(self, rest: np.ndarray, scope: np.ndarray) -> None:
        super().__init__(scope, Priority.IDLE)
        self._states = rest[scope]

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        return np.asarray(self._states)


class _Hanging(NamedTuple):
    bones: Ints
    line: Ints  # down to the shoulder
    hinges: Floats3
    places: Ints2  # of each hinge: its row of the states, and its column
    mobility: Floats2  # as it hangs, and as it lies in the lap
    ends: Floats2  # the shoulder and the wrist, at rest
    rest: Floats2  # the states
    hanging: Floats2  # and the same under the trunk of `solved_for`
    solved_for: Floats2  # the rows above the shoulder, and last the shift
    lap: Floats2  # the wrist's frame, where it lies in the lap
    now: Floats  # whether the body is stout, whether it lies in the lap, and the spread of `hanging`
    swing: Floats
    hip: Ints  # on its side
    digits: Ints  # the rows of its hand
    relaxed: Floats2  # and their states at rest


_open = opener(_Hanging)


class HangingArm(MotorProgram):
    """Keeps a hand beside its thigh as the trunk bends, where it is clear of both the leg and a table in front."""

    kernel, reads_pose, is_passive, is_at_rest = Kernel.HANGING, False, True, True

    def __init__(
        self, skeleton: Skeleton, rest: np.ndarray, side: str, digits: np.ndarray, is_stout: bool = False
    ) -> None:
        """A stout body's arm keeps its place beside the belly instead."""
        joints = [skeleton.index[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist")]
        super().__init__(np.array(joints), Priority.IDLE)
        self.skeleton, chain, line = (
            skeleton,
            Chain.between(skeleton, joints[0], joints[2]),
            skeleton.lineages(joints[:1]),
        )
        self._arrays = _Hanging(
            *(np.array([skeleton.bones.address]), line, chain.hinges),
            np.column_stack([np.searchsorted(joints, chain.joints), chain.columns]),
            np.array([(chain.joints == joints[0]) & (chain.columns < 2), np.ones(len(chain))], float),
            np.ascontiguousarray(skeleton.frames(rest)[joints[::2], :3, 3]),
            *(rest[joints], rest[joints], rest[np.r_[line[:-1], SHIFT]], np.eye(4), np.r_[is_stout, 0.0, 0.0]),
            np.zeros(SWING),
            *(np.array([skeleton.index[f"{side}_hip"]]), np.array(digits, np.int64), rest[digits]),
        )
        self._bundle, self._rest = Bundle(self._arrays), rest
        self.address = self._bundle.address

    @property
    def swing(self) -> np.ndarray:
        """In a walk, as `swung` takes it."""
        return self._arrays.swing.copy()

    @swing.setter
    def swing(self, radians: np.ndarray) -> None:
        self._arrays.swing[:] = radians

    def lay(self, seated: np.ndarray | None) -> None:
        """While the body sits, keep the hand where it is in that pose, however the trunk bends."""
        arrays, pose = self._arrays, self._rest if seated is None else seated
        arrays.now[1], arrays.lap[:] = seated is not None, self.skeleton.frames(pose)[self.scope[-1]]
        arrays.rest[:], arrays.hanging[:] = pose[self.scope], pose[self.scope]
        arrays.solved_for[:] = pose[np.r_[arrays.line[:-1], SHIFT]]

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> None:
        """Its record is always up to date."""

    def hanging(self, pose: np.ndarray) -> np.ndarray:
        """The arm's states under the trunk of that pose."""
        states = self._arrays.rest.copy()
        solve_hanging(self.address, np.array(pose, float, order="C"), states)
        return states


@leaf
def swing_arm(address: int, swing: np.ndarray, share: float) -> None:
    """Give a hanging arm a share of a walk's swing."""
    for k in range(SWING):
        _open(address).swing[k] = share * swing[k]


@leaf
def _eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return float(share * share * (3.0 - 2.0 * share))


@leaf
def _spread(address: int, pose: np.ndarray) -> float:
    """Radians that the arm moves out, past a raised thigh or to make room for a fist or an open thumb."""
    arm, shaped = _open(address), 0.0
    for k in range(len(arm.digits)):
        shaped = max(shaped, length(sub(row(pose, arm.digits[k]), row(arm.relaxed, k))))
    crouched = 0.0 if arm.now[1] > 0.0 else (pose[arm.hip[0], 0] - _CROUCHED[0]) / (_CROUCHED[1] - _CROUCHED[0])
    return float(max(_SPREAD * _eased(crouched), _SPREAD_SHAPED * _eased(shaped / _SHAPED)))


@kernel
def solve_hanging(address: int, pose: np.ndarray, states: np.ndarray) -> None:
    """Improve the states."""
    arm = _open(address)
    if arm.now[0] > 0.0:
        for joint in range(3):
            put(states, joint, row(arm.rest, joint))
        states[0, 1] += _spread(address, pose)
        return
    ends, angles = np.zeros((4, 4)), np.empty(len(arm.places))
    ends[0, 0] = ends[1, 1] = ends[2, 2] = 1.0
    frames = frames_along(arm.bones[0], pose, ends, arm.line)
    shoulder, straight = origin(frames, arm.line[-1]), sub(row(arm.ends, 1), row(arm.ends, 0))
    x, _, z = sub(shoulder, row(arm.ends, 0))
    outward = np.sign(arm.ends[0, 0]) * _spread(address, pose) * length(straight)
    way = sub(straight, (x * (0.2 if x * arm.ends[0, 0] > 0 else 1.0) - outward, 0.0, 0.95 * z))
    ends[0, 3], ends[1, 3], ends[2, 3] = add(shoulder, times(direction(way), length(straight)))
    for k in range(len(angles)):
        angles[k] = states[arm.places[k, 0], arm.places[k, 1]]
    if arm.now[1] > 0.0:
        for r in range(3):
            for c in range(4):
                ends[r, c] = arm.lap[r, c]
        ends[1, 3] += abs(outward)  # off the lap
        track(arm.hinges, frames[arm.line[-2]], ends, angles, arm.mobility[1], LEVER, 1e-5, 1e-4)
    else:
        track(arm.hinges, frames[arm.line[-2]], ends, angles, arm.mobility[0], 0.0, 1e-5, 1.0)
    for k in range(len(angles)):
        states[arm.places[k, 0], arm.places[k, 1]] = angles[k]


@leaf
def swing_of(joint: int, column: int, swing: np.ndarray) -> float:
    """What `swung` adds to one angle."""
    swinging = swing[0] * _SWUNG[joint, column] + swing[0] ** 2 * _FLUNG[joint, column]
    return float(swinging + swing[1] * _BENT[joint, column] + swing[2 + 3 * joint + column])


@kernel
def hang(address: int, scope: np.ndarray, pose: np.ndarray, mine: np.ndarray, states: np.ndarray) -> None:
    arm, stale = _open(address), False
    if mine[scope[0]] or mine[scope[1]] or mine[scope[2]]:
        for k in range(len(arm.line)):
            now = row(pose, arm.line[k] if k < len(arm.line) - 1 else len(pose) - 1)
            stale |= now != row(arm.solved_for, k)
            put(arm.solved_for, k, now)
        spread = _spread(address, pose)
        stale, arm.now[2] = stale or spread != arm.now[2], spread
    if stale:
        solve_hanging(address, pose, arm.hanging)
    for joint in range(3):
        for c in range(3):
            states[joint, c] = arm.hanging[joint, c] + swing_of(joint, c, arm.swing)
