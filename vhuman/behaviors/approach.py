"""Doing something with a hand from wherever it can be done: from here, from a crouch, or after a walk."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from ..actor.generator_step import GeneratorStep, Script, Subtask
from ..actor.steps import Step, Until
from ..actor.turn_taking import TurnTaking, at_work_near
from ..animation.locomotion.footing import place_of
from ..motion.actor_state import ArmState
from ..motion.stance_planner import Attempt, plan_from_a_stance
from ..motion.stance_selection import StanceOption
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

    def approach(
        self, sides: str, point: np.ndarray, attempt: Attempt[T], target: Thing | None = None
    ) -> Generator[Step, None, T]:
        """Go to where `attempt` works with one of those hands, and return its plan."""
        approach = Approach(self)
        return until_planned(lambda: approach.plan(self.actor.arm_states(sides), point, attempt, target))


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

    def plan(self, arms: list[ArmState], point: np.ndarray, attempt: Attempt[T], target: Thing | None) -> T | Step:
        """What `attempt` returns, if it works from where the feet are. Otherwise a step to run before asking again."""
        actor, stance = self._behavior.actor, self.stance
        if self._is_on_the_move():
            return Subtask("Stopping", _run(Until(lambda: not self._is_on_the_move())))
        if stance is None and not self._has_waited and (rivals := at_work_near(actor, point)):
            self._has_waited = True
            return Subtask("WaitingItsTurn", _run(TurnTaking(actor, rivals, point)))
        self._has_waited = False
        found, self.stance = self._search(arms, point, attempt, target)
        place = place_of(actor.root_transform) if self.stance is None else self.stance.place
        actor.workspace = np.array([[place[0], point[1], place[1]], point])
        if self.stance is None:
            return found
        self.rehearsed, self.moves = found, self.moves + 1
        return self._behavior.spawn(
            PathFollowing, place=None if np.allclose(place, place_of(actor.root_transform)) else place
        )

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
        return plan_from_a_stance(arms, point, attempt, target, self._behavior.walk is not False)

    def _is_on_the_move(self) -> bool:
        actor = self._behavior.actor
        return actor.is_shifting or any(isinstance(step, PathFollowing) for step in actor.running)


def _run(step: Step) -> Script:
    yield step
