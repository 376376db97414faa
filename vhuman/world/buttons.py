"""A part on a slider that a fingertip pushes in, and that springs back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..geometry.transforms import unit
from .objects import Link

_RETURN = 0.15  # metres a second
LONGEST_STROKE = 0.06  # metres
_FINGER = 0.02  # metres off its axis within which a fingertip is on a button


def stroke_of(link: Link | None) -> np.ndarray:
    """A slider's way from closed to open, in the world. Zero for anything else."""
    if link is None or link.guide is None or link.guide.turns:
        return np.zeros(3)
    return np.asarray((link.frame(link.guide.open) - link.frame(link.guide.closed))[:3, 3])


def length_of_stroke(link: Link | None) -> float:
    return float(np.linalg.norm(stroke_of(link)))


@dataclass(frozen=True, eq=False)
class Spring:
    face: np.ndarray  # where the fingertip is as the button begins to move
    fingertip: Callable[[], np.ndarray | None]
    expected: Callable[[], bool]  # is the finger still at work?

    def opening(self, link: Link, dt: float) -> float:
        """The button is as far in as the finger has it, and comes out no faster than its spring takes it."""
        stroke, tip, pushed = stroke_of(link), self.fingertip(), 0.0
        length = float(np.linalg.norm(stroke))
        if tip is not None and np.linalg.norm(np.cross(tip - self.face, unit(stroke))) < _FINGER:
            pushed = float((tip - self.face) @ stroke) / length**2
        return float(np.clip(max(pushed, link.opening - _RETURN * dt / length), 0, 1))
