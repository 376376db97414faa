"""Fitting a gesture to the hands that are free, and into the room that there is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...animation.gestures import Prototypes, mirrored
from ...animation.playback import RATE
from ...animation.timing import minimum_jerk
from ...body.colliders import Part
from ...body.hanim import ROOT, SIDES
from ...support.failure import Code, Failure
from ..actor_state import ActorState, ArmState
from ..trajectory import Trajectory

_TUCKED = np.radians([[-65, 14, 0], [55, 0, 0]])  # added to the shoulder and the elbow, to get a hand past a table
_TUCKS = (0.0, 0.6, 1.0, 1.3)
_BENDS = (1.0, 0.75, 0.55, 0.35)  # the shares of its movement that the trunk and the head may keep
_MARGINS = (0.02, 0.0)  # metres, since the blend in and out strays from the gesture's own way
_BLEND = 0.3  # seconds


@dataclass(frozen=True, eq=False)
class GestureRequest:
    prototypes: Prototypes
    style: Sequence[float]
    side: str | None  # for a one-handed gesture
    seconds: float | None
    has_the_hips: bool


@dataclass(frozen=True, eq=False)
class GesturePlan:
    poses: np.ndarray
    scope: np.ndarray
    arms: dict[str, np.ndarray]  # the rows of each that takes part
    trajectory: Trajectory


def plan_gesture(body: ActorState, request: GestureRequest) -> GesturePlan:
    prototypes, style, rows = request.prototypes, list(request.style), {s: _rows_of(body.arms[s]) for s in SIDES}
    used = [side for side in SIDES if np.isin(rows[side], prototypes.scope).any()]
    free = [side for side, hand in body.hands.items() if hand.grip is None and not hand.is_busy]
    side = request.side or next((side for side in (*used, *free) if side in free), None)
    if len(used) == 1 and side not in free:
        raise Failure(f"{f'{body.arms[side]} is not' if side else 'no hand is'} free to {prototypes.name}", Code.BUSY)
    if len(used) == 1 and side != used[0]:
        scope, states = mirrored(body.skeleton, prototypes.scope, prototypes.blend([*style[:3], 1 - style[3]]))
    else:
        scope, states = prototypes.scope, prototypes.blend(style)
    taken = [row for side in SIDES if side not in free for row in rows[side]]
    kept = ~np.isin(scope, taken + [body.skeleton.index[ROOT], len(body.skeleton)] * (not request.has_the_hips))
    poses = np.tile(body.pose, (len(states), 1, 1))
    poses[:, scope[kept]] = states[:, kept]
    if request.seconds is not None:
        poses = poses[np.linspace(0, len(poses) - 1, 1 + max(1, round(request.seconds * RATE))).round().astype(int)]
    arms = {side: rows[side] for side in free if np.isin(rows[side], scope).any()}
    return _with_room(body, poses, scope[kept], arms, prototypes.name)


def _rows_of(arm: ArmState) -> np.ndarray:
    return np.concatenate([arm.hand.rows, arm.limb.chain.joints[~arm.limb.trunk]]).astype(int)


def _with_room(
    body: ActorState, poses: np.ndarray, scope: np.ndarray, arms: dict[str, np.ndarray], name: str
) -> GesturePlan:
    """The nearest version of the gesture that has room."""
    trunk, met = np.append(np.isin(body.anatomy.parts, (Part.TRUNK, Part.HEAD)), True), []
    times = np.arange(0, len(poses), 2) / RATE
    blend = np.multiply.outer(1 - minimum_jerk(np.minimum(times / _BLEND, 1)), body.pose - poses[0])
    for bend, margin, tuck in product(_BENDS, _MARGINS, _TUCKS if arms else _TUCKS[:1]):
        trial = poses.copy()
        trial[:, trunk] = poses[0, trunk] + bend * (poses[:, trunk] - poses[0, trunk])
        for side in arms if tuck else ():
            _tuck(body.arms[side], trial, tuck)
        trajectory = Trajectory(body, times, trial[::2] + blend, scope.tolist())
        if (violation := trajectory.obstruction(margin=margin, personal_space=margin, self_collision=False)) is None:
            return GesturePlan(trial, scope, arms, trajectory)
        met.append(violation)
    raise Failure(f"{met[0].obstacle_name} leaves {met[0].mover_name} no room to {name}", Code.BLOCKED)


def _tuck(arm: ArmState, poses: np.ndarray, tuck: float) -> None:
    """Draw the elbow back, so that the hand rises and falls close to the body."""
    chain, skeleton = arm.limb.chain, arm.actor.skeleton
    joints = [skeleton.index[f"{arm.side}_{part}"] for part in ("shoulder", "elbow")]
    heights = np.array([chain.tip(arm.base, chain.read(pose))[1, 3] for pose in poses])
    rise = heights - heights[0]
    share = np.clip(rise / max(min(rise.max(), 0.5 * arm.actor.footing.hip_height), 1e-6), 0, 1)
    poses[:, joints] += tuck * np.sin(np.pi * share[:, None, None] ** 0.5) ** 2 * _TUCKED
    poses[:, joints] = np.clip(poses[:, joints], *np.moveaxis(skeleton.limits[joints], -1, 0))
