"""A standing pose for a skeleton whose rest pose is none: folded along one axis, or caught in mid-stride.

It starts from the mean pose of the file's clips. The trunk is stacked upright, the limbs are hung straight with their
hinges where the motion bends them, and each foot lies as it does when it is planted. Most skeletons have their bones'
axes along the body's. In those, an estimate that is near one of a bone's axes is taken to be that axis.

A rest pose need not be a standing one. Bandai Namco's, LAFAN's and ACCAD's skeletons are folded when their rotations
are zero, and a glTF may rest in any frame of its clip. The standing pose is the first of these that is upright,
straight-legged and alike on both sides:

1. The pose of its bind matrices, or its rest pose if it has none.
2. The pose with no rotations. This comes first if the rest pose is a frame of a clip.
3. A pose made from its clips: the trunk stacked upright, elbows and knees hinged where they bend, and each foot level
   as it is when planted. In a hanging limb, a slight sideways bend or a backward one is not taken for the hinge.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..body.hanim import ROOT, SIDES, kind
from ..geometry.transforms import X, Y, Z, across, rotation, unit
from .bones import Bones
from .limbs import ARM, LEG, middle
from .motion_sample import MotionSample
from .rotations import aligning, angle, rotation_part, snapped, swing

_NEAR_AN_AXIS = 35.0  # degrees
_GLANCE = 70.0  # degrees by which a head may stay turned: up to this, it is taken to have the axes of its neck
_UNEVEN, _BENT = 15.0, 30.0  # degrees by which a standing pose's sides may differ, and its knees and trunk may bend
_TWIST = 45.0  # degrees by which a nearly straight limb may be twisted in the mean pose
_HANGING, _WRUNG = 60.0, 135.0  # degrees: a limb that is raised by less than the first never twists by the second
_OBLIQUE = 2.5  # degrees
_INSTEP, _TIPTOE = 30.0, 45.0  # degrees of slope from the ankle to the toes: a flat foot's, and the most it may have
_PLANTED = 0.02  # of the leg's length: how near to its lowest a planted ankle is


def is_folded(bones: Bones) -> bool:
    """Do nearly all bones lie along one line?"""
    spans = (bones.at - bones.at[bones.parents])[(bones.parents >= 0) & (bones.parents[bones.parents] >= 0)]
    spreads = np.linalg.eigvalsh(spans.T @ unit(spans))
    return bool(spreads[2] > 0.8 * spreads.sum())


def is_standing(bones: Bones, joints: Mapping[str, int]) -> bool:
    """Is it upright on straight legs and level feet, with its two sides alike?"""
    up = unit(middle(bones, joints, "shoulder") - middle(bones, joints, "hip"))
    left = across(bones.at[joints["l_hip"]] - bones.at[joints["r_hip"]], up)

    def limbs(side: str) -> np.ndarray:
        """The thigh, the shank, the foot, the upper arm, the forearm, and from the pelvis to the shoulder."""
        leg, arm = (bones.at[[joints[f"{side}_{part}"] for part in limb]] for limb in (LEG, ARM))
        foot = bones.at[bones.below(joints[f"{side}_ankle"])].mean(0) - leg[2]
        return np.vstack([np.diff(leg, axis=0), foot, np.diff(arm, axis=0), arm[0] - middle(bones, joints, "hip")])

    own, other = limbs("l"), limbs("r")
    mirrored = other - 2 * np.outer(other @ left, left)
    head = bones.at[joints["skullbase"]] - middle(bones, joints, "hip") if "skullbase" in joints else up
    level = not own[2].any() or 25 < angle(own[2], -up) < 110
    straight = max(angle(own[0], -up), angle(own[1], -up), angle(own[0], own[1]), angle(head, up)) < _BENT
    return level and straight and max(map(angle, own, mirrored)) < _UNEVEN


def standing(mean: Bones, joints: Mapping[str, int], motion: MotionSample) -> Bones:
    """`mean` is the skeleton in the motion's mean pose. The result stands along the motion's vertical."""
    up, posed = motion.up(joints, Y), rotation_part(mean.world)
    aligned = _is_aligned(joints, motion)
    turns = _trunk(mean, joints, motion, aligned)  # in the character's space
    for side in SIDES:
        for limb in (ARM, LEG):
            top = joints[f"{side}_{limb[0]}"]
            carrier = next((node for node in mean.lineage(top)[::-1] if node in turns), next(iter(turns), None))
            carried = np.eye(3) if carrier is None else turns[carrier] @ posed[carrier].T
            nodes = [joints[f"{side}_{part}"] for part in limb]
            turns |= _limb(mean, nodes, motion, carried, arm=limb == ARM, aligned=aligned)
        turns |= _planted_foot(mean, joints, side, motion, up)
    world, to_file = mean.world.copy(), swing(Y, up)
    for node in motion.asset.order:
        if (parent := motion.asset.parents[node]) >= 0:
            world[node] = world[parent] @ np.linalg.pinv(mean.world[parent]) @ mean.world[node]
        if node in turns:
            world[node, :3, :3] = to_file @ turns[node] @ posed[node].T @ mean.world[node, :3, :3]
    return replace(mean, world=world, is_from_motion=True)


def _is_aligned(joints: Mapping[str, int], motion: MotionSample) -> bool:
    """Were the bones' axes set along the bones? A solver that fits a skeleton to markers leaves them oblique."""

    def obliqueness(node: int, start: int, end: int) -> float:
        way = motion.seen_from(node, motion.span(start, end)).mean(0)
        return angle(way, snapped(way, 90))

    chains = [[joints[f"{side}_{part}"] for part in limb] for side in SIDES for limb in (ARM, LEG)]
    limbs = [obliqueness(start, start, end) for chain in chains for start, end in pairwise(chain)]
    pelvis = obliqueness(joints.get(ROOT, joints["l_hip"]), joints["r_hip"], joints["l_hip"])
    return bool(np.median(limbs) < _OBLIQUE and pelvis < 2 * _OBLIQUE)


