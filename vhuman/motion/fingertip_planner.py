"""Pointing and pushing with the index finger."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from ..animation.interpolation import Keys
from ..body.hand import Hand
from ..body.postures import RELAXED_HAND, hand_posture
from ..geometry.transforms import Y, across, inverse, rigid, rotation, transform_points, unit
from ..geometry.tree import cast
from ..grasping.grasp import uncrossed
from ..support.failure import Code, Failure, failing_as, first_feasible
from ..world.buttons import LONGEST_STROKE, length_of_stroke, stroke_of
from ..world.objects import Link, Thing
from .actor_state import ArmState
from .goal_poses import easiest_first
from .motion_request import ArmMotion, MotionRequest, steady
from .path_tracking import Stroke, clear_angles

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
_HOVER = 0.03  # metres from which the finger comes in straight
_GIVE = 0.0008  # metres, of the fingertip
_SLANTS = (0.0, 0.5, 1.0)  # of the finger from the way that it pushes, as a slope
_STRETCHES = ((0.96, 0.0), (0.85, 8.0), (0.7, 18.0), (0.55, 28.0))  # shares of the arm's length, and their costs
_SAGS = (0.0, 0.15, 0.35)  # by which the hand is below the line from the shoulder, as a slope
_SHORT = 0.1  # metres that the fingertip keeps from the target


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


@dataclass(frozen=True, eq=False)
class Push(Stroke):
    thing: Thing  # as it was planned for
    slider: Link | None
    tip: np.ndarray  # the fingertip, in the wrist's frame
    face: np.ndarray  # where that is, in the world, as the thing begins to give


def plan_push(arm: ArmState, thing: Thing) -> Push:
    """Touch a thing with the fingertip, and go on to the end of its slider if it is on one."""
    thing, finger, limb = arm.world[thing], IndexFinger.of(arm.hand), arm.limb
    request, stroke = MotionRequest.of(arm).toward(thing.box()), length_of_stroke(thing.link)
    if stroke > LONGEST_STROKE:
        raise Failure(f"{thing.name} slides too far to be a button; Operate moves it", Code.UNSUITABLE)
    slider = thing.link if stroke else None
    pushing = request.declaring(ignored=[thing] if slider is None else list(slider.placed()))
    fingers = Keys((0, 0.1, 0.7, 1), (arm.posture, arm.posture, finger.posture, finger.posture))

    def options() -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
        for point, way in _faces(thing, arm.joint("shoulder")):
            found, away, face = [], unit((point - arm.joint("shoulder")) * [1, 0, 1]), point + _GIVE * way
            for slant in _SLANTS:
                for turn in finger.turns(unit(way + slant * (away - way * (away @ way))), away):
                    wrist = rigid(turn, face - turn @ finger.tip(turn.T @ way))
                    angles, reached, _ = limb.reach(request.base, wrist, limb.ease(arm.coming_angles))
                    found += [(limb.effort(angles) + 3 * slant, wrist, angles)] if reached else []
            yield from ((face, way, wrist, angles) for _, wrist, angles in sorted(found, key=lambda one: one[0])[:8])

    def push(option: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]) -> Push:
        face, way, wrist, angles = option
        wrists = rigid(position=np.outer(np.linspace(-_HOVER, stroke, 6), way)) @ wrist
        if violation := request.hand_obstruction([wrists[0], wrist], steady(finger.posture)):
            raise violation.blockage
        path = clear_angles(pushing, wrists, angles, finger.posture)
        tip = finger.tip(wrist[:3, :3].T @ way)
        return Push(request.plan(path[0], fingers, _HOVER * way), wrists, path, thing, slider, tip, face)

    with failing_as(f"cannot press {thing.name}"):
        return first_feasible(push, options(), Failure("it is out of reach", Code.OUT_OF_REACH))


def plan_pointing(arm: ArmState, target: np.ndarray, size: float, name: str) -> ArmMotion:
    """`size` is the target's radius, which the fingertip keeps off."""
    finger, joints = IndexFinger.of(arm.hand), np.array([arm.joint(part) for part in ("shoulder", "elbow", "wrist")])
    fingers = Keys((0, 0.15, 0.75, 1), (arm.posture, arm.posture, finger.posture, finger.posture))
    tip, wrists = finger.tip(finger.way), []
    length = np.linalg.norm(np.diff(joints, axis=0), axis=1).sum() + np.linalg.norm(tip)
    room = max(np.linalg.norm(target - joints[0]) - size - _SHORT, 0.0)
    for (stretch, cost), sag in product(_STRETCHES, _SAGS):
        at = joints[0] + stretch * min(length, room) * unit(unit(target - joints[0]) - sag * Y)
        turns = finger.turns(unit(target - at), arm.actor.root_transform[:3, 2])
        wrists += [(rigid(turn, at - turn @ tip), cost + 12 * sag) for turn in turns]
    request = MotionRequest.of(arm).toward(np.array([wrist[:3, 3] for wrist, _ in wrists]))
    options = easiest_first(arm, wrists, arm.limb.ease(arm.coming_angles))
    free = (angles for _, angles in options if not request.in_the_way(angles, finger.posture))
    no_room = Failure(f"{arm} has no room to point at {name}", Code.BLOCKED)
    return first_feasible(lambda angles: request.plan(angles, fingers), islice(free, 0, 12, 3), no_room)


def _faces(thing: Thing, shoulder: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Points of a thing that nothing covers, each with the way to push it."""
    stroke, sight, sizes = stroke_of(thing.link), unit(thing.centre - shoulder), np.ptp(thing.shape.bounds, axis=0)
    sides = [(sizes[k], sign * thing.transform[:3, k]) for k in range(3) for sign in (1, -1)]
    sides = sorted(
        (side for side in sides if side[1] @ sight > -0.2), key=lambda side: side[0] * (1.5 - side[1] @ sight)
    )
    for way in [unit(stroke)] if stroke.any() else [way for _, way in sides]:
        own = inverse(thing.transform)[:3, :3] @ way
        start = thing.shape.bounds.mean(0) - 2 * thing.shape.radius * own
        if np.isfinite(hit := cast(thing.shape.tree, start[None], own[None])[0]):
            yield transform_points(thing.transform, start + hit * own), way
