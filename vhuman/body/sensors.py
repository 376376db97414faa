"""The paper's 21 sphere sensors on a hand: one in the palm, one in each finger segment and one at each tip."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.transforms import transform_points


@dataclass(frozen=True, eq=False)
class Sensors:
    names: tuple[str, ...]  # sensor_r_palm, sensor_r_index1 to 3, sensor_r_index_tip, and so on
    joints: np.ndarray  # (S,) the skeleton's joint that carries each
    centres: np.ndarray  # (S, 3) in that joint's frame
    radii: np.ndarray  # (S,)

    def positions(self, frames: np.ndarray) -> np.ndarray:
        """The centres in the world, given `skeleton.frames`."""
        return transform_points(frames[self.joints], self.centres)
