"""The messages that give characters tasks and signals."""

from __future__ import annotations

from collections.abc import Collection

from ...plans.plan import Plan
from ...plans.variables import Variables
from ...scene.editing import allow_rising
from ...scene.handles import Character, SceneObject
from ...scene.inspection import character_named
from ...scene.task import Task
from ...scene.task_requests import queue_task
from ...support.errors import InputError, unknown
from ...support.json_files import check_keys
from ...support.xml import Value, key
from .clients import Client
from .messages import Message, text
from .reports import number_of
from .stage import LiveStage

MOST_TASKS = 100  # queued for one character
_WHEN = ("queue", "interrupt", "replace")


class Commands:
    def __init__(self, stage: LiveStage) -> None:
        self._stage = stage
        handlers = {"run": self._run, "cancel": self._stop, "halt": self._stop, "signal": self._signal}
        for kind, handler in handlers.items():
            stage.on(kind, handler)

    def _run(self, client: Client, message: Message) -> Message | None:
        allow(message, "plan", "params", "character", "when")
        body, plan = character_in(self._stage, message), value_of(self._stage, "plan", text(message, "plan"))
        return {"task": number_of(submit_task(body, plan, params_in(self._stage, message), message))}

    def _stop(self, client: Client, message: Message) -> None:
        allow(message, "task", "character")
        if not isinstance(message.get("task"), int | float | None):
            raise InputError("task must be the number that `run` replied with.", message["type"])
        tasks = character_in(self._stage, message).tasks if "character" in message else self._stage.scene.tasks
        for task in tasks[::-1]:
            if message.get("task") in (None, number_of(task)):
                task.cancel() if message["type"] == "cancel" else task.halt()

    def _signal(self, client: Client, message: Message) -> None:
        allow(message, "name", "to")
        self._stage.scene.signal(text(message, "name"), text(message, "to") if "to" in message else None)


def allow(message: Message, *fields: str) -> None:
    check_keys(message, ("type", "id", *fields), message["type"])


def character_in(stage: LiveStage, message: Message) -> Character:
    """The one that a message names, or else the first."""
    return character_named(stage.scene, text(message, "character", next((c.name for c in stage.scene.characters), "")))


def object_in(stage: LiveStage, message: Message) -> SceneObject:
    objects = {thing.name: thing for thing in stage.scene.objects}
    if (name := text(message, "object")) not in objects:
        raise InputError(unknown("object", name[:80], objects))
    return objects[name]


def submit_task(
    body: Character, plan: Plan | Value, given: Variables, message: Message, spared: Collection[Task] = ()
) -> Task:
    """Queue a task at the message's `when`. The `spared` tasks are not replaced."""
    if (when := text(message, "when", "queue")) not in _WHEN:
        raise InputError(unknown("time to run", when[:80], _WHEN))
    replaced = [task for task in body.tasks if when == "replace" and task not in spared]
    check_task_limit(body, bool(replaced))
    task = queue_task(body, plan, given, interrupt=when == "interrupt")
    allow_rising(body)
    for other in replaced[::-1]:
        other.halt()
    return task


def check_task_limit(body: Character, is_replacing: bool = False) -> None:
    if len(body.tasks) >= MOST_TASKS and not is_replacing:
        raise InputError(f"{body.name} has its limit of {MOST_TASKS} tasks. Wait, or cancel some.")


def params_in(stage: LiveStage, message: Message, field: str = "params") -> dict[str, Value]:
    """As a file would give them, by `key`."""
    if not isinstance(given := message.get(field, {}), dict):
        raise InputError(f'{field} must be an object, such as {{"object": "Mug"}}.', message["type"])
    return {key(name): value_of(stage, name, entry) for name, entry in given.items() if entry is not None}


def value_of(stage: LiveStage, name: str, entry: object) -> Value:
    """A file's name is read from the scene's folder."""
    words = entry if isinstance(entry, list) else [entry]
    if not all(isinstance(word, str | int | float) for word in words):
        raise InputError(f"{name[:80]} must be text, a number or a list of numbers.")
    return Value(name, " ".join(map(str, words)).strip(), "", stage.folder or Value.folder)
