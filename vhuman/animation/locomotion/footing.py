"""Where a body stands: its root transform, its feet, and its pelvis offset.

A *place* is x, z and a heading in radians. A *root transform* is the same as a frame on the floor.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...body.hanim import ROOT, SIDES
from ...body.legs import Legs
from ...body.skeleton import Skeleton
from ...geometry.transforms import Y, rigid, rotation, transform_points
from ..program import Priority, TimedProgram
from ..timing import minimum_jerk

_TOES_OUT = np.radians(7)
_SOFT_KNEES = 0.003  # of the hips' height: how far they stand below straight legs


def standing_place(skeleton: Skeleton) -> np.ndarray:
    """The frame that a skeleton is posed from, seen from the root transform."""
    return rigid(position=-_SOFT_KNEES * skeleton.positions[skeleton.index[ROOT], 1] * Y)


def place_of(root_transform: np.ndarray) -> np.ndarray:
    return np.array(
        [root_transform[0, 3], root_transform[2, 3], np.arctan2(root_transform[0, 2], root_transform[2, 2])]
    )


def root_transforms_at(places: np.ndarray, floor: float | np.ndarray) -> np.ndarray:
    transforms, cos, sin = np.zeros((*places.shape[:-1], 4, 4)), np.cos(places[..., 2]), np.sin(places[..., 2])
    transforms[..., 0, 0], transforms[..., 0, 2], transforms[..., 2, 0], transforms[..., 2, 2] = cos, sin, -sin, cos
    transforms[..., 1, 1], transforms[..., 3, 3] = 1, 1
    transforms[..., ::2, 3], transforms[..., 1, 3] = places[..., :2], floor
    return transforms


class Stride(NamedTuple):
    """Its arrays are replaced, never changed."""

    root_transform: np.ndarray
    shift: np.ndarray  # of the hips, in the root's frame
    soles: np.ndarray  # (2, 4, 4) each a level frame under an ankle
    rolls: np.ndarray  # each lifts a heel, or the toes if it is negative


class Footing:
    """`base` is the frame that the skeleton is posed from."""

    def __init__(self, skeleton: Skeleton, root_transform: np.ndarray) -> None:
        ankles = skeleton.positions[[skeleton.index[f"{side}_ankle"] for side in SIDES]]
        self.stance = rigid(
            rotation(np.outer([1, -1], _TOES_OUT * Y)), ankles * [1, 0, 1]
        )  # each sole, from the root transform
        self.hip_height = float(skeleton.positions[skeleton.index["l_hip"], 1])
        self.pelvis_offset, self.has_gait = np.zeros(3), False
        self._standing, self.base = standing_place(skeleton), np.eye(4)
        self.stand(root_transform, np.zeros(3))

    @property
    def now(self) -> Stride:
        return self._now

    @property
    def root_transform(self) -> np.ndarray:
        return self.now.root_transform

    @property
    def shift(self) -> np.ndarray:
        return self.now.shift

    @property
    def soles(self) -> np.ndarray:
        return self.now.soles

    @property
    def rolls(self) -> np.ndarray:
        return self.now.rolls

    @property
    def is_in_mid_stride(self) -> bool:
        return not np.allclose(self.soles, self.root_transform @ self.stance, atol=1e-3)

    def balls(self, legs: Legs) -> np.ndarray:
        """How far the ball of each foot is to the left of its place, and ahead: (2, 2)."""
        return transform_points(self.stance, legs.pivot * [[1, 1, 1], [-1, 1, 1]])[:, ::2]

    def copy(self) -> Footing:
        copied = object.__new__(Footing)
        copied.stance, copied.hip_height, copied._standing = self.stance, self.hip_height, self._standing
        copied.pelvis_offset, copied.has_gait = self.pelvis_offset, self.has_gait
        copied._now, copied.base = self.now, self.base.copy()
        return copied

    def base_at(self, root_transform: np.ndarray, shift: np.ndarray) -> np.ndarray:
        return np.asarray(root_transform @ rigid(position=shift) @ self._standing)

    def stand(self, root_transform: np.ndarray, pelvis_offset: np.ndarray) -> None:
        """With both feet flat. `pelvis_offset` moves the hips, in the root's frame, as a crouch or a seat does."""
        self.stride(root_transform, pelvis_offset, root_transform @ self.stance, np.zeros(2))
        self.lower(pelvis_offset)

    def lower(self, pelvis_offset: np.ndarray) -> None:
        """Note how much of the shift is no sway."""
        self.pelvis_offset = pelvis_offset

    def stride(self, root_transform: np.ndarray, shift: np.ndarray, soles: np.ndarray, rolls: np.ndarray) -> None:
        self._now = Stride(root_transform, shift, soles, rolls)
        root_transform.dot(self._standing, self.base)
        self.base[:3, 3] += root_transform[:3, :3].dot(shift)


class PelvisShift(TimedProgram):
    """Lowers or raises the hips, over planted feet or in a walk. It has no bones: the stance bends the legs."""

    reads_pose = False

    def __init__(self, footing: Footing, pelvis_offset: np.ndarray, duration: float) -> None:
        super().__init__(np.zeros(0, np.int64), Priority.ACTION, duration)
        self.footing, self.start, self.end, self._reached = footing, footing.pelvis_offset, pelvis_offset, 0.0

    def at(self, progress: float) -> np.ndarray:
        return np.asarray(self.start + minimum_jerk(min(max(progress, 0.0), 1.0)) * (self.end - self.start))

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if self.progress > self._reached:
            footing, left = self.footing, (1 - minimum_jerk(self.progress)) / (1 - minimum_jerk(self._reached) or 1)
            pelvis_offset, self._reached = self.end if self.progress == 1 else self.at(self.progress), self.progress
            sway = (footing.shift - footing.pelvis_offset) * (1 if footing.has_gait else left)  # a stopped walk's fades
            footing.stride(footing.root_transform, pelvis_offset + sway, footing.soles, footing.rolls)
            footing.lower(pelvis_offset)
        return np.zeros((0, 3))
