"""What a recording shows: its surfaces at a frame, and the hands that do the work."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..body.hanim import DIGITS, SIDES
from ..formats.recording import CharacterTrack, Mark, ObjectTrack, Recording, is_present
from ..geometry.surface import Surface
from ..geometry.transforms import transform_points


@dataclass(frozen=True, eq=False)
class WorkingHand:
    """A hand that deserves a close-up."""

    character: CharacterTrack
    side: str
    marks: tuple[Mark, ...]
    digits: np.ndarray  # (J,) for each joint: its index in DIGITS, len(DIGITS) at the wrist, and -1 off this hand
    points: np.ndarray  # (F, N, 3) its joints and fingertips, in the world

    @property
    def side_name(self) -> str:
        return "left hand" if self.side == "l" else "right hand"

    @property
    def climax(self) -> int:
        """The frame in which the hand is farthest from where it began."""
        return int(np.linalg.norm(self.points[:, 0] - self.points[0, 0], axis=1).argmax())


def frame_at(recording: Recording, time: float) -> int:
    """The frame nearest to a time."""
    return min(max(round(time * recording.fps), 0), recording.frame_count - 1)


def surfaces_at(recording: Recording, frame: int) -> list[Surface]:
    """Every character's skins and then every object's surfaces, in the world. Those not there then have no faces."""
    shown: list[tuple[CharacterTrack | ObjectTrack, Sequence[Surface]]] = []
    shown += [(track, track.figure.posed(track.frames(frame))) for track in recording.characters]
    shown += [(track, placed(track, frame)) for track in recording.objects]
    return [s if is_present(track, frame) else replace(s, faces=s.faces[:0]) for track, own in shown for s in own]


def placed(track: ObjectTrack, frame: int) -> list[Surface]:
    matrix = track.transforms[frame]
    return [
        replace(s, vertices=transform_points(matrix, s.vertices), normals=s.normals @ matrix[:3, :3].T)
        for s in track.surfaces
    ]


def corners(track: ObjectTrack) -> np.ndarray:
    """(8, 3) corners of the object's bounding box in its own space, from the lowest to the highest."""
    vertices = np.vstack([surface.vertices for surface in track.surfaces if len(surface.vertices)] or [np.zeros(3)])
    return np.array(list(product(*zip(vertices.min(0), vertices.max(0), strict=True))))


def working_hands(recording: Recording) -> list[WorkingHand]:
    """The hands that have marks, by their first mark. Without marks, the one hand that moves most, if there is any."""
    hands = []
    for track in recording.characters:
        sides = [side for side in SIDES[::-1] if f"{side}_wrist" in track.figure.skeleton.index]
        frames = np.array([track.frames(frame) for frame in range(recording.frame_count if sides else 0)])
        hands += [_hand(recording, track, side, frames) for side in sides]
    if marked := [hand for hand in hands if hand.marks]:
        return sorted(marked, key=lambda hand: hand.marks[0].time)
    return sorted(hands, key=lambda hand: -np.linalg.norm(np.diff(hand.points, axis=0), axis=2).mean(1).sum())[:1]


def _hand(recording: Recording, track: CharacterTrack, side: str, frames: np.ndarray) -> WorkingHand:
    skeleton = track.figure.skeleton
    wrist = skeleton.index[f"{side}_wrist"]
    digits = np.full(len(skeleton), -1)
    digits[wrist] = len(DIGITS)
    for joint in range(wrist + 1, len(skeleton)):
        found = re.fullmatch(rf"{side}_({'|'.join(DIGITS)})[123]", skeleton.names[joint])
        parent = skeleton.parents[joint]
        digits[joint] = DIGITS.index(found[1]) if found else digits[parent] if parent >= 0 else -1
    joints = np.flatnonzero(digits >= 0)
    ends = joints[~np.isin(joints, skeleton.parents)]
    tips = transform_points(frames[:, ends], skeleton.offsets[ends] * np.where(ends == wrist, 0.6, 1.0)[:, None])
    marks = sorted((m for m in recording.marks if (m.character, m.side) == (track.name, side)), key=lambda m: m.time)
    return WorkingHand(track, side, tuple(marks), digits, np.hstack([frames[..., :3, 3][:, joints], tips]))
