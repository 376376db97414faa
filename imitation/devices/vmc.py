"""The VMC protocol: OSC messages that give a VRM avatar's bones, each relative to its parent, and trackers.

It is Unity's space, which is ours with X mirrored. The bones are unturned in a T pose, with the palms down. They have
Unity's names, in which ThumbProximal is the thumb's root. If a sender has VRM 1's ThumbMetacarpal, that is the root.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.geometry.transforms import X, Y, Z, unit

from .device import Decoder, Sample
from .landmarks import landmarks_of, model_hand
from .xr import hand_sample

BONE, ROOT = b"/VMC/Ext/Bone/Pos", b"/VMC/Ext/Root/Pos"
_TRACKERS = {b"/VMC/Ext/%s/Pos%s" % (kind, raw) for kind in (b"Tra", b"Con", b"Hmd") for raw in (b"", b"/Local")}
_TRUNK = ("root", "Hips", "Spine", "Chest", "UpperChest")
_ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")
_PARTS = ("Proximal", "Intermediate", "Distal")
_FINGERS = [finger + part for finger in ("Index", "Middle", "Ring", "Little") for part in _PARTS]
_THUMBS = [f"Thumb{part}" for part in _PARTS], ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"]
_PREFIXES = {"l": "Left", "r": "Right"}
_OWNERS = {
    prefix + bone: side for side, prefix in _PREFIXES.items() for bone in ("Hand", *_FINGERS, *_THUMBS[0], *_THUMBS[1])
}
_BONES = {*_TRUNK, *_OWNERS, *(prefix + bone for prefix in _PREFIXES.values() for bone in _ARM)}
_MOST_TRACKERS = 64
_REST = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)

Pose = tuple[float, ...]  # position, then quaternion


class Vmc(Decoder):
    def __init__(self) -> None:
        self._bones: dict[str, Pose] = {}
        self._raw: set[str] = set()  # trackers that also come at their true scale, which is then preferred

    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        sides, trackers = set(), {}
        for packet in packets:
            try:
                poses = list(poses_in(packet))
            except (ValueError, struct.error, RecursionError):
                self.garbled += 1
                continue
            for address, name, pose in poses:
                if address in _TRACKERS:
                    if address.endswith(b"Local") and len(self._raw) < _MOST_TRACKERS:
                        self._raw.add(name)
                    if address.endswith(b"Local") or name not in self._raw:
                        trackers[name] = pose
                elif (name := "root" if address == ROOT else name) in _BONES:
                    self._bones[name] = pose
                    sides.add(_OWNERS.get(name))
        samples = [Sample(time, name, frame=frames_of([pose])[0]) for name, pose in trackers.items()]
        return samples + [sample for side in SIDES if side in sides and (sample := self._hand(side, time))]

    def _hand(self, side: str, time: float) -> Sample | None:
        prefix, bones = _PREFIXES[side], self._bones
        names = [prefix + bone for bone in (*_THUMBS[f"{prefix}ThumbMetacarpal" in bones], *_FINGERS)]
        local, usual = frames_of([bones.get(name, _REST) for name in names]).reshape(5, 3, 4, 4), _t_pose(side)
        offsets = local[..., :3, 3]
        if not (sized := bool(offsets.any(2).all())):  # a glove may send rotations alone
            offsets[:] = usual[:, :3]
        shares = np.linalg.norm(usual[:, 3], axis=1) / np.linalg.norm(usual[:, 2], axis=1)
        tips = np.column_stack([offsets[:, 2] * shares[:, None], np.ones(5)])[..., None]
        second = local[:, 0] @ local[:, 1]
        third = second @ local[:, 2]
        joints = np.stack([local[:, 0, :, 3], second[..., 3], third[..., 3], (third @ tips)[..., 0]], 1)[..., :3]

        wrist = np.eye(4)
        for frame in frames_of([bones.get(name, _REST) for name in (*_TRUNK, *(prefix + bone for bone in _ARM))]):
            wrist = wrist @ frame
        points = np.vstack([np.zeros(3), joints.reshape(20, 3)]) @ wrist[:3, :3].T + wrist[:3, 3]
        if (sample := hand_sample(time, side, points)) is None:
            self.garbled += 1
            return None
        placed = any(bones.get(f"{prefix}Hand", _REST)[:3]) and ("Hips" in bones or f"{prefix}LowerArm" not in bones)
        return replace(
            sample,
            posture=sample.posture if any(name in bones for name in names) else None,
            frame=sample.frame if placed else None,
            hand_length=sample.hand_length if sized else None,
        )


def poses_in(packet: bytes) -> Iterator[tuple[bytes, str, Pose]]:
    """The address, the name and the pose of each message that has them. Every size is checked against the packet."""
    if not packet or len(packet) % 4 or packet[0] not in b"#/":
        raise ValueError("not OSC")
    if packet.startswith(b"#"):
        if not packet.startswith(b"#bundle\0") or len(packet) < 16:
            raise ValueError("not a bundle")
        at = 16
        while at < len(packet):
            start, at = at + 4, at + 4 + int.from_bytes(packet[at : at + 4], "big")
            if at > len(packet):
                raise ValueError("cut short")
            yield from poses_in(packet[start:at])
        return
    address, at = _string(packet, 0)
    if address in (BONE, ROOT) or address in _TRACKERS:
        types, at = _string(packet, at)
        name, at = _string(packet, at)
        pose = struct.unpack_from(">7f", packet, at)  # more arguments may follow
        if not (types.startswith(b",sfffffff") and math.hypot(*pose[:3]) < 1e3 and 0.9 < math.hypot(*pose[3:]) < 1.1):
            raise ValueError("not a pose")
        yield address, name.decode(), pose


def _string(packet: bytes, start: int) -> tuple[bytes, int]:
    end = packet.index(0, start)
    return packet[start:end], end // 4 * 4 + 4


def frames_of(poses: list[Pose]) -> np.ndarray:
    """(N, 4, 4) in our space."""
    rows = []
    for px, py, pz, x, y, z, w in poses:
        y, z, s = -y, -z, 2 / (x * x + y * y + z * z + w * w)
        rows += [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), -px]
        rows += [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), py]
        rows += [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), pz, 0, 0, 0, 1]
    return np.array(rows).reshape(-1, 4, 4)


@cache
def _t_pose(side: str) -> np.ndarray:
    """(5, 4, 3): the model hand's bones as VRM has them at rest, with the thumb level and half-way forward."""
    hand, out = model_hand(side), X if side == "l" else -X
    joints = landmarks_of(hand, np.zeros((15, 3)))[1:].reshape(5, 4, 3) @ hand.directions.T @ np.array([out, Z, -Y])
    bones = np.diff(joints, axis=1, prepend=0)
    bones[0, 1:] = np.linalg.norm(bones[0, 1:], axis=1, keepdims=True) * unit(out + Z)
    return np.asarray(bones)
