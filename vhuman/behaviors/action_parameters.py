"""Parsers for the parameters of pouring, placing and the like."""

from __future__ import annotations

import numpy as np

from ..actor.actor import Actor
from ..support.xml import Value

ORIENTATIONS = ("upright", "upside-down", "on-side")


def tilt(value: Value, actor: Actor) -> float:
    if not 30 <= value.number() <= 150:
        raise value.error(f"must be from 30 to 150 degrees, but is {value.text}.")
    return float(np.radians(value.number()))


def orientation(value: Value, actor: Actor) -> str:
    return value.choice(ORIENTATIONS)
