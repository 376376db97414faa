"""The formats that a recording can be saved in, by the ending of the file's name."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from ..formats.recording import Recording
from ..support.errors import InputError

Writer = Callable[[Recording, BinaryIO], None]


# Each of these imports its writer, and raises InputError if a tool that the writer needs is missing.
def _glb() -> Writer:
    from ..formats.glb import write_glb

    return write_glb


def _animation_glb() -> Writer:
    from ..formats.glb import write_animation_glb

    return write_animation_glb


def _png() -> Writer:
    from ..rendering.pictures import write_contact_sheet

    return write_contact_sheet


def _gif() -> Writer:
    from ..rendering.pictures import write_gif

    return write_gif


def _vrma() -> Writer:
    from ..formats.writers.vrma import write_vrma

    return write_vrma


def _bvh() -> Writer:
    from ..formats.writers.bvh import write_bvh

    return write_bvh


def _x3d() -> Writer:
    from ..formats.writers.x3d import write_x3d

    return write_x3d


def _fbx() -> Writer:
    from ..formats.writers.fbx import converter, write_fbx

    converter()
    return write_fbx


def _html() -> Writer:
    from ..formats.writers.page import write_page

    return write_page


def _mp4() -> Writer:
    from ..rendering.video import ffmpeg, write_mp4

    ffmpeg()
    return write_mp4


FORMATS: dict[str, Callable[[], Writer]] = {
    ".glb": _glb,
    ".anim.glb": _animation_glb,
    ".png": _png,
    ".gif": _gif,
    ".mp4": _mp4,
    ".html": _html,
    ".vrma": _vrma,
    ".bvh": _bvh,
    ".x3d": _x3d,
    ".fbx": _fbx,
}
REPORT = ".json"


def writer_for(path: Path) -> Writer:
    """The longest ending that matches wins."""
    endings = [ending for ending in FORMATS if path.name.lower().endswith(ending)]
    if not endings:
        raise InputError(f"unknown output format. End the name with one of: {', '.join(FORMATS)}.", path)
    return FORMATS[max(endings, key=len)]()
