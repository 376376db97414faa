"""A hand with its index finger out, for pointing and pressing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..actor.arm import Arm
from ..actor.events import Failure
from ..body.hand import Hand
from ..body.postures import RELAXED_HAND, hand_posture
from ..geometry.transforms import Y, across, rotation, unit
from ..grasping.grasp import uncrossed
from .grasp_planner import nearer_first

_CURLED = {"1": {"flexion": 78}, "2": {"flexion": 95}, "3": {"flexion": 45}}
_POINTING = hand_posture(
    {
        "thumb1": {"opposition": 60, "flexion": 10},
        "thumb2": {"flexion": 30},
        "thumb3": {"flexion": 25},
        "index1": {"flexion": 12},
        "index2": {"flexion": 5},
        **{digit + k: angles for digit in ("middle", "ring", "pinky") for k, angles in _CURLED.items()},
    }
)
_THUMB_ASIDE = np.radians([45, -25, 0])
_ROLLS = np.radians([0, 35, 70, 105, -35])  # from the palm down, toward the thumb up


@dataclass(frozen=True, eq=False)
class IndexFinger:
    """In the wrist's frame."""

    hand: Hand
    posture: np.ndarray
    skin: np.ndarray  # of its last segment
    way: np.ndarray

    @staticmethod
    def of(hand: Hand) -> IndexFinger:
        start = np.vstack([_THUMB_ASIDE, RELAXED_HAND[1:]])
        posture = uncrossed(hand, hand.limited(start), hand.limited(_POINTING))
        skin = hand.skin_points(posture)[hand.arrays.skin[:, 0, 4] == (hand.link("index3") or 0)]
        return IndexFinger(hand, posture, skin, unit(skin.mean(0) - hand.frames(posture)[4, :3, 3]))

    def tip(self, way: np.ndarray) -> np.ndarray:
        """The skin that is farthest in a direction."""
        return np.asarray(self.skin[(self.skin @ way).argmax()])

    def turns(self, way: np.ndarray, ahead: np.ndarray) -> list[np.ndarray]:
        """Rotations of the wrist with which the finger points that way in the world. `ahead` is the body's."""
        own, down = across(self.hand.directions[2], self.way), across(-Y + 0.6 * way[1] * ahead, way)
        level = np.column_stack([way, down, np.cross(way, down)]) @ np.array([self.way, own, np.cross(self.way, own)])
        return list(rotation(np.outer(_ROLLS * (1 if self.hand.side == "r" else -1), way)) @ level)


def free_arms(arms: list[Arm], point: np.ndarray) -> list[Arm]:
    """Those that hold nothing, the nearer first."""
    if not (free := [arm for arm in arms if arm.grip is None]):
        raise Failure(" and ".join(f"{arm} holds {arm.grip.thing.name}" for arm in arms if arm.grip))
    return nearer_first(free, point)
