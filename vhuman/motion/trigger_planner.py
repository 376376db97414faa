"""The index finger's way onto a held tool's trigger, while the others keep hold."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ..animation.interpolation import Keys
from ..geometry.transforms import unit
from ..grasping.contact_refinement import close_group, probe
from ..grasping.grasp import Grasp
from ..grasping.hold_test import DEEPEST, find_contacts, strength_of, target_of
from ..support.failure import Code, Failure
from ..world.objects import Thing
from ..world.triggers import Trigger, trigger_of
from .actor_state import ArmState
from .grasp_hints import Hint, Hold

_SPREADS, _KNUCKLES = np.radians([0, 8, -8, 16, -16, 24]), np.radians([-15, 0, 15, 30, 45])
_STRAIGHT, _HOOKED = np.radians([8, 3]), np.radians([100, 55])  # the two outer joints
_ON_IT = 0.012  # metres from the trigger's middle
_BELOW = 0.16  # hand lengths from the trigger down to the middle of the grasp


def pistol_grip(hint: Hint, thing: Thing, arms: list[ArmState]) -> Hint:
    """The hint, with the hand under the trigger unless it has a hold already."""
    trigger, arm = find_trigger(thing), max(arms, key=lambda arm: (arm.side == hint.side, arm.side == "r"))
    if hint.hold is not None:
        return hint
    palmar = np.cross(trigger.up, trigger.front) * (1 if arm.side == "r" else -1)
    hold = Hold(trigger.front, palmar, trigger.grip - _BELOW * arm.hand.length * trigger.up, None)
    return replace(hint, side=arm.side, hold=hold, type=hint.type or arm.actor.context.grasps.find("cylindrical"))


def find_trigger(thing: Thing) -> Trigger:
    if (trigger := trigger_of(thing)) is None:
        raise Failure(f"{thing.name} has no pistol grip, and no port named trigger beside a grip", Code.UNSUITABLE)
    return trigger


def plan_squeeze(grasp: Grasp) -> list[np.ndarray] | None:
    """The postures as held, with the finger lifted, with it before the trigger, and with it pressing on that."""
    hand, wrist, held, target = grasp.hand, grasp.wrist, grasp.closed, target_of(grasp.thing)
    trigger = find_trigger(grasp.thing)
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
