"""The stage of `vhuman serve`: a scene file, with all that its clients can do to it."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from .additions import add_message
from .clients import Client
from .commands import Commands
from .document import SceneDocument
from .drafts import Drafts
from .edits import Edits
from .history import History
from .loader import Loader
from .moves import move_message
from .notices import Warnings
from .plan_check import PlanCheck
from .ports import Ports
from .properties import edit_message
from .put_down import PutDown
from .reports import Reports
from .session import SceneSession
from .stage import LiveStage


class Director:
    def __init__(
        self, file: Path, seed: int = 0, plans: Sequence[Path] = (), grasps: Sequence[Path] = (), waits: bool = True
    ) -> None:
        """If it `waits`, the scene's own runs begin when the first client has come to see them."""
        file, plans = file.absolute(), [folder.absolute() for folder in plans]
        self.stage = stage = LiveStage(None, file.stem, file.parent)
        uploads = tempfile.TemporaryDirectory(prefix="vhuman-", ignore_cleanup_errors=True)
        stage.on_close(uploads.cleanup)
        for folder in plans:
            stage.fence.allow(folder)
        try:
            warnings, loader = Warnings(stage), Loader(stage.fence, Path(uploads.name), file, seed, plans, grasps)
            self.edits = Edits(stage, loader, SceneDocument.read(file))
            self.session = SceneSession(self.edits, Drafts(self.edits), Reports(stage), warnings)
        except BaseException:
            stage.close()
            raise
        stage.is_paused = self._waits = waits
        History(stage)
        Commands(stage)
        PutDown(stage)
        PlanCheck(stage)
        Ports(stage, self.edits)
        stage.on("add", partial(add_message, self.edits))
        stage.on("edit", partial(edit_message, self.edits))
        stage.on("move", partial(move_message, self.edits))
        stage.on_join(self._begin)
        for point in entry_points(group="vhuman.stage"):
            point.load()(stage)

    def _begin(self, client: Client) -> None:
        if self._waits:
            self._waits = self.stage.is_paused = False
