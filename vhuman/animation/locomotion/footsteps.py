"""From a way across the floor to the places where the feet come down.

A foot's place is the one at which the body would stand if that foot were in its standing position.
"""

from __future__ import annotations

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from ..motion_model import GAIT

# The longest step of each sort, in hip heights, and the widest turn in radians: on flat feet, and with a pivot.
FORWARD, _BACKWARD, _SIDEWAYS, _TURN, _QUICK_TURN = GAIT.step, 0.48, 0.25, 0.66, 1.3
_INWARD, _TOE_IN, _TOE_OUT = 0.035, 0.22, 0.95  # how far a foot may come toward the other, and turn to it or from it
_PIVOT = 1.05  # radians that a foot turns on its ball
_ROUNDING = 0.55  # steps over which one movement flows into the next
_SAMPLES_A_STEP = 10
_SHORTEST_LINE = 0.42  # metres along which a body turns to face its way
_FIRST_STEPS, _FIRST_OF_A_RUN = (0.78,), (0.45, 0.65, 0.85)  # shares of a full step; the last ones mirror them
_RUNNING_STEP = 1.2  # shares of a usual step, from which it takes a run-up


class Footfall(NamedTuple):
    foot: int  # 0 is the left
    place: np.ndarray
    pivot: float = 0.0  # radians by which the other foot turns on its ball meanwhile
    height: float = 0.0  # metres above the floor that the walk starts from
    slope: float = 0.0  # radians by which the ground rises ahead
    over: np.ndarray | None = None  # on uneven ground, the heights that the sole must clear, at even shares of its way


