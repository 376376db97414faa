"""The stage's page for a phone: two mimed gestures edit a clip, and a tilt steers a walk."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...formats.recording import Recording
from ...geometry.transforms import rigid
from ...motor.steering import Steering
from ...scene.handles import Character
from ...scene.saving import writer_for
from ...scene.task import Task
from ...support.errors import InputError, unknown
from .clients import Client
from .commands import character_in, check_room
from .messages import Message, numbers, text
from .models import PLACEMENT, Model, figure_glb
from .stage import LiveStage

if TYPE_CHECKING:
    from ...performing.editing.previewing import Preview
    from ...performing.editing.sensing import Velocity

NAME = "the edit"
_ROLES = ("reference", "gesture")
_BESIDE = rigid(position=(-2.0, 0, 0))  # the character, from its spot
_PATIENCE = 120  # ticks with no word from a wheel, after which the walk ends
_PAUSE = 30  # ticks between two showings


@dataclass(eq=False)
class _Wheel:
    body: Character
    task: Task
    heard: int


class Phone:
    def __init__(self, stage: LiveStage, clips: Sequence[Path]) -> None:
        """The samples are offered after the `clips`."""
        from ...performing.editing.samples import SAMPLES

        self._stage, self._clips = stage, {path.name: path for path in clips}
        self._clips |= {name: Path(name) for name in SAMPLES}
        self._gestures: dict[Client, dict[str, Velocity]] = {}
        self._wheels: dict[Client, _Wheel] = {}
        self._shown: tuple[Client, Preview, Model, np.ndarray, int] | None = None
        stage.add_page("phone", Path(__file__).parent / "static" / "phone", "Phone")
        stage.on("phone.clips", lambda client, message: {"clips": [*self._clips]})
        stage.on("phone.mime", self._mime)
        stage.on("phone.edit", self._edit)
        stage.on("phone.steer", self._steer)
        stage.on("phone.stop", lambda client, message: self._let_go(client))
        stage.on_leave(self._leave)
        stage.on_tick(self._tick)
        for ending in (".glb", ".bvh"):
            stage.downloads[f"edit{ending}"] = partial(self._download, Path(f"edit{ending}"))

    def _mime(self, client: Client, message: Message) -> Future[Message | None]:
        if (role := text(message, "role")) not in _ROLES:
            raise InputError(unknown("role", role[:80], _ROLES))
        times = numbers(message, "times", -1)
        total, *rest = (
            numbers(message, name, len(times), 3) if name == "total" or message.get(name) is not None else None
            for name in ("total", "acceleration", "angles")
        )

        def sense() -> tuple[Velocity, Message]:
            from ...performing.editing.browser import browser_samples
            from ...performing.editing.features import find_hops
            from ...performing.editing.sensing import velocity_of

            assert total is not None
            found = velocity_of(browser_samples(times, total, rest[0], rest[1], f"the {role}"))
            curves = {name: getattr(found, name) for name in ("times", "vertical", "horizontal", "notes")}
            return found, curves | {"hops": [[hop.rise, hop.fall] for hop in find_hops(found)]}

        def keep(sensed: tuple[Velocity, Message]) -> Message:
            if not client.is_gone:
                self._gestures.setdefault(client, {})[role] = sensed[0]
            return sensed[1]

        return self._stage.aside(sense, keep)

    def _edit(self, client: Client, message: Message) -> Future[Message | None]:
        """Until both gestures are there, the clip is shown as it is."""
        actor, known = character_in(self._stage, message)._actor, self._gestures.get(client, {})
        if (clip := text(message, "clip")) not in self._clips:
            raise InputError(unknown("clip", clip[:80], self._clips))
        gestures, edit = [known[role] for role in _ROLES if role in known], text(message, "edit", "") or None
        anatomy, place = actor.anatomy, actor.spot @ _BESIDE
        model = self._shown[2] if self._shown and self._shown[1].figure is anatomy.figure else None

        def work() -> tuple[Preview, bytes]:
            from ...performing.editing.previewing import preview

            return preview(self._clips[clip], anatomy, edit, gestures), b"" if model else figure_glb(anatomy.figure)

        def show(made: tuple[Preview, bytes]) -> Message | None:
            if client.is_gone:
                return None
            joints = *anatomy.figure.skeleton.names, PLACEMENT
            shown = self._stage.show(NAME, model.glb if model else made[1], None, joints)
            self._shown = client, made[0], shown, place, self._stage.ticks
            return {"text": made[0].text, "factor": made[0].factor, "edit": made[0].edit, "model": NAME}

        return self._stage.aside(work, show)

    def _steer(self, client: Client, message: Message) -> Message:
        from ...performing.editing.sensing import steering_angle

        angle, wheel = steering_angle(numbers(message, "up", 3)), self._wheels.get(client)
        if wheel is None or wheel.task.done:
            check_room(body := character_in(self._stage, message))
            wheel = self._wheels[client] = _Wheel(body, body.run("Steer"), 0)
        wheel.heard = self._stage.ticks
        if isinstance(walking := wheel.body._actor.walking, Steering):
            walking.angle = angle
        return {"angle": round(float(np.degrees(angle)), 1)}

    def _let_go(self, client: Client) -> None:
        if (wheel := self._wheels.pop(client, None)) is not None:
            wheel.task.halt()

    def _leave(self, client: Client) -> None:
        self._let_go(client)
        self._gestures.pop(client, None)
        if self._shown is not None and self._shown[0] is client:
            self._shown = None
            self._stage.hide(NAME)

    def _tick(self, dt: float) -> None:
        for client in [c for c, wheel in self._wheels.items() if self._stage.ticks > wheel.heard + _PATIENCE]:
            self._let_go(client)
        if self._shown is not None:
            _, shown, model, place, since = self._shown
            poses = shown.recording.characters[0].poses
            pose = poses[min((self._stage.ticks - since) % (len(poses) + _PAUSE), len(poses) - 1)]
            model.pose(np.concatenate([shown.figure.skeleton.frames(pose, place), place[None]]))

    def _download(self, name: Path) -> Callable[[], bytes]:
        if self._shown is None:
            raise InputError("no clip is being edited. Choose one on the phone's page.")
        return partial(_written, name, self._shown[1].recording)


def _written(name: Path, recording: Recording) -> bytes:
    writer_for(name)(recording, file := io.BytesIO())
    return file.getvalue()
