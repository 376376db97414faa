"""HandOver and SwitchHands: pass what a hand holds to somebody else, or to the other hand."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Arm
from ...actor.events import Failure
from ...animation.program import TimedProgram
from ...support.errors import InputError
from ...world.objects import Thing
from .. import parameters
from ..behavior import Behavior, Script
from ..hand.grasp_close import GraspClose
from ..hand.reach import Reach
from ..hand.rest import Rest
from ..locomotion.path_following import PathFollowing
from ..locomotion.walk import before
from ..parameters import Parameter
from ..transport.lift import Lift
from ..wait import Wait
from .transfer import Transfer

_PATIENCE = 20.0  # seconds
_CALM = 0.3  # seconds for which a taker must have been still
_GLANCE = 0.1
_NEAR, _FAR = 0.75, 1.25  # hip heights between two bodies that need take no step
_FACING = np.cos(np.radians(50))
_MOST_WALKS = 4


class _Giving(Script):
    object = Parameter(parameters.thing, "It is picked up first if no hand holds it. By default, what a hand holds.")
    hand = Parameter(parameters.side, "The hand that gives. By default, the one that holds the object.")

    def check(self) -> None:
        if self.end is not None:
            raise InputError(f"{type(self).__name__} takes as long as it needs. Leave out the end.", self.where)

    def _holder(self) -> Arm | None:
        arms, last = [self.actor.arms[side] for side in self.hand or "rl"], self.notes.arms.get(self.actor)
        holding = [arm for arm in arms if arm.grip is not None and self.object in (None, arm.grip.thing)]
        return max(holding, key=lambda arm: arm is last, default=None)

    def _fetch(self) -> Iterator[Behavior]:
        if self.object is not None and self._holder() is None:
            reach = self.spawn(Reach, object=self.object, hand=self.hand)
            sequel = [self.spawn(GraspClose), self.spawn(Lift)]
            reach.later = [*sequel, self]
            yield from (reach, *sequel)

    def _held(self) -> tuple[Arm, Thing]:
        if (arm := self._holder()) is None or arm.grip is None:
            who = self.actor.arms[self.hand] if self.hand else self.actor.name
            raise Failure(f"{who} does not hold {self.object.name}" if self.object else f"{who} holds nothing")
        return arm.other if arm.bears and not arm.leads else arm, arm.grip.thing

    def _passing(self, takers: list[Arm]) -> Transfer:
        passing = self.spawn(Transfer)
        (passing.giver, passing.thing), passing.takers = self._held(), takers
        return passing


class SwitchHands(_Giving):
    """Passes a thing to the character's other hand, in front of the body. Both hold it for a moment."""

    def steps(self) -> Iterator[Behavior]:
        yield from self._fetch()
        arm, _ = self._held()
        if arm.bears and arm.grip is not None:
            raise Failure(f"{arm.grip.thing.name} takes both hands, so it cannot be passed on")
        if arm.other.grip is not None:
            raise Failure(f"{arm.other} holds {arm.other.grip.thing.name}")
        while self.actor.is_shifting:
            yield self.spawn(Wait, duration=0.0)
        if not (arm.is_in and arm.other.is_in):
            yield self.spawn(Rest, both=True)
        yield self._passing([arm.other])


class HandOver(_Giving):
    """Walks up to another character and holds a thing out. The other grasps it, both hold it, and the giver lets go.

    The taker needs no plan. If it is moving or has no free hand, the giver waits; its own plan pauses while it takes.
    """

    to = Parameter(parameters.character, "The character who takes it.")
    to_hand = Parameter(parameters.side, "The hand that takes it. By default, the free one that suits best.")
    walk = Parameter(parameters.flag, "false to stay on the spot.")
    patience = Parameter(parameters.seconds, f"Seconds to wait for a busy taker. By default {_PATIENCE:g}.")

    def check(self) -> None:
        super().check()
        if self.to is None:
            raise InputError("HandOver needs a character to hand the thing to. Give a to.", self.where)
        if self.to is self.actor:
            raise InputError(f"{self.actor.name} cannot hand a thing to itself. Use SwitchHands.", self.where)

    def steps(self) -> Iterator[Behavior]:
        actor, other = self.actor, self.to
        assert other is not None
        if self.object is not None and self.object in other.body.held.values() and self._holder() is None:
            self._given = self.object
            return
        yield from self._fetch()
        _, thing = self._held()
        self._left = _PATIENCE if self.patience is None else self.patience
        for _ in range(_MOST_WALKS):
            yield from self._wait_for(other)
            if _face_to_face(actor, other) or self.walk is False or not actor.can_move:
                break
            going = self.spawn(PathFollowing)
            going.place = before(actor, other)
            actor.look_at(None)
            yield going
            if _face_to_face(actor, other) or _is_busy(other) or _apart(actor, other) > _FAR:
                continue
            yield from self._turn(other)
        else:
            raise Failure(f"{actor.name} cannot get face to face with {other.name}")
        if _apart(actor, other) > 1.5 * _FAR:
            raise Failure(f"{other.name} is too far away to take {thing.name}")
        self._given = thing
        yield self._passing(self._free_hands(other))

    def shortfall(self) -> str | None:
        has_it = self.to is not None and self._given in self.to.body.held.values()
        return None if has_it else f"{self._given.name} got away as it changed hands"

    def _free_hands(self, other: Actor) -> list[Arm]:
        return [other.arms[side] for side in self.to_hand or "rl" if other.arms[side].grip is None]

    def _wait_for(self, other: Actor) -> Iterator[Behavior]:
        calm = 0.0
        while calm < _CALM:
            yield self.spawn(Wait, duration=_GLANCE)
            if _is_busy(other) or not self._free_hands(other):
                calm, self._left = 0.0, self._left - _GLANCE
                if self._left < 0:
                    raise Failure(f"{other.name} {'is busy' if self._free_hands(other) else 'has no free hand'}")
            elif not self.actor.is_shifting:
                calm += _GLANCE

    def _turn(self, other: Actor) -> Iterator[Behavior]:
        """There was no room in front of the taker, who therefore turns to the giver."""
        if not other.can_move:
            return
        x, z = (self.actor.spot - other.spot)[::2, 3]
        turning = other.preempting = PathFollowing(other, {}, self.notes, self.where)
        turning.place = np.r_[other.spot[::2, 3], np.arctan2(x, z)]
        turning.start()
        while other.preempting is turning:
            yield self.spawn(Wait, duration=_GLANCE)


def _is_busy(actor: Actor) -> bool:
    moving = any(isinstance(owner, TimedProgram) and not owner.done for owner in set(actor.arbiter.owners))
    engaged = any(isinstance(behavior, PathFollowing | Transfer) for behavior in actor.under_way)
    at_something = any(
        arm.grip is None and arm.pursuit is not None and not arm.pursuit.lost for arm in actor.arms.values()
    )
    return moving or engaged or at_something or actor.is_shifting or actor.preempting is not None


def _apart(actor: Actor, other: Actor) -> float:
    """In hip heights."""
    size = (actor.footing.hip_height + other.footing.hip_height) / 2
    return float(np.linalg.norm((other.spot - actor.spot)[:3, 3])) / size


def _face_to_face(actor: Actor, other: Actor) -> bool:
    """Somebody who cannot turn round may be met from the side."""
    way = (other.spot - actor.spot)[:3, 3]
    length = float(np.linalg.norm(way))
    facing = way @ actor.spot[:3, 2] > _FACING * length
    faced = -way @ other.spot[:3, 2] > (_FACING if other.can_move else -0.2) * length
    return bool(_NEAR < _apart(actor, other) < _FAR and facing and faced)
