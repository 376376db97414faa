"""Cut: draw a blade to and fro across something."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...geometry.transforms import Y, across
from ...motion.tool_path_planner import Leg, ToolPath, coming_and_going, posed, touching, turns_with
from ...world.working_ends import head_of, spread_of
from .. import parameters
from ..parameters import Parameter, Required
from .tool_work import ToolWork, top_of

_FORCE = 15.0  # newtons
_SAWING = 0.22  # the share of the blade's length, each way


class Cut(ToolWork):
    """Draws the edge of a knife or a saw to and fro across the top of an object. The object is not divided."""

    at = Required(parameters.thing, "The object to cut.")
    position = Parameter(parameters.vector, "The x and z of the cut. By default, the middle of the object.")
    times = Parameter(parameters.count, "Strokes each way. By default 3.")

    leads_with_its_front = True

    def run(self) -> Script:
        tool, use = yield from self.tool()
        grasp, blade = self.actor.state().arms[self.arm.side].held_grasp, head_of(tool.shape, use)[0]
        wide, spot, along = spread_of(tool.shape, use), top_of(self.at, self.position), blade @ use.axis
        way = use.front if use.front.any() else wide * np.sign(grasp.wrist[:3, :3] @ grasp.hand.directions[0] @ wide)
        middle = blade[np.abs(along - (along.min() + along.max()) / 2) < 0.01]
        point, reach = middle[(middle @ way).argmax()], min(_SAWING * float(np.ptp(along)), 0.05)

        def legs(turn: np.ndarray) -> list[Leg]:
            spots = spot + np.outer(np.linspace(-reach, reach, 5), across(turn @ use.axis, Y))
            drawn = posed(turn, point, np.array([touching(tool, turn, point, own, self.at) for own in spots]))
            return coming_and_going(point, [Leg(drawn, 0.33), Leg(drawn[::-1], 0.33)] * (self.times or 3))

        turns = turns_with(use.axis, way, [(0, 1), (8, 0), (18, 3)])
        yield from self.work(ToolPath(point, spot, turns, legs, _FORCE * Y), self.at)
