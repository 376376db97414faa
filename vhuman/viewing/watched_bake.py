"""A bake for the window, which is made again whenever its scene or one of its plans is saved."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path

from ..plans.database import stamp_of
from ..scene.clip import Clip
from ..scene.debug_view import Insight
from ..scene.inspection import insights_of, plans_of
from ..scene.scene import Scene
from ..scene.stepping import after_each_tick
from ..support.errors import InputError


class WatchedBake:
    clip: Clip
    insights: list[tuple[Insight, ...]]  # for each frame but the first

    def __init__(self, file: Path, load: Callable[[], Scene], tell: Callable[[Clip | InputError], None]) -> None:
        self.notice = ""
        self._load, self._tell, self._stamps = load, tell, {file: stamp_of(file)}
        self._worker: threading.Thread | None = None
        self._outcome: tuple[Clip, list[tuple[Insight, ...]]] | InputError | None = None
        self.clip, self.insights = self._bake()

    def refresh(self) -> bool:
        """Call it often; it never waits. Is there a new clip?"""
        if self._worker is None:
            if saved := [path for path, stamp in self._stamps.items() if stamp_of(path) not in (stamp, None)]:
                self._stamps |= {path: stamp_of(path) for path in saved}
                self.notice = f"{saved[0].name} was saved. Thinking..."
                self._worker = threading.Thread(target=self._work, daemon=True)
                self._worker.start()
            return False
        if self._worker.is_alive():
            return False
        outcome, self._outcome, self._worker, self.notice = self._outcome, None, None, ""
        if isinstance(outcome, InputError):
            self.notice = f"error: {outcome}"
            self._tell(outcome)
        elif outcome is not None:
            self.clip, self.insights = outcome
            self.notice = next(
                (f"{t.character}: {t.plan} {t.status}: {t.reason}" for t in self.clip.tasks if t.reason), ""
            )
            self._tell(self.clip)
        return isinstance(outcome, tuple)

    def _work(self) -> None:
        try:
            self._outcome = self._bake()
        except InputError as error:
            self._outcome = error
            if (culprit := Path(str(error).partition(".xml:")[0] + ".xml")).suffix and stamp_of(culprit):
                self._stamps.setdefault(culprit, stamp_of(culprit))  # it may be one that is called for the first time

    def _bake(self) -> tuple[Clip, list[tuple[Insight, ...]]]:
        scene, seen = self._load(), list[tuple[Insight, ...]]()
        self._stamps |= plans_of(scene).stamps

        def look() -> None:
            now = insights_of(scene)
            seen.append(seen[-1] if seen and seen[-1] == now else now)

        after_each_tick(scene, look)
        return scene.bake(60), seen
