"""A whole body from VMC messages, as poses of a skeleton. `vmc` has the protocol's conventions."""

from __future__ import annotations

import struct
from collections.abc import Iterable

import numpy as np

from vhuman.body.hanim import SIDES, kind
from vhuman.body.skeleton import SHIFT, Skeleton
from vhuman.geometry.transforms import Y, Z, rotation
from vhuman.rigs.angles import angles_about

from .vmc import BONE, ROOT, Pose, frames_of, poses_in

_TRUNK = ("root", "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head")
_ARM = {"Shoulder": "sternoclavicular", "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist"}
_LEG = {"UpperLeg": "hip", "LowerLeg": "knee", "Foot": "ankle"}
_REST = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)


class VmcBody:
    def __init__(self, skeleton: Skeleton, scale: float) -> None:
        """The poses are for the skeleton scaled by `scale`. They start on its spot, facing its way."""
        self.skeleton, self.garbled, self._scale = skeleton, 0, scale
        self._parents = dict(zip(_TRUNK, ("", *_TRUNK), strict=False))
        spine = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "spine"]
        joints = {0: "Hips", spine[0]: "Spine", spine[len(spine) // 2]: "Chest", spine[-1]: "UpperChest"}
        joints |= {skeleton.index["vc7"]: "Neck", skeleton.index["skullbase"]: "Head"}
        self._raised = np.tile(np.eye(3), (len(skeleton), 1, 1))  # each joint's turn in a T pose
        for side, prefix, out in zip(SIDES, ("Left", "Right"), (1, -1), strict=True):
            for top, limb in (("UpperChest", _ARM), ("Hips", _LEG)):
                names = [prefix + bone for bone in limb]
                self._parents |= zip(names, (top, *names), strict=False)
                joints |= {skeleton.index[f"{side}_{part}"]: prefix + bone for bone, part in limb.items()}
            arm = [skeleton.index[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist")]
            self._raised[arm] = rotation(out * np.pi / 2 * Z)
        self._rows = sorted(joints)
        self._sources = [list(self._parents).index(joints[row]) for row in self._rows]
        above = [[k for k in skeleton.lineage(row)[:-1] if k in joints] for row in self._rows]
        self._above = [self._rows.index(line[-1]) if line else 0 for line in above]
        self._bones: dict[str, Pose] = {}
        self._start: tuple[np.ndarray, np.ndarray, float] | None = None  # a turn, a place and a scale

    def decode(self, packets: Iterable[bytes]) -> np.ndarray | None:
        """The newest pose, if these packets have moved a body."""
        fresh = False
        for packet in packets:
            try:
                poses = [
                    ("root" if at == ROOT else name, pose) for at, name, pose in poses_in(packet) if at in (BONE, ROOT)
                ]
            except (ValueError, struct.error, RecursionError):
                self.garbled += 1
                continue
            known = {name: pose for name, pose in poses if name in self._parents}
            self._bones |= known
            fresh |= bool(known.keys() - {"root"})
        return self._pose() if fresh and "Hips" in self._bones else None

    def _pose(self) -> np.ndarray:
        skeleton, names = self.skeleton, list(self._parents)
        world = frames_of([self._bones.get(name, _REST) for name in names])
        for index, name in enumerate(names[1:], 1):
            world[index] = world[names.index(self._parents[name])] @ world[index]
        hips = world[1, :3, 3]
        if self._start is None:
            self._start = rotation(-Y * np.arctan2(-world[1, 2, 0], world[1, 0, 0])), hips * [1, 0, 1], self._ratio()
        facing, origin, ratio = self._start
        turns = facing @ world[self._sources, :3, :3] @ self._raised[self._rows]
        local = turns[self._above].transpose(0, 2, 1) @ turns
        local[0] = turns[0]
        pose = skeleton.neutral()
        pose[self._rows] = angles_about(skeleton.axes[self._rows], local[None], skeleton.limits[self._rows])[0]
        pose[SHIFT] = ratio * facing @ (hips - origin) - skeleton.positions[0] * Y * any(self._bones["Hips"][:3])
        pose[SHIFT] *= self._scale
        skeleton.follow(pose)
        return pose

    def _ratio(self) -> float:
        """The skeleton's size over the sender's, by the legs. A sender of rotations alone is taken to be as large."""
        theirs = sum(np.linalg.norm(self._bones.get(bone, _REST)[:3]) for bone in ("LeftLowerLeg", "LeftFoot"))
        ours = np.linalg.norm(self.skeleton.offsets[[self.skeleton.index[j] for j in ("l_knee", "l_ankle")]], axis=1)
        return float(ours.sum() / theirs) if theirs > 0.05 else 1.0
