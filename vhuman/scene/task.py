"""One run of a plan, and the events that the host is told of."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Protocol

import numpy as np

from ..actor.actor import Actor, Simulation
from ..actor.events import Collision
from ..actor.steps import Sequence, Step
from ..behaviors.behavior import Notes
from ..plans.database import PlanDatabase
from ..plans.plan import Plan
from ..plans.variables import Variables
from ..support.failure import Code, Failure
from ..support.xml import Value
from .arguments import number
from .events import ENDINGS, EventBus, Listeners
from .grasp import Grasp

LONGEST_WAIT = 3600.0  # seconds

Collisions = Mapping[str, list[Collision]]  # by their characters' names


class Status(str, Enum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    HALTED = "halted"

    def __str__(self) -> str:
        return str(self.value)


_ENDING = dict(zip((Status.SUCCEEDED, Status.FAILED, Status.HALTED), ENDINGS, strict=True))


@dataclass(frozen=True, eq=False)
class Event:
    """Something that has happened. What does not apply to its kind is None."""

    kind: str
    time: float
    character: str | None  # None for the host's own signal
    task: Task | None = None
    hand: str | None = None
    object: str | None = None
    sensor: str | None = None
    point: np.ndarray | None = None  # of a contact, in the world
    signal: str | None = None


Callback = Callable[[Event], object]


@dataclass(frozen=True, eq=False)
class TaskRequest:
    """What a task was asked to do."""

    plan: Plan
    given: Variables
    where: str
    source: tuple[Value, ...] | None = None  # the plan's name and the arguments, as they were given


class TaskLoop(Protocol):
    """What tasks and their queues need of the loop that steps them."""

    simulation: Simulation
    plans: PlanDatabase
    tasks: dict[Task, None]
    event_bus: EventBus[Event]

    def tick_alone(self) -> None: ...


class _Queue(Protocol):
    actor: Actor
    loop: TaskLoop

    def stop(self, task: Task, status: Status, reason: str, recover: bool = False) -> None: ...
    def restart(self, task: Task, order: TaskRequest) -> None: ...


class Task:
    """A plan that a character is carrying out, or will. Get one from `Character.run`."""

    def __init__(
        self, plan: str, task_queue: _Queue, step: Step, notes: Notes, order: TaskRequest | None = None
    ) -> None:
        self.plan, self.character = plan, task_queue.actor.name
        self.status = Status.QUEUED
        self.reason: str | None = None  # why it failed or was halted
        self.code: Code | None = None  # the kind of its failure
        self.started: float | None = None  # in the scene's time
        self.ended: float | None = None
        self._task_queue, self._step, self._notes, self._order = task_queue, step, notes, order
        self.loop = False  # its game clip is to close on itself
        self._name: str | None = None
        self._grasps: list[Grasp] = []
        self._listeners = Listeners[Event]()
        self._interrupts, notes.cast[self.character] = False, None

    def __repr__(self) -> str:
        return f"<Task {self.plan} of {self.character}: {self.status}{f' ({self.reason})' if self.reason else ''}>"

    def __await__(self) -> Generator[Any, None, Task]:
        """Something else must step the scene meanwhile. Cancelling the wait cancels the task, as asyncio's own do."""
        import asyncio

        loop, over = asyncio.get_running_loop(), asyncio.Event()
        removers = [self.on(kind, lambda _: loop.call_soon_threadsafe(over.set)) for kind in ENDINGS]
        try:
            yield from over.wait().__await__()
        except asyncio.CancelledError:
            self.cancel()
            raise
        finally:
            for remove in removers:
                remove()
        return self

    @property
    def name(self) -> str | None:
        """Of the game clip that it is to become. A named task does not blend with its neighbours."""
        return self._name

    @name.setter
    def name(self, name: str | None) -> None:
        self._name, self._notes.is_exported = name and str(name), bool(name)

    @property
    def done(self) -> bool:
        return self.status not in (Status.QUEUED, Status.RUNNING)

    @property
    def grasps(self) -> list[Grasp]:
        self._grasps += [Grasp(grasp) for grasp in self._notes.grasps[len(self._grasps) :]]
        return list(self._grasps)

    @property
    def grasp(self) -> Grasp | None:
        """The latest grasp."""
        return self.grasps[-1] if self._notes.grasps else None

    def on(self, kind: str, callback: Callback) -> Callable[[], None]:
        """As `Scene.on`, for this task's events. Of an end that has already come, it tells at once."""
        remove = self._listeners.add(kind, callback)
        if _ENDING.get(self.status) == kind:
            remove()
            callback(self._ending())
        return remove

    def wait(self, seconds: float = LONGEST_WAIT) -> Task:
        """Step the scene until this is done, or for that long at most."""
        loop = self._task_queue.loop
        end = loop.simulation.time + number("seconds", seconds, 0, LONGEST_WAIT) - 1e-9
        while not self.done and loop.simulation.time < end:
            loop.tick_alone()
        return self

    def halt(self) -> None:
        """Stop it. The body slows to rest where it is, and keeps what it holds."""
        self._task_queue.stop(self, Status.HALTED, "halted")

    def cancel(self) -> None:
        """Halt it. Unless another task follows, the body then goes back to standing relaxed, with what it holds."""
        self._task_queue.stop(self, Status.HALTED, "cancelled", recover=True)

    def _fail(self, reason: str) -> None:
        self.code = Code.TIMEOUT
        self._task_queue.stop(self, Status.FAILED, reason)

    def _end(self, status: Status, reason: str | None) -> None:
        step, self._step = self._step, Sequence(())  # the host may keep a task for long
        self.status, self.reason = status, reason
        self._task_queue.loop.tasks.pop(self, None)
        if self.started is not None:
            self._task_queue.actor.mishap = None
        self.ended = None if self.started is None else self._task_queue.actor.simulation.time
        if status is not Status.SUCCEEDED:
            step.stop()
        if self._order is not None:
            self._task_queue.loop.event_bus.tell(self._ending(), self._listeners)

    def _ending(self) -> Event:
        time = self._task_queue.actor.simulation.time if self.ended is None else self.ended
        return Event(_ENDING[self.status], time, self.character, self)

    def _update(self, dt: float, collisions: Collisions) -> None:
        self.status = Status.RUNNING
        self.started = self._task_queue.actor.simulation.time if self.started is None else self.started
        try:
            for name in tuple(self._notes.cast) if collisions else ():
                for collision in collisions.get(name, ()):
                    self._step.feel(collision)
            self._step.prepare()
            if dt and self._step.update(dt):
                self._end(Status.SUCCEEDED, None)
        except Failure as failure:
            self.code = failure.code
            self._end(Status.FAILED, str(failure))
        except Exception as error:  # most likely from a user's own behavior. The scene can go on without this task
            self.code = Code.OTHER
            self._end(Status.FAILED, f"it raised {error!r}")
            raise
