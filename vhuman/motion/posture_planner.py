"""Turning joints straight to given angles."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..animation.interpolation import Keys
from ..body.hanim import SIDES
from ..support.failure import Code, Failure
from .actor_state import ActorState
from .trajectory import Trajectory

_LIFT = np.radians([19, 38, 19])  # of the hip, the knee and the ankle, which takes a foot straight up
_SCUFF, _STEPPING = 0.02, 0.5  # metres that a foot may move without that, and the seconds that it adds
_SHARES = np.linspace(0, 1, 90)


def plan_posture(
    body: ActorState, goal: np.ndarray, rows: np.ndarray, lasting: Callable[[float], float]
) -> tuple[Trajectory, Keys]:
    """The keys are whole poses. A foot that is to go elsewhere first comes off the floor, and lands from above."""
    skeleton, start, lift = body.skeleton, body.pose, np.zeros_like(goal)
    travel = skeleton.frames(goal) - skeleton.frames(start)
    for side in SIDES:
        leg = [skeleton.index[f"{side}_{part}"] for part in ("hip", "knee", "ankle")]
        if np.linalg.norm(travel[leg[-1], ::2, 3]) > _SCUFF:
            lift[leg, 0], rows = _LIFT, np.union1d(rows, leg)
    keys = Keys((0, 1), (start, goal))
    if lift.any():
        keys = Keys((0, 0.28, 0.78, 1), (start, start + lift, skeleton.constrained(goal + lift), goal))
    seconds = lasting(0.35 + 0.5 * float(np.sqrt(np.abs(goal - start).max())) + _STEPPING * lift.any())
    trajectory = Trajectory(body, seconds * _SHARES, np.array([keys.at(t) for t in _SHARES.tolist()]), rows.tolist())
    if violation := trajectory.obstruction(margin=-1.0):
        hit = f"{violation.mover_name} would hit {violation.obstacle_name}"
        raise Failure(f"{hit} on the way to that posture", Code.BLOCKED)
    return trajectory, keys
