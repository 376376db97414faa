"""Walking: footfalls spread over time, and the body carried over them.

The hips follow the smoothed middle of the feet, shift over the one that bears the weight, and dip as far as the
legs need to reach. A foot rolls from its heel to its ball, and never moves while it is down.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...body.hanim import ROOT, SIDES, kind
from ...body.legs import Legs
from ...body.skeleton import SHIFT, Skeleton
from ...geometry.transforms import Y, rigid, rotation, transform_points
from ...support.threads import aside
from ..idle import HangingArm
from ..preview import Footwork
from ..program import MotorProgram, Priority
from ..timing import minimum_jerk
from .footing import Footing, place_of, root_transforms_at
from .footsteps import FORWARD, Footfall, seen_from
from .stance import rocked

RATE = 60  # samples a second
_LEAD = 0.35  # seconds for the weight to shift before the first step, and after the last
_STEP = 0.55  # seconds, for hips 0.9 m high; a pendulum's time goes by the root of its length
_QUICK = 0.76  # the share of that time that a short step takes
_SWING = 0.78  # the share of a step in which the foot is in the air
_LIFT, _SWAY, _DIP = 0.05, 0.036, 0.003  # hip heights
_AHEAD = 0.045  # hip heights by which the hips lead the feet, at speed
_PELVIS_TWIST, _PELVIS_TILT, _LEAN, _ARM_SWING = np.radians([5, 2.2, 3, 17])
_COMMITTED = 0.2  # seconds before it lifts at which a step can no longer be called off


@dataclass(frozen=True, eq=False)
class Gait:
    """Each array has a row for each sample."""

    places: np.ndarray  # (T, 3)
    shifts: np.ndarray  # (T, 3) of the hips, in the root's frame
    feet: np.ndarray  # (T, 2, 3) places
    lifts: np.ndarray  # (T, 2) metres
    rolls: np.ndarray  # (T, 2)
    pelvis: np.ndarray  # (T, 3) the root's angles
    swing: np.ndarray  # (T,) how far the left foot is ahead: 1 at a full step


class Walking(MotorProgram):
    """Moves the footing along a gait, and turns the pelvis with the legs and the chest against them."""

    reads_pose = False
    counter = (0.0, -1.0, -1.6)  # the spine's angles, as multiples of the pelvis's

    def __init__(
        self,
        skeleton: Skeleton,
        legs: Legs,
        footing: Footing,
        falls: Sequence[Footfall],
        arms: Sequence[HangingArm] = (),
        pace: float = 1.0,
    ) -> None:
        self._spine = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "spine"]
        super().__init__(np.array([skeleton.index[ROOT], *self._spine, SHIFT]), Priority.ACTION)
        self.skeleton, self.legs, self.footing, self.arms, self.pace = skeleton, legs, footing, arms, pace
        self.falls, self.time, self.halted = list(falls), 0.0, False
        self._start, self._floor = place_of(footing.root_transform), float(footing.root_transform[1, 3])
        self.gait = aside(self._plan)
        self.freedom = np.ones((len(self.gait.places), 2))  # the share of its swing that each arm has, at each sample

    @property
    def sample(self) -> int:
        return min(round(self.time * RATE), len(self.gait.places) - 1)

    def halt(self, within: float = 0.0) -> None:
        """Finish the step that is under way, and bring the feet together."""
        begun = int((self._lift_times()[:-1] < self.time + _COMMITTED).sum())
        if self.halted or begun >= len(self.falls) - 1:
            return
        self.halted, now, old = True, self.sample, self.gait
        self.falls = self.falls[:begun]
        if self.falls:
            self.falls.append(Footfall(1 - self.falls[-1].foot, self.falls[-1].place))
        self.gait = self._plan()
        fade = 1 - minimum_jerk(np.linspace(0, 1, min(round(0.3 * RATE), len(self.gait.places) - now)))
        for name in ("places", "shifts", "rolls", "pelvis", "swing"):  # the smoothing had looked ahead
            new = getattr(self.gait, name)
            new[now : now + len(fade)] += np.multiply.outer(fade, getattr(old, name)[now] - new[now])

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if self.done:
            return np.zeros((len(self.scope), 3))
        self.time += dt
        now = Gait(*(getattr(self.gait, field.name)[self.sample] for field in fields(Gait)))
        root_transform, self.done = (
            root_transforms_at(now.places, self._floor),
            self.sample == len(self.gait.places) - 1,
        )
        if self.done:
            self.footing.stand(root_transform, np.zeros(3))
        else:
            self.footing.stride(root_transform, now.shifts, self._soles(now.feet, now.lifts), now.rolls)
        now_at = np.array([self.sample])
        for arm, swing in zip(self.arms, self.swings(now_at)[0].tolist(), strict=False):
            arm.swing = swing * (not self.done)
        return np.asarray(self.trunk(now_at)[0])

    def footwork(self, samples: np.ndarray) -> Footwork:
        gait = self.gait
        bases = self.footing.base_at(root_transforms_at(gait.places[samples], self._floor), gait.shifts[samples])
        return Footwork(
            bases, self._soles(gait.feet[samples], gait.lifts[samples]), gait.rolls[samples], self.swings(samples)
        )

    def swings(self, samples: np.ndarray) -> np.ndarray:
        """Radians forward, for each sample and each arm."""
        freedom = self.freedom[np.minimum(samples, len(self.freedom) - 1)]
        return np.asarray(freedom * np.outer(self.gait.swing[samples], [-_ARM_SWING, _ARM_SWING]))

    def trunk(self, samples: np.ndarray) -> np.ndarray:
        """The states of its scope at each sample."""
        states, pelvis = np.zeros((len(samples), len(self.scope), 3)), self.gait.pelvis[samples, None]
        states[:, :1], states[:, 1 : 1 + len(self._spine)] = pelvis, pelvis * self.counter / max(1, len(self._spine))
        return states

    def _soles(self, feet: np.ndarray, lifts: np.ndarray) -> np.ndarray:
        return np.asarray(
            rigid(position=lifts[..., None] * Y) @ root_transforms_at(feet, self._floor) @ self.footing.stance
        )

    def _lift_times(self) -> np.ndarray:
        """When each step begins, and when the last is over."""
        step = _STEP * np.sqrt(self.footing.hip_height / 0.9 / self.pace)
        places = np.array([self._start, self._start, *(fall.place for fall in self.falls)])
        strides = np.linalg.norm(places[2:, :2] - places[:-2, :2], axis=1) / (FORWARD * self.footing.hip_height)
        return np.asarray(_LEAD + step * np.r_[0, np.cumsum(np.interp(strides, (0.4, 1.5), (_QUICK, 1)))])

    def _plan(self) -> Gait:
        from scipy.interpolate import PchipInterpolator
        from scipy.ndimage import gaussian_filter1d, maximum_filter1d

        size, begins = self.footing.hip_height, self._lift_times()
        times = np.arange(round((begins[-1] + _LEAD) * RATE) + 1) / RATE
        feet, (lifts, rolls), bearing = (
            np.tile(self._start, (len(times), 2, 1)),
            np.zeros((2, len(times), 2)),
            0 * times,
        )
        for (foot, place), begin, step in zip(self.falls, begins, np.diff(begins), strict=False):
            was, air = feet[-1, foot].copy(), _SWING * step
            share = np.clip((times - begin) / air, 0, 1)
            left, ahead, turn = seen_from(was, place)
            vigour = float(np.clip(ahead / (2 * FORWARD * size), 0, 1))
            effort = min(1.0, 0.35 + float(np.linalg.norm([left / size, ahead / size, turn / 2])))
            along = np.clip((share - 0.04) / 0.9, 0, 1) ** 1.15  # it rises first, and stops before it lands
            feet[:, foot] += (along**2 * (3 - 2 * along))[:, None] * (place - was)
            lifts[:, foot] += _LIFT * size * effort * np.sin(np.pi * share**0.85) ** 1.3 * (share < 1)
            keys = begin + np.array([-0.45 * step, 0, 0.2 * air, 0.7 * air, air, step + 0.02])
            angles = np.array([0, 0.14, 0.2, 0.1, 0.05, 0]) + vigour * np.array([0, 0.55, 0.72, 0, -0.36, 0])
            rolls[:, foot] += PchipInterpolator(keys, angles)(np.clip(times, keys[0], keys[-1]))
            bearing += (2 * foot - 1) * (1.35 - 0.6 * vigour) * ((times >= begin) & (times < begin + air))

        def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
            return np.asarray(gaussian_filter1d(values, seconds * RATE, axis=0, mode="nearest", truncate=2.4))

        places, bearing = smooth(feet.mean(1), 0.14), smooth(bearing, 0.13)
        swing = smooth(seen_from(places, feet[:, 0])[:, 1] * 2 / (FORWARD * size), 0.08)
        speed = smooth(seen_from(places[:-1], places[1:])[:, 1] * RATE / size, 0.1)
        pelvis = np.column_stack(
            [_LEAN * np.clip(np.r_[speed, 0], 0, 1), -_PELVIS_TILT * bearing, -_PELVIS_TWIST * swing]
        )
        shifts = size * np.column_stack([_SWAY * bearing, 0 * times, _AHEAD * np.clip(np.r_[speed, 0], 0, 1)])
        dip = self._dip(places, shifts, pelvis, self._soles(feet, lifts), rolls)
        stepping = smooth(1.0 * ((times >= begins[0]) & (times < begins[-1])), 0.12)
        shifts[:, 1] = -smooth(maximum_filter1d(dip, round(0.1 * RATE)), 0.05) - _DIP * size * stepping
        edges = minimum_jerk(np.clip(np.minimum(times, times[-1] - times) / 0.2, 0, 1))
        return Gait(places, shifts * edges[:, None], feet, lifts, rolls, pelvis * edges[:, None], swing * edges)

    def _dip(
        self, places: np.ndarray, shifts: np.ndarray, pelvis: np.ndarray, soles: np.ndarray, rolls: np.ndarray
    ) -> np.ndarray:
        """How far the hips must come down for both legs to reach."""
        at, index = self.skeleton.positions, self.skeleton.index
        root, dips = at[index[ROOT]], []
        turns = rotation(pelvis[:, 1:2] * [0, 0, -1]) @ rotation(pelvis[:, 2:] * Y)
        bases = self.footing.base_at(root_transforms_at(places, self._floor), shifts) @ rigid(turns, root)
        for leg, side in enumerate(SIDES):
            joints = at[[index[f"{side}_{part}"] for part in ("hip", "knee", "ankle")]]
            length = 0.998 * np.linalg.norm(joints[0] - joints[2])
            ankles = (soles[:, leg] @ rocked(self.legs, rolls[:, leg], joints[2, 1]))[:, :3, 3]
            x, y, z = (transform_points(bases, joints[0] - root) - ankles).T
            dips.append(y - np.sqrt(np.maximum(length**2 - x**2 - z**2, 0)))
        return np.asarray(np.maximum(np.max(dips, axis=0), 0))
