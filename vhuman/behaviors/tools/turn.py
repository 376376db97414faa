"""Turn: twist a screwdriver or a key on something."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...actor.generator_step import Script
from ...geometry.solids import distances
from ...geometry.transforms import X, Y, Z, across, rotation, transform_points, unit
from ...motion.tool_path_planner import Leg, ToolPath, line, posed, turns_with
from ...world.ports.affordance import Affordance
from ...world.working_ends import bit_of
from ...world.world import solids_of
from .. import parameters
from ..parameters import Parameter, Required
from .tool_work import ToolWork, top_of

_FORCE = 6.0  # newtons
_TWIST = np.radians(60)  # as far as the forearm goes at once
_OFF, _HAIR = 0.006, 0.0006  # metres by which the bit comes off for the hand to go back, and at which it stops


class Turn(ToolWork):
    """Sets the point of a screwdriver or a key on an object, and twists it. The object stays as it is.

    For more than 60°, it draws back, takes the hand round, and sets it on again.
    """

    at = Required(parameters.thing, "The screw or the lock.")
    direction = Parameter(parameters.direction, "The way that the tool points, in the world. By default, down.")
    angle = Parameter(parameters.twist, "Degrees, clockwise as the tool points. By default 90.")

    needs_a_handle = False

    def grip_for(self, use: Affordance) -> Affordance:
        """A fist cannot point a tool straight down."""
        is_down = self.direction is None or self.direction[1] < -0.7
        return replace(use, grip="pen") if is_down and use.grip == "fist" else use

    def run(self) -> Script:
        tool, use = yield from self.tool()
        point, axis = bit_of(tool.shape, use, self.actor.state().arms[self.arm.side].held_grasp.contacts.points.mean(0))
        way, whole = -Y if self.direction is None else self.direction, self.angle or np.pi / 2
        count = math.ceil(abs(whole) / _TWIST - 1e-6)
        twists = rotation(np.linspace(-0.5, 0.5, 7)[:, None] * whole / count * way)
        spot = top_of(self.at) if self.direction is None else self.at.centre - self.at.shape.radius * way
        target = solids_of([self.at])

        def legs(turn: np.ndarray) -> list[Leg]:
            tip = spot - 0.02 * way
            for _ in range(12):
                points = transform_points(
                    posed(twists[:, None] @ turn, point, tip), np.vstack([tool.shape.extremes, point])
                )
                tip = tip + (distances(target, points.reshape(-1, 3)).min() - _HAIR) * way
            on, off = posed(twists @ turn, point, tip), posed(twists @ turn, point, tip - _OFF * way)
            setting, leaving = Leg(line(off[0], on[0]), 0.18), Leg(line(on[-1], off[-1]), 0.15)
            return ([setting, Leg(on, 0.55), leaving, Leg(off[::-1], 0.4)] * count)[:-1]

        side = X if abs(axis[0]) < 0.7 else Z
        aimed = rotation(unit(np.cross(-Y, way) + 1e-9 * X) * np.arccos(np.clip(-way[1], -1, 1)))
        turns = [(aimed @ turn, cost) for turn, cost in turns_with(axis, across(side, axis), [(90, 0)])]
        yield from self.work(ToolPath(point, spot, turns, legs, -_FORCE * way), self.at)
