"""What a demonstration holds: a setting, and then one moment after another. Metres, radians, seconds; Y is up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vhuman.geometry.shape import Shape

HAND_LENGTH = 0.19  # an adult's, from the wrist to the middle fingertip


@dataclass(frozen=True, eq=False)
class Prop:
    """An object of the scene, as it was at the start."""

    name: str
    shape: Shape  # `shape.form` tells a primitive; a mesh is kept in the file itself
    transform: np.ndarray  # (4, 4)
    mass: float
    fixed: bool = False

    @property
    def size(self) -> np.ndarray:
        """Of its bounding box, along its own axes."""
        return np.asarray(np.ptp(self.shape.bounds, axis=0))

    @property
    def centre(self) -> np.ndarray:
        """Of its bounding box, in its own space."""
        return np.asarray(self.shape.bounds.mean(0))


@dataclass(frozen=True, eq=False)
class Setting:
    objects: tuple[Prop, ...] = ()
    hand_length: float = HAND_LENGTH
    stance: np.ndarray = field(default_factory=lambda: np.eye(4))  # where the demonstrator stood, facing its +Z
    source: str = ""  # the devices or the file
    partners: Mapping[str, np.ndarray] = field(default_factory=dict)  # where the other characters stood


class Contact(NamedTuple):
    sensor: str  # such as sensor_r_index3
    object: str
    point: np.ndarray  # (3,) on the object, in the world


@dataclass(frozen=True, eq=False)
class HandState:
    posture: np.ndarray  # (15, 3), as in `vhuman.body.hand`; the fingers stop at what they touch
    wrist: np.ndarray | None = None  # (4, 4): H-Anim's wrist frame in the world, if anything tracks it
    contacts: tuple[Contact, ...] = ()
    carried: str | None = None  # the object that follows this hand
    measured: np.ndarray | None = None  # the user's own posture, where an object has made `posture` differ


@dataclass(frozen=True, eq=False)
class Moment:
    time: float
    hands: Mapping[str, HandState]  # by side, "l" or "r"; a hand that is not tracked just now is left out
    moved: Mapping[str, np.ndarray] = field(default_factory=dict)  # (4, 4) of each object that has moved since the last
    openings: Mapping[str, float] = field(default_factory=dict)  # of each handle that a hand has, from 0 to 1


@dataclass(frozen=True, eq=False)
class Demonstration:
    """Iterate over it, as often as needed, for its moments in order of time."""

    setting: Setting
    moments: Callable[[], Iterator[Moment]]

    def __iter__(self) -> Iterator[Moment]:
        return self.moments()
