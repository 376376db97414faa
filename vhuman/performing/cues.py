"""What sets a clip off: a time, a pinch, or a roll of the hand."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..body.hanim import SIDE_WORDS
from ..geometry.transforms import transform_points
from ..support.errors import InputError, unknown
from .bare_hands import bare_hand, hand_pose
from .feeds import HandReading

GESTURES = tuple(f"{word}-{kind}" for word in SIDE_WORDS.values() for kind in ("pinch", "roll"))

# A gesture is made at the first value, and can be made again once the hand has come back past the second.
_PINCH = 0.025, 0.04  # metres between the tips of the thumb and the index finger
_ROLL = math.radians(80), math.radians(40)  # about the hand's length, from how it was first held


@dataclass(frozen=True)
class Cue:
    when: float | str  # seconds into the show, or one of GESTURES
    clip: str

    @staticmethod
    def parse(text: str) -> Cue:
        """From `left-pinch=Bite` or `2.5=Bite`."""
        when, _, clip = (part.strip() for part in text.partition("="))
        if not when or not clip:
            raise InputError("write a trigger as WHEN=CLIP, as in left-pinch=Bite or 2.5=Bite.", text)
        if when[0] not in "0123456789.-":
            if when.lower() not in GESTURES:
                raise InputError(unknown("gesture", when, GESTURES), text)
            return Cue(when.lower(), clip)
        try:
            seconds = float(when.removesuffix("s"))
        except ValueError:
            seconds = math.nan
        if not 0 <= seconds < math.inf:
            raise InputError(f"{when!r} is no time. Give seconds from 0 up, as in 2.5.", text)
        return Cue(seconds, clip)


class Gestures:
    """A hand that arrives already pinching has made no gesture."""

    def __init__(self) -> None:
        self._ready: set[str] = set()
        self._first: dict[str, np.ndarray] = {}

    def made(self, hands: Mapping[str, HandReading]) -> set[str]:
        made = set()
        for side, hand in hands.items():
            gap = pinch_gap(side, hand.posture)
            states = {"pinch": (gap < _PINCH[0], gap > _PINCH[1])}
            if hand.wrist is not None:
                turn = self._first.setdefault(side, hand.wrist[:3, :3]).T @ hand.wrist[:3, :3]
                roll = abs(math.atan2(turn[0, 2] - turn[2, 0], turn[0, 0] + turn[2, 2]))
                states["roll"] = roll > _ROLL[0], roll < _ROLL[1]
            for kind, (on, off) in states.items():
                name = f"{SIDE_WORDS[side]}-{kind}"
                if on and name in self._ready:
                    self._ready.remove(name)
                    made.add(name)
                elif off:
                    self._ready.add(name)
        return made


def pinch_gap(side: str, posture: np.ndarray) -> float:
    skeleton, ends = bare_hand(side).skeleton, [3, 6]
    thumb, index = transform_points(skeleton.frames(hand_pose(side, posture))[ends], 0.8 * skeleton.offsets[ends])
    return math.dist(thumb, index)
