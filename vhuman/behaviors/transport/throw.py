"""Throw: send what a hand holds through the air to a target."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...actor.actor import Actor
from ...actor.generator_step import Script
from ...actor.steps import TICK, Pause, Until
from ...animation.interpolation import Keys
from ...geometry.solids import distances
from ...motion.actor_state import ArmState
from ...motion.path_tracking import Stroke
from ...motion.swing_sampling import FOLLOW_THROUGH, Swing
from ...motion.throw_planner import NEAR_ENOUGH, OPENING, opened, plan_throw
from ...support.errors import InputError
from ...world.objects import Thing
from ...world.vessels import is_upright, mouth_in_world, mouth_of
from ...world.world import solids_of
from .. import parameters
from ..hand.rest import Rest
from ..parameters import Parameter
from ..social.target import Aiming
from ..tools.tool_action import ToolAction

_AHEAD = np.radians(20)
_FLATTEST = 0.03  # metres: the rise that a level throw counts as having
_WATCHED = 0.3  # seconds after it should have arrived


class Throw(ToolAction, Aiming):
    """Turns to an object or a point, and throws what a hand holds at it, underarm or overarm, up to about four metres.

    It aims into a vessel. From the release on, the flight is PyBullet's; a throw that misses fails.
    """

    height_factor = Parameter(
        parameters.factor, "Times the height to which it would rise above the hand, from 0.1 to 10."
    )
    length_factor = Parameter(
        parameters.factor, "Times the way over the floor to the target, which it then passes or falls short of."
    )

    lets_go = True
    _missed = np.inf  # metres

    def check(self) -> None:
        super().check()
        if isinstance(self.at, Actor) or (self.at is not None and self.at is self.object):
            raise InputError(f"{self.at.name} cannot be thrown at. Name another object, or a position.", self.where)

    def aim(self) -> np.ndarray:
        if isinstance(self.at, Thing) and is_upright(self.at) and mouth_of(self.at.shape).depth:
            return mouth_in_world(self.at)
        return super().aim()

    def leaves_alone(self, thing: Thing) -> bool:
        return thing is self.at or super().leaves_alone(thing)

    def run(self) -> Script:
        thing = (yield from self.in_hand()).thing
        arm = self.arm
        if not arm.is_in:
            yield self.spawn(Rest, hand=arm.side)
        yield from self.facing(_AHEAD)
        stroke, swing, aim, target = self._plan(state := self.actor.state().arms[arm.side])
        yield self.move(stroke.approach)
        swinging = self.movement()
        tracing = swinging.trace(stroke.approach.request, swing.wrist_at, stroke.angles, swing.seconds)
        yield Until(lambda: tracing.elapsed > swing.release - TICK / 2, swinging)
        self.invariant, self.replans = partial(self._note_gap, thing, swing, aim, target), False
        arm.throw(swing.velocity)
        self.world.spare(thing, FOLLOW_THROUGH + 0.1)
        self.actor.arbiter.start(arm.shaping(Keys((0, 1), (arm.posture, opened(state))), OPENING))  # never halted
        yield swinging
        self.actor.look_at(lambda: thing.centre)
        yield Pause(max(swing.flight - FOLLOW_THROUGH, 0) + _WATCHED)
        self._miss = f"{thing.name} missed {target.name if target else 'the point'} by {100 * self._missed:.0f} cm"

    def unmet_goal(self) -> str | None:
        return self._miss if self._missed > NEAR_ENOUGH else None

    def _plan(self, arm: ArmState) -> tuple[Stroke, Swing, np.ndarray, Thing | None]:
        """With the point that it aims at, and the thing there."""
        aim, target, scaling = self.aim(), self.at if isinstance(self.at, Thing) else None, self.actor.style.throws
        stroke, swing = plan_throw(arm, aim, target)
        higher, farther = self.height_factor or scaling.height, self.length_factor or scaling.length
        if higher or farther:
            old, way = swing, (aim - swing.point) * [1, 0, 1]
            aim, target = (aim + (farther - 1) * way, None) if farther else (aim, target)
            stroke, swing = plan_throw(arm, aim, target, higher and higher * max(old.rise, _FLATTEST))
            scaling.outcomes.append(
                f"the throw of {arm.held.thing.name} rises {swing.rise:.2f} m "
                f"over {np.hypot(*(aim - swing.point)[::2]):.2f} m, "
                f"in place of {old.rise:.2f} m over {np.linalg.norm(way):.2f} m"
            )
        return stroke, swing, aim, target

    def _note_gap(self, thing: Thing, swing: Swing, aim: np.ndarray, target: Thing | None) -> None:
        """From the target, less the way that it goes in half a tick."""
        gap = float(np.linalg.norm(thing.centre - (aim if target is None else self.aim())))
        if target is not None:
            gap = min(gap, float(distances(solids_of([target]), thing.centre[None])[0, 0]))
        self._missed = min(self._missed, gap - thing.shape.radius - swing.speed * TICK / 2)
