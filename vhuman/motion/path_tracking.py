"""Taking a wrist through frames that a task dictates, as pouring, pressing and throwing do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..animation.timing import minimum_jerk
from ..geometry.transforms import between
from ..support.failure import Code, Failure
from .motion_request import ArmMotion, MotionRequest

_JUMP = 0.6  # radians between two samples of a path: more is another way of holding the arm
_SEEDS = 24
_BETWEEN = 3  # samples that are tested for each one of a path

Easing = Callable[[float], float]  # the share of a way that is gone at a share of its time


@dataclass(frozen=True, eq=False)
class Stroke:
    """A path of the wrist, and the movement that brings the arm to its start."""

    approach: ArmMotion
    wrists: np.ndarray  # (K, 4, 4)
    angles: np.ndarray  # (K, n) of the limb


def frame_at(frames: np.ndarray, share: float) -> np.ndarray:
    place = share * (len(frames) - 1)
    k = min(int(place), len(frames) - 2)
    return between(frames[k], frames[k + 1], place - k)


def seeds_of(angles: np.ndarray, easing: Easing = minimum_jerk) -> np.ndarray:
    """The angles at even times, for a stroke from rest to rest that has those at even steps of its way."""
    shares = [easing(t) for t in np.linspace(0, 1, max(_SEEDS, 2 * len(angles))).tolist()]
    return np.column_stack([np.interp(shares, np.linspace(0, 1, len(angles)), column) for column in angles.T])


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
