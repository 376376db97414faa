"""Gesture: wave, bow or shrug, in a style."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...actor.snapshot import Snapshot
from ...animation.gestures import STYLE, mirrored
from ...animation.playback import RATE, Playback
from ...animation.program import Priority
from ...animation.timing import minimum_jerk
from ...body.colliders import Part
from ...body.hanim import ROOT, SIDES
from ...support.errors import InputError
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter
from .gesture_library import find_gesture, gestures_in

_TUCKED = np.radians([[-65, 14, 0], [55, 0, 0]])  # added to the shoulder and the elbow, to get a hand past a table
_TUCKS = (0.0, 0.6, 1.0, 1.3)
_BENDS = (1.0, 0.75, 0.55, 0.35)  # the shares of its movement that the trunk and the head may keep
_MARGINS = (0.02, 0.0)  # metres, since the blend in and out strays from the gesture's own way
_BLEND = 0.3  # seconds


class Gesture(Behavior):
    """Makes [a gesture](pen.md) with the bones that it needs. An arm that holds something, or is busy, stays out of it.

    Where there is little room it draws its elbows in, or bends less; with none, it fails beforehand.
    """

    symbol = Parameter(parameters.text, "Its letter or its name, such as w or wave.", also=("name",))
    size = Parameter(parameters.share, "From 0 to 1, as are the next three. By default 0.5.")
    speed = Parameter(parameters.share, "1 is the fastest.")
    emphasis = Parameter(parameters.share, "How much of the body joins in.")
    direction = Parameter(parameters.share, "0 is to the character's left, and 1 to its right.")
    hand = Parameter(parameters.side, "For a one-handed gesture. By default its own, or else the free one.")
    library = Parameter(parameters.text, "A file of your own gestures.")

    _playback: Playback | None = None

    def check(self) -> None:
        if self.symbol is None:
            raise InputError("Gesture needs a symbol, such as w or wave. Add one.", self.where)
        entry = find_gesture(self.symbol, gestures_in(self.library.path if self.library else None))
        self._prototypes = entry.prototypes(self.actor.anatomy, self.actor.stage.read_clip)

    def start(self) -> None:
        actor, scope = self.actor, self._prototypes.scope
        style, rows = [self.arguments.get(name, 0.5) for name in STYLE], {side: self._rows_of(side) for side in SIDES}
        used = [side for side in SIDES if np.isin(rows[side], scope).any()]
        free = [side for side, arm in actor.arms.items() if arm.grip is None and not arm.is_busy]
        side = self.hand or next((side for side in (*used, *free) if side in free), None)
        if len(used) == 1 and side not in free:
            raise Failure(
                f"{actor.arms[side] if side else 'no hand'} is {'not ' * bool(side)}free to {self._prototypes.name}"
            )
        if len(used) == 1 and side != used[0]:
            scope, states = mirrored(actor.skeleton, scope, self._prototypes.blend([*style[:3], 1 - style[3]]))
        else:
            states = self._prototypes.blend(style)
        taken = [rows[side] for side in SIDES if side not in free]
        if actor.is_shifting or not actor.can_move:
            taken.append(np.array([actor.skeleton.index[ROOT], len(actor.skeleton)]))
        kept = ~np.isin(scope, np.concatenate([np.empty(0, int), *taken]))
        poses = np.tile(actor.pose, (len(states), 1, 1))
        poses[:, scope[kept]] = states[:, kept]
        arms = [actor.arms[side] for side in free if np.isin(rows[side], scope).any()]
        if self.end is not None:
            poses = poses[np.linspace(0, len(poses) - 1, 1 + max(1, round(self.lasting(0) * RATE))).round().astype(int)]
        poses = self._clear(poses, scope[kept], arms)
        for arm in arms:
            actor.arbiter.release(rows[arm.side])
            if arm.motion is not None:
                actor.arbiter.stop(arm.motion)
            arm.motion = arm.grasp = arm.pursuit = None
        self._playback = Playback(poses, scope[kept], Priority.ACTION)
        self._playback.limited, self._playback.keeps, self._playback.title = (
            True,
            False,
            f"Gesture, {self._prototypes.name}",
        )
        actor.arbiter.start(self._playback)
        self.watched.append(self._playback)

    def update(self, dt: float) -> bool:
        if done := self._playback is None or self._playback.finished:
            self.halt()
        return done

    def halt(self) -> None:
        if self._playback is not None:
            self.actor.arbiter.stop(self._playback)

    def _rows_of(self, side: str) -> np.ndarray:
        limb = self.actor.anatomy.limbs[side]
        return np.concatenate([self.actor.arms[side].hand.rows, limb.chain.joints[~limb.trunk]]).astype(int)

    def _clear(self, poses: np.ndarray, scope: np.ndarray, arms: list[Arm]) -> np.ndarray:
        """The nearest version of the gesture that has room."""
        actor, body, first = self.actor, Snapshot.of(self.actor), None
        trunk = np.append(np.isin(actor.anatomy.parts, (Part.TRUNK, Part.HEAD)), True)
        times = np.arange(0, len(poses), 2) / RATE
        blend = np.multiply.outer(1 - minimum_jerk(np.minimum(times / _BLEND, 1)), body.pose - poses[0])
        for bend, margin, tuck in product(_BENDS, _MARGINS, _TUCKS if arms else _TUCKS[:1]):
            trial = poses.copy()
            trial[:, trunk] = poses[0, trunk] + bend * (poses[:, trunk] - poses[0, trunk])
            for arm in arms:
                self._tuck(arm, trial, tuck)
            trajectory = body.trajectory(times, trial[::2] + blend, scope)
            policy = body.policy(margin=margin, personal_space=margin, self_collision=False)
            if (violation := actor.stage.collisions.sweep(trajectory, policy)) is None:
                self.announce(trajectory)
                return trial
            first = first or violation
        assert first is not None
        raise Failure(f"{first.obstacle_name} leaves {first.mover_name} no room to {self._prototypes.name}")

    def _tuck(self, arm: Arm, poses: np.ndarray, tuck: float) -> None:
        """Draw the elbow back, so that the hand rises and falls close to the body."""
        chain, skeleton = arm.limb.chain, self.actor.skeleton
        if not tuck:
            return
        joints = [skeleton.index[f"{arm.side}_{part}"] for part in ("shoulder", "elbow")]
        heights = np.array([chain.tip(arm.base, chain.read(pose))[1, 3] for pose in poses])
        rise = heights - heights[0]
        share = np.clip(rise / max(min(rise.max(), 0.5 * self.actor.footing.hip_height), 1e-6), 0, 1)
        poses[:, joints] += tuck * np.sin(np.pi * share[:, None, None] ** 0.5) ** 2 * _TUCKED
        poses[:, joints] = np.clip(poses[:, joints], *np.moveaxis(skeleton.limits[joints], -1, 0))
