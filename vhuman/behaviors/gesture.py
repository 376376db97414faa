"""Gesture: wave, bow or shrug, in a style."""

from __future__ import annotations

import numpy as np

from ..body.hanim import ROOT, SIDES
from ..motor.gestures import STYLE, mirrored
from ..motor.playback import RATE, Playback
from ..motor.program import Priority
from ..support.errors import InputError
from . import parameters
from .arm import Arm
from .base import Behavior
from .errand import Errand
from .events import Failure
from .gesture_library import find_gesture, gestures_in
from .parameters import Parameter

_TUCKED = np.radians([[-65, 14, 0], [55, 0, 0]])  # added to the shoulder and the elbow, to get a hand past a table
_TUCKS = (0.0, 0.6, 1.0, 1.3)
_MARGIN = 0.03  # metres, since the blend in and out strays from the gesture's own way


class Gesture(Behavior):
    """Makes [a gesture](pen.md) with the bones that it needs. An arm that holds something, or is busy, stays out of it.

    It fails beforehand if a hand would hit an object.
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
        for arm in (actor.arms[side] for side in free if np.isin(rows[side], scope).any()):
            poses = self._clear(arm, poses)
            actor.arbiter.release(rows[arm.side])
            if arm.motion is not None:
                actor.arbiter.stop(arm.motion)
            arm.motion = arm.grasp = arm.pursuit = None
        if self.end is not None:
            poses = poses[np.linspace(0, len(poses) - 1, 1 + max(1, round(self.lasting(0) * RATE))).round().astype(int)]
        self._playback = Playback(poses, scope[kept], Priority.ACTION)
        self._playback.limited, self._playback.title = True, f"Gesture, {self._prototypes.name}"
        actor.arbiter.start(self._playback)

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

    def _clear(self, arm: Arm, poses: np.ndarray) -> np.ndarray:
        """As they are; or with the elbow drawn back, so that the hand rises and falls close to the body."""
        chain, skeleton = arm.limb.chain, self.actor.skeleton
        joints = [skeleton.index[f"{arm.side}_{part}"] for part in ("shoulder", "elbow")]
        wrists = np.array([chain.tip(arm.base, chain.read(pose))[:3, 3] for pose in poses])
        errand, rise = Errand.now(arm).toward(wrists), wrists[:, 1] - wrists[0, 1]
        share = np.clip(rise / max(min(rise.max(), 0.5 * self.actor.footing.hip_height), 1e-6), 0, 1)
        bump = np.sin(np.pi * share**0.5) ** 2
        culprit, clear = None, []
        for tuck in _TUCKS:
            trial = poses.copy()
            trial[:, joints] += tuck * bump[:, None, None] * _TUCKED
            trial[:, joints] = np.clip(trial[:, joints], *np.moveaxis(skeleton.limits[joints], -1, 0))
            states = [(chain.read(pose), arm.hand.posture(pose)) for pose in trial]
            hits = [errand.in_the_way(*state, own=False) for state in states[::2]]
            if (culprit := next((hit for hit in hits if hit not in (None, hits[0])), None)) is None:
                rooms = [errand.room_for_load(*state) for state in states]
                if min(rooms) >= min(_MARGIN, rooms[0] - 0.002):
                    return trial
                clear.append((min(rooms), trial))
        if clear:
            return max(clear, key=lambda entry: entry[0])[1]
        raise Failure(f"{culprit} leaves {arm} no room to {self._prototypes.name}")
