"""A command's outputs: checked before the work, and then written all or none."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import typer

from ..support.files import Job, check_outputs, write_together
from .progress import working


def check_clips(clips: Sequence[Path], others: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Among `clips`, a .json is the command's report."""
    from ..scene.output_formats import REPORT, writer_for

    for path in clips:
        if path.suffix.lower() != REPORT:
            writer_for(path)
    check_outputs([*clips, *filter(None, others)], inputs)


def bytes_job(path: Path, data: bytes) -> Job:
    return path, lambda file: file.write(data)


def write_all(jobs: Sequence[Job], quiet: bool = False) -> None:
    write_together([(path, partial(_shown, path, write)) for path, write in jobs])
    for path, _ in () if quiet else jobs:
        typer.echo(f"wrote {path}")


def _shown(path: Path, write: Callable[[BinaryIO], object], file: BinaryIO) -> None:
    with working(f"Writing {path}"):
        write(file)
