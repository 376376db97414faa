"""Raising a handle off its support, with the far end left there, while the fingers work it into the hand."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ..animation.ik import solve
from ..collision.policy import HAND
from ..geometry.smoothing import gaussian_smoothed
from ..geometry.solids import distances
from ..geometry.transforms import Y, between, inverse, rigid, rotation, transform_points, unit
from ..grasping.hold_test import brace_on, find_contacts, strength_of, target_of
from ..grasping.in_hand import InHandMove
from ..support.failure import Code, Failure, first_feasible
from ..support.jobs import pause
from ..world.ports.affordance import Affordance
from ..world.world import solids_of
from .motion_request import MotionRequest
from .path_tracking import angles_along
from .uptake import Uptake

_TILTS = np.radians(np.arange(0, 76, 1.5))
_FLARES = np.radians([0, 25, 50]).tolist()
_RAISED = 0.0005  # metres, since it sags between two steps
_ROOM, _LEAST_ROOM = 0.002, 0.0003  # metres between the fingers and the support, and where there is no more
_STRETCH, _MOST_STRETCHES = 0.0015, 8  # metres, and how many of them in a step
_STEADY = 0.7  # the share of the thing's turn in the hand that is not made up for by the arm


def plan_uptake(request: MotionRequest, move: InHandMove, use: Affordance) -> Uptake:
    """The handle rises no more than the fingers need, or than keeps the wrist steady."""
    thing, hand = move.start.thing, move.start.hand
    if use.opening is not None:  # it stands, and the hand comes to it
        uptake = Uptake(move, np.tile(np.eye(4), (len(move.wrists), 1, 1)), thing.transform[1, :3])
        _prove_held(uptake, request)
        return uptake
    supports = solids_of([other for other in request.obstacles if other != thing])
    points, way = transform_points(thing.transform, thing.shape.outline), thing.transform[:3, :3] @ use.axis
    gaps, butt = distances(supports, points).min(1), transform_points(thing.transform, use.butt)
    feet = points[gaps < gaps.min() + 0.002]
    pivot, hinge = feet[(feet @ way).argmax()], unit(np.cross(Y, way))

    def tilted(angle: float, roll: float) -> np.ndarray:
        turn, rolled = rotation(angle * hinge), rotation(roll * way)
        change = rigid(turn, pivot - turn @ pivot) @ rigid(rolled, butt - rolled @ butt)
        for _ in range(3):
            change[1, 3] += (
                gaps.min() + _RAISED * bool(angle or roll) - distances(supports, transform_points(change, points)).min()
            )
        return np.asarray(change @ thing.transform)

    def room(wrist: np.ndarray, posture: np.ndarray) -> float:
        return float(
            (distances(supports, hand.sphere_centres(posture, wrist)).min(1) - hand.arrays.spheres[:, 3]).min()
        )

    rolls, angles = move.rolls, [0.0]
    at_first = min(room(thing.transform @ move.wrists[0], move.postures[0]), _ROOM)
    for k, (wrist, posture, roll) in enumerate(zip(move.wrists[1:], move.postures[1:], rolls[1:], strict=True), 1):
        gaps_wanted = at_first + (_ROOM - at_first) * min(k / 4, 1), _LEAST_ROOM
        options = product(gaps_wanted, _TILTS[angles[-1] <= _TILTS])
        clear = (a for wanted, a in options if room(tilted(a, roll) @ wrist, posture) >= wanted)
        if (least := next(clear, None)) is None:
            raise Failure("there is no room to get the fingers round it", Code.BLOCKED)
        axis_at_first = (move.wrists[0] @ inverse(wrist))[:3, :3] @ use.axis
        angles.append(min(max(least, -_STEADY * np.arcsin(thing.transform[1, :3] @ axis_at_first)), _TILTS[-1]))
    smooth = np.maximum(gaussian_smoothed(np.r_[angles[1:], angles[-1]], 1.2), angles)
    smooth[0] = 0
    tilts = np.array([tilted(angle, roll) for angle, roll in zip(smooth, rolls, strict=True)])
    uptake = Uptake(move, inverse(thing.transform) @ tilts, thing.transform[1, :3])
    _prove_held(uptake, request)
    return uptake


def uptake_angles(request: MotionRequest, uptake: Uptake, lying: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The limb's angles at each step. Raises `Failure` unless the body and the thing have room."""
    move, thing = uptake.move, uptake.move.start.thing
    laden, wrists = replace(request, carried=(thing, inverse(move.wrists[0]))), uptake.wrists(lying)

    def attempt(flare: float) -> np.ndarray:
        angles = angles_along(request, wrists, start)
        if flare:  # the elbow swings out as it goes
            flared = replace(request, limb=request.limb.flared(flare))
            out = angles_along(flared, wrists, flared.limb.reach(request.base, wrists[0], start).angles)
            seeds = angles + np.minimum(np.linspace(0, 2, len(angles)), 1)[:, None] * (out - angles)
            angles = np.array(
                [
                    solve(request.limb.chain, request.base, *own, mobility=request.limb.mobility)[0]
                    for own in zip(wrists, seeds, strict=True)
                ]
            )
        volume = laden.trajectory(np.linspace(1, 2, len(angles)), laden.poses(angles, list(move.postures))).volume()
        laden.sweep(replace(volume, transforms={**volume.transforms, thing: lying @ uptake.tilts}), margin=-1.0)
        return angles

    return first_feasible(attempt, _FLARES, Failure())


def _prove_held(uptake: Uptake, request: MotionRequest) -> None:
    """At each step, and half-way between them, where the fit is at its worst."""
    move, thing = uptake.move, uptake.move.start.thing
    hand, target, strength = move.start.hand, target_of(thing), strength_of(move.start.hand, move.end.type.strength)
    for k, share in product(range(len(move.wrists) - 1), (0.5, 1.0)):
        there = thing.at(thing.transform @ between(uptake.tilts[k], uptake.tilts[k + 1], share))
        wrist, posture = (
            between(move.wrists[k], move.wrists[k + 1], share),
            [1 - share, share] @ move.postures[k : k + 2].swapaxes(0, 1),
        )
        contacts = find_contacts(hand, posture, wrist, target)
        if fault := contacts.braced(brace_on(there, request.obstacles)).fault(there, strength, leeway=1.05):
            raise Failure(f"as the fingers work it into the hand, {fault}", Code.NO_GRASP)
    _prove_shallow(move)


def _prove_shallow(move: InHandMove) -> None:
    """A corner can pass through a finger between those, so the depth is tested for each short stretch of the skin."""
    hand, target = move.start.hand, target_of(move.start.thing)
    centres = np.array([hand.sphere_centres(*own) for own in zip(move.postures, move.wrists, strict=True)])
    for k, travel in enumerate(np.linalg.norm(np.diff(centres, axis=0), axis=2).max(1)):
        pause()
        for share in np.linspace(0, 1, 1 + min(int(travel / _STRETCH), _MOST_STRETCHES), endpoint=False)[1:]:
            posture = move.postures[k] + share * (move.postures[k + 1] - move.postures[k])
            depth = find_contacts(hand, posture, between(move.wrists[k], move.wrists[k + 1], share), target).depth
            if depth > HAND.limit:
                raise Failure(f"as the fingers work it into the hand, they go {1000 * depth:.0f} mm in", Code.NO_GRASP)
