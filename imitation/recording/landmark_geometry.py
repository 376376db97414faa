"""What a hand's own shape tells of the space that its landmarks are in: how the axes are scaled, and any mirror."""

from __future__ import annotations

from functools import cache
from itertools import pairwise

import numpy as np

from vhuman.geometry.transforms import unit

from ..devices.landmarks import landmarks_of, model_hand

COUNT = 21  # landmarks
KNUCKLE = 9  # the middle finger's

_CHAINS = np.array([[0, *range(first, first + 4)] for first in range(1, COUNT, 4)])  # from the wrist to each tip
_BONES = np.array([*(pair for chain in _CHAINS for pair in pairwise(chain[1:])), (0, 5), (0, 9), (0, 17), (5, 17)])
_ASPECTS = (3 / 4, 9 / 16, 1.0, 4 / 3, 16 / 9)  # of cameras' pictures: height over width
_WIDTHS = (320, 360, 480, 640, 720, 800, 960, 1080, 1280, 1440, 1600, 1920, 2160, 2560, 3840)  # pixels
_PERSONAL = 0.25  # how much it counts that a hand's proportions are steadily other than the model's
_METRIC = (0.12, 0.26)  # the lengths of hands, in metres


def has_hand(points: np.ndarray) -> np.ndarray:
    """Of (..., 21, 3). A hand that was not seen is saved as blanks, or as one number all over."""
    return np.asarray(np.ptp(points, axis=-2).max(-1) > 0)


def hand_lengths(points: np.ndarray) -> np.ndarray:
    """(F,) from the wrist to the middle fingertip, as the model would have it at that size."""
    return np.asarray(_bone_lengths(points).sum(-1) / _model_bones().sum() * model_hand("r").length)


def disproportion(points: np.ndarray) -> float:
    """How far (F, 21, 3) are from one hand with rigid bones, at any size in each frame: a variance of logarithms."""
    if not len(points := points[has_hand(points)]):
        return np.inf
    errors = np.log(np.maximum(_bone_lengths(points), 1e-9) / _model_bones())
    errors -= errors.mean(1, keepdims=True)
    return float(errors.var(0).mean() + _PERSONAL * (errors.mean(0) ** 2).mean())


def axis_scales(points: np.ndarray) -> tuple[np.ndarray, bool]:
    """The factors that give (F, 21, 3) one unit on all axes, and whether that unit is the metre.

    World landmarks are metres already. In a picture, x and z are fractions of its width and y of its height; or x and
    y have been turned into pixels, and z perhaps not. The picture is the one that keeps the bones most nearly rigid.
    """
    width, _, depth = np.median(np.ptp(points, axis=1), axis=0)
    x, y, z = np.median(points[:, 0], axis=0)
    is_in_picture = min(x, y) > 0.1 > abs(z)  # a world's wrist is within a decimetre of its origin
    low, length, high = np.percentile(hand_lengths(points), [10, 50, 90])
    if not is_in_picture and _METRIC[0] < length < _METRIC[1] and high < 1.3 * low:
        return np.ones(3), True
    if length < 5:
        choices = [(1.0, aspect, 1.0) for aspect in _ASPECTS]
    else:
        choices = [(1.0, 1.0, pixels) for pixels in (_WIDTHS if depth < 0.02 * width else [1.0])]
    return np.array(min(choices, key=lambda scales: disproportion(points * scales))), False


def chirality(points: np.ndarray) -> np.ndarray:
    """Of (..., 21, 3): above 0 for a right hand and below for a left, by the way that the fingers bend.

    It is the mean sine of their joints' angles about the line of the knuckles, and so 0 for a flat hand.
    """
    bones = unit(np.diff(points[..., _CHAINS[1:], :], axis=-2))
    radial = unit(points[..., 5, :] - points[..., 17, :])
    return np.asarray((np.cross(bones[..., :-1, :], bones[..., 1:, :]).mean((-3, -2)) * radial).sum(-1))


def _bone_lengths(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(points[..., _BONES[:, 1], :] - points[..., _BONES[:, 0], :], axis=-1))


@cache
def _model_bones() -> np.ndarray:
    return _bone_lengths(landmarks_of(model_hand("r"), np.zeros((15, 3))))
