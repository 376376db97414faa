"""What H-Anim's joint names mean: each joint's axes, their names and their limits.

In the neutral pose a character faces +Z with its left at +X. Its arms hang straight, palms inward and thumbs
forward; its fingers are straight; each thumb is straight too, and lies along `thumb_directions`.
An angle means the same on both sides, so one posture serves either hand.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..geometry.transforms import X, Y, Z, across, unit
from .skeleton import Follower, Skeleton

ROOT = "HumanoidRoot"
HAND_NAMES = {"l": "LeftHand", "r": "RightHand"}
OTHER_SIDE = {"l": "r", "r": "l"}
SIDES = ("l", "r")
SIDE_WORDS = {"l": "left", "r": "right"}
DIGITS = ("thumb", "index", "middle", "ring", "pinky")

THUMB_SPREAD = np.radians(30)  # from the line of the hand, in the plane of the palm
THUMB_ROLL = np.radians(45)  # of the pad, from facing the index finger toward facing the way the palm does

# Degrees, outermost angle first. The spine's and the neck's are totals, shared among their joints.
RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "root": {"flexion": (-10, 70), "tilt": (-10, 10), "twist": (-25, 25)},
    "spine": {"flexion": (-25, 60), "tilt": (-30, 30), "twist": (-45, 45)},
    "neck": {"twist": (-75, 75), "flexion": (-55, 55), "tilt": (-35, 35)},
    "eyeball_joint": {"twist": (-40, 40), "flexion": (-25, 40)},
    "sternoclavicular": {"protraction": (-15, 25), "elevation": (-8, 35)},
    "shoulder": {"flexion": (-55, 170), "abduction": (-40, 150), "twist": (-85, 85)},
    "elbow": {"flexion": (0, 145)},
    "wrist": {"pronation": (-85, 85), "flexion": (-62, 65), "deviation": (-35, 22)},
    "hip": {"flexion": (-25, 125), "abduction": (-25, 45), "twist": (-40, 40)},
    "knee": {"flexion": (0, 145)},
    "ankle": {"flexion": (-45, 30), "tilt": (-25, 25), "twist": (-20, 20)},
    "metatarsal": {"flexion": (-30, 60)},
    "thumb1": {"opposition": (0, 115), "flexion": (-40, 25), "twist": (-35, 35)},
    "thumb2": {"spread": (-15, 15), "flexion": (-10, 60)},
    "thumb3": {"flexion": (-15, 80)},
    "finger1": {"spread": (-25, 25), "flexion": (-20, 90)},
    "finger2": {"flexion": (0, 105)},
    "finger3": {"flexion": (-5, 80)},
}


def kind(name: str) -> str | None:
    """The joint's entry in `RANGES`, or None for a joint that motor programs leave alone."""
    if name == ROOT:
        return "root"
    if re.fullmatch(r"v[lt]\d+", name):
        return "spine"
    if re.fullmatch(r"vc\d|skullbase", name):
        return "neck"
    part = re.sub("^(index|middle|ring|pinky)", "finger", name[2:])
    return part if name[:2] in ("l_", "r_") and part in RANGES else None


def angle_names(name: str) -> tuple[str, ...]:
    """The names of a joint's free angles, in the order of a pose's columns."""
    return tuple(RANGES.get(kind(name) or "", ()))


def is_standard(name: str) -> bool:
    """Is this an H-Anim joint, as against a helper?"""
    return kind(name) is not None or bool(re.fullmatch(r"sacroiliac|[lr]_(index|middle|ring|pinky)0", name))


def hand_directions(side: str, at: Mapping[str, np.ndarray]) -> np.ndarray:
    """Rows: toward the fingers, toward the thumb's side, and out of the palm. `at` has the joints' positions."""
    knuckles = [at[name] for digit in DIGITS[1:] if (name := f"{side}_{digit}1") in at]
    if len(knuckles) < 2:
        return np.array([-Y, Z, X if side == "r" else -X])
    distal = unit(at.get(f"{side}_middle1", knuckles[0]) - at[f"{side}_wrist"])
    radial = across(knuckles[0] - knuckles[-1], distal)
    return np.array([distal, radial, np.cross(radial, distal) * (1 if side == "r" else -1)])


