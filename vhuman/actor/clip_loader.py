"""A file's clip as a motor program for one character."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..animation.locomotion.footing import standing_place
from ..animation.locomotion.own_stride import OwnStride, stride_of
from ..animation.playback import Playback
from ..animation.program import Priority
from ..body.colliders import SKIN
from ..body.hanim import ROOT
from ..body.skeleton import SHIFT
from ..collision.world import Pairing
from ..geometry.transforms import Y
from ..support.errors import InputError
from ..support.xml import Value
from ..world.supports import FLOOR
from .actor import Actor

_MOST_RAISED = 0.1  # hip heights


def clip_of(actor: Actor, file: Value, animation: Value | None, loop: bool = False) -> Playback:
    try:
        poses, moved = actor.simulation.read_clip(file.path, actor.skeleton, animation.text if animation else None)
    except InputError as error:
        raise InputError(str(error), file.where) from None
    poses[:, SHIFT] -= standing_place(actor.skeleton)[:3, 3]
    poses[:, SHIFT, 1] += _out_of_the_floor(actor, poses, moved)
    return Playback(poses, np.flatnonzero(moved), Priority.CLIP, loop)


def own_idle(actor: Actor, file: Path, start: float) -> Playback:
    """On the spot and facing ahead. `start` is the share of it that is skipped."""
    poses, moved = actor.simulation.read_clip(file, actor.skeleton, None)
    poses[:, SHIFT] -= poses[:, SHIFT].mean(0) * (1 - Y)
    poses[:, SHIFT, 1] = np.minimum(poses[:, SHIFT, 1], 0)
    poses[:, actor.skeleton.index[ROOT], 2] -= poses[:, actor.skeleton.index[ROOT], 2].mean()
    loop = Playback(poses, np.flatnonzero(moved), Priority.IDLE, loop=True)
    if loop.travel.any():
        raise InputError("the idle clip travels. Give one that stays on the spot.", file)
    loop.time = start * loop.duration
    return loop


def own_walk(actor: Actor, file: Path) -> OwnStride:
    poses, moved = actor.simulation.read_clip(file, actor.skeleton, None)
    anatomy = actor.anatomy
    if stride := stride_of(actor.skeleton, anatomy.legs, anatomy.rest, np.where(moved[:, None], poses, anatomy.rest)):
        return stride
    raise InputError("the walk clip has no whole stride forward. Give a walk, in place or with root motion.", file)


def _out_of_the_floor(actor: Actor, poses: np.ndarray, moved: np.ndarray) -> np.ndarray:
    """How far to raise each pose. Another body's shoes dip into the floor; a clip that is deep in it stays so."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    base, body, sunk = standing_place(actor.skeleton), actor.body, []
    for stretch in np.array_split(np.where(moved[:, None], poses, actor.anatomy.rest), 1 + len(poses) // 500):
        frames = np.array([actor.skeleton.frames(pose, base) for pose in stretch])
        pairing = Pairing(body, frames, FLOOR, FLOOR.transform[None, None], tuple((part, None) for part in SKIN))
        sunk.append(-pairing.gaps(np.zeros(len(SKIN)), precision=0.001).min(0))
    depths = np.clip(np.concatenate(sunk) - 0.001, 0, _MOST_RAISED * actor.footing.hip_height)
    return np.asarray(gaussian_filter1d(maximum_filter1d(depths, 9, mode="nearest"), 2.5, mode="nearest"))
