"""Use: squeeze the trigger of what a hand holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure, Hopeless
from ...animation.interpolation import Keys
from ...geometry.transforms import moved, unit
from ...grasping.contact_refinement import close_group, probe
from ...grasping.grasp import Grasp
from ...grasping.hold_test import DEEPEST, find_contacts, strength_of, target_of
from ...motion.grasp_hints import Hint, Hold
from ...world.objects import Thing
from ...world.triggers import Trigger, trigger_of
from .. import parameters
from ..hand.task_constraints import UNSUITABLE
from ..parameters import Parameter
from ..routine import Phase
from .tool_action import ToolAction

_SPREADS, _KNUCKLES = np.radians([0, 8, -8, 16, -16, 24]), np.radians([-15, 0, 15, 30, 45])
_STRAIGHT, _HOOKED = np.radians([8, 3]), np.radians([100, 55])  # the two outer joints
_ON_IT = 0.012  # metres from the trigger's middle
_BELOW = 0.16  # hand lengths from the trigger down to the middle of the grasp


class Use(ToolAction):
    """Lifts the index finger off a held tool, squeezes the trigger with it, and puts it back. The others keep hold.

    The trigger is the port named `trigger`, or else the front of a pistol grip, just under the tool's head.
    """

    duration = Parameter(parameters.seconds, "Seconds for which it is squeezed. By default 1.")

    def hinted(self, hint: Hint, thing: Thing, arms: list[Arm]) -> Hint:
        trigger, arm = _trigger(thing), max(arms, key=lambda arm: (arm.side == hint.side, arm.side == "r"))
        if hint.hold is not None:
            return hint
        palmar = np.cross(trigger.up, trigger.front) * (1 if arm.side == "r" else -1)
        hold = Hold(trigger.front, palmar, trigger.grip - _BELOW * arm.hand.length * trigger.up, None)
        return replace(hint, side=arm.side, hold=hold, type=hint.type or self.actor.stage.grasps.find("cylindrical"))

    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        return UNSUITABLE if _finger_way(grasp, _trigger(grasp.thing)) is None else 0.0

    def phases(self) -> Iterator[Phase]:
        grip = yield from self.in_hand()
        arm, thing = self.arm, grip.thing
        trigger = _trigger(thing)
        if (way := _finger_way(arm.taken(thing, grip.type, None), trigger)) is None:
            raise Failure(f"{arm} finds no hold of {thing.name} that leaves a finger free for the trigger")
        self.actor.look_at(lambda: moved(thing.transform, trigger.point))
        self.run(arm.shaping(Keys((0, 0.35, 0.6, 1), way), self.lasting(0.9)))
        yield None
        yield 1.0 if self.duration is None else self.duration
        self.run(arm.shaping(Keys((0, 0.35, 0.6, 1), way[::-1]), self.lasting(0.8)))
        yield None


def _trigger(thing: Thing) -> Trigger:
    if (trigger := trigger_of(thing)) is None:
        raise Hopeless(f"{thing.name} has no pistol grip, and no port named trigger beside a grip")
    return trigger


def _finger_way(grasp: Grasp, trigger: Trigger) -> list[np.ndarray] | None:
    """The postures as held, with the finger lifted, with it before the trigger, and with it pressing on that."""
    hand, wrist, held, target = grasp.hand, grasp.wrist, grasp.closed, target_of(grasp.thing)
    knuckle, own = hand.frames(held, wrist)[4, :3, 3], np.isin(hand.arrays.skin[:, 0, 4], (5, 6))
    if np.linalg.norm(knuckle - trigger.point) > 0.5 * hand.length or not own.any():
        return None
    found = []
    for spread, flexion in product(_SPREADS, _KNUCKLES):
        before, goal = held.copy(), held.copy()
        before[3, :2], before[4:6, 0] = (spread, flexion), _STRAIGHT
        goal[3, :2], goal[4:6, 0] = (spread, flexion + 0.2), _HOOKED
        before = hand.limited(before)
        pressing = close_group(hand.arrays, target, wrist, before, hand.limited(goal), [1])[-1]
        gaps, feet = probe(target, skin := hand.skin_points(pressing, wrist)[own])
        pulling = (gaps < 0.001) & (np.sign(gaps) * (unit(skin - feet) @ trigger.front) > 0.6)
        miss = np.linalg.norm(feet[pulling] - trigger.point, axis=1).min(initial=1.0)
        if miss < _ON_IT and np.abs(pressing - before).max() > 0.2:
            found.append((miss, before, pressing))
    for _, before, pressing in sorted(found, key=lambda entry: entry[0])[:4]:
        lifted = before.copy()
        lifted[3, :2] = held[3, 0], min(held[3, 1], before[3, 1])
        if _keeps_hold(grasp, way := [held, lifted, before, pressing]):
            return way
    return None


def _keeps_hold(grasp: Grasp, way: list[np.ndarray]) -> bool:
    hand, target, keys = grasp.hand, target_of(grasp.thing), Keys(np.linspace(0, 1, 4).tolist(), way)
    for posture in map(keys.at, np.linspace(0, 1, 19)[1:]):
        deep = -probe(target, hand.skin_points(posture, grasp.wrist))[0].min() > 0.8 * DEEPEST
        if deep or hand.crossing(posture) > max(hand.crossing(way[0]) + 0.001, 0.004):
            return False
    strength = strength_of(hand, grasp.type.strength)
    return not any(
        find_contacts(hand, posture, grasp.wrist, target).fault(grasp.thing, strength, leeway=1.05)
        for posture in way[1:]
    )
