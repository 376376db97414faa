"""Lift: raise what a hand holds."""

from __future__ import annotations

from contextlib import suppress
from itertools import product

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...geometry.transforms import Y, across, moved, rigid
from ...motion.goal_poses import Ends, easiest_first, turned_about
from ...motion.motion_request import MotionRequest, steady
from ...world.objects import Thing
from .. import parameters
from ..hand.rest import Rest
from ..parameters import Parameter
from .carry import Aim, Carry

_HEIGHT, _LEAST_HEIGHT = 0.15, 0.11
_DRAWS = (0.0, 0.04, 0.08, 0.12, 0.17)  # metres toward the body; a person draws a thing in while lifting it
_PUSHES = ((-0.06, 10.0), (-0.12, 14.0))  # and away from it, with their costs, for when the body is in the way
_TURNS = ((0.0, 0.0), (-0.45, 3.0), (0.45, 3.0))  # radians about the upright, and their costs


class Lift(Carry):
    """Raises what a hand holds, keeping it level, and draws it in a little where that is easier on the arm.

    From a crouch, it then stands up. From tiptoe, it lowers its heels.
    """

    suits_both_hands = True

    height = Parameter(parameters.distance, f"Metres. By default {_HEIGHT}, or {_LEAST_HEIGHT} if that is a strain.")

    _has_risen = False

    def start(self) -> None:
        if self.programs or self._has_risen:
            return
        grip = self.held()
        is_up = grip.thing.transform[1, 3] - grip.taken_from[1, 3] > 0.9 * _LEAST_HEIGHT
        if not (is_up and self._rises and self.actor.footing.sink[1] < 0):  # else there is only standing up left to do
            self.carry("up that far")

    def update(self, dt: float) -> bool:
        done = not self.programs or super().update(dt)
        if done and self._rises and not self._has_risen:
            self._journeys, self._end, self._has_risen = None, None, True
            if self.actor.footing.sink[1] < 0:
                self.first(self.spawn(Rest, both=True))
            else:
                self._lower_heels()
            return False
        return done

    def _lower_heels(self) -> None:
        """With the load kept up. It stays on tiptoe if that cannot be done."""
        arm, wrist = self.arm, self.arm.wrist
        inward = across(self.actor.base[:3, 3] - wrist[:3, 3], Y)
        wrists = [(rigid(position=draw * inward) @ wrist, (draw / 0.09) ** 2) for draw in _DRAWS]
        with self.actor.imagining(self.actor.spot, np.zeros(3)):
            request, route = MotionRequest.now(arm).toward(wrist[None, :3, 3]), None
            for _, angles in easiest_first(arm, wrists, arm.angles):
                with suppress(Failure):
                    route = route or request.route(angles, steady(arm.posture))
        if route is not None:
            self.travel(request, route, self.lasting(route.duration))

    @property
    def _rises(self) -> bool:
        return bool(self.actor.footing.sink.any() and self.actor.can_move and not self.arm.other.is_busy)

    def aim(self) -> Aim:
        return Aim((Lift, self.height), [])

    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        shoulder = moved(arm.actor.base, arm.actor.skeleton.positions[arm.actor.skeleton.index[f"{arm.side}_shoulder"]])
        inward = across(shoulder - moved(start, thing.shape.centre), Y)
        rises = [(self.height, 0.0)] if self.height else [(_HEIGHT, 0.0), (_LEAST_HEIGHT, 6.0)]
        centre = moved(start, thing.shape.centre)
        draws = [*((draw, (draw / 0.09) ** 2) for draw in _DRAWS), *_PUSHES]
        return [
            (rigid(position=rise * Y + draw * inward) @ turned_about(start, centre, turn), a + b + c)
            for (rise, a), (draw, b), (turn, c) in product(rises, draws, _TURNS)
        ]
