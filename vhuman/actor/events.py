"""What happens to a hand, and what a behavior says when it cannot go on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..collision.policy import Violation

HAND_NAMES = {"l": "LeftHand", "r": "RightHand"}


@dataclass(frozen=True, eq=False)
class Collision:
    """A sensor has begun to touch an object."""

    character: str
    hand: str  # LeftHand or RightHand
    sensor: str
    object: str
    point: np.ndarray  # on the object, in the world


class Failure(Exception):
    """A behavior cannot do what it was asked. The message is the reason, for the user."""


class Hopeless(Failure):
    """It would be no better from anywhere else."""


class Obstructed(Failure):
    """The monitor has stopped a movement. A new plan may get round what it met."""


def ran_into(violation: Violation) -> str:
    return f"{violation.mover_name} ran into {violation.obstacle_name}"
