"""Devices as their own firmware and senders behave, with their waits and defaults. Nothing here uses our readers."""

from __future__ import annotations

import re

import numpy as np
from scipy.spatial.transform import Rotation
from wearing import bundle, osc


class LucidGloves:
    """The main loop of LucidVR's firmware, as Config.h ships: alpha encoding, no joystick, force feedback on.

    It prints a line, and then blocks in Arduino's readBytesUntil for a newline, or for that call's timeout of 1 s.
    """

    def __init__(self, top: int = 4095, legacy: bool = False, feedback: bool = True, baud: int = 115200) -> None:
        self.curls, self.servos, self.received = [0.0] * 5, [0] * 5, b""
        self._top, self._legacy, self._feedback, self._baud = top, legacy, feedback, baud
        self._next, self._gives_up = 0.0, None

    def run(self, now: float, incoming: bytes) -> bytes:
        """What it has printed by now."""
        self.received, printed = self.received + incoming, b""
        while now >= self._next:
            if self._gives_up is None:
                printed += (line := self._line())
                self._next = now + 10 * len(line) / self._baud + 0.001
                self._gives_up = self._next + 1 if self._feedback else None
            elif b"\n" in self.received or now >= self._gives_up:
                line, _, self.received = self.received.partition(b"\n")
                self._gives_up = None
                if len(line) >= 5:
                    self._move_servos(line.decode())
            else:
                break
        return printed

    def _line(self) -> bytes:
        fingers, middle = [round(curl * self._top) for curl in self.curls], self._top // 2
        trigger, grab = fingers[1] > middle, sum(fingers[1:]) / 4 > middle
        if self._legacy:
            return "&".join(map(str, [*fingers, middle, middle, 0, int(trigger), 0, 0, int(grab), 0])).encode() + b"\n"
        numbers = zip("ABCDEFGP", [*fingers, middle, middle, 2 * (fingers[1] - middle) * trigger], strict=True)
        return ("".join(f"{key}{value}" for key, value in numbers) + "I" * trigger + "L" * grab + "\n").encode()

    def _move_servos(self, line: str) -> None:
        found = line.split("&") if self._legacy else [re.search(rf"{key}(\d*)", line)[1] for key in "ABCDE"]
        self.servos = [int(number) for number in found]


class CyberGloveBox:
    """As VESS's driver knows it: silent until it gets a G, which it echoes before a byte for each sensor and a zero."""

    def __init__(self, values: bytes) -> None:
        self.values = values

    def run(self, now: float, incoming: bytes) -> bytes:
        return (b"G" + self.values + b"\0") * incoming.count(b"G")


class SimulatedCable:
    """A link to a firmware whose clock is the test's."""

    def __init__(self, firmware) -> None:
        self.firmware, self._now, self._out, self._in = firmware, 0.0, b"", b""

    def wait_until(self, time: float) -> None:
        while self._now < time:
            self._now += 0.001
            self._in, self._out = self._in + self.firmware.run(self._now, self._out), b""

    def receive(self) -> list[bytes]:
        data, self._in = self._in, b""
        return [data]

    def send(self, data: bytes) -> None:
        self._out += data

    def close(self) -> None:
        self.wait_until(self._now + 0.02)


def _vrm_t_pose() -> dict[str, tuple[str, np.ndarray]]:
    """Each bone's parent and offset in Unity's space, in which the right arm lies along +X."""
    bones = {"Hips": ("", (0, 0.95, 0)), "Spine": ("Hips", (0, 0.08, 0.012)), "Chest": ("Spine", (0, 0.14, -0.01))}
    bones |= {"Neck": ("Chest", (0, 0.27, -0.03)), "Head": ("Neck", (0, 0.09, 0.015))}
    for side, out in (("Left", -1), ("Right", 1)):
        limbs = {"UpperLeg": ("Hips", (0.09, -0.04, 0)), "LowerLeg": ("UpperLeg", (0, -0.41, 0))}
        limbs |= {"Foot": ("LowerLeg", (0, -0.42, 0)), "Toes": ("Foot", (0, -0.06, 0.12))}
        limbs |= {"Shoulder": ("Chest", (0.03, 0.23, -0.02)), "UpperArm": ("Shoulder", (0.14, -0.02, 0))}
        limbs |= {"LowerArm": ("UpperArm", (0.3, 0, 0)), "Hand": ("LowerArm", (0.25, 0, 0))}
        roots = {"Thumb": (0.02, -0.009, 0.019), "Index": (0.087, 0, 0.022), "Middle": (0.09, 0, 0)}
        for digit, root in (roots | {"Ring": (0.085, 0, -0.02), "Little": (0.08, 0, -0.039)}).items():
            way = np.array([0.866, 0, 0.5] if digit == "Thumb" else [1, 0, 0])
            limbs |= {f"{digit}Proximal": ("Hand", root), f"{digit}Intermediate": (f"{digit}Proximal", 0.043 * way)}
            limbs |= {f"{digit}Distal": (f"{digit}Intermediate", 0.026 * way)}
        for bone, (parent, offset) in limbs.items():
            bones[side + bone] = (side + parent if parent in limbs else parent, np.multiply(offset, (out, 1, 1)))
    return {bone: (parent, np.array(offset, float)) for bone, (parent, offset) in bones.items()}


class VirtualMotionCapture:
    """A frame as its ExternalSender sends one: the bones' local transforms in several bundles, and the root last.

    `axes` are those of the avatar's bones: "normalised"; "blender", with Y along each bone; or "any".
    """

    def __init__(self, axes: str = "normalised", armature: Rotation | None = None) -> None:
        self._bones, rng = _vrm_t_pose(), np.random.default_rng(0)
        self._rest = {"": armature or Rotation.identity()}
        for bone, (_, offset) in self._bones.items():
            ways = [way for child, (parent, way) in self._bones.items() if parent == bone]
            way = ways[2 if bone.endswith("Hand") else 0] if ways else offset
            along = Rotation.align_vectors([way], [[0, 1, 0]])[0] * Rotation.from_rotvec([0, rng.uniform(-3, 3), 0])
            anyhow = Rotation.from_quat(rng.normal(size=4))
            self._rest[bone] = {"normalised": Rotation.identity(), "blender": along, "any": anyhow}[axes]

    def frame(self, degrees=None, root=(0.0, 0.0, 0.0), scale=1.0, offset=(0.0, 0.0, 0.0), mode=0) -> list[bytes]:
        """`degrees` has rotation vectors by bone, from the T pose and in its axes."""
        messages = []
        for bone, (parent, position) in self._bones.items():
            back, turn = self._rest[parent].inv(), Rotation.from_rotvec((degrees or {}).get(bone, (0, 0, 0)), True)
            pose = [*back.apply(position), *(back * turn * self._rest[bone]).as_quat()]
            messages.append(osc("/VMC/Ext/Bone/Pos", bone, *map(float, pose)))
        *whole, rest = [bundle(messages[start : start + 13]) for start in range(0, len(messages), 13)]
        place = osc("/VMC/Ext/Root/Pos", "root", *map(float, (*root, 0, 0, 0, 1, scale, scale, scale, *offset)))
        last = bundle([place, rest, osc("/VMC/Ext/OK", 1, 3, mode), osc("/VMC/Ext/T", 0.0)])
        return [packet.dgram for packet in (*whole, last)]
