"""A run of hinges cut out of a skeleton, from some joint down to a tip."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.hanim import kind
from ..body.skeleton import SHIFT, Skeleton
from ..geometry.vectors import Vec, add, cos_and_sin, cross, dot, origin, put, rotate, row, set_frame, spun, sub, times
from ..support.jit import inlined, leaf

# Rows of a hinge's entry in `Chain.hinges`. One with no axis only slides.
OFFSET, AXIS, SLIDE, LIMITS = range(4)


@dataclass(frozen=True, eq=False)
class Chain:
    """Its *frames* are (n + 2, 4, 4): the base, the frame after each hinge, and the tip."""

    hinges: np.ndarray  # (n + 1, 4, 3); the last entry holds only the tip's offset
    joints: np.ndarray  # (n,) the pose row of each hinge; -1 for the root's place
    columns: np.ndarray  # (n,)

    @staticmethod
    def between(skeleton: Skeleton, first: int, tip: int, locked: bool = False) -> Chain:
        """Every free angle from joint `first` to joint `tip`; with `locked`, every angle of an H-Anim joint.

        The chain's base is the frame of the first joint's parent.
        """
        line = skeleton.lineage(tip)
        free = [
            (joint, k)
            for joint in line[line.index(first) :]
            for k in range(3)
            if kind(skeleton.names[joint]) and (locked or np.ptp(skeleton.limits[joint, k]) > 0)
        ]
        joints, columns = np.array(free).T
        hinges = np.zeros((len(free) + 1, 4, 3))
        start = skeleton.positions[first] - skeleton.offsets[first]
        hinges[:, OFFSET] = np.diff(np.vstack([start, skeleton.positions[joints], skeleton.positions[tip]]), axis=0)
        hinges[:-1, AXIS], hinges[:-1, LIMITS, :2] = skeleton.axes[joints, columns], skeleton.limits[joints, columns]
        return Chain(hinges, joints, columns)

    def with_root(self) -> Chain:
        """With three more hinges in front, which move the whole body over the floor: its x, its z and its heading."""
        root, unposed = np.zeros((3, 4, 3)), np.full(3, -1)
        root[0, SLIDE, 0] = root[1, SLIDE, 2] = root[2, AXIS, 1] = 1.0
        root[:, LIMITS, :2] = -np.inf, np.inf
        return Chain(np.vstack([root, self.hinges]), np.r_[unposed, self.joints], np.r_[unposed, self.columns])

    def __len__(self) -> int:
        return len(self.joints)

    @property
    def limits(self) -> np.ndarray:
        """(n, 2)"""
        return self.hinges[:-1, LIMITS, :2]

    @cached_property
    def slides(self) -> bool:
        """Do its hinges also move the root, as the hips go back when the trunk bends forward?"""
        return bool(self.hinges[:, SLIDE].any())

    def read(self, pose: np.ndarray) -> np.ndarray:
        return np.asarray(pose[self.joints, self.columns])

    def write(self, pose: np.ndarray, angles: np.ndarray) -> None:
        if self.slides:
            pose[SHIFT] += (angles - self.read(pose)) @ self.hinges[:-1, SLIDE]
        pose[self.joints, self.columns] = angles

    def base(self, place: np.ndarray, pose: np.ndarray) -> np.ndarray:
        """For a chain that starts at the root: where the character stands, moved by the shift that is not its own."""
        base = place.copy()
        base[:3, 3] += place[:3, :3] @ (pose[SHIFT] - self.read(pose) @ self.hinges[:-1, SLIDE])
        return base

    def frames(self, base: np.ndarray, angles: np.ndarray) -> np.ndarray:
        frames = np.zeros((len(self) + 2, 4, 4))
        frames[:, 3, 3] = 1
        pose_chain(self.hinges, frames, np.ascontiguousarray(base), np.ascontiguousarray(angles))
        return frames

    def tip(self, base: np.ndarray, angles: np.ndarray) -> np.ndarray:
        return np.asarray(self.frames(base, angles)[-1])


@leaf
def hinge_vector(hinges: np.ndarray, k: int, which: int) -> Vec:
    return hinges[k, which, 0], hinges[k, which, 1], hinges[k, which, 2]


@leaf
def pose_chain(hinges: np.ndarray, frames: np.ndarray, base: np.ndarray, angles: np.ndarray) -> None:
    set_frame(frames, 0, base)
    x, y, z, at = row(base, 0), row(base, 1), row(base, 2), origin(frames, 0)  # the frame stays in registers
    for k in range(len(angles) + 1):
        angle = angles[k] if k < len(angles) else 0.0
        offset = add(hinge_vector(hinges, k, OFFSET), times(hinge_vector(hinges, k, SLIDE), angle))
        at, axis = add(at, (dot(x, offset), dot(y, offset), dot(z, offset))), hinge_vector(hinges, k, AXIS)
        if angle != 0.0 and dot(axis, axis) > 0.0:
            c, s = cos_and_sin(angle)
            x, y, z = spun(x, axis, c, s), spun(y, axis, c, s), spun(z, axis, c, s)
        put(frames[k + 1], 0, x)
        put(frames[k + 1], 1, y)
        put(frames[k + 1], 2, z)
        frames[k + 1, 0, 3], frames[k + 1, 1, 3], frames[k + 1, 2, 3] = at


@inlined
def velocity(hinges: np.ndarray, frames: np.ndarray, k: int, point: Vec) -> tuple[Vec, Vec]:
    """The linear and angular velocity that hinge k, turning at unit speed, gives to a point beyond it."""
    axis = rotate(frames, k + 1, hinge_vector(hinges, k, AXIS))
    slide = rotate(frames, k, hinge_vector(hinges, k, SLIDE))
    return add(cross(axis, sub(point, origin(frames, k + 1))), slide), axis
