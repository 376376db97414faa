"""The grips in which things are used: where the search starts for each, and whether a grasp is one."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..body.hand import Hand
from ..body.postures import hand_posture
from ..geometry.transforms import Y, across, inverse, rigid, rotation, transform_points, unit
from ..support.failure import Code, Failure
from ..world.ports.affordance import Affordance
from ..world.ports.port import Port
from .choices import Choice
from .contact_refinement import probe
from .database import GraspDatabase, GraspType
from .grasp import Grasp
from .hold_test import Contacts, target_of
from .wrist_sampling import jaws

_STARTS = 3000
_FINGER = 0.1  # hand lengths across
_AT_THE_DOOR, _THROUGH = -0.011, 0.006  # metres past a loop, give or take, for the last joint of the index finger
_FROM_THE_BUTT = 0.42  # the share of a long handle at which a fist has its middle
_FROM_THE_NECK = 0.17  # hand lengths at which a pen is held
_BESIDE = 0.02  # metres from a handle's surface, within which a contact is on it
_SEEN_TO_TOUCH = 0.0014  # metres
_LEAST_PATCH = 3  # samples of skin: a link that only grazes a handle does not close the fist
_WIDEST_GAP = np.radians(158)  # that a fist leaves round a handle
_ASKEW = np.cos(np.radians(52))  # between a fist's handle and the line of the knuckles
_MISTURNED = np.radians(75)
_BY_THE_KNUCKLE = 0.095  # hand lengths from the root of the index finger to a pen
# Degrees of flexion at a finger's three joints: as it enters a loop, hooked round the bar, and curled out of the way.
_ENTERING, _HOOKED, _CURLED = (18, 42, 8), (45, 90, 30), (62, 92, 45)


def type_for(grip: str, database: GraspDatabase) -> GraspType:
    names = {"fist": "feix:medium-wrap", "pen": "feix:writing-tripod", "rim": "feix:extension-type"}
    return database.find(names.get(grip, "feix:lateral-tripod"))


def hold_point(hand: Hand, use: Affordance) -> np.ndarray:
    """The point of the handle's axis that is in the middle of the grip."""
    if use.grip == "pen":
        return np.asarray(use.neck - min(_FROM_THE_NECK * hand.length, 0.4 * use.length) * use.axis)
    return np.asarray(use.butt + max(_FROM_THE_BUTT * use.length, min(0.3 * hand.length, use.length / 2)) * use.axis)


def direct_choices(hand: Hand, use: Affordance, database: GraspDatabase, rng: np.random.Generator) -> list[Choice]:
    """For closing the hand in the grip at once, where there is room for the fingers."""
    if use.opening is not None:
        room = int(2 * use.opening.half[1] / (_FINGER * hand.length))
        counts = [4] if use.grip == "fist" else range(max(1, min(room, 3) - 1), min(max(room, 1), 3) + 1)
        return [_threaded(hand, use, use.opening, count, database, rng) for count in counts]
    kind, middle = (
        database.find("cylindrical") if use.grip == "fist" else type_for("pen", database),
        hold_point(hand, use),
    )
    at, along = lie_in(hand, use, database)
    starts = _round_the_handle(use, middle, at, along, across(hand.directions[2 * (use.grip == "fist")], along), rng)
    return [Choice(kind, (use.stretch(middle, min(use.length, 0.55 * hand.length)),), True, starts=starts)]


def pinch_choices(hand: Hand, use: Affordance, database: GraspDatabase, rng: np.random.Generator) -> list[Choice]:
    """For taking a handle that lies flat in the fingertips, the way round from which the fingers can work it in."""
    is_pen, middle = use.grip == "pen", hold_point(hand, use)
    kind = database.find("palmar")
    if is_pen:
        kind = replace(kind, touches=dict.fromkeys(("thumb3", "index3", "middle3"), "pad"))
    pinches = [pinch for share in np.linspace(0.4, 1, 13) if (pinch := jaws(hand, kind, share)) is not None]
    if not pinches:
        return []
    pinch = min(pinches, key=lambda pinch: abs(float(np.linalg.norm(pinch[1] - pinch[0])) - use.girth))
    distal, radial, palmar = hand.directions
    along = unit(radial + 0.25 * distal)
    at = pinch.mean(0) - (0 if is_pen else 0.6) * (pinch.mean(0) @ radial) * radial
    starts = _round_the_handle(use, middle, at, -along if is_pen else along, across(palmar, along), rng)
    port = use.stretch(middle, min(use.length, (0.25 if is_pen else 0.5) * hand.length))
    return [Choice(kind, (port,), True, starts=starts, is_braced=True)]


