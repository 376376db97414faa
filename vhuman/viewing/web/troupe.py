"""Creatures and puppets on the web stage: a live performance, or a finished one over and over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from ...performing.feeds import Feed
from ...performing.troupe import PosedFigure, Troupe
from ...support.errors import InputError
from ..state import Playhead
from .clients import Client
from .messages import Message, text
from .models import figure_glb, joint_frames, joint_names
from .stage import LiveStage


class WebPerformance:
    """A page that joins takes the first free place among the performers, and keeps it until it quits or leaves."""

    def __init__(
        self, troupe: Troupe, guides: Sequence[Callable[[], bytes]] = (), mediapipe: Path | None = None
    ) -> None:
        """`guides` make a PNG for each act. A troupe that is not live must have run to its end."""
        self.failure: InputError | None = None  # of a device; it stops the stage
        self._troupe, self._players, parts = troupe, dict[Client, Feed](), troupe.parts()
        self._names = [part.name for part in parts[: len(troupe.acts)]]
        self._rerun = None if troupe.live else troupe.recording()
        self._clock = Playhead(troupe.fps, self._rerun.frame_count if self._rerun else 1)
        self._places = [feed for feed in troupe.feeds if feed.script is not None]

        stage = self.stage = LiveStage(title=", ".join(self._names))
        self._models = [
            stage.show(part.name, figure_glb(part.figure), None, joint_names(part.figure)) for part in parts
        ]
        self._facts: Message = {"type": "troupe", "clips": troupe.clips if troupe.live else [], "script": None}
        self._facts |= {"webcam": mediapipe is not None, "guides": self._names[: len(guides)]}
        for number, guide in enumerate(guides):
            stage.downloads[f"guide{number}.png"] = partial(lambda make: make, cache(guide))
        for script in (feed.script for feed in self._places if feed.script is not None):
            stage.files["hands"], self._facts["script"] = script.parent, f"/hands/{script.name}"
        if mediapipe is not None:
            stage.files["mediapipe"] = mediapipe
        stage.scripts.append("/stage/troupe.js")
        stage.on("troupe.state", lambda client, message: {"state": self._state()})
        stage.on("troupe.play", self._play)
        stage.on("troupe.join", self._join)
        stage.on("troupe.quit", lambda client, message: self._quit(client))
        stage.on("hands", self._follow)
        stage.on_leave(self._quit)
        stage.on_tick(self._tick)

    def _tick(self, dt: float) -> None:
        if self._rerun is None:
            try:
                self._troupe.advance(dt)
            except InputError as error:
                self.failure = error
            if self.failure is not None or self._troupe.ended:
                self.stage.stopping.set()
            parts = self._troupe.parts()
        else:
            self._clock.advance(dt)
            k = self._clock.frame
            parts = [PosedFigure(t.name, t.figure, t.poses[k], t.placements[k]) for t in self._rerun.characters]
        for model, part in zip(self._models, parts, strict=True):
            model.pose(joint_frames(part.figure, part.pose, part.placement))
        self.stage.broadcast(self._state(), keep=True)

    def _state(self) -> Message:
        owners = {feed: client.id for client, feed in self._players.items()}
        places = [{"plays": self._played_by(feed), "client": owners.get(feed)} for feed in self._places]
        return self._facts | {"notice": self._troupe.notice if self._rerun is None else "", "places": places}

    def _played_by(self, feed: Feed) -> list[str]:
        return [name for name, (_, own) in zip(self._names, self._troupe.acts, strict=True) if own is feed]

    def _play(self, client: Client, message: Message) -> None:
        """A performer's page plays it on that performer's own figures, and any other on all."""
        if self._rerun is not None:
            raise InputError("this show is a recording. Give its clips with --trigger.")
        self._troupe.play(self._troupe.clip_named(text(message, "clip")[:200]), self._players.get(client))

    def _join(self, client: Client, message: Message) -> Message:
        if client not in self._players:
            if (feed := next((f for f in self._places if f not in self._players.values()), None)) is None:
                way = "Wait for a performer to leave." if self._places else "Start the show with --device browser."
                raise InputError(f"there is no free place for a performer. {way}")
            self._players[client] = feed
        return {"plays": self._played_by(self._players[client])}

    def _quit(self, client: Client) -> None:
        self._players.pop(client, None)

    def _follow(self, client: Client, message: Message) -> None:
        if client in self._players:
            self._players[client].receive(message)
