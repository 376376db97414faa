"""The steps of a walk along a way, and the proof that they are clear: with the sway, the arms and the load."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ..animation.locomotion.braking import Braking
from ..animation.locomotion.footing import root_transforms_at
from ..animation.locomotion.footsteps import footfalls
from ..animation.locomotion.gait import RATE, Walking
from ..body.colliders import ARMS, SKIN
from ..body.hanim import SIDES
from ..collision.policy import Collider, Violation
from ..collision.world import Pairing
from ..geometry.transforms import inverse
from ..world.bodies import Body
from ..world.supports import FLOOR
from .actor_state import ActorState
from .trajectory import Trajectory

PERSONAL_SPACE = 0.05  # metres between the skins of two characters, of whom one walks
_CLOSE = 2 * PERSONAL_SPACE  # since a first step sways
_STEADY_CHEST = (-1.3, -1.3, -1.0)  # of one who has a load in both hands, against the pelvis
_SWINGS = (1.0, 0.5, 0.0)  # the shares of its swing that an arm can keep
_HOLDING_BACK = 0.25  # seconds by which an arm stops swinging before it has to
_ROOM_TO_SWING = 0.015  # metres
_BRAKING = (0.6, 0.42)  # seconds that a short stop may take
_STEERING = 0.04  # metres of clearance, for a walk that nobody has planned
_AT_ONCE = 600  # samples that are swept together


def plan_steps(actor: ActorState, way: np.ndarray, pace: float, stride: float) -> Walking:
    falls = footfalls(way, actor.footing.hip_height, stride * min(pace, 1.3) ** 0.5)
    walking = Walking(
        actor.skeleton, actor.anatomy.legs, actor.footing, falls, list(actor.context.hanging.values()), pace
    )
    if actor.hands["r"].bears:
        walking.counter = _STEADY_CHEST
    return walking


def prove_walk(body: ActorState, walking: Walking, ignored: Collection[Collider] = ()) -> Violation | None:
    """What the walk would run into. An arm that only its swing would take into something is held back."""
    count = len(walking.gait.places) * bool(walking.falls)
    for first in range(0, count, _AT_ONCE):
        samples = np.arange(max(first - 1, 0), min(first + _AT_ONCE, count))
        for number, side in enumerate(SIDES):
            if side not in body.loads:
                _hold_back(body, walking, samples[::3], number, ignored)
        trajectory = Trajectory.of_walk(body, walking, samples)
        violation = trajectory.obstruction(self_collision=False, ignored=ignored, personal_space=PERSONAL_SPACE)
        if violation and violation.gap > 0 and _stands_close(body, violation.obstacle):
            violation = trajectory.obstruction(self_collision=False, ignored=ignored)
        if violation:
            return violation
    return None


def _stands_close(body: ActorState, other: Collider) -> bool:
    """Is it somebody who stands within the personal space already? Then the first steps cannot keep that."""
    if not isinstance(other, Body) or (theirs := body.world.body(other)).forecast is not None:
        return False
    pairing = Pairing(body.body, body.frames[None], other, theirs.frames[None], tuple(product(SKIN, SKIN)))
    return bool(pairing.gaps(np.full(len(pairing.parts), _CLOSE), precision=1.0).min() < _CLOSE)


def stopping_obstruction(body: ActorState, walking: Walking) -> Violation | None:
    """What the rest of a walk would run into."""
    samples = np.arange(walking.sample, len(walking.gait.places), 2)
    return Trajectory.of_walk(body, walking, samples).obstruction(self_collision=False)


def is_blocked(body: ActorState, places: np.ndarray) -> bool:
    """Would the body as it is come near anything, if it passed those places, one at each tick?"""
    root_transforms = root_transforms_at(places[::4], body.root_transform[1, 3]) @ inverse(body.root_transform)
    volume = (
        Trajectory(body, np.zeros(1), body.pose[None])
        .volume()
        .at(np.arange(len(root_transforms)) * 4 / RATE)
        .transformed(root_transforms)
    )
    terms = {"margin": _STEERING, "personal_space": _STEERING, "self_collision": False, "ends_close": False}
    return body.collisions.sweep(volume, body.policy(None, ignored=[FLOOR], **terms)) is not None


def plan_braking(body: ActorState, velocities: list[np.ndarray]) -> Braking:
    """Bring the feet together from mid-stride: at the first velocity that is clear, or else the longest clear."""
    footing, arms, found = body.footing, list(body.context.hanging.values()), []
    lower_first = np.argsort(
        footing.soles[:, 1, 3] - 0.01 * footing.soles[:, :3, 3] @ footing.root_transform[:3, 2]
    ).tolist()
    for velocity, staying, seconds in product(velocities, lower_first, _BRAKING):
        braking = Braking(body.skeleton, body.anatomy.legs, footing, arms, body.pose, staying, velocity, seconds)
        if (violation := stopping_obstruction(body, braking)) is None:
            return braking
        found.append((violation.time / seconds, braking))
    return max(found, key=lambda entry: entry[0])[1]


def _hold_back(
    body: ActorState, walking: Walking, samples: np.ndarray, number: int, ignored: Collection[Collider]
) -> None:
    """Give a free arm as much of its swing as there is room for."""
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    policy = body.policy(self_collision=False, ignored=[*ignored, *body.load], parts=ARMS[SIDES[number]])
    span, freedom, tight = slice(samples[0], samples[-1] + 1), np.ones(len(samples)), np.arange(len(samples))
    for share, less in pairwise(_SWINGS):
        walking.freedom[span, number] = share
        volume = replace(Trajectory.of_walk(body, walking, samples[tight]), loads={}).volume()
        tight = tight[body.collisions.clearance(volume, _ROOM_TO_SWING, policy, 1.0) < _ROOM_TO_SWING]
        freedom[tight] = less
        if not len(tight):
            break
    width = 2 * round(_HOLDING_BACK * RATE / 3) + 1
    eased = uniform_filter1d(minimum_filter1d(freedom, width), width)
    walking.freedom[span, number] = np.interp(np.arange(span.start, span.stop), samples, eased)
