"""Bending a stretch of recorded arm motion to new ends, by adding a smooth curve of angles to it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..geometry.solids import Solids
from ..geometry.transforms import rigid, rotation, rotation_vector
from .constraints import PUSHES, ClearanceConstraint, FrameConstraint, Linkage, Load
from .limb import Limb
from .trajectory_optimiser import CONTROL_POINTS, SAMPLES, Curve, bezier, optimise

_RISES = (0.0, 0.06, 0.15)  # metres by which the middle of the way is raised, in turn, if something is in it
_GUIDE_WEIGHTS = np.array([40.0, 8.0])  # for a metre, and for a radian


def displace(
    limb: Limb,
    bases: np.ndarray,
    recorded: np.ndarray,
    ends: np.ndarray,
    load: Load,
    solids: Solids,
    leave: np.ndarray,
    arrive: np.ndarray,
) -> Iterator[np.ndarray]:
    """Angles like `recorded`, (F, n), that start and end at `ends`, (2, n), and are bent away from the solids.

    `load` is asked by the share of the time. `leave` and `arrive` are as in a `Trip`. The caller proves one.
    """
    chain, count = limb.chain, len(recorded)
    wrists = np.array([chain.tip(base, angles) for base, angles in zip(bases, recorded, strict=True)])
    # The change comes in as the wrist moves, and so not while it pauses.
    way = np.r_[0, np.cumsum(np.linalg.norm(np.diff(wrists[:, :3, 3], axis=0), axis=1) + 0.05 / count)]
    way /= way[-1]
    moments = np.linspace(0, 1, count)
    at = np.interp(SAMPLES, way, np.arange(count)).round().astype(int)

    wanted = np.array([chain.tip(bases[k], angles) for k, angles in zip((0, -1), ends, strict=True)])
    were = wrists[[0, -1]]
    moves = wanted[:, :3, 3] - were[:, :3, 3]
    turns = rotation_vector(were[:, :3, :3].transpose(0, 2, 1) @ wanted[:, :3, :3])  # in the wrist's own frame
    share = (SAMPLES**2 * (3 - 2 * SAMPLES))[:, None]
    near_start, near_end = (np.sin(np.pi * np.clip(2.5 * u, 0, 1))[:, None] for u in (SAMPLES, 1 - SAMPLES))
    path = wrists[at, :3, 3] + moves[0] + share * (moves[1] - moves[0]) + 0.3 * (near_start * leave - near_end * arrive)
    orientations = wrists[at, :3, :3] @ rotation(turns[0] + share * (turns[1] - turns[0]))

    arm, curve = Linkage(chain, bases[at]), Curve.of(limb, under=recorded[at])
    clearance = ClearanceConstraint.between(arm, limb, ends, load, solids, bases[[0, -1]])
    straight = np.linspace(ends[0] - recorded[0], ends[1] - recorded[-1], CONTROL_POINTS)
    for rise in _RISES:
        guide = rigid(orientations, path + np.sin(np.pi * SAMPLES)[:, None] * [0, rise, 0])
        near_guide = FrameConstraint(arm, guide, _GUIDE_WEIGHTS)
        control = optimise(curve, straight, [near_guide])
        for push in PUSHES:
            control = optimise(curve, control, [near_guide, clearance.timed(moments[at], push)])
            if push > PUSHES[0]:
                yield recorded + bezier(way) @ control
