"""Following one hand through a recording, and marking where its grasps begin and end.

With objects and a tracked wrist, a hand holds what it carries, or what it has closed on from opposite sides if that is
fixed or in the other hand. An event is dated when the user's own fingers pass 90% of the way from open to where the
object stops them.

By posture alone, a hold begins when the closure is over 0.3 and has risen by 0.3 within 1.5 s. It ends when that falls
by half of the rise, or by 0.35. An event is dated at 90% of the closing or the opening.

Closure is 0 for a relaxed hand, less for an open one, and about 1 for a fist or a pinch. A thumb that swings in front
of the palm adds to it.

- A hold must last 0.25 s, show in half of its first moments, and not slide by 3 cm.
- It outlasts a lapse of 0.2 s, and a dropout of 3 s. An event within a short dropout is dated by interpolation.
- The reach is the wrist's last movement before the grasp, within about 4 s. With no such movement it is the fingers'
  closing. The carry runs from the first movement after the grasp.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vhuman.geometry.transforms import inverse

from .hold_detector import SOMETHING, HoldDetector
from .samples import DecimatedSeries, HandSample

SHORTEST = 0.25  # seconds that a hold must last: anything shorter is a brush or a twitch
LOST = 3.0  # seconds without tracking, after which a hold is over
MEMORY = 5.0  # seconds that are remembered, and so the longest reach
_LAPSE = 0.2  # seconds for which a hold may seem to end, and yet go on
_SETTLING = 0.6  # the seconds after a hold begins that describe its grasp
_TIGHTER, _SLOWEST = 0.08, 2.0  # a gain in closure that prolongs those, and the most seconds that they can come to
_STEADY = 0.5  # the least share of a hold's first moments in which it must show
_SLIP = 0.03  # metres by which a hand may move on the object while a hold is still in doubt
_LONG_GAP = 0.4  # seconds of dropout; a change within a longer one is dated to when the hold was seen
_ROOM = 400  # samples kept of a carry


class Grasped(NamedTuple):
    time: float
    object: str
    confidence: float
    before: list[HandSample]  # since the last release or long dropout, as far as is remembered
    held: list[HandSample]  # the first moments of the hold


class Released(NamedTuple):
    time: float
    object: str
    confidence: float
    held: list[HandSample]  # all through the hold


@dataclass
class _Hold:
    object: str
    start: float
    first: list[HandSample]
    last: HandSample
    tightest: HandSample  # with nothing to stop them, the fingers may go on closing
    all: DecimatedSeries[HandSample] = field(default_factory=lambda: DecimatedSeries(_ROOM))
    moments: int = 1  # in which the hand was tracked, up to the last of `first`
    missed: int = 0  # since `last`
    ended: tuple[float, float] | None = None  # if it seems over: when, and the seconds of dropout around that
    lapsed: float = 0.0  # the time of the first sample without it
    told: Grasped | None = None

    @property
    def steadiness(self) -> float:
        return len(self.first) / self.moments

    @property
    def real(self) -> bool:
        return self.last.time - self.first[0].time >= SHORTEST and self.steadiness >= _STEADY


class Segmenter:
    """Turns flickering reports of a hold into grasps and releases, each less than `MEMORY` seconds after the fact."""

    def __init__(self, detector: HoldDetector) -> None:
        self._detector, self._recent = detector, deque[HandSample]()
        self._hold: _Hold | None = None
        self._free = -np.inf  # since when

    @property
    def holding(self) -> str | None:
        return self._hold.object if self._hold and self._hold.ended is None else None

    def see(self, sample: HandSample) -> Iterator[Grasped | Released]:
        yield from self.miss(sample.time)
        gap = sample.time - self._recent[-1].time if self._recent else 0.0
        self._recent.append(sample)
        while self._recent[0].time < sample.time - MEMORY:
            self._recent.popleft()
        name = self._detector.held(sample)
        if (hold := self._hold) is not None:
            if name == hold.object and not _slipped(hold, sample):
                yield from self._go_on(hold, sample)
                return
            hold.missed += 1
            if hold.ended is None:
                hold.ended = hold.last.time + (gap / 2 if gap < _LONG_GAP else 0), gap
                hold.lapsed = sample.time
            # One moment on either side of a dropout is not enough to go by.
            if (sample.time - hold.lapsed < _LAPSE or hold.missed < 3) and (name is None or hold.real):
                return
            yield from self._end(hold)
        if name is not None:
            self._hold = _Hold(name, sample.time - (gap / 2 if gap < _LONG_GAP else 0), [sample], sample, sample)
            self._hold.all.add(sample)

    def miss(self, time: float) -> Iterator[Grasped | Released]:
        """The hand is not tracked at that time."""
        if (hold := self._hold) is not None and time - self._recent[-1].time > LOST:
            hold.ended = hold.ended or (hold.last.time, LOST)
            yield from self._end(hold)

    def finish(self) -> Iterator[Grasped | Released]:
        """The recording is over. A hand that still holds has no release."""
        if self._hold is not None:
            yield from self._end(self._hold)

    def _go_on(self, hold: _Hold, sample: HandSample) -> Iterator[Grasped]:
        if hold.told is None:
            hold.first.append(sample)
            hold.moments += hold.missed + 1
        hold.last, hold.ended, hold.missed = sample, None, 0
        hold.all.add(sample)
        if hold.object == SOMETHING and sample.closure > hold.tightest.closure + _TIGHTER:
            hold.tightest = sample
        if hold.told is None and sample.time >= min(hold.tightest.time + _SETTLING, hold.start + _SLOWEST):
            if hold.real:
                yield self._grasped(hold)
            else:
                self._hold = None

    def _end(self, hold: _Hold) -> Iterator[Grasped | Released]:
        self._hold = None
        if not hold.real:
            return
        if (grasped := hold.told) is None:
            yield (grasped := self._grasped(hold))
        if hold.ended is not None:
            crossed, unseen = hold.ended
            ending = [
                sample for sample in self._recent if max(hold.start, crossed - _SETTLING) <= sample.time <= crossed
            ]
            time = self._detector.release_time(crossed, self._recent, ending) if unseen < _LONG_GAP else crossed
            self._free = time = max(time, grasped.time + 0.01)
            held = [sample for sample in hold.all if sample.time <= time] or [hold.first[0]]
            yield Released(time, hold.object, _confidence(hold, max(unseen, self._unseen(time))), held)

    def _grasped(self, hold: _Hold) -> Grasped:
        upto = [sample for sample in self._recent if sample.time <= hold.last.time] or [hold.last]
        time = max(self._detector.grasp_time(hold.start, upto, hold.first), self._free + 0.01)
        returns = [b.time for a, b in pairwise(upto) if b.time - a.time > _LONG_GAP and b.time <= time]
        since = max([self._free, *returns])
        before = [sample for sample in self._recent if since <= sample.time <= time] or [hold.first[0]]
        held = [sample for sample in hold.first if sample.time >= time] or [hold.last]
        hold.told = Grasped(time, hold.object, _confidence(hold, self._unseen(time)), before, held)
        return hold.told

    def _unseen(self, time: float) -> float:
        """The longest dropout at about that time."""
        steps = [(a.time, b.time) for a, b in pairwise(self._recent)]
        return max((end - start for start, end in steps if start - 0.1 < time < end + 0.1), default=0.0)


def _slipped(hold: _Hold, sample: HandSample) -> bool:
    """Does the hand slide along the object, where it was thought to be taking hold of it?"""
    first = hold.first[0]
    if hold.real or hold.object == SOMETHING or first.hand.wrist is None or sample.hand.wrist is None:
        return False
    then, now = inverse(first.touched[hold.object]) @ first.hand.wrist, inverse(sample.touched[hold.object])
    return bool(np.linalg.norm((now @ sample.hand.wrist - then)[:3, 3]) > _SLIP)


def _confidence(hold: _Hold, unseen: float) -> float:
    """Less for a hold that is short, that flickers, that is known from posture alone, or that a dropout hides."""
    lasting = 1 - 0.5 ** ((hold.last.time - hold.start) / (SHORTEST / 2))
    seen = 0.5 + 0.5 ** (1 + max(unseen - 0.05, 0) / _LONG_GAP)
    return round(float(lasting * hold.steadiness * seen * (0.8 if hold.object == SOMETHING else 1)), 3)
