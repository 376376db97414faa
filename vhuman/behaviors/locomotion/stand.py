"""Stand: get up from a seat. Also how a body fits onto one."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.actor import Actor
from ...actor.events import Failure
from ...actor.snapshot import Snapshot
from ...animation.interpolation import Interpolation, Keys
from ...animation.locomotion.footing import place_of, spots_at
from ...animation.locomotion.footsteps import offset
from ...animation.program import Priority
from ...animation.timing import minimum_jerk
from ...body.colliders import SKIN
from ...body.hanim import ROOT
from ...collision.policy import BODY, Violation
from ...collision.world import Pairing
from ...geometry.transforms import Y, inverse, moved
from ...geometry.tree import cast
from ...support.errors import InputError, unknown
from ...world.objects import Thing
from ...world.state import Trajectory
from ..behavior import Behavior, Script
from ..hand.rest import Rest

_SECONDS = 1.5
_LEANINGS = np.radians([30, 19, 8])  # of the pelvis half-way, to keep the weight over the feet, as there is room
_LEANING_FIRST = 0.15  # the share of the time before the hips leave a seat
_HIPS_BACK = 0.42  # hip heights from the ankles
_ON_A_SEAT = tuple((part, None) for part in SKIN)
_LOWEST, _HIGHEST = 0.27, 0.72  # seats, in hip heights


def seated(actor: Actor, seat: Thing, heading: float) -> tuple[np.ndarray, np.ndarray]:
    """The place for the feet, and how far the hips sink, to sit with the hips over the middle of a seat."""
    size, floor, (low, high) = actor.footing.hip_height, actor.spot[1, 3], seat.box()
    above, to_seat = (low + high) / 2 * [1, 0, 1] + (floor + 0.9 * size) * Y, inverse(seat.transform)
    top = 0.9 * size - float(cast(seat.shape.tree, moved(to_seat, above[None]), -to_seat[None, :3, 1].copy())[0])
    if not _LOWEST < top / size < _HIGHEST:
        heights = f"{_LOWEST * size:.2f} to {_HIGHEST * size:.2f} m"
        raise Failure(f"{seat.name} is no seat for {actor.name}: it must be {heights} high")
    for forward in np.linspace(0, 0.5 * size, 11):  # on a deep seat, or one with a back, it sits nearer the edge
        place = offset(np.r_[above[::2], heading], np.array([0, _HIPS_BACK * size + forward, 0]))
        sink = np.array([0, top - 0.93 * size, -_HIPS_BACK * size])
        for _ in range(8):
            with actor.imagining(spots_at(place, floor), sink, actor.seated_pose(sink)):
                on_it = Pairing(actor.body, actor.frames[None], seat, seat.transform[None, None], _ON_A_SEAT)
            if (depth := -float(on_it.gaps(np.zeros(len(SKIN))).min())) < BODY.contact / 2:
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
    actor.take_seat(things[name], sink)
    actor.cut()


class Shifting(Behavior):
    """Between standing and sitting, either way: the trunk leans forward while the hips are in the air."""

    seat: Thing | None
    sink: np.ndarray

    def start(self) -> None:
        if (violation := self.obstruction()) is not None:
            raise Failure(f"{violation.obstacle_name} leaves {violation.mover_name} no room to get up or down")
        actor, (rows, keys, trajectory) = self.actor, self._movement()
        self.announce(trajectory)
        self._rows, self._before, duration = rows, (actor.seat, actor.footing.sink), self.lasting(_SECONDS)
        actor.take_seat(self.seat, self.sink)
        self.run(Interpolation(rows, Priority.ACTION, duration, keys)).keeps = False
        self.programs.append(sinking := actor.sink(self.sink, (1 - _LEANING_FIRST) * duration))
        sinking.delay = _LEANING_FIRST * duration * (self.seat is None)

    def obstruction(self) -> Violation | None:
        """What is in the way however little it leans. Otherwise it has chosen how far."""
        policy = Snapshot.of(self.actor).policy(margin=-1.0, self_collision=False)
        for self._leaning in _LEANINGS:
            if (violation := self.actor.stage.collisions.sweep(self._movement()[2], policy)) is None:
                break
        return violation

    def _movement(self) -> tuple[np.ndarray, Keys, Trajectory]:
        """The rows that it moves, their keys, and what comes of it."""
        actor, body, shares = self.actor, Snapshot.of(self.actor), np.linspace(0, 1, 46)
        root, seated = actor.skeleton.index[ROOT], actor.rest if self.seat is None else actor.seated_pose(self.sink)
        rows = np.concatenate([[root], *(actor.hanging[s].scope for s, arm in actor.arms.items() if arm.grip is None)])
        middle, end = seated.copy(), actor.anatomy.rest if self.seat is None else seated
        middle[root, 0] = self._leaning
        keys, poses = (
            Keys((0, 0.45, 1), (body.pose[rows], middle[rows], end[rows])),
            np.repeat(body.pose[None], len(shares), 0),
        )
        poses[:, rows] = [keys.at(share) for share in shares.tolist()]
        sunk = minimum_jerk(np.clip((shares - _LEANING_FIRST * (self.seat is None)) / (1 - _LEANING_FIRST), 0, 1))
        footwork = body.standing(len(shares), np.outer(sunk, self.sink - actor.footing.sink))
        return rows, keys, body.trajectory(shares * self.lasting(_SECONDS), poses, rows, footwork)

    def update(self, dt: float) -> bool:
        if done := super().update(dt):
            self.actor.arbiter.release(self._rows)
        return done

    def halt(self) -> None:
        """Nobody stops half-way out of a chair. One who is stopped there goes back."""
        if any(program.violation for program in self.programs):
            self.actor.take_seat(*self._before)
            self.actor.sink(self._before[1], _SECONDS / 2)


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

    def shortfall(self) -> str | None:
        return None if self.actor.seat is None else f"{self.actor.name} is still on {self.actor.seat.name}"
