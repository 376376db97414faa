"""What a pen leaves: strokes of x, y, seconds and pressure, with y up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...support.errors import InputError

MOST_SAMPLES, MOST_STROKES, MOST_BYTES = 20_000, 200, 4_000_000
_FEWEST = 5
_LONGEST = 60  # seconds
_SHAPE = 'Write ink as {"strokes": [[[x, y, seconds, pressure], ...], ...]}.'


@dataclass(frozen=True, eq=False)
class Ink:
    strokes: tuple[np.ndarray, ...]  # (n, 4) each; a time or a pressure that is not known is NaN
    pad: float | None = None  # its height in the ink's unit, if that is known
    source: object = None

    @cached_property
    def points(self) -> np.ndarray:
        return np.vstack(self.strokes)

    @cached_property
    def steps(self) -> np.ndarray:
        """From each sample to the next of its stroke."""
        return np.vstack([np.diff(stroke, axis=0) for stroke in self.strokes])

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*self.steps[:, :2].T).sum())

    @cached_property
    def sides(self) -> np.ndarray:
        return np.asarray(np.ptp(self.points[:, :2], axis=0))


def ink_of(strokes: Any, pad: float | None = None, source: object = None) -> Ink:
    """From lists that anybody may have written. A sample may leave out its pressure, or its time too."""
    if not isinstance(strokes, list) or not all(isinstance(stroke, list) for stroke in strokes):
        raise InputError(f"has no list of strokes. {_SHAPE}", source)
    if len(strokes) > MOST_STROKES or sum(map(len, strokes)) > MOST_SAMPLES:
        raise InputError(
            f"passes the limit of {MOST_STROKES} strokes or {MOST_SAMPLES} samples. Give one symbol.", source
        )
    arrays = []
    for number, stroke in enumerate(strokes, 1):
        for sample in stroke:
            if not (isinstance(sample, list) and 2 <= len(sample) <= 4 and all(map(_is_number, sample[:2]))) or not all(
                value is None or _is_number(value) for value in sample[2:]
            ):
                raise InputError(f"stroke {number} has the sample {str(sample)[:60]}. {_SHAPE}", source)
        arrays += [np.array([[*sample, None, None][:4] for sample in stroke], float)] if stroke else []
    ink = Ink(tuple(arrays), pad, source)
    if sum(map(len, arrays)) < _FEWEST or not ink.length > 1e-9:
        raise InputError(f"has no line of {_FEWEST} samples or more. Write a whole letter.", source)
    if not np.isnan(times := ink.steps[:, 2]).any() and (times.min() < 0 or times.sum() == 0):
        raise InputError("its times run backwards, or stand still. Give each sample's seconds.", source)
    if times.sum() > _LONGEST:
        raise InputError(f"takes {times.sum():g} s to write. If its times are milliseconds, give seconds.", source)
    return ink


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15


def as_lists(ink: Ink) -> list[list[list[float | None]]]:
    return [[[None if np.isnan(v) else v for v in row] for row in stroke.tolist()] for stroke in ink.strokes]
