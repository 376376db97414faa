"""The folder that a batch fills. A clip is done once its record is there, which is written last."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..support.errors import InputError
from ..support.files import replacing
from .jobs import Outcome, Row

VERSION = 1
_TEXTS = ("character", "object", "plan", "status", "reason", "file", "hand", "category", "touching")
_NUMBERS = ("seed", "duration", "quality", "squeeze", "depth")
COLUMNS = (*_TEXTS[:3], _NUMBERS[0], *_TEXTS[3:], *_NUMBERS[1:])
_RECORD = ".done.json"


class ClipId(NamedTuple):
    character: str
    object: str
    plan: str
    seed: int


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def row_of(self, clip_id: ClipId, key: str) -> Row | None:
        """If it has been baked from these very inputs, and its files are still there."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(self._path(clip_id, _RECORD).read_bytes())
            sizes = {ending: self._path(clip_id, ending).stat().st_size for ending in record["sizes"]}
            if (record["version"], record["key"], record["sizes"]) == (VERSION, key, sizes):
                return dict(record["row"])
        return None

    def rows(self) -> dict[ClipId, Row]:
        """Of every clip that has a record, whichever batch made it."""
        rows = {}
        for path in self.folder.glob(f"*/*/*{_RECORD}"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                row = json.loads(path.read_bytes())["row"]
                rows[ClipId(*(row[name] for name in ClipId._fields))] = row
        return rows

    def keep(self, clip_id: ClipId, key: str, outcome: Outcome) -> Row:
        """An error leaves no record, and so is tried again."""
        first = next((self._path(clip_id, end).relative_to(self.folder).as_posix() for end in outcome.files), None)
        row, sizes = clip_id._asdict() | outcome.row | {"file": first}, {e: len(d) for e, d in outcome.files.items()}
        if row["status"] != "error":
            record = json.dumps({"version": VERSION, "key": key, "sizes": sizes, "row": row}).encode()
            self._path(clip_id, _RECORD).unlink(missing_ok=True)
            for ending, data in (*outcome.files.items(), (_RECORD, record)):
                with replacing(self._path(clip_id, ending)) as file:
                    file.write(data)
        return row

    def _path(self, clip_id: ClipId, ending: str) -> Path:
        return self.folder / clip_id.character / clip_id.object / f"{clip_id.plan}-{clip_id.seed}{ending}"


def names_for(paths: Sequence[Path], labels: Sequence[Path] = ()) -> list[str]:
    """For folders: the stem, or the label up to it; where two have the same, with their folders and endings."""
    plain = [_plain("-".join(label.with_name(label.stem).parts)) for label in labels] or [_plain(p.stem) for p in paths]
    stems = Counter(name.lower() for name in plain)
    names = [
        name if stems[name.lower()] == 1 else _plain(f"{path.absolute().parent.name}-{name}{path.suffix}")
        for name, path in zip(plain, paths, strict=True)
    ]
    counts = Counter(name.lower() for name in names)
    if twins := [path for path, name in zip(paths, names, strict=True) if counts[name.lower()] > 1]:
        raise InputError("would get the same folder as another input. Give it once, or rename it.", twins[0])
    return names


def _plain(name: str) -> str:
    return re.sub(r'[\0-\x1f/\\:*?"<>|]', "_", name).strip(". ") or "_"


def check_manifest(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError("unknown format of manifest. End its name with .csv or .parquet.", path)


def write_manifest(path: Path, rows: Iterable[Row]) -> None:
    with replacing(path) as file:
        if path.suffix.lower() == ".parquet":
            import pyarrow as pa
            import pyarrow.parquet as pq

            kinds = {name: pa.string() if name in _TEXTS else pa.float64() for name in COLUMNS} | {"seed": pa.int64()}
            pq.write_table(pa.Table.from_pylist(list(rows), pa.schema(kinds, {"version": str(VERSION)})), file)
            return
        writer = csv.writer(text := io.TextIOWrapper(file, "utf-8", "replace", newline=""))
        writer.writerow(COLUMNS)
        writer.writerows([_as_text(row.get(name)) for name in COLUMNS] for row in rows)
        text.detach()


def _as_text(cell: object) -> object:
    """A spreadsheet would take it for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