def lie_in(hand: Hand, use: Affordance, database: GraspDatabase) -> tuple[np.ndarray, np.ndarray]:
    """Where the middle of the grip is in the wrist's frame, and the way to the working end."""
    distal, radial, palmar = hand.directions
    if use.grip == "pen":
        lie = type_for("pen", database).lie
        assert lie is not None
        at, knuckle = hand.length * lie.at @ hand.directions, hand.frames(np.zeros((15, 3)))[4, :3, 3]
        return at, unit(at - knuckle - (0.055 * hand.length + use.girth / 2) * radial - 0.02 * hand.length * distal)
    knuckles = hand.frames(np.zeros((15, 3)))[[7, 10], :3, 3].mean(0)
    at = (knuckles @ distal - 0.045 * hand.length) * distal + (knuckles @ radial + 0.035 * hand.length) * radial
    return at + (hand.pads[0] @ palmar + use.girth / 2) * palmar, unit(
        radial + (0.65 if use.is_in_line else 0.3) * distal
    )


def misheld(grasp: Grasp, use: Affordance) -> Failure | None:
    """Why it is not the grip for use, if it is not."""
    flaw = {"fist": _not_a_fist, "pen": _not_a_pen, "loop": _not_through, "rim": _not_by_the_rim}[use.grip](grasp, use)
    if flaw is None and use.needs_front and abs(misturn(grasp.hand, grasp.wrist[:3, :3].T, use)) > _MISTURNED:
        flaw = "it faces the wrong way in the hand"
    return trespass(grasp, use) if flaw is None else Failure(flaw, Code.NO_GRASP)


def misturn(hand: Hand, turn: np.ndarray, use: Affordance) -> float:
    """Radians about its handle that bring a tool's front to the knuckles, or a spoon's bowl to the thumb's side.

    `turn` is the tool's, in the wrist's frame.
    """
    axis = turn @ use.axis
    now, wanted = across(turn @ use.front, axis), across(hand.directions[int(use.grip == "pen")], axis)
    return float(np.arctan2(np.cross(now, wanted) @ axis, now @ wanted)) if use.front.any() else 0.0


def as_held(grasp: Grasp, use: Affordance) -> Affordance:
    """If its two ends look alike, the one that points away from the knuckles is the working end."""
    if not use.is_reversible:
        return use
    knuckle = grasp.hand.frames(grasp.closed, grasp.wrist)[4, :3, 3]
    return use if (grasp.contacts.points.mean(0) - knuckle) @ use.axis > 0 else use.reversed()


def trespass(grasp: Grasp, use: Affordance) -> Failure | None:
    centres = grasp.hand.sphere_centres(grasp.closed, grasp.wrist)
    for region in use.keep_off:
        if region.outside(centres if region.name == "inside" else grasp.contacts.points).min() == 0:
            return Failure(f"the hand would be on its {region.name}", Code.NO_GRASP)
    return None


def is_the_right_way_round(grasp: Grasp, use: Affordance) -> bool:
    """Has a pinch the working end on the side where the grip has it?"""
    toward_the_thumb = float(grasp.wrist[:3, :3] @ grasp.hand.directions[1] @ use.axis)
    return (-toward_the_thumb if use.grip == "pen" else toward_the_thumb) > (0.25 if use.grip == "loop" else 0.5)


def _seen(grasp: Grasp) -> Contacts:
    """The skin that looks as if it touched, which is more than bears the weight."""
    skin = grasp.hand.skin_points(grasp.closed, grasp.wrist)
    gaps, feet = probe(target_of(grasp.thing), skin)
    near = gaps < _SEEN_TO_TOUCH
    pushes = unit(feet - skin)[near] * np.sign(gaps[near])[:, None]
    return Contacts(feet[near], pushes, grasp.hand.arrays.skin[near, 0, 4].astype(int), 0)


