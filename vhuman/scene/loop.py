"""The one fixed-step loop that serves a game, the window and a bake."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Iterator

from ..actor.actor import Actor, Simulation
from ..actor.arm import Arm
from ..actor.collision_response import take_back
from ..actor.events import Collision
from ..actor.steps import NOW, TICK
from ..plans.database import PlanDatabase
from ..support.errors import InputError, log
from ..world.objects import Thing
from .depenetration import make_room
from .events import EventBus
from .scheduler import Scheduler
from .task import Event, Task
from .task_queue import TaskQueue

_PATIENCE = 30  # ticks for which everybody must have waited before it is taken to be for ever


class Loop:
    def __init__(self, simulation: Simulation, plans: PlanDatabase) -> None:
        self.simulation, self.plans, self.event_bus = simulation, plans, EventBus[Event]()
        self.task_queues: dict[Actor, TaskQueue] = {}
        self.tasks: dict[Task, None] = {}  # those that are not done, in the order in which they were given
        self.unplaced: deque[Thing] = deque()  # those that may have to fall
        self.fresh: list[Collision] = []  # the last tick's
        self.observers: list[Callable[[], None]] = []  # called after each tick, before the host's callbacks
        self._ticks = self._blocked = 0
        self.scheduler = Scheduler(simulation.lookahead)
        self._held: dict[Arm, Thing] = {}

    @property
    def awake(self) -> list[TaskQueue]:
        return [self.task_queues[actor] for actor in self.simulation.crowd.awake]

    @property
    def is_busy(self) -> bool:
        return any(task_queue.is_busy or task_queue.actor.preempting for task_queue in self.awake)

    def start_at(self, time: float) -> None:
        self._ticks = round(time / TICK)
        self.simulation.time = self._ticks * TICK

    def tick(self, is_live: bool = False) -> None:
        """A tick that `is_live` keeps to the scheduler's budget."""
        if self.event_bus.is_held:
            raise InputError("a scene cannot be stepped from its own callback or behavior. Return first.")
        with self.event_bus.holding():
            self.admit_newcomers()
            crowd, felt = self.simulation.crowd, dict[str, list[Collision]]()
            for collision in self.fresh:
                felt.setdefault(collision.character, []).append(collision)
            self.scheduler.think(self._due(felt), felt, is_live)
            self.simulation.world.moved.clear()
            self.simulation.world.turned.clear()
            crowd.move(TICK)
            self.simulation.world.step(crowd.skin_in, TICK)
            take_back(self.simulation)
            self.fresh = crowd.sense()
            self._ticks += 1
            self.simulation.time = self._ticks * TICK
            self._tell()
            for observer in self.observers:
                observer()
            for task_queue in [self.task_queues[actor] for actor in crowd.awake if actor.alarm == NOW]:
                if not task_queue.is_busy and not task_queue.is_thinking and task_queue.actor.is_still:
                    task_queue.latest = None
                    crowd.let_sleep(task_queue.actor)

    def tick_alone(self) -> None:
        """With no host to step in. Tasks that all wait for one another then fail."""
        self.tick()
        world, busy = self.simulation.world, [task_queue.current for task_queue in self.awake if task_queue.is_busy]
        waits = {task: wait for task in busy if task is not None and (wait := task._step.blocked()) is not None}
        self._blocked = self._blocked + 1 if busy and len(waits) == len(busy) and world.at_rest else 0
        if self._blocked > _PATIENCE and (not world.drives or all(wait.is_signal for wait in waits.values())):
            for task, wait in waits.items():
                task._fail(f"it awaits {wait.description}, and nobody is left to bring that about")

    def admit_newcomers(self) -> None:
        self.make_room()
        while self.unplaced:
            if (
                thing := self.unplaced.popleft()
            ) not in self.simulation.changes.gone and self.simulation.world.is_left_alone(thing):
                self.simulation.world.let_go(thing)

    def make_room(self, where: object = None) -> None:
        """For what has been added or put somewhere, if it is inside something else."""
        simulation = self.simulation
        if simulation.newcomers or simulation.world.dropped:
            names = [*simulation.newcomers, *(thing.name for thing in simulation.world.dropped)]
            simulation.newcomers, simulation.world.dropped = [], []
            try:
                for warning in make_room(simulation, self.task_queues, names):
                    log.warning(f"{where}: {warning}" if where else warning)
            except InputError as error:
                raise InputError(str(error), where) from None

    def _due(self, felt: Container[str]) -> Iterator[TaskQueue]:
        """Those with anything to do in this tick. One who is in mid-movement has not."""
        now = self.simulation.time
        is_edited = self.simulation.changes.latest > now - 1.5 * TICK
        for actor in self.simulation.crowd.awake:
            if actor.alarm <= now or is_edited or actor.name in felt:
                yield self.task_queues[actor]

    def _tell(self) -> None:
        simulation = self.simulation

        def tell(event: Event) -> None:
            self.event_bus.tell(event, event.task._listeners if event.task else None)

        for c in self.fresh:
            tell(
                Event(
                    "contact",
                    simulation.time,
                    c.character,
                    self._task_of(c.character),
                    c.hand,
                    c.object,
                    c.sensor,
                    c.point,
                )
            )
        laden = (actor for actor in simulation.crowd.awake if actor.body.held)
        held = {arm: arm.grip.thing for actor in laden for arm in actor.arms.values() if arm.grip}
        for kind, these, those in (("release", self._held, held), ("grasp", held, self._held)) * (held != self._held):
            for arm, thing in these.items():
                if those.get(arm) is not thing:
                    tell(
                        Event(
                            kind, simulation.time, arm.actor.name, self._task_of(arm.actor.name), arm.name, thing.name
                        )
                    )
        self._held = held
        for signal, name in simulation.signals.fresh:
            tell(Event("signal", simulation.time, name, self._task_of(name or ""), signal=signal))
        simulation.signals.fresh.clear()

    def _task_of(self, name: str) -> Task | None:
        """The host's, that a character ran in this tick."""
        task = self.task_queues[self.simulation.actors[name]].latest if name in self.simulation.actors else None
        return task if task and task._order else None
