"""Sit: walk to a seat, and sit down on it."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...animation.locomotion.footing import place_of
from ...motion.seat_planner import place_on_seat, plan_seat_change
from .. import parameters
from ..behavior import Behavior
from ..hand.rest import Rest
from ..parameters import Parameter, Required
from .path_following import PathFollowing
from .stand import SEAT_CHANGE, change_seat


class Sit(Behavior):
    """Walks to a seat and sits down. From there it reaches with the arms and the spine, until a Walk or a Stand."""

    on = Required(parameters.thing, "The seat.", also=("object",))
    heading = Parameter(parameters.angle, "Degrees: the way to face. By default, the seat's own heading.")

    def starts_on_foot(self) -> bool:
        return self.actor.can_move

    def run(self) -> Script:
        actor, seat = self.actor, self.on
        if actor.seat is seat:
            return
        heading = place_of(seat.transform)[2] if self.heading is None else self.heading
        place, pelvis_offset = place_on_seat(actor.state(), seat.state, heading)
        yield self.spawn(PathFollowing, place=place)
        met = plan_seat_change(actor.state(), pelvis_offset, SEAT_CHANGE).obstruction if actor.body.load else None
        if met is not None and met.obstacle in actor.body.load:
            yield self.spawn(Rest, both=True, lap=pelvis_offset)
        yield from change_seat(self, seat, pelvis_offset)

    def unmet_goal(self) -> str | None:
        return None if self.actor.seat is self.on else f"{self.actor.name} is not on {self.on.name}"
