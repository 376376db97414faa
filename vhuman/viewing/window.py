"""Opening a window on a recording, or on a live scene."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import pyglet

from ..formats.recording import Recording
from ..support.errors import InputError

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

    from ..performing.export import Angle
    from ..performing.troupe import Troupe
    from ..scene.scene import Scene
    from .watched_bake import WatchedBake

_INSTEAD = "Write a file instead: -o OUT.png, -o OUT.gif or -o OUT.glb."


def show(recording: Recording, title: str = "vhuman", watched: WatchedBake | None = None) -> None:
    """Play the recording in a loop until the user closes the window. `watched` is where it comes from."""
    with drawing_in(open_window(title)) as window:
        from .player import Player

        run_ticks(Player(window, recording, watched).tick)


def show_live(window: BaseWindow, scene: Scene, advance: Callable[[float], str | None]) -> None:
    with drawing_in(window):
        from .live import LiveViewer

        run_ticks(LiveViewer(window, scene, advance).tick)


def show_troupe(troupe: Troupe, angle: Angle) -> None:
    """Run a live performance until it ends or the user closes the window."""
    with drawing_in(open_window("vhuman", instead="Use --serve, or record with -o OUT.glb and no window.")) as window:
        from .troupe import TroupeViewer

        run_ticks(TroupeViewer(window, troupe, angle).tick)


@contextmanager
def drawing_in(window: BaseWindow, instead: str = _INSTEAD) -> Iterator[BaseWindow]:
    """Close the window after the block, and explain a driver that refuses the shaders."""
    with closing(window):
        from pyglet.graphics.shader import ShaderException  # only now is OpenGL known to load

        try:
            yield window
        except ShaderException as error:
            raise InputError(f"the graphics driver refuses the window's shaders ({error}). {instead}") from None


def run_ticks(tick: Callable[[float], None]) -> None:
    """Call back 60 times a second, until the window closes."""
    pyglet.clock.schedule_interval(tick, 1 / 60)
    try:
        pyglet.app.run(None)
    finally:
        pyglet.clock.unschedule(tick)


def open_window(title: str, size: tuple[int, int] = (1100, 720), instead: str = _INSTEAD) -> BaseWindow:
    """A window with OpenGL 3.3, smoothed if the driver can. Raises `InputError` where there can be none."""
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    # Each platform and driver fails with exceptions of its own, some of them while pyglet is being imported.
    try:
        screen = pyglet.display.get_display().get_default_screen()
    except Exception as error:
        raise InputError(f"there is no display to open a window on ({error}). {instead}") from None
    try:
        for samples in (4, 0):
            wanted = pyglet.gl.Config(  # type: ignore[abstract]
                major_version=3,
                minor_version=3,
                forward_compatible=True,
                double_buffer=True,
                depth_size=24,
                sample_buffers=min(samples, 1),
                samples=samples,
            )
            if configs := screen.get_matching_configs(wanted):
                window: BaseWindow = pyglet.window.Window(*size, title, resizable=True, config=configs[0])
                window.set_minimum_size(320, 240)
                return window
        cause = "the display offers none"
    except Exception as error:
        cause = str(error) or type(error).__name__
    raise InputError(f"the window needs OpenGL 3.3 ({cause}). Install a graphics driver, such as Mesa. {instead}")
