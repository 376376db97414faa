"""Wipe: take a sponge, a brush or a broom to and fro over a surface."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ...actor.generator_step import Script
from ...geometry.transforms import Y, rotation
from ...motion.tool_path_planner import Leg, ToolPath, coming_and_going, line, posed, touching, turns_with
from ...world.working_ends import face_of, spread_of
from .. import parameters
from ..parameters import Parameter, Required
from .tool_work import ToolWork, top_of

_FORCE = 4.0  # newtons
_ADVANCE = 0.025  # metres toward the body, with each stroke


class Wipe(ToolWork):
    """Takes a sponge or a cloth, or the head of a brush or a broom, from side to side over a level surface."""

    at = Required(parameters.support, "The object whose top is wiped, or floor.", also=("on",))
    position = Parameter(parameters.vector, "The x and z of the patch. By default, the nearest part of the object.")
    width = Parameter(parameters.distance, "Metres from side to side. By default 0.2.")
    times = Parameter(parameters.count, "Strokes each way. By default 2.")

    needs_a_handle = False

    def run(self) -> Script:
        tool, use = yield from self.tool()
        width, strokes, view = self.width or 0.2, 2 * (self.times or 2), self.actor.root_transform[:3, :3]
        spot = top_of(self.at, self.handy_spot(self.at, width / 2 + 0.03) if self.position is None else self.position)
        if use.grip not in ("fist", "pen"):
            flat = self._grip().taken_from[:3, :3]
            point = tool.shape.centre - (tool.shape.centre @ flat[1] - (tool.shape.extremes @ flat[1]).min()) * flat[1]
            turns = [(rotation(heading * Y) @ flat, 0.0) for heading in np.radians(np.arange(0, 360, 20))]
        elif use.front.any():
            point, turns = (
                face_of(tool.shape, use, use.front),
                turns_with(use.axis, use.front, [(3, 0), (15, 2), (30, 5)]),
            )
        else:
            flat = np.cross(use.axis, spread_of(tool.shape, use))
            point, turns = use.tip, turns_with(use.axis, flat, [(35, 2), (50, 0), (65, 1)], (0, np.pi))

        def legs(turn: np.ndarray) -> list[Leg]:
            offsets = [
                ((-1) ** k * width / 2, 0, _ADVANCE * (strokes / 2 - k) * min(1, 4 / strokes))
                for k in range(strokes + 1)
            ]
            ends = [touching(tool, turn, point, spot + view @ offset, self.at) for offset in offsets]
            return coming_and_going(
                point, [Leg(posed(turn, point, line(a, b)), 0.3 + width) for a, b in pairwise(ends)]
            )

        yield from self.work(ToolPath(point, spot, turns, legs, _FORCE * Y), self.at)
