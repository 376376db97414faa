"""Opening a window on a recording, or on a live scene."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import pyglet

from ..formats.recording import Recording
from ..support.errors import InputError

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

    from ..performing.export import Angle
    from ..performing.troupe import Troupe
    from ..scene.scene import Scene
    from .viewer import Viewer
    from .watched_bake import Showing

_INSTEAD = "Write a file instead: -o OUT.png, -o OUT.gif or -o OUT.glb."


def show(recording: Recording, title: str = "vhuman", showing: Showing | None = None) -> None:
    """Play the recording in a loop until the user closes the window. `showing` is where it comes from."""

    def player(window: BaseWindow) -> Viewer:
        from .player import Player

        return Player(window, recording, showing)

    _run(open_window(title), player)


def show_live(window: BaseWindow, scene: Scene, advance: Callable[[float], str | None]) -> None:
    from .live import LiveViewer

    _run(window, lambda window: LiveViewer(window, scene, advance))


def show_troupe(troupe: Troupe, angle: Angle) -> None:
    """Run a live performance until it ends or the user closes the window."""
    window = open_window("vhuman", instead="Use --serve, or record with -o OUT.glb and no window.")
    from .troupe import TroupeViewer

    _run(window, lambda window: TroupeViewer(window, troupe, angle))


def _run(window: BaseWindow, make: Callable[[BaseWindow], Viewer]) -> None:
    try:
        from pyglet.graphics.shader import ShaderException  # only now is OpenGL known to load

        try:
            viewer = make(window)
        except ShaderException as error:
            raise InputError(f"the graphics driver refuses the window's shaders ({error}). {_INSTEAD}") from None
        pyglet.clock.schedule_interval(viewer.tick, 1 / 60)
        try:
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(viewer.tick)
    finally:
        window.close()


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
