"""One hand at one moment, and ways of remembering many such moments in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.ndimage import gaussian_filter1d

from vhuman.body.hand import FLEXION, Hand
from vhuman.body.postures import RELAXED_HAND

from ..devices.landmarks import model_hand
from ..recording.demonstration import HandState

STEP = 0.02  # seconds between the rows of `smoothed`
_FIST = np.radians(200)  # a finger's three flexions together
_OPPOSING = 0.6  # closure for a radian of the thumb's swing: round a wide thing, the fingers hardly bend
_PINCH = 0.04  # hand lengths between the middles of two pads that touch
_FINGERS = np.arange(3, 15), FLEXION[3:]

T = TypeVar("T")


class HandSample(NamedTuple):
    time: float
    hand: HandState
    closure: float  # see `closure_of`
    touched: dict[str, np.ndarray]  # the transform of each object that it touches or carries


@cache
def _hand() -> tuple[Hand, list[int]]:
    hand = model_hand("r")
    return hand, [hand.link("thumb3") or 0, hand.link("index3") or 0]


def aperture_of(posture: np.ndarray) -> float:
    """From the thumb's pad to the index finger's, in hand lengths."""
    hand, links = _hand()
    frames = hand.frames(posture)[links]
    thumb, index = frames[:, :3, 3] + (frames[:, :3, :3] @ hand.pads[links, :, None])[..., 0]
    return float(np.linalg.norm(thumb - index)) / hand.length


@cache
def _relaxed() -> tuple[float, float]:
    return float(RELAXED_HAND[_FINGERS].sum()) / 4, aperture_of(RELAXED_HAND)


def closure_of(posture: np.ndarray) -> float:
    """0 for a relaxed hand, less for an open one, and about 1 for a fist, or for a thumb on the index finger."""
    curl, aperture = _relaxed()
    curled = (float(posture[_FINGERS].sum()) / 4 - curl) / (_FIST - curl)
    opposed = max(float(posture[0, 0] - RELAXED_HAND[0, 0]), 0)
    pinched = (aperture - aperture_of(posture)) / (aperture - _PINCH)
    return max(curled + _OPPOSING * opposed * min(max(1 - curled, 0), 1), pinched)


def smoothed(times: Sequence[float], values: np.ndarray, seconds: float = 0.05) -> tuple[np.ndarray, np.ndarray]:
    """(N, K) values at even times that end on the last one, across any gaps, and blurred by that deviation."""
    step = max(STEP, (times[-1] - times[0]) / 5000)
    even = times[-1] - step * np.arange(int((times[-1] - times[0]) / step) + 1)[::-1]
    rows = np.column_stack([np.interp(even, times, column) for column in values.T])
    return even, gaussian_filter1d(rows, seconds / step, axis=0, mode="nearest")


class DecimatedSeries(Generic[T]):
    """A series that keeps every second item whenever it outgrows its room, and always the latest."""

    def __init__(self, room: int) -> None:
        self._room, self._stride, self._count = room, 1, 0
        self._items: list[T] = []
        self._latest: list[T] = []

    def add(self, item: T) -> None:
        self._latest = [item]
        if self._count % self._stride == 0:
            self._items.append(self._latest.pop())
            if len(self._items) > self._room:
                self._items, self._stride = self._items[::2], 2 * self._stride
        self._count += 1

    def __iter__(self) -> Iterator[T]:
        return iter(self._items + self._latest)
