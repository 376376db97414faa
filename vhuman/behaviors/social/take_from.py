"""TakeFrom: go to somebody, and be handed what they hold."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...actor.steps import Until
from ...motion.standing_places import in_front_of
from ...support.errors import InputError
from ...support.failure import Code, Failure
from .. import parameters
from ..behavior import Behavior, Notes
from ..locomotion.path_following import PathFollowing
from ..parameters import Parameter, Required
from .hand_over import HandOver, are_face_to_face, is_busy

_PATIENCE = 20.0  # seconds
_MOST_WALKS = 4


class TakeFrom(Behavior):
    """Walks up to another character, who holds a thing out, and takes it. The giver needs no plan."""

    giver = Required(parameters.character, "The character who holds it.", also=("from",))
    object = Parameter(parameters.thing, "By default, what the giver holds.")

    no_end, purpose = "takes as long as it needs. Leave out the end.", "take"

    def check(self) -> None:
        if self.giver is self.actor:
            raise InputError(f"{self.actor.name} cannot take a thing from itself. Use SwitchHands.", self.where)

    def run(self) -> Script:
        actor, giver, deadline = self.actor, self.giver, self.actor.simulation.time + _PATIENCE
        held = [thing for thing in giver.body.held.values() if self.object in (None, thing)]
        if not held:
            raise Failure(
                f"{giver.name} does not hold {self.object.name if self.object else 'anything'}", Code.NOT_HELD
            )
        self._wanted = held[0]
        for _ in range(_MOST_WALKS):
            yield Until(lambda: not is_busy(giver) or actor.simulation.time > deadline)
            if is_busy(giver):
                raise Failure(f"{giver.name} is busy", Code.BUSY)
            if are_face_to_face(actor, giver) or not actor.can_move:
                break
            yield self.spawn(PathFollowing, place=in_front_of(actor.state(), giver.state()))
        notes = Notes(grasps=self.notes.grasps)
        giving = giver.preempting = HandOver(giver, {}, notes, self.where, to=actor, object=self._wanted, walk=False)
        yield Until(lambda: giver.preempting is not giving)

    def unmet_goal(self) -> str | None:
        is_held = self._wanted in self.actor.body.held.values()
        return None if is_held else f"{self.giver.name} could not hand {self._wanted.name} over"
