"""Meshes and rigs that a client sends. Each upload is read in a folder of its own, and can name nothing outside it."""

from __future__ import annotations

import asyncio
import re
import tempfile
from collections.abc import Mapping
from concurrent.futures import Future
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from aiohttp import BodyPartReader, web

from ...behaviors.anatomy import Anatomy
from ...formats import meshes, reading
from ...scene import scene_file
from ...support.errors import InputError, unknown
from ...support.fence import Fence
from ...support.xml import Value
from ...world.objects import Thing
from .commands import character_in
from .edits import Edits, anatomy_for, thing_for
from .messages import MOST_UPLOAD, Message

MOST_FILES = 32
_MOST_AT_ONCE = 4
_SILENCE = 30.0  # seconds
_RIGS = (".glb", ".gltf", ".vrm", ".fbx", ".x3d")
_FACTS = ("up", "scale", "mass", "position", "heading", "on")
_UNITS = (1.0, 0.001, 0.01)  # metres in a unit, in the order in which they are tried
_HAND_SIZED = (0.008, 1.0)  # metres across
_TOO_LARGE = f"The upload is larger than the limit of {MOST_UPLOAD // 10**6} MB. Simplify the model."


def routes_for(edits: Edits) -> list[web.RouteDef]:
    turns = asyncio.Semaphore(_MOST_AT_ONCE)

    async def upload(request: web.Request) -> web.Response:
        if (request.content_length or 0) > MOST_UPLOAD:
            raise web.HTTPRequestEntityTooLarge(MOST_UPLOAD, request.content_length or 0, text=_TOO_LARGE)
        if turns.locked():
            raise web.HTTPTooManyRequests(text=f"The limit is {_MOST_AT_ONCE} uploads at once. Try again shortly.")
        async with turns:
            with tempfile.TemporaryDirectory(prefix="vhuman-") as folder:
                try:
                    path = _main_file(await _receive(request, Path(folder)))
                    begun = edits.stage.call(lambda: _begin(edits, path, dict(request.query)))
                    return web.json_response(await asyncio.wrap_future(await asyncio.wrap_future(begun)))
                except InputError as error:
                    raise InputError(re.sub(rf"{re.escape(folder)}[/\\]?", "", str(error))) from None

    return [web.post("/upload", upload)]


async def _receive(request: web.Request, folder: Path) -> list[Path]:
    if request.content_type != "multipart/form-data":
        raise InputError("an upload must be multipart/form-data. Send each file as a part, with its name.")
    paths: list[Path] = []
    size = 0
    try:
        reader = await request.multipart()
        while (part := await asyncio.wait_for(reader.next(), _SILENCE)) is not None:
            if not isinstance(part, BodyPartReader) or not part.filename or len(paths) == MOST_FILES:
                raise InputError(f"an upload holds up to {MOST_FILES} files, each with a name. Send those alone.")
            name = re.sub(r'[\0-\x1f:*?"<>|]', "_", re.split(r"[/\\]", part.filename)[-1])[-120:].strip(". ")
            paths.append(folder / (name or "unnamed"))
            with paths[-1].open("wb") as file:
                while chunk := await asyncio.wait_for(part.read_chunk(1 << 16), _SILENCE):
                    if (size := size + len(chunk)) > MOST_UPLOAD:
                        raise web.HTTPRequestEntityTooLarge(MOST_UPLOAD, size, text=_TOO_LARGE)
                    file.write(chunk)
    except InputError:
        raise
    except (ValueError, AssertionError, OSError, asyncio.TimeoutError):
        raise InputError("the upload was cut short or is damaged. Send it again.") from None
    return paths


def _main_file(paths: list[Path]) -> Path:
    known = tuple(dict.fromkeys((*meshes.SUFFIXES, *_RIGS)))
    if len(models := [path for path in paths if path.suffix.lower() in known]) != 1:
        fix = f"Send one file of {', '.join(known)}, with its materials and textures."
        raise InputError(f"the upload holds {len(models) or 'no'} models. {fix}")
    return models[0]


def _begin(edits: Edits, path: Path, options: Mapping[str, str]) -> Future[Message | None]:
    """On the tick thread."""
    scene = edits.stage.scene
    facts: dict[str, Any] = {}
    for name, given in options.items():
        if name in _FACTS:
            facts[name] = scene_file.OBJECT[name](Value(name, given, "upload"))
        elif name not in ("character", "token"):
            raise InputError(unknown("option", name[:80], [*_FACTS, "character"]))
    stem = path.stem.strip() or "Object"
    names = (stem if k == 1 else f"{stem}-{k}" for k in count(1))
    name = next(name for name in names if name not in scene and name.lower() != "floor")

    def read() -> Thing | Anatomy:
        with Fence([path.parent]).standing():
            if _is_rig(path):
                return anatomy_for(lambda empty: empty.add_character("Body", model=path))
            facts.setdefault("scale", _unit_of(path))
            return thing_for(name, facts | {"model": path})

    def admit(made: Thing | Anatomy) -> Message:
        body = character_in(edits.stage, dict(options)) if edits.stage.scene.characters else None
        if isinstance(made, Anatomy):
            return edits.add_character(body.name if body else name, made)
        size = np.ptp(made.shape.bounds, axis=0).round(4).tolist()
        return edits.add_thing(made, facts, body) | {"size": size, "scale": float(np.max(facts["scale"]))}

    return edits.stage.aside(read, admit)


def _is_rig(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in _RIGS and (suffix not in meshes.SUFFIXES or bool(reading.read_asset(path).document.get("skins")))


def _unit_of(path: Path) -> float:
    """The first in which a hand could take it. Of millimetres and centimetres, the one that is nearer to 12 cm."""
    size = np.ptp(np.vstack([surface.vertices for surface in meshes.read_mesh(path)]), axis=0).max()
    fitting = [unit for unit in _UNITS if _HAND_SIZED[0] <= size * unit <= _HAND_SIZED[1]]
    return min(fitting, key=lambda unit: (unit != 1, abs(np.log(size * unit / 0.12))), default=1.0)
