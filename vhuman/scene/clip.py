"""A baked animation, and the report on it."""

from __future__ import annotations

import html
import io
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from ..actor.events import Collision
from ..body.hanim import HAND_NAMES
from ..formats.recording import Recording, is_present
from ..geometry.transforms import quaternion
from ..support.errors import InputError
from ..support.files import replacing
from ..world.objects import Thing
from .arguments import number
from .game_clips import Cut, game_clips
from .output_formats import REPORT, writer_for
from .task import Status, Task

if TYPE_CHECKING:
    from .audit import Audit

REPORT_VERSION = 1
KEY_ERROR = 0.0005  # metres


class Clip:
    """What `Scene.bake` returns."""

    def __init__(
        self,
        recording: Recording,
        tasks: Mapping[Task, str | None],
        things: Mapping[str, Thing],
        collisions: list[tuple[float, Collision]],
        start: float,
        seed: int,
    ) -> None:
        """`tasks` has the name of each one's character track, and `things` are by theirs."""
        self.tasks, self._tracks, self._things = tuple(tasks), tasks, things
        self._recording, self._collisions, self._start, self._seed = recording, collisions, start, seed

    @property
    def duration(self) -> float:
        return self._recording.duration

    @property
    def succeeded(self) -> bool:
        return all(task.status is Status.SUCCEEDED for task in self.tasks)

    def save(self, path: str | os.PathLike[str], *, clips: bool = False, key_error: float = KEY_ERROR) -> None:
        """The name's ending chooses the format; `.json` is the report. The file is written whole or not at all.

        With `clips`, a GLB has one animation for each named task, whose keys are reduced within `key_error` metres.
        """
        if clips and Path(path).suffix.lower() != ".glb":
            raise InputError("only a GLB holds game clips. End the name with .glb or .anim.glb.", path)
        with replacing(Path(path)) as file:
            write_clip(self, Path(path), file, number("key_error", key_error, 0, 0.1) if clips else None)

    def _cuts(self) -> list[Cut]:
        """A run that did not succeed makes no clip."""
        refuse_unnamed(self.tasks)
        cuts = []
        for task, track in self._tracks.items():
            if task.name and track and task.status is Status.SUCCEEDED and task.started is not None:
                played = task._notes.played if task.plan in ("play-clip", "Play") else None  # without its way in
                end, (seconds, is_a_lap) = (task.ended or 0) - self._start, played or (np.inf, False)
                start = max(task.started - self._start, end - seconds, 0)
                cuts.append(Cut(task.name, track, start, end, task.loop or is_a_lap, is_a_lap))
        return cuts

    def _repr_html_(self) -> str:
        """For a notebook: the page that `.html` gives, in a frame that can reach nothing of the notebook's."""
        write_clip(self, Path("clip.html"), page := io.BytesIO())
        frame = (
            'title="Clip" sandbox="allow-scripts" style="width: 100%; height: 480px; border: 0; border-radius: 12px"'
        )
        return f'<iframe {frame} srcdoc="{html.escape(page.getvalue().decode())}"></iframe>'

    def report(self) -> dict[str, Any]:
        """Plain data. Times are seconds into the clip."""
        recording = self._recording
        holds = [
            {"time": m.time, "type": m.kind, "character": m.character, "hand": HAND_NAMES[m.side], "object": m.object}
            for m in recording.marks
        ]
        touches = [{"time": time, "type": "collision", **asdict(collision)} for time, collision in self._collisions]
        report = {
            "version": REPORT_VERSION,
            "succeeded": self.succeeded,
            "duration": self.duration,
            "fps": recording.fps,
            "seed": self._seed,
            "tasks": [self._describe(task) for task in self.tasks],
            "objects": [
                {"name": o.name, "position": o.transforms[-1, :3, 3], "rotation": quaternion(o.transforms[-1])}
                for o in recording.objects
                if is_present(o, -1)
            ],
            "events": sorted([*touches, *holds], key=lambda event: event["time"]),
        }
        return dict(_plain(report))

    def _describe(self, task: Task) -> dict[str, object]:
        started, ended = (None if time is None else time - self._start for time in (task.started, task.ended))
        return {
            **({"name": task.name} if task.name else {}),
            "plan": task.plan,
            "character": task.character,
            "status": task.status.value,
            "reason": task.reason,
            "started": started,
            "ended": ended,
            "measured": self._measured(task, started, ended),
            "grasps": [grasp._describe() for grasp in task.grasps],
        }

    def _measured(self, task: Task, started: float | None, ended: float | None) -> dict[str, float] | None:
        """A character's last task also answers for what follows it."""
        if started is None or ended is None or (name := self._tracks[task]) is None:
            return None
        is_last = not any(
            own == name and (other.started or 0) - self._start > started for other, own in self._tracks.items()
        )
        return self._audit.worst(name, started, self.duration if is_last else ended)

    @cached_property
    def _audit(self) -> Audit:
        from .audit import Audit

        return Audit(self._recording, self._things)


def clip_recording(clip: Clip) -> Recording:
    return clip._recording


def refuse_unnamed(tasks: Iterable[Task]) -> None:
    """Raises `InputError` unless they can be game clips."""
    if not (names := [task.name for task in tasks if task.name]):
        raise InputError('no run has a name, so there is no clip to write. Name each, as in <run name="Fetch" …>.')
    if twice := next((name for name, count in Counter(names).items() if count > 1), None):
        raise InputError(f"two runs are named {twice!r}. Give each clip a name of its own.")


def write_clip(clip: Clip, name: Path, file: BinaryIO, key_error: float | None = None) -> None:
    """Write to an open file what `Clip.save` would under that name. With a `key_error`, a GLB has game clips."""
    if name.suffix.lower() == REPORT:
        file.write(json.dumps(clip.report(), indent=2, ensure_ascii=False).encode() + b"\n")
    elif key_error is not None and name.suffix.lower() == ".glb" and (cuts := clip._cuts()):
        writer_for(name)(game_clips(clip._recording, cuts, name.name.lower().endswith(".anim.glb"), key_error), file)
    else:
        writer_for(name)(clip._recording, file)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(entry) for entry in value]
    if isinstance(value, float):
        return round(float(value), 5) + 0.0 if np.isfinite(value) else None
    return value
