"""What each kind of glove sensor measures, and the likeliest posture given any set of them.

Each sensor measures a weighted sum of a posture's angles: its *quantity*, y = Q·p. Postures are taken as Gaussian,
with joints that move with their neighbours. The posture is then μ + Σ·Qᵀ·(Q·Σ·Qᵀ)⁻¹·(y − Q·μ). It agrees with every
sensor, and a joint that has no sensor, or a dead one, follows the joints next to it.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

import numpy as np

from vhuman.body.hand import FLEXION
from vhuman.body.hanim import DIGITS

Angles = tuple[float, ...]


def shaped(thumb: Angles, fingers: Angles, spread: Angles = (0, 0, 0, 0)) -> np.ndarray:
    """A posture, from degrees: the thumb's opposition and three flexions, and three flexions for every finger."""
    posture = np.zeros(45)
    posture[_BENDS[0]], posture[_SPREADS] = thumb, spread
    posture[np.array(_BENDS[1:])] = fingers
    return np.asarray(np.radians(posture.reshape(15, 3)))


_FLEXIONS = 3 * np.arange(15) + FLEXION  # places in a flattened posture
_BENDS = [np.array([0, *_FLEXIONS[:3]]), *_FLEXIONS[3:].reshape(4, 3)]
_SPREADS = np.arange(9, 45, 9)

STRAIGHT = shaped((35, -30, 0, 0), (0, 0, 0))  # a curl of 0
CLENCHED = shaped((80, 5, 40, 45), (85, 100, 65))  # a curl of 1
_TRAVEL = (CLENCHED - STRAIGHT).ravel()


def _sensors() -> dict[str, np.ndarray]:
    one = np.eye(45)
    rows = dict(zip(("thumb_cmc", "thumb_abd", "thumb_mcp", "thumb_ip"), one[_BENDS[0]], strict=True))
    rows["thumb_splay"] = rows["thumb_abd"]
    for finger, bends, spread in zip(DIGITS[1:], _BENDS[1:], _SPREADS, strict=True):
        rows |= {f"{finger}_{joint}": one[k] for joint, k in zip(("mcp", "pip", "dip"), bends, strict=True)}
        rows[f"{finger}_splay"] = one[spread]
    rows |= {f"{a}_{b}_abd": rows[f"{a}_splay"] - rows[f"{b}_splay"] for a, b in pairwise(DIGITS[1:])}
    return rows | {f"{d}_curl": (one[b] / _TRAVEL[b, None]).mean(0) for d, b in zip(DIGITS, _BENDS, strict=True)}


def _covariance() -> np.ndarray:
    likeness = np.eye(45)
    flexions, apart = np.concatenate(_BENDS[1:]), np.abs(np.arange(4)[:, None] - np.arange(4))
    likeness[np.ix_(flexions, flexions)] = np.kron(0.8**apart, [[1, 0.5, 0.45], [0.5, 1, 0.75], [0.45, 0.75, 1]])
    likeness[np.ix_(_BENDS[0], _BENDS[0])] = 0.3 + 0.7 * np.eye(4)
    for bends in _BENDS[1:]:
        likeness[np.ix_(_BENDS[0], bends)] = likeness[np.ix_(bends, _BENDS[0])] = 0.15
    fan = np.array([0.8, 0, -0.8, -0.9])
    likeness[np.ix_(_SPREADS, _SPREADS)] = np.outer(fan, fan) + np.diag(1 - fan**2)
    deviations = 0.3 * _TRAVEL
    deviations[_SPREADS] = np.radians([7, 1, 6, 12])
    return np.asarray(likeness * np.outer(deviations, deviations))


SENSORS = _sensors()  # each one's row of Q
_MEAN = (STRAIGHT + shaped((0, 0, 0, 0), (0, 0, 0), (2, 0, -2, -4))).ravel() + 0.4 * _TRAVEL
_COVARIANCE = _covariance()
_CURLS = np.array([SENSORS[f"{digit}_curl"] for digit in DIGITS])


@lru_cache(maxsize=64)
def estimator(sensors: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The matrix and the constant that take these sensors' quantities to a flattened posture."""
    rows = np.array([SENSORS[name] for name in sensors]).reshape(-1, 45)
    gain = _COVARIANCE @ rows.T @ np.linalg.inv(rows @ _COVARIANCE @ rows.T + 1e-9 * np.eye(len(rows)))
    return gain, _MEAN - gain @ rows @ _MEAN


def usual_range(sensor: str) -> tuple[float, float]:
    """The quantity at each end of a sensor's travel."""
    if sensor != "thumb_abd" and sensor.endswith(("_splay", "_abd")):
        low, high = np.radians((-40, 25) if sensor == "thumb_splay" else (-20, 20) if "splay" in sensor else (0, 25))
        return low, high
    return float(SENSORS[sensor] @ STRAIGHT.ravel()), float(SENSORS[sensor] @ CLENCHED.ravel())


def curls(posture: np.ndarray) -> np.ndarray:
    """(5,) from 0 for a straight digit to 1 for a clenched one."""
    return np.asarray(_CURLS @ (posture - STRAIGHT).ravel())
