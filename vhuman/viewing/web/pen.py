"""The stage's pad: ink comes in, and a gesture's encoding goes out to every client."""

from __future__ import annotations

from collections import deque
from pathlib import Path

from ...motion.gestures.library import gestures_in
from ...performing.pen.encoding import encoding_of
from ...performing.pen.handwriting import Handwriting
from ...performing.pen.ink import Ink, ink_of
from ...performing.pen.playback import perform
from ...scene.task import Task
from ...support.errors import InputError
from .clients import Client
from .commands import character_in, check_task_limit
from .messages import Message, text
from .reports import number_of
from .stage import LiveStage

_RECENT = 30  # letters, to calibrate from


class Pad:
    def __init__(self, stage: LiveStage, writer: Handwriting, library: Path | None) -> None:
        self._stage, self._writer, self._library = stage, writer, library
        self._recent: deque[Ink] = deque(maxlen=_RECENT)
        self._playing: dict[str, Task] = {}
        with stage.fence.standing(learning=True):
            self._names = {symbol: entry.name for symbol, entry in gestures_in(library).items()}
        if library is not None:
            stage.fence.allow(library)
        stage.add_page("pen", Path(__file__).parent / "static" / "pen", "Pen")
        stage.on("pen.read", self._read)
        stage.on("pen.teach", self._teach)
        stage.on("pen.calibrate", self._calibrate)
        stage.on("pen.gestures", lambda client, message: {"gestures": self._names})
        stage.on("gesture", self._play)
        stage.downloads["handwriting.json"] = lambda: self._writer.as_json

    def _read(self, client: Client, message: Message) -> Message:
        encoding = self._writer.encode(ink := ink_of(message.get("strokes"), 1.0, "the ink"))
        self._recent.append(ink)
        return {"symbol": encoding.symbol, "style": encoding.style}

    def _teach(self, client: Client, message: Message) -> Message:
        symbol = text(message, "symbol")
        self._writer = self._writer.taught(symbol, [ink_of(message.get("strokes"), 1.0, "the ink")])
        return {"samples": len(self._writer.samples[symbol])}

    def _calibrate(self, client: Client, message: Message) -> Message:
        self._writer = self._writer.calibrated([*self._recent])
        return {"letters": len(self._recent)}

    def _play(self, client: Client, message: Message) -> Message:
        """It interrupts what the character does, and takes the place of a gesture that it is making."""
        encoding = encoding_of(message, "gesture")
        check_task_limit(
            body := character_in(self._stage, message | ({"character": encoding.avatar} if encoding.avatar else {}))
        )
        try:
            task, sent = perform(body, encoding, self._library, "gesture", at_once=True)
        except InputError as error:
            raise InputError(str(error).removeprefix("gesture: ")) from None
        if (last := self._playing.get(body.name)) is not None:
            last.halt()
        self._playing = {name: own for name, own in self._playing.items() if not own.done} | {body.name: task}
        self._stage.broadcast({"type": "gesture"} | sent.as_message())
        return {"task": number_of(task)}
