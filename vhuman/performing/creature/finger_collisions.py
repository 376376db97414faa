"""Whether a hand can take a pose: the joints' ranges alone let one finger pass through another."""

from __future__ import annotations

import numpy as np

from ..bare_hands import bare_hand, hand_pose
from .hands import posture_of

_THICK = 0.016  # metres between the middles of two digits that touch
_STATIONS = np.array([0.5, 1.0])  # along each bone, where a ball stands in for it
_DIGITS = np.repeat(np.arange(5), 3 * len(_STATIONS))
_APART = _DIGITS[:, None] < _DIGITS


def overlap(angles: np.ndarray) -> float:
    """Metres, summed over pairs of balls along the digits, for one hand's (18, 2) angles."""
    skeleton = bare_hand("r").skeleton
    frames = skeleton.frames(hand_pose("r", posture_of(angles)))[1:16]
    bones = skeleton.offsets[1:16].reshape(5, 3, 3)[:, [1, 2, 2]] * [[1], [1], [0.7]]
    ways = frames[:, :3, :3] @ bones.reshape(15, 3, 1)
    balls = (frames[:, :3, 3:] + ways * _STATIONS).transpose(0, 2, 1).reshape(-1, 3)
    gaps = (balls[:, None] - balls)[_APART]
    return float(np.maximum(_THICK - np.sqrt((gaps * gaps).sum(1)), 0).sum())
