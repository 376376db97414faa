"""Where every character's joints, sensors and collider are, worked out for a whole crowd in one call."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..body.colliders import LEGS, SKIN, Part
from ..body.hand import Hand
from ..body.hanim import SIDES
from ..body.skeleton import Skeleton, pose_all
from ..geometry.grid import file_box, union
from ..geometry.sphere_tree import SphereTree, centre_of, open_tree
from ..geometry.vectors import Vec, add, length, place, put, row, set_frame, sub
from ..support.bundles import Bundle, Floats2, Floats3, Ints, opener
from ..support.jit import kernel, leaf
from .objects import Thing
from .sensor_contacts import SensorArrays

# Of `facts`. The last three have an entry for each side: the slot of what the hand holds, the ankle's joint, and
# whether that has just moved.
_BONES, SLOT, COLLIDER, IMPROVISES, HELD, _ANKLES, STEPPED = 0, 1, 2, 3, 4, 6, 8
_PLANTED = 1e-4  # by which the frame of a planted ankle may waver
_PARTS = len(SKIN)


class _Body(NamedTuple):
    facts: Ints
    pose: Floats2
    base: Floats2
    frames: Floats3  # the base comes last
    turns: Floats3  # as `pose_all` keeps them
    poses: Floats3  # as it was last located, and the time before
    earlier_base: Floats2
    joints: Ints  # that carry the sensors
    centres: Floats2  # in their frames
    spheres: Floats2  # in the world


open_body = opener(_Body)


class Body:
    """`pose` and `base` are their owners' to change in place. `locate` then changes `frames` in place."""

    def __init__(
        self,
        name: str,
        skeleton: Skeleton,
        hands: Mapping[str, Hand],
        collider: Bundle[SphereTree],
        pose: np.ndarray,
        base: np.ndarray,
    ) -> None:
        self.name, self.skeleton, self.collider, self._collider = name, skeleton, collider.address, collider
        self.held: dict[str, Thing] = {}  # by the hands' sides
        sensors = [hands[side].sensors for side in SIDES]
        starts = np.cumsum([0, *(len(own.names) for own in sensors)])
        ankles = [skeleton.index[f"{side}_ankle"] for side in SIDES]
        self._facts = np.array([skeleton.bones.address, -1, collider.address, 0, -1, -1, *ankles, 1, 1])
        joints = np.concatenate([own.joints for own in sensors]).astype(np.int64)
        centres = np.vstack([own.centres for own in sensors])
        spheres = np.column_stack([centres, np.concatenate([own.radii for own in sensors])])
        frames, poses = np.tile(base, (len(pose), 1, 1)), np.array([pose, pose])
        turns = np.tile(np.eye(4), (len(skeleton), 1, 1))
        self._bundle = Bundle(
            _Body(self._facts, pose, base, frames, turns, poses, base.copy(), joints, centres, spheres)
        )
        self.address, self.frames = self._bundle.address, frames[:-1]
        self._still_frames: np.ndarray | None = None
        self.sensor_arrays = {side: SensorArrays(spheres[starts[k] : starts[k + 1]]) for k, side in enumerate(SIDES)}

    @property
    def still_frames(self) -> np.ndarray:
        """The same as `frames`, but replaced and never changed."""
        if self._still_frames is None:
            self._still_frames = self.frames.copy()
        return self._still_frames

    @property
    def load(self) -> list[Thing]:
        """What it holds, and what rides on that."""
        return [thing for held in dict.fromkeys(self.held.values()) for thing in (held, *held.cargo)]

    @property
    def improvises(self) -> bool:
        """Is it making a movement that no planner has seen, and that could take an arm into its own body?"""
        return bool(self._facts[IMPROVISES])

    def set_improvising(self, improvises: bool) -> None:
        self._facts[IMPROVISES] = improvises

    @property
    def earlier_pose(self) -> np.ndarray:
        """Before the last `locate`."""
        return np.asarray(self._bundle.arrays.poses[1].copy())

    def earlier_frames(self) -> np.ndarray:
        return self.skeleton.frames(self.earlier_pose, self._bundle.arrays.earlier_base)

    def planted_legs(self, frames: np.ndarray) -> list[Part]:
        """Those whose ankles keep their height and their slopes in all of (K, J, 4, 4) frames."""
        tilts = frames[:, self._facts[_ANKLES : _ANKLES + 2], 1]
        wavers = (tilts.max(0) - tilts.min(0)).tolist()
        return [leg for leg, waver in zip(LEGS, wavers, strict=True) if max(waver) < 3 * _PLANTED]

    def hold(self, side: str, thing: Thing | None, slot: int) -> None:
        """`slot` is the thing's in the world's index."""
        self._facts[HELD + SIDES.index(side)] = -1 if thing is None else slot
        self.held = {own: held for own, held in (self.held | {side: thing}).items() if held is not None}

    def file_under(self, slot: int) -> None:
        """Of the grid that `locate` is given; or -1 for none."""
        self._facts[SLOT] = slot


