"""Taking a wrist through frames that a task dictates, as pouring, pressing and throwing do."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..support.failure import Code, Failure
from .motion_request import ArmMotion, MotionRequest

_JUMP = 0.6  # radians between two samples of a path: more is another way of holding the arm
_BETWEEN = 3  # samples that are tested for each one of a path


@dataclass(frozen=True, eq=False)
class Stroke:
    """A path of the wrist, and the movement that brings the arm to its start."""

    approach: ArmMotion
    wrists: np.ndarray  # (K, 4, 4)
    angles: np.ndarray  # (K, n) of the limb


def clear_angles(request: MotionRequest, wrists: np.ndarray, start: np.ndarray, posture: np.ndarray) -> np.ndarray:
    """The limb's angles at each wrist frame, solved from `start` on. Raises `Failure` if there is no clear way."""
    angles = angles_along(request, wrists, start)
    sweep_along(request, angles, posture)
    return angles


def angles_along(request: MotionRequest, wrists: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The limb's angles at each wrist frame, whatever is in the way."""
    limb, found = request.limb, list[np.ndarray]()
    for wrist in wrists:
        angles, reached, _ = limb.reach(request.base, wrist, found[-1] if found else start)
        if not reached or (found and np.abs(angles - found[-1]).max() > _JUMP):
            raise Failure(f"{request.arm} cannot turn or reach as it would have to", Code.OUT_OF_REACH)
        found.append(angles)
    return np.array(found)


def sweep_along(
    request: MotionRequest, angles: np.ndarray, posture: np.ndarray, under: np.ndarray | None = None
) -> None:
    """Raises `Failure` unless each row of angles is clear, and the way between them. `under` has the other bones."""
    poses = request.poses(angles, [posture] * len(angles), under)
    steps = np.linspace(0, len(poses) - 1, _BETWEEN * (len(poses) - 1) + 1)
    before = np.minimum(steps.astype(int), len(poses) - 2)
    poses = poses[before] + (steps - before)[:, None, None] * np.diff(poses, axis=0)[before]
    volume = request.trajectory(1 + steps / steps[-1], poses).volume()
    if violation := request.body.collisions.check(volume.sampled([0]), request.policy):
        raise violation.blockage
    request.sweep(volume)
