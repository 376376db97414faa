"""A clip to edit, from a file or among the samples, on its own skeleton or on any character's."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...animation.playback import RATE
from ...body.hanim import SIDES
from ...formats.recording import CharacterTrack, Recording
from ...motion.anatomy import Anatomy
from ...rigs.clips import load_clip
from .clip_file import read_clip_file
from .motion import Motion, motion_of, poses_of
from .samples import SAMPLES, sample_poses


class Footage:
    def __init__(self, path: Path, animation: str | None = None) -> None:
        """A name among `SAMPLES` that is no file's stands for that sample."""
        self.path, self._animation = path, animation
        self.file = None if str(path) in SAMPLES and not path.is_file() else read_clip_file(path, animation)

    def on(self, anatomy: Anatomy) -> Motion:
        """Retargeted first, so that an edit pins the feet of that body, whatever its legs are like."""
        skeleton = anatomy.figure.skeleton
        if self.file is None:
            return motion_of(skeleton, sample_poses(str(self.path), anatomy), RATE, self.path)
        poses, moved = load_clip(self.path, skeleton, self._animation, RATE)
        return motion_of(skeleton, np.where(moved[:, None], poses, anatomy.rest), RATE, self.path)


def recording_of(motion: Motion, anatomy: Anatomy, fps: float) -> Recording:
    """Of a motion that is on that character's skeleton."""
    frames = np.arange(int((len(motion) - 1) * fps / motion.fps) + 1) * motion.fps / fps
    poses = poses_of(anatomy.figure.skeleton, motion.at(frames))
    sensors = tuple(anatomy.hands[side].sensors for side in SIDES)
    touching = np.zeros((len(poses), sum(len(hand.names) for hand in sensors)), bool)
    track = CharacterTrack("Body", anatomy.figure, np.tile(np.eye(4), (len(poses), 1, 1)), poses, sensors, touching)
    return Recording(fps, len(poses), (track,), ())
