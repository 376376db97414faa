"""Stack: set what a hand holds squarely on top of a pile."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure
from ...geometry.transforms import Y, moved, rotation
from ...motion.goal_poses import Ends, headings
from ...motion.motion_request import LIFT_OFF, MotionRequest
from ...motion.placement_sampling import roomy_first
from ...support.errors import InputError
from ...world.objects import Thing, resting
from ...world.stable_poses import heading_of
from .. import parameters
from ..parameters import Parameter
from .set_down import SetDown

_ASKEW = 40.0  # the cost of a pile that is not square


class Stack(SetDown):
    """Sets what a hand holds on top of an object, or of the pile on it: middle over middle, with their sides in line.

    The fingers stay closed until a Release.
    """

    onto = Parameter(parameters.thing, "Any object of the pile.")

    def check(self) -> None:
        if self.onto is None:
            raise InputError("Stack needs an object to stack onto. Name it as onto.", self.where)
        self._base = self.onto

    def start(self) -> None:
        if (end := self.carry(f"onto {self._base.name}", -LIFT_OFF * Y, afoot=True)) is not None:
            self.set_down(end)

    def options(self, grip: Grip) -> Ends:
        if not (ends := self.ends(self.arm, grip.thing, grip.taken_from)):
            raise Failure(f"{grip.thing.name} would not stay on {self._top(grip.thing).name}")
        return ends

    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        top = self._top(thing)
        spot = moved(top.transform, top.shape.bounds.mean(0)) * (1 - Y) + top.box()[1, 1] * Y
        square = heading_of(top.transform) - heading_of(start)
        turns = [(square + quarter * np.pi / 2, 0.0) for quarter in range(4)]
        turns += [(turn, _ASKEW + cost) for turn, cost in headings(arm, moved(start, thing.shape.centre), spot)[:3]]
        ends = [(resting(thing.shape, rotation(turn * Y) @ start[:3, :3], spot, top), cost) for turn, cost in turns]
        return [(end, cost) for end, cost in ends if end is not None and self.world.supported(thing, end)]

    def _in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        return roomy_first(request, options)

    def _top(self, thing: Thing) -> Thing:
        top = self._base
        while not top.fixed and (
            above := [t for t in self.world.riders(top) if t is not thing and t.box()[1, 1] > top.box()[1, 1]]
        ):
            top = max(above, key=lambda other: other.box()[1, 1])
        return top
