"""Draw: take the point of a pen along lines."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ...actor.generator_step import Script
from ...animation.timing import evenly
from ...geometry.transforms import X, Y, Z, across
from ...motion.tool_path_planner import Leg, ToolPath, coming_and_going, posed, touching, turns_with
from .. import parameters
from ..parameters import Parameter, Required
from .tool_work import ToolWork, top_of

_FORCE = 1.5  # newtons
_SPEED, _STEP, _PEN_UP = 0.09, 0.004, 0.008  # metres a second, and metres
_CORNER = np.cos(np.radians(50))  # the pen stops at a sharper one


class Draw(ToolWork):
    """Writes or draws on a level surface: takes the point of a pen along lines, and lifts it between them.

    No ink is shown.
    """

    at = Required(parameters.support, "The object whose top is drawn on.", also=("on",))
    path = Required(
        parameters.polylines,
        "Metres to the right and away, as the character sees them, in pairs. A slash starts a new line.",
    )
    position = Parameter(
        parameters.vector, "The x and z of the path's 0 0. By default, the nearest part of the object."
    )

    def run(self) -> Script:
        tool, use = yield from self.tool()
        root, extent = self.actor.root_transform, float(np.abs(np.vstack(self.path)).max())
        spot = top_of(self.at, self.handy_spot(self.at, extent + 0.02) if self.position is None else self.position)
        is_near = np.linalg.norm((spot - root[:3, 3])[::2]) < self.actor.footing.hip_height
        away = root[:3, 2] if is_near else across(spot - root[:3, 3], Y)
        lines = [spot + own @ np.array([np.cross(away, Y), away]) for own in self.path]

        def legs(turn: np.ndarray) -> list[Leg]:
            found: list[Leg] = []
            for points in lines:
                level = touching(tool, turn, use.tip, points[0], self.at)[1]
                drawn = [_leg(turn, use.tip, part * (1 - Y) + level * Y) for part in _smooth_parts(points)]
                own = coming_and_going(use.tip, drawn, _PEN_UP)
                if found:
                    way = np.linspace(found[-1].transforms[-1], own[0].transforms[0], 4)
                    found.append(Leg(way, 0.2 + float(np.linalg.norm(way[-1] - way[0])) / (3 * _SPEED)))
                found += own
            return found

        side = X if abs(use.axis[0]) < 0.7 else Z
        turns = turns_with(use.axis, side, [(45, 1), (58, 0), (70, 2)], np.radians(np.arange(0, 360, 30)))
        yield from self.work(ToolPath(use.tip, spot, turns, legs, _FORCE * Y), self.at)


def _smooth_parts(points: np.ndarray) -> list[np.ndarray]:
    ways = np.diff(points, axis=0) / np.linalg.norm(np.diff(points, axis=0), axis=1, keepdims=True)
    corners = [0, *(1 + np.flatnonzero((ways[1:] * ways[:-1]).sum(1) < _CORNER)), len(ways)]
    return [points[start : end + 1] for start, end in pairwise(corners)]


def _leg(turn: np.ndarray, point: np.ndarray, points: np.ndarray) -> Leg:
    marks = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
    even = np.linspace(0, marks[-1], 3 + int(marks[-1] / _STEP))
    spots = np.column_stack([np.interp(even, marks, column) for column in points.T])
    return Leg(posed(turn, point, spots), 0.15 + float(marks[-1]) / _SPEED, evenly)
