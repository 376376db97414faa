"""A file for the pen: ink as JSON or InkML, or a gesture's encoding."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ...support.json_files import check_format, read_json
from . import encoding
from .encoding import Encoding
from .ink import MOST_BYTES, Ink, ink_of
from .inkml import read_inkml


def read_pen_file(path: Path, pad: float | None = None) -> Ink | Encoding:
    if path.suffix.lower() in (".inkml", ".ink", ".xml"):
        ink = read_inkml(path)
        return replace(ink, pad=pad or ink.pad)
    facts = read_json(path, MOST_BYTES)
    if isinstance(facts, dict) and "strokes" not in facts and "style" in facts:
        facts = check_format(
            {"format": encoding.FORMAT} | facts, encoding.FORMAT, encoding.VERSION, encoding.KEYS, path, "pen"
        )
        return encoding.encoding_of(facts, path)
    return ink_of(facts.get("strokes") if isinstance(facts, dict) else None, pad, path)
