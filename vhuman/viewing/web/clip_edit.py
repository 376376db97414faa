"""The clip that phones edit by miming. The stage has one edit, which outlasts connections and is the same for all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...geometry.transforms import rigid
from ...scene.inspection import character_state
from ...support.errors import InputError, unknown
from .clients import Client
from .commands import character_in
from .messages import Message, numbers, text
from .models import StageModel, figure_glb, joint_frames, joint_names
from .stage import LiveStage

if TYPE_CHECKING:
    from ...performing.editing.inertial_velocity import Velocity
    from ...performing.editing.preview import Preview

NAME = "the edit"
_ROLES = ("reference", "gesture")
_BESIDE = rigid(position=(-2.0, 0, 0))  # the character, from its spot
_PAUSE = 30  # ticks between two showings


@dataclass(frozen=True, eq=False)
class _Request:
    clip: str
    edit: str = ""  # inferred from the gestures if empty
    gestures: dict[str, tuple[Velocity, Message]] = field(default_factory=dict)  # by role, each with its curves


class ClipEdit:
    def __init__(self, stage: LiveStage, clips: Sequence[Path]) -> None:
        """The samples are offered after the `clips`."""
        from ...performing.editing.samples import SAMPLES

        self._stage, self._clips = stage, {path.name: path for path in clips}
        self._clips |= {name: Path(name) for name in SAMPLES}
        self._request = _Request(next(iter(self._clips)))
        self._result: Preview | InputError | None = None  # of that request, and never of an earlier one
        self._viewers: set[Client] = set()
        self._playing: tuple[Preview, StageModel, np.ndarray, int] | None = None  # with its place and its first tick
        stage.on("phone.clips", self._list)
        stage.on("phone.mime", self._mime)
        stage.on("phone.edit", self._edit)
        stage.on_leave(self._leave)
        stage.on_tick(self._play)
        for ending in (".glb", ".bvh"):
            stage.downloads[f"edit{ending}"] = partial(self._download, Path(f"edit{ending}"))

    def _list(self, client: Client, message: Message) -> Message:
        self._viewers.add(client)
        return {"clips": [*self._clips], "state": self._state()}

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
            from ...performing.editing.inertial_velocity import velocity_of

            assert total is not None
            found = velocity_of(browser_samples(times, total, rest[0], rest[1], f"the {role}"))
            curves = {name: getattr(found, name) for name in ("times", "vertical", "horizontal", "notes")}
            return found, curves | {"hops": [[hop.rise, hop.fall] for hop in find_hops(found)]}

        def keep(sensed: tuple[Velocity, Message]) -> Message:
            self._set(replace(self._request, gestures=self._request.gestures | {role: sensed}), None)
            return sensed[1]

        return self._stage.aside(sense, keep)

    def _edit(self, client: Client, message: Message) -> Future[Message | None]:
        """Until both gestures are there, the clip is shown as it is."""
        body, clip, edit = character_in(self._stage, message), text(message, "clip"), text(message, "edit", "")
        if clip not in self._clips:
            raise InputError(unknown("clip", clip[:80], self._clips))
        self._viewers.add(client)
        if (clip, edit) != (self._request.clip, self._request.edit):
            self._set(replace(self._request, clip=clip, edit=edit), None)
        request, state = self._request, character_state(body)
        anatomy, place = state.anatomy, state.root_transform @ _BESIDE
        gestures = [request.gestures[role][0] for role in _ROLES if role in request.gestures]
        model = self._playing[1] if self._playing and self._playing[0].figure is anatomy.figure else None

        def work() -> tuple[Preview | InputError, bytes]:
            from ...performing.editing.preview import preview

            try:
                made = preview(self._clips[clip], anatomy, edit or None, gestures)
            except InputError as refusal:
                return refusal, b""
            return made, model.glb if model else figure_glb(anatomy.figure)

        def show(outcome: tuple[Preview | InputError, bytes]) -> Message:
            result, glb = outcome
            if request is self._request:
                self._set(request, result)
                if isinstance(result, InputError) or not self._viewers:
                    self._hide()
                else:
                    shown = self._stage.show(NAME, glb, None, joint_names(anatomy.figure))
                    self._playing = result, shown, place, self._stage.ticks
            if isinstance(result, InputError):
                raise result
            return {"text": result.text, "factor": result.factor, "edit": result.edit, "model": NAME}

        return self._stage.aside(work, show)

    def _set(self, request: _Request, result: Preview | InputError | None) -> None:
        self._request, self._result = request, result
        for client in self._viewers:
            client.send({"type": "phone"} | self._state())

    def _state(self) -> Message:
        request, result = self._request, self._result
        state: Message = {"clip": request.clip, "edit": request.edit, "model": NAME}
        if isinstance(result, InputError):
            state["error"] = self._stage.redacted(str(result))
        elif result is not None and result.edit is not None:
            state |= {"text": result.text, "name": f"{Path(request.clip).stem}-{result.edit}-x{result.factor:.2f}"}
        return state | {"gestures": {role: curves for role, (_, curves) in request.gestures.items()}}

    def _leave(self, client: Client) -> None:
        self._viewers.discard(client)
        if not self._viewers:
            self._hide()

    def _hide(self) -> None:
        if self._playing is not None:
            self._playing = None
            self._stage.hide(NAME)

    def _play(self, dt: float) -> None:
        if self._playing is not None:
            shown, model, place, since = self._playing
            poses = shown.recording.characters[0].poses
            pose = poses[min((self._stage.ticks - since) % (len(poses) + _PAUSE), len(poses) - 1)]
            model.pose(joint_frames(shown.figure, pose, place))

    def _download(self, name: Path) -> Callable[[], bytes]:
        from ...performing.editing.preview import export

        if isinstance(self._result, InputError):
            raise InputError(f"the edit was refused, so there is no file: {self._result}")
        if self._result is None or self._result.edit is None:
            raise InputError("no clip has been edited. Choose one on the phone's page, and mime both gestures.")
        return partial(export, self._clips[self._request.clip], self._result, name)
