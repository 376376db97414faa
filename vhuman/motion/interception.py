"""When to reach for a thing on a belt or a turntable."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import transform_points
from ..world.conveyors import drive
from ..world.objects import Thing
from .actor_state import ArmState
from .stance_selection import EASY, strain

REACHING = 1.7  # about how many seconds pass until the fingers are on a thing
_TIMES = np.arange(REACHING, 30.0, 0.4)
_WALKING = 0.5  # metres a second, with setting off and stopping


def intercept(arms: list[ArmState], thing: Thing, bearer: Thing) -> tuple[float, float]:
    """The seconds to wait, and how far ahead to aim after that.

    It waits for the thing to come within easy reach. If it never will, it aims at where a walk could meet it.
    """
    actor, arms = arms[0].actor, [arm for arm in arms if arm.grip is None]
    points = np.array([transform_points(drive(bearer, time), thing.centre) for time in _TIMES])
    low, high = bearer.box()
    aboard = np.logical_and.accumulate(((points >= low) & (points <= high))[:, ::2].all(1))
    apart = np.linalg.norm((points - actor.root_transform[:3, 3])[:, ::2], axis=1)
    efforts = np.full(len(points), np.inf)
    for k in np.flatnonzero(aboard & (apart < actor.footing.hip_height)):
        efforts[k] = min((strain(arm, points[k])[0] for arm in arms if actor.faces(points[k])), default=np.inf)
    if efforts.min() < EASY:
        wait = float(_TIMES[np.argmax(efforts < min(EASY, efforts.min() + 8))] - REACHING)
        return wait, REACHING
    met = aboard & (2 * REACHING + apart / _WALKING < _TIMES)
    return 0.0, float(_TIMES[met.argmax()])
