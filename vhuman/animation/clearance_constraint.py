"""The clearance that a limb seeks on its way between two postures."""

from __future__ import annotations

from collections.abc import Callable
from math import comb

import numpy as np

from ..geometry.solids import Solids
from .clearance import clearances
from .limb import Limb
from .trajectory_optimiser import Problem

CONTROL_POINTS = 8
SAMPLES = np.linspace(0, 1, 30)[1:-1]  # of a curve's parameter, at which it is bent
PUSHES = (12.0, 50.0, 200.0)  # ever firmer weights of intrusion
_MARGIN = np.array([0.022, 0.008])  # metres of room that it seeks, from things and from the body

Load = Callable[[float], np.ndarray]  # the spheres of the hand and what it holds, (S, 4) from the wrist, at a moment


def bezier(u: np.ndarray, count: int = CONTROL_POINTS) -> np.ndarray:
    """Each control point's share at each value of the parameter."""
    k = np.arange(count)
    return np.asarray([comb(count - 1, i) for i in range(count)] * u[..., None] ** k * (1 - u[..., None]) ** k[::-1])


def room_of(limb: Limb, bases: np.ndarray, angles: np.ndarray, loads: np.ndarray, solids: Solids) -> np.ndarray:
    """`clearances` for K postures. A sphere that no free hinge moves has all the room there is."""
    bases = np.ascontiguousarray(np.broadcast_to(bases, (len(angles), 4, 4))).copy()
    spheres = limb.loaded(loads)
    room = clearances(limb.chain.hinges, bases, angles.copy(), spheres, limb.trunk_spheres, limb.upper_spheres, solids)
    room[:, spheres[0, :, 4] <= limb.free.argmax(), :2] = 1.0
    return room


class Corridor:
    """Where an end is itself close to something, as a grasp is, the way may be as close near that end."""

    def __init__(self, limb: Limb, bases: np.ndarray, ends: np.ndarray, load: Load, solids: Solids) -> None:
        self.limb, self.load, self.solids = limb, load, solids
        room = room_of(limb, bases, ends, self.loads(np.array([0.0, 1.0])), solids)[..., :2]
        ramp = _MARGIN * (3.0 * SAMPLES[:, None, None]) ** 1.3
        self._margins = np.minimum(_MARGIN, np.minimum(room[0] + ramp, room[1] + ramp[::-1]))

    def loads(self, moments: np.ndarray) -> np.ndarray:
        return np.array([self.load(float(moment)) for moment in moments])

    def problem(
        self, bases: np.ndarray, under: np.ndarray, moments: np.ndarray, guide: np.ndarray, pull: np.ndarray
    ) -> Problem:
        """The arguments are given at `SAMPLES`. The curve is added to the angles `under` it."""
        limb, count = self.limb, len(SAMPLES)
        under = np.broadcast_to(under, (count, len(limb.chain))).copy()
        nearest = np.linspace(0, count - 1, CONTROL_POINTS).round().astype(int)
        return Problem(
            limb.chain.hinges,
            np.broadcast_to(bases, (count, 4, 4)).copy(),
            under,
            limb.chain.limits - under[nearest, :, None],
            limb.free * 1.6 / limb.give,
            bezier(SAMPLES),
            guide,
            pull / np.sqrt(count),
            limb.loaded(self.loads(moments)),
            limb.trunk_spheres,
            limb.upper_spheres,
            self._margins,
            np.zeros(len(self.solids.table), np.int64),
            0.0,
        )
