"""What a window on a recording and one on a live scene share. Importing this module loads OpenGL."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pyglet.window import BaseWindow, key, mouse

from ..formats.recording import CharacterTrack, ObjectTrack
from ..geometry.transforms import transform_points
from ..rendering.camera import Camera
from ..scene.debug_view import Insight
from .hud import Labels, Legend
from .panels import insight_lines, notice_lines, ranks_of
from .scene_renderer import SceneRenderer, projection
from .state import DrawState, Orbit

ROOM = 1.1  # cameras stand back this much, to keep the subject clear of the timeline
_TOGGLES = {key.K: "skeleton", key.S: "sensors", key.P: "ports", key.T: "plan", key.B: "owners", key.H: "legend"}


class Viewer(ABC):
    """The camera, the overlays and the panels. It handles the window's events."""

    _hud: Labels
    _characters: Sequence[CharacterTrack]
    _objects: Sequence[ObjectTrack]

    def __init__(self, window: BaseWindow) -> None:
        self.window, self.orbit, self.shown = window, Orbit(zoom=ROOM), {"legend"}
        self.notice = ""  # shown at the bottom
        self._renderer, self._exposed = SceneRenderer((), ()), True
        self._drawn: object = None
        window.push_handlers(self)

    @abstractmethod
    def tick(self, dt: float) -> None: ...

    @property
    @abstractmethod
    def _base(self) -> Camera: ...

    def on_expose(self) -> None:
        self._exposed = True

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in _TOGGLES:
            self.shown ^= {_TOGGLES[symbol]}
        elif symbol == key.R:
            self.orbit = Orbit(zoom=ROOM)
        elif symbol == key.Q:
            self.window.dispatch_event("on_close")

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if buttons & mouse.LEFT and not modifiers & key.MOD_SHIFT:
            self.orbit.turn(self._base, dx / self.window.height, dy / self.window.height)
        else:
            self.orbit.pan(self._base, dx / self.window.height, dy / self.window.height)

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.orbit.approach(scroll_y)

    def _set_tracks(self, characters: Sequence[CharacterTrack], objects: Sequence[ObjectTrack]) -> None:
        self._characters, self._objects, self._exposed = characters, objects, True
        self._renderer.set_tracks(characters, objects)

    def _draw_if_changed(self, state: object, dt: float) -> None:
        state = state, self._legend(), repr(self.orbit), self.window.size, self.notice
        if self._exposed or state != self._drawn:
            self._drawn, self._exposed = state, False
            self.window.draw(dt)

    def _draw(self, snapshot: DrawState, insights: Sequence[Insight]) -> None:
        size, (width, height) = self.window.get_framebuffer_size(), self.window.size
        if min(size) < 1:
            return
        if "owners" in self.shown:
            snapshot = replace(snapshot, ranks=tuple(ranks_of(track, insights) for track in self._characters))
        self._renderer.draw(snapshot, camera := self.orbit.applied(self._base), size, self.shown)
        if "ports" in self.shown:
            self._hud.tags(self._port_names(snapshot, camera))
        legend = self._legend() if "legend" in self.shown else (("H", "show the keys", False),)
        self._hud.legend(legend, height)
        for topic, x, top in (("plan", -10, height - 10), ("owners", 10, height - 34 - 20 * len(legend))):
            if topic in self.shown:
                self._hud.panel(insight_lines(insights, topic, (top - 70) // 18), x, top, width)
        lines = notice_lines(self.notice, width // 8)
        self._hud.panel(lines, -10, 72 + 18 * len(lines), width)

    def _legend(self, own: Legend = ()) -> Legend:
        return (
            ("drag", "orbit", False),
            ("right-drag", "pan", False),
            ("wheel", "zoom", False),
            *own,
            ("R", "reset the view", False),
            ("K", "skeleton", "skeleton" in self.shown),
            ("S", "sensors", "sensors" in self.shown),
            ("P", "ports", "ports" in self.shown),
            ("T", "plan tree", "plan" in self.shown),
            ("B", "bone owners", "owners" in self.shown),
            ("H", "hide these keys", "legend" not in self.shown),
            ("Q, Esc", "close", False),
        )

    def _port_names(self, snapshot: DrawState, camera: Camera) -> list[tuple[str, float, float]]:
        width, height = self.window.size
        lens, names = projection(camera, width / height), []
        for track, matrix in zip(self._objects, snapshot.objects, strict=True):
            for port in track.ports if matrix[:3, :3].any() else ():
                beside = transform_points(matrix, port.frame[:3, 3]) + camera.frame[:3, 0] * 1.1 * np.median(port.half)
                x, y, _, depth = lens @ np.append(beside, 1.0)
                if max(abs(x), abs(y)) < depth:
                    names.append((port.name, (1 + x / depth) * width / 2, (1 + y / depth) * height / 2))
        return names


def key_name(symbol: int) -> str:
    return key.symbol_string(symbol).lstrip("_")
