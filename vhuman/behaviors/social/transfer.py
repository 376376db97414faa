"""A thing's passage from one hand to another, of one body or of two."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Arm, Grip
from ...actor.events import Collision, Failure
from ...animation.program import Priority
from ...animation.pursuit import Pursuit
from ...geometry.transforms import Y, moved, rigid
from ...motion.bimanual_grasp_planner import wants_both
from ...motion.goal_poses import turned_about
from ...motion.grasp_planner import GraspPlan
from ...world.objects import Thing
from ..behavior import Behavior, Notes, Script
from ..hand.bimanual_grasp import Clasping
from ..hand.grasp_close import GraspClose
from ..hand.release import Release
from ..hand.rest import Rest
from ..trajectory_execution import TrajectoryExecution
from ..wait import Wait
from .hand_over_planner import Offer, offer_to_both, plan_offer

Kind = TypeVar("Kind", bound=Behavior)

_BOTH_HOLD = 0.35  # seconds
_STOPPING = 0.3  # seconds in which halted hands come to rest
_HEAD_START = 0.55  # the share of the taker's reach that is left when the thing has been held out


class Until(Behavior):
    """Nothing, for as long as it takes."""

    over: Callable[[], bool]

    def start(self) -> None:
        pass

    def update(self, dt: float) -> bool:
        return self.over()


class Transfer(Script):
    """Runs in the giver's task, and moves the taker too, whose own tasks wait meanwhile.

    Halted, it leaves the thing with whichever hand it follows, and the empty one withdraws by itself.
    """

    giver: Arm
    takers: list[Arm]
    thing: Thing
    offer: Offer | None = None  # if it has been planned already
    taker: Arm | None = None  # once it is chosen
    _over = _letting_go = _is_astride = False

    def steps(self) -> Iterator[Behavior]:
        giver, thing, other = self.giver, self.thing, self.takers[0].actor
        if other is not self.actor:
            waiting = other.preempting = Until(other, {}, Notes(), self.where)
            waiting.over = lambda: self._over or not _present(self.actor)
        if (grip := giver.grip) is None or grip.thing is not thing:
            raise Failure(f"{thing.name} is no longer in {giver}")
        for actor in (self.actor, other):
            actor.look_at(lambda: thing.centre)
        offer, self._is_astride = self.offer, giver.bears
        if prefers_both := offer is None and giver.bears and wants_both(other, thing):
            offer = offer_to_both(giver, self.takers)
        taker = yield from self._hand_to(
            offer or plan_offer(giver, grip, self.takers), prefers_both and offer is not None
        )
        self.is_brief, self._letting_go = True, taker.leads
        yield self.spawn(Wait, duration=_BOTH_HOLD)
        if taker.grip is None or not (taker.leads or giver.fellow is taker):
            raise Failure(f"{thing.name} got away as it changed hands")
        taker.grip.taken_at = _as_if_taken(taker.grip, other.spot)
        self._letting_go = True
        yield from self._parting(giver, taker)
        if taker.grip is None:
            raise Failure(f"{thing.name} got away as it changed hands")
        self.notes.arms[other] = taker
        self._over = True

    def _hand_to(self, offer: Offer, may_use_one: bool) -> Generator[Behavior, None, Arm]:
        """Until the taker has closed a hand, or both, on it."""
        giver, thing, other, meeting = self.giver, self.thing, self.takers[0].actor, self.spawn(_Meeting)
        self.taker = taker = other.arms["r"] if offer.taking is None else offer.taking.request.arm
        meeting.offer, meeting.reaching = offer, None if offer.taking is None else self._by(taker, _Reaching)
        yield meeting
        if offer.taking is not None:
            closing, self.is_brief = self._by(taker, GraspClose), True
            closing.giver = giver
            yield closing
            return taker
        clasping = Clasping(other, {}, Notes(grasps=self.notes.grasps), self.where, walk=False)
        clasping.thing, clasping.heights, clasping.giver = thing, (thing.centre[1],) * 2, giver
        try:
            clasping.prepare()
        except Failure as failure:
            if may_use_one and giver.grip and (offer := plan_offer(giver, giver.grip, self.takers)).taking is not None:
                return (yield from self._hand_to(offer, False))
            raise Failure(f"{other.name} cannot take {thing.name} in one hand; and with both, {failure}") from None
        yield clasping
        return taker

    def _parting(self, leaving: Arm, keeping: Arm) -> Iterator[Behavior]:
        if leaving.grip is not None or self._letting_go:
            release = self._by(leaving, Release)
            release.is_astride = self._is_astride and leaving is self.giver
            yield release
        yield self._by(leaving, Rest)
        if keeping.grip is not None:
            yield self._by(keeping, Rest)

    def _by(self, arm: Arm, kind: type[Kind]) -> Kind:
        return kind(arm.actor, {}, Notes(grasps=self.notes.grasps), self.where, hand=arm.side)

    def tick(self, dt: float) -> bool:
        if not _present(other := self.takers[0].actor):
            raise Failure(f"{other.name} has gone")
        return super().tick(dt)

    def feel(self, collision: Collision) -> None:
        if self.prelude is not None and self.prelude.actor is self.actor:
            super().feel(collision)

    def halt(self) -> None:
        if self._over or (taker := self.taker) is None:
            self._over = True
            return
        leaving, keeping = (self.giver, taker) if self._letting_go else (taker, self.giver)

        def withdrawal() -> Iterator[Behavior]:
            yield self.spawn(Wait, duration=_STOPPING)
            if _present(leaving.actor):
                yield from self._parting(leaving, keeping if _present(keeping.actor) else leaving)

        ending = self.actor.preempting = self.spawn(_Series)
        ending.series = withdrawal()
        ending.start()
        if taker.actor is not self.actor and isinstance(waiting := taker.actor.preempting, Until):
            waiting.over = lambda: self.actor.preempting is not ending or not _present(self.actor)


class _Series(Script):
    series: Iterator[Behavior]

    def steps(self) -> Iterator[Behavior]:
        return self.series


class _Meeting(TrajectoryExecution):
    """The giver holds the thing out. The taker sets off before it is there."""

    offer: Offer
    reaching: _Reaching | None

    def start(self) -> None:
        offer, reaching = self.offer, self.reaching
        self.arm, duration = offer.request.arm, self.lasting(offer.route.duration)
        self.arm.pursuit = None
        self.travel(offer.request, offer.route, duration)
        if reaching is not None and offer.taking is not None:
            reaching.grasp_plan, reaching.due = offer.taking, duration
            reaching.start()

    def update(self, dt: float) -> bool:
        if self.arm.grip is None:
            raise Failure(f"{self.arm} no longer holds anything")
        return all([super().update(dt), self.reaching is None or self.reaching.tick(dt)])

    def halt(self) -> None:
        super().halt()
        if self.reaching is not None:
            self.reaching.stop()


class _Reaching(TrajectoryExecution):
    grasp_plan: GraspPlan
    due: float  # seconds until the thing is there

    def start(self) -> None:
        grasp_plan = self.grasp_plan
        arm = self.arm = grasp_plan.request.arm
        duration = self.lasting(grasp_plan.route.duration)
        delay = max(0.2, self.due - (1 - _HEAD_START) * duration)
        arm.grasp, arm.pursuit, arm.reach_again = grasp_plan.grasp, None, None
        self.travel(grasp_plan.request, grasp_plan.route, duration, delay)
        self.run(arm.shaping(grasp_plan.fingers, duration, Priority.AIDING)).delay = delay

    def update(self, dt: float) -> bool:
        if done := super().update(dt):
            self.arm.pursuit = Pursuit(lambda: self.grasp_plan.grasp.wrist_in_world)
        return done


def _as_if_taken(grip: Grip, spot: np.ndarray) -> np.ndarray:
    """Where the taker would have stood to pick the thing up with the hold that it has now."""
    turn, centre = (
        grip.thing.transform[:3, :3] @ grip.taken_from[:3, :3].T,
        moved(grip.taken_from, grip.thing.shape.centre),
    )
    heading = np.arctan2(turn[0, 2] - turn[2, 0], turn[0, 0] + turn[2, 2])
    return turned_about(rigid(position=(centre - grip.thing.centre) * (1 - Y)) @ spot, centre, -heading)


def _present(actor: Actor) -> bool:
    return actor.stage.actors.get(actor.name) is actor
