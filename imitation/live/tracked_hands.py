"""From what a page has seen of a hand to its landmarks in the demonstrator's space."""

from __future__ import annotations

import numpy as np

from vhuman.scene.arguments import number
from vhuman.support.errors import InputError
from vhuman.viewing.web.messages import Message, numbers

from ..devices.device import Sample
from ..devices.landmarks import LAYOUTS
from ..devices.xr import ABOUT_FACE, SIDE_NAMES, hand_sample

_FIELD = np.radians(65)  # across a usual webcam's picture
_FACING = np.array([1.0, -1.0, -1.0])  # from the axes of a camera that faces the user: right, down and away
_GAIN = 1.4  # times the hand's travel, so that a table fits into the picture
_HALF_LIVES = 0.03, 0.06  # seconds: of the hand's shape, and of its place, which is the noisier
_FORGOTTEN = 0.3  # seconds out of sight


class HandTracker:
    def __init__(self, home: np.ndarray) -> None:
        """A webcam's first hand is brought to the height and the distance of `home`."""
        self._home = home
        self._origin: np.ndarray | None = None
        self._last: dict[str, tuple[float, np.ndarray, np.ndarray]] = {}

    def samples(self, message: Message, time: float) -> list[Sample]:
        found = []
        for word, side in SIDE_NAMES.items():
            if message.get(word):
                points = self._filmed(message, word, time) if "aspect" in message else _tracked(message, word)
                if points is not None and (sample := hand_sample(time, side, points)) is not None:
                    found.append(sample)
        return found

    def _filmed(self, message: Message, word: str, time: float) -> np.ndarray | None:
        rows, aspect = numbers(message, word, 21, 5), number("aspect", numbers(message, "aspect"), 0.2, 5)
        if np.abs(rows).max() > 10 or (place := located(rows[:, :3], rows[:, 3:], aspect)) is None:
            return None
        shape, place = rows[:, :3] * _FACING, place * _FACING
        then, old_shape, old_place = self._last.get(word, (-np.inf, shape, place))
        if time - then < _FORGOTTEN:
            kept = 0.5 ** ((time - then) / np.array(_HALF_LIVES))
            shape, place = shape + kept[0] * (old_shape - shape), place + kept[1] * (old_place - place)
        self._last[word] = time, shape, place
        if self._origin is None:
            self._origin = place * [0, 1, 1]
        return np.asarray(shape + self._home + _GAIN * (place - self._origin))


def located(shape: np.ndarray, picture: np.ndarray, aspect: float) -> np.ndarray | None:
    """Where a hand is before the camera, from its shape in metres and its landmarks in the picture, from 0 to 1.

    A pinhole sees the point p + t on the ray (u, v, 1), so (p + t)ₓ = u·(p + t)_z, and the same for y: linear in t.
    """
    rays = (picture - 0.5) * 2 * np.tan(_FIELD / 2) * [1, 1 / aspect]
    matrix = np.column_stack([np.tile(np.eye(2), (len(rays), 1)), -rays.ravel()])
    place = np.linalg.lstsq(matrix, (rays * shape[:, 2:] - shape[:, :2]).ravel(), rcond=None)[0]
    return place if 0.05 < place[2] < 5 else None


def _tracked(message: Message, word: str) -> np.ndarray:
    if len(points := numbers(message, word, -1, 3)) not in LAYOUTS or np.abs(points).max() > 1000:
        raise InputError(f"{word} must be the positions of 21, 25 or 26 joints, in metres.", "hands")
    return np.asarray(points * ABOUT_FACE)
