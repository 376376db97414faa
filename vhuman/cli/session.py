"""The shell at work: lines come from a thread of their own, while the main thread keeps the scene and the window."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from ..scene.plan_reload import reload_plans
from ..scene.scene import Scene
from ..scene.stepping import BUDGET, TICK, tick_unattended
from ..support.errors import InputError
from .interpreter import Interpreter

_LONGEST_STEP = 0.1  # seconds; a slow window slows the scene, and does not make it leap


class _Completer(Completer):
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        for choice in self._interpreter.complete(line):
            yield Completion(choice, -len(line.rpartition(" ")[2]), choice.partition("=")[2] or choice)


class ShellSession:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.interpreter = scene, Interpreter(scene, lambda text: print(text, flush=True))
        self.had_errors, self._notice = False, ""
        self._lines: Queue[str] = Queue()
        self._console: PromptSession[str] | None = None
        self._reader: threading.Thread | None = None

    def run_script(self) -> None:
        """From a pipe, with no window: time passes only in `wait`, so the same lines give the same result."""
        for number, line in enumerate(_script(), 1):
            self._reload()
            self._execute(line, f"line {number}: ")
            while self.interpreter.is_waiting:
                tick_unattended(self.scene)
            if self.interpreter.is_over:
                return

    def run_live(self) -> None:
        """With no window."""
        before = time.perf_counter()
        while self.advance((now := time.perf_counter()) - before) is not None:
            time.sleep(max(0.001, now + TICK - time.perf_counter()))
            before = now

    def advance(self, dt: float) -> str | None:
        """Returns the latest notice, or None when it is time to leave."""
        if self._reader is None:
            self._reader = threading.Thread(target=self._read, daemon=True)
            self._reader.start()
        self._reload()
        with suppress(Empty):
            while not self.interpreter.is_over and (self._console is not None or not self.interpreter.is_waiting):
                line = self._lines.get_nowait()
                self._execute(line)
                self._lines.task_done()
        self.scene.budget = min(max(BUDGET, dt / 2), 0.5)  # a slow window must not starve the thinking
        self.scene.step(min(dt, _LONGEST_STEP))
        return None if self.interpreter.is_over else self._notice

    def close(self) -> None:
        """Give the terminal back as it was."""
        self.interpreter.is_over = True
        if self._console is not None and (app := self._console.app).is_running and app.loop and self._reader:
            app.loop.call_soon_threadsafe(lambda: app.exit(exception=EOFError))
            self._reader.join(2)

    def _read(self) -> None:
        interpreter = self.interpreter
        if not sys.stdin.isatty():
            for line in _script():
                self._lines.put(line)
        else:
            self._console = PromptSession(completer=_Completer(interpreter), complete_while_typing=False)
            with suppress(EOFError):
                while not interpreter.is_over:
                    with suppress(KeyboardInterrupt):
                        self._lines.put(self._console.prompt(lambda: interpreter.prompt, handle_sigint=False))
                        self._lines.join()
        self._lines.put("quit")

    def _execute(self, line: str, where: str = "") -> None:
        try:
            self.interpreter.execute(line)
        except InputError as error:
            self.had_errors = True
            print(f"error: {where}{error}", file=sys.stderr, flush=True)

    def _reload(self) -> None:
        for notice in reload_plans(self.scene):
            self._notice = notice
            print(notice, file=sys.stderr if notice.startswith("error") else sys.stdout, flush=True)


def _script() -> Iterator[str]:
    """The lines of standard input, and then a wait for the tasks that are left."""
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
        yield from lines
    yield "wait"
