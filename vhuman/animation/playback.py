"""The motor program that plays recorded poses."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ..body.skeleton import SHIFT
from ..support.xml import Value
from .program import MotorProgram
from .timing import minimum_jerk

RATE = 60  # poses a second
BRAKING = 0.25  # seconds
_SEAM = 0.5  # seconds over which a loop's end is bent to meet its start
_TRAVELS = 0.15  # metres; a loop that ends farther than this from its start goes on from there


class Playback(MotorProgram):
    """Plays poses as they are, also where they pass a joint's limits. It stays on the last, or loops."""

    reads_pose = limited = False
    is_hosted = False  # the host gives its poses, so nothing can stop it
    source: Collection[Value] = ()  # what names its file and its animation

    def __init__(self, poses: np.ndarray, scope: np.ndarray, priority: int, loop: bool = False) -> None:
        super().__init__(scope, priority)
        self.poses, self.loop, self.time = poses, loop and len(poses) > 1, 0.0
        self._pace, self._freezing = 1.0, False
        self.lead_in = poses[:0]  # added to the first poses, the first time round
        self.swings: Collection[str] = ()  # the sides whose arms it moves although they hold something
        self._lap = np.zeros_like(poses[0])  # what each time round adds
        if self.loop:
            change = poses[-1] - poses[0]
            self._lap[:SHIFT] = 2 * np.pi * np.round(change[:SHIFT] / (2 * np.pi))
            self._lap[SHIFT] = change[SHIFT] * [1, 0, 1] * (np.hypot(*change[SHIFT, ::2]) > _TRAVELS)
            seam = min(len(poses) - 1, round(_SEAM * RATE))
            share = minimum_jerk(np.clip((np.arange(len(poses)) - (len(poses) - 1 - seam)) / seam, 0, 1))
            self.poses = poses - share[:, None, None] * (change - self._lap)
        self.present = self.at(0.0)

    @property
    def duration(self) -> float:
        return (len(self.poses) - 1) / RATE

    @property
    def finished(self) -> bool:
        return not self.loop and self.time > self.duration - 1e-9

    @property
    def is_on_the_move(self) -> bool:
        """Is the host taking the body somewhere?"""
        return False

    @property
    def is_frozen(self) -> bool:
        return self._pace == 0

    @property
    def travel(self) -> np.ndarray:
        """Of one lap."""
        return np.asarray(self._lap[SHIFT])

    def move(self, shift: np.ndarray) -> None:
        """All of it, from the body's base."""
        self.poses = self.poses.copy()
        self.poses[:, SHIFT] += shift

    def freeze(self) -> None:
        """Slow to a stop, over `BRAKING` seconds."""
        self._freezing = True

    def stop_short(self, violation: object) -> None:
        """Stay at the pose before the last."""
        self.time, self._pace, self.violation = max(self.time - self._pace / RATE, 0.0), 0.0, violation

    def at(self, time: float) -> np.ndarray:
        lead = self.lead_in[first] if (first := round(time * RATE)) < len(self.lead_in) else 0
        laps, time = divmod(time, self.duration) if self.loop else (0.0, min(time, self.duration))
        frame = min(int(time * RATE + 1e-6), len(self.poses) - 1)
        following = self.poses[min(frame + 1, len(self.poses) - 1)]
        return np.asarray(
            self.poses[frame] + (time * RATE - frame) * (following - self.poses[frame]) + laps * self._lap + lead
        )

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        self._pace = max(0.0, self._pace - self._freezing * dt / BRAKING)
        self.time += self._pace * dt
        self.present = self.at(self.time)
        return np.asarray(self.present[self.scope])
