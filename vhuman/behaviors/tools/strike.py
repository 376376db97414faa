"""Strike: bring a hammer or an axe down on something."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...animation.timing import minimum_jerk
from ...geometry.transforms import Y, rigid, rotation, transform_points
from ...motion.tool_path_planner import Leg, ToolPath, posed, touching, turns_with
from ...world.working_ends import face_of, spread_of
from .. import parameters
from ..parameters import Parameter, Required
from .tool_work import ToolWork, top_of

_SWING, _RAISED = np.radians(42), 0.06  # about the wrist, and metres by which that rises meanwhile
_FORCE = 25.0  # newtons that reach the hand: the head's own momentum does the rest


class Strike(ToolWork):
    """Strikes the top of an object with the face of a hammer, or the edge of an axe. The object does not give."""

    at = Required(parameters.thing, "The object to strike.")
    position = Parameter(parameters.vector, "The x and z of the blow. By default, the middle of the object.")
    times = Parameter(parameters.count, "By default 3.")

    leads_with_its_front = True

    def run(self) -> Script:
        tool, use = yield from self.tool()
        grasp = self.actor.state().arms[self.arm.side].held_grasp
        wide, spot = spread_of(tool.shape, use), top_of(self.at, self.position)
        way = use.front if use.front.any() else wide * np.sign(grasp.wrist[:3, :3] @ grasp.hand.directions[0] @ wide)
        point, shares = face_of(tool.shape, use, way), np.linspace(0, 1, 9)[:, None]

        def legs(turn: np.ndarray) -> list[Leg]:
            blow = posed(turn, point, touching(tool, turn, point, spot, self.at))
            wrist, back = (
                transform_points(blow, grasp.wrist[:3, 3]),
                rotation(_SWING * shares * np.cross(turn @ use.axis, Y)),
            )
            rising = rigid(back, wrist - back @ wrist + _RAISED * shares * Y) @ blow
            down, up = Leg(rising[::-1], 0.27, lambda t: minimum_jerk(t**2)), Leg(rising, 0.42)
            return [down, up] * (self.times or 3)

        turns = turns_with(use.axis, way, [(0, 0), (-8, 2), (8, 4)])
        yield from self.work(ToolPath(point, spot, turns, legs, _FORCE * Y), self.at)
