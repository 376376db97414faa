"""Sit: walk to a seat, and sit down on it."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...animation.locomotion.footing import place_of
from ...motion.path_planner import PathPlanner
from ...motion.perch_planner import hops_onto, perch_on, trajectory_of
from ...motion.seat_planner import place_on_seat, plan_seat_change
from ...support.failure import Code, Failure
from .. import parameters
from ..behavior import Behavior
from ..hand.rest import Rest
from ..parameters import Parameter, Required
from .path_following import PathFollowing
from .stand import SEAT_CHANGE, change_seat, make_hop


class Sit(Behavior):
    """Walks to a seat and sits down. From there it reaches with the arms and the spine, until a Walk or a Stand.

    It hops onto one that is too high for its feet to stay on the floor.
    """

    on = Required(parameters.thing, "The seat.", also=("object",))
    heading = Parameter(parameters.angle, "Degrees: the way to face. By default, the seat's own heading.")

    def starts_on_foot(self) -> bool:
        return self.actor.can_move

    def run(self) -> Script:
        actor, seat = self.actor, self.on
        if actor.seat is seat:
            return
        heading = place_of(seat.transform)[2] if self.heading is None else self.heading
        if actor.perched_over is not None:
            yield self.spawn(PathFollowing)
        try:
            place, pelvis_offset = place_on_seat(actor.state(), seat.state, heading)
        except Failure:
            yield from self._hop_on(heading)
            return
        if actor.anatomy.bulk.is_stout and PathPlanner(actor.state(), place[:2]).occupant(place) == seat:
            yield from self._hop_on(heading)
            return
        yield self.spawn(PathFollowing, place=place)
        met = plan_seat_change(actor.state(), pelvis_offset, SEAT_CHANGE).obstruction if actor.body.load else None
        if met is not None and met.obstacle in actor.body.load:
            yield self.spawn(Rest, both=True, lap=pelvis_offset)
        yield from change_seat(self, seat, pelvis_offset)

    def _hop_on(self, heading: float) -> Script:
        """For a seat that is too high, or that a belly or a cape keeps it from backing up to."""
        actor, seat = self.actor, self.on
        perch = perch_on(actor.state(), seat.state, heading)
        yield self.spawn(PathFollowing)
        for _ in range(2):  # from afar, and then as it has arrived
            hops = hops_onto(actor.state(), *perch, float(actor.root_transform[1, 3]))
            planner = PathPlanner(actor.state(), perch[0][::2, 3])
            found = (hop for hop in hops if planner.way_to(place_of(hop.roots[0]), among_walkers=False))
            if (hop := next(found, None)) is None:
                break
            yield self.spawn(PathFollowing, place=place_of(hop.roots[0]))
            if trajectory_of(actor.state(), hop).obstruction(margin=-1.0, self_collision=False) is None:
                yield from make_hop(self, hop, seat)
                return
        cause = "" if planner.obstruction is None else f": {planner.obstruction}"
        raise Failure(f"{actor.name} finds no place from which to hop onto {seat.name}{cause}", Code.BLOCKED)

    def unmet_goal(self) -> str | None:
        return None if self.actor.seat is self.on else f"{self.actor.name} is not on {self.on.name}"
