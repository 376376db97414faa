"""Writing files whole or not at all, and finding the data that ships with the package."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import InputError

Job = tuple[Path, Callable[[BinaryIO], object]]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write it ({error.strerror or error}). Choose another place.", path) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_together(jobs: Iterable[Job]) -> None:
    """No file takes its place until all are complete."""
    with ExitStack() as drafts:
        for path, write in jobs:
            write(drafts.enter_context(replacing(path)))


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path | None], endings: Sequence[str] = ()) -> None:
    """Refuse now what would be refused after the work, or would replace an input."""
    sources = {path.resolve() for path in inputs if path is not None}
    for path in outputs:
        if endings and path.suffix.lower() not in endings:
            raise InputError(f"unknown output format. End the name with {' or '.join(endings)}.", path)
        if sum(path.resolve() == other.resolve() for other in outputs) > 1:
            raise InputError("is named for two outputs. Give each its own file.", path)
        check_writable(path)
        if path.resolve() in sources:
            raise InputError("is also an input, and would be lost. Choose another name.", path)


def check_writable(path: Path) -> None:
    """Raise now what `replacing` would be sure to raise later."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        cause = "it is a folder" if path.is_dir() else f"{folder} is not a folder that can be written to"
        raise InputError(f"cannot write it: {cause}. Choose another place.", path)


def shipped(folder: str) -> Path:
    """One of `plans`, `objects`, `grasp_db` and `scenes`: inside an installed package, or beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "data" / folder
    return installed if installed.is_dir() else package.parent / folder


def xml_files(folder: Path) -> list[Path]:
    """The XML files in a folder and below it, but not hidden ones."""
    if not folder.is_dir():
        raise InputError("no such folder. Check the path.", folder)
    return sorted(path for path in folder.rglob("*.[xX][mM][lL]") if not path.name.startswith("."))


def split_fragment(path: Path) -> tuple[Path, str | None]:
    """`FILE#NAME` is one animation or one node of a file, unless a file has that whole name."""
    found = re.fullmatch(r"(.*?\.\w+)#(.+)", str(path), re.DOTALL)
    return (path, None) if found is None or os.access(path, os.F_OK) else (Path(found[1]), found[2])
