"""Writing several outputs, all or none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import typer

from .progress import working

Job = tuple[Path, Callable[[BinaryIO], None]]


def write_all(jobs: Sequence[Job], quiet: bool = False) -> None:
    from ..support.files import replacing

    with ExitStack() as drafts:
        for path, write in jobs:
            with working(f"Writing {path}"):
                write(drafts.enter_context(replacing(path)))
    for path, _ in () if quiet else jobs:
        typer.echo(f"wrote {path}")
