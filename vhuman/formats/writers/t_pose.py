"""One character's motion, measured from a T pose: the rest pose that retargeting tools expect."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...body import hanim
from ...body.skeleton import Skeleton
from ...geometry.transforms import Z, rigid, rotation, transform_points
from ...support.errors import InputError, log
from ..recording import CharacterTrack, Recording

_THUMB_SPREAD = np.radians(45)  # in VRM's T pose


@dataclass(frozen=True, eq=False)
class TPosed:
    """With every rotation at identity, the character stands upright, facing +Z, with arms out and palms down."""

    rest: np.ndarray  # (J, 4, 4) each joint's frame in that pose
    positions: np.ndarray  # (F, J, 3) in the world
    turns: np.ndarray  # (F, J, 3, 3) in the world, away from that pose

    def offset(self, joint: int, parent: int) -> np.ndarray:
        return np.asarray(self.rest[joint, :3, 3] - (self.rest[parent, :3, 3] if parent >= 0 else 0))

    def local_turns(self, joint: int, parent: int) -> np.ndarray:
        """(F, 3, 3) against any ancestor, or against the world for -1."""
        own = self.turns[:, joint]
        return np.asarray(self.turns[:, parent].transpose(0, 2, 1) @ own) if parent >= 0 else own


def t_posed(track: CharacterTrack) -> TPosed:
    rest = _rest(track.figure.skeleton)
    frames = np.array([track.frames(frame) for frame in range(len(track.poses))])
    return TPosed(rest, frames[..., :3, 3], frames[..., :3, :3] @ rest[:, :3, :3].transpose(0, 2, 1))


def _rest(skeleton: Skeleton) -> np.ndarray:
    at, turns = dict(zip(skeleton.names, skeleton.positions, strict=True)), {}
    for side, sign in zip(hanim.SIDES, (1, -1), strict=True):
        distal, radial, _ = hanim.hand_directions(side, at)
        turns[f"{side}_shoulder"] = rotation(sign * np.pi / 2 * Z)
        turns[f"{side}_thumb1"] = rotation((_THUMB_SPREAD - hanim.THUMB_SPREAD) * np.cross(distal, radial))
    frames = np.tile(np.eye(4), (len(skeleton) + 1, 1, 1))  # the last is the world's, for a parent of -1
    for joint, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        turn = frames[parent, :3, :3] @ turns.get(name, np.eye(3))
        frames[joint] = rigid(turn, transform_points(frames[parent], skeleton.offsets[joint]))
    return frames[:-1]


def soloist(recording: Recording, kind: str) -> CharacterTrack:
    """For a format that holds one character: the first that grasps something, or else the first of all."""
    if not recording.characters:
        raise InputError(f"a {kind} file holds a character's motion, but the scene has no character. Save it as GLB.")
    working = {mark.character for mark in recording.marks}
    track = min(recording.characters, key=lambda track: track.name not in working)
    if len(recording.characters) > 1:
        log.warning(
            "A %s file holds one character, so this one has only %r. GLB and X3D hold them all.", kind, track.name
        )
    return track
