"""Finding the T pose of a VMC sender's avatar, which no message gives.

A VRM 0 avatar is normalised: in a T pose every bone is unturned. A VRM 1 avatar keeps its modeller's axes, and the
protocol advises sending those. Each bone's axes are then found from what is sent:

- Its children's offsets give the way in which it points.
- The hips and a hand have children side by side, which give the twist too.
- A limb's twist is given by its elbow or knee, once that has bent.
- What is still open is taken from the first pose, in which the trunk, the head and the feet are held to be at rest.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from vhuman.geometry.transforms import X, Y, Z, rotation, unit

from .vmc_receiver import VmcReceiver

_TRUNK = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head")
_ARM, _LEG = ("Shoulder", "UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
_OUTWARD = {"Left": X, "Right": -X}
_CHAINS = [_TRUNK] + [
    (top, *(side + bone for bone in limb)) for side in _OUTWARD for top, limb in (("UpperChest", _ARM), ("Hips", _LEG))
]
BONES = tuple(dict.fromkeys(bone for chain in _CHAINS for bone in chain))  # parents before their children
_PARENT = {child: parent for chain in _CHAINS for parent, child in pairwise(chain)}
PARENTS = tuple(BONES.index(_PARENT[bone]) if bone in _PARENT else -1 for bone in BONES)

_EXACT, _FIRM, _ASSUMED = 1e6, 1e3, 1.0  # weights of what is known of a bone's axes
_ROUGHLY = np.cos(np.radians(25))  # how far a spine or a collar bone may be from its axis in a T pose
_UNTURNED = np.cos(np.radians(40))  # and any bone of a normalised avatar
_BENT = np.sin(np.radians(15))  # an elbow or a knee shows its axis from here on
_SAME_AVATAR = np.cos(np.radians(10))

Clue = tuple[str, str, str, np.ndarray, float]  # a bone; from which child, or "", to which; their way; the weight


def _clues() -> list[Clue]:
    """The ways in which each bone's children lie in a T pose. A weight of 0 is for a way that is only rough."""
    clues: list[Clue] = [
        ("Hips", "RightUpperLeg", "LeftUpperLeg", X, _EXACT),
        ("Head", "RightEye", "LeftEye", X, _EXACT),
    ]
    clues += [(bone, "", child, Y, 0.0) for bone, child in pairwise(_TRUNK)]
    clues += [("UpperChest", "RightShoulder", "LeftShoulder", X, _EXACT)]
    for side, out in _OUTWARD.items():
        clues += [(f"{side}Shoulder", "", f"{side}UpperArm", out, 0.0)]
        for limb, way in ((_ARM[1:], out), (_LEG, -Y)):
            clues += [(side + bone, "", side + child, way, _EXACT) for bone, child in pairwise(limb)]
        clues += [(f"{side}Hand", "", f"{side}MiddleProximal", out, _EXACT)]
        clues += [(f"{side}Hand", f"{side}LittleProximal", f"{side}IndexProximal", Z, _FIRM)]
    return clues


_CLUES = _clues()
_WAYS = np.array([way for *_, way, _ in _CLUES])
_IS_EXACT = np.array([weight == _EXACT for *_, weight in _CLUES])
# The rows of each limb's three bones, and the axis about which its middle joint bends in a T pose.
_HINGES = [
    ([BONES.index(side + bone) for bone in limb], axis)
    for side, out in _OUTWARD.items()
    for limb, axis in ((_ARM[1:], np.cross(out, Z)), (_LEG, X))
]


class RestPose:
    def __init__(self) -> None:
        self.axes = np.tile(np.eye(3), (len(BONES), 1, 1))  # a bone's rotation times this is a normalised bone's
        self._ways = np.zeros_like(_WAYS)  # of each clue, in its bone's frame; zero if it is not sent
        self._first: np.ndarray | None = None  # the rotations of an unnormalised avatar's first pose
        self._bends = [_BENT] * len(_HINGES)  # the sine of the largest so far
        self._hinges: dict[int, tuple[np.ndarray, np.ndarray]] = {}  # by row: the axis in the bone, and in a T pose

    def observe(self, world: np.ndarray, receiver: VmcReceiver) -> bool:
        """Learn from the (bones, 4, 4) frames of a pose. Returns whether the axes had to be found from the start."""
        ways = unit([receiver.offset(end) - receiver.offset(start) for _, start, end, *_ in _CLUES])
        if np.linalg.norm(receiver.offset("Head")) > np.linalg.norm(receiver.offset("LeftLowerLeg")) > 0:
            ways[:] = 0  # no neck is longer than a thigh: these are places in the world, and no offsets
        is_sent, was_unnormalised = ways.any(1), self._first is not None
        is_new = bool(((ways * self._ways).sum(1) < _SAME_AVATAR)[is_sent].any())
        if is_new:  # more bones have come, or another avatar
            is_normalised = ((ways * _WAYS).sum(1) > _UNTURNED)[is_sent & _IS_EXACT].all()
            self._ways, self._first = ways, None if is_normalised else world[:, :3, :3].copy()
            self._bends, self._hinges = [_BENT] * len(_HINGES), {}
            self.axes[:] = np.eye(3)
        if self._first is not None and (self._note_hinges(world) or is_new):
            self._solve(self._first)
        return is_new and (was_unnormalised or self._first is not None)

    def _note_hinges(self, world: np.ndarray) -> bool:
        """Returns whether an elbow or a knee shows its axis more plainly than before."""
        before = list(self._bends)
        for k, (rows, rest_axis) in enumerate(_HINGES):
            axis = np.cross(*unit(np.diff(world[rows, :3, 3], axis=0)))
            if (bend := float(np.linalg.norm(axis))) > self._bends[k] + 0.02:
                self._bends[k] = bend
                self._hinges |= {row: (axis / bend @ world[row, :3, :3], rest_axis) for row in rows[:2]}
        return self._bends != before

    def _solve(self, first: np.ndarray) -> None:
        """Fit each bone's axes to its clues, and for the rest to its parent's rotation in the first pose."""
        for row, (bone, parent) in enumerate(zip(BONES, PARENTS, strict=True)):
            if parent >= 0:
                assumed = first[row].T @ first[parent] @ self.axes[parent]
            else:
                left = first[row] @ self._ways[0]
                assumed = first[row].T @ rotation(Y * np.arctan2(-left[2], left[0]))
            pairs = [(assumed @ axis, axis, _ASSUMED) for axis in (X, Y, Z)]
            for (owner, *_, way, weight), local in zip(_CLUES, self._ways, strict=True):
                if owner == bone and local.any() and (weight or local @ assumed @ way < _ROUGHLY):
                    pairs.append((local, way, weight or _FIRM))
            if row in self._hinges:
                pairs.append((*self._hinges[row], _FIRM))
            in_bone, in_t_pose, weights = map(np.array, zip(*pairs, strict=True))
            self.axes[row] = Rotation.align_vectors(in_bone, in_t_pose, weights)[0].as_matrix()
