"""The features of a mimed gesture, the ratio of two gestures, and which edit they mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks

from ...support.errors import InputError
from .inertial_velocity import Velocity
from .parameterisation import EDITS, JUMP_DISTANCE, JUMP_HEIGHT, STRIDE

_PROMINENCE = 0.2  # of the signal's range
_LEAST_CHANGE = 0.1  # m/s
_QUICKEST, _SLOWEST = 0.09, 3.0  # seconds; anything faster is a knock or a tremor, and anything slower two movements
_LEAST_SHARE = 0.15  # of the speed in one direction, below which that in the other is only a leak of it
_CREST = 0.7  # a parabola is fitted to what is above this share of a peak


@dataclass(frozen=True)
class Hop:
    """A maximum of the vertical velocity and the minimum after it, each a time and a velocity."""

    rise: tuple[float, float]
    fall: tuple[float, float]
    speed: float  # the horizontal peak between them

    @property
    def seconds(self) -> float:
        return self.fall[0] - self.rise[0]

    @property
    def change(self) -> float:
        return self.rise[1] - self.fall[1]

    @property
    def travels(self) -> bool:
        return self.speed > max(_LEAST_CHANGE, _LEAST_SHARE * self.change)


def find_hops(velocity: Velocity) -> list[Hop]:
    times, vertical, hops = velocity.times, velocity.vertical, []
    highs, lows = (find_peaks(way * vertical, prominence=_PROMINENCE * np.ptp(vertical))[0] for way in (1, -1))
    for high, following in zip(highs, [*highs[1:], len(times)], strict=False):
        if len(after := lows[(lows > high) & (lows < following)]):
            (start, top), (end, bottom) = _crest(times, vertical, high), _crest(times, -vertical, after[0])
            hop = Hop((start, top), (end, -bottom), float(velocity.horizontal[high : after[0] + 1].max()))
            is_clear = hop.change >= max(_LEAST_CHANGE, _LEAST_SHARE * hop.speed)
            if is_clear and min(top, bottom) > _LEAST_SHARE * hop.change and _QUICKEST <= hop.seconds <= _SLOWEST:
                hops.append(hop)
    return hops


def _crest(times: np.ndarray, values: np.ndarray, peak: int) -> tuple[float, float]:
    """A peak between samples. One sample at 60 Hz is 4% of a hop, and a tremor moves the highest by more."""
    floor = values[peak] - (1 - _CREST) * np.ptp(values) / 2
    outside = np.r_[-1, np.flatnonzero((values < floor) | (values > values[peak])), len(values)]
    own = slice(outside[outside < peak][-1] + 1, outside[outside > peak][0])
    if len(span := times[own] - times[peak]) >= 3:
        a, b, c = np.polyfit(span, values[own], 2, w=np.sqrt(values[own] - floor + 1e-9))
        if a < 0 and span[0] < -b / (2 * a) < span[-1]:
            return float(times[peak] - b / (2 * a)), float(c - b * b / (4 * a))
    return float(times[peak]), float(values[peak])


def counted(hops: list[Hop], edit: str) -> list[Hop]:
    """Those that give the measure: the largest, or for a stride the longest run with no pause."""
    if edit != STRIDE or len(hops) < 2:
        return sorted(hops, key=lambda hop: hop.change)[-1:]
    periods = np.diff([hop.rise[0] for hop in hops])
    runs = np.split(np.arange(len(hops)), np.flatnonzero(periods > 2 * np.median(periods)) + 1)
    return [hops[k] for k in max(runs, key=len)]


def measure(velocity: Velocity, edit: str) -> float:
    """Δt·Δv for a height, and otherwise the mean of Δt·m."""
    hops = counted(_clear_hops(velocity), edit)
    if edit == JUMP_HEIGHT:
        return hops[0].seconds * hops[0].change
    if not any(hop.travels for hop in hops):
        raise InputError("goes up and down, but not forward. Carry the phone along as it hops.", velocity.source)
    return float(np.mean([hop.seconds * hop.speed for hop in hops]))


def ratio(reference: Velocity, gesture: Velocity, edit: str) -> float:
    return 1 / measure(reference, edit) * measure(gesture, edit)


def infer(reference: Velocity, gesture: Velocity, among: Sequence[str] = EDITS) -> str:
    """Several forward hops mean a stride. One hop means whichever of its height and length has changed more."""
    runs = [counted(_clear_hops(velocity), STRIDE) for velocity in (reference, gesture)]
    strong = [[hop for hop in run if hop.change > 0.5 * max(other.change for other in run)] for run in runs]
    forward = all(any(hop.travels for hop in hops) for hops in strong)
    if forward and min(map(len, strong)) > 1:
        return STRIDE
    fitting = [edit for edit in (JUMP_HEIGHT, JUMP_DISTANCE)[: 1 + forward] if edit in among]
    if not fitting:
        return STRIDE if forward and STRIDE in among else JUMP_HEIGHT
    return max(fitting, key=lambda edit: abs(np.log(ratio(reference, gesture, edit))))


def _clear_hops(velocity: Velocity) -> list[Hop]:
    if not (hops := find_hops(velocity)):
        fix = "Hold the phone still, lift and lower it in one smooth arc of 10 cm or more, and hold it still again."
        raise InputError(f"has no clear features: no rise that a fall follows. {fix}", velocity.source)
    return hops
