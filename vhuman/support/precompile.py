"""Compiling the everyday kernels on every core, into numba's cache, ahead of their first calls.

`kernels.json` lists them with their arguments' types; `tools/list_kernels.py` writes it. A kernel that it lacks, or
that a worker fails to compile, is compiled on its first call as usual.
"""

from __future__ import annotations

import json
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from numba.core import types as numba_types

LIST = Path(__file__).with_name("kernels.json")
types: Any = numba_types


@cache
def listed() -> dict[str, list[list[Any]]]:
    """The signatures of each kernel, by its module and name. Neighbours call the same kernels."""
    return dict(json.loads(LIST.read_bytes()))


def name_of(named: Any) -> str:
    return f"{named.__module__}:{named.__name__}"


def spelling_of(kind: Any) -> Any:
    """A numba type as JSON: a scalar's name, an array's facts, a default value, or a tuple's class and members."""
    if isinstance(kind, types.Array):
        return f"{kind.dtype} {kind.ndim} {kind.layout}" + " readonly" * (not kind.mutable)
    if isinstance(kind, types.Omitted):
        return {"default": kind.value}
    if isinstance(kind, types.BaseTuple):
        record = name_of(kind.instance_class) if isinstance(kind, types.BaseNamedTuple) else None
        return [record, *map(spelling_of, kind)]
    return str(kind)


def type_of(spelling: Any) -> Any:
    if isinstance(spelling, dict):
        return types.Omitted(spelling["default"])
    if isinstance(spelling, list):
        record, *members = spelling
        return types.BaseTuple.from_types([*map(type_of, members)], record and resolve_name(record))
    name, *facts = spelling.split()
    scalar = types.boolean if name == "bool" else getattr(types, name)
    return types.Array(scalar, int(facts[0]), facts[1], "readonly" in facts) if facts else scalar


def is_listed(kernel: Any, arguments: Sequence[Any]) -> bool:
    """And has a cache, through which a worker's code can reach this process."""
    return bool(kernel.stats.cache_path) and [*map(spelling_of, arguments)] in listed().get(name_of(kernel), [])


def compile_all(names: Sequence[str], cores: int, on_each: Callable[[], None]) -> None:
    """The workers take kernels from both ends of the list, so that fewer of them compile the same callees."""
    waiting = deque(names)
    # With this process's path, so that they import nothing from the user's working folder.
    command = [sys.executable, "-c", f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.work()"]
    workers = [Popen([*command, *sys.path], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) for _ in range(cores)]

    def feed(number: int, worker: Popen[bytes]) -> None:
        assert worker.stdin and worker.stdout
        with suppress(IndexError, OSError), worker:  # none is left, or the worker has gone
            while True:
                worker.stdin.write(f"{waiting.pop() if number % 2 else waiting.popleft()}\n".encode())
                worker.stdin.flush()
                if not worker.stdout.readline():
                    return
                on_each()

    with ThreadPoolExecutor(cores) as threads:
        try:
            list(threads.map(feed, range(cores), workers))
        finally:
            for worker in workers:
                worker.kill()


def work() -> None:
    """A worker: compile each kernel that is named on standard input, and answer with a line."""
    for line in sys.stdin:
        for signature in listed()[line.strip()]:
            resolve_name(line.strip()).compile(tuple(map(type_of, signature)))
        print(flush=True)
