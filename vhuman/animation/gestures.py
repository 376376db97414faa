"""A gesture's prototypes, one for each corner of its style, and their multilinear blend (Barrientos and Canny 2001).

    w(b) = Πⱼ (sⱼ if bⱼ else 1 − sⱼ),    J(phase) = Σ w(b)·J_b(phase)

Key moments are aligned first, and their times are blended too. The paper blends rotations; these are joint angles, so
that a blend keeps every limit that its prototypes keep.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..body.hanim import angle_names
from ..body.skeleton import SHIFT, Skeleton
from .playback import RATE

STYLE = ("size", "speed", "emphasis", "direction")  # 1 is large, fast, emphatic, and to the character's right


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Corners count in binary, with the first parameter as the highest bit."""

    name: str
    parameters: tuple[str, ...]  # of STYLE
    scope: np.ndarray  # the rows of the pose that it uses
    times: np.ndarray  # (2ᵏ, F) seconds, at the same phases
    states: np.ndarray  # (2ᵏ, F, len(scope), 3)

    @staticmethod
    def aligned(
        name: str, parameters: Sequence[str], scope: np.ndarray, clips: Sequence[np.ndarray], keys: np.ndarray
    ) -> Prototypes:
        """From poses, 60 to a second, and (2ᵏ, K) times of key moments, with each clip's start and end among them."""
        counts = np.ceil(np.diff(keys).max(0) * RATE).astype(int).clip(1)
        phases = np.concatenate([*(k + np.arange(count) / count for k, count in enumerate(counts)), [len(counts)]])
        times = np.array([np.interp(phases, np.arange(len(own)), own) for own in keys])
        states = [_at(clip[:, scope], at * RATE) for clip, at in zip(clips, times, strict=True)]
        return Prototypes(name, tuple(parameters), scope, times, np.array(states))

    def blend(self, style: Sequence[float]) -> np.ndarray:
        """States, 60 to a second, for a value of each of STYLE."""
        shares = weights([style[STYLE.index(name)] for name in self.parameters])
        times, states = shares @ self.times, np.tensordot(shares, self.states, 1)
        ticks = np.arange(int(np.ceil(times[-1] * RATE - 1e-6)) + 1) / RATE
        return _at(states, np.interp(ticks, times, np.arange(len(times))))


def weights(style: Sequence[float]) -> np.ndarray:
    return np.array([*map(np.prod, product(*((1 - share, share) for share in style)))])


def _at(states: np.ndarray, places: np.ndarray) -> np.ndarray:
    before = np.minimum(places.astype(int), len(states) - 1)
    after = np.minimum(before + 1, len(states) - 1)
    return np.asarray(states[before] + (places - before)[:, None, None] * (states[after] - states[before]))


def mirrored(skeleton: Skeleton, scope: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Left for right. A joint that has no twin stays out."""
    rows, signs = np.full(len(skeleton) + 1, len(skeleton)), np.ones((len(skeleton) + 1, 3))
    signs[SHIFT, 0] = -1
    for joint, name in enumerate(skeleton.names):
        twin = {"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]
        rows[joint] = skeleton.index.get(twin, -1)
        if twin == name:
            signs[joint, : len(angle_names(name))] = [1 if angle == "flexion" else -1 for angle in angle_names(name)]
    kept = rows[scope] >= 0
    return rows[scope][kept], (states * signs[scope])[:, kept]
