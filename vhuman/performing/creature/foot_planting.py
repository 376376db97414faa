"""The motor program that keeps a creature on the floor, and its idle legs where they stand, by IK."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...animation import ik
from ...animation.chain import AXIS, LIMITS, OFFSET, Chain
from ...animation.playback import Playback
from ...animation.program import MotorProgram, Priority
from ...body.skeleton import SHIFT
from ...geometry.transforms import inverse, rigid, transform_points
from ..followers import Soles
from .creature import Creature

_TOUCHING = 0.015  # of the creature's size: skin this near to its lowest point stands on the floor
_FOOT = 0.16  # of its size: what touches within this span is one foot


@dataclass(frozen=True, eq=False)
class Leg:
    hip: int  # the joint that it hangs from
    chain: Chain
    foot: np.ndarray  # (4, 4) where it stands
    angles: np.ndarray  # at the start


def idle_legs(creature: Creature, start: np.ndarray, soles: Soles, driven: Collection[int]) -> list[Leg]:
    """The branches that reach down to the floor in one place, and have no driven joint."""
    skeleton, size = creature.skeleton, creature.size.max()
    frames, parents = skeleton.frames(start), skeleton.parents[: len(creature.nodes)]
    points = soles.points(frames)
    touching = points[:, 1] < min(points[:, 1].min(), 2 * _TOUCHING * size) + _TOUCHING * size
    legs, waiting = [], np.flatnonzero(parents == 0).tolist()
    for top in waiting:
        branch = [top, *np.flatnonzero(creature.below[top]).tolist()]
        if not len(contacts := np.flatnonzero(touching & np.isin(soles.joints, branch))):
            continue
        lowest = contacts[points[contacts, 1].argmin()]
        line = skeleton.lineage(int(soles.joints[lowest]))
        line = line[line.index(top) :]
        forks, tall = (parents == parents[top]).sum() > 1, frames[top, 1, 3] > 3 * _TOUCHING * size
        single = np.ptp(points[contacts], axis=0).max() < _FOOT * size
        if not (forks and tall and single and len(line) > 1) or any(joint in driven for joint in branch):
            waiting += np.flatnonzero(parents == top).tolist()
            continue
        joints, columns = np.repeat(line, 3), np.tile(np.arange(3), len(line))
        hinges = np.zeros((len(joints) + 1, 4, 3))
        hinges[:-1:3, OFFSET] = skeleton.offsets[line]
        hinges[-1, OFFSET] = transform_points(inverse(frames[line[-1]]), points[lowest])
        hinges[:-1, AXIS], hinges[:-1, LIMITS, :2] = skeleton.axes[joints, columns], skeleton.limits[joints, columns]
        chain = Chain(hinges, joints, columns)
        legs.append(Leg(int(parents[top]), chain, rigid(None, points[lowest]), chain.read(start)))
    return legs


class FootPlanting(MotorProgram):
    """Raises the body so that no skin is under the floor. One that stands on driven legs also sinks as they bend."""

    title = "footing"

    def __init__(
        self, creature: Creature, start: np.ndarray, soles: Soles, legs: list[Leg], under: Playback | None
    ) -> None:
        rows = np.unique([joint for leg in legs for joint in leg.chain.joints]).astype(int)
        super().__init__(np.r_[rows, len(creature.skeleton)], Priority.AIDING)
        self._skeleton, self._start, self._soles, self._legs, self._under = creature.skeleton, start, soles, legs, under
        self._loose = ~np.isin(soles.joints, [*rows, *np.flatnonzero(creature.below[rows].any(0))])
        lowest = soles.lowest(creature.skeleton.frames(start))
        self._sinks = not legs and under is None and lowest < 2 * _TOUCHING * creature.size.max()
        self._floor = min(lowest, 0.0) if legs or under is not None else 0.0

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        pose = pose.copy()
        pose[SHIFT] = (self._start if self._under is None else self._under.present)[SHIFT]
        frames = self._skeleton.frames(pose)
        lift = self._floor - self._soles.lowest(frames, self._loose)
        lift = lift if self._sinks else max(lift, 0.0)
        pose[SHIFT, 1] += lift
        frames[:, 1, 3] += lift
        for leg in self._legs:
            leg.chain.write(pose, ik.solve(leg.chain, frames[leg.hip], leg.foot, leg.angles, orient=False).angles)
        return np.asarray(pose.take(self.scope, 0))
