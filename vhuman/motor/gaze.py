"""Looking: the eyes jump to a point, and the head follows most of the way."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..body.hanim import kind
from ..body.skeleton import Skeleton
from ..geometry.transforms import inverse, moved
from .program import MotorProgram, Priority
from .timing import spring

_HEAD_SHARE = np.array([0.75, 0.55])  # of the turn and of the nod; the eyes do the rest
_INTENT_SHARE = np.array([0.85, 0.75])
_HEAD_HALF_LIFE = 0.2  # seconds
_EYE_HALF_LIFE = 0.08


class Gaze(MotorProgram):
    """Looks at `target()`, a point in the world, or straight ahead while `target` is None."""

    def __init__(self, skeleton: Skeleton, base: np.ndarray) -> None:
        kinds = np.array([kind(name) for name in skeleton.names])
        self._neck, self._eyes = np.flatnonzero(kinds == "neck"), np.flatnonzero(kinds == "eyeball_joint")
        super().__init__(np.r_[self._neck, self._eyes], Priority.IDLE)
        self.skeleton, self.base = skeleton, base
        self.target: Callable[[], np.ndarray] | None = None
        self.intent = False  # the head does more of the turn, and all of it if the eyes cannot move
        self._angles, self._speed = np.zeros((len(self.scope), 2)), np.zeros((len(self.scope), 2))

    def aim(self, target: Callable[[], np.ndarray] | None) -> None:
        """With something to look at, it takes the head from a clip."""
        self.target, self.priority = target, Priority.IDLE if target is None else Priority.LOOKING
        self.intent = False

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        necks, wanted = len(self._neck), np.zeros_like(self._angles)
        if self.target is not None and necks:
            frames, point = self.skeleton.frames(pose, self.base), self.target()
            chest = frames[self.skeleton.parents[self._neck[0]]].copy()
            chest[:3, 3] = frames[self._neck[-1], :3, 3]
            share = _HEAD_SHARE if not self.intent else _INTENT_SHARE if len(self._eyes) else 1.0
            wanted[:necks] = share * _bearing(chest, point) / necks
            for k, eye in enumerate(self._eyes):
                socket = frames[self.skeleton.parents[eye]].copy()
                socket[:3, 3] = frames[eye, :3, 3]
                wanted[necks + k] = _bearing(socket, point)
            limits = self.skeleton.limits[self.scope, :2]
            wanted = np.clip(wanted, limits[..., 0], limits[..., 1])
        for part, half_life in ((slice(necks), _HEAD_HALF_LIFE), (slice(necks, None), _EYE_HALF_LIFE)):
            gap, self._speed[part] = spring(self._angles[part] - wanted[part], self._speed[part], half_life, dt)
            self._angles[part] = wanted[part] + gap
        return np.column_stack([self._angles, np.zeros(len(self.scope))])


def _bearing(frame: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The turn to the left, and then the nod down, that would aim a frame's Z at a point."""
    x, y, z = moved(inverse(frame), point)
    # Straight below, the turn is undefined; it fades out there, so that the head does not swing round.
    return np.array([np.arctan2(x, max(z, 0.35 * abs(y))), np.arctan2(-y, np.hypot(x, z))])