def locate(bodies: Sequence[Body], grid: int) -> None:
    _locate(np.array([body.address for body in bodies], np.int64), grid)
    for body in bodies:
        body._still_frames = None


@leaf
def _locate(addresses: np.ndarray, grid: int) -> None:
    for address in addresses:
        facts, pose, base, frames, turns, poses, earlier_base, joints, centres, spheres = open_body(address)
        for joint in range(len(pose)):
            put(poses[1], joint, row(poses[0], joint))
            put(poses[0], joint, row(pose, joint))
        for i in range(3):
            for j in range(4):
                earlier_base[i, j] = frames[len(pose) - 1, i, j]
        set_frame(frames, len(pose) - 1, base)
        left, right = _tilt(frames, facts[_ANKLES]), _tilt(frames, facts[_ANKLES + 1])
        pose_all(facts[_BONES], pose, frames, turns)
        for side, before in enumerate((left, right)):
            facts[STEPPED + side] = length(sub(_tilt(frames, facts[_ANKLES + side]), before)) > _PLANTED
        for s in range(len(joints)):
            put(spheres, s, place(frames, joints[s], row(centres, s)))
        if facts[SLOT] >= 0:
            low, high = _box(facts[COLLIDER], frames)
            file_box(grid, facts[SLOT], low, high)


@leaf
def _tilt(frames: np.ndarray, joint: int) -> Vec:
    """All of a frame that bears on how near the floor its skin is: its two slopes, and its height."""
    return frames[joint, 1, 0], frames[joint, 1, 2], frames[joint, 1, 3]


@leaf
def _box(collider: int, frames: np.ndarray) -> tuple[Vec, Vec]:
    """Around the nodes just under the roots, each of which holds one joint's skin."""
    tree, box = open_tree(collider), ((math.inf, math.inf, math.inf), (-math.inf, -math.inf, -math.inf))
    for node in range(tree.children[0, 0], tree.children[_PARTS - 2, 0]):
        centre, radius = centre_of(tree, frames, node), tree.radii[node]
        box = union(box, (sub(centre, (radius, radius, radius)), add(centre, (radius, radius, radius))))
    for node in range(_PARTS - 2, _PARTS):  # a hand's root is tight enough
        centre, radius = centre_of(tree, frames, node), tree.radii[node]
        box = union(box, (sub(centre, (radius, radius, radius)), add(centre, (radius, radius, radius))))
    return box


@kernel
def box_over_time(collider: int, frames: np.ndarray) -> np.ndarray:
    """The low and the high corner of a box that holds a body in each set of frames."""
    box, corners = _box(collider, frames[0]), np.empty((2, 3))
    for k in range(1, len(frames)):
        box = union(box, _box(collider, frames[k]))
    put(corners, 0, box[0])
    put(corners, 1, box[1])
    return corners


@leaf
def fingers_differ(address: int, joints: np.ndarray, posture: np.ndarray, by: float) -> bool:
    """From a posture? `joints` are a hand's."""
    pose, differ = open_body(address).pose, False
    for k in range(len(posture)):
        for c in range(3):
            differ |= joints[k + 1] >= 0 and abs(pose[joints[k + 1], c] - posture[k, c]) > by
    return differ
