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
from .gait import RATE, Gait, lacking
from .walking import Walking

_LIFT = 0.035  # hip heights
_LANDING = 0.18  # seconds in which a foot that is in the air comes straight down
_ALOFT = 0.002  # metres
_AGAINST_THE_PELVIS = (0, -1, -1)  # the spine's angles, as multiples of the root's


class Braking(Walking):
    """It starts from the footing as it is. `velocity` is that of the body's place, which it loses over `seconds`.

    `ground` is the height under the foot that stays.
    """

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
        ground: float,
    ) -> None:
        self._pelvis, self._swings = pose[skeleton.index[ROOT]], np.array([arm.swing for arm in arms])
        self._staying, self._velocity, self._seconds, self._ground = staying, velocity, seconds, ground
        super().__init__(skeleton, legs, footing, (), arms)
        self.halted = True

    def _plan(self) -> Gait:
        from scipy.ndimage import gaussian_filter1d, maximum_filter1d

        footing, stays, moves = self.footing, self._staying, 1 - self._staying
        were = np.array([place_of(sole) for sole in footing.soles @ inverse(footing.stance)])
        were[:, 2] = self._start[2] + (were[:, 2] - self._start[2] + np.pi) % (2 * np.pi) - np.pi
        heights = footing.soles[:, 1, 3] - self._ground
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
        below = min(heights[moves], 0) * (1 - minimum_jerk(np.minimum(3 * step, 1)))  # on a lower stair
        lifts[:, moves] = np.maximum(heights[moves] * (1 - step**3), arch) + below

        coasting = whole * (1 - whole) ** 3 * times[-1]
        places = were[stays] + np.outer(fade, self._start - were[stays]) + np.outer(coasting, self._velocity)
        sway, level = footing.shift - footing.pelvis_offset, self._ground - self._floor
        shifts, pelvis, rolls = (np.outer(fade, now) for now in (sway, self._pelvis, footing.rolls))
        spine, arms = pelvis * _AGAINST_THE_PELVIS, np.multiply.outer(fade, self._swings)
        gait = Gait(places, level * (1 - fade), shifts, feet, level + lifts, 0 * lifts, rolls, pelvis, spine, arms)
        dip = gaussian_filter1d(
            maximum_filter1d(lacking(self.skeleton, self.legs, footing, gait), 7), 2, mode="nearest"
        )
        shifts[:, 1] -= dip * minimum_jerk(np.clip(np.minimum(times, times[-1] - times) / 0.08, 0, 1))
        return gait
