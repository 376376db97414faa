"""How people walk, reach, stoop and stand, as `tools/fit_motion.py` has fitted it to their captures.

The captures are from the CMU Graphics Lab's database and from ACCAD's Open Motion Project (CC BY 3.0). Lengths are in
hip heights, angles in radians, and times in seconds for hips that are `HIP_HEIGHT` metres high.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

FILE = Path(__file__).with_name("motion_model.json")
HIP_HEIGHT = 0.915  # metres


def harmonics(phases: np.ndarray) -> np.ndarray:
    """The terms of a Fourier series over a stride, (..., 6)."""
    turns = 2 * np.pi * np.multiply.outer(phases, [1, 2, 3])
    return np.concatenate([np.cos(turns), np.sin(turns)], -1)


class GaitModel(NamedTuple):
    speed: float  # the usual one
    step: float  # its length at that speed,
    step_power: float  # and the power of the speed by which it grows
    curves: dict[str, list[float]]  # Fourier series
    gains: dict[str, float]  # by how much each grows with the pace
    toe_off: float  # the foot's roll
    heel_strike: float

    def curve(self, name: str, phases: np.ndarray, pace: float) -> np.ndarray:
        """A stride's phase is whole as the left heel strikes. A curve is positive to the left, or for the left arm."""
        return np.asarray(harmonics(phases) @ self.curves[name] * (1 + self.gains[name] * (pace - 1)))


class ReachModel(NamedTuple):
    seconds: float  # for a path of a metre,
    power: float  # and the power of its length by which they grow


class StoopModel(NamedTuple):
    """Down to a thing on the floor, and up again."""

    down: float  # seconds
    down_sharpness: float  # at the low end, as `timing.sharpened` takes it
    up: float
    up_sharpness: float
    bend: float  # of the trunk from the upright, at the lowest
    crouch: float  # how far the hips sink
    hand: float  # the wrist's height


class IdleModel(NamedTuple):
    shift: float  # of the weight, from side to side
    shift_every: float  # seconds
    shift_ahead: float
    glance: float  # the head's turn
    glance_every: float


_FITTED = json.loads(FILE.read_bytes())
GAIT, REACH = GaitModel(**_FITTED["gait"]), ReachModel(**_FITTED["reach"])
STOOP, IDLE = StoopModel(**_FITTED["stoop"]), IdleModel(**_FITTED["idle"])
