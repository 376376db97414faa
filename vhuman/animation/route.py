"""Planning a limb's way from one posture to another, clear of everything.

A route is one Bézier curve of joint angles, so it is smooth, keeps the limits and has no elbow flip. It is
travelled at a minimum-jerk pace along the wrist's path, which gives the wrist one bell-shaped peak of speed.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..geometry.solids import Solids
from ..geometry.transforms import Y, across, between, unit
from ..support.jit import leaf
from .chain import Chain
from .constraints import EXACTLY, PUSHES, ClearanceConstraint, FrameConstraint, Linkage, Load, frames_along
from .limb import Limb
from .motion_model import REACH
from .timing import minimum_jerk, time_of
from .trajectory_optimiser import CONTROL_POINTS, SAMPLES, Curve, bezier, optimise

_CHECKS = 97  # samples for timing a route and for proving it clear
_EVENLY = np.linspace(0, 1, _CHECKS)
_AT_CHECKS, _CUBIC = bezier(_EVENLY), bezier(np.linspace(0, 1, 64), 4)
_TIMES, _MIDWAY = time_of(SAMPLES), 1 - np.linspace(-1, 1, CONTROL_POINTS) ** 2
_ALONG = np.linspace(0, 1, CONTROL_POINTS)[:, None]
_ROUGHLY, _FAIRLY, _WELL = 0.8, 0.9, 0.96  # shares of the cost that a last step leaves
_FASTEST = np.radians(330)  # a second, for any hinge
_SHORTEST = 0.02  # metres; a shorter path takes as long
_ARC_PULL = 50.0  # more of it toward the guide, or comfort would flatten an arc that was asked for
_LONGEST_ARCH = 0.3  # metres; a longer way arches no higher than one of this length can
# Bulges of the guide to try in turn, in metres: up, back, and out to the limb's side.
_DETOURS = ((0, 0, 0), (0.08, 0.1, 0), (0.22, 0.12, 0), (0.1, 0.1, 0.18), (0.05, 0.25, 0.05), (0.38, 0.15, 0.05))
_ROUND_THE_BODY, _FLARE = ((0.05, -0.1, 0.3), (0.2, -0.25, 0.1)), np.radians(60)  # and last, with the elbow out


def natural_time(length: float) -> float:
    """The seconds in which a wrist travels a path of that many metres."""
    return float(REACH.seconds * max(length, _SHORTEST) ** REACH.power)


@dataclass(frozen=True, eq=False)
class Route:
    chain: Chain
    base: np.ndarray
    control: np.ndarray  # (C, n)
    ways: np.ndarray  # the share of the way at even steps of the curve's parameter
    duration: float  # seconds, at a natural pace
    second: np.ndarray | None = None  # the other arm's control points, where both hands hold one thing

    @staticmethod
    def through(chain: Chain, base: np.ndarray, control: np.ndarray) -> Route:
        angles = _AT_CHECKS @ control
        wrist = frames_along(chain, base, angles)[:, -1, :3, 3]
        travel, turns = np.linalg.norm(np.diff(wrist, axis=0), axis=1), np.abs(np.diff(angles, axis=0)).max(1)
        way = np.r_[0, np.cumsum(np.hypot(travel, 0.05 * turns) + 1e-9)]  # turning on the spot takes time too
        ways = way / way[-1]
        quickest = (turns / np.maximum(np.diff(time_of(ways)), 1e-6)).max() / _FASTEST
        return Route(chain, base, control, ways, max(natural_time(way[-1]), float(quickest)))

    @staticmethod
    def still(chain: Chain, base: np.ndarray, angles: np.ndarray) -> Route:
        return Route(chain, base, np.tile(angles, (CONTROL_POINTS, 1)), np.linspace(0, 1, _CHECKS), 0.0)

    def between(self, base: np.ndarray, start: np.ndarray, goal: np.ndarray) -> Route:
        """Bent to ends that are close to its own."""
        control = self.control + np.linspace(start - self.control[0], goal - self.control[-1], len(self.control))
        control[1:-1] = control[1:-1].clip(*self.chain.limits.T)
        return Route.through(self.chain, base, control)

    def at(self, t: float | np.ndarray, control: np.ndarray | None = None) -> np.ndarray:
        """The angles at a share of the time. `control` is by default the first arm's."""
        u = np.interp(minimum_jerk(np.asarray(t, float)), self.ways, _EVENLY)
        return np.asarray(bezier(np.asarray(u)) @ (self.control if control is None else control))


@leaf
def angles_at(control: np.ndarray, ways: np.ndarray, way: float, angles: np.ndarray) -> None:
    """As `Route.at`, at a share of the way."""
    k, last = 1, len(control) - 1
    while k < len(ways) - 1 and ways[k] < way:
        k += 1
    u = (k - 1 + min(max((way - ways[k - 1]) / (ways[k] - ways[k - 1]), 0.0), 1.0)) / (len(ways) - 1)
    for i in range(len(angles)):
        angles[i] = 0.0
    binomial = 1.0
    for c in range(last + 1):
        share = binomial * u**c * (1 - u) ** (last - c)
        binomial *= (last - c) / (c + 1)
        for i in range(len(angles)):
            angles[i] += share * control[c, i]


