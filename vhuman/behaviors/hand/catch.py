"""Catch: take a thing out of the air."""

from __future__ import annotations

from collections.abc import Generator

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import TICK
from ...animation.interpolation import Keys
from ...animation.program import Priority
from ...geometry.transforms import Y, inverse, rigid, transform_points, unit
from ...motion.catch_planner import Flight, plan_catch
from ...motion.grasp_planner import plan_reach
from ...motion.motion_request import MotionRequest
from ...motion.path_tracking import Stroke, angles_along
from ...support.failure import Code, Failure
from ...support.gravity import GRAVITY
from .. import parameters
from ..hand_behavior import ArmBehavior
from ..parameters import Parameter, Required

_PATIENCE = 10.0  # seconds
_READY = np.array([0.15, 1.18, 0.38])  # hip heights to the hand's side, up and ahead
_MISS = 0.015  # metres by which the thing may be off the hand's mark: a fraction of its way in a tick
_SNAP = 2  # ticks in which the fingers end their closing, while the palm stops the thing
_GIVE = 0.06, 0.25  # metres and seconds, for which the hand goes along with it


class Catch(ArmBehavior):
    """Holds a hand ready, and catches an object that is thrown or falls within reach, with the feet where they are."""

    object = Required(parameters.thing, "The object to catch.")
    patience = Parameter(parameters.seconds, f"Seconds to wait for it to fly. By default {_PATIENCE:g}.")

    no_end, replans, purpose = "ends when the object arrives. Leave out the end.", False, "take"

    def run(self) -> Script:
        actor, thing = self.actor, self.object
        state = (
            self.free_arms(thing.centre)[0]
            if self.hand
            else max(self.free_arms(thing.centre), key=lambda arm: arm.side)
        )
        arm, bulk = self.use(state.side), actor.anatomy.bulk
        actor.look_at(lambda: thing.centre)
        ready = transform_points(actor.root_transform, bulk.spot(_READY * [1 if arm.side == "l" else -1, 1, 1]))
        waiting = self.move(plan_reach(state, ready, None))
        flight = yield from self._watch()
        state = actor.state().arms[arm.side]
        plan, seconds = plan_catch([state], state.world[thing], flight, TICK)
        waiting.discard()
        grasp, due = plan.grasp.live, actor.simulation.time + seconds
        self.world.spare(thing, seconds + TICK)
        reaching, whole = self.movement(), seconds + _SNAP * TICK
        reaching.travel(plan.motion, seconds - 2 * TICK, fingers=Priority.AIDING).is_over = True  # the next takes over
        fingers = Keys(
            (0, 0.7 * seconds / whole, (seconds - TICK) / whole, 1), (arm.posture, grasp.wide, grasp.wide, grasp.closed)
        )
        self.movement().shape(arm, fingers, whole)
        while actor.simulation.time < due - TICK / 2:
            yield None
        if (
            off := float(np.linalg.norm((grasp.wrist_in_world - arm.wrist)[:3, 3]))
        ) > _MISS or thing.holder is not None:
            raise Failure(f"{thing.name} missed {arm} by {100 * off:.0f} cm", Code.TARGET_MOVED)
        grip = arm.grip_on(thing, grasp.type, grasp.contacts)
        arm.grasp, grip.offset, grip.lapses = grasp, inverse(grasp.wrist), -_SNAP - 1
        request, way = (
            MotionRequest.of(actor.state().arms[arm.side]),
            unit(flight.velocity + flight.acceleration * seconds),
        )
        wrists = rigid(position=np.outer(np.linspace(0, _GIVE[0], 4), way)) @ arm.wrist
        angles = angles_along(request, wrists, request.angles)
        yield self.movement().stroke(Stroke(plan.motion, wrists, angles), _GIVE[1])
        if arm.grip is grip:
            self.notes.grasps.append(arm.taken(thing, grasp.type, None))

    def unmet_goal(self) -> str | None:
        return None if self.object.holder is self.arm else f"{self.object.name} bounced out of {self.arm}"

    def _watch(self) -> Generator[None, None, Flight]:
        """Until it has been falling freely for three ticks."""
        simulation, thing, centres = self.actor.simulation, self.object, list[np.ndarray]()
        deadline = simulation.time + (_PATIENCE if self.patience is None else self.patience)
        while simulation.time <= deadline:
            centres = [*centres[-2:], thing.centre] if self.world.is_moving(thing) else []
            if len(centres) == 3:
                flight = Flight.through(np.array(centres), TICK)
                if np.linalg.norm(flight.acceleration + GRAVITY * Y) < 0.15 * GRAVITY:
                    return flight
            yield None
        raise Failure(f"{thing.name} was not thrown", Code.TIMEOUT)
