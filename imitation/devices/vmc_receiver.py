"""The VMC protocol: OSC messages that give a VRM avatar's root, its bones, each relative to its parent, and trackers.

It is Unity's space, which is ours with X mirrored. A sender fits the user to the avatar by a scale s and an offset o,
which it may add to the root's message. A point p of the avatar's space is then at (p − o) / s in the user's room.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from vhuman.geometry.transforms import X, Y, Z, rigid, rotation, unit

from .osc import address_of, arguments_of, messages_in

_BONE, _ROOT, _STATUS = b"/VMC/Ext/Bone/Pos", b"/VMC/Ext/Root/Pos", b"/VMC/Ext/OK"
_TRACKERS = {b"/VMC/Ext/%s/Pos%s" % (kind, raw) for kind in (b"Tra", b"Con", b"Hmd") for raw in (b"", b"/Local")}
_MOST_NAMES = 256  # of bones, and of trackers
_REST = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)
_MIRROR = np.array([-1.0, 1.0, 1.0])
_ALONG = np.cos(np.radians(30))

Pose = tuple[float, ...]  # position, then quaternion


class VmcReceiver:
    """The newest of all that a sender has told."""

    def __init__(self) -> None:
        self.bones: dict[str, Pose] = {}
        self.garbled = 0
        self._root: Pose = _REST
        self._scale, self._offset = np.ones(3), np.zeros(3)
        self._is_mixed_reality = True
        self._armature: np.ndarray | None = None
        self._raw: set[str] = set()  # trackers that also come at their true scale, which is then preferred

    def receive(self, packets: Iterable[bytes]) -> tuple[set[str], dict[str, np.ndarray]]:
        """Returns the names of the bones that have come, and the frames of the trackers that have, in the room."""
        bones: set[str] = set()
        trackers: dict[str, Pose] = {}
        for message in (message for packet in packets for message in messages_in(packet)):
            try:
                self._take(message, bones, trackers)
            except ValueError:
                self.garbled += 1
        frames = dict(zip(trackers, frames_of(list(trackers.values())), strict=True))
        for name in frames.keys() - self._raw:
            frames[name][:3, 3] = self.to_real(frames[name][:3, 3])
        return bones, frames

    def frames(self, names: Sequence[str]) -> np.ndarray:
        """(N, 4, 4) of bones, each in its parent's frame. One that the avatar lacks is the identity."""
        return frames_of([self.bones.get(name, _REST) for name in names])

    def offset(self, name: str) -> np.ndarray:
        """A bone's position in its parent's frame, or zero."""
        return np.asarray(self.bones.get(name, _REST)[:3] * _MIRROR)

    def root(self) -> np.ndarray:
        """The frame of the hips' parent.

        That may be an armature's node, of which no message tells. Blender's and Mixamo's have their up along Z,
        and then the hips are first seen far along Z, with the spine pointing that way.
        """
        if self._armature is None and {"Hips", "Spine"} <= self.bones.keys():
            hips = self.frames(["Hips"])[0]
            ways = unit([hips[:3, 3], hips[:3, :3] @ self.offset("Spine")])
            is_along_z = abs((ways @ Z).sum()) > 2 * _ALONG
            self._armature = rigid(rotation(-np.pi / 2 * X * np.sign(ways[0, 2]) * is_along_z))
        root: np.ndarray = frames_of([self._root])[0]
        return root if self._armature is None else root @ self._armature

    def to_real(self, points: np.ndarray) -> np.ndarray:
        """From the avatar's space to the user's room."""
        return np.asarray((points - self._offset) / self._scale)

    @property
    def floor(self) -> np.ndarray:
        """The point of the avatar's space that it stands level with. Only in mixed reality is that the room's floor."""
        return np.asarray(self._offset * Y * self._is_mixed_reality)

    def _take(self, message: bytes, bones: set[str], trackers: dict[str, Pose]) -> None:
        """Unknown addresses and surplus arguments are passed over. Raises ValueError for too few, or a wrong type."""
        address, start = address_of(message)
        if address not in (_BONE, _ROOT, _STATUS) and address not in _TRACKERS:
            return
        label, numbers, tags = arguments_of(message, start)
        if address == _STATUS:
            self._is_mixed_reality = not tags.startswith("iii") or numbers[2] != 0
            return
        name, pose = label.decode(), numbers[:7]
        if not name and address != _ROOT:  # VMagicMirror leaves out the root's
            raise ValueError("no name")
        if not (tags.startswith(7 * "f") and math.hypot(*pose[:3]) < 1e3 and 0.9 < math.hypot(*pose[3:]) < 1.1):
            raise ValueError("not a pose")
        if address == _ROOT:
            scale, offset = numbers[7:10], numbers[10:13]
            is_fitted = tags.startswith(13 * "f") and all(1e-3 < s < 1e3 for s in scale) and math.hypot(*offset) < 1e3
            self._root = pose
            self._scale = np.array(scale if is_fitted else (1.0, 1.0, 1.0))
            self._offset = np.array(offset if is_fitted else (0.0, 0.0, 0.0)) * _MIRROR
        elif address == _BONE:
            if name in self.bones or len(self.bones) < _MOST_NAMES:
                self.bones[name] = pose
                bones.add(name)
        else:
            if address.endswith(b"Local") and len(self._raw) < _MOST_NAMES:
                self._raw.add(name)
            if address.endswith(b"Local") or name not in self._raw:
                trackers[name] = pose


def frames_of(poses: list[Pose]) -> np.ndarray:
    """(N, 4, 4) in our space. For so few rotations, plain arithmetic is several times as fast as a library."""
    rows = []
    for px, py, pz, x, y, z, w in poses:
        y, z, s = -y, -z, 2 / (x * x + y * y + z * z + w * w)
        rows += [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), -px]
        rows += [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), py]
        rows += [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), pz, 0, 0, 0, 1]
    return np.array(rows).reshape(-1, 4, 4)
