"""Opening a window on a recording."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyglet

from ..formats.recording import Recording
from ..support.errors import InputError

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_INSTEAD = "Write a file instead: -o OUT.png, -o OUT.gif or -o OUT.glb."


def show(recording: Recording, title: str = "vhuman") -> None:
    """Play the recording in a loop until the user closes the window."""
    window = open_window(title)
    try:
        from pyglet.graphics.shader import ShaderException  # only now is OpenGL known to load

        from .player import Player

        try:
            player = Player(window, recording)
        except ShaderException as error:
            raise InputError(f"the graphics driver refuses the window's shaders ({error}). {_INSTEAD}") from None
        pyglet.clock.schedule_interval(player.tick, 1 / 60)
        try:
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(player.tick)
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
