"""The library's warnings, for the stage's clients as well as for the terminal."""

from __future__ import annotations

import logging

from ...support.errors import log
from .stage import LiveStage

MOST_WARNINGS = 20


class Warnings(logging.Handler):
    """The latest ones since the scene was loaded. Whoever joins is told of them too."""

    def __init__(self, stage: LiveStage) -> None:
        super().__init__(logging.WARNING)
        self._stage, self._texts = stage, list[str]()
        log.addHandler(self)
        stage.on_close(lambda: log.removeHandler(self))

    def emit(self, record: logging.LogRecord) -> None:
        """From any thread. The record of a fault has a traceback, and stays in the terminal."""
        if record.levelno == logging.WARNING:
            text = self._stage.redacted(record.getMessage())
            self._stage.call(lambda: self._tell([*(old for old in self._texts if old != text), text]))

    def clear(self) -> None:
        self._tell([])

    def _tell(self, texts: list[str]) -> None:
        self._texts = texts[-MOST_WARNINGS:]
        self._stage.broadcast({"type": "warnings", "texts": self._texts}, keep=True)
