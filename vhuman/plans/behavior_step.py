"""The step that runs one behavior, and answers for what the host does to its targets meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ..actor.actor import Actor
from ..actor.events import Collision, Failure, Hopeless, Obstructed
from ..behaviors.behavior import Behavior
from ..behaviors.social.turn_taking import TurnTaking, ask_for_room, busy_hindrances
from ..support.errors import InputError
from ..support.jobs import watches
from ..world.objects import Thing
from .steps import Row, State, Step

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
        self._make, self._stage, self._wait = make, self.behavior.actor.stage, self.behavior.begin or 0.0
        self._spent, self._restarts, self._since = False, 0, 0.0
        self._replans = self._turns = 0
        self._turn: TurnTaking | None = None
        self._watched: Thing | Actor | None = None

    @property
    def is_brief(self) -> bool:
        inner = [] if self.behavior.inner is None else self.behavior.inner.leaves()
        parts: list[Behavior | BehaviorStep] = [
            *self._chain(),
            *(step for step in inner if isinstance(step, BehaviorStep)),
        ]
        return self.started and any(part.is_brief for part in parts)

    def current(self) -> Iterable[Step]:
        return ()

    def prepare(self) -> None:
        if self.started or self._wait > 1e-9 or self._target_moves() or self._gives_way():
            return
        if self._spent or self._gone() is not None:
            self._renew()
        self.started, self._spent, self._since = True, True, self._stage.time
        self.behavior.actor.body.hindrances.clear()
        self._mind(BehaviorStep._start, None)

    def feel(self, collision: Collision) -> None:
        if self.started and self.behavior.actor.name == collision.character:
            self._mind(BehaviorStep._feel, collision)

    def update(self, dt: float) -> bool:
        self._wait -= dt
        return self.started and bool(self._mind(BehaviorStep._tick, dt))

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
            for level, behavior in enumerate(self._chain()[1:], depth + 1):
                yield Row(level, type(behavior).__name__.lstrip("_"), state)
            if self.behavior.inner is not None:
                yield from self.behavior.inner.outline(depth + 1)

    def _start(self, _: None) -> None:
        self.behavior.start()

    def _feel(self, collision: Collision) -> None:
        self.behavior.feel(collision)

    def _tick(self, dt: float) -> bool:
        if self._stage.changes.latest >= self._since:
            self._check(thinking=False)
        return self.behavior.tick(dt)

    def _mind(self, work: Callable[[BehaviorStep, T], bool | None], argument: T) -> bool | None:
        (checks := watches()).append(self._check)
        self.behavior.actor.search_budget.spent = 0.0
        try:
            try:
                return work(self, argument)
            finally:
                checks.pop()
        except _Moved as moved:
            if moved.leaf is not self:
                raise
            self.stop()
            self._restarts, self._watched, self._since = self._restarts + 1, moved.target, self._stage.time
            if self._restarts > _MOST_RESTARTS:
                raise Failure(f"{moved.target.name} keeps getting away") from None
            return False
        except _Gone as gone:
            raise Failure(f"{gone.args[0]} is gone") from None
        except Failure as failure:
            if not self._will_try_again(failure):
                raise
            return False

    def _will_try_again(self, failure: Failure) -> bool:
        """After the monitor has stopped it, or once somebody who is in its way has moved on."""
        behavior = self.behavior
        if not behavior.replans or isinstance(failure, Hopeless):
            return False
        if self._turns < _MOST_TURNS and (rivals := busy_hindrances(behavior.actor) or ask_for_room(behavior.actor)):
            self._turns, self._turn = self._turns + 1, TurnTaking(behavior.actor, rivals)
        elif isinstance(failure, Obstructed) and self._replans < _MOST_REPLANS:
            self._replans += 1
        else:
            return False
        self.stop()
        self._wait = _STILL
        return True

    def _gives_way(self) -> bool:
        if self._turn is not None and self._turn.is_over():
            self._turn = None
        return self._turn is not None

    def _check(self, thinking: bool = True) -> None:
        changes, behavior, since = self._stage.changes, self.behavior, self._since
        if changes.latest < since:
            return
        if (gone := self._gone()) is not None:
            raise _Gone(gone.name)
        if not behavior.follows or thinking or behavior.prelude is not None:
            times = changes.jumped if behavior.follows else changes.moved
            for target in behavior.arguments.values():
                if isinstance(target, Thing | Actor) and times.get(target, since) > since:
                    raise _Moved(self, target)
        if behavior.follows:
            self._since = self._stage.time

    def _target_moves(self) -> bool:
        if (target := self._watched) is None:
            return False
        changes, now = self._stage.changes, self._stage.time
        if now - (changes.jumped if self.behavior.follows else changes.moved).get(target, 0.0) >= _STILL:
            self._watched = None
        elif now - self._since > _LONGEST_WATCH:
            raise Failure(f"{target.name} does not come to rest")
        return self._watched is not None

    def _renew(self) -> None:
        """Another of the same name will do for a target that is gone."""
        gone, later = self._gone(), self.behavior.later
        try:
            self.behavior = self._make()
        except InputError as error:
            raise Failure(str(error) if gone is None else f"{gone.name} is gone") from None
        self.behavior.later = later
        if (gone := self._gone()) is not None:
            raise Failure(f"{gone.name} is gone")

    def _gone(self) -> Thing | Actor | None:
        """Of all the things and actors that the behavior was given or has come to refer to."""
        gone = self._stage.changes.gone
        values = (value for behavior in self._chain() for value in behavior.targets())
        return next((v for v in values if isinstance(v, Thing | Actor) and v in gone), None) if gone else None

    def _chain(self) -> list[Behavior]:
        chain = [self.behavior]
        while chain[-1].prelude is not None:
            chain.append(chain[-1].prelude)
        return chain
