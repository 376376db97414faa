"""Text however an editor saved it: whole, or line by line in memory that does not grow with it."""

from __future__ import annotations

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import cast

from .errors import InputError

LONGEST_LINE = 200_000_000  # characters; a capture in JSON is one line

_LENIENT = "vhuman-cp1252"

File = Path | zipfile.Path


def decode(data: bytes) -> str:
    """With plain line ends."""
    text = data.decode(_encoding(data[:2]), _LENIENT)
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a\0")


def lines_of(path: File) -> Iterator[tuple[int, str]]:
    """Each line's number, and the line with its end."""
    if not path.is_file():
        raise InputError("no such file. Check the path.", path)
    try:
        with cast(io.BufferedReader, path.open("rb")) as stored:
            data = gzip.GzipFile(fileobj=stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored
            with io.TextIOWrapper(data, _encoding(data.peek(2)[:2]), _LENIENT) as text:
                for number in count(1):
                    if not (line := text.readline(LONGEST_LINE)):
                        return
                    if len(line) == LONGEST_LINE:
                        limit = f"{LONGEST_LINE // 10**6} MB"
                        raise InputError(f"is longer than the limit of {limit}. Split it.", f"{path}:{number}")
                    yield number, line.lstrip("\ufeff").rstrip("\x1a")
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read it ({cause}). Check the path, or save it again.", path) from None


def _encoding(start: bytes) -> str:
    if start in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    if start.count(0) == 1 and len(start) == 2:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """What is not UTF-8 is most often Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_LENIENT, _as_windows)
