"""Long work in slices. Planning is written as straight code, and calls `pause` wherever it could wait for a tick.

Outside a `SlicedJob`, nothing here waits, and the work runs to its end.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from .errors import InputError

T = TypeVar("T")


class SlicedJob(greenlet):
    """Work that stops at a `pause` once its time is up, and can be taken up again."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(work)
        self.deadline = 0.0  # by `perf_counter`
        self.seconds = 0.0  # that its slices have taken
        self.watches: list[Callable[[], object]] = []
        self.awaited: Sequence[Future[Any]] = ()  # the last jobs that it gave to other threads
        self._thread = threading.get_ident()

    def proceed(self, deadline: float) -> bool:
        """Is it finished? What the work raises passes through."""
        self._adopt()
        self.deadline, begun = deadline, perf_counter()
        self.switch()
        self.seconds += perf_counter() - begun
        return bool(self.dead)

    def abandon(self) -> None:
        """Unwind it from where it waits."""
        self._adopt()
        self.deadline = inf
        self.throw()

    def rest(self) -> None:
        """Called by the work, to wait for its next slice."""
        assert self.parent is not None
        self.parent.switch()
        for watch in self.watches:
            watch()

    def _adopt(self) -> None:
        if threading.get_ident() != self._thread:
            raise InputError("a scene with a budget belongs to one thread. Step it and halt its tasks from that one.")
        self.parent = getcurrent()


def is_sliced() -> bool:
    return isinstance(getcurrent(), SlicedJob)


def pause() -> None:
    """Call it only while planning, with nothing half changed: the work may also be abandoned here."""
    running = getcurrent()
    if isinstance(running, SlicedJob) and perf_counter() > running.deadline:
        running.rest()


def results(jobs: Sequence[Future[T]]) -> list[T]:
    """Wait for jobs that run on other threads, while the ticks go on."""
    running = getcurrent()
    try:
        if isinstance(running, SlicedJob):
            running.awaited = jobs
            while running.deadline < inf and not all(job.done() for job in jobs):
                running.rest()
        return [job.result() for job in jobs]
    finally:
        for job in jobs:
            job.cancel()


@contextmanager
def watching(check: Callable[[], object]) -> Iterator[None]:
    """Call `check` after each pause in the block. It raises if the work has become pointless."""
    (checks := watches()).append(check)
    try:
        yield
    finally:
        checks.remove(check)


def watches() -> list[Callable[[], object]]:
    """What `watching` adds to, for callers that cannot spare its microsecond."""
    running = getcurrent()
    return running.watches if isinstance(running, SlicedJob) else []
