"""Stopping short, from anywhere in a stride: one foot stays, and the other comes down beside it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...body.hanim import ROOT
from ...body.legs import Legs
from ...body.skeleton import Skeleton
from ...geometry.transforms import inverse
from ..idle import HangingArm
from ..timing import minimum_jerk
from .footing import Footing, place_of
from .gait import RATE, Gait, Walking

_LIFT = 0.035  # hip heights
_LANDING = 0.18  # seconds in which a foot that is in the air comes straight down
_ALOFT = 0.002  # metres


class Braking(Walking):
    """It starts from the footing as it is. `velocity` is that of the body's place, which it loses over `seconds`."""

    stumbles = 0  # the short stops before it that did not get to their ends

    def __init__(
        self,
        skeleton: Skeleton,
        legs: Legs,
        footing: Footing,
        arms: Sequence[HangingArm],
        pose: np.ndarray,
        staying: int,
        velocity: np.ndarray,
        seconds: float,
    ) -> None:
        self._pelvis, self._staying, self._velocity, self._seconds = (
            pose[skeleton.index[ROOT]],
            staying,
            velocity,
            seconds,
        )
        super().__init__(skeleton, legs, footing, (), arms)
        self.halted, self._swings = True, np.array([arm.swing for arm in arms] or [0.0, 0.0])

    def swings(self, samples: np.ndarray) -> np.ndarray:
        return np.outer(self.gait.swing[samples], self._swings)

    def _plan(self) -> Gait:
        from scipy.ndimage import gaussian_filter1d, maximum_filter1d

        footing, stays, moves = self.footing, self._staying, 1 - self._staying
        were = np.array([place_of(sole) for sole in footing.soles @ inverse(footing.stance)])
        were[:, 2] = self._start[2] + (were[:, 2] - self._start[2] + np.pi) % (2 * np.pi) - np.pi
        heights = np.maximum(footing.soles[:, 1, 3] - self._floor, 0)
        wait = _LANDING * (heights[stays] > _ALOFT)
        times = np.arange(round((wait + self._seconds) * RATE) + 1) / RATE
        whole, step = times / times[-1], np.clip((times - wait) / (0.85 * self._seconds), 0, 1)
        fade, gap = 1 - minimum_jerk(whole), were[stays] - were[moves]

        feet, lifts = np.tile(were, (len(times), 1, 1)), np.zeros((len(times), 2))
        lead = 0.1 * (heights[moves] < _ALOFT)  # a foot that is down rises before it sets off
        along = np.clip((step - lead) / (0.92 - lead), 0, 1)
        feet[:, moves] += (along**2 * (3 - 2 * along))[:, None] * gap
        lifts[:, stays] = heights[stays] * (1 - minimum_jerk(np.minimum(times / _LANDING, 1)))
        arch = _LIFT * footing.hip_height * min(1.0, 30 * np.abs(gap).max()) * np.sin(np.pi * step) * (step < 1)
        lifts[:, moves] = np.maximum(heights[moves] * (1 - step**3), arch)

        coasting = whole * (1 - whole) ** 3 * times[-1]
        places = were[stays] + np.outer(fade, self._start - were[stays]) + np.outer(coasting, self._velocity)
        shifts, pelvis, rolls = (np.outer(fade, now) for now in (footing.shift, self._pelvis, footing.rolls))
        lacking = self._dip(places, shifts, pelvis, self._soles(feet, lifts), rolls)
        lacking = gaussian_filter1d(maximum_filter1d(lacking, 7), 2, mode="nearest")
        shifts[:, 1] -= lacking * minimum_jerk(np.clip(np.minimum(times, times[-1] - times) / 0.08, 0, 1))
        return Gait(places, shifts, feet, lifts, rolls, pelvis, fade)
