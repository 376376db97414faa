"""Things that are joined to one another: doors, drawers, lids and levers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from ..geometry.transforms import inverse, rigid, rotation, unit

if TYPE_CHECKING:
    from .objects import Thing


@dataclass(frozen=True, eq=False)
class Guide:
    """A hinge or a slider. Its values are radians or metres, and 0 is as the model stands."""

    turns: bool
    point: np.ndarray  # on a hinge's axis
    axis: np.ndarray  # unit
    closed: float
    open: float

    def changed(self, matrix: np.ndarray) -> Guide:
        """In another space, which may be scaled."""
        axis = matrix[:3, :3] @ self.axis
        stretch = 1.0 if self.turns else float(np.linalg.norm(axis))
        point = matrix[:3, :3] @ self.point + matrix[:3, 3]
        return replace(self, point=point, axis=unit(axis), closed=stretch * self.closed, open=stretch * self.open)

    def motion(self, value: float) -> np.ndarray:
        if not self.turns:
            return rigid(position=value * self.axis)
        turn = rotation(value * self.axis)
        return rigid(turn, self.point - turn @ self.point)


@dataclass(eq=False)
class Link:
    """Things that move as one. Without a guide, it is the frame that the others are mounted on."""

    guide: Guide | None = None  # in the parent's space, which is every link's while all values are 0
    parent: Link | None = None
    place: np.ndarray = field(default_factory=lambda: np.eye(4))  # of a link with no parent
    value: float = 0.0
    parts: dict[Thing, np.ndarray] = field(default_factory=dict)  # each one's transform in that space
    children: list[Link] = field(default_factory=list)

    @property
    def root(self) -> Link:
        return self if self.parent is None else self.parent.root

    @property
    def opening(self) -> float:
        """0 when closed, and 1 when wide open."""
        return 0.0 if self.guide is None else (self.value - self.guide.closed) / (self.guide.open - self.guide.closed)

    def value_at(self, opening: float) -> float:
        return 0.0 if self.guide is None else self.guide.closed + opening * (self.guide.open - self.guide.closed)

    def frame(self, value: float | None = None) -> np.ndarray:
        """In the world, at that value or the present one."""
        above = self.place if self.parent is None else self.parent.frame()
        return above if self.guide is None else above @ self.guide.motion(self.value if value is None else value)

    def shift(self, value: float) -> np.ndarray:
        """What going to that value does to its parts, in the world."""
        return np.asarray(self.frame(value) @ inverse(self.frame()))

    def placed(self) -> dict[Thing, np.ndarray]:
        """Where its things belong, and those of the links that hang on it."""
        frame = self.frame()
        places = {thing: frame @ local for thing, local in self.parts.items()}
        for child in self.children:
            places |= child.placed()
        return places
