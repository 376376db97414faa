"""Where the joints are. The figure is sculpted 1,750 mm tall, in millimetres, and its left side is mirrored.

The lengths follow the commonly tabulated figures for an adult man, rounded and adjusted to a hand of 189 mm. They are
not fitted to a data set, and girths are sculpted by eye. For the default figure, in millimetres: eyes 1,630 high,
shoulders 1,405 and hips 915; upper arm 290, forearm 265, thigh 418 and shank 412.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...geometry.transforms import X, Y, Z
from ..hanim import ROOT, SIDES, angle_names, build_skeleton, thumb_directions
from ..skeleton import Follower, Skeleton

STATURE = 1750.0
UPPER_ARM, FOREARM = 290.0, 265.0
MIRROR = np.array([-1.0, 1.0, 1.0])
HAND_AXES = np.array([-Y, Z, -X])  # of the left hand: distal, radial and palmar


class Digit(NamedTuple):
    base: tuple[float, float, float]  # the first joint, from the wrist, along HAND_AXES
    lengths: tuple[float, float, float]  # joint to joint, and last to the tip of the skin
    fan: float  # degrees toward the thumb's side
    girth: float  # as against the middle finger


HAND = {
    "thumb": Digit((21, 19, 9), (46, 33, 28), 0, 1.0),
    "index": Digit((87, 22, 2), (43, 24.5, 22.5), 1.5, 0.98),
    "middle": Digit((90, 0, 0), (47, 28, 24), 0, 1.0),
    "ring": Digit((85, -20.5, 0.5), (44, 27, 23.5), -1.5, 0.94),
    "pinky": Digit((77, -39, 2), (35, 20, 21.5), -4, 0.84),
}

# Each helper joint's leader, the leader's column and the share that it copies.
HELPERS = {
    "upper_arm_twist": ("shoulder", 2, -0.6),
    "forearm_twist1": ("wrist", 0, 0.35),
    "forearm_twist2": ("wrist", 0, 0.7),
    "forearm_twist3": ("wrist", 0, 1.0),
    "eyelid": ("eyeball_joint", 1, 0.8),
}


def digit_axes(name: str) -> np.ndarray:
    """Rows, along HAND_AXES: where a neutral digit points, its side, and where its pad faces."""
    fan = np.radians(HAND[name].fan)
    along, pad = thumb_directions(np.eye(3)) if name == "thumb" else (np.array([np.cos(fan), np.sin(fan), 0]), Z)
    return np.array([along, np.cross(pad, along), pad])


def human_skeleton(build: float, hand_size: float) -> Skeleton:
    """The whole skeleton, in millimetres. The fingers come last, so the rest is the body's own skeleton."""
    joints: dict[str, tuple[str, np.ndarray]] = {}

    def chain(parent: str, side: str, places: Mapping[str, tuple[float, float, float] | np.ndarray]) -> None:
        for name, place in places.items():
            joints[side + name] = parent, np.asarray(place, float) * (MIRROR if side == "r_" else 1)
            parent = side + name

    chain("", "", {ROOT: (0, 915, 0), "sacroiliac": (0, 950, -25)})
    chain(ROOT, "", {"vl5": (0, 1000, -20), "vl1": (0, 1130, -20), "vt6": (0, 1290, -30)})
    chain("vt6", "", {"vc7": (0, 1480, -28), "skullbase": (0, 1595, -5)})
    hip = 84 + 12 * build
    shoulder = np.array([172 + 30 * build, 1405, -10])
    elbow, wrist = shoulder - UPPER_ARM * Y, shoulder - (UPPER_ARM + FOREARM) * Y
    for side in ("l_", "r_"):
        for name in ("eyeball_joint", "eyelid"):
            chain("skullbase", side, {name: (32, 1630, 73)})
        chain("sacroiliac", side, {"hip": (hip, 915, 0), "knee": (hip, 497, 0), "ankle": (hip, 85, -10)})
        chain(side + "ankle", side, {"metatarsal": (hip, 28, 125)})
        chain("vt6", side, {"sternoclavicular": (22, 1435, 25), "shoulder": shoulder, "elbow": elbow, "wrist": wrist})
        chain(side + "shoulder", side, {"upper_arm_twist": shoulder - 0.2 * UPPER_ARM * Y})
        for k in (1, 2, 3):
            chain(side + "elbow", side, {f"forearm_twist{k}": elbow - 0.3 * k * FOREARM * Y})
    for side in ("l_", "r_"):
        for name, digit in HAND.items():
            places = digit.base + np.cumsum([0, *digit.lengths[:2]])[:, None] * digit_axes(name)[0]
            places = wrist + hand_size * places @ HAND_AXES
            chain(side + "wrist", side, {f"{name}{k + 1}": place for k, place in enumerate(places)})

    names = list(joints)
    followers = [
        Follower(names.index(f"{side}_{name}"), names.index(f"{side}_{leader}"), column, share)
        for side in SIDES
        for name, (leader, column, share) in HELPERS.items()
    ]
    parents = [names.index(parent) if parent else -1 for parent, _ in joints.values()]
    return build_skeleton(names, parents, np.array([place for _, place in joints.values()]), followers)


def symmetric_pose(skeleton: Skeleton, angles: Mapping[str, Mapping[str, float]]) -> np.ndarray:
    """A pose from named angles in degrees, for joints named without their side."""
    pose = skeleton.neutral()
    for side in SIDES:
        for part, values in angles.items():
            name = f"{side}_{part}"
            for angle, degrees in values.items():
                pose[skeleton.index[name], angle_names(name).index(angle)] = np.radians(degrees)
    return pose
