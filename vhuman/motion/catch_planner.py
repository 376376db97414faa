"""Where and when a hand can meet a thing in flight, and in which grasp."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..animation.interpolation import Keys
from ..geometry.solids import distances
from ..geometry.transforms import across, rigid, rotation, transform_points, unit
from ..grasping.choices import Choice, Reacher
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure
from ..world.objects import Thing
from ..world.world import solids_of
from .actor_state import ArmState
from .grasp_hints import Round
from .grasp_planner import GraspPlan, GraspRequest, first_that_works, reacher_of
from .motion_request import MotionRequest
from .stance_selection import strain

_SOONEST, _LATEST = 0.28, 2.0  # seconds
_FASTEST = 1.5  # metres a second that a hand averages
_STRETCH = 60.0  # the arm's effort beyond which a point is out of reach
_STARTS = 1500
_BEGUN = 0.21  # the share of their way that the fingers have closed as it arrives
_BRUSH = 0.001  # metres by which the thing may graze the spheres on its way in


@dataclass(frozen=True, eq=False)
class Flight:
    centre: np.ndarray
    velocity: np.ndarray
    acceleration: np.ndarray

    @staticmethod
    def through(centres: np.ndarray, tick: float) -> Flight:
        """From the last three places."""
        acceleration = (centres[2] - 2 * centres[1] + centres[0]) / tick**2
        return Flight(centres[2], (centres[2] - centres[1]) / tick + acceleration * tick / 2, acceleration)

    def at(self, seconds: float) -> np.ndarray:
        return np.asarray(self.centre + (self.velocity + self.acceleration * seconds / 2) * seconds)


def plan_catch(arms: list[ArmState], thing: Thing, flight: Flight, tick: float) -> tuple[GraspPlan, float]:
    """The reach, with the hand open toward the thing, and the seconds until they meet: a whole number of ticks."""
    meetings = [
        (strain(arm, point)[0], seconds, arm)
        for seconds in (np.arange(round(_SOONEST / tick), _LATEST / tick, 2) * tick).tolist()
        for arm in arms
        if np.linalg.norm((point := flight.at(seconds)) - arm.hollow) < _FASTEST * seconds and arm.actor.faces(point)
    ]
    effort, seconds, arm = min(meetings, key=lambda meeting: meeting[0], default=(np.inf, 0.0, arms[0]))
    if effort > _STRETCH:
        raise Failure(f"{thing.name} does not come within reach in time", Code.OUT_OF_REACH)
    there = rigid(position=flight.at(seconds) - thing.centre) @ thing.transform
    arm = replace(arm.actor, world=arm.world.with_things({thing: there})).arms[arm.side]
    thing, way, context = arm.world[thing], unit(flight.velocity + flight.acceleration * seconds), arm.actor.context

    def rounds(hands: list[Reacher]) -> list[Round]:
        starts = np.linalg.inv(there) @ _facing(arm, thing, way, context.rng)
        choices = [Choice(context.grasps.find(name), starts=starts) for name in ("spherical", "cylindrical")]
        return [(hands, choices, 1)] * 3

    def attempt(_: ArmState, grasp: Grasp, angles: np.ndarray) -> GraspPlan:
        centres, solid = grasp.hand.sphere_centres(grasp.wide, grasp.wrist_in_world), solids_of([thing])
        gaps = [
            distances(solid, centres + back * way)[:, 0] - grasp.hand.arrays.spheres[:, 3]
            for back in np.arange(0, 0.2, 0.01)
        ]
        closing = grasp.hand.sphere_centres(grasp.wide + _BEGUN * (grasp.closed - grasp.wide), grasp.wrist_in_world)
        if np.min([*gaps, distances(solid, closing)[:, 0] - grasp.hand.arrays.spheres[:, 3]]) < -_BRUSH:
            raise Failure("it would strike the fingers", Code.BLOCKED)
        request = MotionRequest.of(arm).declaring(ignored=[thing])
        return GraspPlan(request.plan(angles, Keys((0, 0.8, 1), (arm.posture, grasp.wide, grasp.wide))), grasp)

    return first_that_works({reacher_of(arm): arm}, GraspRequest(thing, rounds=rounds), attempt), seconds


def _facing(arm: ArmState, thing: Thing, way: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Wrist frames with the palm toward where the thing comes from."""
    hand, distal = arm.hand, across(thing.centre - arm.joint("elbow"), way)
    turn = np.array([distal, np.cross(distal, -way) * (1 if arm.side == "r" else -1), -way]).T @ hand.directions
    turns = (
        rotation(rng.uniform(-np.pi, np.pi, (_STARTS, 1)) * way) @ turn @ rotation(rng.normal(0, 0.15, (_STARTS, 3)))
    )
    return rigid(turns, thing.centre - transform_points(rigid(turns), hand.hollow))
