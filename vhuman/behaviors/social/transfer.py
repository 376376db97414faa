"""A thing's passage from one hand to another, of one body or of two.

The giver walks up, and holds the object out at elbow height. The taker's grasp is searched for beforehand, with the
giver's fingers as obstacles. It leaves the giver room to let go and, if it can, leaves the object's bottom free and
keeps the fingers out of an upright cup. A tool is offered handle first. Both hold it for 0.35 s, and then the giver
opens and withdraws. Both grasps are in the giver's `Task.grasps`.
"""

from __future__ import annotations

from collections.abc import Generator
from functools import partial
from typing import TypeVar

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Arm
from ...actor.generator_step import Script, Subtask
from ...actor.steps import Parallel, Pause, Step, Until
from ...animation.program import Priority
from ...animation.pursuit import Pursuit
from ...geometry.transforms import Y, rigid, transform_points
from ...motion.actor_state import ArmState
from ...motion.bimanual_grasp_planner import wants_both
from ...motion.goal_poses import turned_about
from ...motion.grip import Grip
from ...motion.hand_over_planner import Offer, offer_to_both, plan_offer
from ...support.failure import Code, Failure
from ...world.objects import RidingOn, Thing
from ..behavior import Behavior, Notes
from ..hand.bimanual_grasp import BimanualGrasp
from ..hand.grasp_close import GraspClose
from ..hand.release import Release
from ..hand.rest import Rest

Kind = TypeVar("Kind", bound=Behavior)

_BOTH_HOLD = 0.25  # seconds
_STOPPING = 0.3  # seconds in which halted hands come to rest
_LOOKING_AWAY = 0.6  # seconds
_HEAD_START = 0.55  # the share of the taker's reach that is left when the thing has been held out


