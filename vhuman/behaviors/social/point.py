"""Point: hold out the index finger toward something."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import Pause
from ...geometry.transforms import unit
from ...motion.fingertip_planner import plan_pointing
from ...world.objects import Thing
from .. import parameters
from ..parameters import Parameter
from .target import Aiming

_EASY = np.radians(65)
_ASTRAY = np.cos(np.radians(4))
_GLANCE = 0.25  # seconds
_LARGEST = 0.15  # metres: the most of a target's radius that the fingertip keeps off


class Point(Aiming):
    """Points a free hand's index finger at an object, a character or a point, and aims again if that moves.

    It turns the body if it has to. The arm stays out until a Rest.
    """

    duration = Parameter(parameters.seconds, "Seconds for which it points. By default 1.")

    follows = True

    def run(self) -> Script:
        yield from self.facing(_EASY)
        arm, left = self.use(self.free_arms(self.aim())[0].side), 1.0 if self.duration is None else self.duration
        size = min(self.at.shape.radius, _LARGEST) if isinstance(self.at, Thing) else _LARGEST * (self.at is not None)
        aimed, name = np.zeros(3), self.at.name if self.at else "that"
        while True:
            if unit((target := self.aim()) - arm.wrist[:3, 3]) @ aimed < _ASTRAY:
                yield (movement := self.move(plan_pointing(self.actor.state().arms[arm.side], target, size, name)))
                left, aimed = left - movement.programs[0].duration * aimed.any(), unit(target - arm.wrist[:3, 3])
            if left <= 0:
                return
            yield Pause(min(left, _GLANCE))
            left -= _GLANCE