@dataclass(frozen=True, eq=False)
class Trip:
    """What a route is to do."""

    start: np.ndarray  # angles
    goal: np.ndarray
    load: Load  # by the share of the time
    leave: np.ndarray = field(default_factory=lambda: np.zeros(3))  # the wrist sets off along this, in metres
    arrive: np.ndarray = field(default_factory=lambda: np.zeros(3))  # and comes in along this
    level: bool = False  # turn the hand evenly, and no more than it must: it carries something
    arc: float | None = None  # the path's height above the straight line, as a share of its length, if there is room

    @property
    def guide_weights(self) -> np.ndarray:
        """(K, 2) of the wrist's position and orientation. They are highest where it must leave or arrive straight."""
        u = SAMPLES
        near_end = np.maximum(0, 1 - 3 * u) ** 2 * self.leave.any() + np.maximum(0, 3 * u - 2) ** 2 * self.arrive.any()
        return np.column_stack([22 + 150 * near_end, (30.0 if self.level else 0.0) + 8 * near_end])


def straight_route(limb: Limb, base: np.ndarray, start: np.ndarray, goal: np.ndarray) -> Route:
    """For a short move that must not stray from the line between its ends."""
    guide = between(limb.chain.tip(base, start), limb.chain.tip(base, goal), SAMPLES)
    on_line = FrameConstraint(Linkage(limb.chain, base), guide, EXACTLY)
    control = optimise(Curve.of(limb), np.linspace(start, goal, CONTROL_POINTS), [on_line])
    return Route.through(limb.chain, base, control)


def candidate_routes(limb: Limb, base: np.ndarray, trip: Trip, solids: Solids) -> Iterator[Route]:
    """Routes that have been bent away from the solids, the most direct first. It is for the caller to prove one."""
    chain, u = limb.chain, SAMPLES
    straight = trip.start + _ALONG * (trip.goal - trip.start)
    straight[-1] = trip.goal
    first, last = chain.tip(base, trip.start), chain.tip(base, trip.goal)
    arm, curve, usual = Linkage(chain, base), Curve.of(limb), trip.guide_weights
    clearance = ClearanceConstraint.between(arm, limb, np.array([trip.start, trip.goal]), trip.load, solids)
    tries = [(partial(_bulge, limb, base, detour), usual, 0.0) for detour in _DETOURS]
    tries += [(partial(_bulge, limb, base, detour), usual, _FLARE) for detour in _ROUND_THE_BODY]
    if trip.arc is not None:
        tries.insert(0, (partial(_arching, first, last, trip, trip.arc), usual + np.array([_ARC_PULL, 0]), 0.0))
    for number, (bulge, pull, flare) in enumerate(tries):
        guide, times = _guide(first, last, trip, u, bulge()), _TIMES
        swung = straight + np.outer(_MIDWAY, limb.flared(flare).easiest - limb.easiest)
        control = optimise(curve, swung, [FrameConstraint(arm, guide, 3 * pull)], 2 if flare else 8, _ROUGHLY)
        guided = FrameConstraint(arm, guide, pull)
        if number == 0:  # in the open, one pass with a third of the spheres is enough
            room = clearance.timed(times, PUSHES[1]).thinned()
            yield Route.through(chain, base, optimise(curve, control, [guided, room], settled=_FAIRLY))
        for push in PUSHES:
            is_rough, room = push == PUSHES[0], clearance.timed(times, push)
            constraints = [guided, room.thinned() if is_rough else room]
            control = optimise(curve, control, constraints, settled=_ROUGHLY if is_rough else _WELL)
            route = Route.through(chain, base, control)
            times = time_of(np.interp(u, _EVENLY, route.ways))
            if not is_rough:
                yield route


def _bulge(limb: Limb, base: np.ndarray, detour: tuple[float, float, float]) -> np.ndarray:
    neutral = limb.chain.tip(np.eye(4), np.zeros(len(limb.chain)))[:3, 3]
    up, back, out = detour
    return np.asarray(base[:3, :3] @ [out * np.sign(neutral[0]), up, -back])


def _arching(first: np.ndarray, last: np.ndarray, trip: Trip, arc: float) -> np.ndarray:
    """The bulge that comes nearest to giving the guide that arc. A load is never brought lower than it would go."""
    chord = last[:3, 3] - first[:3, 3]
    up, length = across(Y, unit(chord)), float(np.linalg.norm(chord))
    bulges = np.linspace(0 if trip.level else -0.15, 1.4, 32)[:, None] * min(length, _LONGEST_ARCH) * up
    heights = [((_guide(first, last, trip, SAMPLES, b)[:, :3, 3] - first[:3, 3]) @ up).max() for b in bulges]
    misses = np.abs(np.array(heights) - arc * length) + 0.05 * np.linalg.norm(bulges, axis=1)
    return np.asarray(bulges[misses.argmin()])


def _guide(first: np.ndarray, last: np.ndarray, trip: Trip, u: np.ndarray, bulge: np.ndarray) -> np.ndarray:
    """Wrist frames along a cubic that leaves and arrives as asked, and otherwise arches a little."""
    start, end = first[:3, 3], last[:3, 3]
    chord = end - start
    arch = 0.1 * np.hypot(chord[0], chord[2]) * unit(Y - unit(chord) * unit(chord)[1])
    second = start + (trip.leave + 0.1 * chord if trip.leave.any() else chord / 3 + arch) + bulge
    third = end - (trip.arrive + 0.1 * chord if trip.arrive.any() else chord / 3 - arch) + bulge * [0.3, 1, 0.3]
    dense = _CUBIC @ np.array([start, second, third, end])
    way = np.r_[0, np.cumsum(np.linalg.norm(np.diff(dense, axis=0), axis=1) + 1e-9)]
    guide = between(first, last, u * u * (3 - 2 * u))
    guide[:, :3, 3] = np.column_stack([np.interp(u, way / way[-1], column) for column in dense.T])
    return guide
