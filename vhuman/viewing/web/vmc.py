"""Sending a character to a VRM tool, by the VMC protocol: OSC over UDP, in Unity's space, which has X mirrored."""

from __future__ import annotations

import socket
from contextlib import suppress

import numpy as np
from pythonosc.osc_message_builder import OscMessageBuilder

from ...body.skeleton import Skeleton
from ...formats.humanoids import VRM_0, VRM_1
from ...formats.writers.t_pose import _rest
from ...formats.writers.vrma import _bones
from ...geometry.transforms import inverse, quaternion, rigid
from ...scene.inspection import CharacterState, character_named
from ...support.errors import InputError
from .snapshots import StageSnapshot, frames_of
from .stage import LiveStage

_MIRROR = np.array([-1, 1, 1, 1, -1, -1, 1])  # of a position and a quaternion
_BUNDLE = b"#bundle\0" + (1).to_bytes(8, "big")  # the time tag that means "at once"
_IN_A_DATAGRAM = 16  # messages, so that none is split on the way
_UNITY = {name: bone[0].upper() + bone[1:] for bone, name in VRM_0.items()}


class Avatar:
    """A skeleton as VRM 0's bones, which are unturned in a T pose."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, bones = skeleton, {joint: _UNITY[VRM_1[bone]] for joint, bone in _bones(skeleton).items()}
        bones |= {skeleton.index[name]: _UNITY[name] for name in _UNITY if "eyeball" in name and name in skeleton.index}
        joints = sorted(bones)
        self._rows = [-1, *joints]  # the placement is the root
        self._parents = [max(j for j in [-1, *skeleton.lineage(joint)[:-1]] if j in self._rows) for joint in joints]
        self._unturn = np.concatenate([rigid(_rest(skeleton)[:, :3, :3].transpose(0, 2, 1)), np.eye(4)[None]])
        names = [("/VMC/Ext/Root/Pos", "root"), *(("/VMC/Ext/Bone/Pos", bones[joint]) for joint in joints)]
        self._heads = [_element(address, name, *[0.0] * 7)[:-28] for address, name in names]

    def datagrams(self, state: CharacterState, time: float) -> list[bytes]:
        frames = frames_of(state) @ self._unturn
        local = frames[self._rows]
        local[1:] = inverse(frames[self._parents]) @ local[1:]
        poses = (np.hstack([local[:, :3, 3], quaternion(local)]) * _MIRROR).astype(">f4")
        elements = [head + pose.tobytes() for head, pose in zip(self._heads, poses, strict=True)]
        elements += [_element("/VMC/Ext/OK", 1), _element("/VMC/Ext/T", time)]
        return [b"".join([_BUNDLE, *elements[k : k + _IN_A_DATAGRAM]]) for k in range(0, len(elements), _IN_A_DATAGRAM)]


class VmcSender:
    def __init__(self, address: str) -> None:
        host, _, port = address.rpartition(":")
        if not (port.isascii() and port.isdigit() and 0 < int(port) < 65536):
            raise InputError(f"{address!r} is no address. Give a port, as in 39539, or HOST:PORT.", "--vmc")
        try:
            self._to = socket.gethostbyname(host or "127.0.0.1"), int(port)
        except (OSError, UnicodeError):
            raise InputError(f"there is no host {host!r}. Check its name, or give its IPv4 address.", "--vmc") from None
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._avatar: Avatar | None = None

    def follow(self, stage: LiveStage, name: str | None = None) -> None:
        """Send that character at each tick, or else the first."""
        if name is not None:
            character_named(stage.scene, name, "--vmc-character")
        stage.on_posed(lambda snapshot: self._send(snapshot, name))

    def close(self) -> None:
        self._socket.close()

    def _send(self, snapshot: StageSnapshot, name: str | None) -> None:
        state = next((state for model, state in snapshot.characters.items() if name in (None, model.name)), None)
        if state is None:
            return
        if self._avatar is None or self._avatar.skeleton is not state.anatomy.figure.skeleton:
            self._avatar = Avatar(state.anatomy.figure.skeleton)
        with suppress(OSError):  # nobody listens, or the network is full
            for datagram in self._avatar.datagrams(state, snapshot.time):
                self._socket.sendto(datagram, self._to)


def _element(address: str, *arguments: str | float) -> bytes:
    """A message with its length before it, as a bundle holds it."""
    builder = OscMessageBuilder(address)
    for argument in arguments:
        builder.add_arg(argument)
    message = builder.build().dgram
    return len(message).to_bytes(4, "big") + message
