"""LookAt: turn the eyes and the head to something."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import Pause
from .. import parameters
from ..parameters import Parameter
from .target import Aiming

_EASY = np.radians(80)


class LookAt(Aiming):
    """Looks at an object, a point, or a character's eyes, and turns the body if that is behind it.

    The gaze follows its target, and stays on it until another behavior has something to look at.
    """

    duration = Parameter(parameters.seconds, "Seconds until the plan goes on. By default 1.")

    follows = True

    def run(self) -> Script:
        yield from self.facing(_EASY)
        self.actor.gaze.intensify()
        yield Pause(1.0 if self.duration is None else self.duration)
