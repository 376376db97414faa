"""Press: push a button with a fingertip."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...actor.steps import Pause
from ...geometry.transforms import Y
from ...motion.fingertip_planner import plan_push
from .. import parameters
from ..approach import SEVERAL_MOVEMENTS, Approaching
from ..parameters import Parameter, Required

_PRESSED = 0.8  # of a button's stroke


class Press(Approaching):
    """Pushes a button with the tip of a free hand's index finger, and draws the finger back.

    A part on a slider travels to the open end of its range, and springs back. Any other object is touched in the
    middle of its broadest free side.
    """

    object = Required(parameters.button, "The button, or a whole that has one part on a slider.")
    duration = Parameter(parameters.seconds, "Seconds for which it is held down. By default 0.2.")
    no_end = SEVERAL_MOVEMENTS

    def run(self) -> Script:
        button, point = self.object, self.object.centre
        sides = "".join(arm.side for arm in self.free_arms(point))
        self.actor.look_at(lambda: button.centre)
        push = yield from self.approach(sides, point + 0.03 * Y, lambda arms: plan_push(arms[0], button), button)
        self.actor.look_at(lambda: button.centre)
        yield self.move(push.approach)
        yield self.movement().push(push, self.lasting(0.4))
        self._travel = 1.0 if push.slider is None else push.slider.opening
        yield Pause(0.2 if self.duration is None else self.duration)
        yield self.movement().push(push, self.lasting(0.35), order=-1)

    def unmet_goal(self) -> str | None:
        return f"{self.object.name} went in by only {self._travel:.0%}" if self._travel < _PRESSED else None
