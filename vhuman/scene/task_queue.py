"""One character's tasks: whose turn it is, and the thinking that may take several ticks."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from itertools import chain, islice
from math import inf
from typing import Any

from ..actor.actor import Actor
from ..actor.generator_step import Script, Subtask
from ..actor.steps import NOW, Step
from ..actor.walk_execution import halt_walk
from ..behaviors.behavior import Notes
from ..behaviors.hand.rest import Rest
from ..plans.behavior_step import BehaviorStep
from ..plans.refinement import refine
from ..support.errors import InputError
from ..support.jobs import SlicedJob
from .task import Collisions, Status, Task, TaskLoop, TaskRequest


class TaskQueue:
    def __init__(self, actor: Actor, loop: TaskLoop) -> None:
        self.actor, self.loop = actor, loop
        self.latest: Task | None = None  # the one that ran in the last tick
        self._queue: deque[Task] = deque()
        self._urgent: list[Task] = []  # interruptions that have yet to go to its front
        self._job: SlicedJob | None = None
        self._deferred: list[Callable[[], None]] = []
        self._is_at_work = self._is_preempted = False
        actor.has_task = lambda: self.is_busy

    @property
    def tasks(self) -> list[Task]:
        """The host's, in the order in which they will run."""
        return [task for task in (*self._urgent, *self._queue) if task._order is not None and not task.done]

    @property
    def current(self) -> Task | None:
        return self._queue[0] if self._queue and self._queue[0].status is Status.RUNNING else None

    @property
    def is_thinking(self) -> bool:
        return self._job is not None

    @property
    def seconds_thought(self) -> float:
        return 0.0 if self._job is None else self._job.seconds

    @property
    def awaited(self) -> list[Future[Any]]:
        """The work on other threads without which its thinking cannot go on. An interruption does not wait for it."""
        return [] if self._job is None or self._urgent else [own for own in self._job.awaited if not own.done()]

    @property
    def is_busy(self) -> bool:
        return bool(self._queue or self._urgent)

    def add(self, order: TaskRequest, interrupt: bool = False) -> Task:
        if self.actor in self.actor.simulation.changes.gone:
            raise InputError(f"{self.actor.name} has been removed from the scene. Add a new character.")
        notes = Notes(upcoming=self._upcoming, next_task=self._next_task)
        step = refine(order.plan, order.given, self.actor, self.loop.plans, notes, order.where)
        task = Task(order.plan.name, self, step, notes, order)
        if self._queue and self._queue[0]._order is None:
            self.stop(self._queue[0], Status.HALTED, "no longer needed")
        if self.actor.preempting is not None and self.actor.preempting.is_optional:
            self.excuse()
        if interrupt:
            task._interrupts = True
            self._urgent.insert(0, task)
        else:
            self._queue.append(task)
        self.loop.tasks[task] = None
        self.actor.wake()
        return task

    def stop(self, task: Task, status: Status, reason: str, recover: bool = False) -> None:
        if task.done:
            return
        if self._is_at_work:  # asked by a behavior of its own
            self._deferred.append(partial(self.stop, task, status, reason, recover))
            return
        self.actor.wake()
        with self.loop.event_bus.holding():
            if was_running := task is self.current:
                self._abandon()
            task._end(status, reason)
            self._retire(task)
            if recover and was_running and not self.is_busy:
                self._queue.append(Task("recover", self, Subtask("recover", self._recovery()), Notes()))

    def suspend(self) -> None:
        """Halt the behaviors that run. They start again when the task next has its turn."""
        if self._is_at_work:
            self._deferred.append(self.suspend)
        elif (task := self.current) is not None:
            self._abandon()
            task._step.suspend()
            self.actor.wake()

    def restart(self, task: Task, order: TaskRequest) -> None:
        """From the top, with a new version of its plan."""
        notes = Notes(
            grasps=task._notes.grasps, upcoming=self._upcoming, next_task=self._next_task, is_exported=bool(task.name)
        )
        step = refine(order.plan, order.given, self.actor, self.loop.plans, notes, order.where)
        if task is self.current:
            self._abandon()
        task._step.stop()
        task._step, task._notes, task._order = step, notes, order
        self.actor.wake()

    def begin(self) -> None:
        """Start the first behaviors, with no time passing."""
        if self._job is None and not self._urgent:
            self.think(0.0, {}, None)

    def think(self, dt: float, collisions: Collisions, deadline: float | None) -> None:
        """With a deadline, what is not done by then goes on at the next call."""
        if self._urgent:
            self._take_up_interruptions()
        actor, is_fresh = self.actor, dt > 0 and self._job is None
        if self._job is None and deadline is not None and (self._queue or self.actor.preempting):
            self._job = SlicedJob(partial(self._advance, dt, collisions))
        self._is_at_work, actor.alarm = True, inf
        try:
            if self._job is None:
                self._advance(dt, collisions)
            else:
                self._job.proceed(inf if deadline is None else deadline)
        finally:
            self._is_at_work, was_woken, actor.alarm = False, actor.alarm == NOW, NOW
            if self._job is not None and self._job.dead:
                self._job = None
        if is_fresh and not (was_woken or self._job or self._urgent or actor.preempting) and actor.arbiter.is_passive:
            actor.alarm = NOW if (task := self.current) is None else task._step.wakes_at(actor)
        while self._deferred:
            self._deferred.pop(0)()

    def _upcoming(self) -> Step | None:
        if self._urgent or not self._queue:
            return None
        following = (task._step.first() for task in islice(self._queue, 1, 2) if not (task.name or self._queue[0].name))
        return next(chain(self._queue[0]._step.after(), following), None)

    def _next_task(self) -> Step | None:
        return next((task._step.first() for task in islice(self._queue, 1, 2)), None)

    def _advance(self, dt: float, collisions: Collisions) -> None:
        self._run(dt, collisions)
        if self.actor.walks_for is not None and self.actor.walks_for is not self._upcoming():  # that was called off
            self.actor.walks_for = None
            halt_walk(self.actor)

    def _run(self, dt: float, collisions: Collisions) -> None:
        self.latest, self._is_preempted = None, True
        try:
            if self.actor.step_preempting_behavior(dt):
                return
        finally:
            self._is_preempted = False
        for _ in range(len(self._queue)):
            if not self._queue:
                return
            task = self._queue[0]
            self.latest = self.latest or task
            try:
                task._update(dt, collisions)
            finally:
                if task.done:
                    self._retire(task)
            if not task.done or self._urgent:
                return

    def _retire(self, task: Task) -> None:
        (self._urgent if task in self._urgent else self._queue).remove(task)
        if task.status is Status.FAILED and not task._interrupts:  # those behind it count on its outcome
            while self._queue:
                self._queue.popleft()._end(Status.HALTED, f"not started, because {task.plan} failed")

    def _take_up_interruptions(self) -> None:
        if (task := self.current) is not None:
            if any(step.is_brief for step in task._step.running()):
                return
            self.suspend()
            task.status = Status.QUEUED
        while self._urgent:
            self._queue.appendleft(self._urgent.pop())

    def excuse(self) -> None:
        """From what it is doing for another character."""
        if (preempting := self.actor.preempting) is not None and not self._is_at_work:
            self._abandon(of_preempting=True)
            self.actor.preempting = None
            preempting.stop()

    def _abandon(self, of_preempting: bool = False) -> None:
        if self._job is not None and self._is_preempted == of_preempting:
            self._job.abandon()
            self._job = None

    def _recovery(self) -> Script:
        actor = self.actor
        while actor.is_shifting or any(arm.is_busy for arm in actor.arms.values()):
            yield None
        yield BehaviorStep(lambda: Rest(actor, {}, Notes(), "", both=True), "Rest")
