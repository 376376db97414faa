"""Getting a whole body to a place: arms in, up from a crouch or a seat, and then on foot."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.actor import Actor
from ...actor.events import Failure
from ...actor.snapshot import Snapshot
from ...actor.walk_stop import bring_feet_together, halt_walk
from ...animation.locomotion.gait import RATE, Walking
from ...motion.path_planner import PathPlanner
from ..behavior import Behavior, Script
from ..social.turn_taking import is_getting_on
from ..wait import Wait
from .stand import Stand

_MOST_STOPS = 12
_PAUSE = 0.5  # seconds between two looks for a way
_PATIENCE = 30.0  # seconds for which it waits for others, in all
_LOOK_AHEAD = 1.8  # seconds; it takes most of that to stop
_AROUND = 3.2  # metres within which something could get in the way before the next glance
_GLANCES = 10  # ticks between looks
_ARRIVED = 0.02  # metres


class PathFollowing(Script):
    """It passes others where they will be, or waits for them. If something comes into the way, it finds another."""

    place: np.ndarray | None = None  # x, z and a heading, which may be NaN; None only to stand up straight
    pace = 1.0

    def steps(self) -> Iterator[Behavior]:
        actor = self.actor
        actor.destination = None if self.place is None else self.place[:2]
        while actor.is_shifting:  # a halted walk has its last steps to make
            yield self.spawn(Wait, duration=0.0)
        if actor.footing.is_in_mid_stride:  # it was brought up against something
            bring_feet_together(actor, [np.zeros(3)])
            while actor.is_shifting:
                yield self.spawn(Wait, duration=0.0)
        if actor.clip is not None:
            actor.leave_clip()
            yield self.spawn(Wait, duration=0.7)
        yield self.spawn(Stand)
        if self.place is not None:
            yield from self._walk_to(self.place)
        actor.destination = None

    def halt(self) -> None:
        self.actor.destination, self.actor.is_waiting = None, False

    def shortfall(self) -> str | None:
        if self.place is None or (off := np.linalg.norm(self.actor.spot[::2, 3] - self.place[:2])) < _ARRIVED:
            return None
        return f"{self.actor.name} has stopped {off:.2f} m from where it was to stand"

    def _walk_to(self, place: np.ndarray) -> Iterator[Behavior]:
        actor, stops, waited = self.actor, 0, 0.0
        while stops < _MOST_STOPS:
            actor.body.hindrances.clear()
            path_planner = PathPlanner(actor, place[:2], pace=self.pace)
            path_planner.leaving = [other for other in path_planner.others if _is_about_to_leave(other, place)]
            if (walking := path_planner.way_to(place)) is not None:
                striding, actor.is_waiting = self.spawn(_Striding), False
                striding.walking = walking
                yield striding
                if not walking.halted:
                    return
                stops += 1
                while actor.is_shifting:
                    yield self.spawn(Wait, duration=0.0)
                yield self.spawn(Stand)
            elif waited < _PATIENCE and _may_clear(path_planner, place):
                waited, actor.is_waiting = waited + _PAUSE, True
                yield self.spawn(Wait, duration=_PAUSE)
            else:
                actor.body.hindrances.clear()
                raise Failure(_why_not(path_planner, place))
        raise Failure(f"the way of {actor.name} keeps being blocked")


def _is_about_to_leave(other: Actor, place: np.ndarray) -> bool:
    """Does it stand on that place, and wait only for a way to another?"""
    if other.walking is not None or other.destination is None or not other.is_waiting:
        return False
    return bool(np.linalg.norm(other.spot[::2, 3] - place[:2]) < 0.7 < np.linalg.norm(other.destination - place[:2]))


def _may_clear(path_planner: PathPlanner, place: np.ndarray) -> bool:
    """Could the way open, as the others get on?"""
    occupant = path_planner.occupant(np.nan_to_num(place))
    if occupant is not None and not np.isnan(place[2]):
        return any(occupant in (other.body, *other.body.load) and is_getting_on(other) for other in path_planner.others)
    return any(map(is_getting_on, path_planner.others))


def _why_not(path_planner: PathPlanner, place: np.ndarray) -> str:
    name = path_planner.actor.name
    if (occupant := path_planner.occupant(np.nan_to_num(place))) is not None:
        return f"{occupant.name} is where {name} is to stand"
    cause = "" if path_planner.obstruction is None else f": {path_planner.obstruction}"
    return f"{name} finds no way to x = {place[0]:.2f}, z = {place[1]:.2f}{cause}"


class _Striding(Behavior):
    """One walk, which ends early if its way is no longer clear."""

    walking: Walking
    _ticks = 0

    def start(self) -> None:
        way = np.insert(self.walking.gait.places[::30, :2], 1, self.actor.spot[1, 3], axis=1)
        self._seen = {thing: thing.transform for thing in self.world.near(way, 2 * _AROUND)}
        self._looked = self.actor.stage.time
        if self.walking.falls:
            self.actor.walk(self.walking)
        else:
            self.walking.done = True

    def update(self, dt: float) -> bool:
        self._ticks += 1
        is_due = self._ticks % _GLANCES == 0 or self.actor.stage.changes.latest >= self._looked
        if is_due and not (self.walking.halted or self.walking.done) and self._is_blocked():
            halt_walk(self.actor)
        return self.walking.done

    def halt(self) -> None:
        halt_walk(self.actor)

    def _is_blocked(self) -> bool:
        """By what has moved since it set off, or by somebody else."""
        actor, walking, here = self.actor, self.walking, self.actor.spot[None, :3, 3]
        self._looked, load = actor.stage.time + 1e-9, actor.body.load
        if len(actor.stage.crowd.near(here, _AROUND)) == 1 and all(
            self._seen.get(thing) is thing.transform or thing in load for thing in self.world.near(here, _AROUND)
        ):
            return False
        body, last = Snapshot.of(actor), min(walking.sample + round(_LOOK_AHEAD * RATE), len(walking.gait.places))
        trajectory = body.walking(walking, np.arange(walking.sample, last, 5))
        return actor.stage.collisions.sweep(trajectory, body.policy(self_collision=False, margin=-1.0)) is not None