class Transfer(Behavior):
    """Runs in the giver's task, and moves the taker too, whose own tasks wait meanwhile.

    Halted, it leaves the thing with whichever hand it follows, and the empty one withdraws by itself.
    """

    is_internal = True
    giver: Arm
    other: Actor  # who takes it, perhaps the giver itself
    sides: str  # of the hands that may
    offer: Offer | None = None  # if it has been planned already
    _taker: Arm | None = None  # while the thing is on its way to that hand
    _withdrawal: Step | None = None
    _is_letting_go = _is_from_both = False

    def run(self) -> Script:
        actor, other, (state, takers) = self.actor, self.other, self._states()
        thing, offer, self._is_from_both = state.held.thing.live, self.offer, state.bears
        self.needs += [thing, other]
        if other is not actor:
            other.preempting = Until(self._frees_the_taker)
        for looker in (actor, other):
            looker.look_at(lambda: thing.centre)
        if offer is None and state.bears and wants_both(takers[0].actor, state.held.thing):
            offer = offer_to_both(state, takers)
        taker = yield from self._hand_to(thing, offer or plan_offer(state, takers), may_use_one=offer is not None)
        self.is_brief, self._is_letting_go = True, taker.leads
        yield Pause(_BOTH_HOLD)
        lost = Failure(f"{thing.name} got away as it changed hands", Code.NOT_HELD)
        if taker.grip is None or not (taker.leads or self.giver.fellow is taker):
            raise lost
        taker.grip.taken_at, self._is_letting_go = _as_if_taken(taker.grip, other.root_transform), True
        yield from self._parting(self.giver, taker)
        if taker.grip is None:
            raise lost
        self.notes.arms[other], self._taker = taker, None

    def stop(self) -> None:
        super().stop()
        if (taker := self._taker) is not None:
            hands = (self.giver, taker) if self._is_letting_go else (taker, self.giver)
            self._withdrawal = self.actor.preempting = Subtask("Withdrawal", self._withdraw(*hands))
            self._taker = None

    def _states(self) -> tuple[ArmState, list[ArmState]]:
        """The giving arm, and those that may take."""
        body = self.actor.state()
        taking = body if self.other is self.actor else self.other.state()
        if body.hands[self.giver.side].grip is None:
            raise Failure(f"{self.giver} no longer holds anything", Code.NOT_HELD)
        return body.arms[self.giver.side], [taking.arms[side] for side in self.sides]

    def _frees_the_taker(self) -> bool:
        is_withdrawing = self._withdrawal is not None and self.actor.preempting is self._withdrawal
        return not _is_present(self.giver) or not (self in self.actor.running or is_withdrawing)

    def _hand_to(self, thing: Thing, offer: Offer, may_use_one: bool) -> Generator[Step, None, Arm]:
        """Until the taker has closed a hand, or both, on it. One hand sets off before the thing is there."""
        taker = self._taker = self.other.arms["r" if offer.taking is None else offer.taking.motion.side]
        due = offer.motion.seconds / (self.actor.style.tempo or 1.0)
        movements = [self.movement().travel(offer.motion, due)]
        if offer.taking is not None:
            seconds = offer.taking.motion.seconds / (self.other.style.tempo or 1.0)
            taker.grasp, taker.reach_again, delay = offer.taking.grasp.live, None, due - (1 - _HEAD_START) * seconds
            reaching = self.movement(self.other)
            movements.append(reaching.travel(offer.taking.motion, seconds, max(0.2, delay), fingers=Priority.AIDING))
        yield Until(lambda: self.giver.grip is None, Parallel(movements))
        giver, takers = self._states()
        if offer.taking is not None:
            taker.pursuit, self.is_brief = Pursuit(RidingOn(thing, offer.taking.grasp.wrist)), True
            yield self._by(taker, GraspClose, giver=self.giver)
            return taker
        both = self._by(taker, BimanualGrasp, thing=thing, heights=[thing.centre[1]], giver=self.giver, walk=False)
        try:
            both.planned()
        except Failure as failure:
            if may_use_one and (offer := plan_offer(giver, takers)).taking is not None:
                return (yield from self._hand_to(thing, offer, False))
            neither = f"{self.other.name} cannot take {thing.name} in one hand; and with both, {failure}"
            raise Failure(neither, failure.code) from None
        yield both
        return taker

    def _parting(self, leaving: Arm, keeping: Arm) -> Script:
        if leaving.grip is not None or self._is_letting_go:
            yield self._by(leaving, Release, parts_hands=self._is_from_both and leaving is self.giver)
        if leaving.actor is not keeping.actor and keeping.grip is not None and self._withdrawal is None:
            if (following := self.following()) is not None and following.starts_on_foot():  # which brings the arm in
                self.other.preempting = self._by(keeping, Rest)
                return
            if (yield from _if_there_is_room(Parallel([self._by(leaving, Rest), self._by(keeping, Rest)]))):
                return
        if not (yield from _if_there_is_room(self._by(leaving, Rest))):  # a large head may have turned toward the hand
            self.other.look_at(None)
            yield Pause(_LOOKING_AWAY)
            yield self._by(leaving, Release)
            yield self._by(leaving, Rest)
        if keeping.grip is not None:
            yield from _if_there_is_room(self._by(keeping, Rest))  # or else it holds the thing where it took it

    def _withdraw(self, leaving: Arm, keeping: Arm) -> Script:
        yield Pause(_STOPPING)
        if _is_present(leaving):
            yield from self._parting(leaving, keeping if _is_present(keeping) else leaving)

    def _by(self, arm: Arm, kind: type[Kind], **known: object) -> Kind:
        actor = self.actor if arm.actor is self.actor else self.other
        step = kind(actor, {}, Notes(grasps=self.notes.grasps), self.where, hand=arm.side, **known)
        step.invariant = partial(_refuse_absence, arm)
        return step


def _if_there_is_room(step: Step) -> Generator[Step, None, bool]:
    try:
        yield step
    except Failure as failure:
        if failure.code != Code.BLOCKED:
            raise
        return False
    return True


def _as_if_taken(grip: Grip, root_transform: np.ndarray) -> np.ndarray:
    """Where the taker would have stood to pick the thing up with the hold that it has now."""
    turn = grip.thing.transform[:3, :3] @ grip.taken_from[:3, :3].T
    centre = transform_points(grip.taken_from, grip.thing.shape.centre)
    heading = np.arctan2(turn[0, 2] - turn[2, 0], turn[0, 0] + turn[2, 2])
    return turned_about(rigid(position=(centre - grip.thing.centre) * (1 - Y)) @ root_transform, centre, -heading)


def _refuse_absence(arm: Arm) -> None:
    if not _is_present(arm):
        raise Failure(f"{arm.actor.name} is gone", Code.TARGET_GONE)


def _is_present(arm: Arm) -> bool:
    return arm.actor.body in arm.world.bodies.captures
