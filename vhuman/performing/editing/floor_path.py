"""Where the pelvis and the feet go over the floor once the handles have moved."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ...animation.locomotion.foot_contacts import progress, smoothed, spans
from ...animation.locomotion.path_deformation import Deformation, flat
from ...rigs.rotations import ramp
from .motion import Motion
from .parameterisation import Handles

_SWAYING = (0.1, 0.3)  # legs a second, between which a body goes from standing to travelling


class FloorPath:
    """Shifts and turns are complex, as in `path_deformation`, with one for each frame of the source."""

    def __init__(self, motion: Motion, handles: Handles, placed: np.ndarray) -> None:
        self.motion, self._frames, self._pelvis = motion, np.arange(len(motion)), flat(motion.pelvis)
        moves = np.abs(np.diff(smoothed(self._pelvis, 0.1 * motion.fps)))
        self._marks = np.r_[0, np.cumsum(moves * ramp(moves * motion.fps, *_SWAYING) + 1e-6)]
        marks = np.interp(handles.frames, self._frames, self._marks)
        self._stretches = []  # between flights: the first and last frame, and the deformation
        for first, last in spans(~handles.aloft):
            own = slice(first, last + 2)
            deformation = Deformation(marks[own], flat(handles.places[own]), flat(placed[own]))
            self._stretches.append((handles.frames[first], handles.frames[last + 1], deformation))

    def pelvis(self) -> tuple[np.ndarray, np.ndarray]:
        """In a flight, both change at a steady rate."""
        parts = []
        for first, last, deformation in self._stretches:
            frames = np.unique(np.r_[first, np.arange(np.ceil(first), last), last])
            points, marks = (np.interp(frames, self._frames, values) for values in (self._pelvis, self._marks))
            moved, turns = deformation.moved(points, marks)
            parts.append((frames, moved - points, turns))
        known, shifts, turns = map(np.concatenate, zip(*parts, strict=True))
        return np.interp(self._frames, known, shifts), np.interp(self._frames, known, np.unwrap(np.angle(turns)))

    def foot(self, foot: int) -> tuple[np.ndarray, np.ndarray]:
        """A plant moves as a whole, with the path beside it. A swing goes from one to the next as the foot travels."""
        ankle, last = self.motion.feet[:, foot, 0], len(self.motion) - 1
        points, plants = flat(ankle), list(self.motion.contacts.plants[foot])
        plants = [(0, 0)] * (not plants or plants[0][0] > 0) + plants
        plants += [(last, last)] * (plants[-1][1] < last)
        motions = [self._plant(points, a, b) for a, b in plants]
        moved, turns = np.zeros((2, len(points)), complex)
        for (a, b), (turn, shift) in zip(plants, motions, strict=True):
            moved[a : b + 1], turns[a : b + 1] = turn * points[a : b + 1] + shift, turn
        for ((_, a), (b, _)), (before, after) in zip(pairwise(plants), pairwise(motions), strict=True):
            share = progress(ankle[a : b + 1])
            turn, shift = (start + share * (end - start) for start, end in zip(before, after, strict=True))
            moved[a : b + 1], turns[a : b + 1] = turn * points[a : b + 1] + shift, turn
        return moved - points, np.unwrap(np.angle(turns))

    def _plant(self, points: np.ndarray, a: int, b: int) -> tuple[complex, complex]:
        """Its rigid motion, p → turn·p + shift."""
        place = np.median(points[a : b + 1].real) + 1j * np.median(points[a : b + 1].imag)
        passing = a + np.abs(self._pelvis[a : b + 1] - place).argmin()
        deformation = min(self._stretches, key=lambda s: max(s[0] - passing, passing - s[1]))[2]
        moved, turn = deformation.moved(place, deformation.abreast(place, self._marks[passing]))
        return complex(turn), complex(moved - turn * place)
