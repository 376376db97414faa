"""The world as a value: where bodies and things are at one moment, or over a stretch of time."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .objects import Thing

if TYPE_CHECKING:
    from .bodies import Body


@dataclass(frozen=True, eq=False)
class WorldState:
    """It lists only what differs from the live scene."""

    frames: Mapping[Body, np.ndarray] = field(default_factory=dict)  # (J, 4, 4) of each body's joints, in the world
    transforms: Mapping[Thing, np.ndarray] = field(default_factory=dict)

    def lasting(self, times: np.ndarray) -> Trajectory:
        """The same state at each of those times."""
        frames = {body: np.repeat(own[None], len(times), 0) for body, own in self.frames.items()}
        return Trajectory(times, frames, {t: np.repeat(own[None], len(times), 0) for t, own in self.transforms.items()})


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A state for each of K times: every array has one more dimension in front. It lists what moves."""

    times: np.ndarray  # (K,) seconds from its start, never falling
    frames: Mapping[Body, np.ndarray] = field(default_factory=dict)
    transforms: Mapping[Thing, np.ndarray] = field(default_factory=dict)

    def state(self, sample: int) -> WorldState:
        frames = {body: own[sample] for body, own in self.frames.items()}
        return WorldState(frames, {thing: own[sample] for thing, own in self.transforms.items()})

    def at(self, times: np.ndarray) -> Trajectory:
        """Its nearest samples, timed from the first of them. It stays at its ends."""
        rows = np.interp(times, self.times, np.arange(len(self.times))).round().astype(int)
        frames = {body: own[rows] for body, own in self.frames.items()}
        return Trajectory(times - times[0], frames, {thing: own[rows] for thing, own in self.transforms.items()})

    def moved(self, by: np.ndarray) -> Trajectory:
        """With each sample taken through its own transform, (K, 4, 4)."""
        frames = {body: by[:, None] @ own for body, own in self.frames.items()}
        return Trajectory(self.times, frames, {thing: by @ own for thing, own in self.transforms.items()})
