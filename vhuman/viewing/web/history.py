"""The take: the last two minutes in which something moved, to scrub through and to download."""

from __future__ import annotations

import io
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ...formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from ...scene.inspection import thing_of
from ...scene.output_formats import writer_for
from ...scene.stepping import is_busy
from ...support.errors import InputError
from ...world.objects import Thing
from .clients import Client
from .messages import Message, numbers
from .models import StageModel
from .snapshots import StageSnapshot
from .stage import LiveStage

FPS = 30
MOST_FRAMES = 120 * FPS
_STILL = 1e-4  # radians or metres, since the last frame that was kept
_TAIL = FPS // 2  # frames that are kept after the last movement
_EVERY = 3  # frames between messages

Change = tuple[str, str, str, str]  # grasp or release, the character, the side and the object


class History:
    """A new take begins when anything comes or goes, and after a pause. Standing still to think is left out."""

    def __init__(self, stage: LiveStage) -> None:
        self._stage = stage
        self._frames: deque[StageSnapshot] = deque(maxlen=MOST_FRAMES)
        self._marks: deque[tuple[int, Change]] = deque()
        self._things: dict[StageModel, Thing] = {}
        self._count = self._still = self._take = 0
        stage.on_posed(self._keep)
        stage.on("seek", self._seek)
        for name in ("take.glb", "take.html"):
            stage.downloads[name] = partial(self._download, Path(name))

    @property
    def _first(self) -> int:
        return self._count - len(self._frames)

    def _keep(self, snapshot: StageSnapshot) -> None:
        stage = self._stage
        if snapshot.tick % (60 // FPS):
            return
        last = self._frames[-1] if self._frames else None
        things = [model for model in snapshot.others if model.kind == "object"]
        if (
            stage.is_paused
            or not last
            or last.characters.keys() != snapshot.characters.keys()
            or things != [*self._things]
        ):
            self._frames.clear()
            self._marks.clear()
            self._things = {model: thing_of(stage.scene[model.name]) for model in things}
            self._count, self._still, self._take, last = 0, _TAIL, self._take + (self._count != 1), None
        elif is_busy(stage.scene, unless_thinking=True) or self._has_moved(last, snapshot):
            self._still = 0
        elif self._still < _TAIL:
            self._still += 1
        else:
            return
        # A copy, which has neither the message's text nor the poses of what is not the scene's.
        kept = StageSnapshot(snapshot.tick, snapshot.time, snapshot.characters, {m: snapshot.others[m] for m in things})
        self._marks += [(self._count, change) for change in _changes(last, kept)]
        self._frames.append(kept)
        self._count += 1
        while self._marks and self._marks[0][0] < self._first:
            self._marks.popleft()
        if self._count % _EVERY == 0 or self._still == _TAIL:
            marks = [{"frame": frame, "kind": kind, "object": name} for frame, (kind, _, _, name) in self._marks]
            span = {"take": self._take, "fps": FPS, "first": self._first, "last": self._count - 1}
            stage.broadcast({"type": "take", "marks": marks} | span, keep=True)

    def _has_moved(self, last: StageSnapshot, now: StageSnapshot) -> bool:
        pairs = [(last.others[model], now.others[model]) for model in self._things]
        for model, state in now.characters.items():
            before = last.characters[model]
            pairs += [(before.deliberate_pose, state.deliberate_pose), (before.base, state.base)]
        return any(a is not b and np.abs(a - b).max() > _STILL for a, b in pairs)

    def _seek(self, client: Client, message: Message) -> None:
        if self._frames:
            frame = int(np.clip(numbers(message, "frame"), self._first, self._count - 1))
            client.send(self._frames[frame - self._first].as_message({"type": "frame", "frame": frame}))

    def _download(self, name: Path) -> Callable[[], bytes]:
        frames, things = tuple(self._frames), dict(self._things)
        if len(frames) < 2:
            raise InputError("nothing has moved yet, so there is no clip. Give a character something to do.")

        def write() -> bytes:
            writer_for(name)(_recording(frames, things), file := io.BytesIO())
            return file.getvalue()

        return write


def _changes(before: StageSnapshot | None, now: StageSnapshot) -> Iterator[Change]:
    was, held = (
        {(model.name, hold.side, hold.name) for model, state in at.characters.items() for hold in state.holds}
        if at
        else set()
        for at in (before, now)
    )
    yield from (("release", *hold) for hold in sorted(was - held))
    yield from (("grasp", *hold) for hold in sorted(held - was))


def _recording(frames: Sequence[StageSnapshot], things: dict[StageModel, Thing]) -> Recording:
    characters = []
    for model, first in frames[0].characters.items():
        states, sensors = [frame.characters[model] for frame in frames], first.sensors
        touching = np.zeros((len(frames), sum(len(hand.names) for hand in sensors)), bool)
        for row, state in zip(touching, states, strict=True):
            row[list(state.touching)] = True
        bases, poses = np.array([state.base for state in states]), np.array([state.pose for state in states])
        characters.append(CharacterTrack(model.name, first.anatomy.figure, bases, poses, sensors, touching))
    objects = [
        ObjectTrack(model.name, thing.shape.surfaces, thing.ports, np.array([frame.others[model] for frame in frames]))
        for model, thing in things.items()
    ]
    marks = [
        Mark((k - 0.5 * (change[0] == "release")) / FPS, *change)  # a release came between two frames
        for k, frame in enumerate(frames)
        for change in _changes(frames[k - 1] if k else None, frame)
    ]
    return Recording(FPS, len(frames), tuple(characters), tuple(objects), tuple(marks))