def thumb_directions(hand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the neutral thumb points and where its pad faces, given `hand_directions`."""
    distal, radial, palmar = hand
    along = np.cos(THUMB_SPREAD) * distal + np.sin(THUMB_SPREAD) * radial
    return along, np.cos(THUMB_ROLL) * across(-radial, along) + np.sin(THUMB_ROLL) * palmar


def build_skeleton(
    names: Sequence[str], parents: Sequence[int], positions: np.ndarray, followers: Sequence[Follower] = ()
) -> Skeleton:
    """Give axes and limits to joints that stand in the neutral pose. A follower gets its leader's axes."""
    at = dict(zip(names, np.asarray(positions, float), strict=True))
    kinds = [kind(name) for name in names]
    axes, limits = np.tile(np.eye(3), (len(names), 1, 1)), np.zeros((len(names), 3, 2))
    for joint, (name, part) in enumerate(zip(names, kinds, strict=True)):
        if part is not None:
            axes[joint] = unit(_axes(name, part, at))
            sharing = kinds.count(part) if part in ("spine", "neck") else 1
            limits[joint, : len(RANGES[part])] = np.radians(list(RANGES[part].values())) / sharing
    for follower in followers:
        axes[follower.joint] = axes[follower.leader]
        reach = follower.share * limits[follower.leader, follower.column]
        limits[follower.joint, follower.column] = np.sort(reach)
    return Skeleton(
        tuple(names), np.array(parents, np.int64), np.array(positions, float), axes, limits, tuple(followers)
    )


def _axes(name: str, part: str, at: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """Each axis is written as from × to: a positive angle turns the first direction toward the second."""
    side = name[0]
    out = X if side == "l" else -X
    if part.startswith(("finger", "thumb")):
        return _digit_axes(name, part, at)
    turns = {
        "root": [(Y, Z), (Y, X), (Z, X)],
        "spine": [(Y, Z), (Y, X), (Z, X)],
        "neck": [(Z, X), (Y, Z), (Y, X)],
        "eyeball_joint": [(Z, X), (Y, Z), (Y, X)],
        "sternoclavicular": [(out, Z), (out, Y), (Y, Z)],
        "shoulder": [(-Y, Z), (-Y, out), (Z, -out)],
        "elbow": [(-Y, Z), (-Y, out), (Z, -out)],
        "wrist": [(Z, -out), (-Y, -out), (-Y, Z)],
        "hip": [(-Y, Z), (-Y, out), (Z, -out)],
        "knee": [(-Y, -Z), (-Y, out), (Z, -out)],
        "ankle": [(Z, Y), (-Y, out), (Z, -out)],
        "metatarsal": [(Z, Y), (-Y, out), (Z, -out)],
    }
    return [np.cross(start, end) for start, end in turns[part]]


def _digit_axes(name: str, part: str, at: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    hand = hand_directions(name[0], at)
    distal, radial, palmar = hand
    if part.startswith("thumb"):
        along, pad = thumb_directions(hand)
        if part == "thumb1":
            # Opposition swings the thumb round the line of the hand, which also turns its pad to the fingers.
            return [np.cross(radial, palmar), np.cross(radial, distal), np.cross(palmar, across(-radial, along))]
        aside = np.cross(along, pad)
        aside *= np.sign(aside @ radial)
    else:
        base, middle = name[:-1] + "1", name[:-1] + "2"
        along = unit(at[middle] - at[base]) if middle in at else distal
        pad = across(palmar, along)
        aside = across(across(radial, along), pad)
    spread, flexion, twist = np.cross(along, aside), np.cross(along, pad), np.cross(pad, aside)
    return [spread, flexion, twist] if part in ("finger1", "thumb2") else [flexion, spread, twist]
