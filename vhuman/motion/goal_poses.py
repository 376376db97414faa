"""Candidate poses for a hand or its load at the end of a movement, ranked by the arm's effort."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from ..geometry.transforms import Y, inverse, rigid, rotation, transform_points
from ..support.jobs import pause
from .actor_state import ArmState
from .bimanual_carry import easiest_for_both

UNSUITABLE = 100.0  # the cost of a grasp with which a task cannot be done
_RIGHT_HANDED = 0.05  # metres to the left of the body's middle that the right hand still takes

Ends = list[tuple[np.ndarray, float]]  # transforms to choose from, each with a cost of its own


def nearer_first(arms: list[ArmState], point: np.ndarray) -> list[ArmState]:
    left = transform_points(inverse(arms[0].actor.frames[0]), point)[0] > _RIGHT_HANDED
    return sorted(arms, key=lambda arm: (arm.side == "l") != left)


def turned_about(transform: np.ndarray, pivot: np.ndarray, heading: float) -> np.ndarray:
    """Turn about the upright line through a point."""
    turn = rotation(heading * Y)
    return np.asarray(rigid(turn, pivot - turn @ pivot) @ transform)


def headings(arm: ArmState, start: np.ndarray, end: np.ndarray) -> list[tuple[float, float]]:
    """Turns about the upright for a thing carried between two points, with costs. The first goes with the arm."""
    shoulder = arm.joint("shoulder")
    (x0, _, z0), (x1, _, z1) = start - shoulder, end - shoulder
    swing = 0.7 * np.arctan2(z0 * x1 - x0 * z1, x0 * x1 + z0 * z1)
    return [(turn, (turn / 0.6) ** 2) for turn in swing + np.array([0, -0.3, 0.3, -0.6, 0.6, -1.0, 1.0, -swing])]


def easiest_first(
    arm: ArmState, wrists: Iterable[tuple[np.ndarray, float]], start: np.ndarray
) -> list[tuple[float, np.ndarray]]:
    """Of wrist frames, each with a cost of its own, the angles for those within reach, and their whole cost."""
    if arm.bears:
        return easiest_for_both(arm, wrists, start)
    limb, found = arm.limb, []
    for wrist, cost in wrists:
        pause()
        angles, reached, _ = limb.reach(arm.base, wrist, start)
        if reached:
            found.append((cost + limb.discomfort(angles), angles))
    return sorted(found, key=lambda entry: entry[0])


def least_changed(arm: ArmState, wrists: Iterable[tuple[np.ndarray, float]]) -> Iterator[np.ndarray]:
    """The angles for those frames with the arm kept as it is, so that an elbow which is up over an edge stays up."""
    limb = arm.limb.used_to(arm.coming_angles)
    for wrist, _ in () if arm.bears else sorted(wrists, key=lambda entry: entry[1]):
        pause()
        if (found := limb.reach(arm.base, wrist, limb.easiest)).reached:
            yield found.angles
