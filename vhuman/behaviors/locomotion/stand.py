"""Stand: get up from a seat or a crouch."""

from __future__ import annotations

import numpy as np

from ...actor.generator_step import Script
from ...animation.interpolation import Interpolation, Keys
from ...animation.locomotion.hop import Hop, Hopping
from ...animation.program import Priority
from ...motion.perch_planner import hops_onto, trajectory_of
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
        if (floor := actor.perched_over) is not None:
            hops = hops_onto(actor.state(), actor.root_transform, actor.footing.pelvis_offset, floor)
            if (hop := next(hops, None)) is None:
                raise Failure(f"{actor.name} has no room to hop off its seat", Code.BLOCKED)
            yield from make_hop(self, hop.reversed(), None)
        elif actor.seat is not None:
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


def make_hop(owner: Behavior, hop: Hop, seat: Thing | None) -> Script:
    """Onto a seat, or off one. One who is stopped in the air is put back on the floor."""
    actor, movement, ground = owner.actor, owner.movement(), hop.roots[-1 if seat is None else 0]

    def come_down_if_stopped() -> None:
        if any(program.violation for program in movement.programs):
            actor.footing.stand(ground, np.zeros(3))
            actor.take_seat(None)
            actor.perched_over = None

    movement.on_halt, movement.can_halt = come_down_if_stopped, False
    actor.announce(trajectory_of(actor.state(), hop))
    actor.take_seat(seat, hop.pelvis_offsets[-1])
    actor.perched_over = None if seat is None else float(ground[1, 3])
    free = [arm.scope for side, arm in actor.hanging.items() if actor.arms[side].grip is None]
    rows = np.concatenate([np.zeros(0, int), *free])
    movement.start(
        Interpolation(rows, Priority.ACTION, hop.seconds, Keys((0, 1), (actor.pose[rows], actor.rest[rows])))
    ).keeps = False
    movement.start(Hopping(actor.footing, hop)).keeps = False
    yield movement
