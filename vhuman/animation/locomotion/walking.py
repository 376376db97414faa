"""The motor program that takes a body along a gait."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ...body.hanim import ROOT, kind
from ...body.legs import Legs
from ...body.skeleton import SHIFT, Skeleton
from ...support.threads import aside
from ..clock import ClockField
from ..idle import HangingArm
from ..preview import Footwork
from ..program import Kernel, MotorProgram, Priority
from ..timing import minimum_jerk
from .footing import Footing, place_of, root_transforms_at
from .footsteps import Footfall
from .gait import RATE, Carriage, Gait, plan_gait, soles_of, time_steps
from .gait_playback import OVER, TIME, GaitPlayback, GaitTracks
from .live_footing import LiveFooting

_COMMITTED = 0.2  # seconds before it lifts at which a step can no longer be called off
_RUNNING_ON = 2  # further steps that a run takes to stop
_PLAIN = Carriage()


class Walking(MotorProgram):
    """Moves the footing, the pelvis and the spine, and swings the arms that hang. A reach may have the trunk."""

    kernel, reads_pose, is_passive = Kernel.GAIT, False, True
    time = ClockField(TIME)  # seconds since it set off; below 0, until it does

    def __init__(
        self,
        skeleton: Skeleton,
        legs: Legs,
        footing: Footing,
        falls: Sequence[Footfall],
        arms: Sequence[HangingArm] = (),
        carriage: Carriage = _PLAIN,
    ) -> None:
        self.clock, self._playback = np.zeros(2), cast(GaitPlayback | None, None)
        self._spine = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "spine"]
        super().__init__(np.array([skeleton.index[ROOT], *self._spine, SHIFT]), Priority.WALKING)
        self.skeleton, self.legs, self.footing, self.arms, self.carriage = skeleton, legs, footing, arms, carriage
        self.falls, self.halted = list(falls), False
        self._origin, self._floor = footing.copy(), float(footing.root_transform[1, 3])
        self._start = place_of(footing.root_transform)
        self._follow(aside(self._plan))
        self.freedom = np.ones((len(self.gait.places), 2))  # the share of its swing that each arm has, at each sample

    def __copy__(self) -> Walking:
        """As far as it has got, and on no footing."""
        copied = object.__new__(type(self))
        vars(copied).update(vars(self), clock=self.clock.copy(), _playback=None, address=0)
        return copied

    def set_off(self, footing: LiveFooting) -> None:
        """Before an arbiter starts it."""
        self.footing, self._playback = footing, GaitPlayback(self.clock, footing, self.arms)
        self.address = self._playback.address
        self._play()

    def cut_short(self) -> None:
        """End it in mid-stride."""
        self.done = self.halted = self.clock[OVER] = True

    @property
    def sample(self) -> int:
        return min(max(round(self.time * RATE), 0), len(self.gait.places) - 1)

    @property
    def seconds_left(self) -> float:
        return max((len(self.gait.places) - 1) / RATE - self.time, 0.0)

    @property
    def destination(self) -> np.ndarray:
        """The root transform that it ends with."""
        return np.asarray(self._roots[-1])

    def samples_in(self, seconds: np.ndarray) -> np.ndarray:
        """Those that it will be at, that long from now."""
        ahead = np.rint((seconds + min(self.time, 0)) * RATE).astype(int)
        return np.asarray(np.clip(self.sample + ahead, 0, len(self.gait.places) - 1))

    @property
    def committed(self) -> int:
        """How many of its footfalls can no longer be changed."""
        steps = time_steps(self._start, self.falls, self.carriage, self.footing.hip_height)
        return sum(step.lifts < self.time + _COMMITTED for step in steps)

    def halt(self, within: float = 0.0) -> None:
        """Finish the step that is under way, and bring the feet together where the ground is level."""
        falls, begun = self.falls, self.committed
        begun += _RUNNING_ON * (self.carriage.runs and begun > 1)
        while 0 < begun < len(falls) and falls[begun - 1].slope:
            begun += 1
        if self.halted or begun >= len(falls) - 1:
            return
        self.halted, last = True, falls[begun - 1]
        over = None if last.over is None else np.full(len(last.over), last.height)
        self.divert([*falls[:begun], last._replace(foot=1 - last.foot, pivot=0.0, over=over)] if begun else [])

    def divert(self, falls: list[Footfall], freedom: np.ndarray | None = None) -> None:
        """Go on with other footfalls, which begin with the same ones as far as it is committed."""
        now, old, self.falls = self.sample, self.gait, falls
        gait = self._plan() if falls else _stilled(self._plan(), now + round(0.3 * RATE))
        fade = 1 - minimum_jerk(np.linspace(0, 1, min(round(0.3 * RATE), len(gait.places) - now)))
        for name in ("places", "heights", "shifts", "rolls", "pelvis", "spine", "arms"):  # the smoothing looked ahead
            new = getattr(gait, name)
            new[now : now + len(fade)] += np.multiply.outer(fade, getattr(old, name)[now] - new[now])
        freedom = self.freedom if freedom is None else freedom
        self.freedom = np.vstack([freedom, np.ones((max(len(gait.places) - len(freedom), 0), 2))])
        self._follow(gait)
        self._play()

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray | None:
        """Its record is always up to date."""

    def footwork(self, samples: np.ndarray) -> Footwork:
        gait, freedom = self.gait, self.freedom[np.minimum(samples, len(self.freedom) - 1)]
        bases = self.footing.base_at(self._roots[samples], gait.shifts[samples])
        return Footwork(bases, self._soles[samples], gait.rolls[samples], freedom[..., None] * gait.arms[samples])

    def trunk(self, samples: np.ndarray) -> np.ndarray:
        """The states of its scope at each sample."""
        return np.asarray(self._trunks[samples])

    def _plan(self) -> Gait:
        steps = time_steps(self._start, self.falls, self.carriage, self.footing.hip_height)
        return plan_gait(self.skeleton, self.legs, self._origin, steps, self.carriage)

    def _play(self) -> None:
        if self._playback is not None:
            gait, frames = self.gait, np.concatenate([self._soles, self._roots[:, None]], 1)
            shifts, rolls, swings = (np.array(track, order="C") for track in (gait.shifts, gait.rolls, gait.arms))
            frames[-1, :2], shifts[-1], rolls[-1] = self.destination @ self.footing.stance, 0, 0
            self._playback.play(GaitTracks(frames.reshape(-1, 4, 4), shifts, rolls, swings, self.freedom, self._trunks))

    def _follow(self, gait: Gait) -> None:
        self.gait, self._soles = gait, soles_of(gait, self.footing.stance, self._floor)
        self._roots = root_transforms_at(gait.places, (self._floor + gait.heights).round(9))
        self.path = self._roots[:, :3, 3]  # the point on the ground under the body, at each sample
        self._trunks = np.zeros((len(gait.places), len(self._spine) + 2, 3))
        self._trunks[:, 0], self._trunks[:, 1:-1] = gait.pelvis, gait.spine[:, None] / max(1, len(self._spine))


def _stilled(gait: Gait, count: int) -> Gait:
    """Standing as it begins, for that many samples."""
    return replace(gait, **{name: np.repeat(rows[:1], count, 0) for name, rows in vars(gait).items()})
