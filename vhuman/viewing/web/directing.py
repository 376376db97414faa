"""The stage of `vhuman serve`: a scene file, with all that its clients can do to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from importlib.metadata import entry_points
from pathlib import Path

from ...scene.scene import Scene
from .clients import Client
from .commands import Commands
from .drafts import Drafts
from .edits import Edits
from .history import History
from .messages import Message, flag
from .ports import Ports
from .put_down import PutDown
from .reports import Reports
from .stage import LiveStage

BUDGET = 0.008  # seconds of thinking in each tick


class Director:
    def __init__(self, file: Path, load: Callable[[], Scene], plans: Iterable[Path] = (), waits: bool = True) -> None:
        """If it `waits`, the scene's own runs begin when the first client has come to see them."""
        self.stage = stage = LiveStage(None, file.stem, file.absolute().parent)
        self._load = load
        for folder in plans:
            stage.fence.allow(folder)
        stage.scene, stage.is_paused, self._waits = self._loaded(), waits, waits
        self.edits = Edits(stage)
        History(stage)
        self._reports = Reports(stage)
        Commands(stage)
        PutDown(stage)
        Ports(stage, self.edits)
        Drafts(stage, file)
        stage.on("restart", self._restart)
        stage.on_join(self._begin)
        for point in entry_points(group="vhuman.stage"):
            point.load()(stage)

    def _loaded(self) -> Scene:
        with self.stage.fence.standing(learning=True):  # the scene itself may name any file
            scene = self._load()
        scene.budget = BUDGET
        return scene

    def _begin(self, client: Client) -> None:
        if self._waits:
            self._waits = self.stage.is_paused = False

    def _restart(self, client: Client, message: Message) -> Future[Message | None]:
        runs, edits = flag(message, "runs", True), self.edits.copy()

        def load() -> Scene:
            edits.apply(scene := self._loaded())
            for task in () if runs else scene.tasks[::-1]:
                task.halt()
            return scene

        def swap(scene: Scene) -> None:
            for task in self.stage.scene.tasks[::-1]:
                task.halt()
            self.stage.scene = scene
            self._reports.listen()

        return self.stage.aside(load, swap)
