"""The hand in the puppet: the index finger is the head, the thumb is one arm, and the other fingers the other."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..feeds import HandReading
from .rules import Triple
from .stance import Stance

# A posture with both arms spread wide, and one with them folded in front. The index finger is straight in both.
_SPREAD, _FOLDED = np.zeros((2, 15, 3))
_SPREAD[:3] = np.radians([(20, -35, 0), (0, 0, 0), (0, 0, 0)])
_FOLDED[:3] = np.radians([(85, 0, 0), (0, 25, 0), (25, 0, 0)])
_SPREAD[6::3], _SPREAD[7::3, 0] = np.radians([(-22, 10, 0), (-24, 10, 0), (-25, 10, 0)]), np.radians(5)
_FOLDED[6::3], _FOLDED[7::3, 0], _FOLDED[8::3, 0] = np.radians((-4, 65, 0)), np.radians(50), np.radians(20)
_THUMB, _FINGERS = slice(0, 3), slice(6, 15)
_SHOULDER = 0.33  # arm lengths from the centre line
_WIDE, _HANGING = np.array([1.3, 1.25, 0.4]), np.array([_SHOULDER, 0.0, 0.0])  # the left wrist, spread and folded
REAL_HEIGHT = 0.3  # metres, of a puppet that fits a hand


class Glove:
    """The hand on `side` wears the puppet, which stands upright as that hand is first held.

    The other hand's index and middle fingers flick the legs.
    """

    def __init__(self, side: str, height: float) -> None:
        self.side, self._scale = side, height / REAL_HEIGHT
        self._first: np.ndarray | None = None
        self._kicks = [0.0, 0.0]

    def measure(self, hands: Mapping[str, HandReading]) -> Stance:
        hand, left = hands[self.side], 1 if self.side == "r" else -1  # the thumb's side
        torso, shift = np.eye(3), np.zeros(3)
        if hand.wrist is not None:
            first = self._first = hand.wrist if self._first is None else self._first
            torso, shift = hand.wrist[:3, :3] @ first[:3, :3].T, self._scale * (hand.wrist - first)[:3, 3]
        if (other := hands.get("l" if self.side == "r" else "r")) is not None:
            self._kicks = (-np.degrees(other.posture[[3, 6], 1]))[::-left].tolist()
        nod = float(np.degrees(hand.posture[[3, 4, 5], [1, 0, 0]].sum()))
        head = min(nod, 179.0), 0.0, float(np.degrees(-left * hand.posture[3, 0]))
        wrists: list[Triple] = []
        for way, digits in zip((1, -1), (_THUMB, _FINGERS)[::left], strict=True):
            span = (_FOLDED - _SPREAD)[digits]
            closed = np.clip(((hand.posture - _SPREAD)[digits] * span).sum() / (span * span).sum(), 0, 1)
            x, y, z = (_WIDE + closed * (_HANGING - _WIDE)).tolist()
            wrists.append((way * x, y, z))
        shoulders = (_SHOULDER, 1.0, 0.0), (-_SHOULDER, 1.0, 0.0)
        return Stance(torso, shift, head, shoulders, wrists, [(x, 0.0, 0.0) for x in self._kicks])
