"""The room that a movement takes up: where each moving body and thing is, at a series of times."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from .bodies import Body
from .objects import Thing


@dataclass(frozen=True, eq=False)
class SweptVolume:
    times: np.ndarray  # (K,) seconds from now, never falling
    frames: Mapping[Body, np.ndarray] = field(default_factory=dict)  # (K, J, 4, 4) of each body's joints, in the world
    transforms: Mapping[Thing, np.ndarray] = field(default_factory=dict)  # (K, 4, 4)

    @staticmethod
    def still(frames: Mapping[Body, np.ndarray], transforms: Mapping[Thing, np.ndarray]) -> SweptVolume:
        """With one sample, which is now."""
        bodies, things = {b: own[None] for b, own in frames.items()}, {t: own[None] for t, own in transforms.items()}
        return SweptVolume(np.zeros(1), bodies, things)

    def sampled(self, rows: np.ndarray | list[int]) -> SweptVolume:
        frames = {body: own[rows] for body, own in self.frames.items()}
        return SweptVolume(self.times[rows], frames, {thing: own[rows] for thing, own in self.transforms.items()})

    def at(self, times: np.ndarray) -> SweptVolume:
        """The samples nearest to those times. It stays at its ends."""
        rows = np.interp(times, self.times, np.arange(len(self.times))).round().astype(int)
        return replace(self.sampled(rows), times=times)

    def transformed(self, by: np.ndarray) -> SweptVolume:
        """With each sample taken through its own transform, (K, 4, 4)."""
        frames = {body: by[:, None] @ own for body, own in self.frames.items()}
        return SweptVolume(self.times, frames, {thing: by @ own for thing, own in self.transforms.items()})
