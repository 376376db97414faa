"""Who has the budget when, on a clock that only thinking moves."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import dataclass, field

import pytest

from vhuman.scene import scheduler

BUDGET = 0.004


@dataclass(eq=False)
class Thinker:
    clock: list[float]
    work: float = 0.0  # seconds
    awaited: list[Future] = field(default_factory=list)
    is_thinking: bool = False
    seconds_thought: float = 0.0

    def think(self, dt, felt, deadline):
        spent = 0.0 if self.awaited else min(self.work, max(deadline - self.clock[0], 0.0))
        self.clock[0] += spent + 1e-9
        self.work, self.seconds_thought = self.work - spent, self.seconds_thought + spent
        self.is_thinking = self.work > 1e-9


@pytest.fixture
def steps(monkeypatch):
    clock, own = [0.0], scheduler.Scheduler({})
    own.budget = BUDGET
    monkeypatch.setattr(scheduler, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(scheduler, "wait", lambda _, seconds, __: clock.__setitem__(0, clock[0] + seconds + 1e-9))

    def run(thinkers, count):
        """The seconds that each step takes."""
        taken = []
        for _ in range(count):
            begun = clock[0]
            own.begin_step()
            own.think(thinkers, {}, is_live=True)
            taken.append(clock[0] - begun)
        return taken

    return run, lambda *given: Thinker(clock, *given)


def test_a_short_job_does_not_wait_behind_a_long_one(steps):
    run, thinker = steps
    long, short = thinker(1.0), thinker()
    run([long, short], 2)
    short.work = 0.2 * BUDGET
    run([long, short], 1)
    assert long.is_thinking and not short.is_thinking


def test_one_that_takes_a_few_steps_passes_one_that_has_turned_out_long(steps):
    run, thinker = steps
    long, later = thinker(1.0), thinker()
    run([long, later], 20)
    later.work = 3 * BUDGET
    run([long, later], 4)
    assert long.is_thinking and not later.is_thinking


def test_one_who_waits_for_another_thread_leaves_the_budget_to_the_rest(steps):
    run, thinker = steps
    waiting, working = thinker(1.0, [Future()]), thinker(1.9 * BUDGET)
    assert max(run([waiting, working], 2)) < 1.01 * BUDGET
    assert waiting.is_thinking and not working.is_thinking


def test_only_a_queue_that_is_overdue_takes_more_than_the_budget(steps):
    run, thinker = steps
    first = thinker(100.0)
    assert run([first], 20) == pytest.approx([BUDGET] * 20, rel=0.01)
    assert run([first, thinker(100.0)], 20) == pytest.approx([2 * BUDGET] * 20, rel=0.01)


def test_a_fresh_queue_keeps_to_the_budget(steps):
    run, thinker = steps
    assert run([thinker(100.0), thinker(100.0)], 3) == pytest.approx([BUDGET] * 3, rel=0.01)