def seen_from(places: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How far the others are to the left, ahead, and turned."""
    return _turned(np.subtract(others, places, dtype=float), -places[..., 2])


def offset(place: np.ndarray, by: np.ndarray) -> np.ndarray:
    """The inverse of `seen_from`."""
    return np.asarray(place + _turned(by + 0.0 * place[..., 2:], place[..., 2]))


def _turned(steps: np.ndarray, headings: np.ndarray) -> np.ndarray:
    """In place."""
    if steps.ndim == 1:  # one at a time, plain arithmetic is five times as fast
        (left, ahead, _), c, s = steps.tolist(), math.cos(headings), math.sin(headings)
        steps[0], steps[1] = left * c + ahead * s, ahead * c - left * s
        return steps
    x, z, cos, sin = steps[..., 0], steps[..., 1], np.cos(headings), np.sin(headings)
    steps[..., 0], steps[..., 1] = x * cos + z * sin, z * cos - x * sin
    return steps


def wrapped(angles: np.ndarray) -> np.ndarray:
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def flowing(corners: np.ndarray, first: float, last: float) -> np.ndarray:
    """Places along a line with its corners rounded, facing ahead. The ends of the turns are made on the move."""
    from scipy.ndimage import gaussian_filter1d

    marks = np.r_[0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))]
    if marks[-1] < _SHORTEST_LINE:
        return np.empty((0, 3))
    along = np.linspace(0, marks[-1], 2 + int(marks[-1] / 0.05))
    line = np.column_stack([np.interp(along, marks, column) for column in corners.T])
    mirrored = np.pad(line, ((16, 16), (0, 0)), "reflect", reflect_type="odd")
    line = gaussian_filter1d(mirrored, 3.5, axis=0)[16:-16]
    ahead = np.unwrap(np.arctan2(*np.gradient(line, axis=0).T))
    early, late = (np.clip(1 - gone / min(0.7, marks[-1] / 2), 0, 1) for gone in (along, marks[-1] - along))
    turns = np.clip(wrapped(np.array([first - ahead[0], last - ahead[-1]])), -0.7, 0.7)
    return np.column_stack([line, ahead + early**2 * turns[0] + late**2 * turns[1]])


def pivoted(place: np.ndarray, ball: np.ndarray, radians: np.ndarray) -> np.ndarray:
    """A foot's place once it has turned on its ball, which is that far to the left and ahead of the place."""
    at = np.array([*ball, 0])
    return offset(offset(place, at) + np.multiply.outer(radians, [0, 0, 1]), -at)


def footfalls(way: np.ndarray, size: float, stride: float = 1.0, balls: np.ndarray | None = None) -> list[Footfall]:
    """Alternate steps along a line of places, ending with the feet together. `size` is the hips' height.

    With the places of the feet's `balls`, (2, 2), a foot may pivot, and a turn takes fewer steps.
    """
    turn = _TURN if balls is None else _QUICK_TURN
    way, steps = rounded(way, size, stride, turn)
    lengths = _lengths(steps[-1], _FIRST_OF_A_RUN if stride > _RUNNING_STEP else _FIRST_STEPS)
    aims = _at(way, steps, np.cumsum(lengths) / lengths.sum() * steps[-1])
    left, _, turning = seen_from(way[0], aims[0])
    first = int(left / (size * _SIDEWAYS) + turning / turn <= 0)
    is_on_the_spot = balls is not None and np.ptp(way[:, :2], axis=0).max() < _SIDEWAYS * size
    options = product([aims, aims[-1:]] if is_on_the_spot else [aims], (first, 1 - first))
    return min((steps_to(way[0], own, foot, size, balls) for own, foot in options), key=len)


def further_footfalls(
    last: Footfall, way: np.ndarray, size: float, stride: float, balls: np.ndarray | None
) -> list[Footfall]:
    """The same for a body that is under way, from its last footfall on."""
    way, steps = rounded(np.vstack([last.place, way]), size, stride, _TURN if balls is None else _QUICK_TURN)
    lengths = _lengths(steps[-1], _FIRST_OF_A_RUN if stride > _RUNNING_STEP else _FIRST_STEPS, is_under_way=True)
    return steps_to(
        last.place, _at(way, steps, np.cumsum(lengths) / lengths.sum() * steps[-1]), 1 - last.foot, size, balls
    )


def rounded(way: np.ndarray, size: float, stride: float = 1.0, turn: float = _TURN) -> tuple[np.ndarray, np.ndarray]:
    """The way with one movement flowing into the next, and the full steps that it takes to each of its places."""
    from scipy.ndimage import gaussian_filter1d

    way = np.column_stack([way[:, :2], np.unwrap(way[:, 2])])
    way = _at(way, np.arange(len(way)), np.linspace(0, len(way) - 1, 20 * len(way) - 19))
    steps = _steps_along(way, size, stride, turn)
    way = _at(way, steps, np.linspace(0, steps[-1], 2 + int(_SAMPLES_A_STEP * steps[-1])))
    pad, width = int(3 * _ROUNDING * _SAMPLES_A_STEP), _ROUNDING * _SAMPLES_A_STEP * min(1, 0.8 / stride)
    mirrored = np.pad(way, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    way = gaussian_filter1d(mirrored, width, axis=0, truncate=2.9)[pad:-pad]
    return way, _steps_along(way, size, stride, turn)


def steps_to(
    start: np.ndarray, aims: np.ndarray, foot: int, size: float, balls: np.ndarray | None = None
) -> list[Footfall]:
    """Each as near to its aim as the other leg allows, and then as many as it takes for both to be at the last."""
    falls, feet = list[Footfall](), [start, start]
    while np.abs(np.array(feet) - aims[-1]).max() > 1e-6:
        outward, aim, pivot = 1 - 2 * foot, aims[min(len(falls), len(aims) - 1)], 0.0
        if balls is not None:
            turn = aim[2] - feet[1 - foot][2]
            pivot = float(min(max(turn - outward * min(max(outward * turn, -_TOE_IN), _TOE_OUT), -_PIVOT), _PIVOT))
        if balls is not None and pivot:
            feet[1 - foot] = pivoted(feet[1 - foot], balls[1 - foot], np.array(pivot))
        step = seen_from(feet[1 - foot], aim)
        step[0] = outward * max(outward * step[0], -_INWARD * size)
        step[2] = outward * min(max(outward * step[2], -_TOE_IN), _TOE_OUT)
        feet[foot] = offset(feet[1 - foot], step)
        falls.append(Footfall(foot, feet[foot], pivot))
        foot = 1 - foot
    return falls


def _lengths(steps: float, first: tuple[float, ...], is_under_way: bool = False) -> np.ndarray:
    """The fewest that add up to that many full steps, with shorter ones to set off and to stop."""
    for count in range(1, int(steps) + 2 * len(first) + 2):
        rising = np.array([*first, *[1.0] * count][:count])
        if (lengths := np.minimum(1 if is_under_way else rising, rising[::-1])).sum() >= steps:
            break
    return np.asarray(lengths)


def _steps_along(way: np.ndarray, size: float, stride: float, most_turn: float) -> np.ndarray:
    left, ahead, turn = seen_from((way[:-1] + way[1:]) / 2, way[1:]).T * 2
    forward = ahead / np.where(ahead > 0, stride * FORWARD, _BACKWARD)
    steps = np.hypot(np.hypot(forward, left / _SIDEWAYS) / size, turn / most_turn)
    return np.asarray(np.r_[0, np.cumsum(steps + 1e-12)])


def _at(way: np.ndarray, marks: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(wanted, marks, column) for column in way.T])
