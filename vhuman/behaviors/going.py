"""Getting a whole body to a place: arms in, up from a crouch or a seat, and then on foot."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..motor.footing import place_of
from ..motor.gait import RATE, Walking
from .base import Behavior, Script
from .events import Failure
from .navigation import Navigator
from .sitting import Stand
from .wait import Wait

_MOST_TRIES = 12
_PATIENCE = 0.7  # seconds that it waits for somebody to get out of the way, each time
_LOOK_AHEAD = 1.8  # seconds; it takes most of that to stop
_AROUND = 3.2  # metres within which something could get in the way before the next glances
_GLANCES = 10  # ticks between looks
_PERSONAL_SPACE = 0.8  # hip heights between the middles of two walkers


class Going(Script):
    """If something comes into the way, it stops and finds another."""

    place: np.ndarray | None = None  # x, z and a heading, which may be NaN; None only to stand up straight
    pace = 1.0

    def steps(self) -> Iterator[Behavior]:
        actor = self.actor
        while actor.is_shifting:  # a halted walk has its last steps to make
            yield self.spawn(Wait, duration=0.0)
        if actor.clip is not None:
            actor.leave_clip()
            yield self.spawn(Wait, duration=_PATIENCE)
        yield self.spawn(Stand)
        if self.place is None:
            return
        for _ in range(_MOST_TRIES):
            navigator = Navigator(actor, self.place[:2], pace=self.pace)
            walking = navigator.way_to(self.place)
            if walking is None and not any(other.walking for other in navigator.others):
                there = navigator.room(np.nan_to_num(self.place)[None])
                raise Failure(
                    f"{there[1][0]} is where {actor.name} is to stand"
                    if there[0][0] < 0
                    else f"{actor.name} finds no way to x = {self.place[0]:.2f}, z = {self.place[1]:.2f}"
                )
            if walking is not None:
                striding = self.spawn(_Striding)
                striding.walking = walking
                yield striding
                if striding.arrived:
                    return
            yield self.spawn(Wait, duration=_PATIENCE)
        raise Failure(f"the way of {actor.name} keeps being blocked")


class _Striding(Behavior):
    walking: Walking
    arrived = False
    _ticks = 0

    def start(self) -> None:
        actor, falls = self.actor, self.walking.falls
        way = np.insert(self.walking.gait.places[::30, :2], 1, actor.spot[1, 3], axis=1)
        self._seen = {thing: thing.transform for thing in self.world.near(way, 2 * _AROUND)}
        if falls and self._crossing():
            self.walking.done = self.walking.halted = True
        elif falls:
            actor.walk(self.walking)
        else:
            self.walking.done = True

    def update(self, dt: float) -> bool:
        self._ticks += 1
        if self._ticks % _GLANCES == 0 and not self.walking.halted and (self._crossing() or self._blocked()):
            self.walking.halt()
        self.arrived = not self.walking.halted
        return self.walking.done

    def halt(self) -> None:
        if self.actor.walking is not None:  # else it was still working out its steps
            self.actor.walking.halt()

    def _ahead(self, walking: Walking, seconds: float) -> np.ndarray:
        samples = walking.sample + np.arange(0, round(seconds * RATE), 6)
        return np.asarray(walking.gait.places[np.minimum(samples, len(walking.gait.places) - 1)])

    def _crossing(self) -> bool:
        """Would it meet somebody who set off before it did?"""
        own, apart = self._ahead(self.walking, 2 * _LOOK_AHEAD)[:, :2], _PERSONAL_SPACE * self.actor.footing.hip_height
        for other in self.actor.stage.crowd.near(self.actor.spot[None, :3, 3], 3 * _AROUND, but=self.actor):
            if other.walking is not None and other.walking.time >= self.walking.time:
                gaps = np.linalg.norm(self._ahead(other.walking, 2 * _LOOK_AHEAD)[:, :2] - own, axis=1)
                if gaps.min() < min(apart, gaps[0] - 0.01):
                    return True
        return False

    def _blocked(self) -> bool:
        """By what has moved since it set off, or by somebody who is standing."""
        actor, ahead = self.actor, self._ahead(self.walking, _LOOK_AHEAD)
        near = self.world.near(here := actor.spot[None, :3, 3], _AROUND)
        moved = [t for t in near if self._seen.get(t) is not t.transform and t.holder is None]
        if not moved and not actor.stage.crowd.near(here, _AROUND, but=actor):
            return False
        navigator = Navigator(actor, place_of(actor.spot)[:2])
        navigator.things = [thing for thing in navigator.things if thing in moved]
        room = navigator.room(ahead)[0]
        return bool(room.min() < min(-0.03, room[0] - 0.01))
