"""Telling the user what is taking the time, and letting them end it."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

_BETWEEN_LINES = 10.0  # seconds
_MOST_COMPILERS = 6  # processes, of about 400 MB each
_has_compiled = threading.Event()


@cache
def _announce_compiling() -> None:
    print("Compiling kernels for this machine, which is done once.", file=sys.stderr)


@contextmanager
def working(label: str) -> Iterator[None]:
    """Show a spinner on a terminal. If kernels have to be compiled, do that on every core, and show how far it is."""
    from ..support.jit import on_compile

    spinner = None
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        spinner = Console(stderr=True).status(Text(label))

    def compiling(kernel: Any, arguments: Any) -> None:
        from ..support.precompile import compile_all, is_listed, listed, name_of
        from ..support.threads import core_count

        _announce_compiling()
        if _has_compiled.is_set() or not is_listed(kernel, arguments):
            return
        _has_compiled.set()
        others = [name for name in listed() if name != name_of(kernel)]  # its cache has been looked in already
        if spinner:
            spinner.stop()
        with counting("Compiling", len(others)) as advance:
            compile_all(others, min(core_count(), _MOST_COMPILERS), lambda: advance(None))
        if spinner:
            spinner.start()

    with on_compile(compiling), spinner or nullcontext():
        yield


@contextmanager
def counting(label: str, total: int) -> Iterator[Callable[[str | None], None]]:
    """Gives the function to call after each piece of work, with any remark. A log gets a line every few seconds."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, told = Console(stderr=True, soft_wrap=True), time.monotonic()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(label, total=total)

        def advance(remark: str | None) -> None:
            nonlocal told
            bar.advance(task)
            if remark:
                console.print(remark, markup=False, highlight=False, emoji=False)
            if bar.disable and time.monotonic() > told + _BETWEEN_LINES:
                told = time.monotonic()
                print(f"{label}: {bar.tasks[0].completed:.0f} of {total}", file=sys.stderr)

        yield advance


@contextmanager
def stoppable(stop: Callable[[], None], by: Sequence[int] = (signal.SIGINT, signal.SIGTERM)) -> Iterator[None]:
    """Have Ctrl-C or a request to terminate call `stop`. Only the main thread can take signals."""
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, lambda *_: stop()) for number in by if is_main}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
