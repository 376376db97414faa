"""glTF's typed arrays."""

from __future__ import annotations

from math import prod

import numpy as np

from .gltf_builder import Json

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
SHAPES: dict[str, tuple[int, ...]] = {"SCALAR": (), "VEC2": (2,), "VEC3": (3,), "VEC4": (4,)}
SHAPES |= {"MAT2": (2, 2), "MAT3": (3, 3), "MAT4": (4, 4)}


def stored(accessor: Json, data: bytes | memoryview, stride: int = 0) -> np.ndarray:
    """An accessor's elements within its view's bytes, without a copy. Raises ValueError if they do not fit."""
    kind, shape, count = np.dtype(COMPONENTS[accessor["componentType"]]), SHAPES[accessor["type"]], accessor["count"]
    start, steps, size = accessor.get("byteOffset", 0), (kind.itemsize,) * len(shape), kind.itemsize * prod(shape)
    if len(shape) == 2:  # a matrix is stored by columns, each padded to four bytes
        column = -(-shape[0] * kind.itemsize // 4) * 4
        steps, size = (kind.itemsize, column), column * shape[1]
    stride = stride or size
    if count < 1 or start < 0 or stride < 0 or start + (count - 1) * stride + size > len(data):
        raise ValueError(f"{count} elements do not fit in the {len(data)} bytes that should hold them")
    return np.ndarray((count, *shape), kind, data, start, (stride, *steps))


def fractions(values: np.ndarray) -> np.ndarray:
    """What normalised integers stand for."""
    return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1.0))


def view_bytes(view: Json, buffer: bytes | memoryview) -> memoryview:
    start, length = view.get("byteOffset", 0), view["byteLength"]
    if start < 0 or length < 0 or start + length > len(buffer):
        raise ValueError(f"a buffer view ends at byte {start + length} of a buffer of {len(buffer)}")
    return memoryview(buffer)[start : start + length]


def triangles(indices: np.ndarray, mode: int) -> np.ndarray:
    """The (T, 3) faces of a primitive. Points and lines have none."""
    steps = np.arange(max(len(indices) - 2, 0))
    if mode == 4:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    if mode == 5:  # a strip, every other triangle of which is turned over
        return indices[np.column_stack([steps, steps + 1 + steps % 2, steps + 2 - steps % 2])]
    if mode == 6:  # a fan
        return indices[np.column_stack([steps + 1, steps + 2, 0 * steps])]
    return np.zeros((0, 3), np.int64)
