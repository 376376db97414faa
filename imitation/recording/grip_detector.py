"""Whether a live hand holds a thing.

It takes hold when two of its parts have closed on a thing from opposite sides, and it lingers there. A hand that
brushes past, or goes through, has not closed. It keeps hold under a looser test, so that jitter drops nothing.

In figures:

- A hand takes hold: two of its parts touch an object on opposite sides, and have closed on it by 9 mm, while the wrist
  moves at under 0.3 m/s.
- It keeps hold: such parts still oppose each other, with up to 10 mm of play; or it is out of sight for up to 2 s.
- It lets go: they no longer do, or the thumb leaves an object that has been set down. The object is then PyBullet's.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vhuman.body.hand import Hand
from vhuman.geometry.transforms import unit


@dataclass(frozen=True)
class GripThresholds:
    gap: float  # metres between the skin and the thing, on both sides together
    closed: float  # metres by which the two parts have neared each other since the hand was open
    facing: float  # the cosine between two normals must be less than this


TAKING, KEEPING = GripThresholds(0.005, 0.009, -0.35), GripThresholds(0.01, 0.006, -0.1)
_DEEPEST = -0.012  # a part that is deeper in has no say
_MOVED = 0.01  # metres by which a digit must have closed, for going half-way back to mean that it lets go
_REMEMBERED, _EVERY = 3.0, 0.05  # seconds
_HEREABOUTS = 0.1  # metres from here, within which that closing counts
_STEADYING = 0.03  # seconds of half-life, against jitter
_FASTEST = 0.3  # metres a second, at which a hand can still take hold

Pairs = tuple[np.ndarray, np.ndarray]


class GripDetector:
    def __init__(self, hand: Hand) -> None:
        self._hand, self._steady = hand, np.zeros((15, 3))
        self._open = self._taken = np.zeros((len(hand.sphere_links), 3))  # the spheres before and after closing
        self._past: deque[tuple[float, np.ndarray, np.ndarray]] = deque()  # time, wrist position, steadied posture
        self._most = np.zeros(6)  # of `_travel`, in this hold
        self._with_thumb = False
        self.firmness = 1.0  # the share of their greatest travel in this hold that the digits still have
        links = hand.sphere_links
        self._digits = digits = np.where(links == 1, 0, (links + 2) // 3)  # the thumb's ball is of the palm
        self._may_oppose = (digits[:, None] != digits) | ((np.abs(links[:, None] - links) == 2) & (digits > 0))

    def note(self, time: float, dt: float, position: np.ndarray, posture: np.ndarray) -> None:
        """Remember where the wrist is, and the user's own posture."""
        self._steady = posture + (self._steady - posture) * (0.5 ** (dt / _STEADYING) if self._past else 0)
        if not self._past or time - self._past[-1][0] >= _EVERY - 1e-6:
            self._past.append((time, position, self._steady))
        while time - self._past[0][0] > _REMEMBERED:
            self._past.popleft()

    def forget(self) -> None:
        self._past.clear()

    def velocity(self, time: float, position: np.ndarray) -> np.ndarray:
        """Over the last tenth of a second or so."""
        then, there, _ = self._past[max(len(self._past) - 3, 0)]
        return np.asarray((position - there) / max(time - then, _EVERY))

    def takes(self, time: float, position: np.ndarray, centres: np.ndarray, nearness: np.ndarray) -> bool:
        """`nearness` has the thing's normal at each of the hand's spheres, and the gap."""
        pairs = self._opposing(centres, nearness, TAKING)
        if not len(pairs[0]) or np.linalg.norm(self.velocity(time, position)) > _FASTEST:
            return False
        past = [posture for _, there, posture in self._past if np.linalg.norm(there - position) < _HEREABOUTS]
        spheres = [self._hand.sphere_centres(posture) for posture in (self._steady, *past[::-2])]
        closed = np.array([_widths(each, pairs) for each in spheres]) - _widths(spheres[0], pairs)
        self._open, self._taken = spheres[closed.max(1).argmax()], spheres[0]
        self._most, self._with_thumb = np.zeros(6), False
        return bool(closed.max() > TAKING.closed)

    def keeps(self, centres: np.ndarray, nearness: np.ndarray, is_down: Callable[[], bool]) -> bool:
        """A thing may lie in the hollow of an open hand, so parts that never closed, or have reopened, do not count.

        Once any digit has plainly eased off, the user may mean to let go, and the rest must pass the strict test.
        To take the thumb off a thing that has been set down is to let go, whatever the fingers do; in the air, if they
        all ease off too.
        """
        now = self._hand.sphere_centres(self._steady)
        closed, taken = self._travel(now), self._travel(self._taken)
        self._most = np.maximum(self._most, closed)
        eased, thumb_gap = (closed < 0.5 * self._most) & (self._most > 2 * _MOVED), nearness[self._digits == 1, 3].min()
        self.firmness = float(closed[1:].sum() / max(self._most[1:].sum(), _MOVED))
        self._with_thumb |= bool(thumb_gap < TAKING.gap)
        slack = thumb_gap > TAKING.gap or closed[1] < taken[1]  # it is off the thing, or at least not pressing
        if self._with_thumb and eased[1] and slack and (eased[1:].all() or is_down()):
            return False
        test = TAKING if eased.any() else KEEPING
        reopened = ((closed < 0.5 * taken) & (taken > _MOVED))[self._digits]
        pairs = self._opposing(centres, nearness, test)
        pressing = _widths(self._open, pairs) - _widths(now, pairs) > test.closed
        return bool((pressing & ~reopened[pairs[0]] & ~reopened[pairs[1]]).any())

    def _travel(self, centres: np.ndarray) -> np.ndarray:
        """How far the palm and each digit have come since the hand was open, on the way that they closed."""
        way = unit(self._taken - self._open)
        return np.asarray(np.bincount(self._digits, ((centres - self._open) * way).sum(1)) / np.bincount(self._digits))

    def _opposing(self, centres: np.ndarray, nearness: np.ndarray, test: GripThresholds) -> Pairs:
        """The spheres that have the thing between them."""
        near = np.flatnonzero((nearness[:, 3] < test.gap) & (nearness[:, 3] > _DEEPEST))
        normals, gaps = nearness[near, :3], np.maximum(nearness[near, 3], 0)
        heights = normals @ centres[near].T
        behind = heights < heights.diagonal()[:, None]
        facing = (normals @ normals.T < test.facing) & behind & behind.T & (gaps[:, None] + gaps < test.gap)
        first, second = np.nonzero(facing & self._may_oppose[near[:, None], near])
        return near[first], near[second]


def _widths(centres: np.ndarray, pairs: Pairs) -> np.ndarray:
    return np.asarray(np.linalg.norm(centres[pairs[0]] - centres[pairs[1]], axis=1))
