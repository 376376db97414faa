"""What a browser's motion and orientation events say, as samples."""

from __future__ import annotations

import numpy as np

from ...geometry.transforms import X, Y, Z, quaternion, rotation
from .logs import steady_part
from .sensing import Samples


def browser_samples(
    times: np.ndarray, total: np.ndarray, acceleration: np.ndarray | None, angles: np.ndarray | None, source: str
) -> Samples:
    """`total` includes gravity. A phone with no gyroscope gives only that, and one may be refused its `angles`.

    Safari negates both accelerations. Up is found from their difference, so it need not be known which browser it is.
    """
    times, order = np.unique(times, return_index=True)
    turns, notes = None if angles is None else quaternion(_turns(angles[order])), list[str]()
    if acceleration is None:
        notes.append("The phone does not tell gravity from movement, so gravity is taken to be the mean.")
    gravity = steady_part(total[order], turns) if acceleration is None else (total - acceleration)[order]
    return Samples(times, total[order] - gravity, gravity, turns, None, tuple(notes), source)


def _turns(angles: np.ndarray) -> np.ndarray:
    """Of alpha, beta and gamma, in degrees: about z, the new x and the new y."""
    alpha, beta, gamma = np.moveaxis(np.radians(angles), -1, 0)[..., None]
    return np.asarray(rotation(alpha * Z) @ rotation(beta * X) @ rotation(gamma * Y))
