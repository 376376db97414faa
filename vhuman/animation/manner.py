"""A character's manner: how briskly it moves, and how it holds itself."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np


class Manner(NamedTuple):
    pace: float = 1.0  # times the usual speed, on foot
    tempo: float = 1.0  # and of the hands
    vigour: float = 1.0  # times the usual swing of the arms and the hips
    restlessness: float = 1.0  # times the usual rate of glances and shifts of weight
    slouch: float = 0.0  # radians by which the upper back is bent


MANNERS = {
    "plain": Manner(),
    "brisk": Manner(1.18, 1.18, 1.25, 1.3, -0.03),
    "tired": Manner(0.72, 0.78, 0.55, 0.6, 0.2),
    "careful": Manner(0.8, 0.75, 0.6, 0.8, 0.04),
}
_VARIETY = np.array([0.04, 0.04, 0.15, 0.2, 0.0])


@lru_cache(maxsize=4096)
def manner_of(given: Manner | None, tempo: float | None, quirks: tuple[float, ...]) -> Manner:
    """As one character has it. `quirks` are from −1 to 1. By default it is that of somebody who works at that tempo."""
    return Manner(*np.add(given or _at_tempo(tempo or 1.0), _VARIETY * quirks).tolist())


def _at_tempo(tempo: float) -> Manner:
    """From tired to brisk. The hands' own tempo is left to the style that gave it."""
    known = [MANNERS[name] for name in ("tired", "plain", "brisk")]
    tempos = [manner.tempo for manner in known]
    return Manner(*(float(np.interp(tempo, tempos, each)) for each in zip(*known, strict=True)))._replace(tempo=1.0)
