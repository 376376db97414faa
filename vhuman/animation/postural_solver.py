"""A pose with offsets added to it, and the legs and the pinned arms solved to stay where they were.

The rules of secondary motion:

- The feet, and each hand that holds or works, stay exactly where they are.
- It shrinks wherever it would bring the skin within 6 mm of a thing, or 4 cm of somebody else.
- It stops under a clip or your own motor program.
- It is laid over the pose when that is read, by a bake, a viewer or `Character.joint`. An idle character that nobody
  reads still sleeps. Physics, sensors and planners see the pose without it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT
from ..geometry.transforms import inverse
from .idle import SWING, HangingArm
from .limb import Limb
from .locomotion.stance import Stance
from .preview import AS_POSED, KEPT, Footwork, free_arm, preview_frames


class PosturalSolver:
    def __init__(
        self, stance: Stance, hanging: Mapping[str, HangingArm], limbs: Mapping[str, Limb], trunk: np.ndarray
    ) -> None:
        """`trunk` has the joints from the root to the last that both arms share."""
        self._stance, self._skeleton = stance, stance.skeleton
        arms = [free_arm(KEPT, hanging[s].address, hanging[s].scope, trunk, limbs[s], np.eye(4)) for s in SIDES]
        self._arms = [(arm._replace(mode=AS_POSED), arm, np.unique(arm.places[:, 0])) for arm in arms]
        self._footwork = Footwork(
            np.zeros((2, 4, 4)), np.zeros((2, 2, 4, 4)), np.zeros((2, 2)), np.zeros((2, 2, SWING))
        )
        self._pelvis, self._solved = np.array([self._skeleton.index[ROOT], SHIFT]), np.ones(len(stance.scope), bool)

    def solve(self, under: np.ndarray, offsets: np.ndarray, wrists: np.ndarray, pinned: Sequence[float]) -> np.ndarray:
        """`wrists` are the two frames in the world, and `pinned` how far each arm keeps to its own, from 0 to 1."""
        skeleton, footing, legs, footwork = self._skeleton, self._stance.footing, self._stance.scope, self._footwork
        pose, (low, high) = under + offsets, skeleton.limits.transpose(2, 0, 1)
        pose[:SHIFT] = np.maximum(pose[:SHIFT], np.minimum(low, under[:SHIFT]))
        pose[:SHIFT] = np.minimum(pose[:SHIFT], np.maximum(high, under[:SHIFT]))
        footwork.bases[:], footwork.soles[:], footwork.rolls[:] = footing.base, footing.soles, footing.rolls
        for (_, kept, _), wrist, weight in zip(self._arms, wrists, pinned, strict=True):
            if weight:
                kept.wrist[:] = inverse(footing.base) @ wrist
        left, right = (kept if weight else free for (free, kept, _), weight in zip(self._arms, pinned, strict=True))
        both = np.array([under, pose])
        preview_frames(skeleton.bones.address, both, footwork, self._stance.address, legs, self._solved, (left, right))
        if offsets[self._pelvis].any():  # only the change, since the legs may be another program's
            pose[legs] += both[1, legs] - both[0, legs]
        for (_, _, rows), weight in zip(self._arms, pinned, strict=True):
            if weight:
                pose[rows] += weight * (both[1, rows] - pose[rows])
        skeleton.follow(pose)
        return np.asarray(pose)
