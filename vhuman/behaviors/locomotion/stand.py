"""Stand: get up from a seat or a crouch."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...animation.interpolation import Interpolation
from ...animation.program import Priority
from ...motion.seat_planner import LEANING_FIRST, plan_seat_change
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ..behavior import Behavior
from ..hand.rest import Rest, WalkOff

SEAT_CHANGE = 1.8  # seconds


class Stand(Behavior):
    """Gets up from a seat or a crouch, keeping what it holds."""

    walk_off: WalkOff | None = None

    def run(self) -> Script:
        actor = self.actor
        if (actor.seat is None and actor.footing.pelvis_offset.any()) or not all(
            arm.is_in for arm in actor.arms.values()
        ):
            yield self.spawn(Rest, both=True, walk_off=None if actor.seat else self.walk_off)
        if actor.seat is not None:
            yield from change_seat(self, None, np.zeros(3))

    def unmet_goal(self) -> str | None:
        return None if self.actor.seat is None else f"{self.actor.name} is still on {self.actor.seat.name}"


def change_seat(owner: Behavior, seat: Thing | None, pelvis_offset: np.ndarray) -> Script:
    """Sit down to a pelvis offset, or get up. Nobody stops half-way; one who is stopped there goes back."""
    actor, before = owner.actor, (owner.actor.seat, owner.actor.footing.pelvis_offset)
    change = plan_seat_change(actor.state(), pelvis_offset, SEAT_CHANGE)
    if (met := change.obstruction) is not None:
        raise Failure(f"{met.obstacle_name} leaves {met.mover_name} no room to get up or down", Code.BLOCKED)

    def go_back_if_stopped() -> None:
        if any(program.violation for program in movement.programs):
            actor.take_seat(*before)
            actor.shift_pelvis(before[1], SEAT_CHANGE / 2)

    movement = owner.movement()
    movement.on_halt, movement.can_halt = go_back_if_stopped, False
    actor.announce(change.trajectory)
    actor.take_seat(seat, pelvis_offset)
    movement.start(Interpolation(change.rows, Priority.ACTION, SEAT_CHANGE, change.keys)).keeps = False
    movement.shift_pelvis(
        pelvis_offset, (1 - LEANING_FIRST) * SEAT_CHANGE, LEANING_FIRST * SEAT_CHANGE * (seat is None)
    )
    yield movement
    actor.arbiter.release(change.rows)
