"""The hands as the optimiser sees them: 18 joints each, with a bend φ and a sideways angle θ, in radians."""

from __future__ import annotations

import math

import numpy as np

from ...body.hanim import DIGITS, SIDES
from ...body.postures import RELAXED_HAND
from ...geometry.transforms import X, Z, rotation

_KNUCKLE, _MIDDLE, _END, _ROOT = (-45, 90, -20, 20), (0, 100, 0, 0), (0, 80, 0, 0), (0, 15, 0, 0)
_RANGES = {"wrist": (-70, 75, -20, 35)}
_RANGES |= {"thumb0": _ROOT, "thumb1": (0, 60, 0, 45), "thumb2": (-10, 55, 0, 0), "thumb3": (-15, 80, 0, 0)}
for _digit in DIGITS[1:]:
    _RANGES |= {"pinky0": _ROOT} if _digit == "pinky" else {}
    _RANGES |= {f"{_digit}1": _KNUCKLE, f"{_digit}2": _MIDDLE, f"{_digit}3": _END}

PARTS = tuple(_RANGES)
PER_HAND = len(PARTS)
NAMES = tuple(f"{side}_{part}" for side in SIDES for part in PARTS)  # the left hand's, and then the right's
LOW, HIGH = np.radians(list(_RANGES.values()) * 2).reshape(-1, 2, 2).transpose(2, 0, 1)  # (36, 2) each
SIDE = np.repeat([0, 1], PER_HAND)
DIGIT = np.array([DIGITS.index(part[:-1]) if part != "wrist" else -1 for part in PARTS] * 2)
FINGER = np.where(DIGIT < 0, -1, DIGIT + len(DIGITS) * SIDE)  # 0 to 9, and -1 at a wrist
_ORDER = np.arange(len(NAMES))
BELOW = (  # BELOW[k, m]: m hangs from k
    (SIDE[:, None] == SIDE) & (_ORDER[:, None] < _ORDER) & ((DIGIT[:, None] < 0) | (DIGIT[:, None] == DIGIT))
)
KNUCKLES = np.array([PARTS.index(f"{digit}1") for digit in DIGITS[1:]])
LONGEST_CHAIN = 5  # the wrist and the four joints of a thumb or a little finger

_THUMB, _THUMB_ROOT, _PINKY_ROOT = (PARTS.index(part) for part in ("thumb1", "thumb0", "pinky0"))
_ROWS = np.array([PARTS.index(f"{digit}{segment}") for digit in DIGITS for segment in (1, 2, 3)])
_BEND = np.array([1, 1, 0] + [1, 0, 0] * 4)  # the column of each row of a posture that is its flexion
_IN_ANGLES, _IN_POSTURE = np.r_[2 * _ROWS, 2 * KNUCKLES + 1], np.r_[3 * np.arange(15) + _BEND, 9:45:9]  # flat indices
_THUMB_FLAT, _THUMB_OUT = map(math.radians, (-35, 25))  # H-Anim's flexion and opposition where φ and θ are 0


def joints_of(sides: str) -> np.ndarray:
    """The numbers of the joints of `l`, `r` or `lr`."""
    return np.flatnonzero([name[0] in sides for name in NAMES])


def angles_of(side: str, posture: np.ndarray, wrist: np.ndarray | None = None) -> np.ndarray:
    """(18, 2) from a posture, and from the (3, 3) turn of the wrist if it is known.

    No device measures the two roots. The thumb's takes a quarter of its opposition, and the little finger's a sixth
    of its knuckle's bend.
    """
    angles = np.zeros((PER_HAND, 2))
    angles.put(_IN_ANGLES, posture.take(_IN_POSTURE))
    swing = posture.item(0, 0) - _THUMB_OUT
    angles[_THUMB, 0], angles[_THUMB, 1] = posture.item(0, 1) - _THUMB_FLAT, 0.75 * swing
    angles[_THUMB_ROOT, 0], angles[_PINKY_ROOT, 0] = 0.25 * swing, max(posture.item(12, 1), 0) / 6
    if wrist is not None:
        x, y, z = wrist[:, 1].tolist()  # the fingers point along −Y
        angles[0, 0], angles[0, 1] = math.atan2(x if side == "l" else -x, y), math.asin(min(max(z, -1), 1))
    return angles


def posture_of(angles: np.ndarray) -> np.ndarray:
    """The posture that has these (18, 2) angles, but for the roots."""
    posture = np.zeros((15, 3))
    posture.put(_IN_POSTURE, angles.take(_IN_ANGLES))
    posture[0, :2] = _THUMB_OUT + angles[_THUMB, 1] / 0.75, angles[_THUMB, 0] + _THUMB_FLAT
    return posture


def wrist_turn(side: str, angles: np.ndarray) -> np.ndarray:
    """The (3, 3) turn of a wrist that has the first of these angles."""
    return np.asarray(rotation(angles[0, 0] * (-Z if side == "l" else Z)) @ rotation(angles[0, 1] * X))


RELAXED = np.clip(np.vstack([angles_of(side, RELAXED_HAND) for side in SIDES]), LOW, HIGH)


def sample_poses(count: int, seed: int) -> np.ndarray:
    """The paper's G: (count, 36, 2), uniform within the ranges. The two hands have the same poses in another order."""
    one = np.random.default_rng(seed).uniform(LOW[:PER_HAND], HIGH[:PER_HAND], (count, PER_HAND, 2))
    return np.concatenate([one, np.roll(one, 1, axis=0)], axis=1)


def discomfort(angles: np.ndarray, sides: str) -> np.ndarray:
    """The paper's F = RULA + IFA + HE + FA, of (..., 36, 2) angles, over the hands in use. Its parts are in degrees."""
    total = np.zeros(angles.shape[:-2])
    for side in sides:
        own = np.degrees(angles[..., SIDES.index(side) * PER_HAND :, :][..., :PER_HAND, :])
        bend, aside = np.abs(own[..., 0, 0]), np.abs(own[..., 0, 1])
        total += 2.0 + (bend > 5) + (bend > 15) + (aside > 10)  # a straight wrist scores 1, and its twist 1
        total += np.abs(np.diff(own[..., KNUCKLES, 0])).sum(-1)
        total += np.maximum(-own[..., 1:, 0], 0).sum(-1) + np.abs(own[..., KNUCKLES, 1]).sum(-1)
    return total
