"""Things seen from above, by somebody who stands among them. Points and ways are (x, z) in the world."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.transforms import transform_points, unit
from .objects import Thing


@dataclass(frozen=True, eq=False)
class Footprint:
    middle: np.ndarray
    points: np.ndarray  # (N, 2) from the middle
    axes: np.ndarray  # (2, 2) rows: the thing's own level axes

    @staticmethod
    def of(thing: Thing, transform: np.ndarray | None = None) -> Footprint:
        transform = thing.transform if transform is None else transform
        points = transform_points(transform, thing.shape.extremes)[:, ::2]
        first = unit(transform[::2, np.abs(transform[1, :3]).argmin()])
        axes = np.array([first, [-first[1], first[0]]])
        middle = ((points @ axes.T).min(0) + (points @ axes.T).max(0)) / 2 @ axes
        return Footprint(middle, points - middle, axes)

    def reach(self, way: np.ndarray) -> float:
        """How far it extends from its middle along a unit way."""
        return float((self.points @ way).max())

    def spans(self, view: np.ndarray) -> np.ndarray:
        """Rows: from its middle to its left edge and to its far edge, along its own axes, as seen with that view."""
        ways = np.vstack([self.axes, -self.axes])
        left = ways[(ways @ view[0]).argmax()]
        return np.array([self.reach(way) * way for way in (left, np.array([-left[1], left[0]]))])

    def gap(self, other: Footprint) -> float:
        """The width of the widest straight lane between the two. It is negative where they overlap."""
        turns = np.linspace(0, 2 * np.pi, 72, endpoint=False)
        ways = np.hstack([[np.cos(turns), np.sin(turns)], self.axes.T, -self.axes.T, other.axes.T, -other.axes.T])
        return float(
            (((other.points + other.middle) @ ways).min(0) - ((self.points + self.middle) @ ways).max(0)).max()
        )

    def covers(self, point: np.ndarray) -> bool:
        return all((point - self.middle) @ way <= self.reach(way) for way in (*self.axes, *-self.axes))

    def at(self, middle: np.ndarray) -> Footprint:
        return Footprint(middle, self.points, self.axes)


def view_from(stance: np.ndarray) -> np.ndarray:
    """Rows: to the left of somebody who stands at that transform, and forward."""
    forward = unit(stance[::2, 2])
    return np.array([[forward[1], -forward[0]], forward])
