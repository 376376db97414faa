"""A window on a scene that somebody else steps. Importing this module loads OpenGL."""

from __future__ import annotations

from collections.abc import Callable

from pyglet.window import BaseWindow

from ..rendering.camera import Camera
from ..rendering.overview import overview
from ..scene.inspection import insights_of, single_frame
from ..scene.scene import Scene
from .hud import Labels
from .state import DrawState
from .viewer import ROOM, Viewer


class LiveViewer(Viewer):
    def __init__(self, window: BaseWindow, scene: Scene, advance: Callable[[float], str | None]) -> None:
        """`advance` lets time pass. It returns a notice to show, or None to close the window."""
        super().__init__(window)
        self._scene, self._advance, self._hud = scene, advance, Labels()
        self._subjects: object = None
        self.shown.add("plan")
        self._recording = single_frame(scene)
        self._camera = overview(self._recording, (), window.width / window.height)
        self.orbit.zoom = 1.25 * ROOM

    def tick(self, dt: float) -> None:
        if (notice := self._advance(dt)) is None:
            self.window.dispatch_event("on_close")
            return
        self.notice, self._recording = notice, single_frame(self._scene)
        if (subjects := (self._scene.characters, self._scene.objects)) != self._subjects:
            self._subjects = subjects
            self._set_tracks(self._recording.characters, self._recording.objects)
        snapshot = DrawState.of(self._recording, 0)
        places = [frames.round(4).tobytes() for frames in (*snapshot.joints, *snapshot.objects)]
        self._draw_if_changed((places, insights_of(self._scene)), dt)

    def on_draw(self) -> None:
        if self._subjects is not None:
            self._draw(DrawState.of(self._recording, 0), insights_of(self._scene))

    @property
    def _base(self) -> Camera:
        return self._camera
