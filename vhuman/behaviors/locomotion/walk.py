"""Walk: go to a point, or up to an object or a character."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.actor import Actor
from ...actor.events import Failure
from ...animation.locomotion.footing import place_of
from ...motion.grasp_planner import nearer_first
from ...motion.path_planner import PathPlanner
from ...motion.stance_selection import stance_options
from ...support.errors import InputError
from ...world.objects import Thing
from .. import parameters
from ..behavior import Behavior, Script
from ..parameters import Parameter
from .path_following import PathFollowing

_FACE_TO_FACE = 1.0  # hip heights
_AROUND = np.radians(np.arange(0, 360, 15))


class Walk(Script):
    """Walks around what is in the way, carrying what it holds. With only a heading, it turns on the spot."""

    position = Parameter(parameters.vector, "Where to stand. Its y is not used.")
    to = Parameter(
        parameters.thing_or_actor,
        "Instead of a position: an object, to stand where it is easy to grasp; or a character, to stand facing them.",
        also=("object",),
    )
    heading = Parameter(parameters.angle, "Degrees. By default, the way that it arrives.")
    pace = Parameter(parameters.pace, "Times the natural speed, from 0.3 to 1.6.")

    def check(self) -> None:
        if (self.to is None) == (self.position is None and self.heading is None):
            raise InputError("Walk needs a position or a heading, or else a to. Give one of them.", self.where)
        if self.to is self.actor:
            raise InputError(f"{self.actor.name} cannot walk to itself. Name another character.", self.where)
        if self.end is not None:
            raise InputError("a walk takes as long as its way does. Give a pace in place of the end.", self.where)

    def steps(self) -> Iterator[Behavior]:
        going, actor = self.spawn(PathFollowing), self.actor
        if isinstance(self.to, Actor):
            going.place = before(actor, self.to)
        elif self.to is not None:
            going.place = self._beside(self.to)
        else:
            at = actor.spot[::2, 3] if self.position is None else self.position[::2]
            going.place = np.r_[at, np.nan if self.heading is None else self.heading]
        going.pace = self.pace or 1.0
        actor.look_at(None)
        self._cargo = {rider: thing for thing in actor.body.held.values() for rider in thing.cargo}
        yield going

    def shortfall(self) -> str | None:
        fallen = ((rider, thing) for rider, thing in self._cargo.items() if self.world.fallen.get(rider) is thing)
        return next((f"{rider.name} fell off {thing.name}" for rider, thing in fallen), None)

    def _beside(self, thing: Thing) -> np.ndarray:
        arms = nearer_first(list(self.actor.arms.values()), thing.centre)
        arms = [arm for arm in arms if arm.grip is None] or arms
        low, high = thing.box()
        near = np.clip(self.actor.spot[:3, 3], *np.linspace(low, high, 5)[[1, 3]]) if thing.fixed else thing.centre
        point = np.array([near[0], min(high[1] + 0.05, 1.2) if thing.fixed else near[1], near[2]])
        if (stance := next(stance_options(arms, point, thing), None)) is None:
            raise Failure(f"{self.actor.name} finds no way to stand within reach of {thing.name}")
        return stance.place


def before(actor: Actor, other: Actor) -> np.ndarray:
    """A place from which to face somebody, as nearly in front of them as there is room for."""
    x, z, heading = place_of(other.spot)
    apart = _FACE_TO_FACE * (actor.footing.hip_height + other.footing.hip_height) / 2
    turns = heading + _AROUND
    places = np.column_stack([x + apart * np.sin(turns), z + apart * np.cos(turns), turns + np.pi])
    path_planner = PathPlanner(actor, np.array([x, z]))
    costs = np.where(
        path_planner.room(places, 0.04) > 0.02, path_planner.lengths(places) + 4 * (1 - np.cos(_AROUND)), np.inf
    )
    for place in places[np.argsort(costs)[: min(6, np.isfinite(costs).sum())]]:
        if path_planner.way_to(place) is not None:
            return np.asarray(place)
    raise Failure(f"{actor.name} finds no way to {other.name}")
