"""Working a thing from the fingertips into the grip for its use, and back."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...actor.generator_step import Script
from ...animation.interpolation import Series
from ...animation.program import Priority
from ...animation.timing import minimum_jerk
from ...geometry.transforms import inverse
from ...motion.in_hand_planner import uptake_angles
from ...motion.motion_request import MotionRequest
from ...motion.path_tracking import frame_at, seeds_of
from ...motion.uptake import Uptake
from ...support.failure import Code, Failure
from ..hand_behavior import ArmBehavior

_PEAK = 1.875  # a minimum-jerk stroke's top speed, over its mean
_FASTEST = np.radians(550)  # a second, of any joint of the arm


class WorkInHand(ArmBehavior):
    """Tilts the thing about its far end, which the support bears meanwhile, as the fingers take it to another grasp."""

    is_internal, replans = True, False
    uptake: Uptake
    lying: np.ndarray  # the thing's transform when it is flat
    is_back = False  # to the pinch

    def run(self) -> Script:
        arm, move = self.choose_arm(holding=True), self.uptake.move
        if (grip := arm.grip) is None:
            raise Failure(f"{arm} holds nothing", Code.NOT_HELD)
        state, wrists = self.actor.state().arms[arm.side], self.uptake.wrists(self.lying)
        request = MotionRequest.of(state).toward(grip.thing.box())
        angles = uptake_angles(request, self.uptake, self.lying, state.angles)
        steepest = _PEAK * np.abs(np.diff(angles, axis=0)).max() * (len(angles) - 1)  # as where the elbow swings round
        seconds = self.lasting(max(self.uptake.seconds, steepest / _FASTEST))
        fading = np.linspace(1, 0, len(wrists))[:, None, None] ** 4  # the fingers may have stopped a hair from the plan
        postures, held = move.postures + fading * (arm.posture - move.postures[0]), move.wrists.copy()
        wrists[0], held[0] = arm.wrist, inverse(grip.offset)

        def path(share: float) -> np.ndarray:
            grip.offset = inverse(frame_at(held, minimum_jerk(share)))
            return frame_at(wrists, minimum_jerk(share))

        grip.is_braced, grip.type = True, max(move.start.type, move.end.type, key=lambda kind: kind.strength)
        grip.taken_from, movement = self.lying, self.movement()
        movement.trace(request, path, seeds_of(angles), seconds)
        movement.start(Series(arm.hand.rows, Priority.ACTION, seconds, [arm.hand.angles(own) for own in postures]))
        yield movement
        if arm.grip is not grip:
            raise Failure(f"{grip.thing.name} slipped as the fingers worked on it", Code.NOT_HELD)
        grip.type, grip.is_braced = move.end.type, move.end.brace is not None
        grip.uptake = None if self.is_back else self.uptake
        arm.grasp = replace(move.end.live, wrist=inverse(grip.offset))
