"""The joints of WebXR and OpenXR hands. Neither has a wire format, so each datagram is one hand in JSON:

    {"hand": "right", "joints": [[x, y, z, ...], ...]}

with WebXR's 25 joints or OpenXR's 26, in their order. Both are in metres, with Y up and the user looking along -Z.
"""

from __future__ import annotations

import json
from collections.abc import Iterable

import numpy as np

from .device import Decoder, Sample
from .landmarks import LAYOUTS, model_hand, solve_hand

ABOUT_FACE = np.array([-1.0, 1.0, -1.0])  # from a space in which the user looks along -Z
SIDE_NAMES = {"left": "l", "right": "r"}
_SCALES = (0.3, 3.0)  # of a hand that is given in metres


def hand_sample(time: float, side: str, joints: np.ndarray) -> Sample | None:
    """From positions in the demonstrator's space. None if they are no hand."""
    hand = model_hand(side)
    solved = solve_hand(hand, joints)
    if solved is None or not _SCALES[0] < solved.scale < _SCALES[1]:
        return None
    return Sample(time, side, solved.posture, solved.wrist, hand_length=solved.scale * hand.length)


class XrHands(Decoder):
    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        samples = []
        for packet in packets:
            try:
                message = json.loads(packet)
                side, joints = SIDE_NAMES[message["hand"]], message["joints"]
                if not joints:  # it is out of sight
                    continue
                points = np.array([joint[:3] for joint in joints], float).reshape(len(joints), 3)
            except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
                self.garbled += 1
                continue
            if len(points) in LAYOUTS and (sample := hand_sample(time, side, points * ABOUT_FACE)):
                samples.append(sample)
            else:
                self.garbled += 1
        return samples
