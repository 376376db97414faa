"""Recording with a window. The devices have a thread of their own, so slow drawing costs no samples."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

import pyglet

from vhuman.viewing.window import drawing_in, open_window, run_ticks

from .take import Take

_INSTEAD = "With a device or a file, add --no-window."


def record_in_window(take: Take, title: str) -> None:
    """Until the window is closed, or the take ends."""
    with drawing_in(open_window(title, instead=_INSTEAD), _INSTEAD) as window, ThreadPoolExecutor(1) as pool:
        from .viewer import RecordingViewer

        viewer, running = RecordingViewer(window, take), pool.submit(take.run)
        try:
            run_ticks(lambda dt: pyglet.app.exit() if running.done() else viewer.tick(dt))
        finally:
            take.stop.set()
        running.result()
