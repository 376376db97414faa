"""A rigid thing in the world, and how it rests on another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..geometry.shape import Shape
from ..geometry.transforms import Y, inverse, moved, rigid
from ..geometry.tree import cast, signed_distances
from ..support.jobs import pause, pretending
from .mechanisms import Link
from .ports.port import Port

if TYPE_CHECKING:
    from .attachments import Attachment

_ABOVE = 0.01  # metres from which a shape is lowered
DENSITY = 500.0  # kg/m³, for a mass that nobody gave: between hollow things and solid ones


@dataclass(eq=False)
class Thing:
    name: str
    shape: Shape
    transform: np.ndarray
    mass: float
    fixed: bool = False
    ports: tuple[Port, ...] = ()
    keep_off: tuple[Port, ...] = ()  # where no hand may touch it
    linear: np.ndarray = field(default_factory=lambda: np.eye(3))  # takes its model file's coordinates to its own
    holder: object | None = None  # the hand that it follows
    link: Link | None = None  # the part of a mechanism that it belongs to
    belt: np.ndarray = field(default_factory=lambda: np.zeros(3))  # its top's velocity, in its own axes
    spin: float = 0.0  # radians a second about the upright, as a turntable
    cargo: dict[Thing, Attachment] = field(default_factory=dict, repr=False)  # as `World.weigh` last found it
    moves: dict[Thing, None] | None = field(default=None, init=False, repr=False)  # it enters itself there as it moves
    _boxed: tuple[np.ndarray, np.ndarray] | None = field(default=None, init=False, repr=False)

    def __setattr__(self, name: str, value: object) -> None:
        self.__dict__[name] = value
        if name == "transform" and self.moves is not None:
            self.moves[self] = None

    @property
    def centre(self) -> np.ndarray:
        return moved(self.transform, self.shape.centre)

    @property
    def laden_mass(self) -> float:
        return self.mass + sum(rider.mass for rider in self.cargo)

    @property
    def laden_centre(self) -> np.ndarray:
        """The centre of mass with its cargo, in its own space."""
        if not self.cargo:
            return self.shape.centre
        moments = (rider.mass * moved(on.offset, rider.shape.centre) for rider, on in self.cargo.items())
        return np.asarray(sum(moments, self.mass * self.shape.centre) / self.laden_mass)

    def with_cargo(self, transform: np.ndarray) -> dict[Thing, np.ndarray]:
        """Where it and its cargo are, if it is at that transform, or at each of a series."""
        return {self: transform} | {rider: transform @ on.offset for rider, on in self.cargo.items()}

    def is_jointed_to(self, other: Thing) -> bool:
        """Are both parts of one mechanism? Those may overlap, as their maker drew them."""
        return self.link is not None and other.link is not None and self.link.root is other.link.root

    def box(self) -> np.ndarray:
        """The low and high corners of a level box that holds it, though not tightly if it is turned."""
        if self._boxed is None or self._boxed[0] is not self.transform:  # a transform is replaced, never changed
            low, high = self.shape.bounds
            middle, half = moved(self.transform, (low + high) / 2), np.abs(self.transform[:3, :3]) @ (high - low) / 2
            self._boxed = self.transform, np.array([middle - half, middle + half])
            self._boxed[1].flags.writeable = False
        return self._boxed[1]


def riding_on(thing: Thing, local: np.ndarray) -> Callable[[], np.ndarray]:
    """Gives a point or a frame of a thing's in the world: the very same array, for as long as the thing stays."""
    own, seen, found = np.append(local, 1.0) if local.ndim == 1 else local, None, local

    def now() -> np.ndarray:
        nonlocal seen, found
        if thing.transform is not seen:
            found = (seen := thing.transform).dot(own)[: len(local)]
        return np.asarray(found)

    return now


@contextmanager
def supposing(places: Mapping[Thing, np.ndarray]) -> Iterator[None]:
    """Have things somewhere else for the purpose of planning."""

    def write(transforms: Mapping[Thing, np.ndarray]) -> None:
        for thing, transform in transforms.items():
            thing.transform = transform

    with pretending(lambda: {thing: thing.transform for thing in places}, write):
        write(places)
        yield


def resting(shape: Shape, turn: np.ndarray, spot: np.ndarray, support: Thing) -> np.ndarray | None:
    """Where a shape ends when it is lowered, the middle of its bounding box over a spot, onto a support.

    It comes from above, unless the spot is in the open above a lower surface, as it is between two shelves.
    None if it misses the support.
    """
    pause()
    vertices = shape.mesh[0] @ turn.T
    low, high = vertices.min(0), vertices.max(0)
    to_support, (bottom, top) = inverse(support.transform), support.box()[:, 1]
    start = moved(to_support, [spot + _ABOVE * Y])
    between = bottom < spot[1] < top and signed_distances(support.shape.tree, start)[0][0] > 0
    for height in [spot[1], top] if between else [top]:
        shift = np.array([spot[0] - (low[0] + high[0]) / 2, height + _ABOVE - low[1], spot[2] - (low[2] + high[2]) / 2])
        points = np.vstack([shape.outline @ turn.T, vertices[vertices[:, 1].argmin()]]) + shift
        drop = cast(support.shape.tree, moved(to_support, points), np.tile(-to_support[:3, 1], (len(points), 1))).min()
        # A support that is narrower than the gaps between those points is found from below.
        to_shape = inverse(rigid(turn, shift))
        tops = moved(to_shape @ support.transform, support.shape.extremes)
        drop = min(drop, cast(shape.tree, tops, np.tile(to_shape[:3, 1], (len(tops), 1))).min())
        if np.isfinite(drop):
            return rigid(turn, shift - drop * Y)
    return None
