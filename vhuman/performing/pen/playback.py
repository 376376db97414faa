"""Having a character make the gesture of an encoding."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...scene.handles import Character
from ...scene.task import Task
from ...support.errors import InputError
from .encoding import Encoding


def perform(
    body: Character, encoding: Encoding, library: Path | None, where: object, at_once: bool = False
) -> tuple[Task, Encoding]:
    """Also gives the encoding with this avatar and library."""
    if encoding.library not in (None, name := library.name if library else None):
        raise InputError(f"is for the library {encoding.library!r}. Give that with --library.", where)
    order = body._order("Gesture", encoding.parameters | {"library": library and library.absolute()}, str(where))
    return body._task_queue.add(order, at_once), replace(encoding, avatar=body.name, library=name)
