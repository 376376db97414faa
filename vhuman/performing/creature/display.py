"""The performer's hands, shown over the creature as a puppeteer's would be."""

from __future__ import annotations

import numpy as np

from ...body.hanim import SIDE_WORDS, SIDES
from ...geometry.transforms import X, Y, Z, rigid, rotation
from ..bare_hands import bare_hand, hand_pose
from ..troupe import PosedFigure
from . import hands
from .mapping import WRISTS, Mapping

_LENGTH = 0.19  # of the built-in hand
_APART = dict(zip(WRISTS, ((0.5, 0, 0), (0.05, 0.3, 0), (0.05, 0, 0.6)), strict=True))  # the left wrist's, in hands


def wrist_frame(mapping: Mapping, side: str, angles: np.ndarray, length: float) -> np.ndarray:
    """With the forearm level and along +Z, the palm down, and the origin between the wrists."""
    left = 1 if side == "l" else -1
    level = np.column_stack([left * Y, -Z, -left * X])
    place = left * length * np.array(_APART[mapping.wrists]) * (len(mapping.sides) == 2)
    return rigid(level @ hands.wrist_turn(side, angles), place)


class ShownHands:
    def __init__(self, mapping: Mapping) -> None:
        creature = mapping.creature
        self._mapping, self._length = mapping, 0.3 * float(creature.size.max())
        self._figures = {side: bare_hand(side).scaled(self._length / _LENGTH) for side in mapping.sides}
        top = creature.skeleton.frames(mapping.start)[:, 1, 3].max()
        self._over = rigid(rotation(-0.35 * X), (0, top + 0.95 * self._length, -0.7 * self._length))

    def parts(self, name: str, angles: np.ndarray, placement: np.ndarray) -> list[PosedFigure]:
        parts = []
        for side, figure in self._figures.items():
            own = angles.reshape(2, -1, 2)[SIDES.index(side)]
            pose = hand_pose(side, hands.posture_of(own))
            pose[-1] *= self._length / _LENGTH
            frame = placement @ self._over @ wrist_frame(self._mapping, side, own, self._length)
            parts.append(PosedFigure(f"{name} {SIDE_WORDS[side]} hand", figure, pose, frame))
        return parts
