"""How a thing was worked into the hand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..grasping.in_hand import InHandMove

_SECONDS, _ROLLING = (0.42, 0.6), 0.13  # with the thing left standing, and tilted; and more for each radian


@dataclass(frozen=True, eq=False)
class Uptake:
    """An in-hand move of a thing that lies on something flat. It serves in reverse to lay the thing down."""

    move: InHandMove
    tilts: np.ndarray  # (K, 4, 4) the thing's transforms, in the space that it has as it lies
    up: np.ndarray  # the upright, in that space

    def reversed(self) -> Uptake:
        move = InHandMove(
            self.move.end, self.move.start, self.move.wrists[::-1], self.move.postures[::-1], self.move.rolls[::-1]
        )
        return Uptake(move, self.tilts[::-1], self.up)

    @property
    def is_threading(self) -> bool:
        """Have fingers gone through a loop, with the thing left standing? They cannot then simply open."""
        return np.array_equal(self.tilts[0], self.tilts[-1])

    @property
    def seconds(self) -> float:
        return _SECONDS[not self.is_threading] + _ROLLING * float(np.ptp(self.move.rolls))

    def wrists(self, lying: np.ndarray) -> np.ndarray:
        """In the world, for the thing lying there."""
        return np.asarray(lying @ self.tilts @ self.move.wrists)
