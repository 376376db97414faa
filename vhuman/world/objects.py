"""A rigid thing in the world, the same as a value, and the link of a mechanism that it may belong to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakSet

import numpy as np

from ..animation.program import MotorProgram
from ..animation.target import Target
from ..geometry.shape import Shape
from ..geometry.transforms import inverse, transform_points
from .attachments import Attachment
from .guides import Guide
from .ports.affordance import Handle
from .ports.port import Port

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
    handle: Handle | None = None  # its grip for use, if its annotation names one
    linear: np.ndarray = field(default_factory=lambda: np.eye(3))  # takes its model file's coordinates to its own
    holder: object | None = None  # the hand that it follows
    link: Link | None = None  # the part of a mechanism that it belongs to
    belt: np.ndarray = field(default_factory=lambda: np.zeros(3))  # its top's velocity, in its own axes
    spin: float = 0.0  # radians a second about the upright, as a turntable
    is_filled: bool = False  # it has been poured into, and not drunk or poured from since
    cargo: dict[Thing, Attachment] = field(default_factory=dict, repr=False)  # as `World.weigh` last found it
    moves: dict[Thing, None] | None = field(default=None, init=False, repr=False)  # it enters itself there as it moves
    watchers: WeakSet[MotorProgram] | None = field(default=None, init=False, repr=False)  # told of its next move
    _boxed: tuple[np.ndarray, np.ndarray] | None = field(default=None, init=False, repr=False)

    def __setattr__(self, name: str, value: object) -> None:
        self.__dict__[name] = value
        self.__dict__.pop("state", None)
        if name == "transform" and self.moves is not None:
            self.moves[self] = None
            if (watchers := self.watchers) is not None:
                self.__dict__["watchers"] = None
                for watcher in watchers:
                    watcher.review()

    @property
    def live(self) -> Thing:
        """The one in the scene."""
        return self

    @cached_property
    def state(self) -> Thing:
        """As it is now, for good."""
        return self.at(self.transform)

    def at(self, transform: np.ndarray) -> Thing:
        """The same thing as it would be there. It equals this one, and cannot be changed."""
        state = object.__new__(ThingState)
        state.__dict__.update(self.__dict__, transform=transform, original=self.live)
        state.__dict__.pop("state", None)
        return state

    def keeping_off(self, regions: Iterable[Port]) -> Thing:
        """The same as it is now, with further regions that no hand may touch."""
        state = self.at(self.transform)
        state.__dict__["keep_off"] = (*self.keep_off, *regions)
        return state

    @property
    def centre(self) -> np.ndarray:
        return transform_points(self.transform, self.shape.centre)

    @property
    def laden_mass(self) -> float:
        return self.mass + sum(rider.mass for rider in self.cargo)

    @property
    def laden_centre(self) -> np.ndarray:
        """The centre of mass with its cargo, in its own space."""
        if not self.cargo:
            return self.shape.centre
        moments = (rider.mass * transform_points(on.offset, rider.shape.centre) for rider, on in self.cargo.items())
        return np.asarray(sum(moments, self.mass * self.shape.centre) / self.laden_mass)

    def with_cargo(self, transform: np.ndarray) -> dict[Thing, np.ndarray]:
        """Where it and its cargo are, if it is at that transform, or at each of a series."""
        return {self: transform} | {rider: transform @ on.offset for rider, on in self.cargo.items()}

    def is_jointed_to(self, other: Thing) -> bool:
        """Are both parts of one mechanism? Those may overlap, as their maker drew them."""
        return self.link is not None and other.link is not None and self.link.root is other.link.root

    def box(self) -> np.ndarray:
        """The low and high corners of a level box that holds it, though not tightly if it is turned."""
        if (boxed := self._boxed) is None or boxed[0] is not self.transform:  # it is replaced, never changed
            low, high = self.shape.bounds
            middle, half = (
                transform_points(self.transform, (low + high) / 2),
                np.abs(self.transform[:3, :3]) @ (high - low) / 2,
            )
            box = np.array([middle - half, middle + half])
            box.flags.writeable = False
            boxed = self.__dict__["_boxed"] = self.transform, box
        return boxed[1]


class ThingState(Thing):
    """What `Thing.at` gives."""

    original: Thing

    @property
    def live(self) -> Thing:
        return self.original

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Thing) and other.live is self.original

    def __hash__(self) -> int:
        return hash(self.original)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a state of {self.name} cannot be changed")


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


class RidingOn(Target):
    """A point or a frame of a thing's, in the world. It is the very same array for as long as the thing stays."""

    def __init__(self, thing: Thing, local: np.ndarray) -> None:
        self._thing, self._local, self._rows = thing, np.append(local, 1.0) if local.ndim == 1 else local, len(local)
        self._first = self._seen = thing.transform
        super().__init__(self._seen.dot(self._local)[: self._rows])

    def __call__(self) -> np.ndarray:
        if self._thing.transform is not self._seen:
            self._seen = self._thing.transform
            self._place = self._seen.dot(self._local)[: self._rows]
        return self._place

    def is_still(self, watcher: MotorProgram) -> bool:
        if (thing := self._thing).transform is not self._first:
            return False
        vars(thing)["watchers"] = watchers = thing.watchers or WeakSet()
        watchers.add(watcher)
        return True
