"""Reading an object's mesh from a file, through trimesh."""

from __future__ import annotations

import io
import json
import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..support.cache import Arrays, cached, digest
from ..support.errors import InputError
from ..support.text import decode
from .companions import companions
from .surface import Material, Surface, face_normals
from .topology import numbered, totals, welded
from .transforms import unit

SUFFIXES = (".obj", ".stl", ".ply", ".dae", ".off", ".glb")
MOST_BYTES = 500_000_000
_LARGEST_TEXTURE = 2048
_CREASE = np.cos(np.radians(40))  # an edge that is sharper than this is shaded as an edge
_ARRAYS = ("vertices", "faces", "normals", "uv", "colors")


def load_surfaces(path: Path) -> list[Surface]:
    """The file's triangles, in its own units and axes. They are cached, which spares a second run trimesh."""
    data = _read(path)
    others = companions(path, data)
    contents = (np.frombuffer(content, np.uint8) for content in (data, *others.values()))
    key = digest(*contents, *others, path.suffix.lower(), Path(__file__))
    return _unpacked(cached("meshes", key, lambda: _packed(_parsed(path, data, others)), keep=200))


def check_surfaces(surfaces: list[Surface], path: Path) -> None:
    if not all(np.isfinite(surface.vertices).all() for surface in surfaces):
        raise InputError("has vertices that are not numbers. Export it again.", path)
    if not any(face_normals(s.vertices, s.faces[::step]).any() for step in (1000, 1) for s in surfaces):
        raise InputError("holds no triangles. Export it as a mesh with faces.", path)


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise InputError("no such file. Check the path.", path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot read {path.suffix or 'such'} meshes. Convert it to {', '.join(SUFFIXES)}.", path)
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"is larger than the limit for a mesh, {MOST_BYTES // 10**6} MB. Simplify it.", path)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror}). Check the path.", path) from None
    if data.startswith(b"version https://git-lfs"):
        raise InputError("is a Git LFS pointer, and not the file itself. Run `git lfs pull`.", path)
    return decode(data).encode() if path.suffix.lower() in (".obj", ".off") else data


def _parsed(path: Path, data: bytes, others: dict[str, bytes]) -> list[Surface]:
    import trimesh  # takes half a second

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    if path.suffix.lower() == ".obj":
        data = _tidy_obj(data, path)
    try:
        resolver = trimesh.resolvers.ZipResolver({name: io.BytesIO(content) for name, content in others.items()})
        scene = trimesh.load_scene(io.BytesIO(data), path.suffix[1:].lower(), resolver, process=False)
        placed = [(scene.geometry[scene.graph[node][1]], scene.graph[node][0]) for node in scene.graph.nodes_geometry]
        meshes = [(mesh, at) for mesh, at in placed if isinstance(mesh, trimesh.Trimesh) and len(mesh.faces)]
        with np.errstate(all="ignore"):  # numbers that are not finite are refused by name
            surfaces = [transformed(_surface(mesh), at) for mesh, at in meshes]
    except Exception as error:  # trimesh's readers raise whatever their parsing happens to hit
        raise InputError(f"cannot be read as a mesh ({error}). It may be cut short; export it again.", path) from None
    check_surfaces(surfaces, path)
    return surfaces


def _tidy_obj(data: bytes, path: Path) -> bytes:
    """Take out the tabs, indents and comments that would make trimesh skip a line or misread it."""
    data = b"\n" + data.replace(b"\t", b" ").replace(b"\xc2\xa0", b" ").replace(b"\\\n", b" ")
    for sign, pattern, plain in ((b" #", rb" #[^\n]*", b""), (b"\n ", rb"\n +", b"\n"), (b" \n", rb" +\n", b"\n")):
        data = re.sub(pattern, plain, data) if sign in data else data
    if b"," in data and (comma := re.search(rb"\nv [^\n]*,", data)):
        line = data.count(b"\n", 0, comma.end())
        raise InputError("has a comma in a vertex. Export it with decimal points.", f"{path}:{line}")
    return data


