"""The one error that bad input raises, and the wording that goes with it."""

from __future__ import annotations

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

log = logging.getLogger("vhuman")


class InputError(ValueError):
    """A file or an argument that cannot be used. The message gives the place, the cause and the way out."""

    def __init__(self, message: str, where: object = None) -> None:
        super().__init__(f"{where}: {message}" if where else message)


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and offer the nearest valid one or all of them."""
    choices = {choice.lower(): choice for choice in known}
    if close := difflib.get_close_matches(name.lower(), choices, n=1):
        hint = f"Did you mean {choices[close[0]]!r}?"
    elif choices:
        shown = list(choices.values())[:30]
        hint = f"Choose from: {', '.join(shown)}{', ...' if len(choices) > len(shown) else ''}."
    else:
        hint = "There is none here."
    return f"unknown {kind} {name!r}. {hint}"


@contextmanager
def quiet() -> Iterator[None]:
    """For work whose warnings are not about the user's scene."""

    def refuse(record: logging.LogRecord) -> bool:
        return False

    log.addFilter(refuse)
    try:
        yield
    finally:
        log.removeFilter(refuse)
