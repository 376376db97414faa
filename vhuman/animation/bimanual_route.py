"""Two arms on one trunk, with both wrists on one thing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.solids import Solids
from ..geometry.transforms import Y, across, between, inverse, rigid, transform_points
from .chain import Chain
from .constraints import EXACTLY, PUSHES, ClearanceConstraint, FrameConstraint, Linkage, RelativeFrameConstraint
from .ik import solve
from .ik_program import InverseKinematics
from .limb import Limb
from .program import Kernel, Priority
from .route import Route, Trip
from .trajectory_optimiser import CONTROL_POINTS, SAMPLES, Curve, bezier, optimise

_BOWS = (1.0, 1.3, 0.6, 1.7)  # times the bend of the trunk that the two arms ask for on average
_PRESSING = 3000.0  # the cost of a metre of forearm in the trunk
_SPARE = 0.04  # radians that the second arm keeps from its limits, to make up for the sway of a walk
_DETOURS = ((0, 0), (0.08, 0.06), (0.18, 0.02), (0.05, 0.18), (0.1, -0.1), (0.3, 0.05))  # metres up and ahead
_LEVEL_GUIDE = np.array([2.0, 6.0])  # times one hand's weights of the guide: a tray must not tip
_SLOWER = 1.15  # than one hand


class Pair(NamedTuple):
    effort: float
    first: np.ndarray  # each limb's angles, with the same trunk
    second: np.ndarray


def reach_both(
    limbs: Sequence[Limb], base: np.ndarray, wrists: Sequence[np.ndarray], starts: Sequence[np.ndarray]
) -> Pair | None:
    """The most comfortable way to put both wrists there. The trunk moves only as far as the first limb may move it."""
    trunk, found = limbs[0].trunk, []
    count, arms = int(trunk.sum()), [limb.without_trunk() for limb in limbs]
    free, trunks = limbs[0].free[:count], [starts[0][:count]]
    if free.any():
        limbs = [replace(limb, free=np.r_[free, limb.free[count:]]) for limb in limbs]
        alone = [limb.reach(base, wrist, start) for limb, wrist, start in zip(limbs, wrists, starts, strict=True)]
        if max(solution.miss for solution in alone) > 0.002:
            return None
        starts, bending = [solution.angles for solution in alone], free & (limbs[0].chain.columns[:count] == 0)
        mean = (starts[0][:count] + starts[1][:count]) / 2
        trunks = [np.where(bending, np.clip(bow * mean, *limbs[0].chain.limits[:count].T), mean) for bow in _BOWS]
    for angles in trunks:
        both, depths = zip(
            *(arm.reach_past_trunk(base, wrists[k], np.r_[angles, starts[k][count:]]) for k, arm in enumerate(arms)),
            strict=True,
        )
        if all(solution.reached for solution in both):
            first, second = (solution.angles for solution in both)
            effort = limbs[0].effort(first) + arms[1].effort(second) + _PRESSING * sum(depths)
            found.append(Pair(effort + 15 * (_at_limits(arms[0], first) + _at_limits(arms[1], second)), first, second))
    return min(found, key=lambda pair: pair.effort, default=None)


def _at_limits(limb: Limb, angles: np.ndarray) -> int:
    return int((np.abs(limb.chain.limits - angles[:, None]).min(1) < _SPARE)[limb.free].sum())


def routes_for_both(
    limbs: Sequence[Limb], base: np.ndarray, trips: Sequence[Trip], middle: np.ndarray, solids: Solids, held: Solids
) -> Iterator[Route]:
    """Routes on which the wrists keep their places on a thing, the most direct first. The caller proves one.

    The thing turns evenly, and its `middle` goes along a curve that leaves and arrives as the first trip asks.
    `middle` and `held`, the thing's solids, are in the first wrist's frame.
    """
    limb, trip, own = limbs[0], trips[0], ~limbs[1].trunk
    count = len(limb.chain)
    columns = np.where(own, count + np.cumsum(own) - 1, np.arange(len(own)))
    arms = Linkage(limb.chain, base), Linkage(limbs[1].chain, base, columns)
    curve, ends = Curve.of(limb).joined(Curve.of(limbs[1]), own), [np.array([t.start, t.goal]) for t in trips]
    first, last = (limb.chain.tip(base, angles) for angles in ends[0])
    offset = inverse(first) @ limbs[1].chain.tip(base, trips[1].start)
    clearances = [
        ClearanceConstraint.between(arms[k], limbs[k], ends[k], trips[k].load, solids, held=(held, to_first))
        for k, to_first in enumerate((np.eye(4), offset))
    ]
    together = RelativeFrameConstraint(*arms, offset, EXACTLY)
    both = np.hstack([ends[0], ends[1][:, own]])
    straight = np.linspace(both[0], both[1], CONTROL_POINTS)
    start, end = transform_points(first, middle), transform_points(last, middle)
    turns, chord = between(first, last, SAMPLES**2 * (3 - 2 * SAMPLES))[:, :3, :3], end - start
    for up, ahead in _DETOURS:
        bulge = up * Y + ahead * across(base[:3, 2], Y)
        second = start + (trip.leave if trip.leave.any() else chord / 3 + bulge * (1 - Y)) + bulge * Y
        third = end - (trip.arrive if trip.arrive.any() else chord / 3 - bulge * (1 - Y)) + bulge * Y
        path = bezier(SAMPLES, 5) @ np.array([start, second, (second + third) / 2 + bulge, third, end])
        guide = FrameConstraint(arms[0], rigid(turns, path - turns @ middle), _LEVEL_GUIDE * trip.guide_weights)
        control = optimise(curve, straight, [guide, together])
        for push in PUSHES:
            control = optimise(curve, control, [guide, together, *(own.timed(SAMPLES, push) for own in clearances)])
            route = Route.through(limb.chain, base, control[:, :count].copy())
            yield replace(route, duration=_SLOWER * route.duration, second=control[:, columns])


class Following(InverseKinematics):
    """Keeps a wrist fixed to the other one, in the same tick, for as long as `offset` gives its frame from there.

    It yields to every other movement, and so the arbiter asks it last, when the trunk and the other arm are known.
    """

    kernel, reads_pose = Kernel.NONE, True

    def __init__(
        self,
        limb: Limb,
        place: np.ndarray,
        pose: np.ndarray,
        leader: Chain,
        offset: Callable[[], np.ndarray | None],
        motion: Callable[[], InverseKinematics | None],
    ) -> None:
        """`motion` gives the other arm's, whose route may say what this arm's angles are to be."""
        self._seed = limb.chain.read(pose)
        route = Route.still(limb.chain, limb.chain.base(place, pose), self._seed)
        super().__init__(route, place, Priority.KEPT - 1, limb.without_trunk().mobility, 0.0)
        self._leader, self._offset, self._motion = leader, offset, motion
        self._guide: InverseKinematics | None = None
        self.clip_pose: Callable[[], np.ndarray | None] = lambda: None  # which seeds it while a clip has the other arm
        self.done, self.progress = True, 1.0

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        chain, motion = self.route.chain, self._motion()
        if (offset := self._offset()) is None:
            return np.asarray(pose[self.scope])
        if motion is not None and (second := motion.route.second) is not None:
            if motion is not self._guide:
                self._guide, self._departure = motion, chain.read(pose) - motion.route.at(0.0, second)
            self._seed = motion.route.at(motion.progress, second)
        elif motion is None and (played := self.clip_pose()) is not None:
            self._seed, self._departure = chain.read(played), 0 * self._departure
        base, given = chain.base(self.place, pose), ~mine[chain.joints] | (self.mobility == 0)
        wanted = self._leader.tip(base, self._leader.read(pose)) @ offset
        start = np.where(given, chain.read(pose), np.clip(self._seed + 0.97 * self._departure, *chain.limits.T))
        angles, _, self.miss = solve(
            chain, base, wanted, start, mobility=self.mobility * ~given, tolerance=(2e-5, 2e-4)
        )
        if self.miss > 1e-3:  # out of reach: strain toward it, without thrashing
            angles = chain.read(pose) + np.clip(angles - chain.read(pose), -3 * dt, 3 * dt)
        self._departure = angles - self._seed
        result = pose.copy()
        chain.write(result, angles)
        return np.asarray(result[self.scope])
