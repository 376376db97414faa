"""Walk: go to a point, or up to an object or a character."""

from __future__ import annotations

import numpy as np

from ...actor.actor import Actor
from ...actor.generator_step import Script
from ...motion.path_planner import PathPlanner
from ...motion.standing_places import beside, in_front_of
from ...motion.terrain_planner import TerrainPlanner
from ...support.errors import InputError
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter
from .path_following import PathFollowing


class Walk(Behavior):
    """Walks around what is in the way, carrying what it holds. With only a heading, it turns on the spot.

    A position with no heading is passed without a stop, if the next step is a Walk to another at the same pace.
    """

    position = Parameter(parameters.vector, "Where to stand. If there are several floors there, its y picks one.")
    to = Parameter(
        parameters.thing_or_actor,
        "Instead of a position: an object, to stand where it is easy to grasp; or a character, to stand facing them.",
        also=("object",),
    )
    heading = Parameter(parameters.angle, "Degrees. By default, the way that it arrives.")
    pace = Parameter(parameters.pace, "Times the natural speed, from 0.3 to 3. Above 1.65 it runs.")

    no_end = "takes as long as its way does. Give a pace in place of the end."
    _begun: PathFollowing | None = None

    def check(self) -> None:
        if (self.to is None) == (self.position is None and self.heading is None):
            raise InputError("Walk needs a position or a heading, or else a to. Give one of them.", self.where)
        if self.to is self.actor:
            raise InputError(f"{self.actor.name} cannot walk to itself. Name another character.", self.where)

    def starts_on_foot(self) -> bool:
        return self.actor.can_move

    def run(self) -> Script:
        actor = self.actor
        actor.look_at(None)
        self._cargo = {rider: thing for thing in actor.body.held.values() for rider in thing.cargo}
        if actor.walks_for is self and (begun := self._begun) is not None:
            going = self.spawn(PathFollowing, place=begun.place, floor=begun.floor, pace=begun.pace)
            actor.walks_for, going.walking = None, begun.walking
        else:
            going = self._path_following()
        going.onward, going.on_setting_off = self._next_walk, self.foresee
        yield going

    def set_off_early(self) -> PathFollowing:
        self._begun = self._path_following()
        self._begun.heir = self
        return self._begun

    def _next_walk(self) -> PathFollowing | None:
        """A point with no heading is only passed, if the next step is to walk on to another."""
        following = self.following()
        passes = self.position is not None and self.heading is None
        return (
            following.set_off_early()
            if passes and isinstance(following, Walk) and following.position is not None
            else None
        )

    def _path_following(self) -> PathFollowing:
        actor, floor = self.actor, None
        if isinstance(self.to, Actor):
            place, floor = in_front_of(actor.state(), self.to.state()), float(self.to.root_transform[1, 3])
        elif self.to is not None:
            place = beside(actor.state(), self.to.state)
        else:
            at = actor.root_transform[:3, 3] if self.position is None else self.position
            place = np.r_[at[::2], np.nan if self.heading is None else self.heading]
            floor = TerrainPlanner(PathPlanner(actor.state(), at[::2])).floor_at(at)
        return self.spawn(PathFollowing, place=place, floor=floor, pace=self.pace or 1.0)

    def unmet_goal(self) -> str | None:
        fallen = ((rider, thing) for rider, thing in self._cargo.items() if self.world.fallen.get(rider) is thing)
        return next((f"{rider.name} fell off {thing.name}" for rider, thing in fallen), None)
