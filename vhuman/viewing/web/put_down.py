"""The request to put an object down, which may be given before any hand has it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from ...plans.plan import Plan, read_plan
from ...scene.handles import SceneObject
from ...scene.task import Status, Task
from ...scene.task_requests import argument_of, restart_with
from ...support.errors import InputError
from ...support.xml import Value
from .clients import Client
from .commands import allow, character_in, object_in, params_in, submit_task
from .messages import Message
from .reports import number_of
from .stage import LiveStage

_PLAN = b'<plan name="put-down"><if holding="$OBJECT"><call plan="put-down"/><Rest/></if></plan>'


class PutDown:
    def __init__(self, stage: LiveStage) -> None:
        self._stage = stage
        self._waiting: dict[Task, SceneObject] = {}
        stage.on("put-down", self._request)
        stage.on_tick(self._assign_hands)

    def _request(self, client: Client, message: Message) -> Message:
        """Even in place of the other tasks, it lets a pick-up of the same object finish."""
        allow(message, "object", "params", "character", "when")
        body, target = character_in(self._stage, message), object_in(self._stage, message)
        fetching = [
            task for task in body.tasks if task.plan == "pick-up" and argument_of(task, "object") == target.name
        ]
        if not fetching and not (target.held_by and target.held_by[0] == body.name):
            raise InputError(f"{body.name} does not hold {target.name}. Pick it up first.")
        given = params_in(self._stage, message) | {"object": Value("object", target.name, "")}
        task = submit_task(body, _plan(), given, message, spared=fetching)
        self._waiting[task] = target
        return {"task": number_of(task)}

    def _assign_hands(self, dt: float) -> None:
        """Which hand it is, is known only once the object is in it."""
        self._waiting = {task: target for task, target in self._waiting.items() if task.status is Status.QUEUED}
        for task, target in self._waiting.items():
            character, hand = target.held_by or (None, "")
            if character == task.character and argument_of(task, "hand") != hand:
                restart_with(task, "hand", hand)


@cache
def _plan() -> Plan:
    return replace(read_plan(Path("put-down"), _PLAN), file=None)
