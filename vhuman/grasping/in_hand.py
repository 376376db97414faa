"""In-hand manipulation: the fingers work a handle from their tips into the grip in which it is used.

The hand follows a reference from the first grasp to the grip's typical posture, fitted to the object at each step.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..body.hand import LINKS
from ..geometry.transforms import between, inverse, rigid, rotation, unit
from ..support.cache import Arrays, cached
from ..support.jobs import pause
from ..world.ports.affordance import Affordance
from ..world.ports.port import Port
from .database import GraspDatabase, GraspType
from .grasp import Grasp
from .hand_fitting import HandFitter, Reference
from .hold_test import find_contacts, strength_of, target_of
from .search import fingerprint
from .use_grips import hold_point, lie_in, misheld, misturn, type_for

_STEPS, _SETTLING = 20, (2, 9)  # fits on the way, and the fewest and most at its end
_GRAZE = 0.00115  # metres of depth between two steps, beyond which a shorter step is taken
_SQUARE = np.radians(50)  # within which a tool faces the right way
_SQUEEZE = 0.009  # metres by which the reference has a handle in the palm
_CLOSED = {"fist": 0.85, "pen": 0.75}  # the share of its type's way
_CROOK, _HALF_A_FINGER = np.radians([92, 50]), 0.048  # the two outer joints round a bar, and hand lengths


@dataclass(frozen=True, eq=False)
class InHandMove:
    """From one grasp of a thing to another, at even steps."""

    start: Grasp
    end: Grasp
    wrists: np.ndarray  # (K, 4, 4) in the thing's space
    postures: np.ndarray  # (K, 15, 3)
    rolls: np.ndarray  # (K,) radians by which the handle has turned about itself


def _in_the_palm(pinch: Grasp, use: Affordance, database: GraspDatabase) -> Reference:
    hand, kind, turn = pinch.hand, type_for(use.grip, database), pinch.wrist[:3, :3].T
    (at, along), now = lie_in(hand, use, database), turn @ use.axis
    swing = rotation(unit(np.cross(now, along)) * np.arccos(np.clip(now @ along, -1, 1)))
    end = rigid(swing @ turn, at - _SQUEEZE * (use.grip == "fist") * hand.directions[2])
    posture = hand.limited(kind.start + _CLOSED[use.grip] * (kind.end - kind.start))
    return Reference(kind, hold_point(hand, use), end, posture, axis=use.axis if use.grip == "fist" else None)


def _in_the_crook(hooked: Grasp, use: Affordance, opening: Port, database: GraspDatabase) -> Reference:
    """The fingers that are through a loop bend round its bar. The next braces it, and the thumb lies on top."""
    hand, threaded = hooked.hand, sorted({LINKS.index(name) - 1 for name in hooked.type.touches})
    posture, is_fist = hooked.closed.copy(), use.grip == "fist"
    posture[:3] = database.find("cylindrical" if is_fist else "lateral").end[:3]
    for link in threaded:
        posture[link - 2, 1], posture[link - 1 : link + 1, 0] = np.mean(posture[np.array(threaded) - 2, 1]), _CROOK
    frames = hand.frames(posture := hand.limited(posture))
    joints = np.mean([frames[link - 1 : link + 2, :3, 3] for link in threaded], axis=0)
    inward = unit(joints[0] - joints[1]) + unit(joints[2] - joints[1])
    crook = joints[1] + inward * (_HALF_A_FINGER * hand.length + use.girth / 2)
    height = opening.half[1] - _HALF_A_FINGER * hand.length * len(threaded) * (1.25 if is_fist else 1.0)
    middle = (use.butt + use.neck) / 2 + max(height, 0) * use.axis
    touches = {"thumb3": "pad"}
    touches |= {LINKS[link + k]: "pad" for link in threaded for k in (-1, 0, 1)[1 - is_fist :]}
    touches |= {LINKS[link]: "side" for link in [threaded[-1] + 3] if link < len(LINKS)}
    top = use.neck + (use.girth + 0.004) * use.axis + 0.3 * opening.half[2] * use.front
    past = np.cross(use.axis, use.front) * (1 if hand.side == "r" else -1)
    through = middle + (use.girth / 2 + 0.002) * use.front + (0.06 * hand.length) * past
    through += _HALF_A_FINGER * hand.length * (len(threaded) - 1) * use.axis
    kind, end = replace(hooked.type, touches=touches, clear=()), rigid(hooked.wrist[:3, :3].T, crook)
    return Reference(kind, middle, end, posture, {6: through} if is_fist else {3: top, 6: through}, 2.5)


def work_into_grip(
    pinch: Grasp, use: Affordance, database: GraspDatabase, rolls: bool, varied: np.ndarray
) -> InHandMove:
    """If it `rolls`, a tool that would face the wrong way is rolled along the fingers until it does not.

    `varied` are seven numbers of about ±1, for another take. Whether it holds on the way, and ends in the grip, is for
    the caller to test.
    """
    aim = (
        _in_the_palm(pinch, use, database) if use.opening is None else _in_the_crook(pinch, use, use.opening, database)
    )
    thing, loads = pinch.thing, [(part.mass, part.transform) for part in (pinch.thing, *pinch.thing.cargo)]
    hold = pinch.hand, pinch.wrist, pinch.closed, pinch.contacts.links
    key = fingerprint(hold, thing.shape, thing.fixed, loads, use, aim, rolls, varied)
    steps = cached("in-hand-moves", key, lambda: _fitted_steps(pinch, use, aim, rolls, varied))
    end = _closed_at(pinch, aim.kind, steps["wrists"][-1], steps["postures"][-1])
    return InHandMove(pinch, end, steps["wrists"], steps["postures"], steps["rolls"])


def _fitted_steps(pinch: Grasp, use: Affordance, aim: Reference, rolls: bool, varied: np.ndarray) -> Arrays:
    hand, kind, middle = pinch.hand, aim.kind, aim.middle
    end = rigid(rotation(0.13 * varied[:3]) @ aim.end[:3, :3], aim.end[:3, 3] + 0.022 * hand.length * varied[3:6])
    goal = hand.limited(aim.posture + 0.12 * varied[6] * (aim.posture - pinch.closed))
    start, roll = inverse(pinch.wrist) @ rigid(position=middle), 0.0
    if rolls and use.opening is None and abs(needed := misturn(hand, end[:3, :3], use)) > _SQUARE:
        rolling = np.sign(np.cross(hand.directions[0], hand.directions[2]) @ start[:3, :3] @ use.axis)
        roll = needed if needed * rolling > 0 or abs(needed) < 0.7 * np.pi else needed + 2 * np.pi * rolling
    fitter, wrists, postures, shares = HandFitter(pinch, aim), [pinch.wrist], [pinch.closed], [0.0]
    while shares[-1] < 1:
        pause()
        before = fitter.departure.copy()
        for step in np.array([1, 0.4]) / round(_STEPS * (1 + abs(roll) / np.pi)):
            share, fitter.departure = min(shares[-1] + step + 1e-9, 1.0), before.copy()
            turned = between(start, end, share) @ rigid(rotation(share * roll * use.axis))
            wrist, posture = fitter.fit(
                rigid(position=middle) @ inverse(turned), pinch.closed + share * (goal - pinch.closed), share
            )
            if fitter.least_gap(between(wrists[-1], wrist, 0.5), (postures[-1] + posture) / 2) > -_GRAZE:
                break
        wrists, postures, shares = [*wrists, wrist], [*postures, posture], [*shares, share]
    strength, last = strength_of(hand, kind.strength), rigid(position=middle) @ inverse(turned)
    for settled in range(1, _SETTLING[1] + 1):  # the fingers shift their hold until it is the grip
        wrist, posture = fitter.fit(last, goal, 1.0)
        if settled >= _SETTLING[0]:
            final = _closed_at(pinch, kind, wrist, posture)
            if not (final.contacts.fault(pinch.thing, strength) or misheld(final, use)):
                break
    wrists, postures = [*wrists, wrist], [*postures, posture]
    return {"wrists": np.array(wrists), "postures": np.array(postures), "rolls": roll * np.r_[shares, 1]}


def _closed_at(pinch: Grasp, kind: GraspType, wrist: np.ndarray, posture: np.ndarray) -> Grasp:
    hand = pinch.hand
    opened = hand.limited(posture + 0.7 * (kind.start - posture))
    way = hand.directions[2], hand.limited(kind.start), opened, posture, posture
    contacts = find_contacts(hand, posture, wrist, target_of(pinch.thing))
    return Grasp(hand, pinch.thing, kind, pinch.port, wrist, *way, contacts)
