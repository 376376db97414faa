"""What a plot needs of an analysis: thinned curves, and each grasp's phases."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..events import Event
from .samples import DecimatedSeries, HandSample

_ROOM = 3000  # points of a curve, which is more than a plot has pixels
_DROPOUT = 0.1  # seconds, and at least three of the intervals before it


@dataclass
class GraspPhases:
    """One grasp. The reach runs up to `grasp`, the hand sets off again at `carry`, and it lets go at `release`."""

    label: str
    confidence: float
    reach: float
    grasp: float
    carry: float | None = None
    release: float | None = None


@dataclass
class Track:
    """One hand's. A point is the time, the closure, the count of contacts, the wrist and the seconds unseen so far."""

    points: DecimatedSeries[tuple[float, ...]] = field(default_factory=lambda: DecimatedSeries(_ROOM))
    episodes: list[GraspPhases] = field(default_factory=list)
    last: float = np.nan
    interval: float = np.inf
    unseen: float = 0.0


class Timeline:
    def __init__(self) -> None:
        self.tracks: dict[str, Track] = {}
        self.start, self.end = np.inf, -np.inf

    @property
    def grasps(self) -> int:
        return sum(len(track.episodes) for track in self.tracks.values())

    def add_sample(self, side: str, sample: HandSample) -> None:
        track = self.tracks.get(side) or self.tracks.setdefault(side, Track(last=sample.time))
        interval = sample.time - track.last
        track.unseen += interval if interval > max(_DROPOUT, 3 * track.interval) else 0
        track.last, track.interval = sample.time, interval or track.interval
        wrist = [np.nan] * 3 if sample.hand.wrist is None else sample.hand.wrist[:3, 3].tolist()
        track.points.add((sample.time, sample.closure, len(sample.hand.contacts), *wrist, track.unseen))
        self.start, self.end = min(self.start, sample.time), sample.time

    def add_event(self, event: Event) -> None:
        episodes, began = self.tracks[event.side or "r"].episodes, event.manner.start if event.manner else None
        if event.type == "release":
            episodes[-1].carry, episodes[-1].release = began, event.time
        else:
            label = " ".join(filter(None, [event.object, *(found.category for found in event.categories[:1])]))
            episodes.append(
                GraspPhases(label, event.confidence or 0, event.time if began is None else began, event.time)
            )
