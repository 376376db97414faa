"""A scene over time, as arrays: what every exporter, picture and window reads."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..body.figure import Figure
from ..body.sensors import Sensors
from ..geometry.surface import Surface
from ..world.ports.port import Port

VANISHED = 1e-5  # a scale of 0 has no inverse, which some players need


@dataclass(frozen=True, eq=False)
class CharacterTrack:
    name: str
    figure: Figure
    placements: np.ndarray  # (F, 4, 4) where it stands, in the world
    poses: np.ndarray  # (F, J + 1, 3)
    sensors: tuple[Sensors, ...]  # the left hand's, then the right's
    touching: np.ndarray  # (F, S) bool, over those sensors in order
    present: np.ndarray | None = None  # (F,) bool, for one that comes or goes
    blinks: np.ndarray | None = None  # (F,) how far the eyes are shut, from 0 to 1
    travel: np.ndarray | None = None  # (F, 4, 4) what its root bone is to do, in game clips

    def frames(self, frame: int) -> np.ndarray:
        """The joints' frames in the world."""
        return self.figure.skeleton.frames(self.poses[frame], self.placements[frame])


@dataclass(frozen=True, eq=False)
class ObjectTrack:
    name: str
    surfaces: tuple[Surface, ...]  # in the object's space, in metres
    ports: tuple[Port, ...]
    transforms: np.ndarray  # (F, 4, 4) rigid
    present: np.ndarray | None = None  # (F,) bool, for one that comes or goes


@dataclass(frozen=True)
class Mark:
    """The moment at which a hand took hold of an object, or let it go."""

    time: float
    kind: str  # "grasp" or "release"
    character: str
    side: str  # "l" or "r"
    object: str


@dataclass(frozen=True)
class Take:
    """A stretch of frames that is an animation of its own."""

    name: str
    first: int
    last: int
    loops: bool
    cast: frozenset[str]  # the tracks that it moves


@dataclass(frozen=True, eq=False)
class Recording:
    """Frame k shows the time k / fps."""

    fps: float
    frame_count: int
    characters: tuple[CharacterTrack, ...]
    objects: tuple[ObjectTrack, ...]
    marks: tuple[Mark, ...] = ()
    takes: tuple[Take, ...] = ()  # with none, it is one animation
    key_error: float = 0.0  # metres by which a take's keys may be reduced

    @property
    def duration(self) -> float:
        return (self.frame_count - 1) / self.fps


def is_present(track: CharacterTrack | ObjectTrack, frame: int) -> bool:
    return track.present is None or bool(track.present[frame])


def presence_keys(present: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Times and scales, (K, 3), that make something vanish and appear within a millisecond."""
    changes = np.flatnonzero(np.diff(present)) + 1
    keys = np.r_[times[0], np.column_stack([times[changes] - 0.001, times[changes]]).ravel()]
    shown = np.r_[present[0], np.column_stack([present[changes - 1], present[changes]]).ravel()]
    return keys, np.outer(np.where(shown, 1.0, VANISHED), np.ones(3))
