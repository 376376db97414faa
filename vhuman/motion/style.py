"""One person's way of doing things: a pace, a manner, and the grasps that they chose for the things they met."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..geometry.shape import Form
from ..geometry.shape_similarity import form_of, unlikeness
from ..geometry.transforms import inverse, transform_points
from ..world.objects import Thing

TEMPOS, ARCS, GAPS = (0.2, 2.0), (0.0, 1.0), (0.0, 1.0)  # the ranges of a manner's numbers
# Differences that make an example count 1/e as much.
_PLACE = 0.12  # metres to the side, for the hand
_SHAPE_FOR_HAND, _SHAPE = 1.0, 0.15  # of `unlikeness`
_STRANGE = 0.75  # a type or a port is not carried over to a thing that is less alike than this


class Habit(NamedTuple):
    side: str | None = None
    type: str | None = None
    port: str | None = None


@dataclass(frozen=True, eq=False)
class Situation:
    """A thing to be grasped. All but its name may be unknown."""

    name: str
    size: np.ndarray | None = None
    form: Form | None = None
    left: float | None = None  # metres to the left of the body's middle

    def unlike(self, other: Situation) -> float:
        if self.size is None or other.size is None:
            return 0.0 if self.name == other.name else 2 * _STRANGE
        return unlikeness(self.size, self.form, other.size, other.form)

    def apart(self, other: Situation) -> float:
        return 2 * _PLACE if self.left is None or other.left is None else abs(self.left - other.left)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Factors for the steps that give none of their own, and what each of them came to."""

    height: float | None = None
    length: float | None = None
    outcomes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Style:
    tempo: float | None = None
    opening: float | None = None
    reach_arc: float | None = None
    carry_arc: float | None = None
    examples: tuple[tuple[Situation, Habit], ...] = ()
    carries: Scaling = field(default_factory=Scaling)
    throws: Scaling = field(default_factory=Scaling)

    def habit(self, thing: Thing, stance: np.ndarray) -> Habit:
        if not self.examples:
            return Habit()
        left = transform_points(inverse(stance) @ thing.transform, thing.shape.bounds.mean(0))[0]
        return self.predict(Situation(thing.name, np.ptp(thing.shape.bounds, axis=0), form_of(thing.shape), left))

    def predict(self, situation: Situation) -> Habit:
        """A vote among the examples: for the hand mainly by where the thing is, and for the rest by its shape."""
        rated = [(habit, situation.unlike(met), situation.apart(met)) for met, habit in self.examples]
        alike = [(habit, unlike / _SHAPE) for habit, unlike, _ in rated if unlike < _STRANGE]
        kind = _vote((habit.type, distance) for habit, distance in alike)
        return Habit(
            _vote((habit.side, unlike / _SHAPE_FOR_HAND + apart / _PLACE) for habit, unlike, apart in rated),
            kind,
            _vote((habit.port, distance) for habit, distance in alike if habit.type in (kind, None)),
        )


def _vote(ballots: Iterable[tuple[str | None, float]]) -> str | None:
    scores: defaultdict[str, float] = defaultdict(float)
    for choice, distance in ballots:
        if choice is not None:
            scores[choice] += np.exp(-min(distance, 500))
    return max(scores, key=scores.__getitem__, default=None)
