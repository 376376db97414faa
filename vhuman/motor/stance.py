"""The motor program that keeps the feet where the footing has them."""

from __future__ import annotations

import math

import numpy as np

from ..body.hanim import ROOT, SIDES
from ..body.legs import Legs
from ..body.skeleton import SHIFT, Skeleton
from ..geometry.transforms import X, Y, inverse, moved, rigid, rotation
from .chain import Chain
from .footing import Footing
from .ik import solve
from .program import MotorProgram, Priority

_MOST_DORSIFLEXION = np.radians(25)  # beyond this the heel comes up


def rocked(legs: Legs, rolls: np.ndarray, ankle_height: float) -> np.ndarray:
    """The ankle's frame, from its sole's, as the foot rocks on its ball or its heel."""
    pivots, turns = np.where(rolls[..., None] > 0, legs.ball, legs.heel), rotation(rolls[..., None] * X)
    return rigid(turns, pivots + np.einsum("...ij,...j->...i", turns, ankle_height * Y - pivots))


class Stance(MotorProgram):
    """Solves the legs, whatever the pelvis does."""

    def __init__(self, skeleton: Skeleton, legs: Legs, footing: Footing) -> None:
        self.skeleton, self.legs, self.footing, self._root = skeleton, legs, footing, skeleton.index[ROOT]
        self._joints = [[skeleton.index[f"{side}_{part}"] for part in ("hip", "knee", "ankle")] for side in SIDES]
        self._chains = [Chain.between(skeleton, hip, ankle) for hip, _, ankle in self._joints]
        self._toes = [skeleton.index.get(f"{side}_metatarsal") for side in SIDES]
        self._lengths = np.linalg.norm(np.diff(skeleton.positions[self._joints], axis=1), axis=2)
        scope = np.unique([*np.ravel(self._joints), *(toe for toe in self._toes if toe is not None)])
        super().__init__(scope, Priority.STANCE)
        self._solved_for: tuple[object, np.ndarray] = None, np.zeros(0)
        self._states = np.zeros((len(scope), 3))

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        soles, pelvis = self.footing.soles, pose[[self._root, SHIFT]]
        if mine.any() and not (soles is self._solved_for[0] and np.array_equal(pelvis, self._solved_for[1])):
            self._solved_for, self._states = (soles, pelvis), self.standing(pose)[self.scope]
        return self._states

    def standing(self, pose: np.ndarray) -> np.ndarray:
        """That pose, with the legs solved."""
        skeleton, footing = self.skeleton, self.footing
        frames, result = skeleton.frames(pose, footing.base), pose.copy()
        for leg, (chain, (hip, knee, ankle)) in enumerate(zip(self._chains, self._joints, strict=True)):
            sole, height = footing.soles[leg], float(skeleton.positions[ankle, 1])
            roll, bend = self._roll(leg, moved(inverse(sole), frames[hip, :3, 3]), height, float(footing.rolls[leg]))
            start = np.where(chain.joints == knee, bend, np.where(chain.columns == 0, bend / 2, 0.0))
            mobility = 1.0 * ((chain.joints != ankle) | (chain.columns != 2))  # the knee points where the foot does
            base, target = frames[skeleton.parents[hip]], sole @ rocked(self.legs, np.array(roll), height)
            start = np.clip(start, *chain.limits.T)
            found = solve(chain, base, target, start, mobility=mobility, tolerance=(1e-5, 1e-4))
            if not found.reached:
                found = solve(chain, base, target, found.angles, tolerance=(1e-5, 1e-4))
            chain.write(result, found.angles)
            if (toes := self._toes[leg]) is not None:
                result[toes] = max(roll, 0.0), 0, 0
        return result

    def _roll(self, leg: int, hip: np.ndarray, height: float, least: float) -> tuple[float, float]:
        """The foot's roll, raised until the ankle can bend that far; and about how bent the knee then is."""
        (thigh, shin), roll, lean = self._lengths[leg], least, 0.0
        for _ in range(12):
            _, y, z = self.legs.ball if roll > 0 else self.legs.heel
            cos, sin = math.cos(roll), math.sin(roll)
            up, ahead = hip[1] - y - (height - y) * cos - z * sin, hip[2] - z - (height - y) * sin + z * cos
            span = math.hypot(up, ahead)
            lean = math.acos(min(max((shin**2 + span**2 - thigh**2) / (2 * shin * span + 1e-12), -1.0), 1.0))
            before, roll = roll, max(least, roll + 0.8 * (math.atan2(ahead, up) + lean - roll - _MOST_DORSIFLEXION))
            if abs(roll - before) < 1e-5:
                break
        return roll, max(2 * lean, 0.3)
