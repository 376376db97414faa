"""What the behaviors that move a held thing share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Generator
from functools import partial
from typing import ClassVar

import numpy as np

from ...actor.arm import Arm
from ...actor.generator_step import Script
from ...actor.placement_goal import Placement
from ...actor.steps import Step, Until
from ...animation.target import Target
from ...geometry.transforms import inverse, transform_points
from ...motion.actor_state import ActorState
from ...motion.carry_planner import CarryGoal, CarryPlan, destination_of, plan_carry
from ...motion.grip import Grip
from ...motion.laying_down import LayingGoal, laying
from ...motion.lookahead import at_rest
from ...support.failure import Code, Failure
from ...world.objects import RidingOn, Thing
from ...world.state import WorldState
from .. import parameters
from ..approach import Approach, Approaching, DryRun, until_planned
from ..behavior import Purpose
from ..hand.work_in_hand import WorkInHand
from ..parameters import Parameter

_OFF = 0.01  # metres by which a thing may end off its goal


class Carry(Approaching):
    """A behavior that takes what a hand holds somewhere."""

    arc = Parameter(parameters.arc, "How high the path arches, as a share of the distance, from 0 to 1.")

    purpose: ClassVar[Purpose] = "move"
    thing: Thing
    _goal: CarryGoal  # as it was last planned for
    _end: np.ndarray | None = None  # where the thing is to be, from the body's root transform

    @abstractmethod
    def carry_goal(self, world: WorldState) -> CarryGoal: ...

    def carries_on(self, arm: Arm) -> bool:
        is_only = arm.grip is not None and (arm.other.grip is None or self.hand == arm.side)
        return is_only and self.hand in (None, arm.side) and self.carry_goal(WorldState.of(self.world)).is_afoot

    @property
    def plans_ahead(self) -> bool:
        return not self.is_minor

    def plan_ahead(self, body: ActorState) -> None:
        laden = [body.arms[side] for side in body.loads]
        if len(laden) == 1 and self.hand in (None, laden[0].side):
            with DryRun(self) as approach:
                if (goal := laying(laden[0], self.carry_goal(body.world))).is_afoot:
                    point = destination_of(laden[0], goal)
                    approach.plan(laden, point, lambda arms: plan_carry(arms[0], goal, self._arc), None)

    @property
    def _arc(self) -> float | None:
        return self.actor.style.carry_arc if self.arc is None else self.arc

    def held(self) -> Grip:
        if (grip := self.choose_arm(holding=True).grip) is None:
            if (grasp := self.arm.grasp) is not None and grasp.thing.fixed:
                raise Failure(f"{grasp.thing.name} is fixed in place", Code.UNSUITABLE)
            raise Failure(f"{self.arm} holds nothing", Code.NOT_HELD)
        self.thing, self._cargo = grip.thing, list(grip.thing.cargo)
        self.needs.append(grip.thing)
        return grip

    def plan(
        self, goal_in: Callable[[WorldState], CarryGoal], higher: float | None = None
    ) -> Generator[Step, None, CarryPlan]:
        """Crouch or walk, if the goal allows and needs that, until the hand can take the thing there."""
        approach, arc = Approach(self), self._arc

        def plan() -> CarryPlan | Step:
            grip, arm = self.held(), approach.arms(self.arm.side)[0]
            goal = self._goal = laying(arm, goal_in(arm.world))
            if not goal.is_afoot:
                return plan_carry(arm, goal, arc, higher)
            point = destination_of(arm, goal)
            self.actor.look_at(Target(point))
            if arm.bears and grip.bound_for is None:
                bottom = grip.thing.box()[0, 1]
                grip.bound_for = float(arm.actor.as_from_here(point) + bottom - grip.thing.centre[1])
                self.arm.drawn_in = self.arm.drawn_in if bottom > grip.bound_for else None
                arm = approach.arms(arm.side)[0]
            return approach.plan([arm], point, lambda arms: plan_carry(arms[0], goal, arc, higher), None)

        return until_planned(plan)

    def carry(self, plan: CarryPlan) -> Step:
        grip = self.held()
        self.actor.look_at(RidingOn(grip.thing, grip.thing.shape.centre))
        root_transform = self.actor.root_transform if self.arriving is None else self.arriving.destination
        grip.bound_for, self._end = None, inverse(root_transform) @ plan.end
        if any(on.strain(plan.end[:3, :3], np.zeros(3)) >= 1 for on in grip.thing.cargo.values()):
            self._cargo = []  # it is meant to end so tilted that its cargo comes off
        return Until(self._refuse_an_empty_hand, self.move(plan.motion), is_polled=False)

    def set_down(self, plan: CarryPlan, vessel: Thing | None = None) -> Script:
        """Carry the thing to where it is to rest, and leave that as the goal of the Release that follows."""
        thing, simulation, since = self.thing, self.actor.simulation, self.actor.simulation.time
        tilted = self._goal if isinstance(self._goal, LayingGoal) else None
        end = plan.end if tilted is None else tilted.lying(plan.end)
        support = vessel or self.world.support_of(thing, end)
        self.needs.append(support)

        def watch_support() -> None:
            nonlocal since
            if simulation.changes.latest >= since and vessel is None:
                since = simulation.time + 1e-9
                if not self.world.supported(thing, end, firmly=False):
                    raise Failure(f"{support.name} is no longer where {thing.name} was to go", Code.TARGET_MOVED)

        carrying, centre = self.carry(plan), transform_points(plan.end, thing.shape.centre)
        self.actor.look_at(Target(centre))
        if len(self.actor.body.held) == 1:
            self.foresee(partial(at_rest, plan.motion.request.body, thing.with_cargo(end)))
        yield Until(watch_support, carrying, is_polled=False)
        if tilted is not None:
            self._end = inverse(self.actor.root_transform) @ end
            yield self.spawn(WorkInHand, hand=self.arm.side, uptake=tilted.uptake.reversed(), lying=end, is_back=True)
        if vessel is None and not self.world.supported(thing, firmly=False):
            raise Failure(f"{thing.name} does not rest on {support.name}", Code.GOAL_NOT_MET)
        self.arm.placement = Placement(thing, support, vessel is not None)

    def unmet_goal(self) -> str | None:
        thing = self.thing
        if fallen := [rider.name for rider in self._cargo if self.world.fallen.get(rider) is thing]:
            return f"{' and '.join(fallen)} fell off {thing.name}"
        if self._end is None or self.actor.walking is not None:
            return None
        off = np.linalg.norm(transform_points(self.actor.root_transform @ self._end, thing.shape.centre) - thing.centre)
        return f"{thing.name} has ended {100 * off:.0f} cm from where it was to go" if off > _OFF else None

    def _refuse_an_empty_hand(self) -> None:
        if self.arm.grip is None:
            raise Failure(f"{self.thing.name} is no longer in {self.arm}", Code.NOT_HELD)
