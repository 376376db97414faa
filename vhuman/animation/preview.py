"""What the standing programs would make of a series of poses: the legs solved, and each arm hanging or kept."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..body.skeleton import frames_along, pose_all
from ..geometry.frames import displace
from ..geometry.vectors import put, row, set_frame
from ..support.jit import kernel
from .idle import solve_hanging, swing_of
from .ik import LEVER
from .ik_tracking import track
from .limb import Limb
from .locomotion.stance import solve_legs

AS_POSED, HANGS, KEPT = range(3)


class Footwork(NamedTuple):
    """A row for each pose."""

    bases: np.ndarray  # (K, 4, 4)
    soles: np.ndarray  # (K, 2, 4, 4)
    rolls: np.ndarray  # (K, 2)
    swings: np.ndarray  # (K, 2, SWING) of each arm if it hangs, as `swung` takes them


class FreeArm(NamedTuple):
    """An arm that the poses may leave to itself."""

    mode: int
    hanging: int  # the address of its `HangingArm`
    rows: np.ndarray  # that program's scope
    line: np.ndarray  # the joints from the root to the last of the trunk
    hinges: np.ndarray  # from there on
    places: np.ndarray  # (n, 2) their rows and columns
    mobility: np.ndarray
    wrist: np.ndarray  # where it is kept, from the base


def free_arm(mode: int, hanging: int, rows: np.ndarray, line: np.ndarray, limb: Limb, wrist: np.ndarray) -> FreeArm:
    chain, count = limb.chain, int(limb.trunk.sum())
    places = np.column_stack([chain.joints, chain.columns])[count:]
    return FreeArm(mode, hanging, rows, line, chain.hinges[count:], places, limb.mobility[count:], wrist)


@kernel
def preview_frames(
    bones: int,
    poses: np.ndarray,
    footwork: Footwork,
    stance: int,
    legs: np.ndarray,
    solved: np.ndarray,
    arms: tuple[FreeArm, FreeArm],
) -> np.ndarray:
    """The joints' frames in each pose, one after another, and a spare one. `poses` are changed.

    `legs` is the scope of the stance, which has those rows that are `solved`.
    """
    count = poses.shape[1] - 1
    room, turns, states = np.empty((len(poses) * count + 1, 4, 4)), np.zeros((count, 4, 4)), np.zeros((len(legs), 3))
    for joint in range(count):
        turns[joint, 0, 0] = turns[joint, 1, 1] = turns[joint, 2, 2] = 1.0
    for k in range(len(poses)):
        pose, base = poses[k], footwork.bases[k]
        solve_legs(stance, pose, base, footwork.soles[k], footwork.rolls[k], states, np.bool_(k > 0))
        for s in range(len(legs)):
            if solved[s]:
                put(pose, legs[s], row(states, s))
        for side in range(2):
            if arms[side].mode == HANGS:
                _hang(arms[side], pose, footwork.swings[k, side])
            elif arms[side].mode == KEPT:
                _keep(bones, arms[side], pose, base)
        frames = room[k * count : (k + 1) * count + 1]  # the base borrows the next pose's first
        set_frame(frames, count, base)
        pose_all(bones, pose, frames, turns)
        for joint in range(count):
            frames[joint, 3, 0], frames[joint, 3, 1], frames[joint, 3, 2], frames[joint, 3, 3] = 0.0, 0.0, 0.0, 1.0
    return room


@kernel
def _hang(arm: FreeArm, pose: np.ndarray, swing: np.ndarray) -> None:
    states = np.empty((3, 3))
    for joint in range(3):
        put(states, joint, row(pose, arm.rows[joint]))
    solve_hanging(arm.hanging, pose, states)
    for joint in range(3):
        for c in range(3):
            pose[arm.rows[joint], c] = states[joint, c] + swing_of(joint, c, swing)


@kernel
def _keep(bones: int, arm: FreeArm, pose: np.ndarray, base: np.ndarray) -> None:
    angles, ends = np.empty(len(arm.places)), np.zeros((3, 4, 4))
    for i in range(len(angles)):
        angles[i] = pose[arm.places[i, 0], arm.places[i, 1]]
    set_frame(ends, 0, arm.wrist)
    ends[1, 0, 0] = ends[1, 1, 1] = ends[1, 2, 2] = 1.0
    set_frame(ends, 2, base)
    displace(ends, 0, 1, 2)
    chest = frames_along(bones, pose, base, arm.line)[arm.line[-1]]
    track(arm.hinges, chest, ends[0], angles, arm.mobility, LEVER, 2e-5, 2e-4)
    for i in range(len(angles)):
        pose[arm.places[i, 0], arm.places[i, 1]] = angles[i]
