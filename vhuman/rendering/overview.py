"""One still camera that takes in all of a recording's action."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..formats.recording import Recording
from ..geometry.transforms import Z, transform_points, unit
from .camera import Camera, bearing
from .frame_contents import WorkingHand, corners, frame_at, surfaces_at
from .occlusion import sightings

FOV_DEGREES = 26.0
_ELEVATION = np.radians(14)
_THREE_QUARTERS = np.radians(42)  # from straight ahead, toward the working hand: the view that shows a reach best
_MARGIN = 1.16


def overview(
    recording: Recording, hands: Sequence[WorkingHand], aspect: float, back: np.ndarray | None = None
) -> Camera:
    """Frame the characters and whatever moves, from a side on which little hides them. `aspect` is width / height.

    `back`, the direction toward the camera, chooses the side.
    """
    points = _action(recording)
    if back is not None:
        return _fitted(points, back, aspect)
    favourite, frame, facing = _THREE_QUARTERS, 0, Z
    if recording.characters:
        lead = hands[0].character if hands else recording.characters[0]
        if hands:
            frame = frame_at(recording, hands[0].marks[0].time) if hands[0].marks else hands[0].climax
        facing = lead.placements[frame, :3, 2]
        favourite = np.arctan2(facing[0], facing[2]) + _THREE_QUARTERS * (1 if hands and hands[0].side == "l" else -1)
    turns = np.radians(np.arange(-180, 180, 15))
    cameras = [_fitted(points, bearing(favourite + turn, _ELEVATION), aspect) for turn in turns]

    labels, count = [], len(recording.characters)  # a label for each body, and then one for each working hand
    for index, character in enumerate(recording.characters):
        of_joint = np.full(len(character.figure.skeleton), index)
        for number, hand in enumerate(hands):
            if hand.character is character:
                of_joint[hand.digits >= 0] = count + number
        labels += [of_joint[s.joints[np.arange(len(s.joints)), s.weights.argmax(1)]] for s in character.figure.skins]
    labels += [np.full(len(surface.vertices), -1) for track in recording.objects for surface in track.surfaces]
    seen = sightings(surfaces_at(recording, frame), labels, count + len(hands), cameras, side=128)
    clear = np.minimum(seen / np.maximum(0.6 * seen.max(0), 1e-9), 1).sum(1) / max(seen.shape[1], 1)
    best = cameras[int((clear + 0.15 * np.cos(turns)).argmax())]
    return replace(best, lit_from_right=bool(facing @ best.frame[:3, 0] > 0))  # the lamp lights the face


def _action(recording: Recording) -> np.ndarray:
    """Points that must be in the picture. Furniture may be cut off, unless there is nothing else."""
    frames = np.unique(np.linspace(0, recording.frame_count - 1, 16).round().astype(int))
    points = []
    for character in recording.characters:
        for frame in frames:
            skins = character.figure.posed(character.frames(frame))
            points += [skin.vertices[:: len(skin.vertices) // 1000 + 1] for skin in skins]
            points.append(character.frames(frame)[:, :3, 3])
    for track in recording.objects:
        box = corners(track)
        moves = np.ptp(track.transforms, axis=0).max() > 1e-3
        if moves or not recording.characters or np.linalg.norm(box[-1] - box[0]) < 0.5:
            points.append(transform_points(track.transforms[frames, None], box).reshape(-1, 3))
    return np.vstack(points or [np.array([[-1.0, 0, -1], [1, 1, 1]])])


def _fitted(points: np.ndarray, back: np.ndarray, aspect: float) -> Camera:
    """The nearest camera in the direction `back` that has every point in its picture."""
    axes = Camera(back, np.zeros(3)).frame[:3, :3]
    x, y, z = (points @ axes).T
    slope = np.tan(np.radians(FOV_DEGREES) / 2) / _MARGIN
    # Each side of the view is a plane; slide them inward until they touch, and stand where opposite ones meet.
    middle, depths = [], []
    for across, spread in ((x, slope * aspect), (y, slope)):
        high, low = (across - spread * z).max(), (across + spread * z).min()
        middle.append((high + low) / 2)
        depths.append((low - high) / (2 * spread))
    depth = min(*depths, z.min() - 0.05)
    eye = axes @ (*middle, depth)
    return Camera(eye, eye - unit(back) * ((z.min() + z.max()) / 2 - depth), FOV_DEGREES)
