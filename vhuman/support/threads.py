"""Running kernels, which release the interpreter's lock, on every core."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from .jobs import is_sliced, results

T = TypeVar("T")
_MOST_THREADS = 8
_alone = ContextVar("alone", default=False)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def on_one_core() -> Iterator[None]:
    """For a worker among others."""
    token = _alone.set(True)
    try:
        yield
    finally:
        _alone.reset(token)


def run_all(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Work that is sliced leaves a core to the game. If it is abandoned, jobs that have begun end by themselves."""
    if _alone.get():
        return [job() for job in jobs]
    pool = ThreadPoolExecutor(max(1, min(core_count() - is_sliced(), _MOST_THREADS)))
    try:
        return results([pool.submit(job) for job in jobs])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def aside(job: Callable[[], T]) -> T:
    """For a long job with no pauses in it, which reads nothing that a tick changes."""

    def alone() -> T:
        with on_one_core():
            return job()

    return run_all([alone])[0] if is_sliced() else job()
