"""HandOver and SwitchHands: pass what a hand holds to somebody else, or to the other hand."""

from __future__ import annotations

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Arm
from ...actor.generator_step import Script
from ...actor.steps import Pause, Step, Until
from ...animation.program import TimedProgram
from ...motion.standing_places import in_front_of
from ...support.errors import InputError
from ...support.failure import Code, Failure
from ...world.objects import Thing
from .. import parameters
from ..behavior import Behavior
from ..hand.fetch import fetch
from ..hand.regrip import Regrip
from ..hand.rest import Rest
from ..locomotion.path_following import PathFollowing
from ..parameters import Parameter, Required
from .transfer import Transfer

_PATIENCE = 20.0  # seconds
_CALM = 0.3  # seconds for which a taker must have been still
_GLANCE = 0.1
_NEAR, _FAR = 0.75, 1.25  # hip heights between two bodies that need take no step
_FACING = np.cos(np.radians(50))
_MOST_WALKS = 4


class _Giving(Behavior):
    object = Parameter(parameters.thing, "It is picked up first if no hand holds it. By default, what a hand holds.")
    hand = Parameter(parameters.side, "The hand that gives. By default, the one that holds the object.")

    purpose = "give"
    no_end = "takes as long as it needs. Leave out the end."

    def _holder(self) -> Arm | None:
        arms, last = [self.actor.arms[side] for side in self.hand or "rl"], self.notes.arms.get(self.actor)
        holding = [arm for arm in arms if arm.grip is not None and self.object in (None, arm.grip.thing)]
        return max(holding, key=lambda arm: arm is last, default=None)

    def _fetch(self) -> Script:
        if self.object is not None and self._holder() is None:
            yield from fetch(self, self.object, [self], hand=self.hand)
        elif (arm := self._holder()) and arm.grip and arm.grip.uptake and arm.grip.uptake.is_threading:
            yield self.spawn(Regrip, hand=arm.side, later=[self])

    def _held(self) -> tuple[Arm, Thing]:
        if (arm := self._holder()) is None or arm.grip is None:
            who = self.actor.arms[self.hand] if self.hand else self.actor.name
            raise Failure(
                f"{who} {f'does not hold {self.object.name}' if self.object else 'holds nothing'}", Code.NOT_HELD
            )
        return arm.other if arm.bears and not arm.leads else arm, arm.grip.thing


class SwitchHands(_Giving):
    """Passes a thing to the character's other hand, in front of the body. Both hold it for a moment."""

    def run(self) -> Script:
        yield from self._fetch()
        arm, thing = self._held()
        if arm.bears:
            raise Failure(f"{thing.name} takes both hands, so it cannot be passed on", Code.BUSY)
        if arm.other.grip is not None:
            raise Failure(f"{arm.other} holds {arm.other.grip.thing.name}", Code.BUSY)
        while self.actor.is_shifting:
            yield None
        if not (arm.is_in and arm.other.is_in):
            yield self.spawn(Rest, both=True)
        yield self.spawn(Transfer, giver=self._held()[0], other=self.actor, sides=arm.other.side)


