"""What a browser's motion and orientation events say, as samples."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from .inertial_velocity import Samples
from .logs import steady_part


def browser_samples(
    times: np.ndarray, total: np.ndarray, acceleration: np.ndarray | None, angles: np.ndarray | None, source: str
) -> Samples:
    """`total` includes gravity. A phone with no gyroscope gives only that, and one may be refused its `angles`.
    Those are alpha, beta and gamma, in degrees: about z, the new x and the new y.

    Safari negates both accelerations. Up is found from their difference, so it need not be known which browser it is.
    """
    times, order = np.unique(times, return_index=True)
    turns = None if angles is None else Rotation.from_euler("ZXY", angles[order], degrees=True).as_quat(canonical=True)
    notes = list[str]()
    if acceleration is None:
        notes.append("The phone does not tell gravity from movement, so gravity is taken to be the mean.")
    gravity = steady_part(total[order], turns) if acceleration is None else (total - acceleration)[order]
    return Samples(times, total[order] - gravity, gravity, turns, None, tuple(notes), source)
