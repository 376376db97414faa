"""Belts and turntables."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import Y, rigid, rotation, transform_points
from .objects import Thing


def drive(bearer: Thing, seconds: float) -> np.ndarray:
    """What a belt or a turntable does in that time to a thing on it, in the world."""
    turn, pivot = rotation(bearer.spin * seconds * Y), transform_points(bearer.transform, bearer.shape.bounds.mean(0))
    return rigid(turn, pivot - turn @ pivot + seconds * bearer.transform[:3, :3] @ bearer.belt)
