"""The step that runs one behavior, and answers for what the host does to its targets meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from ..actor.actor import Actor
from ..actor.events import Collision
from ..actor.steps import NOW, Progress, Row, State, Step
from ..actor.turn_taking import TurnTaking, busy_hindrances, idle_hindrances
from ..behaviors.behavior import Behavior, Notes
from ..behaviors.hand.rest import Rest
from ..behaviors.tools.operate import Operate
from ..motion.doors import door_in_the_way
from ..support.errors import InputError
from ..support.failure import Code, Failure
from ..support.jobs import watches
from ..world.objects import Link, Thing

_STILL = 0.3  # seconds for which a target must be left alone before the behavior starts again
_LONGEST_WATCH = 8.0
_MOST_RESTARTS, _MOST_REPLANS, _MOST_TURNS = 6, 3, 6

T = TypeVar("T")


class _Moved(Exception):
    """No `Failure`, which a search would take for one more way that does not work."""

    def __init__(self, leaf: BehaviorStep, target: Thing | Actor) -> None:
        self.leaf, self.target = leaf, target


class _Gone(Exception):
    """The same."""


class BehaviorStep(Step):
    def __init__(self, make: Callable[[], Behavior], label: str) -> None:
        """`make` gives a fresh behavior each time, with its names looked up anew."""
        self.behavior, self.label, self.started = make(), label, False
        self._make, self._simulation, self._wait = make, self.behavior.actor.simulation, self.behavior.begin or 0.0
        self._spent, self._restarts, self._since = False, 0, 0.0
        self._replans = self._turns = 0
        self._turn: TurnTaking | None = None
        self._doors: list[Link] = []  # that it has had opened
        self._watched: Thing | Actor | None = None

    def running(self) -> Iterator[Step]:
        """Its behavior is no step of the plan, so `current` does not give it."""
        yield self
        yield from self.behavior.running() if self.started else ()

    def first(self) -> Step:
        return self if self._spent or self._wait > 0 else self.behavior

    def after(self) -> Iterator[Step]:
        return iter(())

    def progress(self) -> Progress:
        return self.behavior.progress()

    def resume(self, progress: Progress) -> None:
        self.behavior.resume(progress)

    def prepare(self) -> None:
        if self.started or self._wait > 1e-9 or self._target_moves() or self._gives_way():
            return
        if self._spent or self._gone() is not None:
            self._renew()
        self.started, self._spent, self._since = True, True, self._simulation.time
        self.behavior.actor.context.hindrances.clear()
        self.behavior.is_last, self.behavior.actor.unreached = True, None
        self._mind(BehaviorStep._start, None)

    def feel(self, collision: Collision) -> None:
        if self.started and self.behavior.actor.name == collision.character:
            self._mind(BehaviorStep._feel, collision)

    def update(self, dt: float) -> bool:
        self._wait -= dt
        return self.started and bool(self._mind(BehaviorStep._tick, dt))

    def wakes_at(self, actor: object) -> float:
        return self.behavior.wakes_at(actor) if self.started else NOW

    def stop(self) -> None:
        if self._turn is not None and not self.started:
            self._turn, self.behavior.actor.is_waiting = None, False
        if self.started:
            self.started = False
            self.behavior.stop()

    suspend = stop

    def outline(self, depth: int = 0, state: State = "running") -> Iterator[Row]:
        yield Row(depth, self.label, state)
        if state == "running":
            for step in self.behavior.current():
                yield from step.outline(depth + 1)

    def _start(self, _: None) -> None:
        self.behavior.prepare()

    def _feel(self, collision: Collision) -> None:
        self.behavior.feel(collision)

    def _tick(self, dt: float) -> bool:
        if self._simulation.changes.latest >= self._since:
            self._check(thinking=False)
        return self.behavior.update(dt)

    def _mind(self, work: Callable[[BehaviorStep, T], bool | None], argument: T) -> bool | None:
        (checks := watches()).append(self._check)
        self.behavior.actor.context.budget.spent = 0.0
        try:
            try:
                return work(self, argument)
            finally:
                checks.pop()
        except _Moved as moved:
            if moved.leaf is not self:
                raise
            self.stop()
            self._restarts, self._watched, self._since = self._restarts + 1, moved.target, self._simulation.time
            if self._restarts > _MOST_RESTARTS:
                raise Failure(f"{moved.target.name} keeps getting away", Code.TARGET_MOVED) from None
            return False
        except _Gone as gone:
            raise Failure(f"{gone.args[0]} is gone", Code.TARGET_GONE) from None
        except Failure as failure:
            if not self._will_try_again(failure):
                raise
            return False

    def _will_try_again(self, failure: Failure) -> bool:
        """After the monitor has stopped it, or once a door or somebody who is in its way has been moved."""
        behavior = self.behavior
        if not behavior.replans or failure.code.is_hopeless:
            return False
        if self._opens_a_door():
            pass
        elif self._turns < _MOST_TURNS and (rivals := busy_hindrances(behavior.actor) or _ask_for_room(behavior.actor)):
            self._turns, self._turn = self._turns + 1, TurnTaking(behavior.actor, rivals)
        elif failure.code is Code.COLLISION and self._replans < _MOST_REPLANS:
            self._replans += 1
        else:
            return False
        self.stop()
        self._wait = _STILL
        return True

    def _opens_a_door(self) -> bool:
        """Have the character do that first, if one has kept it from where it was to go."""
        actor = self.behavior.actor
        if actor.unreached is None or actor.preempting is not None:
            return False
        if (leaf := door_in_the_way(actor.state(), actor.unreached, self._doors)) is None or leaf.link is None:
            return False
        self._doors.append(leaf.link)
        actor.preempting = Operate(actor, {}, Notes(), self.behavior.where, object=leaf)
        return True

    def _gives_way(self) -> bool:
        if self._turn is not None and self._turn.update(0.0):
            self._turn = None
        return self._turn is not None

    def _check(self, thinking: bool = True) -> None:
        changes, behavior, since = self._simulation.changes, self.behavior, self._since
        if changes.latest < since:
            return
        if (gone := self._gone()) is not None:
            raise _Gone(gone.name)
        if not behavior.follows or thinking or behavior.is_approaching:
            times = changes.jumped if behavior.follows else changes.moved
            for target in behavior.arguments.values():
                if isinstance(target, Thing | Actor) and times.get(target, since) > since:
                    raise _Moved(self, target)
        if behavior.follows:
            self._since = self._simulation.time

    def _target_moves(self) -> bool:
        if (target := self._watched) is None:
            return False
        changes, now = self._simulation.changes, self._simulation.time
        if now - (changes.jumped if self.behavior.follows else changes.moved).get(target, 0.0) >= _STILL:
            self._watched = None
        elif now - self._since > _LONGEST_WATCH:
            raise Failure(f"{target.name} does not come to rest", Code.TARGET_MOVED)
        return self._watched is not None

    def _renew(self) -> None:
        """Another of the same name will do for a target that is gone."""
        gone, later = self._gone(), self.behavior.later
        try:
            self.behavior = self._make()
        except InputError as error:
            if gone is None:
                raise Failure(error, Code.INVALID) from None
            raise Failure(f"{gone.name} is gone", Code.TARGET_GONE) from None
        self.behavior.later = later
        if (gone := self._gone()) is not None:
            raise Failure(f"{gone.name} is gone", Code.TARGET_GONE)

    def _gone(self) -> Thing | Actor | None:
        """Of all the things and actors that the behavior was given or has come to refer to."""
        gone = self._simulation.changes.gone
        if not gone:
            return None
        behaviors = (step for step in self.behavior.running() if isinstance(step, Behavior))
        values = (value for behavior in behaviors for value in (*behavior.arguments.values(), *behavior.needs))
        return next((value for value in values if isinstance(value, Thing | Actor) and value in gone), None)


def _ask_for_room(actor: Actor) -> list[Actor]:
    """Have the idle whom its planners have met, and who have an arm out, put it to rest. Returns those who can."""
    asked = [other for other in idle_hindrances(actor) if not all(arm.is_in for arm in other.arms.values())]
    for other in asked:
        with suppress(Failure):
            (resting := Rest(other, {}, Notes(), "", both=True)).prepare()
            other.preempting = other.preempting or resting  # planning may have taken some ticks
            if other.preempting is not resting:
                resting.stop()
    return [other for other in asked if other.preempting is not None]
