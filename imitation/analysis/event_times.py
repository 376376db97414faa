"""When exactly the fingers closed or opened, given roughly when.

Deciding that a hand holds takes time and a margin, so a decision comes late. The fingers' own movement does not.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from scipy.interpolate import PchipInterpolator

from vhuman.body.hanim import DIGITS

from .samples import HandSample, smoothed

_NEARLY = 0.9  # the share of a closing that counts as closed
_AROUND = 0.45  # seconds on either side in which a contact's time is sought
_LEAST_TRAVEL = 0.15  # radians, over all joints
_STALE = 0.11  # seconds for which a recorder repeats the last reading of a device that has fallen silent


def meeting_time(roughly: float, recent: Sequence[HandSample], held: Sequence[HandSample], closing: bool) -> float:
    """When the user's own fingers reached, or left, the posture in which the object stops them."""
    fresh = _fresh([sample for sample in recent if abs(sample.time - roughly) < _AROUND])
    if len(fresh) < 3 or not held:
        return roughly
    sensors = {contact.sensor for contact in held[len(held) // 2].hand.contacts}
    touching = np.repeat([any(digit in sensor for sensor in sensors) for digit in DIGITS], 9)
    stopped = np.median([sample.hand.posture for sample in held], 0).ravel()
    away = np.array([_own(sample).ravel() - stopped for sample in fresh]) * touching
    sign = -1 if closing else 1  # seen backward, a closing is an opening
    times, rows = np.unique([sign * (sample.time - roughly) for sample in fresh], return_index=True)
    distances = np.linalg.norm(away[rows], axis=1) * (times >= 0)
    if (widest := int(distances.argmax())) == 0 or distances[widest] < _LEAST_TRAVEL:
        return roughly
    openness = away[rows[: widest + 1]] @ away[rows[widest]] / distances[widest] ** 2
    crossings = PchipInterpolator(times[: widest + 1], openness).solve(1 - _NEARLY, extrapolate=False)
    return roughly + sign * float(crossings[-1]) if len(crossings) else roughly


def closed_time(roughly: float, recent: Sequence[HandSample]) -> float:
    """When a closing that was under way at that time was nearly done."""
    times, levels = _closures(recent, roughly - 1)
    after = times >= min(roughly, times[-1])
    nearly = levels.min() + _NEARLY * (np.percentile(levels[after], 80) - levels.min())
    return float(times[(after & (levels >= nearly)).argmax()])


def opening_time(roughly: float, recent: Sequence[HandSample]) -> float:
    """When an opening that was under way at that time had just begun."""
    times, levels = _closures(recent, roughly - 0.5)
    nearly = levels.min() + _NEARLY * (np.percentile(levels, 85) - levels.min())
    still = times[(times <= roughly) & (levels >= nearly)]
    return float(still[-1]) if len(still) else roughly


def _closures(recent: Sequence[HandSample], start: float) -> tuple[np.ndarray, np.ndarray]:
    chosen = [sample for sample in recent if sample.time >= start] or [recent[-1]]
    times, levels = smoothed([sample.time for sample in chosen], np.array([[s.closure] for s in chosen]), 0.02)
    return times, levels[:, 0]


def _own(sample: HandSample) -> np.ndarray:
    return sample.hand.posture if sample.hand.measured is None else sample.hand.measured


def _fresh(samples: Sequence[HandSample]) -> list[HandSample]:
    """Without brief runs of repeated readings. A long run is a hand that keeps still."""
    runs = [list(run) for _, run in groupby(samples, lambda sample: _own(sample).tobytes())]
    return [sample for run in runs for sample in (run if run[-1].time - run[0].time > _STALE else run[:1])]
