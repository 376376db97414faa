"""A baked animation, and the report on it."""

from __future__ import annotations

import html
import io
import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from ..actor.events import Collision
from ..body.hanim import HAND_NAMES
from ..formats.recording import Recording, is_present
from ..geometry.transforms import quaternion
from ..support.files import replacing
from ..world.objects import Thing
from .output_formats import REPORT, writer_for
from .task import Status, Task

if TYPE_CHECKING:
    from .audit import Audit

REPORT_VERSION = 1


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

    def save(self, path: str | os.PathLike[str]) -> None:
        """The name's ending chooses the format; `.json` is the report. The file is written whole or not at all."""
        with replacing(Path(path)) as file:
            write_clip(self, Path(path), file)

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


def write_clip(clip: Clip, name: Path, file: BinaryIO) -> None:
    """Write to an open file what `Clip.save` would under that name."""
    if name.suffix.lower() == REPORT:
        file.write(json.dumps(clip.report(), indent=2, ensure_ascii=False).encode() + b"\n")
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
