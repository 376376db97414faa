"""The material files and textures that a mesh file names. Nothing is ever fetched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ..support.errors import log
from ..support.fence import is_allowed
from ..support.text import decode

_MOST_BYTES = 200_000_000
_NAMED = {
    ".obj": rb"mtllib[ \t]+([^\n]+)",
    ".mtl": rb"(?im)^[ \t]*map_Kd[ \t]+([^\n]+)",
    ".ply": rb"comment[ \t]+TextureFile[ \t]+([^\n]+)",
    ".dae": rb"<init_from>([^<]+\.[A-Za-z]{3,4})\s*</init_from>",
}


def companions(path: Path, data: bytes) -> dict[str, bytes]:
    """Their contents, by the names that the files use. One that is missing is only a warning."""
    found: dict[str, bytes] = {}
    suffix = path.suffix.lower()
    names = re.findall(_NAMED[suffix], data) if suffix in _NAMED else []
    for name in dict.fromkeys(name.decode(errors="replace").strip() for name in names):
        source = _locate(name, path.parent)
        if source is None:
            what = "material file" if suffix == ".obj" else "texture"
            log.warning(f"{path}: its {what} {name[:200]!r} is not beside it, so a plain colour stands in.")
        elif suffix == ".obj" and source.suffix.lower() == ".mtl":
            found[name] = decode(source.read_bytes()).encode()
            found |= companions(source, found[name])
        else:
            found[name] = source.read_bytes()
    return found


def _locate(name: str, folder: Path) -> Path | None:
    """At its relative path, or else beside the file: exporters leave their own machine's paths and letter case."""
    given = PurePosixPath(unquote(name.strip('"')).replace("\\", "/"))
    bare = {given.name.lower(), given.name.lower().rpartition(" ")[2]}  # the second is without a texture's options

    def places() -> Iterator[Path]:
        if not given.is_absolute():
            yield folder / given
        yield from sorted(path for path in folder.iterdir() if path.name.lower() in bare)  # slow in a full folder

    with suppress(OSError, ValueError):
        for path in places():
            if is_allowed(path) and path.is_file() and path.stat().st_size <= _MOST_BYTES:
                with path.open("rb"):
                    return path
    return None
