"""A whole body from VMC messages, as poses of a skeleton."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from vhuman.body.hanim import SIDES, kind
from vhuman.body.skeleton import SHIFT, Skeleton
from vhuman.geometry.transforms import Y, Z, rotation
from vhuman.rigs.angles import angles_about

from .vmc_receiver import VmcReceiver
from .vmc_rest_pose import BONES, PARENTS, RestPose

_ARM = {"Shoulder": "sternoclavicular", "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist"}
_LEG = {"UpperLeg": "hip", "LowerLeg": "knee", "Foot": "ankle"}


class VmcBody:
    def __init__(self, skeleton: Skeleton, scale: float) -> None:
        """The poses are for the skeleton scaled by `scale`. They start on its spot, facing its way."""
        self.skeleton, self._scale = skeleton, scale
        self._receiver, self._rest = VmcReceiver(), RestPose()
        spine = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "spine"]
        joints = {0: "Hips", spine[0]: "Spine", spine[len(spine) // 2]: "Chest", spine[-1]: "UpperChest"}
        joints |= {skeleton.index["vc7"]: "Neck", skeleton.index["skullbase"]: "Head"}
        self._raised = np.tile(np.eye(3), (len(skeleton), 1, 1))  # each joint's turn in a T pose
        for side, prefix, out in zip(SIDES, ("Left", "Right"), (1, -1), strict=True):
            joints |= {skeleton.index[f"{side}_{part}"]: prefix + bone for bone, part in (_ARM | _LEG).items()}
            arm = [skeleton.index[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist")]
            self._raised[arm] = rotation(out * np.pi / 2 * Z)
        self._rows = sorted(joints)
        self._sources = [BONES.index(joints[row]) for row in self._rows]
        above = [[k for k in skeleton.lineage(row)[:-1] if k in joints] for row in self._rows]
        self._above = [self._rows.index(line[-1]) if line else 0 for line in above]
        self._start: tuple[np.ndarray, np.ndarray] | None = None  # a turn and a place

    @property
    def garbled(self) -> int:
        return self._receiver.garbled

    def decode(self, packets: Iterable[bytes]) -> np.ndarray | None:
        """The newest pose, if these packets have moved a body."""
        moved, _ = self._receiver.receive(packets)
        return self._pose() if moved and "Hips" in self._receiver.bones else None

    def _pose(self) -> np.ndarray:
        skeleton, receiver = self.skeleton, self._receiver
        world = receiver.frames(BONES)
        world[0] = receiver.root() @ world[0]
        for index, parent in enumerate(PARENTS[1:], 1):
            world[index] = world[parent] @ world[index]
        is_new = self._rest.observe(world, receiver)
        normalised, hips = world[:, :3, :3] @ self._rest.axes, world[0, :3, 3] - receiver.floor
        if self._start is None or is_new:
            self._start = rotation(-Y * np.arctan2(-normalised[0, 2, 0], normalised[0, 0, 0])), hips * [1, 0, 1]
        facing, origin = self._start
        turns = facing @ normalised[self._sources] @ self._raised[self._rows]
        local = turns[self._above].transpose(0, 2, 1) @ turns
        local[0] = turns[0]
        pose = skeleton.neutral()
        pose[self._rows] = angles_about(skeleton.axes[self._rows], local[None], skeleton.limits[self._rows])[0]
        has_height = any(receiver.bones["Hips"][:3])
        pose[SHIFT] = self._ratio() * facing @ (hips - origin) - skeleton.positions[0] * Y * has_height
        pose[SHIFT] *= self._scale
        skeleton.follow(pose)
        return pose

    def _ratio(self) -> float:
        """The skeleton's size over the sender's, by the legs. A sender of rotations alone is taken to be as large."""
        theirs = sum(np.linalg.norm(self._receiver.offset(bone)) for bone in ("LeftLowerLeg", "LeftFoot"))
        ours = np.linalg.norm(self.skeleton.offsets[[self.skeleton.index[j] for j in ("l_knee", "l_ankle")]], axis=1)
        return float(ours.sum() / theirs) if theirs > 0.05 else 1.0
