"""Sit: walk to a seat, and sit down on it."""

from __future__ import annotations

from collections.abc import Iterator

from ...animation.locomotion.footing import place_of
from ...support.errors import InputError
from .. import parameters
from ..behavior import Behavior, Script
from ..hand.rest import Rest
from ..parameters import Parameter
from .path_following import PathFollowing
from .stand import Shifting, seated


class Sit(Script):
    """Walks to a seat and sits down. From there it reaches with the arms and the spine, until a Walk or a Stand."""

    on = Parameter(parameters.thing, "The seat.", also=("object",))
    heading = Parameter(parameters.angle, "Degrees: the way to face. By default, the seat's own heading.")

    def check(self) -> None:
        if self.on is None:
            raise InputError("Sit needs a seat. Name it as on.", self.where)

    def steps(self) -> Iterator[Behavior]:
        seat = self.arguments["on"]
        if self.actor.seat is not seat:
            going, sitting = self.spawn(PathFollowing), self.spawn(Shifting)
            heading = place_of(seat.transform)[2] if self.heading is None else self.heading
            (going.place, sitting.sink), sitting.seat = seated(self.actor, seat, heading), seat
            yield going
            if (violation := sitting.obstruction()) is not None and violation.obstacle in self.actor.body.load:
                raising = self.spawn(Rest, both=True)
                raising.lap = sitting.sink
                yield raising
            yield sitting

    def shortfall(self) -> str | None:
        return None if self.actor.seat is self.on else f"{self.actor.name} is not on {self.arguments['on'].name}"
