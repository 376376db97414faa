"""How much room a limb's spheres have: from the things around, and from the body itself."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.solids import Solids, closest
from ..geometry.vectors import Vec, length, place, put, row, sub
from ..support.jit import inlined, kernel, leaf
from .chain import pose_chain


@leaf
def place_spheres(frames: np.ndarray, spheres: np.ndarray, placed: np.ndarray) -> None:
    """Write the world centres and radii of spheres given as in `Limb.spheres`."""
    for s in range(len(spheres)):
        put(placed, s, place(frames, int(spheres[s, 4]), row(spheres, s)))
        placed[s, 3] = spheres[s, 3]


@inlined
def from_trunk(placed: np.ndarray, trunk: int, p: Vec) -> tuple[float, int]:
    """The distance from the nearest of the first `trunk` spheres, and which that is."""
    best, which = math.inf, 0
    for s in range(trunk):
        if abs(p[1] - placed[s, 1]) - placed[s, 3] < best:
            distance = length(sub(p, row(placed, s))) - placed[s, 3]
            if distance < best:
                best, which = distance, s
    return best, which


@kernel
def clearances(
    hinges: np.ndarray,
    bases: np.ndarray,
    angles: np.ndarray,
    spheres: np.ndarray,
    trunk: int,
    upper: int,
    solids: Solids,
) -> np.ndarray:
    """For K postures and their (K, S, 5) spheres: (K, S, 3) of room from solids, room from the trunk, and solid."""
    frames, placed = np.zeros((angles.shape[1] + 2, 4, 4)), np.empty((spheres.shape[1], 4))
    room = np.empty((len(angles), len(placed), 3))
    for k in range(len(angles)):
        pose_chain(hinges, frames, bases[k], angles[k])
        place_spheres(frames, spheres[k], placed)
        for s in range(len(placed)):
            distance, which = closest(solids, 0, row(placed, s))
            own = from_trunk(placed, trunk, row(placed, s))[0] if s >= upper else math.inf
            put(room[k], s, (min(distance - placed[s, 3], 1.0), min(own - placed[s, 3], 1.0), float(which)))
    return room
