"""Hands and trackers from the VMC protocol.

The bones have Unity's names, in which ThumbProximal is the thumb's root. If a sender has VRM 1's ThumbMetacarpal,
that is the root. A hand is solved from where its joints are, so its bones' own axes do not matter.

A sender of rotations alone gets the built-in hand's bones. The root's scale and offset bring hands and trackers back to
their real size and place. A bad message is skipped, and the rest of its bundle is read.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.geometry.transforms import X, Y, Z, rotation, transform_points, unit

from .device import Decoder, Sample
from .landmarks import landmarks_of, model_hand
from .vmc_receiver import VmcReceiver
from .xr import hand_sample

_TRUNK = ("Hips", "Spine", "Chest", "UpperChest")
_ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")
_PARTS = ("Proximal", "Intermediate", "Distal")
_FINGERS = [finger + part for finger in ("Index", "Middle", "Ring", "Little") for part in _PARTS]
_THUMBS = [f"Thumb{part}" for part in _PARTS], ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"]
_PREFIXES = {"l": "Left", "r": "Right"}
_OWNERS = {
    prefix + bone: side for side, prefix in _PREFIXES.items() for bone in ("Hand", *_FINGERS, *_THUMBS[0], *_THUMBS[1])
}
_ALIGNED = np.cos(np.radians(25))  # a finger's bones that lie this near to one local axis share a convention
_DIP_SHARE = 2 / 3  # of a finger's middle joint's angle, by which its last joint bends


class Vmc(Decoder):
    def __init__(self) -> None:
        self._receiver = VmcReceiver()
        self._no_hands = 0  # poses that no hand can have

    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        bones, trackers = self._receiver.receive(packets)
        sides = {_OWNERS.get(name) for name in bones}
        samples = [Sample(time, name, frame=frame) for name, frame in trackers.items()]
        samples += [sample for side in SIDES if side in sides and (sample := self._hand(side, time))]
        self.garbled = self._receiver.garbled + self._no_hands
        return samples

    def _hand(self, side: str, time: float) -> Sample | None:
        prefix, receiver, bones = _PREFIXES[side], self._receiver, self._receiver.bones
        names = [prefix + bone for bone in (*_THUMBS[f"{prefix}ThumbMetacarpal" in bones], *_FINGERS)]
        local, usual = receiver.frames(names).reshape(5, 3, 4, 4), _t_pose(side)
        offsets = local[..., :3, 3]
        if not (sized := bool(offsets.any(2).all())):  # a glove may send rotations alone
            offsets[:] = usual[:, :3]
        wrist = receiver.root()
        for frame in receiver.frames([*_TRUNK, *(prefix + bone for bone in _ARM)]):
            wrist = wrist @ frame
        points = np.vstack([np.zeros(3), _digits(local, usual).reshape(20, 3)])
        if (sample := hand_sample(time, side, receiver.to_real(transform_points(wrist, points)))) is None:
            self._no_hands += 1
            return None
        has_place = any(bones.get(f"{prefix}Hand", ())[:3])
        placed = has_place and ("Hips" in bones or f"{prefix}LowerArm" not in bones)
        return replace(
            sample,
            posture=sample.posture if any(name in bones for name in names) else None,
            frame=sample.frame if placed else None,
            hand_length=sample.hand_length if sized else None,
        )


def _digits(local: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """(5, 4, 3) joints and tips in the hand's frame, from (5, 3, 4, 4) local frames.

    No message gives a tip. It lies along the same local axis as the bone before it, where a digit's bones keep to one.
    Otherwise the last joint is taken to bend with the one before it.
    """
    offsets, second = local[..., :3, 3], local[:, 0] @ local[:, 1]
    third = second @ local[:, 2]
    joints = np.stack([local[:, 0], second, third], 1)[..., :3, 3]
    last = np.einsum("dij,dj->di", third[:, :3, :3], offsets[:, 2])
    if (odd := (unit(offsets[:, 1]) * unit(offsets[:, 2])).sum(1) < _ALIGNED).any():
        near, far = np.diff(joints[odd], axis=1).transpose(1, 0, 2)
        axes = np.cross(near, far)
        bends = np.arctan2(np.linalg.norm(axes, axis=1), (near * far).sum(1))
        last[odd] = np.einsum("dij,dj->di", rotation(unit(axes) * _DIP_SHARE * bends[:, None]), far)
    shares = np.linalg.norm(usual[:, 3], axis=1) / np.linalg.norm(usual[:, 2], axis=1)
    return np.concatenate([joints, (joints[:, 2] + last * shares[:, None])[:, None]], 1)


@cache
def _t_pose(side: str) -> np.ndarray:
    """(5, 4, 3): the model hand's bones as VRM has them at rest, with the thumb level and half-way forward."""
    hand, out = model_hand(side), X if side == "l" else -X
    joints = landmarks_of(hand, np.zeros((15, 3)))[1:].reshape(5, 4, 3) @ hand.directions.T @ np.array([out, Z, -Y])
    bones = np.diff(joints, axis=1, prepend=0)
    bones[0, 1:] = np.linalg.norm(bones[0, 1:], axis=1, keepdims=True) * unit(out + Z)
    return np.asarray(bones)
