"""Sharing a step's budget among the characters who think.

A new job has a short first slice, which is enough for most. After that the oldest goes first, unless it has turned
out to be long, and one that waits for another thread leaves its time to the rest. A job that has been kept waiting may
go on past the budget, so that orders which come together leave nobody standing. What is left of the budget goes to
planning ahead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, wait
from time import perf_counter

from ..actor.actor import Actor
from ..actor.steps import TICK
from ..support.jobs import SlicedJob
from .task import Collisions
from .task_queue import TaskQueue

_FIRST_SLICE = 0.25  # of the budget
_OVERDUE = 3  # ticks of thinking
_LONG = 0.04  # seconds of work, after which a job lets the others go first
_CATCHING_UP, _LONGEST = 2.0, 0.008  # budgets, and seconds: an overdue job takes a step's thinking past neither


class Scheduler:
    def __init__(self, lookahead: dict[Actor, Callable[[], None]]) -> None:
        self._lookahead = lookahead
        self._begun: dict[Actor, tuple[Callable[[], None], SlicedJob]] = {}  # those that have been begun
        self.budget: float | None = None
        self._thinkers: dict[TaskQueue, int] = {}  # for how many ticks; the oldest first
        self._deadline = self._latest = 0.0  # by `perf_counter`: as a rule, and for those who are overdue

    def begin_step(self) -> None:
        if (budget := self.budget) is not None:
            now = perf_counter()
            self._deadline, self._latest = now + budget, now + max(budget, min(_CATCHING_UP * budget, _LONGEST))

    def think(self, task_queues: Iterable[TaskQueue], felt: Collisions, is_live: bool) -> None:
        """One tick's worth. Unless it `is_live` and there is a budget, every job runs to its end."""
        if self.budget is None or not is_live:
            self._thinkers.clear()
            self._lookahead.clear()
            self._drop_stale()
            for task_queue in task_queues:
                task_queue.think(TICK, felt, None)
            return
        for task_queue in task_queues:
            if not task_queue.is_thinking:
                self._thinkers.pop(task_queue, None)
                task_queue.think(TICK, felt, min(perf_counter() + _FIRST_SLICE * self.budget, self._deadline))
            if task_queue.is_thinking:
                self._thinkers[task_queue] = self._thinkers.get(task_queue, -1) + 1
        while self._proceed(felt):
            pass
        self._plan_ahead()

    def _drop_stale(self) -> None:
        for actor in [actor for actor, (work, _) in self._begun.items() if self._lookahead.get(actor) is not work]:
            self._begun.pop(actor)[1].abandon()

    def _plan_ahead(self) -> None:
        """It never waits for another thread, and never goes past the budget."""
        self._drop_stale()
        for actor, work in list(self._lookahead.items()):
            if perf_counter() >= self._deadline:
                return
            _, job = self._begun[actor] = self._begun.get(actor) or (work, SlicedJob(work))
            try:
                if all(future.done() for future in job.awaited):
                    job.proceed(self._deadline)
            finally:
                if job.dead:
                    del self._begun[actor], self._lookahead[actor]

    def _proceed(self, felt: Collisions) -> bool:
        """Give the next job its slice. Is there time for more?"""
        self._thinkers = {own: ticks for own, ticks in self._thinkers.items() if own.is_thinking}
        waiting = [own for own in self._thinkers if not own.awaited]
        now, ready = perf_counter(), min(waiting, key=lambda own: own.seconds_thought > _LONG, default=None)
        if ready is None:
            if not self._thinkers or now >= self._deadline:
                return False
            wait([future for own in self._thinkers for future in own.awaited], self._deadline - now, FIRST_COMPLETED)
            return True
        is_overdue = self._thinkers[waiting[0]] >= _OVERDUE and len(self._thinkers) > 1  # one alone is kept by nobody
        if now < (deadline := self._latest if is_overdue else self._deadline):
            ready.think(TICK, felt, deadline)
        return now < deadline
