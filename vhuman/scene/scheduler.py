"""Sharing a step's budget among the characters who think.

A new job has a short first slice, which is enough for most. After that the oldest goes first, and one that waits for
another thread leaves its time to the rest. Budget that quiet steps have not used is saved, as in a token bucket, and
spent once somebody has stood thinking for long enough to be seen.
"""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, wait
from time import perf_counter

from ..actor.steps import TICK
from .task import Collisions
from .task_queue import TaskQueue

_FIRST_SLICE = 0.25  # of the budget
_OVERDUE = 3  # ticks of thinking, after which savings are spent
_CATCHING_UP, _LONGEST = 2.0, 0.008  # budgets, and seconds: savings do not take a step's thinking past either
_MOST_SAVED = 300  # budgets


class Scheduler:
    def __init__(self) -> None:
        self.budget: float | None = None
        self._thinkers: dict[TaskQueue, int] = {}  # for how many ticks; the oldest first
        self._deadline = self._latest = 0.0  # by `perf_counter`: as a rule, and for those who are overdue
        self._unsaved = 0.0  # seconds by which the savings are short of the most

    def begin_step(self) -> None:
        if (budget := self.budget) is not None:
            savings, now = max(_MOST_SAVED * budget - self._unsaved, 0.0), perf_counter()
            self._deadline = now + budget
            self._latest = now + max(budget, min(budget + savings, _CATCHING_UP * budget, _LONGEST))
            self._unsaved = max(self._unsaved - budget, -budget)

    def think(self, task_queues: Iterable[TaskQueue], felt: Collisions, is_live: bool) -> None:
        """One tick's worth. Unless it `is_live` and there is a budget, every job runs to its end."""
        if self.budget is None or not is_live:
            self._thinkers.clear()
            for task_queue in task_queues:
                task_queue.think(TICK, felt, None)
            return
        begun, thinkers = perf_counter(), self._thinkers
        for task_queue in task_queues:
            if not task_queue.is_thinking:
                thinkers.pop(task_queue, None)
                first = perf_counter() + _FIRST_SLICE * self.budget
                task_queue.think(TICK, felt, min(first, self._deadline))
            if task_queue.is_thinking:
                thinkers[task_queue] = thinkers.get(task_queue, -1) + 1
        self._unsaved += perf_counter() - begun
        while self._proceed(felt):
            pass

    def _proceed(self, felt: Collisions) -> bool:
        """Give the next job its slice. Is there time for more?"""
        self._thinkers = {own: ticks for own, ticks in self._thinkers.items() if own.is_thinking}
        now, ready = perf_counter(), next((own for own in self._thinkers if not own.awaited), None)
        if ready is None:
            awaited = [future for own in self._thinkers for future in own.awaited]
            return now < self._deadline and bool(
                self._thinkers and wait(awaited, self._deadline - now, FIRST_COMPLETED)
            )
        if now < (deadline := self._latest if self._thinkers[ready] >= _OVERDUE else self._deadline):
            ready.think(TICK, felt, deadline)
            self._unsaved += perf_counter() - now
        return now < deadline
