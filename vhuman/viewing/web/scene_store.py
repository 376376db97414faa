"""The scene files that a stage can open, and the folder that it saves into."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from ...support.errors import InputError, unknown
from ...support.files import check_writable, shipped
from ...support.xml import read_xml
from .scene_writer import is_unedited

SAVED = "saved-scenes"  # in the current folder, when the stage was started with a shipped scene


class SceneStore:
    def __init__(self, first: Path) -> None:
        is_shipped = first.resolve().parent == shipped("scenes").resolve()
        self.folder = Path.cwd() / SAVED if is_shipped else first.parent

    def scenes(self, is_shipped: bool) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for path in sorted((shipped("scenes") if is_shipped else self.folder).glob("*.xml")):
            with suppress(InputError):
                found |= {path.stem: path} if path.is_file() and read_xml(path).is_("scene") else {}
        return found

    def summaries(self) -> dict[str, str]:
        """Each shipped scene's first comment."""
        found = {
            name: re.search(r"<!--(.*?)-->", path.read_text("utf-8"), re.S) for name, path in self.scenes(True).items()
        }
        return {name: " ".join(match[1].split()) for name, match in found.items() if match}

    def find(self, name: str, is_shipped: bool) -> Path:
        if name not in (scenes := self.scenes(is_shipped)):
            raise InputError(unknown("scene", name[:80], scenes))
        return scenes[name]

    def name_for(self, file: Path) -> str:
        """The name to offer for saving the scene that was read from that file."""
        if file.parent == self.folder and is_unedited(file):
            return file.stem
        stem = re.sub(r"[^\w-]+", "-", file.stem)[:40].strip("-") or "scene"
        names = (f"{stem}-edited{f'-{k}' * (k > 1)}" for k in range(1, 1000))
        return next((name for name in names if not (self.folder / f"{name}.xml").exists()), stem)

    def target(self, name: str, present: Path, replaces: bool) -> Path:
        """The file to save to. Raises `InputError` if that would lose something."""
        if not re.fullmatch(r"\w([\w -]{0,58}\w)?", name):
            raise InputError(
                f"{name[:80]!r} cannot be a scene's name. Use up to 60 letters, digits, spaces and dashes."
            )
        path = self.folder / f"{name}.xml"
        if (shipped("objects") / path.name.lower()).exists():
            raise InputError(f"a scene named {name} would hide the shipped object {path.name}. Choose another name.")
        if path.exists() and not is_unedited(path):
            raise InputError(f"{path.name} was written or edited by hand, so it is not replaced. Choose another name.")
        if path.exists() and path != present and not replaces:
            raise InputError(f"there is already a scene named {name}. Choose another name, or replace it.")
        check_writable(path)
        return path
