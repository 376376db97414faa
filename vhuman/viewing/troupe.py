"""A window on a live performance. Importing this module loads OpenGL."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from pyglet.window import BaseWindow, key

from ..performing.export import Angle, cameras_for
from ..performing.troupe import Troupe, recording_of
from ..rendering.camera import Camera
from ..rendering.moments import lettering
from ..scene.debug_view import Insight, owners_of
from .hud import Labels, Legend
from .state import DrawState
from .viewer import ROOM, Viewer, key_name

_KEEPING_UP = 0.5  # seconds: the half-life with which the camera follows the figures over the floor
_CLIP_KEYS = 12  # F1 and those after it


class TroupeViewer(Viewer):
    def __init__(self, window: BaseWindow, troupe: Troupe, angle: Angle) -> None:
        super().__init__(window)
        self._troupe, self._hud, self._held = troupe, Labels(), set[str]()
        self._still = recording_of([troupe.parts()], 60)
        self._camera = cameras_for(self._still, angle, window.width / window.height)[0]
        self._home = self._middle = self._middle_now()
        self._set_tracks(self._still.characters, ())
        self.orbit.zoom = 1.25 * ROOM

    def tick(self, dt: float) -> None:
        troupe = self._troupe
        for feed in troupe.feeds:
            for name in self._held:
                feed.press(name, dt)
        troupe.advance(dt)
        if troupe.ended:
            self.window.dispatch_event("on_close")
            return
        self.notice, self._still = troupe.notice, recording_of([troupe.parts()], 60)
        self._middle = self._middle + (self._middle_now() - self._middle) * (1 - 0.5 ** (dt / _KEEPING_UP))
        places = [frames.round(4).tobytes() for frames in (*DrawState.of(self._still, 0).joints, self._middle)]
        self._draw_if_changed(places, dt)

    def on_draw(self) -> None:
        acts = zip(self._troupe.acts, self._still.characters, strict=False)
        self._draw(
            DrawState.of(self._still, 0), [Insight(own.name, (), owners_of(act.arbiter)) for (act, _), own in acts]
        )

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if 0 <= symbol - key.F1 < min(_CLIP_KEYS, len(self._troupe.clips)):
            self._troupe.play(self._troupe.clips[symbol - key.F1])
        elif symbol in (key.R, key.K, key.B, key.H, key.Q):
            super().on_key_press(symbol, modifiers)
        else:
            self._held.add(name := key_name(symbol))
            for feed in self._troupe.feeds:
                feed.press(name, 0.0)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.discard(key_name(symbol))

    def on_deactivate(self) -> None:
        self._held.clear()

    @property
    def _base(self) -> Camera:
        shift = self._middle - self._home
        return replace(self._camera, eye=self._camera.eye + shift, target=self._camera.target + shift)

    def _middle_now(self) -> np.ndarray:
        return np.asarray(np.mean([track.frames(0)[0, :3, 3] for track in self._still.characters], 0) * [1, 0, 1])

    def _legend(self, own: Legend = ()) -> Legend:
        keys = [row for feed in self._troupe.feeds for row in feed.legend]
        keys += [(f"F{number}", lettering(clip)) for number, clip in enumerate(self._troupe.clips[:_CLIP_KEYS], 1)]
        rows = super()._legend(tuple((name, action, False) for name, action in dict.fromkeys(keys)))
        return tuple(row for row in rows if row[0] not in ("S", "P", "T"))
