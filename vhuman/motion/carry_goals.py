"""The goals of lifting a held thing, of moving it through the air, and of stacking it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..geometry.transforms import Y, across, rigid, rotation, transform_points
from ..support.failure import Code, Failure
from ..world.affordances import affordance_of
from ..world.objects import Thing
from ..world.stable_poses import heading_of
from ..world.state import WorldState
from ..world.supports import resting
from .actor_state import ArmState
from .carry_planner import CarryGoal
from .goal_poses import Ends, headings, turned_about
from .grip import needs_level, slips
from .motion_request import LIFT_OFF, MotionRequest
from .placement_sampling import roomy_first
from .plan_cache import Aim
from .retreat import DRAWS

LIFT, LEAST_LIFT = 0.15, 0.11  # metres
_PUSHES = ((-0.06, 10.0), (-0.12, 14.0))  # metres away from the body, with their costs, for when that is in the way
_TURNS = ((0.0, 0.0), (-0.45, 3.0), (0.45, 3.0))  # radians about the upright, and their costs
_FOR_A_HANDLE = ((-0.9, 5.0), (0.9, 5.0))  # further ones
_OVERHEAD, _OFF_A_SHELF = 0.4, (0.03, 40.0)  # hip heights above the shoulder, where a lesser rise will do at a cost
_TIPS, _TIPPING = np.radians([20, 40, 60]), 60.0  # and the cost of not keeping a thing level
_ASKEW = 40.0  # the cost of a pile that is not square


@dataclass(frozen=True, eq=False)
class LiftGoal(CarryGoal):
    height: float | None
    description, is_afoot = "up that far", False

    def aim(self, world: WorldState) -> Aim:
        return Aim((LiftGoal, self.height), [])

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        centre = transform_points(start, thing.shape.centre)
        inward = across(arm.upright_joint("shoulder") - centre, Y)
        rises = [(self.height, 0.0)] if self.height else [(LIFT, 0.0), (LEAST_LIFT, 6.0)]
        if not self.height and centre[1] > arm.upright_joint("shoulder")[1] + _OVERHEAD * arm.actor.anatomy.bulk.reach:
            rises.append(_OFF_A_SHELF)
        turns = list(_TURNS)
        if arm.grip is not None and arm.grip.uptake is not None:  # it has risen a little already
            risen = max(0.0, centre[1] - transform_points(arm.grip.taken_from, thing.shape.centre)[1])
            turns += _FOR_A_HANDLE
            rises = [(rise - risen * (risen < rise / 2), cost) for rise, cost in rises]
        level = [
            (rigid(position=rise * Y + draw * inward) @ turned_about(start, centre, turn), a + b + c)
            for (rise, a), (draw, b), (turn, c) in product(rises, (*DRAWS, *_PUSHES), turns)
        ]
        return (
            level if self.height else [*level, *_at_ease(arm, rises[0][0], inward), *_tipped(arm, rises[1][0], inward)]
        )


def _at_ease(arm: ArmState, rise: float, inward: np.ndarray) -> Ends:
    """For a tool in its grip, which need not stay level: raised, and turned as the wrist likes."""
    if arm.grip is None or arm.grip.uptake is None or arm.grip.thing.cargo or affordance_of(arm.grip.thing).is_upright:
        return []
    thing, limb, ends = arm.grip.thing, arm.limb.extended(arm.hand.hollow), []
    grasp = replace(arm.held_grasp, contacts=arm.grip.contacts)
    for (draw, cost), higher in product(DRAWS[::2], (0.0, 0.06)):
        aim = rigid(position=arm.hollow + (rise + higher) * Y + draw * inward)
        angles = limb.reach(arm.base, aim, limb.ease(arm.angles), False).angles
        end = arm.limb.chain.tip(arm.base, angles) @ arm.grip.offset
        if transform_points(end, thing.shape.centre)[1] > thing.centre[1] + 0.8 * rise and not slips(grasp, end[None]):
            ends.append((end, cost + 30 * higher))
    return ends


def _tipped(arm: ArmState, rise: float, inward: np.ndarray) -> Ends:
    """From above the shoulder, where a hand that points down can go no higher: with its far side raised."""
    if arm.grip is None or arm.shares or arm.wrist[1, 3] < arm.upright_joint("shoulder")[1]:
        return []
    if needs_level(thing := arm.grip.thing):
        return []
    turns = rotation(np.outer(_TIPS, np.cross(Y, inward)))
    return [
        (rigid(turn, thing.centre - turn @ thing.centre + rise * Y + draw * inward) @ thing.transform, _TIPPING + cost)
        for turn, (draw, cost) in product(turns, (*DRAWS, (0.25, 8)))
    ]


@dataclass(frozen=True, eq=False)
class MoveGoal(CarryGoal):
    point: np.ndarray  # for the thing's middle
    is_relative: bool  # to where that starts

    @property
    def is_afoot(self) -> bool:
        return not self.is_relative

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        middle = transform_points(start, thing.shape.bounds.mean(0))
        goal = self.point + middle * self.is_relative
        there = rigid(position=goal - middle) @ start
        return [(turned_about(there, goal, heading), cost) for heading, cost in headings(arm, middle, goal)]


@dataclass(frozen=True, eq=False)
class StackGoal(CarryGoal):
    onto: Thing  # any thing of the pile
    arrive, sets_down = -LIFT_OFF * Y, True

    @property
    def description(self) -> str:
        return f"onto {self.onto.name}"

    def options(self, arm: ArmState) -> Ends:
        thing = arm.held.thing
        if not (ends := self.ends(arm, thing, arm.held.taken_from)):
            raise Failure(f"{thing.name} would not stay on {self._top(arm.world, thing).name}", Code.NO_PLACE)
        return ends

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        top = self._top(arm.world, thing)
        spot = transform_points(top.transform, top.shape.bounds.mean(0)) * (1 - Y) + top.box()[1, 1] * Y
        square = heading_of(top.transform) - heading_of(start)
        turns = [(square + quarter * np.pi / 2, 0.0) for quarter in range(4)]
        turns += [
            (turn, _ASKEW + cost) for turn, cost in headings(arm, transform_points(start, thing.shape.centre), spot)[:3]
        ]
        ends = [(resting(thing.shape, rotation(turn * Y) @ start[:3, :3], spot, top), cost) for turn, cost in turns]
        return [(end, cost) for end, cost in ends if end is not None and arm.world.supported(thing, end)]

    def in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        return roomy_first(request, options)

    def _top(self, world: WorldState, thing: Thing) -> Thing:
        top = world[self.onto]
        while not top.fixed and (
            above := [other for other in world.riders(top) if other != thing and other.box()[1, 1] > top.box()[1, 1]]
        ):
            top = max(above, key=lambda other: other.box()[1, 1])
        return top


@dataclass(frozen=True, eq=False)
class PalmDownGoal(CarryGoal):
    """About where it is, with the hand on top, so that it falls clear when that opens."""

    description, is_afoot = "to where it can fall", False

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        distal = across(arm.hollow - arm.joint("elbow"), Y)
        turn = np.array([distal, np.cross(distal, -Y) * (1 if arm.side == "r" else -1), -Y]).T @ arm.hand.directions
        there = rigid(turn, arm.hollow - turn @ arm.hand.hollow) @ arm.held.offset
        return [(turned_about(there, arm.hollow, heading), cost) for heading, cost in _TURNS]