def _trunk(mean: Bones, joints: Mapping[str, int], motion: MotionSample, aligned: bool) -> dict[int, np.ndarray]:
    """The pelvis, the spine, the neck and the head. Each has its left where the hips and the shoulders have theirs."""
    hips, shoulders = (motion.span(joints[f"r_{part}"], joints[f"l_{part}"]) for part in ("hip", "shoulder"))
    rise = unit(motion.middle(joints, "shoulder") - motion.middle(joints, "hip"))
    pelvis = {mean.junction(joints["l_hip"], joints["r_hip"]), joints.get(ROOT, -1)} - {-1}
    column = [node for name, node in joints.items() if kind(name) in ("spine", "neck") and node not in pelvis]
    lines = dict.fromkeys(pelvis, (rise, hips))
    for k, node in enumerate(column):
        following = column[k + 1] if k + 1 < len(column) else motion.tip(node)
        onward = motion.span(node, following) if aligned and following is not None else rise
        onward = onward if np.median((onward * rise).sum(1)) > 0.3 else rise  # it has no length, or is a jaw
        share = min(1.0, 2 * (k + 1) / len(column))
        lines[node] = onward, share * shoulders + (1 - share) * hips
    neck = {node for name, node in joints.items() if kind(name) == "neck"}
    turns: dict[int, np.ndarray] = {}
    for node, ways in lines.items():
        up, left = (unit(motion.seen_from(node, way).mean(0)) for way in ways)
        if aligned:
            below = turns.get(int(mean.parents[node])) if node in neck else None
            left = below[0] if below is not None and angle(below[0], left) < _GLANCE else snapped(left, _NEAR_AN_AXIS)
            up = snapped(across(up, left), _NEAR_AN_AXIS)
        turns[node] = aligning(left, up, X, Y)
    return turns


