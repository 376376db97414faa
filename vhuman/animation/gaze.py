"""Looking: the eyes jump to a point, and the head follows most of the way."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..body.hanim import kind
from ..body.skeleton import Skeleton, frames_along
from ..geometry.vectors import Vec, origin, sub, unrotate
from ..support.bundles import Bundle, Floats, Floats2, Floats3, Ints, opener
from ..support.jit import kernel, leaf
from .program import Kernel, MotorProgram, Priority
from .target import Source, is_still
from .timing import HALVING

_HEAD_SHARE = (0.75, 0.55)  # of the turn and of the nod; the eyes do the rest
_INTENT_SHARE = (0.85, 0.75)
_HEAD_HALF_LIFE = 0.2  # seconds
_EYE_HALF_LIFE = 0.08
_FASTEST = math.radians(400)  # a second, about the peak of a large saccade
_THERE = 1e-6  # radians, and radians a second


class _Looking(NamedTuple):
    facts: Ints  # the skeleton's bones, and the number of neck joints
    line: Ints
    pivots: Ints  # for each bone in scope: the joint that it looks from,
    mounts: Ints  # and the one that it turns against
    limits: Floats3
    base: Floats2
    point: Floats
    shares: Floats  # the head's; 0 if there is nothing to look at
    speed: Floats2


_open = opener(_Looking)


class Gaze(MotorProgram):
    """Looks at `target()`, a point in the world, or straight ahead while `target` is None."""

    kernel, reads_pose = Kernel.GAZE, False

    def __init__(self, skeleton: Skeleton, base: np.ndarray, freedom: float = 1.0) -> None:
        """`freedom` is the share of its range that the neck uses: a huge head would swing into things."""
        kinds = np.array([kind(name) for name in skeleton.names])
        neck, eyes = np.flatnonzero(kinds == "neck"), np.flatnonzero(kinds == "eyeball_joint")
        super().__init__(np.r_[neck, eyes], Priority.IDLE)
        self.skeleton, self._has_eyes, self._point, self._shares = skeleton, len(eyes) > 0, np.zeros(3), np.zeros(2)
        self.target: Source | None = None
        pivots = np.r_[neck[-1:].repeat(len(neck)), eyes]
        mounts = skeleton.parents[np.r_[neck[:1].repeat(len(neck)), eyes]].astype(np.int64)
        facts, limits = np.array([skeleton.bones.address, len(neck)]), skeleton.limits[self.scope, :2].copy()
        limits[: len(neck)] *= freedom
        line, speed = skeleton.lineages(self.scope), np.zeros((len(self.scope), 2))
        self._bundle = Bundle(_Looking(facts, line, pivots, mounts, limits, base, self._point, self._shares, speed))
        self.address = self._bundle.address

    @property
    def is_passive(self) -> bool:
        return self.target is None or is_still(self.target, self)

    @property
    def is_at_rest(self) -> bool:
        return self.target is None

    def aim(self, target: Source | None) -> None:
        """With something to look at, it takes the head from a clip. The arbiter must then review it."""
        self.target, self.priority = target, Priority.IDLE if target is None else Priority.LOOKING
        self._shares[:] = 0 if target is None else _HEAD_SHARE

    def intensify(self) -> None:
        """The head does more of the turn, and all of it if the eyes cannot move."""
        if self.target is not None:
            self._shares[:] = _INTENT_SHARE if self._has_eyes else 1

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> None:
        if self.target is not None:
            self._point[:] = self.target()


@leaf
def _bearing(seen: Vec) -> tuple[float, float]:
    """The turn to the left, and then the nod down, that would aim Z at a point."""
    x, y, z = seen
    # Straight below, the turn is undefined; it fades out there, so that the head does not swing round.
    return math.atan2(x, max(z, 0.35 * abs(y))), math.atan2(-y, math.sqrt(x * x + z * z))


@kernel
def look(address: int, pose: np.ndarray, dt: float, states: np.ndarray) -> None:
    """Each angle is a critically damped spring, as `timing.spring` is."""
    facts, line, pivots, mounts, limits, base, point, shares, speed = _open(address)
    necks, aims = facts[1], shares[0] > 0.0 and facts[1] > 0
    frames, bearing = frames_along(facts[0], pose, base, line[: len(line) * aims]), (0.0, 0.0)
    rate = decay = 0.0
    for k in range(len(states)):
        if k in (0, necks):
            rate = HALVING / (_HEAD_HALF_LIFE if k < necks else _EYE_HALF_LIFE)
            decay = math.exp(-rate * dt)
        if aims and (k == 0 or k >= necks):
            bearing = _bearing(
                unrotate(frames, mounts[k], sub((point[0], point[1], point[2]), origin(frames, pivots[k])))
            )
        for c in range(2):
            wanted = bearing[c] * (shares[c] / necks if k < necks else 1.0)
            wanted = min(max(wanted, limits[k, c, 0]), limits[k, c, 1]) if aims else 0.0
            gap = states[k, c] - wanted
            push = speed[k, c] + rate * gap
            gap, speed[k, c] = (gap + push * dt) * decay, (speed[k, c] - rate * push * dt) * decay
            if abs(gap) + abs(speed[k, c]) < _THERE:
                gap = speed[k, c] = 0.0
            states[k, c] = min(max(wanted + gap, states[k, c] - _FASTEST * dt), states[k, c] + _FASTEST * dt)
