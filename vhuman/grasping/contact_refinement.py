"""The last millimetres: the hand's own skin against the object's own triangles. All in the object's space."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..body.hand import HandArrays, pose_hand, skin_point
from ..geometry.solids import Solids, closest, distance_to, outward
from ..geometry.tree import STACK, Tree, inside, nearest
from ..geometry.vectors import Vec, add, direction, dot, length, place, put, row, sub, times
from ..support.jit import kernel, leaf
from .closure import CONTACT, link_gap, link_speed, set_digit

PRESS = 0.0007  # metres by which a pad gives where it touches
_PRESS_AT_ROOT = 0.0013  # the flesh at a digit's root gives more
_PRESS_IN_PASSING = 0.0015  # by which a fingertip gives as it slides over the table to a flat thing
_EXACT = 0.003  # nearer than this, ask the triangles rather than the field
_FIELD_ERROR = 1.8  # cells
_SHOWING = 0.0004  # skin between the samples may be this much farther out
_WRAP = 0.35  # radians that an outer joint may go on


class Target(NamedTuple):
    solids: Solids  # the object, then obstacles
    tree: Tree
    cell: float  # how far the object's field can be wrong
    is_exact: bool  # its formula is as good as its triangles


@leaf
def _probe(target: Target, p: Vec, stack: np.ndarray) -> tuple[float, Vec]:
    rough = distance_to(target.solids, 0, p)
    if rough > _EXACT + target.cell:
        return rough, p
    if target.is_exact:
        return rough, sub(p, times(outward(target.solids, 0, p), rough))
    distance, foot = nearest(target.tree, p, math.inf, stack)
    within = rough < 0.0 if abs(rough) > target.cell else inside(target.tree, p, stack)
    return -distance if within else distance, foot


@kernel
def probe(target: Target, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Signed distances from the object, exact where they are small, and there the nearest points on it."""
    stack, gaps, feet = np.empty(STACK, np.int64), np.empty(len(points)), np.empty((len(points), 3))
    for k in range(len(points)):
        gaps[k], foot = _probe(target, (points[k, 0], points[k, 1], points[k, 2]), stack)
        put(feet, k, foot)
    return gaps, feet


@kernel
def deepest(target: Target, skin: np.ndarray, frames: np.ndarray, links: np.ndarray) -> float:
    """How far any of those samples of a hand's skin is inside the object, on the links that are marked."""
    stack, least = np.empty(STACK, np.int64), 0.0
    for sample in range(len(skin)):
        if links[int(skin[sample, 0, 4])]:
            p = skin_point(skin, frames, sample)
            if distance_to(target.solids, 0, p) - _FIELD_ERROR * target.cell < least:
                least = min(least, _probe(target, p, stack)[0])
    return -least


@kernel
def pushes_outward(points: np.ndarray, pushes: np.ndarray, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """For each point of skin, does it push away from the sphere that is under it?"""
    found = np.zeros(len(points), np.bool_)
    for k in range(len(points)):
        least = math.inf
        for s in range(len(centres)):
            away = sub(row(points, k), row(centres, s))
            if length(away) - radii[s] < least:
                least, found[k] = length(away) - radii[s], dot(away, row(pushes, k)) > 0
    return found


@leaf
def _shows_through(hand: HandArrays, target: Target, frames: np.ndarray, link: int, p: Vec, stack: np.ndarray) -> bool:
    """Is this skin about to come out on the far side of a wall that is thinner than a pad gives?"""
    best, normal = math.inf, p
    for s in range(hand.starts[0, link], hand.starts[0, link + 1]):
        away = sub(p, place(frames, link, row(hand.spheres, s)))
        if length(away) - hand.spheres[s, 3] < best:
            best, normal = length(away) - hand.spheres[s, 3], direction(away)
    ahead = add(p, times(normal, _SHOWING))
    gap, foot = _probe(target, ahead, stack)
    return bool(0.0 < gap < _EXACT and dot(direction(sub(foot, ahead)), normal) < -0.7)


@leaf
def _slack(hand: HandArrays, target: Target, frames: np.ndarray, link: int, stack: np.ndarray) -> float:
    """How much farther a link's skin can go before it presses on the object or on an obstacle."""
    press = _PRESS_AT_ROOT if link % 3 == 1 else PRESS
    # Skin is never deep in a thin wall, so the spheres, which it does not fool, have a say too.
    least = link_gap(hand, target.solids, frames, link)[0] + CONTACT + (2 * press if link % 3 == 1 else press + 4e-4)
    for sample in range(hand.starts[1, link], hand.starts[1, link + 1]):
        p = skin_point(hand.skin, frames, sample)
        least = min(least, closest(target.solids, 1, p)[0] + _PRESS_IN_PASSING)
        if distance_to(target.solids, 0, p) - target.cell + press < least:
            gap = _probe(target, p, stack)[0]
            least = min(least, gap + press)
            if gap < _SHOWING and _shows_through(hand, target, frames, link, p, stack):
                return -1e-6
    return least


@kernel
def press(
    hand: HandArrays, target: Target, wrist: np.ndarray, start: np.ndarray, goal: np.ndarray, digit: int, first: int
) -> tuple[float, int]:
    """As `closure.advance`, with the skin. It never steps over a wall, however thin."""
    frames, posture, stack = np.zeros((16, 4, 4)), start.copy(), np.empty(STACK, np.int64)
    pose_hand(hand.links, frames, wrist, posture)
    s, free, blocked, touching, speed = 0.0, 0.0, math.inf, -1, 1e-9
    while True:
        set_digit(hand, frames, posture, start, goal, digit, s)
        slack, segment, step = math.inf, -1, 1.0
        for k in range(first, 3):
            link = 1 + 3 * digit + k
            own, own_speed = _slack(hand, target, frames, link, stack), link_speed(hand, frames, start, goal, link)
            step, speed = min(step, max(own, 4e-4) / max(1.3 * own_speed, 1e-9)), max(speed, own_speed)
            if own < slack:
                slack, segment = own, k
        if slack <= 0.0:
            blocked, touching = s, segment
        else:
            free = s
        if touching >= 0:
            if (blocked - free) * speed < 1e-4:
                return free, touching
            s = (free + blocked) / 2
        elif s >= 1.0:
            return 1.0, -1
        else:
            s = min(1.0, s + step)


def close_group(
    hand: HandArrays, target: Target, wrist: np.ndarray, start: np.ndarray, goal: np.ndarray, digits: list[int]
) -> list[np.ndarray]:
    """The postures through which a finger group closes toward `goal`.

    All stop when one touches. That one's outer segments then wrap on, if they find the object near.
    """
    stops = [press(hand, target, wrist, start, goal, digit, 0) for digit in digits]
    share = min(stop for stop, _ in stops)
    path = [start, start.copy()]
    for digit in digits:
        rows = slice(3 * digit, 3 * digit + 3)
        path[1][rows] += share * (goal - start)[rows]
    for digit, (stop, segment) in zip(digits, stops, strict=True):
        while stop == share and 0 <= segment < 2:
            rows = slice(3 * digit + segment + 1, 3 * digit + 3)
            onward, way = path[-1].copy(), (goal - start)[rows]
            onward[rows] += way * _WRAP / max(np.abs(way).max(), 1e-9)
            further, segment = press(hand, target, wrist, path[-1], onward, digit, segment + 1)
            if segment >= 0:
                path.append(path[-1] + further * (onward - path[-1]))
    return path
