"""The steps of a walk along a way, and the proof that they are clear: with the sway, the arms and the load."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..actor.actor import Actor
from ..actor.snapshot import Snapshot
from ..animation.locomotion.footsteps import footfalls
from ..animation.locomotion.gait import RATE, Walking
from ..body.colliders import ARMS
from ..body.hanim import SIDES
from ..collision.policy import Collider, Violation

PERSONAL_SPACE = 0.05  # metres between the skins of two characters, of whom one walks
_SWINGS = (1.0, 0.5, 0.0)  # the shares of its swing that an arm can keep
_HOLDING_BACK = 0.25  # seconds by which an arm stops swinging before it has to
_ROOM_TO_SWING = 0.015  # metres
_AT_ONCE = 600  # samples that are swept together


def plan_steps(actor: Actor, way: np.ndarray, pace: float, stride: float) -> Walking:
    falls = footfalls(way, actor.footing.hip_height, stride * min(pace, 1.3) ** 0.5)
    return Walking(actor.skeleton, actor.anatomy.legs, actor.footing, falls, list(actor.hanging.values()), pace)


def prove_walk(body: Snapshot, walking: Walking, ignored: Collection[Collider] = ()) -> Violation | None:
    """What the walk would run into. An arm that only its swing would take into something is held back."""
    count, sweep = len(walking.gait.places) * bool(walking.falls), body.actor.stage.collisions.sweep
    policy = body.policy(self_collision=False, ignored=ignored, personal_space=PERSONAL_SPACE)
    for first in range(0, count, _AT_ONCE):
        samples = np.arange(max(first - 1, 0), min(first + _AT_ONCE, count))
        for number, side in enumerate(SIDES):
            if side not in body.loads:
                _hold_back(body, walking, samples[::3], number, ignored)
        if (violation := sweep(body.walking(walking, samples), policy)) is not None:
            return violation
    return None


def _hold_back(
    body: Snapshot, walking: Walking, samples: np.ndarray, number: int, ignored: Collection[Collider]
) -> None:
    """Give a free arm as much of its swing as there is room for."""
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    policy = body.policy(self_collision=False, ignored=[*ignored, *body.actor.body.load], parts=ARMS[SIDES[number]])
    span, freedom, tight = slice(samples[0], samples[-1] + 1), np.ones(len(samples)), np.arange(len(samples))
    for share, less in pairwise(_SWINGS):
        walking.freedom[span, number] = share
        trajectory = body.walking(walking, samples[tight])
        trajectory = replace(trajectory, transforms={})
        tight = tight[body.actor.stage.collisions.clearance(trajectory, _ROOM_TO_SWING, policy, 1.0) < _ROOM_TO_SWING]
        freedom[tight] = less
        if not len(tight):
            break
    width = 2 * round(_HOLDING_BACK * RATE / 3) + 1
    eased = uniform_filter1d(minimum_filter1d(freedom, width), width)
    walking.freedom[span, number] = np.interp(np.arange(span.start, span.stop), samples, eased)
