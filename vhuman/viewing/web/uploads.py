"""Meshes and rigs that a client sends. Each upload has a folder of its own, and can name nothing outside it."""

from __future__ import annotations

import asyncio
import re
import shutil
import tempfile
from collections.abc import Mapping
from concurrent.futures import Future
from itertools import count
from pathlib import Path

import numpy as np
from aiohttp import BodyPartReader, web

from ...formats import meshes, reading
from ...scene import scene_file
from ...scene.scene import Scene
from ...support.errors import InputError, unknown
from ...support.fence import Fence
from ...support.xml import Node, Value
from .additions import add_character, add_object
from .commands import character_in
from .edits import Edits
from .messages import MOST_UPLOAD, Message

MOST_FILES, _DEEPEST = 32, 6  # and the folders that one may be in
MOST_KEPT = 2_000_000_000  # bytes; uploads are kept while the stage runs, to restart, undo and save with
_MOST_AT_ONCE = 4
_SILENCE = 30.0  # seconds
_RIGS = (".glb", ".gltf", ".vrm", ".fbx", ".x3d")
_FACTS = ("up", "scale", "mass", "position", "heading", "on")
_UNITS = (1.0, 0.001, 0.01)  # metres in a unit, in the order in which they are tried
_LOOSE = (0.008, 3.0)  # metres across; anything larger is a room, or fixed furniture
_WITH_UNITS = (".glb", ".gltf", ".vrm", ".fbx", ".dae", ".x3d")
_NAMELESS = ("scene", "model", "mesh", "textured", "untitled")  # as exporters call files; the folder names these
_TOO_LARGE = f"The upload is larger than the limit of {MOST_UPLOAD // 10**6} MB. Simplify the model."


def routes_for(edits: Edits) -> list[web.RouteDef]:
    turns, kept = asyncio.Semaphore(_MOST_AT_ONCE), list[int]()

    async def upload(request: web.Request) -> web.Response:
        if (request.content_length or 0) > MOST_UPLOAD:
            raise web.HTTPRequestEntityTooLarge(MOST_UPLOAD, request.content_length or 0, text=_TOO_LARGE)
        if turns.locked():
            raise web.HTTPTooManyRequests(text=f"The limit is {_MOST_AT_ONCE} uploads at once. Try again shortly.")
        if sum(kept) > MOST_KEPT:
            raise InputError(f"the limit of {MOST_KEPT // 10**6} MB of uploads is reached. Save, and serve that scene.")
        async with turns:
            folder = Path(tempfile.mkdtemp(prefix="", dir=edits.loader.uploads))
            try:
                paths = await _receive(request, folder)
                path, options = _main_file(paths), dict(request.query)
                begun = edits.stage.call(lambda: _begin(edits, folder, path, options))
                answer = await asyncio.wrap_future(await asyncio.wrap_future(begun))
            except Exception:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            kept.append(sum(path.stat().st_size for path in paths))
            return web.json_response(answer)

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
            names = (
                re.sub(r'[\0-\x1f:*?"<>|]', "_", own)[-120:].strip(". ") for own in re.split(r"[/\\]", part.filename)
            )
            paths.append(folder.joinpath(*([*filter(None, names)][-_DEEPEST:] or ["unnamed"])))
            paths[-1].parent.mkdir(parents=True, exist_ok=True)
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


def _begin(edits: Edits, folder: Path, path: Path, options: Mapping[str, str]) -> Future[Message | None]:
    """On the tick thread."""
    scene, document = edits.stage.scene, edits.document
    model, file = path.relative_to(folder).as_posix(), folder / path.name
    attributes = {"model": model}
    for name, given in options.items():
        if name in _FACTS:
            scene_file.OBJECT[name](Value(name, given, "upload"))
            attributes[name] = given.strip()
        elif name not in ("character", "token"):
            raise InputError(unknown("option", name[:80], [*_FACTS, "character"]))
    is_nameless = path.stem.lower() in _NAMELESS and path.parent != folder
    stem = (Path(model).parts[0] if is_nameless else path.stem).strip() or "Object"
    names = (stem if k == 1 else f"{stem}-{k}" for k in count(1))
    name = next(name for name in names if name not in scene and name.lower() != "floor")
    wearer = character_in(edits.stage, dict(options)).name if scene.characters else None

    def read() -> tuple[Node, Scene]:
        with Fence([folder]).standing():
            if _is_rig(path):
                node = Node("character", {"name": wearer or name, "model": model}, "", (), file, 1)
            else:
                node = Node(
                    "object", {"name": name} | attributes | _sizing(path, attributes.get("scale")), "", (), file, 1
                )
        return node, edits.loader.load_alone(document, node)

    def admit(made: tuple[Node, Scene]) -> Message:
        node, alone = made
        if node.is_("character"):
            return add_character(edits, node, alone)
        near = next((body for body in edits.stage.scene.characters if body.name == wearer), None)
        return add_object(edits, node, alone, near) | {"scale": float(node.need("scale").numbers(1, 3).max())}

    return edits.aside(read, admit)


def _is_rig(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in _RIGS and (suffix not in meshes.SUFFIXES or bool(reading.read_asset(path).document.get("skins")))


def _sizing(path: Path, given: str | None) -> dict[str, str]:
    """A file with no unit is in metres if it could then be carried; or else in the unit that is nearer to 12 cm."""
    size = np.ptp(np.vstack([surface.vertices for surface in meshes.read_mesh(path)]), axis=0).max()
    fitting = [
        unit for unit in _UNITS if _LOOSE[0] <= size * unit <= _LOOSE[1] and path.suffix.lower() not in _WITH_UNITS
    ]
    scale = given or f"{min(fitting, key=lambda unit: (unit != 1, abs(np.log(size * unit / 0.12))), default=1.0):g}"
    is_large = size * Value("scale", scale, "upload").numbers(1, 3).max() > _LOOSE[1]
    return {"scale": scale} | ({"fixed": "true"} if is_large else {})
