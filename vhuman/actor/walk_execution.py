"""Carrying out a walk, and ending it early by the gentlest way that is clear."""

from __future__ import annotations

from copy import copy
from operator import is_

import numpy as np

from ..animation.locomotion.braking import Braking
from ..animation.locomotion.gait import RATE
from ..animation.locomotion.walking import Walking
from ..motion.trajectory import Trajectory
from ..motion.walk_validation import plan_braking, stopping_obstruction
from ..world.objects import Thing
from .actor import Actor
from .steps import NOW, TICK, Step

_MOST_STUMBLES = 3  # short stops in a row that the monitor may cut short, before the feet are left where they are
_LOOK_AHEAD, _FAR_AHEAD = 1.8, 4.0  # seconds: it takes most of the first to stop, and it looks as far as the second
_AROUND = 3.2  # metres within which something could get in the way before the next glance
_GLANCES = 10 * TICK  # between looks


class Striding(Step):
    """One walk, which ends early if its path is no longer clear. The step is done `early` seconds before the walk."""

    def __init__(self, actor: Actor, walking: Walking, early: float = 0.0) -> None:
        self._early = early
        self._actor, self._walking, self._looked = actor, walking, actor.simulation.time
        self._glance = self._looked + _GLANCES - 1.5 * TICK
        self._seen, self._passed = self._things_on_the_way(), dict[Actor, tuple[object, ...]]()
        if not walking.falls:
            walking.done = True
        elif actor.walking is not walking and not walking.done:
            actor.walk(walking)

    def update(self, dt: float) -> bool:
        simulation = self._actor.simulation
        if is_due := simulation.time > self._glance:
            self._glance = simulation.time + _GLANCES - TICK / 2
        is_due = is_due or simulation.changes.latest >= self._looked
        if is_due and not (self._walking.halted or self._walking.done) and self._is_blocked():
            halt_walk(self._actor)
        return self._walking.done or (self._walking.seconds_left < self._early and not self._walking.halted)

    def wakes_at(self, actor: object) -> float:
        ends = self._actor.simulation.time + self._walking.seconds_left - self._early - 2 * TICK
        return min(self._glance, ends) if actor is self._actor else NOW

    def stop(self) -> None:
        halt_walk(self._actor)

    def _is_blocked(self) -> bool:
        """By what has moved since its way was last found clear, or by somebody who has begun something else."""
        actor, walking, simulation = self._actor, self._walking, self._actor.simulation
        self._looked, here = simulation.time + 1e-9, actor.root_transform[None, :3, 3]
        doings = {other: _doing(other) for other in simulation.crowd.near(here, _AROUND, but=actor)}
        loads = {thing for each in (actor, *doings) for thing in each.body.load}
        is_as_seen = all(
            self._seen.get(thing) is thing.transform or thing in loads for thing in simulation.world.near(here, _AROUND)
        )
        if is_as_seen and all(
            other in self._passed and all(map(is_, self._passed[other], now)) for other, now in doings.items()
        ):
            return False
        last = min(walking.sample + round(_FAR_AHEAD * RATE), len(walking.gait.places))
        ahead = Trajectory.of_walk(actor.state(), walking, np.arange(walking.sample, last, 5))
        met = ahead.obstruction(self_collision=False, margin=-1.0)
        if met is None and last == len(walking.gait.places):
            self._passed, self._seen = doings, self._things_on_the_way()
        return met is not None and met.time < _LOOK_AHEAD

    def _things_on_the_way(self) -> dict[Thing, np.ndarray]:
        near = self._actor.simulation.world.near(self._walking.path[::30], 2 * _AROUND)
        return {thing: thing.transform for thing in near}


def _doing(actor: Actor) -> tuple[object, ...]:
    """Objects that stay the very same for as long as its forecast holds."""
    is_foreseen = actor.clip is None and not actor.body.improvises
    going = actor.root_transform if actor.walking is None else actor.walking.gait
    return going, actor.intent, actor.footing.pelvis_offset, is_foreseen or actor.pose


def halt_walk(actor: Actor) -> None:
    """With one or two more steps if there is room for them, and else short."""
    if (walking := actor.walking) is None or walking.done or isinstance(walking, Braking):
        return
    trial = copy(walking)
    trial.halt()
    if stopping_obstruction(actor.state(), trial) is None:
        walking.halt()
        actor.wake()
    else:
        brake(actor)


def brake(actor: Actor, at_once: bool = False) -> None:
    """Stop short. `at_once` is for a body that has already been brought up against something."""
    if (walking := actor.walking) is None:
        return
    stumbles = walking.stumbles + 1 if isinstance(walking, Braking) else 0
    walking.cut_short()
    actor.end_walk()
    if stumbles < _MOST_STUMBLES:
        braking = plan_braking(actor.state(), [np.zeros(3)] if at_once else [actor.footing.velocity, np.zeros(3)])
        braking.stumbles = stumbles
        actor.walk(braking)
