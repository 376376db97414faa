"""Carrying a thing higher or farther than a plan would, by a factor such as two mimed gestures give."""

from __future__ import annotations

from collections.abc import Callable, Generator

import numpy as np

from ...actor.steps import Step
from ...geometry.transforms import Y, transform_points
from ...motion.carry_planner import CarryGoal, CarryPlan, arch_of
from ...world.state import WorldState
from .. import parameters
from ..parameters import Parameter
from .carry import Carry


class ScaledCarry(Carry):
    height_factor = Parameter(
        parameters.factor, "Times the height by which its path would arch, as far as there is room."
    )
    length_factor = Parameter(parameters.factor, "Times the way over the floor from where it is, from 0.1 to 10.")

    @property
    def farther(self) -> float | None:
        return self.length_factor or self.actor.style.carries.length

    def stretched(self, goal: np.ndarray, times: float) -> np.ndarray:
        """The point for the thing's middle that is that many times as far over the floor."""
        way = (goal - transform_points(self.thing.transform, self.thing.shape.bounds.mean(0))) * (1 - Y)
        self._report(f"goes {times * np.linalg.norm(way):.2f} m, in place of {np.linalg.norm(way):.2f} m")
        return np.asarray(goal + (times - 1) * way)

    def plan_scaled(self, goal_in: Callable[[WorldState], CarryGoal]) -> Generator[Step, None, CarryPlan]:
        plan = yield from self.plan(goal_in, self.height_factor or self.actor.style.carries.height)
        if plan.usual_arch is not None:
            self._report(f"arches by {arch_of(plan.motion.route)[0]:.2f} m, in place of {plan.usual_arch:.2f} m")
        return plan

    def _report(self, outcome: str) -> None:
        self.actor.style.carries.outcomes.append(f"the carry of {self.thing.name} {outcome}")
