"""From a way across the floor to the places where the feet come down.

A foot's place is the one at which the body would stand if that foot were in its standing position.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

# The longest step of each sort, in hip heights, and the widest turn in radians.
FORWARD, _BACKWARD, _SIDEWAYS, _TURN = 0.68, 0.36, 0.15, 0.66
_INWARD, _TOE_IN = 0.035, 0.22  # how far a foot may come toward the other, and turn toward it
_ROUNDING = 0.55  # steps over which one movement flows into the next
_SAMPLES_A_STEP = 10


class Footfall(NamedTuple):
    foot: int  # 0 is the left
    place: np.ndarray


def seen_from(places: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How far the others are to the left, ahead, and turned."""
    (x, z, turn), heading = np.moveaxis(others - places, -1, 0), places[..., 2]
    return np.stack([x * np.cos(heading) - z * np.sin(heading), x * np.sin(heading) + z * np.cos(heading), turn], -1)


def offset(place: np.ndarray, by: np.ndarray) -> np.ndarray:
    """The inverse of `seen_from`."""
    cos, sin = np.cos(place[2]), np.sin(place[2])
    return np.asarray(place + np.array([by[0] * cos + by[1] * sin, by[1] * cos - by[0] * sin, by[2]]))


def footfalls(way: np.ndarray, size: float, stride: float = 1.0) -> list[Footfall]:
    """Alternate steps along a line of places, ending with the feet together. `size` is the hips' height."""
    from scipy.ndimage import gaussian_filter1d

    way = np.column_stack([way[:, :2], np.unwrap(way[:, 2])])
    way = _at(way, np.arange(len(way)), np.linspace(0, len(way) - 1, 20 * len(way) - 19))
    steps = _steps_along(way, size, stride)
    way = _at(way, steps, np.linspace(0, steps[-1], 2 + int(_SAMPLES_A_STEP * steps[-1])))
    pad = int(3 * _ROUNDING * _SAMPLES_A_STEP)
    mirrored = np.pad(way, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    way = gaussian_filter1d(mirrored, _ROUNDING * _SAMPLES_A_STEP, axis=0, truncate=2.9)[pad:-pad]
    steps = _steps_along(way, size, stride)

    count = max(1, int(np.ceil(steps[-1] + (0.45 if steps[-1] > 1 else 0))))
    lengths = np.ones(count)
    lengths[[0, -1]] = 0.8, 0.7  # setting off, and stopping
    aims = _at(way, steps, np.cumsum(lengths) / lengths.sum() * steps[-1])
    left, _, turn = seen_from(way[0], aims[0])
    foot, feet = int(left / (size * _SIDEWAYS) + turn / _TURN <= 0), [way[0], way[0]]
    falls: list[Footfall] = []
    while np.abs(np.array(feet) - way[-1]).max() > 1e-6:
        outward, step = 1 - 2 * foot, seen_from(feet[1 - foot], aims[min(len(falls), count - 1)])
        step[::2] = outward * np.maximum(outward * step[::2], [-_INWARD * size, -_TOE_IN])
        feet[foot] = offset(feet[1 - foot], step)
        falls.append(Footfall(foot, feet[foot]))
        foot = 1 - foot
    return falls


def _steps_along(way: np.ndarray, size: float, stride: float) -> np.ndarray:
    left, ahead, turn = seen_from((way[:-1] + way[1:]) / 2, way[1:]).T * 2
    forward = ahead / np.where(ahead > 0, stride * FORWARD, _BACKWARD)
    return np.asarray(np.r_[0, np.cumsum(np.hypot(np.hypot(forward, left / _SIDEWAYS) / size, turn / _TURN) + 1e-12)])


def _at(way: np.ndarray, marks: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(wanted, marks, column) for column in way.T])
