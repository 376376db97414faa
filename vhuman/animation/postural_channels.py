"""Small ways in which a standing body can vary its posture, each as a direction in the space of poses."""

from __future__ import annotations

import math
from enum import IntEnum

import numpy as np

from ..body.hanim import DIGITS, ROOT, SIDES, kind
from ..body.skeleton import SHIFT, Skeleton


class Channel(IntEnum):
    """Lengths are in hip heights and angles in radians, to the left or ahead. Each right one follows its left."""

    HIPS_ASIDE = 0  # under a head that stays where it is
    HIPS_AHEAD = 1
    SWAY_ASIDE = 2  # of all that is above the legs
    SWAY_AHEAD = 3
    SINK = 4
    TWIST = 5
    BEND = 6  # of the spine, under a head that stays level
    BEND_ASIDE = 7
    BREATH = 8  # from −1 to 1
    HEAD_TURN = 9
    HEAD_NOD = 10
    EYES_TURN = 11
    ARM_SWING = 12
    ARM_SPREAD = 14
    FINGER_CURL = 16


COUNT = 18
_PARTS = ("spine", "neck", "eyeball_joint")
_BREATH = {"spine": -0.012, "neck": 0.012, "sternoclavicular": 0.014}  # radians


def channel_basis(skeleton: Skeleton) -> np.ndarray:
    """(COUNT, J + 1, 3): what a unit of each adds to a pose."""
    basis, index, root = np.zeros((COUNT, len(skeleton) + 1, 3)), skeleton.index, skeleton.index[ROOT]
    spine, neck, eyes = ([j for j, name in enumerate(skeleton.names) if kind(name) == part] for part in _PARTS)
    size, heights = skeleton.positions[index["l_hip"], 1], skeleton.positions[:, 1]
    lean = size / (heights[neck[-1] if neck else index["l_shoulder"]] - heights[root])

    def spread(channel: Channel, joints: list[int], column: int, radians: float) -> None:
        basis[channel, joints, column] += radians / max(len(joints), 1)

    for hips, sway, axis, column in (
        (Channel.HIPS_ASIDE, Channel.SWAY_ASIDE, 0, 1),
        (Channel.HIPS_AHEAD, Channel.SWAY_AHEAD, 2, 0),
    ):
        basis[[hips, sway], SHIFT, axis], basis[hips, root, column] = size, -lean
        spread(hips, neck[-1:], column + 1, lean)
    basis[Channel.SINK, SHIFT, 1], basis[Channel.TWIST, root, 2] = -size, 0.5
    spread(Channel.TWIST, spine, 2, 0.5)
    for channel, column in ((Channel.BEND, 0), (Channel.BEND_ASIDE, 1)):
        spread(channel, spine, column, 1.0)
        spread(channel, neck, column + 1, -0.6)
    spread(Channel.BREATH, spine[-1:], 0, _BREATH["spine"])
    spread(Channel.BREATH, neck, 1, _BREATH["neck"])
    spread(Channel.HEAD_TURN, neck, 0, 1.0)
    spread(Channel.HEAD_NOD, neck, 1, 1.0)
    basis[Channel.EYES_TURN, eyes, 0] = 1.0
    for k, side in enumerate(SIDES):
        shoulder, elbow = index[f"{side}_shoulder"], index[f"{side}_elbow"]
        basis[Channel.ARM_SWING + k, [shoulder, elbow], 0] = 1.0, 0.3
        basis[Channel.ARM_SPREAD + k, shoulder, 1], basis[Channel.BEND, shoulder, 0] = 1.0, 0.8
        if (clavicle := index.get(f"{side}_sternoclavicular")) is not None:
            basis[Channel.BREATH, [clavicle, shoulder], 1] = _BREATH["sternoclavicular"] * np.array([1, -1])
        for digit, (link, column) in ((d, own) for d in DIGITS[1:] for own in ((1, 1), (2, 0), (3, 0))):
            if (joint := index.get(f"{side}_{digit}{link}")) is not None:
                basis[Channel.FINGER_CURL + k, joint, column] = 1.0
    return basis


def make_room(channels: np.ndarray) -> None:
    """Sink the hips for the legs to reach, and move the arms out past them, as far as the other channels need."""
    hips, sway, bend = (float(channels[k]) for k in (Channel.HIPS_ASIDE, Channel.SWAY_ASIDE, Channel.BEND_ASIDE))
    channels[Channel.SINK] = 0.16 * (math.hypot(hips, 0.01) - 0.01) + (hips + sway) ** 2
    channels[Channel.ARM_SPREAD : Channel.FINGER_CURL] += 27 * hips**2 + 2.7 * bend**2 + 0.5 * abs(bend)
