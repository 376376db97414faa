"""Text however an editor saved it: whole, or line by line in memory that does not grow with it."""

from __future__ import annotations

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import cast

import chardet

from .errors import InputError

LONGEST_LINE = 200_000_000  # characters; a capture in JSON is one line

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE = 1 << 16  # bytes from which the encoding of a file of any length is told

File = Path | zipfile.Path


def decode(data: bytes, declaration: bytes = b"") -> str:
    """The text of a file, with plain line ends. An XML `declaration` adds the encoding it names to the candidates."""
    encoding = _encoding(data, len(data) + 1, chardet.detect(declaration)["encoding"] if declaration else None)
    return io.TextIOWrapper(io.BytesIO(data), encoding, "replace").read().lstrip("\ufeff").rstrip("\x1a\0")


def lines_of(path: File) -> Iterator[tuple[int, str]]:
    """Each line's number, and the line with its end."""
    if not path.is_file():
        raise InputError("no such file. Check the path.", path)
    try:
        with cast(io.BufferedReader, path.open("rb")) as stored:
            data = gzip.GzipFile(fileobj=stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored
            encoding = _encoding_of_start(data.read(_SAMPLE + 1))
            data.seek(0)
            with io.TextIOWrapper(data, encoding, "replace") as text:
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


@lru_cache(maxsize=4)  # a table or a recording is read several times over
def _encoding_of_start(start: bytes) -> str | None:
    """The rest of the file is unseen, so ASCII is widened to UTF-8."""
    return "utf-8" if (found := _encoding(start, _SAMPLE)) == "ascii" else found


def _encoding(data: bytes, limit: int, declared: str | None = None) -> str | None:
    """The candidates are few because, among all encodings, half of the files with one accented word are misread."""
    return chardet.detect(data, max_bytes=limit, include_encodings=(*_ENCODINGS, *filter(None, [declared])))["encoding"]
