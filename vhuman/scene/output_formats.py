"""The formats that a recording can be saved in, by the ending of the file's name."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..formats.recording import Recording
from ..support.errors import InputError

Writer = Callable[[Recording, BinaryIO], None]


class Format(NamedTuple):
    module: str  # imported on first use
    writer: str
    tool_finder: str | None = None  # a function that raises `InputError` if a program that the writer needs is missing


FORMATS = {
    ".glb": Format("formats.glb", "write_glb"),
    ".anim.glb": Format("formats.glb", "write_animation_glb"),
    ".png": Format("rendering.pictures", "write_contact_sheet"),
    ".gif": Format("rendering.pictures", "write_gif"),
    ".mp4": Format("rendering.video", "write_mp4", "ffmpeg"),
    ".html": Format("formats.writers.page", "write_page"),
    ".vrma": Format("formats.writers.vrma", "write_vrma"),
    ".bvh": Format("formats.writers.bvh", "write_bvh"),
    ".x3d": Format("formats.writers.x3d", "write_x3d"),
    ".fbx": Format("formats.writers.fbx", "write_fbx", "converter"),
}
REPORT = ".json"


def writer_for(path: Path) -> Writer:
    """The longest ending that matches wins."""
    endings = [ending for ending in FORMATS if path.name.lower().endswith(ending)]
    if not endings:
        raise InputError(f"unknown output format. End the name with one of: {', '.join(FORMATS)}.", path)
    chosen = FORMATS[max(endings, key=len)]
    module = import_module(f"vhuman.{chosen.module}")
    if chosen.tool_finder is not None:
        getattr(module, chosen.tool_finder)()
    writer: Writer = getattr(module, chosen.writer)
    return writer
