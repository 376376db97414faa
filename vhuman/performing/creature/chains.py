"""How joints with no driver follow the control joints of their own chain."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from . import hands
from .mapping import Mapping

_RIDGE = 0.05  # of the leaders' variance; it keeps two leaders that move alike from getting large opposite gains


def gains_of(mapping: Mapping, following: bool, excluded: Collection[int] = ()) -> np.ndarray:
    """(rows, 3, N, 2): how much each angle of a pose changes with each angle of each driver.

    A control joint has a gain of 1. Any other follows the nearest control joint above it, and the one below it if
    there is just one, as it does in the clips: its gains are a least-squares fit. So does a control joint's twist.
    """
    creature, controls = mapping.creature, mapping.controls
    gains = np.zeros((len(creature.skeleton) + 1, 3, len(controls), 2))
    free = (hands.HIGH > hands.LOW)[mapping.drivers]
    changes = creature.poses - creature.poses.mean(0)
    among = creature.below[np.ix_(controls, controls)]
    for joint in range(1, len(creature.nodes)) if following else ():
        above, under = np.flatnonzero(creature.below[controls, joint]), np.flatnonzero(creature.below[joint, controls])
        nearest = under[~among[np.ix_(under, under)].any(0)]
        leaders = [controls.index(joint)] if joint in controls else [*above[-1:], *nearest[: len(nearest) == 1]]
        if leaders and joint not in excluded:
            given = (changes[:, controls][:, leaders, :2] * free[leaders]).reshape(len(changes), -1)
            square = given.T @ given
            square += (_RIDGE * np.trace(square) / len(square) + 1e-4 * len(changes)) * np.eye(len(square))
            gains[joint][:, leaders] = np.linalg.solve(square, given.T @ changes[:, joint]).T.reshape(3, -1, 2)
    for joint, (control, gain) in ({control: (control, 1.0) for control in controls} | mapping.copies).items():
        gains[joint, : 2 if joint in controls else 3] = 0
        gains[joint, :2, controls.index(control)] = gain * np.eye(2)
    return np.asarray(gains * free)
