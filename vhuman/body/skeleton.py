"""A tree of joints with limits, and its forward kinematics.

A *pose* is an array shaped (joints + 1, 3). Row j holds the three angles of joint j, in radians, about that
joint's `axes`, outermost first. The last row (`SHIFT`) moves the root, in metres, in the character's own space.
The pose of zeros is H-Anim's neutral one, in which every joint's frame is parallel to the character's.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.vectors import add, descend, dot, put, row, set_frame, spin, unrotate
from ..support.bundles import Bundle, Floats2, Floats3, Ints, opener
from ..support.jit import kernel, leaf

SHIFT = -1


class _Bones(NamedTuple):
    parents: Ints
    offsets: Floats2
    axes: Floats3


_open = opener(_Bones)


@dataclass(frozen=True)
class Follower:
    """A helper joint, such as a twist bone, that copies a share of one angle of another joint."""

    joint: int
    leader: int
    column: int
    share: float


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Parents precede their children, and a root's parent is -1. An angle whose limits are equal is locked."""

    names: tuple[str, ...]
    parents: np.ndarray  # (J,)
    positions: np.ndarray  # (J, 3) in the neutral pose, in the character's space
    axes: np.ndarray  # (J, 3, 3): axes[j, k] is the unit axis of angle k
    limits: np.ndarray  # (J, 3, 2) radians
    followers: tuple[Follower, ...] = ()

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: joint for joint, name in enumerate(self.names)}

    @cached_property
    def offsets(self) -> np.ndarray:
        """Each joint's position in its parent's frame."""
        return np.asarray(self.positions - np.where(self.parents[:, None] < 0, 0, self.positions[self.parents]))

    @cached_property
    def bones(self) -> Bundle[_Bones]:
        """For kernels."""
        offsets, axes = (np.ascontiguousarray(array, float) for array in (self.offsets, self.axes))
        return Bundle(_Bones(np.ascontiguousarray(self.parents, np.int64), offsets, axes))

    def lineages(self, joints: Iterable[int]) -> np.ndarray:
        """These joints and all above them, the parents first."""
        return np.array(sorted({above for joint in joints for above in self.lineage(int(joint))}), np.int64)

    def lineage(self, joint: int) -> list[int]:
        """The joints from the root down to this one."""
        line = [joint]
        while self.parents[line[-1]] >= 0:
            line.append(int(self.parents[line[-1]]))
        return line[::-1]

    def neutral(self) -> np.ndarray:
        return np.zeros((len(self) + 1, 3))

    def constrained(self, pose: np.ndarray) -> np.ndarray:
        """The nearest pose within the limits, with its followers in step."""
        pose = pose.copy()
        pose[:SHIFT] = np.clip(pose[:SHIFT], self.limits[..., 0], self.limits[..., 1])
        self.follow(pose)
        return pose

    def follow(self, pose: np.ndarray) -> None:
        """Put the followers in step, in place, in one pose or in many."""
        for follower in self.followers:
            pose[..., follower.joint, follower.column] = follower.share * pose[..., follower.leader, follower.column]

    def frames(self, pose: np.ndarray, placement: np.ndarray | None = None) -> np.ndarray:
        """Every joint's frame, (J, 4, 4), for a character that stands at `placement`."""
        if len(pose) != len(self) + 1:
            raise ValueError(f"a pose of {len(self)} joints has {len(self) + 1} rows, not {len(pose)}")
        base = np.eye(4) if placement is None else np.array(placement, float, order="C")
        return _frames(self.bones.address, np.array(pose, float, order="C"), base)

    def scaled(self, factor: float) -> Skeleton:
        return replace(self, positions=self.positions * factor)


@leaf
def pose_joint(bones: int, pose: np.ndarray, frames: np.ndarray, joint: int) -> None:
    """From its parent's frame. `frames` has one more than there are joints, which is where the character stands."""
    parents, offsets, axes = _open(bones)
    if parents[joint] < 0:
        descend(frames, len(parents), joint, add(row(offsets, joint), row(pose, len(parents))))
    else:
        descend(frames, parents[joint], joint, row(offsets, joint))
    for k in range(3):
        spin(frames, joint, (axes[joint, k, 0], axes[joint, k, 1], axes[joint, k, 2]), pose[joint, k])


@leaf
def pose_all(bones: int, pose: np.ndarray, frames: np.ndarray, turns: np.ndarray) -> None:
    """As `pose_joint` for each. `turns`, (J, 4, 4), keep each joint's rotation, and in their last rows its angles.

    They start as identities, and spare the work for the joints that are as in the last call.
    """
    parents, offsets, axes = _open(bones)
    for joint in range(len(parents)):
        if row(turns[joint], 3) != row(pose, joint):
            for i in range(3):
                put(turns[joint], i, (1.0 * (i == 0), 1.0 * (i == 1), 1.0 * (i == 2)))
            for k in range(3):
                spin(turns, joint, row(axes[joint], k), pose[joint, k])
            put(turns[joint], 3, row(pose, joint))
        parent, offset = parents[joint], row(offsets, joint)
        if parent < 0:
            parent, offset = len(parents), add(offset, row(pose, len(parents)))
        for i in range(3):
            axis = row(frames[parent], i)
            put(frames[joint], i, unrotate(turns, joint, axis))
            frames[joint, i, 3] = frames[parent, i, 3] + dot(axis, offset)


@kernel
def _frames(bones: int, pose: np.ndarray, base: np.ndarray) -> np.ndarray:
    frames = np.zeros((len(pose), 4, 4))
    set_frame(frames, len(pose) - 1, base)
    for joint in range(len(pose) - 1):
        pose_joint(bones, pose, frames, joint)
        frames[joint, 3, 3] = 1.0
    return frames[:-1]


@kernel
def frames_along(bones: int, pose: np.ndarray, base: np.ndarray, line: np.ndarray) -> np.ndarray:
    """Like `Skeleton.frames`, but only those of the joints in `line` are filled in. The base comes last."""
    frames = np.empty((len(pose), 4, 4))
    set_frame(frames, len(pose) - 1, base)
    for joint in line:
        pose_joint(bones, pose, frames, joint)
    return frames
