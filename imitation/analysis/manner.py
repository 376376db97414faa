"""How a wrist travelled: when it set off, how far and how high it went, and from where it came in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from vhuman.geometry.transforms import unit

from ..events import Manner
from .samples import HandSample, aperture_of, smoothed

_STILL = 0.04  # metres a second
_SLOW = 0.08  # of the peak speed
_PAUSE = 0.2  # seconds of stillness that part two movements
_SHORTEST = 0.04  # metres
_COMING_IN = 0.05  # the last metres of a path, which give its approach


def reach_of(samples: Sequence[HandSample], grip: np.ndarray, hand_length: float) -> Manner:
    """Of the last movement in samples that end at a grasp in the posture `grip`."""
    manner = _travel(samples, whole=False)
    if manner.start is None:  # the wrist stayed where it was, or is not tracked: the reach is the fingers' closing
        late = [sample for sample in samples if sample.time >= samples[-1].time - 1.5]
        closures = np.array([sample.closure for sample in late])
        manner = Manner(late[np.flatnonzero(closures <= closures.min() + 0.1 * np.ptp(closures))[-1]].time)
    during = [sample for sample in samples if sample.time >= (manner.start or 0)] or samples[-1:]
    apertures = np.array([[aperture_of(sample.hand.posture)] for sample in during])
    widest, held = smoothed([sample.time for sample in during], apertures, 0.03)[1].max(), aperture_of(grip)
    return replace(manner, opening=float(max(widest, held)) * hand_length, grip=held * hand_length)


def carry_of(samples: Iterable[HandSample]) -> Manner | None:
    """Of all the movement from a grasp to its release, if there was any."""
    manner = _travel(samples, whole=True)
    return None if manner.start is None else manner


def _travel(samples: Iterable[HandSample], whole: bool) -> Manner:
    tracked = {sample.time: sample.hand.wrist[:3, 3] for sample in samples if sample.hand.wrist is not None}
    if len(tracked) < 3:
        return Manner()
    times, points = smoothed(list(tracked), np.array(list(tracked.values())))
    movements = _movements(times, points)
    if not movements:
        return Manner()
    first, last = movements[0 if whole else -1][0], movements[-1][1]
    path = points[first : last + 1]
    chord = path[-1] - path[0]
    along = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    span = float(np.linalg.norm(chord))
    arc = None
    if span >= _SHORTEST:
        line = path[0] + np.clip((path - path[0]) @ chord / span**2, 0, 1)[:, None] * chord
        arc = float((path - line)[:, 1].max()) / span
    before = max(int(np.searchsorted(along, along[-1] - _COMING_IN)) - 1, 0)
    return Manner(float(times[first]), float(along[-1]), arc, unit(path[-1] - path[before]))


def _movements(times: np.ndarray, points: np.ndarray) -> list[tuple[int, int]]:
    """The first and last row of each stretch in which the wrist gets somewhere."""
    speeds = np.linalg.norm(np.diff(points, axis=0), axis=1) / np.diff(times)
    moving = np.flatnonzero(speeds > max(_STILL, _SLOW * speeds.max(initial=0)))
    found = []
    for rows in np.split(moving, np.flatnonzero(np.diff(times[moving]) > _PAUSE) + 1):
        if len(rows) and np.linalg.norm(np.ptp(points[rows[0] : rows[-1] + 2], axis=0)) >= _SHORTEST:
            found.append((int(rows[0]), int(rows[-1]) + 1))
    return found
