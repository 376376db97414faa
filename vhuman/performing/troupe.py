"""Several acts on one stage, stepped by one clock and kept as a recording."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..animation.arbiter import Arbiter
from ..body.figure import Figure
from ..formats.recording import CharacterTrack, Recording
from ..support.errors import InputError, unknown
from .cues import Cue, Gestures
from .feeds import Feed, Reading

LONGEST = 1800.0  # seconds that a recording may last
_NOTICEABLE = 0.5  # seconds without a performer
_MOST_LAG = 0.1  # seconds that are made up for; beyond that, the show's time slips


@dataclass(frozen=True, eq=False)
class PosedFigure:
    """One figure of an act, as it stands just now."""

    name: str
    figure: Figure
    pose: np.ndarray
    placement: np.ndarray


class Act:
    """A creature or a puppet, and whatever is shown beside it."""

    arbiter: Arbiter  # of its own figure
    clips: Sequence[str] = ()  # what `play` takes
    busy = False  # a clip is playing

    def step(self, reading: Reading, dt: float) -> None:
        """With a `dt` of 0, take up the first pose at once."""
        raise NotImplementedError

    def prepare(self, clip: str) -> None:
        """Do now whatever would hold a tick up when the clip is played."""

    def play(self, clip: str) -> None:
        raise NotImplementedError

    def parts(self) -> list[PosedFigure]:
        """The first is the act's own figure."""
        raise NotImplementedError


def tick_rate(fps: float) -> float:
    """Ticks a second: at least 60, and a whole number to each frame."""
    return fps * math.ceil(60 / fps - 1e-9)


class Troupe:
    """The show begins when a performer is first seen. A feed may serve several acts.

    Without `keep`, a live show is not recorded, and has no limit to its length.
    """

    def __init__(
        self,
        acts: Sequence[tuple[Act, Feed]],
        cues: Sequence[Cue] = (),
        fps: float = 30,
        seconds: float = math.inf,
        keep: bool = True,
    ) -> None:
        self.acts, self.fps, self.tick = acts, fps, 1 / tick_rate(fps)
        self.feeds = list(dict.fromkeys(feed for _, feed in acts))
        self.clips = list(dict.fromkeys(clip for act, _ in acts for clip in act.clips))
        self.cues = [Cue(cue.when, self.clip_named(cue.clip)) for cue in cues]
        for act, _ in acts:
            for clip in {cue.clip for cue in self.cues} & set(act.clips):
                act.prepare(clip)
        self._stopped = False
        self._seen = 0  # the last tick with a performer
        self.keeps = keep or not self.live
        self._seconds = min(seconds, LONGEST) if self.keeps else seconds
        self._gestures = {feed: Gestures() for feed in self.feeds if any(isinstance(c.when, str) for c in cues)}
        self._clock, self._ticks, self._owed = 0, -1, 0.0
        self._frames: list[list[PosedFigure]] = []

    @property
    def time(self) -> float:
        """Seconds since the show began; negative until then."""
        return self._ticks * self.tick

    @property
    def live(self) -> bool:
        return any(feed.live for feed in self.feeds)

    @property
    def ended(self) -> bool:
        """With files alone, it lasts until they and the clips that they set off have all ended."""
        over = all(feed.ended for feed in self.feeds) and not any(act.busy for act, _ in self.acts)
        return self._stopped or over or self.time > self._seconds - 1e-9

    @property
    def notice(self) -> str:
        """What a live performer should know."""
        if self._ticks < 0:
            return "Waiting for a performer."
        return "Tracking is lost." if self._clock - self._seen > _NOTICEABLE / self.tick else ""

    def stop(self) -> None:
        """From any thread."""
        self._stopped = True

    def clip_named(self, name: str) -> str:
        for clip in sorted(self.clips, key=lambda clip: clip != name):
            if clip.casefold() == name.casefold():
                return clip
        raise InputError(unknown("clip", name, self.clips))

    def play(self, clip: str, feed: Feed | None = None) -> None:
        """On every act that has the clip, or on those of one performer."""
        for act, own in self.acts:
            if clip in act.clips and feed in (None, own):
                act.play(clip)

    def step(self) -> None:
        readings = {feed: feed.read(self._clock * self.tick) for feed in self.feeds}
        self._clock += 1
        if any(readings.values()):
            self._seen = self._clock
        elif self._ticks < 0:
            return
        self._ticks += 1
        made = {feed: gestures.made(readings[feed].hands) for feed, gestures in self._gestures.items()}
        for act, feed in self.acts:
            act.step(readings[feed], self.tick if self._ticks else 0.0)
            for cue in self.cues:
                due = (
                    cue.when in made[feed] if isinstance(cue.when, str) else round(cue.when / self.tick) == self._ticks
                )
                if due and cue.clip in act.clips:
                    act.play(cue.clip)
        if self.keeps and self._ticks % round(1 / (self.tick * self.fps)) == 0:
            self._frames.append(self.parts())

    def parts(self) -> list[PosedFigure]:
        """Every act's own figure, and then what stands beside them."""
        each = [act.parts() for act, _ in self.acts]
        return [parts[0] for parts in each] + [part for parts in each for part in parts[1:]]

    def advance(self, seconds: float) -> None:
        """Take the steps that are due after that much more time."""
        self._owed = min(self._owed + seconds, _MOST_LAG)
        while self._owed > 0.5 * self.tick and not self.ended:
            self._owed -= self.tick
            self.step()

    def run(self, patience: float = math.inf) -> None:
        """Step to the end, by the clock if it is live. `patience` is the seconds to wait for a live performer."""
        start, live = time.monotonic() - self._clock * self.tick, self.live
        while not self.ended and not (self._ticks < 0 and live and self._clock * self.tick > patience):
            self.step()
            if live:
                time.sleep(max(0.0, start + self._clock * self.tick - time.monotonic()))

    def recording(self) -> Recording:
        if not self._frames:
            raise InputError(f"there was nothing to perform: {self.feeds[0].silence()}")
        return recording_of(self._frames, self.fps)

    def close(self) -> None:
        for feed in self.feeds:
            feed.close()


def recording_of(frames: Sequence[Sequence[PosedFigure]], fps: float) -> Recording:
    untouched = np.zeros((len(frames), 0), bool)
    tracks = []
    for parts in zip(*frames, strict=True):
        placements, poses = np.array([part.placement for part in parts]), np.array([part.pose for part in parts])
        tracks.append(CharacterTrack(parts[0].name, parts[0].figure, placements, poses, (), untouched))
    return Recording(fps, len(frames), tuple(tracks), ())
