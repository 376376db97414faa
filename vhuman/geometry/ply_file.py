"""Stanford's PLY, as text or binary. trimesh refuses binary polygons of mixed sizes, and makes fans of the others."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .mesh_materials import UNPAINTED, WHITE, read_texels
from .normals import shaded_surface
from .polygons import triangulated
from .surface import Surface

_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES |= {"float": "f4", "double": "f8"}  # numpy knows the other spellings, such as uint8
_ORDERS: dict[str, Literal["=", "<", ">"]] = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))


@dataclass(frozen=True)
class _Property:
    name: str
    type: np.dtype
    count_type: np.dtype | None  # of a list


@dataclass(frozen=True, eq=False)
class _Column:
    values: np.ndarray  # of all rows, end to end
    sizes: np.ndarray  # how many each row has
    type: np.dtype  # as the header has it


_Element = dict[str, _Column]


def read_ply(data: bytes, image: bytes | None) -> list[Surface]:
    """Raises ValueError or LookupError if it is damaged."""
    elements = _elements(data)
    vertex, face = elements.get("vertex"), elements.get("face")
    if not vertex or not face:
        return []
    vertices = np.column_stack([vertex[axis].values for axis in "xyz"]).astype(float)
    listed = face.get("vertex_indices") or face.get("vertex_index") or next(iter(face.values()))
    indices, sizes = listed.values.astype(np.int64), listed.sizes
    if indices.min(initial=0) < 0 or indices.max(initial=0) >= len(vertices):
        raise ValueError("a face uses a vertex that does not exist")
    corners, polygons = triangulated(vertices[indices], np.cumsum(sizes) - sizes, sizes)
    if not len(corners):
        return []
    faces, corners, texture = indices[corners], corners.ravel(), read_texels(image)
    uv = next((np.column_stack([vertex[n].values for n in pair]) for pair in _UV_NAMES if pair[0] in vertex), None)
    if texture is not None and "texcoord" in face and np.array_equal(face["texcoord"].sizes, 2 * sizes):
        uv = face["texcoord"].values.reshape(-1, 2)[corners]
        vertices, faces = vertices[faces.ravel()], np.arange(faces.size).reshape(-1, 3)
    if texture is not None and uv is not None:
        return [shaded_surface(vertices, faces, replace(WHITE, texture=texture), uv, None)]
    if (colors := _colors(vertex)) is None and (colors := _colors(face)) is not None:
        colors = colors[polygons.repeat(3)]
        vertices, faces = vertices[faces.ravel()], np.arange(faces.size).reshape(-1, 3)
    return [shaded_surface(vertices, faces, UNPAINTED if colors is None else WHITE, None, colors)]


def _colors(element: _Element) -> np.ndarray | None:
    if not {"red", "green", "blue"} <= element.keys():
        return None
    colors = np.column_stack([element[name].values for name in ("red", "green", "blue")])
    return np.asarray(colors / (255 if element["red"].type.kind != "f" or colors.max() > 1 else 1))


def _elements(data: bytes) -> dict[str, _Element]:
    if not (end := re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data)):
        raise ValueError("its header has no end")
    header = [line.split() for line in data[: end.start()].decode("latin-1").splitlines()]
    encoding, body = {words[0]: words[1] for words in header if words[1:]}["format"], data[end.end() :]
    declared: list[tuple[str, int, list[_Property]]] = []
    for keyword, *words in filter(None, header):
        if keyword == "element":
            declared.append((words[0], int(words[1]), []))
        elif keyword == "property":
            names = [_TYPES.get(word, word) for word in words[:-1] if word != "list"]
            types = [np.dtype(name).newbyteorder(_ORDERS[encoding]) for name in names]
            declared[-1][2].append(_Property(words[-1], types[-1], types[0] if words[0] == "list" else None))
    if encoding == "ascii":  # text is read as the binary form in which every number is a double
        body = np.fromstring(body, sep=" ").tobytes()
    elements, at = {}, 0
    for name, count, properties in declared:
        if count > 0 and properties:
            elements[name], at = _element(body, at, count, properties, encoding == "ascii")
    return elements


def _element(body: bytes, at: int, count: int, properties: list[_Property], doubles: bool) -> tuple[_Element, int]:
    """The columns of `count` rows that start at a byte, and the byte at which they end."""
    double = np.dtype(float)
    stored = [replace(p, type=double, count_type=p.count_type and double) if doubles else p for p in properties]
    if count > len(body) - at:
        raise ValueError("it has fewer rows than its header says")
    starts, sizes, end = _walked(body, at, 1, stored)
    stride = end - at
    alike = at + count * stride <= len(body) and all(
        (np.ndarray(count, p.count_type, body, start - p.count_type.itemsize, (stride,)) == size).all()
        for p, start, size in zip(stored, starts[0], sizes[0], strict=True)
        if p.count_type is not None
    )
    if alike:
        starts, sizes, end = starts + stride * np.arange(count)[:, None], sizes.repeat(count, 0), at + count * stride
    else:
        starts, sizes, end = _walked(body, at, count, stored)
    columns = {}
    for given, own, first, size in zip(properties, stored, starts.T, sizes.T, strict=True):
        width = own.type.itemsize
        places = np.repeat(first - width * (np.cumsum(size) - size), size) + width * np.arange(size.sum())
        from_any_byte = np.ndarray(len(body) - width + 1, own.type, body, 0, (1,))
        columns[own.name] = _Column(from_any_byte[places], size, given.type)
    return columns, end


def _walked(body: bytes, at: int, count: int, properties: list[_Property]) -> tuple[np.ndarray, np.ndarray, int]:
    """Row by row: the byte at which each property's values start, how many they are, and the last row's end."""
    starts, sizes = [], []
    for _ in range(count):
        for own in properties:
            size = 1
            if own.count_type is not None:
                size, at = int(np.frombuffer(body, own.count_type, 1, at)[0]), at + own.count_type.itemsize
            starts.append(at)
            sizes.append(size)
            at += size * own.type.itemsize
            if size < 0 or at > len(body):
                raise ValueError("it has fewer rows than its header says")
    return np.reshape(starts, (count, -1)), np.reshape(sizes, (count, -1)), at