def _digits(grasp: Grasp) -> set[int]:
    return set(((grasp.contacts.links[grasp.contacts.links > 0] - 1) // 3).tolist())


def _is_off_the_handle(grasp: Grasp, use: Affordance) -> bool:
    breadth = 4 * _FINGER * grasp.hand.length * (use.grip == "fist")  # a large fist overlaps a short handle's ends
    handle = use.stretch((use.butt + use.neck) / 2, max(use.length, breadth))
    beside = _BESIDE + (0 if use.opening is None else use.opening.half[2])
    return bool(np.mean(handle.outside(grasp.contacts.points) < beside) < 0.8)


def _not_a_fist(grasp: Grasp, use: Affordance) -> str | None:
    seen, has = _seen(grasp), sum(grasp.hand.link(f"{d}3") is not None for d in _FINGERS)
    links = set(seen.links.tolist())
    if _is_off_the_handle(grasp, use) or len(_digits(grasp) - {0}) < min(3, has):
        return "the fingers are not round the handle"
    if 0 not in links and sum(link > 3 and link % 3 != 0 for link in links) < min(3, has):
        return "the handle is only in the fingertips"
    is_broad = np.bincount(seen.links)[seen.links] >= _LEAST_PATCH
    out = across(seen.points[is_broad if is_broad.any() else slice(None)] - use.butt, use.axis)
    turns = np.sort(np.arctan2(np.cross(out[0], out) @ use.axis, out @ out[0]))
    if np.diff(turns, append=turns[0] + 2 * np.pi).max() > _WIDEST_GAP:
        return "the fist does not close round the handle"
    is_askew = grasp.wrist[:3, :3] @ grasp.hand.directions[1] @ use.axis < _ASKEW
    return "the working end is not on the thumb's side" if is_askew else None


def _not_a_pen(grasp: Grasp, use: Affordance) -> str | None:
    wanted = {digit for digit, name in enumerate(("thumb3", "index3", "middle3")) if grasp.hand.link(name)}
    if _is_off_the_handle(grasp, use) or not wanted <= _digits(grasp) or 4 in _digits(grasp):
        return "it is not between the thumb and two fingers"
    knuckle = grasp.hand.frames(grasp.closed, grasp.wrist)[4, :3, 3]
    is_far = (
        np.linalg.norm(np.cross(knuckle - use.butt, use.axis)) > _BY_THE_KNUCKLE * grasp.hand.length + use.girth / 2
    )
    if is_far or (grasp.contacts.points.mean(0) - knuckle) @ use.axis < 0:
        return "it does not lie back along the index finger"
    return None


def _not_through(grasp: Grasp, use: Affordance) -> str | None:
    if (opening := use.opening) is None:
        return "it has no loop"
    if 0 not in _digits(grasp) or _is_off_the_handle(grasp, use):
        return "the thumb is not on the handle"
    hand, frames = grasp.hand, grasp.hand.frames(grasp.closed, inverse(opening.frame) @ grasp.wrist)
    centres = hand.sphere_centres(grasp.closed, inverse(opening.frame) @ grasp.wrist)
    for first in (4, 7, 10):
        if (last := hand.sphere_links == first + 2).any():
            line = np.vstack([frames[first : first + 3, :3, 3], centres[last].mean(0)])
            for a, b in pairwise(line):
                if a[0] * b[0] < 0 and np.linalg.norm((a + (b - a) * a[0] / (a[0] - b[0]))[1:] / opening.half[1:]) < 1:
                    return None
    return "no finger is through the handle"


def _not_by_the_rim(grasp: Grasp, use: Affordance) -> str | None:
    seen = _seen(grasp)
    is_thumb, pushes = np.isin(seen.links, (1, 2, 3)), seen.pushes
    thumb, fingers = unit(pushes[is_thumb].sum(0)), unit(pushes[~is_thumb].sum(0))
    return None if thumb[1] < -0.15 and thumb @ fingers < -0.7 else "the thumb is not on top of the rim"


_FINGERS = ("index", "middle", "ring", "pinky")


def _round_the_handle(
    use: Affordance, middle: np.ndarray, at: np.ndarray, along: np.ndarray, side: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Wrists that have the handle's middle near `at` and its axis near `along`, at any roll about that."""
    x = across(np.eye(3)[np.abs(use.axis).argmin()], use.axis)
    turn = np.column_stack([x, use.axis, np.cross(x, use.axis)]) @ np.array([side, along, np.cross(side, along)])
    rolls = rotation(rng.uniform(0, 2 * np.pi, (_STARTS, 1)) * use.axis)
    turns = rolls @ turn @ rotation(rng.normal(0, 0.14, (_STARTS, 3)))
    spots = middle + rng.normal(0, 0.003, (_STARTS, 3)) + rng.normal(0, 0.004, (_STARTS, 1)) * use.axis
    return rigid(turns, spots - turns @ at)


def _threaded(
    hand: Hand, use: Affordance, opening: Port, count: int, database: GraspDatabase, rng: np.random.Generator
) -> Choice:
    """With that many fingers through an upright loop, the others curled beneath them, and the thumb raised."""
    base = database.find("cylindrical") if count > 2 else type_for("loop", database)
    thumb = database.find("cylindrical" if use.grip == "fist" else "lateral").start
    bends = [(_ENTERING, _HOOKED)] * count + [(_CURLED, _CURLED)] * (4 - count)
    start, end = (
        hand_posture(
            {
                f"{name}{j + 1}": {"flexion": bend[k][j]}
                for name, bend in zip(_FINGERS, bends, strict=True)
                for j in range(3)
            }
        )
        for k in (0, 1)
    )
    start[:3] = end[:3] = thumb[:3]
    end[3 + 3 * count :] = start[3 + 3 * count :]
    touches = {f"{name}3": "pad" for name in _FINGERS[:count]}
    kind = replace(
        base,
        start=start,
        end=end,
        touches=touches,
        clear=(0,),
        rests_on=None,
        wraps=True,
        groups=np.arange(5),
        lie=None,
    )
    frames = hand.frames(hand.limited(start + 0.45 * (end - start)))
    segments = frames[[[5 + 3 * k, 6 + 3 * k] for k in range(count)], :3, 3].mean(0)
    way, up = unit(segments[1] - segments[0]), hand.directions[1]
    through = np.cross(Y, use.front) * (1 if hand.side == "r" else -1)
    up = across(up, way)
    turn = np.column_stack([through, Y, np.cross(through, Y)]) @ np.array([way, up, np.cross(way, up)])
    pitches = rng.uniform(-0.15, 0.75 if count < 4 else 0.35, (_STARTS, 1)) * np.cross(Y, use.front)
    turns = rotation(pitches) @ rotation(rng.normal(0, 0.3, (_STARTS, 1)) * Y) @ turn
    turns = turns @ rotation(rng.normal(0, 0.08, (_STARTS, 3)))
    play = np.maximum(opening.half - _FINGER * hand.length / 2 * np.array([-1, count, 1]), 0.002)
    spots = transform_points(opening.frame, rng.uniform(-1, 1, (_STARTS, 3)) * play)
    middle = opening.frame[:3, 3] - (opening.half[2] / 2 + use.girth / 4) * use.front
    half = np.array([use.girth, 2 * opening.half[1] + use.girth, opening.half[2] + use.girth / 2]) / [1, 2, 1]
    port = Port("handle", "box", rigid(opening.frame[:3, :3], middle), half, None, "loop")
    beyond = np.r_[_THROUGH, np.maximum(opening.half[1:] - _FINGER * hand.length / 2, 0.002)]
    eye = replace(opening, frame=rigid(position=_AT_THE_DOOR * through) @ opening.frame, half=beyond)
    starts = rigid(turns, spots + _AT_THE_DOOR * through - turns @ segments[1])
    return Choice(kind, (port,), True, starts=starts, is_braced=True, eye=eye)
