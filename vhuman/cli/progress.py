"""Telling the user what is taking the time, and letting them end it."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache

_BETWEEN_LINES = 10.0  # seconds


@cache
def _announce_compiling() -> None:
    print("Compiling kernels for this machine, each on its first use. All take about two minutes.", file=sys.stderr)


@contextmanager
def working(label: str) -> Iterator[None]:
    """Show a spinner on a terminal, and say so if kernels have to be compiled."""
    from ..support.jit import on_compile

    spinner = nullcontext()
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        spinner = Console(stderr=True).status(Text(label))  # type: ignore[assignment]
    with on_compile(_announce_compiling), spinner:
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
