"""Reading glTF 2.0, as text or binary, and with it VRM and VRMA."""

from __future__ import annotations

import io
import json
import struct
import sys
from dataclasses import replace
from pathlib import Path

from ...support.errors import InputError
from ...support.text import decode
from ..asset import Asset
from ..gltf_builder import GltfBuilder, Json
from ..humanoids import declared_joints
from .gltf_checks import check_contents, check_structure
from .gltf_materials import add_metallic_roughness
from .gltf_normalisation import unpack

_CARRIED = ("KHR_materials_", "KHR_texture_", "KHR_lights_", "VRM")  # these mean the same after unpacking


def read(data: bytes, path: Path) -> Asset:
    document, binary = _parsed(data, path)
    version = document.get("asset", {}).get("version") if isinstance(document, dict) else None
    if not str(version).startswith("2"):
        raise InputError(f"is not glTF 2 (its version is {version}). Export it as glTF 2.0.", path)
    add_metallic_roughness(document)
    check_structure(document, path)
    asset = _asset(unpack(document, binary, path), path)
    for name in document.get("extensionsRequired", []):
        if not name.startswith(_CARRIED):
            raise InputError(f"requires the extension {name}, which is not read. Export it without.", path)
    return replace(asset, humanoid=declared_joints(asset))


def finished(gltf: GltfBuilder, path: Path, humanoid: dict[str, int] | None = None) -> Asset:
    """What another format's reader has built, held to the same checks as a glTF file."""
    return replace(_asset(gltf, path), humanoid=humanoid or {})


def _asset(gltf: GltfBuilder, path: Path) -> Asset:
    file = io.BytesIO()
    gltf.write(file)
    asset = Asset(*_parsed(file.getvalue(), path), path)
    check_structure(asset.document, path)
    check_contents(asset)
    return asset


def _parsed(data: bytes, path: Path) -> tuple[Json, bytes]:
    chunks = _chunks(data, path) if data.startswith(b"glTF") else {b"JSON": data}

    def finite(text: str) -> float:
        if text in ("NaN", "Infinity", "-Infinity"):
            raise InputError(f"holds {text[:30]} where a finite number belongs. Export it again.", path)
        number = max(-sys.float_info.max, min(float(text), sys.float_info.max))  # extras may hold any
        return int(number) if number.is_integer() and abs(number) < 2**32 else number  # an index may be written 1.0

    try:
        document = json.loads(decode(chunks[b"JSON"]), parse_constant=finite, parse_float=finite)
    except json.JSONDecodeError as error:
        fix = "Check the commas and brackets here, or export it again."
        raise InputError(f"is not glTF: bad JSON ({error.msg}). {fix}", f"{path}:{error.lineno}") from None
    return document, chunks.get(b"BIN\0", b"")


def _chunks(data: bytes, path: Path) -> dict[bytes, bytes]:
    version, size = struct.unpack_from("<II", data, 4) if len(data) >= 12 else (2, 12)
    if version != 2:
        raise InputError(f"is not glTF 2 (its version is {version}). Export it as glTF 2.0.", path)
    if size > len(data):
        raise InputError(f"is cut short, at {len(data)} of {size} bytes. Copy or export it again.", path)
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= size and len(chunks) < 2:  # the text comes first, and then the buffer
        length, kind = struct.unpack_from("<I4s", data, at)
        chunks[kind], at = data[at + 8 : at + 8 + length], at + 8 + length
    return chunks
