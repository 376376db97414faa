"""Where every character's joints, sensors and bulk are, worked out for a whole crowd in one call."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..body.bulk import Bulk
from ..body.hand import Hand
from ..body.hanim import SIDES
from ..body.skeleton import Skeleton, pose_joint
from ..geometry.grid import box_around, file_box, gather, gathered
from ..geometry.vectors import place, put, row, set_frame
from ..support.bundles import Bundle, Floats2, Floats3, Ints, opener
from ..support.jit import leaf
from .touching import Feelers

HAND_SLACK = 0.003  # metres by which spheres may overlap before the skins surely do
BODY_SLACK = 0.02  # the body's spheres are coarse
FOREARM, BULK = 2, 3  # what a hand may be in, besides the hands 0 and 1

_NOTICED = 0.25  # metres from a hand, beyond which another body is of no concern to it
_BONES, _SLOT, _ELBOWS, _STARTS = 0, 1, 2, 4  # of `facts`: the spheres of each hand, and then the bulk's, start there


class _Body(NamedTuple):
    facts: Ints
    pose: Floats2
    base: Floats2
    frames: Floats3
    joints: Ints  # that carry the spheres
    centres: Floats2  # in their frames
    spheres: Floats2  # in the world


_open = opener(_Body)


class Body:
    """`pose` and `base` are their owners' to change in place. `locate` then changes `frames` in place."""

    def __init__(
        self, skeleton: Skeleton, hands: Mapping[str, Hand], bulk: Bulk, pose: np.ndarray, base: np.ndarray
    ) -> None:
        sensors, self._skeleton = [hands[side].sensors for side in SIDES], skeleton
        starts = np.cumsum([0, *(len(own.names) for own in sensors)])
        facts = np.array([skeleton.bones.address, -1, *(skeleton.index[f"{s}_elbow"] for s in SIDES), *starts])
        joints = np.concatenate([*(own.joints for own in sensors), bulk.joints]).astype(np.int64)
        centres = np.vstack([*(own.centres for own in sensors), bulk.spheres[:, :3] - skeleton.positions[bulk.joints]])
        spheres = np.column_stack([centres, np.concatenate([*(own.radii for own in sensors), bulk.spheres[:, 3]])])
        frames = np.tile(np.eye(4), (len(pose), 1, 1))
        self._bundle = Bundle(_Body(facts, pose, base, frames, joints, centres, spheres))
        self.address, self.frames = self._bundle.address, frames[:-1]
        self.feelers = {side: Feelers(spheres[starts[k] : starts[k + 1]]) for k, side in enumerate(SIDES)}

    def file_under(self, slot: int) -> None:
        """Of the grid that `locate` is given; or -1 for none."""
        self._bundle.arrays.facts[_SLOT] = slot


def locate(bodies: Sequence[Body], grid: int) -> None:
    _locate(np.array([body.address for body in bodies], np.int64), grid)


@leaf
def _locate(addresses: np.ndarray, grid: int) -> None:
    for address in addresses:
        facts, pose, base, frames, joints, centres, spheres = _open(address)
        set_frame(frames, len(pose) - 1, base)
        for joint in range(len(pose) - 1):
            pose_joint(facts[_BONES], pose, frames, joint)
        for s in range(len(joints)):
            put(spheres, s, place(frames, joints[s], row(centres, s)))
        if facts[_SLOT] >= 0:
            low, high = box_around(spheres, 0.005)
            file_box(grid, facts[_SLOT], low, high)


@leaf
def _deepest(hand: np.ndarray, spheres: np.ndarray, first: int, end: int) -> float:
    depth = -math.inf
    for s in range(first, end):
        for h in range(len(hand)):
            x, y, z = hand[h, 0] - spheres[s, 0], hand[h, 1] - spheres[s, 1], hand[h, 2] - spheres[s, 2]
            apart, within = x * x + y * y + z * z, hand[h, 3] + spheres[s, 3] - depth
            if apart < within * abs(within):
                depth = hand[h, 3] + spheres[s, 3] - math.sqrt(apart)
    return depth


@leaf
def deepest_in(address: int, side: int, grid: int, addresses: np.ndarray) -> tuple[float, int, int]:
    """How far a hand is in any body, beyond the slack; that body's slot, or -1 for its own; and the part."""
    facts, _, _, _, joints, _, spheres = _open(address)
    hand, other = spheres[facts[_STARTS + side] : facts[_STARTS + side + 1]], 1 - side
    found = _deepest(hand, spheres, facts[_STARTS + other], facts[_STARTS + other + 1]) - HAND_SLACK, -1, other
    for s in range(facts[_STARTS + 2], len(spheres)):
        depth = _deepest(hand, spheres, s, s + 1) - BODY_SLACK if joints[s] == facts[_ELBOWS + other] else -math.inf
        if depth > found[0]:
            found = depth, -1, FOREARM
    low, high = box_around(hand, _NOTICED)
    for k in range(gather(grid, low, high)):
        slot = gathered(grid, k)
        if slot == facts[_SLOT]:
            continue
        theirs = _open(addresses[slot])
        for part in range(3):
            end = theirs.facts[_STARTS + part + 1] if part < 2 else len(theirs.spheres)
            depth = _deepest(hand, theirs.spheres, theirs.facts[_STARTS + part], end)
            depth -= HAND_SLACK if part < 2 else BODY_SLACK
            if depth > found[0]:
                found = depth, slot, part if part < 2 else BULK
    return max(found[0], -_NOTICED), found[1], found[2]  # else a body that comes into notice would seem to leap


@leaf
def fingers_differ(address: int, joints: np.ndarray, posture: np.ndarray, by: float) -> bool:
    """From a posture? `joints` are a hand's."""
    pose, differ = _open(address).pose, False
    for k in range(len(posture)):
        for c in range(3):
            differ |= joints[k + 1] >= 0 and abs(pose[joints[k + 1], c] - posture[k, c]) > by
    return differ
