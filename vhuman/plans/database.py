"""The plan database: the shipped plans, and those in the user's folders, which win."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..support.errors import InputError, unknown
from ..support.files import shipped, xml_files
from ..support.xml import Value, key, read_xml
from .plan import Plan, plan_name, read_plan


class PlanDatabase:
    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self._files: dict[str, tuple[str, Path]] = {}
        self._read: dict[Path, Plan] = {}
        self.stamps: dict[Path, tuple[int, int] | None] = {}  # of every file that was asked for, sound or not
        for folder in (shipped("plans"), *folders):
            self.add_folder(folder)

    def add_folder(self, folder: Path) -> None:
        """Other XML in the folder, such as scenes, is left alone."""
        found: dict[str, tuple[str, Path]] = {}
        for root in (read_xml(path) for path in xml_files(folder)):
            if root.is_("plan"):
                name = plan_name(root)
                if key(name) in found:
                    raise root.error(f"{found[key(name)][1]} is also named {name!r}. Rename one of the two plans.")
                found[key(name)] = name, root.file
        self._files |= found

    def add(self, plan: Plan, path: Path) -> None:
        """One that is in no file yet, and stands for that path. It wins over a plan of the same name."""
        self._files[key(plan.name)], self._read[path] = (plan.name, path), plan

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._files.values()]

    def has(self, name: Value) -> bool:
        return key(name.text) in self._files or name.path.is_file()

    def refresh(self) -> list[Path]:
        """Read anew the files that have been saved since, and return them. One with a mistake stays as it was."""
        saved = [path for path, stamp in list(self.stamps.items()) if stamp_of(path) not in (stamp, None)]
        for path in saved:
            self.stamps[path] = stamp_of(path)
            with suppress(InputError):
                self._read[path] = read_plan(path)
        return saved

    def find(self, name: Value) -> Plan:
        """By its name, or as a file."""
        if key(name.text) in self._files:
            path = self._files[key(name.text)][1]
        elif not (path := name.path).is_file():
            if path.suffix.lower() == ".xml":
                raise InputError(f"the plan file {path} does not exist. Check the path.", name.where)
            raise InputError(unknown("plan", name.text, self.names), name.where)
        if path not in self._read and path.resolve() not in self._read:
            self.stamps[path.resolve()] = stamp_of(path)
            self._read[path.resolve()] = read_plan(path)
        return self._read.get(path) or self._read[path.resolve()]


def stamp_of(path: Path) -> tuple[int, int] | None:
    """Changes when the file is saved. None while it is missing, as it is for a moment when some editors save."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
