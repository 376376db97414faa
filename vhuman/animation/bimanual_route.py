"""Two arms on one trunk, with both wrists on one thing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .chain import Chain
from .clearance_constraint import bezier
from .ik import solve
from .ik_program import InverseKinematics
from .limb import Limb
from .program import Kernel, Priority
from .route import Route

_BOWS = (1.0, 1.3, 0.6, 1.7)  # times the bend of the trunk that the two arms ask for on average
_PRESSING = 3000.0  # the cost of a metre of forearm in the trunk
_SPARE = 0.04  # radians that the second arm keeps from its limits, to make up for the sway of a walk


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


def traced(limb: Limb, base: np.ndarray, wrists: np.ndarray, seeds: np.ndarray) -> np.ndarray | None:
    """The control points of a curve of angles that takes a wrist through frames at even steps of its parameter.

    The trunk, and the first and last angles, are those of the seeds. None if a frame is out of reach.
    """
    mobility, angles = limb.without_trunk().mobility, seeds.copy()
    for k in range(1, len(seeds) - 1):
        angles[k], reached, _ = solve(limb.chain, base, wrists[k], seeds[k], mobility=mobility)
        if not reached:
            return None
    shares = bezier(np.linspace(0, 1, len(seeds)))
    inner = np.linalg.lstsq(shares[:, 1:-1], angles - shares[:, [0, -1]] @ angles[[0, -1]], rcond=None)[0]
    return np.vstack([angles[0], inner, angles[-1]])


@dataclass(frozen=True, eq=False)
class PairedRoute(Route):
    second: np.ndarray  # the other arm's control points

    def second_at(self, t: float | np.ndarray) -> np.ndarray:
        return replace(self, control=self.second).at(t)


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
        self.done, self.progress = True, 1.0

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        chain, motion = self.route.chain, self._motion()
        if (offset := self._offset()) is None:
            return np.asarray(pose[self.scope])
        if motion is not None and isinstance(motion.route, PairedRoute):
            if motion is not self._guide:
                self._guide, self._departure = motion, chain.read(pose) - motion.route.second_at(0.0)
            self._seed = motion.route.second_at(motion.progress)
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
