"""Point: hold out the index finger toward something."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...animation.interpolation import Keys
from ...animation.route import Route
from ...geometry.transforms import Y, rigid, unit
from ...motion.goal_poses import easiest_first
from ...motion.index_finger import IndexFinger, free_arms
from ...motion.motion_request import MotionRequest
from ...world.objects import Thing
from .. import parameters
from ..parameters import Parameter
from ..routine import Phase
from .target import Aiming

_EASY = np.radians(65)
_STRETCHES = ((0.96, 0.0), (0.85, 8.0), (0.7, 18.0), (0.55, 28.0))  # shares of the arm's length, and their costs
_SAGS = (0.0, 0.15, 0.35)  # by which the hand is below the line from the shoulder, as a slope
_SHORT = 0.1  # metres that the fingertip keeps from the target
_ASTRAY = np.cos(np.radians(4))
_GLANCE = 0.25  # seconds


class Point(Aiming):
    """Points a free hand's index finger at an object, a character or a point, and aims again if that moves.

    It turns the body if it has to. The arm stays out until a Rest.
    """

    duration = Parameter(parameters.seconds, "Seconds for which it points. By default 1.")

    follows = True

    def phases(self) -> Iterator[Phase]:
        yield from self.facing(_EASY)
        arms = free_arms([self.actor.arms[side] for side in self.hand or "rl"], self.aim())
        self.arm = self.notes.arms[self.actor] = arm = arms[0]
        finger, left, aimed = IndexFinger.of(arm.hand), 1.0 if self.duration is None else self.duration, np.zeros(3)
        while True:
            if unit(self.aim() - arm.wrist[:3, 3]) @ aimed < _ASTRAY:
                fingers = Keys((0, 0.15, 0.75, 1), (arm.posture, arm.posture, finger.posture, finger.posture))
                target, arm.pursuit = self.aim(), None
                request, route = self._way(arm, finger, fingers, target)
                self.travel(request, route, seconds := self.lasting(route.duration))
                self.run(arm.shaping(fingers, seconds))
                yield None
                left, aimed = left - seconds * aimed.any(), unit(target - arm.wrist[:3, 3])
            if left <= 0:
                return
            yield min(left, _GLANCE)
            left -= _GLANCE

    def _way(self, arm: Arm, finger: IndexFinger, fingers: Keys, target: np.ndarray) -> tuple[MotionRequest, Route]:
        index, frames = self.actor.skeleton.index, self.actor.frames
        joints = frames[[index[f"{arm.side}_{part}"] for part in ("shoulder", "elbow", "wrist")], :3, 3]
        tip, wrists = finger.tip(finger.way), []
        length = np.linalg.norm(np.diff(joints, axis=0), axis=1).sum() + np.linalg.norm(tip)
        size = min(self.at.shape.radius, 0.15) if isinstance(self.at, Thing) else 0.15 * (self.at is not None)
        room = max(np.linalg.norm(target - joints[0]) - size - _SHORT, 0.0)
        for stretch, cost in _STRETCHES:
            for sag in _SAGS:
                at = joints[0] + stretch * min(length, room) * unit(unit(target - joints[0]) - sag * Y)
                turns = finger.turns(unit(target - at), self.actor.spot[:3, 2])
                wrists += [(rigid(turn, at - turn @ tip), cost + 12 * sag) for turn in turns]
        request, reason = MotionRequest.now(arm).toward(np.array([wrist[:3, 3] for wrist, _ in wrists])), None
        options = easiest_first(arm, wrists, arm.limb.ease(arm.coming_angles))
        for angles in [angles for _, angles in options if not request.in_the_way(angles, finger.posture)][:12:3]:
            try:
                return request, request.route(angles, fingers)
            except Failure as failure:
                reason = failure
        raise reason or Failure(f"{arm} has no room to point at {self.at.name if self.at else 'that'}")
