"""Doing something with a hand from wherever it can be done: from here, from a crouch, or after a walk."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

import numpy as np

from ..actor.actor import Actor
from ..actor.arm import Arm
from ..actor.events import Failure, Hopeless
from ..animation.locomotion.footing import place_of, spots_at
from ..motion.retreat import carrying_pose
from ..motion.stance_selection import EASY, StanceOption, stance_options, strain
from ..world.objects import Thing
from . import parameters
from .behavior import Behavior
from .locomotion.path_following import PathFollowing
from .parameters import Parameter
from .social.turn_taking import TurnTaking, WaitingItsTurn, at_work_near
from .trajectory_execution import TrajectoryExecution

T = TypeVar("T")

_MOST_STANCES, _MOST_FOR_BOTH = 4, 10


class Approach(TrajectoryExecution):
    walk = Parameter(parameters.flag, "false to stay on the spot. By default it walks there if it has to.")

    _stance: StanceOption | None = None  # the one that it has gone to
    _rehearsed: object = None  # what the attempt returned for that one
    _moves = 0
    _has_waited = False

    def from_somewhere(
        self, arms: list[Arm], point: np.ndarray, attempt: Callable[[list[Arm]], T], target: Thing | None = None
    ) -> T | None:
        """What `attempt` returns, if it works from where the feet are. Otherwise None: the body is on its way to
        a stance from which it worked when planned, and `start` will be called again there.

        `attempt` plans and must change nothing. `target` is the thing at the point, if there is one.
        """
        actor = self.actor
        if _on_the_move(actor):
            self.first(self.spawn(_UntilStanding))
            return None
        if self._stance is None and not self._has_waited and (rivals := at_work_near(actor, point)):
            waiting, self._has_waited = self.spawn(WaitingItsTurn), True
            waiting.turn = TurnTaking(actor, rivals, point)
            self.first(waiting)
            return None
        self._has_waited = False
        done = self._from_somewhere(arms, point, attempt, target)
        place = place_of(actor.spot) if self._stance is None else self._stance.place
        actor.workspace = np.array([[place[0], point[1], place[1]], point])
        return done

    def _from_somewhere(
        self, arms: list[Arm], point: np.ndarray, attempt: Callable[[list[Arm]], T], target: Thing | None
    ) -> T | None:
        actor = self.actor
        if (stance := self._stance) is not None:
            self._stance = None
            try:
                with actor.imagining(actor.spot, stance.sink):
                    return attempt([stance.arm])
            except Failure:
                if self._moves > 1:
                    raise
        if not actor.can_move or any(arm.is_busy for arm in actor.arms.values() if arm not in arms):
            return attempt(arms)

        reasons: list[Failure] = []
        easy = any(strain(arm, point)[0] < EASY for arm in arms) and actor.faces(point)
        if easy and (done := _tried(attempt, arms, reasons)):
            return done[0]
        if easy and any(
            not arm.is_in and arm.grip is None and arm.grasp is None for arm in actor.arms.values() if arm not in arms
        ):
            raise reasons[0]  # the other hand has been put somewhere, and a step would undo that
        found = stance_options(arms, point, target, self.walk is not False)
        here, pose = place_of(actor.spot), carrying_pose(actor)
        both = arms[0].bears or arms[0].astride is not None
        elsewhere = (
            s for s in found if not (easy and np.allclose(s.place, here) and np.allclose(s.sink, actor.footing.sink))
        )
        for stance in islice(elsewhere, _MOST_FOR_BOTH if both else _MOST_STANCES - 2 * easy):
            if reasons and not actor.search_budget.allows():
                break
            stays = np.allclose(stance.place, here)
            ready = stays and (np.allclose(stance.sink, actor.footing.sink) or actor.is_upright)
            spot = actor.spot if stays else spots_at(stance.place, actor.spot[1, 3])
            with actor.imagining(spot, stance.sink, None if ready else pose):
                done = _tried(attempt, [stance.arm], reasons)
            if done and ready:
                return done[0]
            if done:
                going = self.spawn(PathFollowing)
                going.place = None if stays else stance.place
                self._stance, self._rehearsed, self._moves = stance, done[0], self._moves + 1
                self.first(going)
                return None
        if not easy and (done := _tried(attempt, arms, reasons)):
            return done[0]
        raise reasons[0]


def _tried(attempt: Callable[[list[Arm]], T], arms: list[Arm], reasons: list[Failure]) -> tuple[T] | None:
    try:
        return (attempt(arms),)
    except Hopeless:
        raise
    except Failure as failure:
        reasons.append(failure)
        return None


class _UntilStanding(Behavior):
    def start(self) -> None:
        pass

    def update(self, dt: float) -> bool:
        return not _on_the_move(self.actor)


def _on_the_move(actor: Actor) -> bool:
    return actor.is_shifting or any(isinstance(behavior, PathFollowing) for behavior in actor.under_way)
