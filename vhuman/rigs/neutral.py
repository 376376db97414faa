"""Standing a rig upright, and turning its limbs into H-Anim's neutral pose.

A *turn* is a rotation, in the character's space, that takes a bone from the rig's own pose to the neutral one.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..body.hanim import SIDES
from ..geometry.transforms import X, Y, Z, across, rigid, rotation, unit
from .bones import Bones, SkinVertices
from .limbs import middle
from .mapping import BoneMap
from .neutral_hand import hand_turns
from .rotations import aligning, angle, angle_about, ramp, snapped, swing

_STRAIGHT_KNEE = 3.0  # degrees of bend that are anatomy, not pose


def upright(bones: Bones, joints: Mapping[str, int]) -> np.ndarray:
    """The rotation (4, 4) after which the rig stands along Y and faces +Z. A near axis of the file counts as meant."""
    up = snapped(middle(bones, joints, "shoulder") - middle(bones, joints, "hip"), 25)
    left = sum(bones.at[joints[f"l_{part}"]] - bones.at[joints[f"r_{part}"]] for part in ("hip", "shoulder"))
    return rigid(aligning(up, snapped(across(np.asarray(left), up), 3), Y, X))


def neutral_turns(bones: Bones, found: BoneMap) -> dict[str, np.ndarray]:
    """Every mapped joint's turn, for a rig that is upright. The trunk, the head and the clavicles keep their shape."""
    joints = found.joints
    turns: dict[str, np.ndarray] = {}
    for side in SIDES:
        arm = [bones.at[joints[f"{side}_{part}"]] for part in ("shoulder", "elbow", "wrist")]
        shoulder, elbow = _straightened(arm[1] - arm[0], arm[2] - arm[1], Z)
        hip, knee, ankle = _leg(bones, joints, side)
        own = {"shoulder": shoulder, "elbow": elbow, "hip": hip, "knee": knee, "ankle": ankle, "metatarsal": ankle}
        turns |= {f"{side}_{part}": turn for part, turn in own.items()} | hand_turns(bones, joints, side, elbow)
    return {name: turns.get(name, np.eye(3)) for name in joints}


def _straightened(upper: np.ndarray, lower: np.ndarray, bends_to: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hang two bones down. A clear bend between them shows the hinge; a slight one, or one the wrong way, is noise."""
    first, bend = swing(upper, -Y), angle(upper, lower)
    roll = float(angle_about(Y, first @ lower, bends_to))
    trust = ramp(bend, 8, 20) if abs(roll) < np.radians(60) else ramp(bend, 25, 40)
    first = rotation(Y * roll * trust) @ first
    return first, swing(first @ lower, -Y) @ first


def _leg(bones: Bones, joints: Mapping[str, int], side: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ankle = joints[f"{side}_ankle"]
    thigh, shank = np.diff([bones.at[joints[f"{side}_{part}"]] for part in ("hip", "knee", "ankle")], axis=0)
    hip, knee = _straightened(thigh, shank, -Z)
    if angle(thigh, shank) < _STRAIGHT_KNEE:
        knee = hip

    # A foot was modelled flat on the floor, or else it went along with its leg. The sole tells which.
    choices = [np.eye(3), swing((thigh + shank) * [1, 1, 0], -Y)]
    if max(angle(thigh, shank), angle(thigh * [0, 1, 1], -Y)) > 30:
        choices.append(knee)
    sole, toe = bones.skin_vertices.of(bones.below(ankle)), joints.get(f"{side}_metatarsal")
    ahead = Z if toe is None else bones.at[toe] - bones.at[ankle]
    tilts = np.array([_tilt(sole, turn) if len(sole) else np.abs(turn @ unit(ahead)) * X for turn in choices])
    faults = tilts[:, 0] + tilts[:, 2] * (len(choices) > 2)
    foot = choices[int(faults.argmin()) if faults.min() < faults[0] - np.radians(1) else 0]
    if angle(foot @ ahead, -Y) > 35:
        foot = rotation(Y * angle_about(Y, foot @ ahead, Z)) @ foot
    return hip, knee, foot


def _tilt(foot: SkinVertices, turn: np.ndarray) -> np.ndarray:
    """The size, along each axis, of the normal of the sole after a turn."""
    normals, heights = foot.normals @ turn.T, foot.points @ turn[1]
    sole = (normals[:, 1] < -0.8) & (heights < heights.min() + 0.4 * np.ptp(heights))
    return np.abs(unit(foot.shares[sole] @ normals[sole])) if sole.any() else np.ones(3)