def _limb(
    mean: Bones, nodes: list[int], motion: MotionSample, carried: np.ndarray, *, arm: bool, aligned: bool
) -> dict[int, np.ndarray]:
    """Its three bones, hanging down. `carried` takes the mean pose of the trunk to the standing one."""
    top, hinge, end = nodes
    posed, spans = rotation_part(mean.world[nodes]), (motion.span(top, hinge), motion.span(hinge, end))
    upper, lower = np.diff(mean.at[nodes], axis=0)
    along, bends_to = unit(upper) @ posed[0], Z if arm else -Z
    hung = bends_to @ swing(carried @ upper, -Y) @ carried @ posed[0]  # the way it bends if it has no twist
    way, near = hung, _NEAR_AN_AXIS * aligned
    clear, hangs = motion.bend(top, *spans, _BENT), angle(carried @ upper, -Y) < _HANGING
    if (axis := motion.bend(top, *spans) if clear is None and aligned else clear) is not None:
        way = snapped(np.cross(axis, along), near)
        # A slight bend may be the sideways angle of a straight joint, and a capture may bend a hinge backward.
        if hangs and angle(way, hung) > (_TWIST if clear is None else _WRUNG):
            way = snapped(hung, near)
    first = aligning(along, way, -Y, bends_to) @ posed[0].T
    second = swing(first @ lower, -Y) @ first
    turns = {top: first @ posed[0], hinge: second @ posed[1], end: second @ posed[2]}
    if arm:
        along = snapped(motion.seen_from(end, spans[1]).mean(0), 45 * aligned)
        hand, unturned = (swing(turn @ along, -Y) @ turn for turn in (turns[end], turns[top]))
        # A hand that is straight with no rotations of its own or the forearm's is also unpronated with none.
        plain = aligned and angle(turns[top] @ along, -Y) < _BENT and angle(unturned @ hand.T @ Z, Z) < 90
        turns[end] = unturned if plain else hand
    return turns


def _planted_foot(
    mean: Bones, joints: Mapping[str, int], side: str, motion: MotionSample, up: np.ndarray
) -> dict[int, np.ndarray]:
    """The ankle and the toes, level as they are when the body stands on them. Nothing if it never does."""
    hip, knee, ankle = (joints[f"{side}_{part}"] for part in LEG)
    leg = mean.distance(hip, knee) + mean.distance(knee, ankle)
    heights = motion.at[:, [ankle, joints["r_ankle" if side == "l" else "l_ankle"]]] @ up
    bearing = (motion.span(ankle, knee) @ up > np.cos(np.radians(40))) & (heights[:, 0] < heights[:, 1] + 0.05 * leg)
    if not bearing.any():
        return {}
    planted = bearing & (heights[:, 0] <= np.quantile(heights[bearing, 0], 0.1) + _PLANTED * leg)
    toe = joints.get(f"{side}_metatarsal")
    ahead = unit(motion.at[:, mean.below(ankle) if toe is None else [toe]].mean(1) - motion.at[:, ankle])
    left, upward = motion.span(joints["r_hip"], joints["l_hip"]), np.broadcast_to(up, ahead.shape)
    if not ahead.any():  # the foot is a point
        ways, goals = (upward, left), (Y, X)
    elif -(ahead[planted] @ up).mean() > np.sin(np.radians(_TIPTOE)) or (np.cross(left, up) * ahead)[planted].sum() < 0:
        ways, goals = (ahead, left), (rotation(X * np.radians(_INSTEP)) @ Z, X)  # it is never seen flat
    else:
        ways, goals = (upward, ahead), (Y, Z)
    turns = {}
    for node in [ankle] if toe is None else [ankle, toe]:
        first, second = (motion.seen_from(node, way)[planted].mean(0) for way in ways)
        turns[node] = aligning(first, second, *goals)
    return turns
