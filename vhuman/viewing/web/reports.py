"""Telling the clients of the scene's events, and of what each character is doing."""

from __future__ import annotations

from itertools import count
from weakref import WeakKeyDictionary

from ...scene.events import ENDINGS, KINDS
from ...scene.inspection import plan_outline
from ...scene.plan_reload import reload_plans
from ...scene.stepping import is_busy
from ...scene.task import Event, Task
from .messages import Message
from .snapshots import StageSnapshot
from .stage import LiveStage

_EVERY = 12  # ticks between looks at the plans' steps
_RELOADING = 60  # and at their files
_MOST_ROWS = 60

_numbers: WeakKeyDictionary[Task, int] = WeakKeyDictionary()
_counter = count(1)


def number_of(task: Task) -> int:
    return _numbers.get(task) or _numbers.setdefault(task, next(_counter))


class Reports:
    def __init__(self, stage: LiveStage) -> None:
        self._stage = stage
        self._state: object = None
        stage.on_posed(self._posed)

    def listen(self) -> None:
        """To the stage's present scene."""
        for kind in KINDS:
            self._stage.scene.on(kind, self._tell)

    def _tell(self, event: Event) -> None:
        facts = {name: getattr(event, name) for name in ("character", "hand", "object", "sensor", "point", "signal")}
        if (task := event.task) is not None:
            facts |= {"task": number_of(task), "plan": task.plan}
            facts |= {"reason": task.reason and self._stage.redacted(task.reason)} if event.kind in ENDINGS else {}
            facts |= {"grasp": task.grasp.category} if event.kind in ("grasp", "success") and task.grasp else {}
        told = {name: value for name, value in facts.items() if value is not None}
        self._stage.broadcast({"type": "event", "kind": event.kind, "time": round(event.time, 5)} | told)

    def _posed(self, snapshot: StageSnapshot) -> None:
        scene = self._stage.scene
        if snapshot.tick % _RELOADING == 0:
            for notice in reload_plans(scene):
                text = self._stage.redacted(notice)
                self._stage.broadcast({"type": "notice", "text": text, "error": notice.startswith("error")})
        state = [(body.name, body.thinking, body.tasks) for body in scene.characters]
        if state != self._state or (snapshot.tick % _EVERY == 0 and is_busy(scene)):
            self._state = state
            characters: list[Message] = [
                {
                    "name": body.name,
                    "thinking": body.thinking,
                    "tasks": [{"task": number_of(task), "plan": task.plan} for task in body.tasks],
                    "steps": [row._asdict() for row in plan_outline(body)[:_MOST_ROWS]],
                }
                for body in scene.characters
            ]
            self._stage.broadcast({"type": "tasks", "characters": characters}, keep=True)
