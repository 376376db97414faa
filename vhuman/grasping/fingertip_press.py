"""Fingertips pressed on top of a flat thing. That does not lift it, but it slides it."""

from __future__ import annotations

import numpy as np

from ..body.hand import Hand
from ..body.postures import hand_posture
from ..geometry.transforms import Y, inverse, rigid, transform_points
from ..world.objects import Thing
from .contact_refinement import Target, press, probe
from .database import GraspType
from .grasp import Grasp
from .hold_test import find_contacts

_BENDS = {"index": (14, 22, 10), "middle": (12, 26, 12), "ring": (14, 22, 10), "pinky": (6, 14, 8)}  # degrees
_LIFTED, _ONWARD = np.radians(9), np.radians(12)  # at the knuckles: before the fingers press, and at the most after
_RESTING_DEPTH = 0.0004


def pressing(
    hand: Hand, kind: GraspType, thing: Thing, target: Target, spot: np.ndarray, ahead: np.ndarray, pitch: float
) -> Grasp | None:
    """The hand points `ahead` and down by `pitch`, with its fingertips over a spot of the world. None if they miss."""
    bends = {f"{name}{k + 1}": {"flexion": bend[k]} for name, bend in _BENDS.items() for k in range(3)}
    posture = hand.limited(hand_posture(bends | {"thumb1": {"opposition": 30, "flexion": -15}}))
    distal, palmar = np.cos(pitch) * ahead - np.sin(pitch) * Y, -np.sin(pitch) * ahead - np.cos(pitch) * Y
    turn = np.array([distal, np.cross(distal, palmar) * (1 if hand.side == "r" else -1), palmar]).T @ hand.directions
    link = hand.link("middle3") or hand.link("index3") or 0
    tip = transform_points(hand.frames(posture)[link], hand.pads[link])
    above = spot * (1 - Y) + (thing.box()[1, 1] + 0.03) * Y
    wrist, down = inverse(thing.transform) @ rigid(turn, above - turn @ tip), -turn[1]
    for _ in range(20):
        if abs(gap := float(probe(target, hand.skin_points(posture, wrist))[0].min()) + _RESTING_DEPTH) < 1e-4:
            break
        wrist = wrist @ rigid(position=gap * down)
    else:
        return None
    ready, goal, closed = posture.copy(), posture.copy(), posture.copy()
    ready[3::3, 1], goal[3:12:3, 1] = posture[3::3, 1] - _LIFTED, posture[3:12:3, 1] + _ONWARD
    ready, goal = hand.limited(ready), hand.limited(goal)
    for digit in (1, 2, 3):
        share, rows = press(hand.arrays, target, wrist, ready, goal, digit, 0)[0], slice(3 * digit, 3 * digit + 3)
        closed[rows] = (ready + share * (goal - ready))[rows]
    contacts = find_contacts(hand, closed, wrist, target)
    return (
        Grasp(hand, thing, kind, None, wrist, down, ready, ready, closed, closed, contacts)
        if len(contacts.links)
        else None
    )
