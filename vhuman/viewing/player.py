"""What the window's keys and mouse do. Importing this module loads OpenGL."""

from __future__ import annotations

from pyglet.window import BaseWindow, key

from ..formats.recording import Recording
from ..rendering.camera import Camera
from ..rendering.closeup import CloseUp
from ..rendering.frame_contents import frame_at, working_hands
from ..rendering.overview import overview
from ..scene.clip import clip_recording
from .hud import BAR_HEIGHT, Hud, Legend
from .state import DrawState, Orbit, Playhead
from .viewer import ROOM, Viewer
from .watched_bake import WatchedBake


class Player(Viewer):
    """Plays a recording."""

    _hud: Hud
    _cameras: dict[int, list[Camera]]  # for each frame

    def __init__(self, window: BaseWindow, recording: Recording, watched: WatchedBake | None = None) -> None:
        super().__init__(window)
        self._watched, self._scrubbing = watched, False
        self.shown |= {"plan"} if watched else set()
        self._hud = Hud(recording)
        self._load(recording)

    def tick(self, dt: float) -> None:
        """Let time pass, and draw if anything has changed."""
        if self._watched is not None:
            if self._watched.refresh():
                self._load(clip_recording(self._watched.clip))
            self.notice = self._watched.notice
        self.playback.advance(dt)
        self._draw_if_changed(self.playback.frame, dt)

    def on_draw(self) -> None:
        frame, seen = self.playback.frame, self._watched.insights if self._watched else []
        self._draw(DrawState.of(self.recording, frame), seen[min(max(frame - 1, 0), len(seen) - 1)] if seen else ())
        self._hud.timeline(frame, self.window.width)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        frame = self.playback.frame
        marks = [frame_at(self.recording, mark.time) for mark in self.recording.marks]
        if symbol == key.SPACE:
            self.playback.playing = not self.playback.playing
        elif symbol == key.UP:
            self.playback.seek(min((m for m in marks if m > frame), default=self.recording.frame_count))
        elif symbol == key.DOWN:
            self.playback.seek(max((m for m in marks if m < frame), default=0))
        elif symbol in (key.HOME, key.END):
            self.playback.seek(0 if symbol == key.HOME else self.recording.frame_count)
        elif symbol == key.C:
            self._follow((self._following + 1) % (len(self._hands) + 1))
        else:
            super().on_key_press(symbol, modifiers)

    def on_text_motion(self, motion: int) -> None:
        """Unlike key presses, these repeat while a key is held."""
        steps = {key.MOTION_LEFT: -1, key.MOTION_RIGHT: 1}
        if motion in steps:
            self.playback.seek(self.playback.frame + steps[motion])

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._scrubbing = y < BAR_HEIGHT
        if self._scrubbing:
            self.playback.seek(self._hud.frame_under(x, self.window.width))

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if self._scrubbing:
            self.playback.seek(self._hud.frame_under(x, self.window.width))
        else:
            super().on_mouse_drag(x, y, dx, dy, buttons, modifiers)

    @property
    def _base(self) -> Camera:
        return self._cameras[self._following][self.playback.frame]

    def _follow(self, index: int) -> None:
        if index not in self._cameras:
            self._cameras[index] = CloseUp(self.recording, self._hands[index - 1]).cameras()
        self._following, self.orbit = index, Orbit(zoom=ROOM)

    def _load(self, recording: Recording) -> None:
        self.recording = self._hud.recording = recording
        self.playback, self._hands = Playhead(recording.fps, recording.frame_count), working_hands(recording)
        self._following = 0  # 0 for the whole scene, and then each working hand
        whole = overview(recording, self._hands, self.window.width / self.window.height)
        self._cameras = {0: [whole] * recording.frame_count}
        self._set_tracks(recording.characters, recording.objects)

    def _legend(self, own: Legend = ()) -> Legend:
        close_up = self._hands[self._following - 1].side_name if self._following else "hand close-up"
        return super()._legend(
            (
                ("Space", "pause", not self.playback.playing),
                ("Left, Right", "step a frame", False),
                ("Down, Up", "jump to a mark", False),
                ("C", close_up, self._following > 0),
            )
        )
