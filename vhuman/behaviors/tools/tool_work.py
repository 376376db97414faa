"""What the behaviors that follow a path with a tool's working point share."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import Step
from ...geometry.transforms import Y, inverse, transform_points
from ...grasping.grasp import Grasp
from ...grasping.use_grips import as_held, misheld
from ...motion.actor_state import ArmState
from ...motion.goal_poses import UNSUITABLE
from ...motion.tool_path_planner import ToolPath, gap_between, plan_tool_path
from ...support.failure import Code, Failure, failing_as
from ...world.affordances import affordance_of
from ...world.objects import Thing
from ...world.ports.affordance import Affordance
from ..hand.regrip import Regrip
from .tool_action import ToolAction

_ON_IT = 0.004  # metres
_STIRRED = 0.003  # metres that the work may move
_HANDY = np.array([0.1, 1.0, 0.48])  # hip heights to the hand's side, up and ahead
_ABOVE = 0.08  # metres from the work up to the hand, about


class ToolWork(ToolAction):
    """It names the work, and gives a `ToolPath` for the tool that it has in hand."""

    purpose = "use"
    needs_a_handle: ClassVar[bool] = True
    leads_with_its_front: ClassVar[bool] = False  # a face, an edge or a bowl must be turned the right way in the hand
    _nearest = 0.0  # metres: as near as the tool came to what it was to touch

    def leaves_alone(self, thing: Thing) -> bool:
        return any(
            thing is other for name, other in self.arguments.items() if name != "object"
        ) or super().leaves_alone(thing)

    def grip_for(self, use: Affordance) -> Affordance:
        return replace(use, needs_front=self.leads_with_its_front)

    def grasp_cost(self, arm: ArmState, grasp: Grasp) -> float:
        use = as_held(grasp, self.grip_for(affordance_of(grasp.thing)))
        if use.grip == "none" or self.leaves_alone(grasp.thing.live):
            return 0.0
        return UNSUITABLE if misheld(grasp, use) else 0.0

    def tool(self) -> Generator[Step | None, None, tuple[Thing, Affordance]]:
        """Fetch it, if need be, in the grip for its use."""
        for named in filter(None, [self.object]):
            self._refuse_without_a_handle(named)
        thing = (yield from self.in_hand()).thing
        self._refuse_without_a_handle(thing)
        arm = self.actor.state().arms[self.arm.side]
        if self.grasp_cost(arm, arm.held_grasp) >= UNSUITABLE:
            raise Failure(f"{arm} finds no grip in which to {self.label.lower()} with {thing.name}", Code.NO_GRASP)
        return thing, as_held(arm.held_grasp, affordance_of(thing))

    def work(
        self, path: ToolPath, target: Thing | None, touches: bool = True, after_each: Callable[[], None] = lambda: None
    ) -> Script:
        """Go to where the path can be followed, and follow it. It fails if the target is moved meanwhile."""
        place, touched = None if target is None else target.transform, [] if target is None else [target]
        self.actor.look_at(None if target is None else lambda: path.spot)
        with failing_as(f"cannot {self.label.lower()} with {self._grip().thing.name}"):
            if target is None:
                strokes = plan_tool_path(self.actor.state().arms[self.arm.side], path, touched, keeps_trunk=True)
            else:
                strokes = yield from self.approach(
                    self.arm.side, path.spot + _ABOVE * Y, lambda arms: plan_tool_path(arms[0], path, touched), target
                )
        yield self.move(strokes[0][1].approach)
        self._nearest = np.inf if touches else 0.0
        for leg, stroke in strokes:
            if target is not None and place is not None and np.abs(target.transform - place).max() > _STIRRED:
                raise Failure(f"{target.name} is no longer where it was", Code.TARGET_MOVED)
            yield self.movement().stroke(stroke, self.lasting(leg.seconds), easing=leg.easing)
            after_each()
            if target is not None and touches:
                self._nearest = min(self._nearest, gap_between(self._grip().thing, target))

    def handy_spot(self, surface: Thing, margin: float) -> np.ndarray:
        """The point of a surface that is nearest to the easiest place for the hand, and a margin from its edges."""
        spot = self.actor.anatomy.bulk.spot(_HANDY * [1 if self.arm.side == "l" else -1, 1, 1])
        handy = transform_points(inverse(surface.transform) @ self.actor.root_transform, spot)
        middle, play = surface.shape.bounds.mean(0), np.maximum(np.ptp(surface.shape.bounds, axis=0) / 2 - margin, 0)
        return transform_points(surface.transform, middle + np.clip(handy - middle, -play, play))

    def unmet_goal(self) -> str | None:
        return None if self._nearest < _ON_IT else f"the tool stayed {1000 * self._nearest:.0f} mm from its work"

    def _change_grip(self, arm: ArmState) -> Script:
        """It is laid down and taken anew, perhaps by the other hand."""
        yield self.spawn(Regrip, hand=arm.side, later=[self], may_change_hands=self.hand is None)

    def _refuse_without_a_handle(self, thing: Thing) -> None:
        if self.needs_a_handle and affordance_of(thing).grip not in ("fist", "pen"):
            raise Failure(
                f"{thing.name} has no handle that can be found. Name one with <grip> in an annotation", Code.UNSUITABLE
            )


def top_of(thing: Thing, position: np.ndarray | None = None) -> np.ndarray:
    """Over the middle of a thing, or over a position, at the height of its top."""
    points = transform_points(thing.transform, thing.shape.extremes)
    middle = (points.min(0) + points.max(0)) / 2 if position is None else position
    return np.asarray(middle * (1 - Y) + points[:, 1].max() * Y)
