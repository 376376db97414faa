"""Setting down a thing that has fingers under it: a tool by its far end first, and a dish at an edge."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.transforms import Y, across, inverse, rigid
from ..support.failure import Code, Failure
from ..world.objects import Thing
from .actor_state import ArmState
from .carry_planner import CarryGoal
from .goal_poses import Ends
from .in_hand_planner import uptake_angles
from .motion_request import LIFT_OFF, MotionRequest
from .placement_sampling import roomy_first
from .slide_planner import to_the_edge
from .uptake import Uptake

_JUTTING = 0.085  # metres, which leaves the fingers room to open
_MOST_ENDS, _PUSHING = 24, 60.0  # that are tried at an edge, and the cost of a metre from there


@dataclass(frozen=True, eq=False)
class LayingGoal(CarryGoal):
    """The poses from which an uptake, done backward, ends at those of another goal."""

    flat: CarryGoal
    uptake: Uptake
    arrive = -LIFT_OFF * Y

    @property
    def description(self) -> str:
        return self.flat.description

    def options(self, arm: ArmState) -> Ends:
        return self._tilted(self.flat.options(arm))

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        return self._tilted(self.flat.ends(arm, thing, start))

    def in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        backward, free = self.uptake.reversed(), replace(request, carried=None)
        for angles in options:
            with suppress(Failure):
                end = request.limb.chain.tip(request.base, angles) @ request.arm.held.offset
                uptake_angles(free, backward, self.lying(end), angles)
                yield angles

    def lying(self, end: np.ndarray) -> np.ndarray:
        return np.asarray(end @ inverse(self.uptake.tilts[-1]))

    def _tilted(self, ends: Ends) -> Ends:
        return [(end @ self.uptake.tilts[-1], cost) for end, cost in ends]


def laying(arm: ArmState, goal: CarryGoal) -> CarryGoal:
    """The goal as it is, unless it lays a thing down on the side from which it was worked into the hand."""
    if (uptake := arm.held.uptake) is None or not goal.sets_down:
        return goal
    is_same_side = all(end[1, :3] @ uptake.up > 0.999 for end, _ in goal.options(arm)[:1])
    return LayingGoal(goal, uptake) if is_same_side else goal


@dataclass(frozen=True, eq=False)
class EdgeGoal(CarryGoal):
    """For a dish with fingers under it: short of another goal's poses, jutting out over the support's edge."""

    flat: CarryGoal
    arrive = -LIFT_OFF * Y

    @property
    def description(self) -> str:
        return self.flat.description

    def options(self, arm: ArmState) -> Ends:
        return self._jutting(arm, self.flat.options(arm))

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        return self._jutting(arm, self.flat.ends(arm, thing, start))

    def in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        return roomy_first(request, options)

    def _jutting(self, arm: ArmState, ends: Ends) -> Ends:
        thing, found = arm.held.thing, []
        for end, cost in sorted(ends, key=lambda end: end[1])[:_MOST_ENDS]:
            way = across(end[:3, :3] @ (arm.held.contacts.points.mean(0) - thing.shape.centre), Y)
            if (shift := to_the_edge(arm, thing.at(end), way, _JUTTING)) is not None:
                found.append((rigid(position=shift) @ end, cost + _PUSHING * float(np.linalg.norm(shift))))
        if not found:
            raise Failure(f"there is no edge to set {thing.name} down at, with fingers under it", Code.NO_PLACE)
        return found
