"""Recording with a window. The devices have a thread of their own, so slow drawing costs no samples."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import pyglet

from vhuman.support.errors import InputError
from vhuman.viewing.window import open_window

from .take import Take

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_INSTEAD = "With a device or a file, add --no-window."


def record_in_window(take: Take, title: str) -> None:
    """Until the window is closed, or the take ends."""
    window = open_window(title, instead=_INSTEAD)
    try:
        _watch(window, take)
    finally:
        window.close()


def _watch(window: BaseWindow, take: Take) -> None:
    from pyglet.graphics.shader import ShaderException  # only now is OpenGL known to load

    from .monitor import Monitor

    try:
        monitor = Monitor(window, take)
    except ShaderException as error:
        raise InputError(f"the graphics driver refuses the window's shaders ({error}). {_INSTEAD}") from None
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(take.run)

        def tick(dt: float) -> None:
            if running.done():
                pyglet.app.exit()
            else:
                monitor.tick(dt)

        pyglet.clock.schedule_interval(tick, 1 / 60)
        try:
            pyglet.app.run(None)
        finally:
            take.stop.set()
            pyglet.clock.unschedule(tick)
        running.result()
