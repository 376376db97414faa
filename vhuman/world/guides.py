"""The hinges and sliders of doors, drawers, lids and levers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.transforms import rigid, rotation, unit


@dataclass(frozen=True, eq=False)
class Guide:
    """A hinge or a slider. Its values are radians or metres, and 0 is as the model stands."""

    turns: bool
    point: np.ndarray  # on a hinge's axis
    axis: np.ndarray  # unit
    closed: float
    open: float

    def changed(self, matrix: np.ndarray) -> Guide:
        """In another space, which may be scaled."""
        axis = matrix[:3, :3] @ self.axis
        stretch = 1.0 if self.turns else float(np.linalg.norm(axis))
        point = matrix[:3, :3] @ self.point + matrix[:3, 3]
        return replace(self, point=point, axis=unit(axis), closed=stretch * self.closed, open=stretch * self.open)

    def motion(self, value: float) -> np.ndarray:
        if not self.turns:
            return rigid(position=value * self.axis)
        turn = rotation(value * self.axis)
        return rigid(turn, self.point - turn @ self.point)
