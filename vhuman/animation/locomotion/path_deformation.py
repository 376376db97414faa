"""Deforming a path over the floor by moving handles on it, after Lockwood and Singh (2016).

A point on the floor is the complex number z + ix, so that multiplying by eⁱᵃ turns it by a heading of a.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


def flat(points: np.ndarray) -> np.ndarray:
    return np.asarray(points[..., 2] + 1j * points[..., 0])


def spatial(points: np.ndarray | complex) -> np.ndarray:
    """The inverse of `flat`, at y = 0."""
    return np.stack([np.imag(points), np.zeros(np.shape(points)), np.real(points)], -1)


def bent(handles: np.ndarray, angle: float) -> np.ndarray:
    """As a rigid chain: each segment keeps its length, and turns by `angle` from the one before."""
    segments = np.diff(handles) * np.exp(1j * angle * np.arange(len(handles) - 1))
    return np.asarray(handles[0] + np.r_[0, np.cumsum(segments)])


@dataclass(frozen=True, eq=False)
class Deformation:
    """Carries whatever is near the curve through `handles` to the curve through `placed`.

    The curves are cubics between handles, with tangents from each handle's two neighbours. So only the first and the
    last segment feel the path's ends, beyond which it goes straight on.
    """

    marks: np.ndarray  # how far along the path each handle is, rising
    handles: np.ndarray
    placed: np.ndarray

    def moved(self, points: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where points that belong to those marks of the path go, and their turns as unit numbers."""
        (old, along), (new, ahead) = (self._curve(through, marks) for through in (self.handles, self.placed))
        change = 1 + (ahead - along) * along.conj() / np.maximum(np.abs(along) ** 2, 0.05)  # a path may double back
        turn = np.exp(1j * np.angle(change))
        return new + turn * (points - old), turn

    def abreast(self, points: np.ndarray, marks: np.ndarray) -> np.ndarray:
        """The marks that points are level with, from marks near them."""
        at, along = self._curve(self.handles, marks)
        return np.asarray(marks + ((points - at) * along.conj()).real / np.maximum(np.abs(along) ** 2, 0.5))

    def _curve(self, through: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tangents, within = np.gradient(through, self.marks), np.clip(marks, self.marks[0], self.marks[-1])
        k = np.clip(np.searchsorted(self.marks, within) - 1, 0, len(through) - 2)
        span = self.marks[k + 1] - self.marks[k]
        u, chord = (within - self.marks[k]) / span, (through[k + 1] - through[k]) / span
        first, last = tangents[k] - chord, tangents[k + 1] - chord
        slope = chord + (1 - u) * (1 - 3 * u) * first + u * (3 * u - 2) * last
        point = through[k] + span * u * (chord + (1 - u) * ((1 - u) * first - u * last))
        return point + slope * (marks - within), slope
