"""Keeping a Dask cluster's workers busy with a stream of jobs, few of which are in memory at once."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import dask
from distributed import Client, KilledWorker, LocalCluster, as_completed

from .. import __version__
from ..support.errors import InputError
from .jobs import Job, Outcome, refusal, work
from .parcels import Parcel

_AHEAD = 3  # jobs for each of the workers' threads
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Submission(NamedTuple):
    job: Job
    parcels: tuple[Parcel | None, ...]
    deliver: Callable[[Outcome], None]


@contextmanager
def connected(scheduler: str | None, workers: int) -> Iterator[Any]:
    """A local cluster listens on loopback only."""
    with ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        stack.enter_context(dask.config.set({"distributed.admin.tick.limit": "1h"}))
        if scheduler is None:
            where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
            each = {"threads_per_worker": 1, "memory_limit": 0, "env": _ONE_THREAD, "silence_logs": logging.CRITICAL}
            cluster = stack.enter_context(LocalCluster(n_workers=workers, **where, **each))  # type: ignore[no-untyped-call]
        try:
            client = stack.enter_context(Client(scheduler or cluster, timeout=10, set_as_default=False))  # type: ignore[no-untyped-call]
        except (OSError, ValueError):
            raise InputError(f"no scheduler answers at {scheduler}. Check it, as in tcp://HOST:8786.") from None
        _check_workers(client)
        yield client


def _check_workers(client: Any) -> None:
    for address, version in client.run(lambda: __import__("vhuman").__version__, on_error="return").items():
        if version != __version__:
            has = f"vhuman {version}" if isinstance(version, str) else "no vhuman"
            raise InputError(f"the worker at {address} has {has}. Install vhuman {__version__} there.")


def run_jobs(client: Any, submissions: Iterator[Submission]) -> None:
    """A job under which workers kept dying is tried once more, alone: another job may have been the cause."""
    under_way: dict[Any, tuple[Submission, list[Any]]] = {}
    finished, suspects = as_completed(loop=client.loop), []  # type: ignore[no-untyped-call]

    def submit(submission: Submission) -> Any:
        sent = {
            key: future for _, futures in under_way.values() for future in futures if future for key in [future.key]
        }
        # A parcel is a task's result, and not scattered, so that it outlives the workers that have it.
        parcels = [
            p and (sent.get(f"parcel-{p.key}") or client.submit(_same, p, key=f"parcel-{p.key}"))
            for p in submission.parcels
        ]
        under_way[future := client.submit(work, submission.job, *parcels, pure=False)] = submission, parcels
        return future

    while True:
        room = _AHEAD * max(1, sum(client.nthreads().values()))
        while len(under_way) < room and (submission := next(submissions, None)) is not None:
            finished.add(submit(submission))  # type: ignore[no-untyped-call]
        if not under_way:
            break
        submission, _ = under_way.pop(future := next(finished))
        if (outcome := _outcome_of(future)) is None:
            suspects.append(submission)
        else:
            submission.deliver(outcome)
    for submission in suspects:
        submission.deliver(_outcome_of(submit(submission)) or refusal("every worker that tried it died"))
        under_way.clear()


def _same(parcel: Parcel) -> Parcel:
    return parcel


def _outcome_of(future: Any) -> Outcome | None:
    try:
        return Outcome(*future.result())
    except KilledWorker:
        return None
    except Exception as error:
        if future.status != "error":
            raise InputError("the scheduler has gone. Run the command again, to go on from here.") from None
        return refusal(f"it raised {error!r}")
