"""Stir: take a spoon round in a vessel."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...animation.timing import evenly
from ...geometry.transforms import X, Y, Z
from ...motion.tool_path_planner import Leg, ToolPath, coming_and_going, posed, turns_with
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ...world.vessels import is_upright, mouth_in_world, mouth_of
from ...world.working_ends import head_of, spread_of
from .. import parameters
from ..parameters import Parameter, Required
from .tool_work import ToolWork

_ROUND = 0.65  # seconds
_DEEPEST, _OFF_THE_BOTTOM = 0.05, 0.012  # metres


class Stir(ToolWork):
    """Dips the working end of a spoon or a stick into a vessel, and takes it round without touching the wall."""

    into = Required(parameters.thing, "The vessel.", also=("in",))
    times = Parameter(parameters.count, "Rounds. By default 3.")

    def run(self) -> Script:
        refuse_a_closed(self.into)
        tool, use = yield from self.tool()
        mouth, wide, rounds = mouth_of(self.into.shape), spread_of(tool.shape, use), self.times or 3
        depth = min(mouth.depth - _OFF_THE_BOTTOM, _DEEPEST)
        radius = max(0.45 * (mouth.radius - float(np.ptp(head_of(tool.shape, use)[0] @ wide)) / 2), 0.003)
        spot, angles = (
            mouth_in_world(self.into) - depth * Y,
            np.linspace(0, 2 * np.pi * rounds, 12 * rounds + 1)[:, None],
        )

        def legs(turn: np.ndarray) -> list[Leg]:
            leaning = (
                0.25 * depth * (turn @ use.axis) * (1 - Y)
            )  # so that the handle passes through the middle of the mouth
            circle = spot + leaning + radius * (np.cos(angles) * X + np.sin(angles) * Z)
            return coming_and_going(
                use.tip, [Leg(posed(turn, use.tip, circle), _ROUND * (rounds + 0.5), evenly)], depth + 0.02
            )

        turns = turns_with(use.axis, wide, [(55, 3), (67, 0), (80, 0)], np.radians(np.arange(0, 360, 30)))
        yield from self.work(ToolPath(use.tip, spot, turns, legs, X), self.into, touches=False)


def refuse_a_closed(vessel: Thing) -> None:
    if not (mouth_of(vessel.shape).depth > _OFF_THE_BOTTOM and is_upright(vessel)):
        raise Failure(f"{vessel.name} is not open at the top", Code.UNSUITABLE)
