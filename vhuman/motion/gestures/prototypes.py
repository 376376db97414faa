"""From a shipped gesture's key poses to its sixteen prototypes, on one character's skeleton."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...animation.chain import SLIDE
from ...animation.gestures import STYLE, Prototypes
from ...animation.playback import RATE
from ...animation.timing import minimum_jerk
from ...body.hanim import ROOT, kind
from ...body.skeleton import SHIFT
from ...geometry.transforms import Y, across, rigid, rotation, unit
from ...support.memo import weak_cache
from ..anatomy import Anatomy
from .keys import GESTURES, Hand, Key

_TIMES = 1.35, 0.72  # as long as at a middling speed
_BACK = 0.65  # seconds to rest
_FROM_THE_HIPS = 20  # degrees; a deeper bend is shared with the pelvis
_SEED = np.radians([40, 25, -20, 95, 0, 0, 0, 0, 0])  # shoulder, elbow and wrist


@weak_cache
def shipped_prototypes(anatomy: Anatomy, symbol: str) -> Prototypes:
    (name, keys_at), clips, times = GESTURES[symbol], [], []
    for size, speed, emphasis, direction in product((0, 1), repeat=4):
        keys = keys_at(size, emphasis, 2 * direction - 1)
        poses = np.array([anatomy.rest, *(_pose(anatomy, key) for key in keys), anatomy.rest])
        seconds = np.array([*(key.seconds for key in keys), _BACK]) * _TIMES[speed] * (0.92 + 0.16 * size)
        times.append(marks := np.r_[0, np.cumsum(seconds)])
        place = np.interp(np.arange(int(marks[-1] * RATE) + 2) / RATE, marks, np.arange(len(marks)))
        before = np.minimum(place.astype(int), len(keys))
        clips.append(poses[before] + minimum_jerk(place - before)[:, None, None] * np.diff(poses, axis=0)[before])
    scope = np.flatnonzero(np.abs(np.concatenate(clips) - anatomy.rest).max((0, 2)) > 1e-6)
    return Prototypes.aligned(name, STYLE, scope, clips, np.array(times))


def _pose(anatomy: Anatomy, key: Key) -> np.ndarray:
    skeleton, pose = anatomy.figure.skeleton, anatomy.rest.copy()
    spine, neck = ([j for j, name in enumerate(skeleton.names) if kind(name) == part] for part in ("spine", "neck"))
    hips = 0.6 * key.bend * (key.bend > _FROM_THE_HIPS)
    pose[skeleton.index[ROOT], 0] = np.radians(hips)
    pose[SHIFT] += np.radians(hips) * anatomy.limbs["r"].chain.hinges[0, SLIDE]
    pose[spine] += np.radians([key.bend - hips, -key.lean, -key.turn]) / max(len(spine), 1)
    pose[neck] += np.radians(key.head) * [-1, 1, -1] / max(len(neck), 1)
    for side in "rl"[: 1 + key.both] if key.hand else "":
        if (girdle := skeleton.index.get(f"{side}_sternoclavicular")) is not None:
            pose[girdle, 1] = np.radians(key.shrug)
        assert key.hand is not None
        _place(anatomy, pose := skeleton.constrained(pose), side, key.hand, rotation(np.radians(-key.turn) * Y))
    return skeleton.constrained(pose)


def _place(anatomy: Anatomy, pose: np.ndarray, side: str, wanted: Hand, turn: np.ndarray) -> None:
    """The shoulder girdle stays as it is."""
    skeleton, limb, hand = anatomy.figure.skeleton, anatomy.limbs[side], anatomy.hands[side]
    joints, axes = [skeleton.index[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist")], turn.copy()
    axes[:, 0] *= 1 if side == "l" else -1
    length, distal = np.linalg.norm(skeleton.offsets[joints[1:]], axis=1).sum(), unit(axes @ wanted.fingers)
    palmar = across(axes @ wanted.palm, distal)
    facing = np.array([distal, np.cross(distal, palmar) * (1 if side == "r" else -1), palmar]).T @ hand.directions
    wrist = rigid(facing, skeleton.frames(pose)[joints[0], :3, 3] + length * axes @ wanted.at)
    arm, start = limb.with_only(np.isin(limb.chain.joints, joints)), limb.chain.read(pose)
    start[-9:] = _SEED
    base = limb.chain.base(np.eye(4), pose)
    start = arm.reach(base, wrist, np.clip(start, *limb.chain.limits.T), orient=False).angles
    limb.chain.write(pose, arm.reach(base, wrist, start).angles)
    pose[hand.rows] = hand.angles(hand.limited(wanted.posture))
