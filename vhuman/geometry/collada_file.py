"""COLLADA, through pycollada: the meshes of its scene, in metres.

trimesh's own use of pycollada makes fans of polygons, and drops the unit, the up axis, holes and skinned meshes.
"""

from __future__ import annotations

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import collada
import numpy as np

from ..support.errors import InputError, log
from .mesh_materials import UNPAINTED, WHITE, read_texels
from .normals import shaded_surface
from .polygons import cut_into_ears, triangulated
from .surface import Material, Surface, transformed
from .transforms import X, Y, Z, rigid

_TO_Y_UP = {"X_UP": np.array([-Y, X, Z]), "Y_UP": np.eye(3), "Z_UP": np.array([X, Z, -Y])}
_MESHES = (collada.polylist.Polylist, collada.triangleset.TriangleSet)


def read_collada(data: bytes, path: Path, images: Mapping[str, bytes], upright: bool) -> list[Surface]:
    """`upright` turns the file's up axis to Y."""
    document = collada.Collada(io.BytesIO(data), ignore=[collada.common.DaeError])
    if document.scene is None:
        raise ValueError(document.errors[0] if document.errors else "it has no scene")
    if len(document.geometries) < len(document.xmlnode.findall(".//{*}geometry/{*}mesh")):
        log.warning("%s: left out a mesh that is damaged (%s). Export it again.", path, document.errors[0])
    space = rigid(_TO_Y_UP[_up_axis(document, path)] if upright else np.eye(3))
    _place_in_metres(document, path)
    skins = [skin.geometry for skin in document.scene.objects("controller") if hasattr(skin, "geometry")]
    surfaces, textures = [], {name: read_texels(image) for name, image in images.items()}
    for placed in (*document.scene.objects("geometry"), *skins):
        for primitive in placed.original.primitives:
            if isinstance(primitive, _MESHES) and len(corners := _corners(primitive)):
                binding = placed.materialnodebysymbol.get(primitive.material)
                surface = _surface(primitive, corners, binding and binding.target.effect, textures)
                metres = _metres(primitive.sources["VERTEX"][0][-1].xmlnode, path)
                surfaces.append(transformed(surface, space @ placed.matrix @ rigid(metres * np.eye(3))))
    return surfaces


def _place_in_metres(document: Any, path: Path) -> None:
    """Convert the translation of each of the scene's nodes, and of each skin's bind shape, from its own unit."""

    def converted(matrix: np.ndarray, element: Any) -> np.ndarray:
        return rigid(matrix[:3, :3], _metres(element, path) * matrix[:3, 3].astype(float))

    pending, done = list(document.scene.nodes), set()
    while pending:
        node = pending.pop()
        if isinstance(node, collada.scene.NodeNode):
            pending.append(node.node)
        elif isinstance(node, collada.scene.Node) and node not in done:  # it may have several instances
            done.add(node)
            node.matrix = converted(node.matrix, node.xmlnode)
            pending += node.children
    for skin in document.controllers:
        if isinstance(skin, collada.controller.Skin):
            skin.bind_shape_matrix = converted(skin.bind_shape_matrix, skin.xmlnode)


def _metres(element: Any, path: Path) -> float:
    """In an element's unit: that of the innermost <asset> which states one, among it and the elements around it."""
    units = (scope.find("{*}asset/{*}unit") for scope in (element, *element.iterancestors()))
    text = next((unit.get("meter", "1") for unit in units if unit is not None), "1")
    metres = float(text.replace(",", "."))  # 3ds Max writes it with the decimal sign of its machine
    if not 0 < metres < np.inf:
        raise InputError(f"has a unit of {text} metres. Give <unit meter> a number above 0.", path)
    return metres


def _up_axis(document: Any, path: Path) -> str:
    name = document.xmlnode.findtext("{*}asset/{*}up_axis", "").strip().upper() or "Y_UP"
    if name not in _TO_Y_UP:
        raise InputError(f"has the up axis {name[:40]!r}. Write one of {', '.join(_TO_Y_UP)}.", path)
    return str(name)


def _corners(primitive: Any) -> np.ndarray:
    """A row for each corner of each triangle, with its index for each of the primitive's inputs."""
    rows = np.reshape(primitive.index, (-1, primitive.nindices)).astype(np.int64)
    if isinstance(primitive, collada.triangleset.TriangleSet):
        return rows
    sizes = primitive.vcounts.astype(np.int64)
    parts = [rows[triangulated(_input(primitive, "VERTEX", rows), np.cumsum(sizes) - sizes, sizes)[0].ravel()]]
    for pierced in primitive.xmlnode.findall("{*}ph"):  # pycollada passes over a polygon that has holes
        texts = [ring.text for ring in (*pierced.findall("{*}p"), *pierced.findall("{*}h"))]
        rings = [np.array(text.split(), np.int64).reshape(-1, primitive.nindices) for text in texts]
        parts.append(np.vstack(rings)[cut_into_ears([_input(primitive, "VERTEX", ring) for ring in rings]).ravel()])
    return np.vstack(parts)


def _input(primitive: Any, semantic: str, corners: np.ndarray) -> np.ndarray:
    offset, *_, source = primitive.sources[semantic][0]
    return np.asarray(source.data[corners[:, offset]], float)


def _surface(primitive: Any, corners: np.ndarray, effect: Any, textures: Mapping[str, np.ndarray | None]) -> Surface:
    uv, colors = (_input(primitive, n, corners) if primitive.sources.get(n) else None for n in ("TEXCOORD", "COLOR"))
    if effect is None:
        material = UNPAINTED if colors is None else WHITE
    else:
        material, colors = _material(effect, {} if uv is None else textures), None
    faces = np.arange(len(corners)).reshape(-1, 3)
    return shaded_surface(_input(primitive, "VERTEX", corners), faces, material, uv, colors)


def _material(effect: Any, textures: Mapping[str, np.ndarray | None]) -> Material:
    mapped = isinstance(effect.diffuse, collada.material.Map)
    texture = textures.get(effect.diffuse.sampler.surface.image.path.strip()) if mapped else None
    red, green, blue = (1.0, 1.0, 1.0) if mapped or effect.diffuse is None else map(float, effect.diffuse[:3])
    shininess = max(effect.shininess, 0.0) if isinstance(effect.shininess, float) else 0.0
    return Material("material", (red, green, blue), (2 / (2 + shininess)) ** 0.5, 0.0, texture, True)
