"""Setting down a thing that was worked into the hand: its far end first, and then the fingers let the handle down."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.transforms import Y, inverse
from ..support.failure import Failure
from ..world.objects import Thing
from .actor_state import ArmState
from .carry_planner import CarryGoal
from .goal_poses import Ends
from .in_hand_planner import uptake_angles
from .motion_request import LIFT_OFF, MotionRequest
from .uptake import Uptake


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
