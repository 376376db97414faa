"""Stand: get up from a seat. Also how a body fits onto one."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..body.hanim import ROOT
from ..geometry.solids import distances
from ..geometry.surface import merged
from ..geometry.transforms import Y, inverse, moved
from ..geometry.tree import cast
from ..motor.footing import place_of, spots_at
from ..motor.footsteps import offset
from ..motor.interpolation import Interpolation, Keys
from ..motor.program import Priority
from ..support.errors import InputError, unknown
from ..world.objects import Thing
from ..world.world import solids_of
from .actor import Actor
from .base import Behavior, Script
from .crowding import body_spheres
from .events import Failure
from .rest import Rest

_SECONDS = 1.5
_LEANING = np.radians(30)  # of the pelvis, half-way, which keeps the weight over the feet
_HIPS_BACK = 0.42  # hip heights from the ankles
_LOWEST, _HIGHEST = 0.27, 0.72  # seats, in hip heights
_SUNK = 0.002  # metres by which the skin may press into the seat


def seated(actor: Actor, seat: Thing, heading: float) -> tuple[np.ndarray, np.ndarray]:
    """The place for the feet, and how far the hips sink, to sit with the hips over the middle of a seat."""
    size, floor, (low, high) = actor.footing.hip_height, actor.spot[1, 3], seat.box()
    above, to_seat = (low + high) / 2 * [1, 0, 1] + (floor + 0.9 * size) * Y, inverse(seat.transform)
    top = 0.9 * size - float(cast(seat.shape.tree, moved(to_seat, above[None]), -to_seat[None, :3, 1].copy())[0])
    if not _LOWEST < top / size < _HIGHEST:
        heights = f"{_LOWEST * size:.2f} to {_HIGHEST * size:.2f} m"
        raise Failure(f"{seat.name} is no seat for {actor.name}: it must be {heights} high")
    solids, pose = solids_of([seat]), actor.anatomy.seated
    for forward in np.linspace(0, 0.5 * size, 11):  # on a deep seat, or one with a back, it sits nearer the edge
        place = offset(np.r_[above[::2], heading], np.array([0, _HIPS_BACK * size + forward, 0]))
        sink = np.array([0, top - 0.93 * size, -_HIPS_BACK * size])
        for _ in range(8):
            with actor.imagining(spots_at(place, floor), sink, pose):
                skin = merged(actor.anatomy.figure.posed(actor.frames))[0]
            if (depth := -float(distances(solids, skin).min())) < _SUNK:
                return place, sink
            if (sink := sink + depth * Y)[1] > top - 0.82 * size:
                break
    raise Failure(f"{actor.name} does not fit onto {seat.name} facing that way")


def start_seated(actor: Actor, name: str) -> None:
    """Put a new character on a seat, facing the way that it does now."""
    if name not in (things := actor.stage.world.things):
        raise InputError(unknown("object to sit on", name, things))
    try:
        place, sink = seated(actor, things[name], place_of(actor.spot)[2])
    except Failure as failure:
        raise InputError(f"{failure}. Change the seat or the heading.") from None
    actor.footing.stand(spots_at(place, actor.spot[1, 3]), sink)
    actor.take_seat(things[name])
    actor.cut()


class Shifting(Behavior):
    """Between standing and sitting, either way: the trunk leans forward while the hips are in the air."""

    seat: Thing | None
    sink: np.ndarray

    def start(self) -> None:
        actor = self.actor
        root = actor.skeleton.index[ROOT]
        rows = np.concatenate([[root], *(actor.hanging[s].scope for s, arm in actor.arms.items() if arm.grip is None)])
        end = (actor.anatomy.rest if self.seat is None else actor.anatomy.seated).copy()
        middle = actor.anatomy.seated.copy()
        middle[root, 0] = _LEANING
        keys, duration = Keys((0, 0.45, 1), (actor.pose[rows], middle[rows], end[rows])), self.lasting(_SECONDS)
        leaning = actor.pose.copy()
        leaning[rows] = middle[rows]
        seat, shares = self.seat or actor.seat, (0.3, 0.6, 0.9) if self.seat else (0.3, 0.6, 1.0)
        near = [
            thing
            for thing in self.world.near(actor.frames[:, :3, 3], 0.8)
            if thing is not seat and thing.holder is None
        ]
        for share in shares:
            with actor.imagining(actor.spot, actor.footing.sink + share * (self.sink - actor.footing.sink), leaning):
                spheres = body_spheres(actor)
            room = (distances(solids_of(near), spheres[:, :3].copy()) - spheres[:, 3:]).min(0)
            if room.min(initial=0) < -0.01:
                raise Failure(f"{near[int(room.argmin())].name} leaves {actor.name} no room to get up or down")
        actor.take_seat(self.seat)
        self._rows = rows
        self.run(Interpolation(rows, Priority.ACTION, duration, keys)).keeps = False
        self.programs.append(sinking := actor.sink(self.sink, 0.85 * duration))
        sinking.delay = 0.15 * duration * (self.seat is None)

    def update(self, dt: float) -> bool:
        if done := super().update(dt):
            self.actor.arbiter.release(self._rows)
        return done

    def halt(self) -> None:
        """Nobody stops half-way out of a chair."""


class Stand(Script):
    """Gets up from a seat or a crouch, keeping what it holds."""

    def steps(self) -> Iterator[Behavior]:
        actor = self.actor
        if (actor.seat is None and actor.footing.sink.any()) or not all(arm.is_in for arm in actor.arms.values()):
            yield self.spawn(Rest, both=True)
        if actor.seat is not None:
            rising = self.spawn(Shifting)
            rising.seat, rising.sink = None, np.zeros(3)
            yield rising
