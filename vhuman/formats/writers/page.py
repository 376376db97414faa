"""A recording as one web page, which needs no other file and no network: the GLB, three.js and the stage's player."""

from __future__ import annotations

import base64
import io
import json
import posixpath
import re
from pathlib import Path
from typing import BinaryIO

from ..glb import write_glb
from ..recording import Recording

_STATIC = Path(__file__).parents[2] / "viewing" / "web" / "static"
_IMPORT = re.compile(r'(\bfrom ?)["\'](three|\.\.?/[\w./]+\.js)["\']')
_THREE, _PLAYER = "three/three.module.min.js", "player.js"


def write_page(recording: Recording, file: BinaryIO) -> None:
    """Names are only in the GLB, so none can become markup."""
    write_glb(recording, glb := io.BytesIO())
    parts = {
        "styles": "".join(_read(name) for name in ("base.css", "viewer.css")),
        "icon": _data("image/svg+xml", _read("icon.svg")),
        "imports": json.dumps({"imports": _modules(_PLAYER, {})}),
        "licence": _read("three/LICENSE"),
        "clip": base64.b64encode(glb.getvalue()).decode(),
    }
    file.write(re.sub(r"\{\{(\w+)\}\}", lambda gap: parts[gap[1]], _read("player.html")).encode())


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module and all that it imports, as data addresses. Those have no folder, so each import gets a full name."""

    def resolved(match: re.Match[str]) -> str:
        other = _THREE if match[2] == "three" else posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
        _modules(other, found)
        return f'{match[1]}"stage/{other}"'

    if f"stage/{name}" not in found:
        found[f"stage/{name}"] = ""
        found[f"stage/{name}"] = _data("text/javascript", _IMPORT.sub(resolved, _read(name)))
    return found


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _data(kind: str, text: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"
