"""Keeping the paths in some XML right when it goes to another folder."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape, unescape

from ...support.fence import is_allowed

_FILE_NAME = re.compile(r"""(?<=["'>])[^"'<>\n]+\.\w{2,5}(?=["'<])""")


def relative(path: Path, folder: Path) -> str:
    with suppress(ValueError):  # there is no relative path to another drive
        path = Path(os.path.relpath(path.resolve(), folder.resolve()))
    return path.as_posix()


def relocated(name: str, old: Path, new: Path) -> str:
    """As it is, unless it names a file from the old folder."""
    path = old / name.strip().replace("\\", "/")
    is_file = old != new and is_allowed(path) and os.path.isfile(path)  # noqa: PTH113 - unlike Path's, it never raises
    return relative(path, new) if is_file else name


def relocated_text(xml: str, old: Path, new: Path) -> str:
    """All else stays as it was written, so the XML need not be sound."""

    def swap(found: re.Match[str]) -> str:
        name = unescape(found[0])
        return found[0] if (path := relocated(name, old, new)) == name else escape(path)

    return _FILE_NAME.sub(swap, xml)