def _packed(surfaces: list[Surface]) -> Arrays:
    looks = [(s.material.name, s.material.color, s.material.roughness) for s in surfaces]
    arrays = {"looks": np.array(json.dumps(looks))}
    for k, surface in enumerate(surfaces):
        own = {name: getattr(surface, name) for name in _ARRAYS} | {"texture": surface.material.texture}
        arrays |= {f"{name}{k}": array for name, array in own.items() if array is not None}
    return arrays


def _unpacked(arrays: Arrays) -> list[Surface]:
    surfaces = []
    for k, (name, (red, green, blue), roughness) in enumerate(json.loads(str(arrays["looks"]))):
        material = Material(name, (red, green, blue), roughness, 0.0, arrays.get(f"texture{k}"), True)
        vertices, faces, normals = (arrays[f"{name}{k}"] for name in _ARRAYS[:3])
        surfaces.append(Surface(vertices, faces, normals, material, arrays.get(f"uv{k}"), arrays.get(f"colors{k}")))
    return surfaces


def transformed(surface: Surface, matrix: np.ndarray) -> Surface:
    """Apply any affine transform, a mirroring one too."""
    if np.array_equal(matrix, np.eye(4)):
        return surface
    linear = matrix[:3, :3]
    return replace(
        surface,
        vertices=surface.vertices @ linear.T + matrix[:3, 3],
        normals=unit(surface.normals @ np.linalg.pinv(linear)),
        faces=np.ascontiguousarray(surface.faces[:, :: -1 if np.linalg.det(linear) < 0 else 1]),
    )


def _surface(mesh: Any) -> Surface:
    vertices, faces = np.array(mesh.vertices, float), np.array(mesh.faces, np.int64)
    source, faces, normals = _shaded(vertices, faces)
    visual, material, uv, colors = mesh.visual, Material(color=(0.5, 0.42, 0.32), double_sided=True), None, None
    if visual.kind == "texture":
        material = _material(visual.material, visual.uv is not None) or material
        if material.texture is not None:
            uv = np.asarray(visual.uv, float)[source] * [1, -1] + [0, 1]  # trimesh has v running up
    elif visual.kind in ("vertex", "face"):
        material = replace(material, color=(1.0, 1.0, 1.0))
        colors = (np.asarray(visual.vertex_colors)[source, :3] / 255) ** 2.2
    return Surface(vertices[source], faces, normals, material, uv, colors)


def _shaded(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Smooth across texture seams, and flat at creases. Returns each new vertex's source, faces and normals."""
    spots, areas = welded(vertices)[0], face_normals(vertices, faces)
    smooth = np.sum([totals(corner, areas, len(vertices)) for corner in spots[faces].T], axis=0)
    smooth, flat = _direction(smooth)[spots], _direction(areas)
    creased = np.column_stack([np.einsum("fj,fj->f", smooth[corner], flat) < _CREASE for corner in faces.T])
    creased = (creased & flat.any(1, keepdims=True)).ravel()
    renumbered, first = numbered(np.where(creased, len(vertices) + np.arange(faces.size), faces.ravel()))
    source = faces.ravel()[first]
    normals = np.where(creased[first, None], flat[first // 3], smooth[source])
    return source, renumbered.reshape(-1, 3), np.where(normals.any(1, keepdims=True), normals, [0.0, 1.0, 0.0])


def _direction(vectors: np.ndarray) -> np.ndarray:
    """As `unit`, however short they are."""
    return np.asarray(vectors / np.maximum(np.sqrt(np.einsum("pj,pj->p", vectors, vectors)), 1e-300)[:, None])


def _material(material: Any, mapped: bool) -> Material | None:
    pbr = hasattr(material, "baseColorFactor")
    image = getattr(material, "baseColorTexture" if pbr else "image", None)
    texture = None
    if image is not None and mapped and min(image.size) > 2:  # trimesh stands a 2×2 image in for a missing one
        image = image.convert("RGB")
        image.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
        texture = np.asarray(image)
    if pbr:
        color = np.ones(3) if material.baseColorFactor is None else material.baseColorFactor[:3] / 255
    elif texture is not None:
        color = np.ones(3)
    elif image is None:
        color = material.diffuse[:3] / 255
    else:
        return None
    roughness = getattr(material, "roughnessFactor", None)
    red, green, blue = map(float, color)
    name = str(material.name or "material")
    return Material(name, (red, green, blue), 0.55 if roughness is None else float(roughness), 0.0, texture, True)
