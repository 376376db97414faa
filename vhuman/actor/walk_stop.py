"""Ending a walk early, by the gentlest way that is clear."""

from __future__ import annotations

from copy import copy
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..animation.locomotion.braking import Braking
from ..animation.locomotion.gait import Walking
from ..collision.policy import Violation
from .snapshot import Snapshot

if TYPE_CHECKING:
    from .actor import Actor

_SECONDS = (0.6, 0.42)  # that a short stop may take
_MOST_STUMBLES = 3  # short stops in a row that the monitor may cut short, before the feet are left where they are


def halt_walk(actor: Actor) -> None:
    """With one or two more steps if there is room for them, and else short."""
    if (walking := actor.walking) is None or walking.done or isinstance(walking, Braking):
        return
    trial = copy(walking)
    trial.halt()
    if _obstruction(actor, trial) is None:
        walking.halt()
    else:
        brake(actor)


def brake(actor: Actor, at_once: bool = False) -> None:
    """Stop short. `at_once` is for a body that has already been brought up against something."""
    if (walking := actor.walking) is None:
        return
    stumbles = walking.stumbles + 1 if isinstance(walking, Braking) else 0
    walking.done = walking.halted = True
    actor.arbiter.stop(walking)
    actor.walking = None
    if stumbles < _MOST_STUMBLES:
        bring_feet_together(actor, [np.zeros(3)] if at_once else [actor.footing.velocity, np.zeros(3)], stumbles)


def bring_feet_together(actor: Actor, velocities: list[np.ndarray], stumbles: int = 0) -> None:
    """From mid-stride, at the first of those velocities that is clear."""
    footing, arms = actor.footing, list(actor.hanging.values())
    lower_first = np.argsort(footing.soles[:, 1, 3] - 0.01 * footing.soles[:, :3, 3] @ footing.spot[:3, 2]).tolist()
    best: tuple[float, Braking] | None = None
    for velocity, staying, seconds in product(velocities, lower_first, _SECONDS):
        braking = Braking(actor.skeleton, actor.anatomy.legs, footing, arms, actor.pose, staying, velocity, seconds)
        clear_for = np.inf if (violation := _obstruction(actor, braking)) is None else violation.time / seconds
        if best is None or clear_for > best[0]:
            best = clear_for, braking
        if violation is None:
            break
    assert best is not None
    best[1].stumbles = stumbles
    actor.walk(best[1])


def _obstruction(actor: Actor, walking: Walking) -> Violation | None:
    snapshot = Snapshot.of(actor)
    trajectory = snapshot.walking(walking, np.arange(walking.sample, len(walking.gait.places), 2))
    return actor.stage.collisions.sweep(trajectory, snapshot.policy(self_collision=False))
