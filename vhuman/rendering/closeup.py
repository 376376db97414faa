"""A camera that follows a hand, from wherever its fingers and its object are best seen.

At a few moments, every direction on a ring round the hand is scored by a trial picture. Dynamic programming then
finds the sequence of directions that sees most and turns least, and a spline joins them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from ..formats.recording import Recording
from ..geometry.transforms import inverse, transform_points
from .camera import Camera, bearing
from .frame_contents import WorkingHand, corners, frame_at, surfaces_at
from .occlusion import sightings

FOV_DEGREES = 28.0

_ANGLES = np.radians([(azimuth, elevation) for elevation in (8, 27, 50) for azimuth in range(0, 360, 20)])
_DIRECTIONS = np.array([bearing(*angles) for angles in _ANGLES])
_TURNS = np.arccos(np.clip(_DIRECTIONS @ _DIRECTIONS.T, -1, 1))
_NATURAL = 1 - 0.7 * (_ANGLES[:, 1] - np.radians(24)) ** 2  # people look at a table from a little above
_WORTH = np.array([2.0, 1.5, 1.0, 0.8, 0.6, 0.5])  # of seeing the thumb, each finger, and the palm or the back
_OBJECT = len(_WORTH)  # its label in trial pictures
_MOST_TRIALS = 24  # moments, besides the marks


class CloseUp:
    def __init__(self, recording: Recording, hand: WorkingHand) -> None:
        self.hand, self._recording = hand, recording
        self._targets, radius = self._aim()
        self._distance = radius / np.tan(np.radians(FOV_DEGREES) / 2)
        self._key = key = [frame_at(recording, mark.time) for mark in hand.marks] or [hand.climax]
        even = np.linspace(0, recording.frame_count - 1, min(int(recording.duration / 0.35) + 2, _MOST_TRIALS))
        self._frames = np.unique([*key, *(round(f) for f in even if np.abs(f - key).min() > 0.2 * recording.fps)])
        scores = np.array([self._score(frame) for frame in self._frames])
        self._scores = scores * np.where(np.isin(self._frames, key), 3.0, 1.0)[:, None]
        self._blind = 4.0 * (scores < 0.15)  # the price of a view from behind something, or from inside it
        self._best = self._route(self._scores)

    def cameras(self, *, other_side: bool = False, stills: Sequence[int] = ()) -> list[Camera]:
        """A camera for every frame. `other_side` gives the best view that is well apart from the first.

        In the frames that are shown as `stills`, the camera may jump, and so is never behind something.
        """
        route = self._best
        if other_side:
            route = self._route(self._scores * np.clip(_TURNS[route] / np.radians(100), 0, 1) ** 2)
        angles = np.tile(_ANGLES[route[0]], (len(self._targets), 1))
        if len(route) > 1:
            frames = np.clip(np.arange(len(angles)), self._frames[0], self._frames[-1])
            angles = PchipInterpolator(self._frames, np.unwrap(_ANGLES[route], axis=0))(frames)
            angles = gaussian_filter1d(angles, 0.2 * self._recording.fps, axis=0, mode="nearest")
        for frame in stills:
            score, near = self._score(frame), _DIRECTIONS @ bearing(*angles[frame])
            angles[frame] = _ANGLES[(near + np.minimum(score, 0.4) * 10).argmax()]
        cameras = [self._camera(frame, bearing(*pair)) for frame, pair in enumerate(angles)]
        # The lamp stands on the side away from the body, which would otherwise shade the hand.
        bodies = self.hand.character.placements[:, :3, 3]
        from_right = sum(transform_points(cameras[frame].view, bodies[frame])[0] for frame in self._key) < 0
        return [replace(camera, lit_from_right=bool(from_right)) for camera in cameras]

    def _camera(self, frame: int, direction: np.ndarray) -> Camera:
        return Camera(self._targets[frame] + self._distance * direction, self._targets[frame], FOV_DEGREES)

    def _aim(self) -> tuple[np.ndarray, float]:
        """The point to look at in each frame, and the radius to show round it."""
        recording, points = self._recording, self.hand.points
        centres = (points.mean(1) + (points.min(1) + points.max(1)) / 2) / 2
        length = max(float(np.linalg.norm(points - points[:, :1], axis=2).max()), 0.01)
        pulls, weights, radius = np.zeros_like(centres), np.zeros(len(centres)), 0.78 * length
        for track in recording.objects:
            if any(mark.object == track.name for mark in self.hand.marks):
                box = corners(track)
                local = transform_points(inverse(track.transforms), centres)
                gap = np.linalg.norm(local - np.clip(local, box[0], box[-1]), axis=1)
                pull = 0.4 * (transform_points(track.transforms, box.mean(0)) - centres)
                pull *= np.minimum(1, 0.3 * length / np.maximum(np.linalg.norm(pull, axis=1, keepdims=True), 1e-9))
                weight = np.exp(-((gap / length) ** 2))
                pulls, weights = pulls + pull * weight[:, None], weights + weight
                radius = max(radius, min(0.6 * float(np.linalg.norm(box[-1] - box[0])), length))
        wanted = centres + pulls / np.maximum(weights, 1)[:, None]
        lag = gaussian_filter1d(wanted, 0.15 * recording.fps, axis=0, mode="nearest") - wanted
        slack = 0.25 * radius  # a fast hand drags the camera along, and never leaves the picture
        return wanted + lag / np.sqrt(1 + (lag**2).sum(1, keepdims=True) / slack**2), radius

    def _score(self, frame: int) -> np.ndarray:
        """How good each direction is in this frame, up to 1. Square roots favour seeing some of every part."""
        recording, hand = self._recording, self.hand
        nearest = min(hand.marks, key=lambda mark: abs(mark.time - frame / recording.fps), default=None)
        labels = []
        for character in recording.characters:
            for skin in character.figure.skins:
                owners = np.take_along_axis(skin.joints, skin.weights.argmax(1)[:, None], 1)[:, 0]
                labels.append(hand.digits[owners] if character is hand.character else np.full(len(owners), -1))
        for track in recording.objects:
            label = _OBJECT if nearest and nearest.object == track.name else -1
            labels += [np.full(len(surface.vertices), label) for surface in track.surfaces]
        cameras = [self._camera(frame, direction) for direction in _DIRECTIONS]
        seen = np.sqrt(sightings(surfaces_at(recording, frame), labels, _OBJECT + 1, cameras))
        thing = seen[:, _OBJECT] / max(seen[:, _OBJECT].max(), 0.02)
        score = (seen[:, :_OBJECT] @ _WORTH + 1e-6) * (0.4 + thing) * _NATURAL
        return np.asarray(score / score.max())

    def _route(self, scores: np.ndarray) -> np.ndarray:
        """The best direction at each trial moment, when turning has a price (Viterbi's algorithm)."""
        scores = scores - self._blind
        total, origins = scores[0], []
        for score, seconds in zip(scores[1:], np.diff(self._frames) / self._recording.fps, strict=True):
            options = total - 0.45 * _TURNS - 0.2 * _TURNS**2 / seconds
            origins.append(options.argmax(1))
            total = options.max(1) + score
        route = [total.argmax()]
        for origin in reversed(origins):
            route.append(origin[route[-1]])
        return np.array(route[::-1])
