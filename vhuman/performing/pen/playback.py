"""Having a character make the gesture of an encoding."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...scene.handles import Character, plan_arguments
from ...scene.task import Task
from ...scene.task_requests import queue_task
from ...support.errors import InputError
from ...support.xml import Value
from .encoding import Encoding


def perform(
    body: Character, encoding: Encoding, library: Path | None, where: object, at_once: bool = False
) -> tuple[Task, Encoding]:
    """Also gives the encoding with this avatar and library."""
    if encoding.library not in (None, name := library.name if library else None):
        raise InputError(f"is for the library {encoding.library!r}. Give that with --library.", where)
    given = plan_arguments(encoding.parameters | {"library": library and library.absolute()}, str(where))
    task = queue_task(body, Value("plan", "Gesture", str(where)), given, interrupt=at_once)
    return task, replace(encoding, avatar=body.name, library=name)
