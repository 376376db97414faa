"""An input file with all that it refers to, as bytes: workers share no disk with whoever starts them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..formats.meshes import read_mesh
from ..formats.reading import read_asset
from ..grasping.database import GraspDatabase
from ..plans.database import PlanDatabase
from ..plans.variables import variables_of
from ..rigs.overrides import beside
from ..support.cache import digest
from ..support.fence import Fence
from ..support.files import shipped, xml_files
from ..support.xml import Value
from ..world.annotation import read_annotation


@dataclass(frozen=True, eq=False)
class Parcel:
    files: dict[str, bytes]  # by their paths from the folder that holds them all
    mains: tuple[str, ...]  # the files and folders among them that were named

    @cached_property
    def key(self) -> str:
        contents = (part for name, data in sorted(self.files.items()) for part in (name, np.frombuffer(data, np.uint8)))
        return digest(*self.mains, *contents)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parcel) and other.key == self.key

    def unpack(self, folder: Path) -> list[Path]:
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return [folder / name for name in self.mains]


def of_object(file: Path) -> Parcel:
    return _packed(
        [file], lambda: read_annotation(file, read_mesh) if file.suffix.lower() == ".xml" else read_mesh(file)
    )


def of_rig(file: Path) -> Parcel:
    return _packed([file], lambda: read_asset(file), filter(None, [beside(file)]))


def of_plan(plan: Value, folders: list[Path]) -> tuple[Parcel, dict[str, str]]:
    """The folders and then, if it is one, the plan's own file; and the variables that it takes."""
    plans, takes = PlanDatabase(folders), dict[str, str]()
    own = [plan.path] if plan.path.is_file() else []
    inside = (file for folder in folders for file in xml_files(folder))
    return _packed([*folders, *own], lambda: takes.update(variables_of(plans.find(plan), plans)), inside), takes


def of_grasps(folders: list[Path]) -> Parcel:
    return _packed(folders, lambda: GraspDatabase(folders), (file for folder in folders for file in xml_files(folder)))


def _packed(named: list[Path], read: Callable[[], object], more: Iterable[Path] = ()) -> Parcel:
    """What `read` opens is packed too, unless it ships with every worker."""
    with (fence := Fence()).standing(learning=True):
        read()
    mains, ours = [Path(os.path.abspath(path)) for path in named], shipped("plans")  # noqa: PTH100 - links stay links
    files = {*(path for path in fence.learnt if ours not in path.parents), *mains}
    files = {path for path in files.union(Path(os.path.abspath(path)) for path in more) if path.is_file()}  # noqa: PTH100
    root = Path(os.path.commonpath([path.parent for path in (*files, *mains)])) if mains else Path()
    contents = {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
    return Parcel(contents, tuple(path.relative_to(root).as_posix() for path in mains))
