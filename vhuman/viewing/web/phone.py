"""The stage's page for a phone: two mimed gestures edit a clip, and a tilt steers a walk."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...scene.editing import steer
from ...scene.handles import Character
from ...scene.task import Task
from .clients import Client
from .clip_edit import ClipEdit
from .commands import character_in, check_task_limit
from .messages import Message, numbers
from .stage import LiveStage

_PATIENCE = 120  # ticks with no word from a wheel, after which the walk ends


@dataclass(eq=False)
class _Wheel:
    body: Character
    task: Task
    heard: int


class Phone:
    def __init__(self, stage: LiveStage, clips: Sequence[Path]) -> None:
        self._stage = stage
        self._wheels: dict[Client, _Wheel] = {}
        ClipEdit(stage, clips)
        stage.add_page("phone", Path(__file__).parent / "static" / "phone", "Phone")
        stage.on("phone.steer", self._steer)
        stage.on("phone.stop", lambda client, message: self._let_go(client))
        stage.on_leave(self._let_go)
        stage.on_tick(self._tick)

    def _steer(self, client: Client, message: Message) -> Message:
        from ...performing.editing.inertial_velocity import steering_angle

        angle, wheel = steering_angle(numbers(message, "up", 3)), self._wheels.get(client)
        if wheel is None or wheel.task.done:
            check_task_limit(body := character_in(self._stage, message))
            wheel = self._wheels[client] = _Wheel(body, body.run("Steer"), 0)
        wheel.heard = self._stage.ticks
        steer(wheel.body, angle)
        return {"angle": round(float(np.degrees(angle)), 1)}

    def _let_go(self, client: Client) -> None:
        if (wheel := self._wheels.pop(client, None)) is not None:
            wheel.task.halt()

    def _tick(self, dt: float) -> None:
        for client in [c for c, wheel in self._wheels.items() if self._stage.ticks > wheel.heard + _PATIENCE]:
            self._let_go(client)
