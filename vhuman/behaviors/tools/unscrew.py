"""Unscrew: twist a cap or a lid off, while the other hand holds what it is on."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...actor.generator_step import Script
from ...geometry.transforms import Y, rigid
from ...motion.slide_planner import plan_twist
from ...motion.tilt_sampling import over_the_mouth
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ...world.ports.port import Port
from .. import parameters
from ..approach import SEVERAL_MOVEMENTS, Approaching
from ..hand.fetch import fetch
from ..hand.release import Release
from ..hand.rest import Rest
from ..hand.slide import Slide
from ..parameters import Parameter, Required
from ..transport.lift import Lift

_BELOW_A_CAP = 0.07  # metres that the holding hand leaves free


class Unscrew(Approaching):
    """One hand holds a bottle or a jar where it stands. The other twists its cap, takes that off, and keeps it."""

    object = Required(parameters.thing, "The cap: an object of its own, which sits on the bottle.")
    times = Parameter(parameters.count, "Twists. By default 2.")

    constrains_grasp, no_end, purpose = True, SEVERAL_MOVEMENTS, "move"

    def keep_off(self, thing: Thing) -> list[Port]:
        if thing == self.object:
            return []
        mouth = over_the_mouth(thing)
        return [
            Port("neck", "cylinder", rigid(position=-_BELOW_A_CAP / 2 * Y) @ mouth.frame, mouth.half + _BELOW_A_CAP / 2)
        ]

    def leaves_alone(self, thing: Thing) -> bool:
        return False

    def run(self) -> Script:
        cap, side = self.object, self.hand or "r"
        bottle, other = self.world.support_of(cap, cap.transform), "l" if side == "r" else "r"
        if bottle.holder is not None or cap.holder is not None:
            raise Failure(f"{cap.name} can only be unscrewed from something that stands", Code.UNSUITABLE)
        if not bottle.fixed:
            yield from fetch(self, bottle, [self], lifts=False, hand=other, walk=self.walk)
        known = {"thing": cap, "sides": side, "walk": False if not bottle.fixed else self.walk, "tempo": self.tempo}
        yield self.spawn(
            Slide, planner=partial(plan_twist, angle=np.radians(50)), times=self.times or 2, lets_go=False, **known
        )
        if (grip := self.actor.arms[side].grip) is not None:
            grip.is_braced = False
        yield self.spawn(Lift, hand=side, height=0.06)
        if not bottle.fixed:
            yield self.spawn(Release, hand=other)
            yield self.spawn(Rest, hand=other)
        self.use(side)

    def unmet_goal(self) -> str | None:
        return None if self.object.holder is self.arm else f"{self.object.name} is not in {self.arm}"
