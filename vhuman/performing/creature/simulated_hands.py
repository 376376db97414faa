"""Simulated hands that follow a clip, within human limits."""

from __future__ import annotations

import numpy as np

from ...animation.playback import RATE
from ...animation.timing import spring
from ...body.hanim import SIDES
from ..feeds import HandReading, Reading, Replay
from . import hands
from .display import wrist_frame
from .mapping import Mapping

_FASTEST = np.radians(500)  # a second, at any joint
_LAG = 0.05  # seconds: the half-life with which a hand answers


def reading_of(mapping: Mapping, angles: np.ndarray) -> Reading:
    """What a device would report of hands with these (36, 2) angles."""
    own = dict(zip(SIDES, angles.reshape(2, -1, 2), strict=True))
    return Reading(
        {s: HandReading(hands.posture_of(own[s]), wrist_frame(mapping, s, own[s], 0.19)) for s in mapping.sides}
    )


def mime(mapping: Mapping, poses: np.ndarray) -> Replay:
    """Hands that go from their starting pose after these poses, within their ranges, with a lag and a top speed."""
    angles, speeds = mapping.hand_start, np.zeros_like(mapping.hand_start)
    readings = [reading_of(mapping, angles)]
    for goal in mapping.hand_for(poses):
        gap, speeds = spring(angles - goal, speeds, _LAG, 1 / RATE)
        speeds = np.clip(speeds, -_FASTEST, _FASTEST)
        angles = np.clip(
            angles + np.clip(goal + gap - angles, -_FASTEST / RATE, _FASTEST / RATE), hands.LOW, hands.HIGH
        )
        readings.append(reading_of(mapping, angles))
    return Replay(readings, RATE)
