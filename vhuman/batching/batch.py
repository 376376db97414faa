"""Characters × objects × plans × seeds: which clips there are to be, and which are still to bake."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path

from .. import __version__
from ..formats.meshes import SUFFIXES
from ..scene.arguments import number
from ..support.cache import digest
from ..support.errors import InputError, unknown
from ..support.xml import Value
from . import parcels
from .cluster import Submission
from .jobs import Job, Outcome, Row, Settings, refusal
from .library import ClipId, Library, names_for
from .parcels import Parcel

BUILT_IN = Path("builtin")


def objects_in(paths: list[Path], output: Path) -> dict[Path, Path]:
    """A folder stands for all the meshes in it and below it, but the output's. Each comes with its path from there."""
    found, output = dict[Path, Path](), output.resolve()
    for path in paths:
        if not path.exists():
            raise InputError("no such file or folder. Check the path.", path)
        if output in (path.resolve(), *path.resolve().parents):
            raise InputError("is in the folder of -o, where clips would be taken for meshes. Choose another.", path)
        inside = (file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.name[0] != ".")
        if not (own := sorted(f for f in inside if output not in f.resolve().parents) if path.is_dir() else [path]):
            raise InputError(f"holds no mesh. Give a folder with files of {', '.join(SUFFIXES)}.", path)
        found |= {file: file.relative_to(path if path.is_dir() else path.parent) for file in own}
    return found


@dataclass(eq=False)
class Batch:
    library: Library
    characters: list[Path]
    objects: dict[Path, Path]
    plans: list[str]
    seeds: range
    settings: Settings
    plan_folders: list[Path]
    grasp_folders: list[Path]
    rows: dict[ClipId, Row] = field(default_factory=dict)
    skipped: int = 0  # that were done before

    def __post_init__(self) -> None:
        """What is wrong for every clip is refused now."""
        self._names = [
            names_for(self.characters),
            names_for([*self.objects], [*self.objects.values()]),
            names_for([*map(Path, self.plans)]),
        ]
        self._plans = [parcels.of_plan(Value("plan", plan, "--plan"), self.plan_folders) for plan in self.plans]
        self._grasps = parcels.of_grasps(self.grasp_folders)
        taken = {short: name for _, takes in self._plans for short, name in takes.items()}
        for name, (low, high) in {"scale": (1e-6, 1e6), "mass": (1e-6, 1e6), "height": (0.1, 10)}.items():
            if (value := getattr(self.settings, name)) is not None:
                number(f"--{name}", value, low, high)
        for name, count in Counter(name for name, _ in self.settings.parameters).items():
            if count > 1:
                raise InputError(f"{name} is given twice. Keep one.", "--param")
            if name not in taken:
                raise InputError(unknown("parameter", name, taken.values()), "--param")
        for rig in self.characters:
            if rig != BUILT_IN and not rig.is_file():
                raise InputError("no such file. Check the path.", rig)

    def __len__(self) -> int:
        return len(self.characters) * len(self.objects) * len(self.plans) * len(self.seeds)

    def submissions(self, tell: Callable[[Row], None]) -> Iterator[Submission]:
        """`tell` hears of every clip, also of those that need no job."""

        def keep(clip_id: ClipId, key: str, outcome: Outcome) -> None:
            self.rows[clip_id] = self.library.keep(clip_id, key, outcome)
            tell(self.rows[clip_id])

        rigs = [None if rig == BUILT_IN else _tried(parcels.of_rig, rig) for rig in self.characters]
        for name, file in zip(self._names[1], self.objects, strict=True):
            thing = _tried(parcels.of_object, file)
            for (c, rig), (p, (plan, takes)), seed in product(enumerate(rigs), enumerate(self._plans), self.seeds):
                clip_id = ClipId(self._names[0][c], name, self._names[2][p], seed)
                if isinstance(thing, str) or isinstance(rig, str):
                    keep(clip_id, "", refusal(str(thing if isinstance(thing, str) else rig)))
                    continue
                inputs = rig, thing, plan, self._grasps
                key = digest(__version__, repr(self.settings), *(parcel.key if parcel else "" for parcel in inputs))
                if (row := self.library.row_of(clip_id, key)) is None:
                    job = Job(self.plans[p], frozenset(takes), seed, self.settings)
                    yield Submission(job, inputs, partial(keep, clip_id, key))
                else:
                    self.rows[clip_id], self.skipped = row, self.skipped + 1
                    tell(row)


def _tried(pack: Callable[[Path], Parcel], file: Path) -> Parcel | str:
    """Or else why it cannot be used."""
    try:
        return pack(file)
    except (InputError, OSError) as error:
        return str(error)
