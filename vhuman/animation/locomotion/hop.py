"""A hop onto a seat or off it, for a body that cannot simply sit down there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.transforms import Y
from ...support.gravity import GRAVITY
from ..program import Priority, TimedProgram
from ..timing import minimum_jerk
from .footing import Footing
from .gait import RATE

_GATHERING, _SETTLING = 0.4, 0.25  # seconds on the floor, and on the seat
_DIP = 0.14  # hip heights
_STRAIGHT_UP = 0.3  # the share of its rise before it goes across
_PULL = 0.6 * GRAVITY  # for a hop that the eye can follow
_TUCKED = 0.85  # the share of the flight after which the legs are as they are on the seat
_SOFTENING = 0.035  # seconds


@dataclass(frozen=True, eq=False)
class Hop:
    """A row for each sample. The feet go with the root transform."""

    roots: np.ndarray
    pelvis_offsets: np.ndarray

    @property
    def seconds(self) -> float:
        return (len(self.roots) - 1) / RATE

    def reversed(self) -> Hop:
        return Hop(self.roots[::-1], self.pelvis_offsets[::-1])


def hop_onto(start: np.ndarray, seated: np.ndarray, pelvis_offset: np.ndarray, over: float, size: float) -> Hop:
    """Between two root transforms of one heading. The hips go `over` metres above the higher end."""
    from scipy.ndimage import gaussian_filter1d

    turn = start[:3, :3]
    way = seated[:3, 3] + turn @ pelvis_offset - start[:3, 3]
    up, down = np.sqrt(2 * (over + np.maximum([way[1], -way[1]], 0)) / _PULL)
    times = np.arange(round((_GATHERING + up + down + _SETTLING) * RATE) + 1) / RATE - _GATHERING
    flown = np.clip(times, 0, up + down)
    dip = -_DIP * size * np.sin(np.pi * np.clip(1 + times / _GATHERING, 0, 1) ** 2)
    rise = gaussian_filter1d(dip + _PULL * flown * (up - flown / 2), _SOFTENING * RATE, mode="nearest")
    rise[0], rise[-1] = 0, way[1]
    hips = np.outer(
        minimum_jerk(np.maximum(flown - _STRAIGHT_UP * up, 0) / (up + down - _STRAIGHT_UP * up)), way * (1 - Y)
    ) + np.outer(rise, Y)
    offsets = np.outer(minimum_jerk(np.minimum(flown / (_TUCKED * (up + down)), 1)), pelvis_offset)
    offsets[:, 1] = np.minimum(offsets[:, 1], rise)
    roots = np.repeat(start[None], len(times), 0)
    roots[:, :3, 3] += hips - offsets @ turn.T
    return Hop(roots, offsets)


class Hopping(TimedProgram):
    """It has no bones: the stance bends the legs."""

    reads_pose = False

    def __init__(self, footing: Footing, hop: Hop) -> None:
        super().__init__(np.zeros(0, np.int64), Priority.ACTION, hop.seconds)
        self._footing, self._hop = footing, hop

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        now = round(self.progress * (len(self._hop.roots) - 1))
        self._footing.stand(self._hop.roots[now], self._hop.pelvis_offsets[now])
        return np.zeros((0, 3))