class HandOver(_Giving):
    """Walks up to another character and holds a thing out. The other grasps it, both hold it, and the giver lets go.

    The taker needs no plan. If it is moving or has no free hand, the giver waits; its own plan pauses while it takes.
    """

    to = Required(parameters.character, "The character who takes it.")
    to_hand = Parameter(parameters.side, "The hand that takes it. By default, the free one that suits best.")
    walk = Parameter(parameters.flag, "false to stay on the spot.")
    patience = Parameter(parameters.seconds, f"Seconds to wait for a busy taker. By default {_PATIENCE:g}.")

    def check(self) -> None:
        if self.to is self.actor:
            raise InputError(f"{self.actor.name} cannot hand a thing to itself. Use SwitchHands.", self.where)

    def starts_on_foot(self) -> bool:
        return self.is_far(self.object)

    def lifts_on_its_way(self) -> bool:
        may_walk = self.actor.can_move and self.walk is not False
        return may_walk and _apart(self.actor, self.to) > _FAR and not is_busy(self.to)

    def run(self) -> Script:
        actor, other = self.actor, self.to
        if self.object is not None and self.object in other.body.held.values() and self._holder() is None:
            self._given = self.object
            return
        self._busy_at, self.invariant = actor.simulation.time, self._watch
        yield from self._fetch()
        self._given, self._left = self._held()[1], _PATIENCE if self.patience is None else self.patience
        for walks in range(_MOST_WALKS):
            if walks or not self.lifts_on_its_way():
                yield from self._wait_for(other)
            if are_face_to_face(actor, other) or self.walk is False or not actor.can_move:
                break
            place = in_front_of(actor.state(), other.state())
            actor.look_at(None)
            yield self.spawn(PathFollowing, place=place)
            if other.can_move and not (are_face_to_face(actor, other) or is_busy(other) or _apart(actor, other) > _FAR):
                yield self._turning(other)
        else:
            raise Failure(f"{actor.name} cannot get face to face with {other.name}", Code.NO_PATH)
        if _apart(actor, other) > 1.5 * _FAR:
            raise Failure(f"{other.name} is too far away to take {self._given.name}", Code.OUT_OF_REACH)
        yield self.spawn(Transfer, giver=self._held()[0], other=other, sides=self._free_hands(), is_last=self.is_last)

    def unmet_goal(self) -> str | None:
        return None if self._given in self.to.body.held.values() else f"{self._given.name} got away as it changed hands"

    def _watch(self) -> None:
        if is_busy(self.to):
            self._busy_at = self.actor.simulation.time

    def _free_hands(self) -> str:
        return "".join(side for side in self.to_hand or "rl" if self.to.arms[side].grip is None)

    def _wait_for(self, other: Actor) -> Script:
        is_ready = self._free_hands() and not (is_busy(other) or self.actor.is_shifting)
        idle = self.actor.simulation.time - self._busy_at if other.has_task() else _CALM  # or between two movements
        calm = idle if is_ready else 0.0
        while calm < _CALM:
            yield Pause(_GLANCE)
            if is_busy(other) or not self._free_hands():
                calm, self._left = 0.0, self._left - _GLANCE
                if self._left < 0:
                    raise Failure(f"{other.name} {'is busy' if self._free_hands() else 'has no free hand'}", Code.BUSY)
            elif not self.actor.is_shifting:
                calm += _GLANCE

    def _turning(self, other: Actor) -> Step:
        """There was no room in front of the taker, who therefore turns to the giver."""
        place = np.r_[
            other.root_transform[::2, 3], np.arctan2(*(self.actor.root_transform - other.root_transform)[::2, 3])
        ]
        turning = other.preempting = PathFollowing(other, {}, self.notes, self.where, place=place)
        return Until(lambda: other.preempting is not turning)


def is_busy(actor: Actor) -> bool:
    if actor.clip is not None and actor.clip.is_on_the_move:
        return True
    moving = any(isinstance(owner, TimedProgram) and not owner.done for owner in set(actor.arbiter.owners))
    engaged = any(isinstance(behavior, PathFollowing | Transfer) for behavior in actor.running)
    at_something = any(
        arm.grip is None and arm.pursuit is not None and not arm.pursuit.lost for arm in actor.arms.values()
    )
    return moving or engaged or at_something or actor.is_shifting or actor.preempting is not None


def _apart(actor: Actor, other: Actor) -> float:
    """In hip heights."""
    size = sum(own.anatomy.bulk.reach / 2 + own.anatomy.bulk.front for own in (actor, other))
    return float(np.linalg.norm((other.root_transform - actor.root_transform)[:3, 3])) / size


def are_face_to_face(actor: Actor, other: Actor) -> bool:
    """Somebody who cannot turn round may be met from the side."""
    way = (other.root_transform - actor.root_transform)[:3, 3]
    length = float(np.linalg.norm(way))
    facing = way @ actor.root_transform[:3, 2] > _FACING * length
    faced = -way @ other.root_transform[:3, 2] > (_FACING if other.can_move else -0.2) * length
    return bool(_NEAR < _apart(actor, other) < _FAR and facing and faced)
