"""Postures that the body has of itself, before any plan asks for one."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from .hand import LINKS
from .hanim import SIDES, angle_names
from .skeleton import Skeleton

Angles = Mapping[str, Mapping[str, float]]  # joint, then angle, in degrees


def hand_posture(angles: Angles) -> np.ndarray:
    """A posture from angles keyed by link (`index1`). Whatever is left out is zero."""
    posture = np.zeros((15, 3))
    for link, named in angles.items():
        for name, degrees in named.items():
            posture[LINKS.index(link) - 1, angle_names(f"r_{link}").index(name)] = np.radians(degrees)
    return posture


def curled(thumb: tuple[float, ...], *fingers: tuple[float, ...]) -> np.ndarray:
    """The thumb's opposition and three flexions, then each finger's spread and three flexions."""
    posture = np.zeros((5, 3, 3))
    posture[0, 0, :2], posture[0, 1, 1], posture[0, 2, 0] = thumb[:2], thumb[2], thumb[3]
    for digit, finger in enumerate(fingers, 1):
        posture[digit, 0, :2], posture[digit, 1:, 0] = finger[:2], finger[2:]
    return np.asarray(np.radians(posture.reshape(15, 3)))


RELAXED_HAND = curled((48, 8, 12, 10), (1, 20, 26, 12), (0, 24, 33, 14), (-1, 26, 38, 16), (-3, 27, 40, 18))
HALF_CLOSED = curled((65, -12, 12, 12), (6, 25, 28, 15), (0, 25, 28, 15), (-5, 25, 28, 15), (-10, 25, 28, 15))

_RELAXED_ARM = {
    "shoulder": {"flexion": -3, "abduction": 8, "twist": 10},
    "elbow": {"flexion": 14},
    "wrist": {"pronation": 10, "flexion": -4, "deviation": -4},
}


def relaxed(skeleton: Skeleton) -> np.ndarray:
    """A pose with the arms hanging and the fingers loose."""
    pose = skeleton.neutral()
    for side in SIDES:
        for part, named in _RELAXED_ARM.items():
            for name, degrees in named.items():
                joint = f"{side}_{part}"
                pose[skeleton.index[joint], angle_names(joint).index(name)] = np.radians(degrees)
        for link, angles in zip(LINKS[1:], RELAXED_HAND, strict=True):
            if f"{side}_{link}" in skeleton.index:
                pose[skeleton.index[f"{side}_{link}"]] = angles
    return skeleton.constrained(pose)
