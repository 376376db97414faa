"""Gesture: wave, bow or shrug, in a style."""

from __future__ import annotations

from functools import partial

from ...actor.generator_step import Script
from ...actor.steps import Until
from ...animation.gestures import STYLE
from ...animation.playback import Playback
from ...animation.program import Priority
from ...motion.gestures.library import find_gesture, gestures_in
from ...motion.gestures.planner import GestureRequest, plan_gesture
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter, Required


class Gesture(Behavior):
    """Makes [a gesture](pen.md) with the bones that it needs. An arm that holds something, or is busy, stays out of it.

    Where there is little room it draws its elbows in, or bends less; with none, it fails beforehand.
    """

    symbol = Required(parameters.text, "Its letter or its name, such as w or wave.", also=("name",))
    size = Parameter(parameters.share, "From 0 to 1, as are the next three. By default 0.5.")
    speed = Parameter(parameters.share, "1 is the fastest.")
    emphasis = Parameter(parameters.share, "How much of the body joins in.")
    direction = Parameter(parameters.share, "0 is to the character's left, and 1 to its right.")
    hand = Parameter(parameters.side, "For a one-handed gesture. By default its own, or else the free one.")
    library = Parameter(parameters.text, "A file of your own gestures.")

    def check(self) -> None:
        entry = find_gesture(self.symbol, gestures_in(self.library.path if self.library else None))
        self._prototypes = entry.prototypes(self.actor.anatomy, self.actor.simulation.read_clip)

    def run(self) -> Script:
        actor, style = self.actor, [self.arguments.get(name, 0.5) for name in STYLE]
        seconds, has_the_hips = self.end and self.lasting(0), actor.can_move and not actor.is_shifting
        plan = plan_gesture(actor.state(), GestureRequest(self._prototypes, style, self.hand, seconds, has_the_hips))
        for side, rows in plan.arms.items():
            actor.arbiter.release(rows)
            if (arm := actor.arms[side]).motion is not None:
                actor.arbiter.stop(arm.motion)
            arm.motion = arm.grasp = arm.pursuit = None
        playback, movement = Playback(plan.poses, plan.scope, Priority.ACTION), self.movement()
        playback.limited, playback.keeps, playback.title = True, False, f"Gesture, {self._prototypes.name}"
        actor.arbiter.start(playback)
        actor.announce(plan.trajectory)
        movement.watched, movement.on_halt = [playback], partial(actor.arbiter.stop, playback)
        yield Until(lambda: playback.finished)
        movement.stop()
