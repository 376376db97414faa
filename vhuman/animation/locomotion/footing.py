"""Where a body stands: its spot on the floor, its feet, and how far it has sunk.

A *place* is x, z and a heading in radians. A *spot* is the same as a frame on the floor.
"""

from __future__ import annotations

import numpy as np

from ...body.hanim import ROOT, SIDES
from ...body.skeleton import Skeleton
from ...geometry.transforms import Y, rigid, rotation
from ..program import Priority, TimedProgram
from ..timing import minimum_jerk

_TICKS = 60  # a second
_TOES_OUT = np.radians(7)
_SOFT_KNEES = 0.003  # of the hips' height: how far they stand below straight legs


def standing_place(skeleton: Skeleton) -> np.ndarray:
    """The frame that a skeleton is posed from, seen from the spot on the floor where it stands."""
    return rigid(position=-_SOFT_KNEES * skeleton.positions[skeleton.index[ROOT], 1] * Y)


def place_of(spot: np.ndarray) -> np.ndarray:
    return np.array([spot[0, 3], spot[2, 3], np.arctan2(spot[0, 2], spot[2, 2])])


def spots_at(places: np.ndarray, floor: float) -> np.ndarray:
    x, z, heading = np.moveaxis(places, -1, 0)
    return rigid(rotation(heading[..., None] * Y), np.stack([x, np.full_like(x, floor), z], -1))


class Footing:
    """`base` is changed in place, so that the programs that hold it move with the body."""

    def __init__(self, skeleton: Skeleton, spot: np.ndarray) -> None:
        ankles = skeleton.positions[[skeleton.index[f"{side}_ankle"] for side in SIDES]]
        self.stance = rigid(rotation(np.outer([1, -1], _TOES_OUT * Y)), ankles * [1, 0, 1])  # each sole, from the spot
        self.hip_height = float(skeleton.positions[skeleton.index["l_hip"], 1])
        self.sink = np.zeros(3)
        self._standing, self.base = standing_place(skeleton), np.eye(4)
        self.stand(spot, np.zeros(3))
        self.remember()

    @property
    def velocity(self) -> np.ndarray:
        """Of its place, over the last tick."""
        x, z, turn = place_of(self.spot) - place_of(self._earlier[0])
        return np.array([x * _TICKS, z * _TICKS, ((turn + np.pi) % (2 * np.pi) - np.pi) * _TICKS])

    @property
    def is_in_mid_stride(self) -> bool:
        return not np.allclose(self.soles, self.spot @ self.stance, atol=1e-3)

    def copy(self) -> Footing:
        copied = object.__new__(Footing)
        copied.__dict__.update(self.__dict__, base=self.base.copy())
        return copied

    def remember(self) -> None:
        """Before each tick."""
        self._earlier = self.spot, self.shift, self.soles, self.rolls, self.sink

    def rewind(self) -> None:
        """To before the tick."""
        self.stride(*self._earlier[:4])
        self.sink = self._earlier[4]

    def base_at(self, spot: np.ndarray, shift: np.ndarray) -> np.ndarray:
        return np.asarray(spot @ rigid(position=shift) @ self._standing)

    def stand(self, spot: np.ndarray, sink: np.ndarray) -> None:
        """With both feet flat. `sink` moves the hips, in the spot's frame, as a crouch or a seat does."""
        self.stride(spot, sink, spot @ self.stance, np.zeros(2))
        self.sink = sink

    def stride(self, spot: np.ndarray, shift: np.ndarray, soles: np.ndarray, rolls: np.ndarray) -> None:
        """A sole is a level frame under an ankle. A roll lifts the heel, or the toes if it is negative."""
        self.spot, self.shift, self.soles, self.rolls = spot, shift, soles, rolls
        self.base[:] = self.base_at(spot, shift)


class Sinking(TimedProgram):
    """Lowers or raises the hips over planted feet. It has no bones: the stance bends the legs."""

    reads_pose = False

    def __init__(self, footing: Footing, sink: np.ndarray, duration: float) -> None:
        super().__init__(np.zeros(0, np.int64), Priority.ACTION, duration)
        self.footing, self.start, self.end, self._reached = footing, footing.sink, sink, 0.0
        self._astray = footing.shift - footing.sink  # after a walk that was stopped in mid-stride

    def at(self, progress: float) -> np.ndarray:
        return np.asarray(self.start + minimum_jerk(min(max(progress, 0.0), 1.0)) * (self.end - self.start))

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if self.progress > self._reached:
            footing, self._reached = self.footing, self.progress
            sink = self.end if self.progress > 1 - 1e-9 else self.at(self.progress)
            shift = sink + (1 - minimum_jerk(min(self.progress, 1.0))) * self._astray
            footing.stride(footing.spot, shift, footing.soles.copy(), footing.rolls)  # new soles have the legs solved
            footing.sink = sink
        return np.zeros((0, 3))
