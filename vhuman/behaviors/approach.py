"""Doing something with a hand from wherever it can be done: from here, from a crouch, or after a walk."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import suppress
from typing import TypeVar, cast

import numpy as np

from ..actor.generator_step import GeneratorStep, Script, Subtask
from ..actor.steps import Step, Until
from ..actor.turn_taking import TurnTaking, at_work_near
from ..animation.locomotion.footing import place_of
from ..motion.actor_state import ActorState, ArmState
from ..motion.lookahead import SpeculativePlan
from ..motion.overlap import EARLIEST, arrival
from ..motion.path_planner import PathPlanner
from ..motion.retreat import carrying_pose
from ..motion.stance_planner import Attempt, plan_from_a_stance
from ..motion.stance_selection import StanceOption
from ..motion.terrain_planner import TerrainPlanner
from ..support.failure import Failure
from ..world.objects import Thing
from . import parameters
from .hand_behavior import ArmBehavior
from .locomotion.path_following import PathFollowing
from .parameters import Parameter

T = TypeVar("T")

SEVERAL_MOVEMENTS = "is several movements. Give a tempo in place of the end."


class Approaching(ArmBehavior):
    """A behavior that may walk or crouch first."""

    walk = Parameter(parameters.flag, "false to stay on the spot. By default it walks there if it has to.")

    @property
    def is_approaching(self) -> bool:
        return any(isinstance(step, GeneratorStep) for step in self.current())

    def starts_on_foot(self) -> bool:
        return self.is_far(self.arguments.get("object"))

    def approach(
        self, sides: str, point: np.ndarray, attempt: Attempt[T], target: Thing | None = None
    ) -> Generator[Step, None, T]:
        """Go to where `attempt` works with one of those hands, and return its plan."""
        approach = Approach(self)
        return until_planned(lambda: approach.plan(approach.arms(sides), point, attempt, target))


def until_planned(plan: Callable[[], T | Step]) -> Generator[Step, None, T]:
    """Run the steps that `plan` asks for first, until it gives something else."""
    while isinstance(found := plan(), Step):
        yield found
    return found


class Approach:
    """One behavior's search for a stance, over the waits and walks that it takes."""

    def __init__(self, behavior: Approaching) -> None:
        self.stance: StanceOption | None = None  # the one that it has gone to
        self.rehearsed: object = None  # what the attempt returned for that one
        self.moves, self._behavior, self._has_waited = 0, behavior, False
        self._going: PathFollowing | None = None
        self._has_climbed = False
        self._speculative: SpeculativePlan | None = None
        self._has_recalled = False

    def body(self) -> ActorState:
        """The state to plan from: as it is, or as it will arrive if it is in its last stride to a stance."""
        actor, walking = self._behavior.actor, self._going and self._going.walking
        self._behavior.arriving = walking if walking and walking is actor.walking and not walking.halted else None
        body = actor.state() if self._behavior.arriving is None else arrival(actor.state(), self._behavior.arriving)
        if not (self._has_recalled or self._is_on_the_move()):
            self._has_recalled = True
            self._recall(body)
        return body

    def _recall(self, body: ActorState) -> None:
        """Take up what has been planned ahead for this behavior, and call off any planning that is still under way."""
        actor = self._behavior.actor
        if (speculative := actor.speculative_plan) is not None and speculative.purpose == self._behavior.identity:
            actor.speculative_plan = None
            if speculative.holds_for(body):
                self._speculative, self.rehearsed = (
                    speculative,
                    speculative.plan if speculative.stance is None else None,
                )
        if self._behavior.plans_ahead:
            actor.simulation.lookahead.pop(actor, None)

    def arms(self, sides: str) -> list[ArmState]:
        body = self.body()
        return [body.arms[side] for side in sides]

    def plan(self, arms: list[ArmState], point: np.ndarray, attempt: Attempt[T], target: Thing | None) -> T | Step:
        """What `attempt` returns, if it works from where the feet are. Otherwise a step to run before asking again."""
        actor, stance = self._behavior.actor, self.stance
        if self._behavior.arriving is None and self._is_on_the_move():
            return Subtask("Stopping", _run(Until(lambda: not self._is_on_the_move())))
        if stance is None and not self._has_waited and (rivals := at_work_near(actor, point)):
            self._has_waited = True
            return Subtask("WaitingItsTurn", _run(TurnTaking(actor, rivals, point)))
        self._has_waited = False
        try:
            found, self.stance = self._search(arms, point, attempt, target)
        except Failure as failure:
            if actor.clip is not None and actor.clip.finished and self._behavior.walk is not False and not actor.seat:
                return self._behavior.spawn(PathFollowing)  # out of the pose that the clip has left it in
            if (
                actor.seat
                and actor.may_leave_seat
                and self._behavior.walk is not False
                and not failure.code.is_hopeless
            ):
                return self._behavior.spawn(PathFollowing)
            if failure.code.is_hopeless or (climb := self._to_another_floor(arms[0].actor, point)) is None:
                actor.unreached = point[::2] if actor.can_move and self._behavior.walk is not False else None
                raise
            return climb
        here = place_of(arms[0].actor.root_transform)
        place = here if self.stance is None else self.stance.place
        actor.workspace = np.array([[place[0], point[1], place[1]], point])
        if self.stance is None:
            return found
        self.rehearsed, self.moves = found, self.moves + 1
        actor.chosen_place = actor.chosen_place if np.allclose(place, here) else place[:2]
        early = EARLIEST * (self._behavior.end is None)
        self._going = self._behavior.spawn(
            PathFollowing, place=None if np.allclose(place, here) else place, early=early, rehearsed=self.stance.walking
        )
        return self._going

    def _to_another_floor(self, body: ActorState, point: np.ndarray) -> Step | None:
        """A walk over uneven ground to near the point, if there is such a way. It is tried once."""
        if self._has_climbed or not body.can_move or self._behavior.walk is False:
            return None
        self._has_climbed, upright = True, body.standing_at(body.root_transform, np.zeros(3), carrying_pose(body))
        found = TerrainPlanner(PathPlanner(upright, point[::2])).place_near(point)
        return found and self._behavior.spawn(PathFollowing, place=found[0], floor=found[1])

    def _search(
        self, arms: list[ArmState], point: np.ndarray, attempt: Attempt[T], target: Thing | None
    ) -> tuple[T, StanceOption | None]:
        body, stance, self.stance = arms[0].actor, self.stance, None
        if stance is not None:
            try:
                return attempt([body.standing_at(body.root_transform, stance.pelvis_offset).arms[stance.side]]), None
            except Failure:
                if self.moves > 1:
                    raise
        speculative, self._speculative = self._speculative, None
        if speculative and (stance := speculative.stance_for(body, "".join(arm.side for arm in arms), point)):
            return cast(T, speculative.plan), stance
        return plan_from_a_stance(arms, point, attempt, target, self._behavior.walk is not False)

    def _is_on_the_move(self) -> bool:
        actor = self._behavior.actor
        return actor.is_shifting or any(isinstance(step, PathFollowing) for step in actor.running)


class _Planned(Exception):
    """No `Failure`, after which a behavior would try something else."""


class DryRun(Approach):
    """Within its block, the first search for a stance is kept as the actor's speculative plan, and ends the block."""

    def __enter__(self) -> DryRun:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is not None and issubclass(kind, _Planned | Failure)

    def plan(self, arms: list[ArmState], point: np.ndarray, attempt: Attempt[T], target: Thing | None) -> T | Step:
        behavior = self._behavior
        with suppress(Failure):
            found = plan_from_a_stance(arms, point, attempt, target, behavior.walk is not False)
            behavior.actor.speculative_plan = SpeculativePlan(behavior.identity, arms[0].actor, point, target, *found)
        raise _Planned


def _run(step: Step) -> Script:
    yield step
