"""Pour: tip what a hand holds over a vessel."""

from __future__ import annotations

from collections.abc import Generator
from functools import partial

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import Pause, Step, Until
from ...geometry.transforms import Y, transform_points
from ...grasping.grasp import Grasp
from ...motion.actor_state import ArmState
from ...motion.goal_poses import UNSUITABLE
from ...motion.path_tracking import Stroke
from ...motion.pour_planner import ABOVE, handy_mouth, plan_pour, pouring_cost
from ...motion.tilt_sampling import covers_mouth, lips_of
from ...support.errors import InputError
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ...world.vessels import is_upright, lid_on, mouth_in_world, mouth_of
from .. import parameters
from ..parameters import Parameter, Required
from ..transport.move import Move
from .tool_action import ToolAction

_STIRRED = 0.015  # metres that the vessel may move
_MOST_TRIES = 3


class Pour(ToolAction):
    """Brings the lip of what a hand holds over a vessel's mouth, tips it, and rights it again.

    The vessel may stand, or be in the other hand or in somebody else's. No liquid is shown, but loose things fall out.
    """

    into = Required(parameters.thing, "The vessel.")
    duration = Parameter(parameters.seconds, "Seconds at the full tilt. By default 1.")
    tilt = Parameter(parameters.tilt, "Degrees, from 30 to 150. By default 100, or 75 for something wide open.")

    def check(self) -> None:
        if self.into is self.object:
            raise InputError("Pour needs another object to pour into. Name it as into.", self.where)

    def leaves_alone(self, thing: Thing) -> bool:
        return thing is self.into or super().leaves_alone(thing)

    def lifts_on_its_way(self) -> bool:
        return self.is_far(self.into)

    def grasp_cost(self, arm: ArmState, grasp: Grasp) -> float:
        return UNSUITABLE * covers_mouth(grasp) if grasp.thing == self.into else pouring_cost(arm, grasp, self.tilt)

    def run(self) -> Script:
        vessel = self.into
        if not mouth_of(vessel.shape).depth:
            raise Failure(f"{vessel.name} has no mouth to pour into", Code.UNSUITABLE)
        for closed in filter(None, (self.object, vessel)):
            self._refuse_a_lid(closed)
        thing = (yield from self.in_hand()).thing
        self._refuse_a_lid(thing)
        stroke, mouth = yield from self._bring_over(vessel)
        yield self.movement().stroke(stroke, self.lasting(1.1))
        yield Until(partial(self._has_left, mouth), Pause(1.0 if self.duration is None else self.duration))
        has_left, lips = self._has_left(mouth), transform_points(thing.transform, lips_of(thing))
        self._spilt = (
            np.linalg.norm((lips - mouth_in_world(vessel))[:, ::2], axis=1).min() - mouth_of(vessel.shape).radius
        )
        yield self.movement().stroke(stroke, self.lasting(0.85), order=-1)
        thing.is_filled, vessel.is_filled = False, vessel.is_filled or not has_left
        if has_left:
            raise Failure(f"{vessel.name} was taken from under {thing.name}", Code.TARGET_MOVED)

    def unmet_goal(self) -> str | None:
        return f"the lip was {100 * self._spilt:.0f} cm off the mouth of {self.into.name}" if self._spilt > 0 else None

    def _bring_over(self, vessel: Thing) -> Generator[Step, None, tuple[Stroke, np.ndarray]]:
        """Returns the stroke that tips the thing, and where the vessel's mouth is for that."""
        actor, arm = self.actor, self.arm
        if is_own := arm.other.grip is not None and arm.other.grip.thing is vessel:
            handy = handy_mouth(actor.state().arms[arm.side], actor.footing.pelvis_offset, inward=True)
            yield self.spawn(Move, hand=arm.other.side, position=handy, walk=False)

        def attempt(arms: list[ArmState]) -> Stroke:
            return plan_pour(arms[0], vessel, self.tilt)

        for _ in range(_MOST_TRIES):
            if not is_upright(vessel):
                raise Failure(f"{vessel.name} is not upright", Code.NO_PLACE)
            actor.look_at(lambda: mouth_in_world(vessel))
            if is_own:
                stroke = attempt(actor.arm_states(arm.side))
            else:
                stroke = yield from self.approach(arm.side, mouth_in_world(vessel) + 2 * ABOVE * Y, attempt, vessel)
            mouth = mouth_in_world(vessel)
            actor.look_at(lambda: mouth_in_world(vessel))
            yield self.move(stroke.approach)
            if not self._has_left(mouth):
                return stroke, mouth
        raise Failure(f"{vessel.name} does not stay where it is", Code.TARGET_MOVED)

    def _refuse_a_lid(self, vessel: Thing) -> None:
        if (lid := lid_on(vessel, self.world.near(mouth_in_world(vessel)[None], 0.01, but=vessel))) is not None:
            raise Failure(f"{lid.name} is on {vessel.name}. Unscrew it, or take it off, first", Code.UNSUITABLE)

    def _has_left(self, mouth: np.ndarray) -> bool:
        return bool(np.linalg.norm(mouth_in_world(self.into) - mouth) > _STIRRED)
