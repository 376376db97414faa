"""Eat: scoop from a dish with a spoon, and bring that to the lips."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...animation.interpolation import Interpolation, Keys
from ...animation.program import Priority
from ...body.face_landmarks import face_of
from ...body.hanim import kind
from ...body.skeleton import SHIFT
from ...geometry.transforms import Y, across, rotation, transform_points
from ...motion.tool_path_planner import Leg, ToolPath, line, posed, turns_with
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ...world.ports.affordance import Affordance
from ...world.vessels import mouth_in_world, mouth_of
from .. import parameters
from ..parameters import Parameter, Required
from .stir import refuse_a_closed
from .tool_work import ToolWork

_DIPS = [(40, 0.0), (52, 2.0), (65, 5.0)]  # degrees, and their costs
_LOOKING_UP = 0.45  # seconds in which the head comes to rest, and the spoon drips
_LEVEL = np.radians(8)
_BEFORE_THE_LIPS, _AT_THE_LIPS = 0.006, 0.025  # metres: where the tip goes, and how near it must get


class Eat(ToolWork):
    """Scoops from a dish with a spoon, raises that level to the lips, and does so again. No food is shown."""

    dish = Required(parameters.thing, "The bowl or the cup.", also=("from",))
    times = Parameter(parameters.count, "Spoonfuls. By default 1.")

    leads_with_its_front = True
    _short = 0.0

    def run(self) -> Script:
        refuse_a_closed(self.dish)
        tool, use = yield from self.tool()
        if not (hollow := use.front).any() or use.grip != "pen":
            raise Failure(f"{tool.name} has no bowl to scoop with", Code.UNSUITABLE)
        for _ in range(self.times or 1):
            yield from self.work(self._scooping(use, hollow), self.dish, touches=False)
            yield from self._to_the_lips(tool, use, hollow)

    def unmet_goal(self) -> str | None:
        return f"the spoon stayed {100 * self._short:.0f} cm from the lips" if self._short > _AT_THE_LIPS else None

    def _scooping(self, use: Affordance, hollow: np.ndarray) -> ToolPath:
        mouth, shares = mouth_of(self.dish.shape), np.linspace(0, 1, 9)[:, None]
        depth = min(0.5 * mouth.depth, 0.028)
        spot = mouth_in_world(self.dish) - depth * Y

        def legs(turn: np.ndarray) -> list[Leg]:
            way = turn @ use.axis
            ahead, dip = across(way, Y), -np.arcsin(way[1])
            start = spot - 0.3 * mouth.radius * ahead
            levelling = rotation(shares**2 * (dip - _LEVEL) * np.cross(ahead, Y)) @ turn
            rising = start + 0.3 * mouth.radius * np.sin(np.pi / 2 * shares) * ahead + (depth + 0.05) * shares**1.4 * Y
            dipping = posed(turn, use.tip, line(start - (depth + 0.02) / -way[1] * way, start))
            return [Leg(dipping, 0.45), Leg(posed(levelling, use.tip, rising), 0.75)]

        return ToolPath(use.tip, spot, turns_with(use.axis, -hollow, _DIPS, (0, -0.25, 0.25)), legs, Y)

    def _to_the_lips(self, tool: Thing, use: Affordance, hollow: np.ndarray) -> Script:
        actor, face = self.actor, face_of(self.actor.anatomy.figure)
        actor.look_at(None)
        neck, limb = (
            np.flatnonzero([kind(name) == "neck" for name in actor.skeleton.names]),
            actor.anatomy.limbs[self.arm.side],
        )
        rows, looking_up = np.r_[neck, np.unique(limb.chain.joints[limb.trunk]), SHIFT], self.movement()
        level = actor.pose[rows] * (np.arange(len(rows)) >= len(neck))[:, None]  # the trunk stays as it leans
        looking_up.start(Interpolation(rows, Priority.ACTION, _LOOKING_UP, Keys((0, 1), (actor.pose[rows], level))))
        yield looking_up
        head = actor.frames[face.joint]
        lips, ahead = transform_points(head, face.lips), head[:3, 2].copy()
        spot = lips + _BEFORE_THE_LIPS * ahead

        def legs(turn: np.ndarray) -> list[Leg]:
            going = posed(turn, use.tip, line(spot + 0.05 * ahead, spot))
            return [Leg(going, 0.35), Leg(going[[-1, -1]], 0.3), Leg(going[::-1], 0.35)]

        turns = turns_with(use.axis, -hollow, [(0, 0), (-10, 1), (8, 2)], (0, -0.2, 0.2))
        turns = [(turn, cost) for turn, cost in turns if turn @ use.axis @ ahead < -0.3]
        self._short = np.inf

        def measure() -> None:
            now = transform_points(actor.frames[face.joint], face.lips)
            self._short = min(self._short, float(np.linalg.norm(transform_points(tool.transform, use.tip) - now)))

        yield from self.work(ToolPath(use.tip, spot, turns, legs, 0 * Y), None, after_each=measure)
        actor.arbiter.release(neck)
