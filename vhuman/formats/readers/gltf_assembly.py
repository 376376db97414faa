"""What the readers of other formats share in building a glTF: vertices, skin weights, textures and clips."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...geometry.surface import Material, Surface
from ...geometry.transforms import unit
from ..gltf_builder import VERTICES, GltfBuilder, Json
from .sources import embedded_image

Channel = tuple[int, str, np.ndarray, np.ndarray]  # node, path, times and values


@dataclass(frozen=True, eq=False)
class Corners:
    """Triangles as three corners in a row, as formats that index each attribute on its own have them."""

    points: np.ndarray  # (P, 3)
    indices: np.ndarray  # (3T,) into the points
    normals: np.ndarray  # (3T, 3)
    uv: np.ndarray | None  # (3T, 2), with v running up
    colors: np.ndarray | None  # (3T, 3) linear


def influences(
    count: int, vertices: np.ndarray, joints: np.ndarray, weights: np.ndarray, spare: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each vertex's four strongest joints and their weights, from a list of all. One with none follows `spare`."""
    if not np.isfinite(weights).all() or ((vertices < 0) | (vertices >= count)).any():
        raise ValueError("a skin weight is not a number, or is for a vertex that does not exist")
    order = np.lexsort((-weights, vertices))
    rank = np.arange(len(order)) - np.searchsorted(vertices[order], vertices[order])
    kept, slots = order[rank < 4], rank[rank < 4]
    chosen, shares = np.zeros((count, 4), np.int64), np.zeros((count, 4))
    chosen[vertices[kept], slots], shares[vertices[kept], slots] = joints[kept], np.maximum(weights[kept], 0)
    loose = shares[:, 0] == 0
    chosen[loose, 0], shares[loose, 0] = spare, 1
    return chosen, shares


def _distinct_keys(times: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rising 32-bit times, as glTF requires, and the key that each stands for.

    Keys at one time are a jump: the last holds from then on, and the first is moved to the instant before.
    """
    times = np.maximum(times, 0).astype(np.float32)
    keys, firsts = np.unique(times, return_index=True)
    lasts = len(times) - 1 - np.unique(times[::-1], return_index=True)[1]
    jumps = (keys > 0) & (values[firsts] != values[lasts]).any(1)
    keys, chosen = np.unique(np.r_[keys, np.nextafter(keys[jumps], np.float32(0))], return_index=True)
    return keys, np.r_[lasts, firsts[jumps]][chosen]


class Building(GltfBuilder):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._images: dict[bytes, int | None] = {}

    def welded(
        self, corners: Corners, material: Material, image: bytes | None, skin: tuple[np.ndarray, np.ndarray] | None
    ) -> Json:
        """A primitive in which equal corners are one vertex. `skin` is the `influences` of the points."""
        if not np.isfinite(corners.points.astype(np.float32)).all():
            raise ValueError("a mesh has vertices that are not finite numbers")
        extra = [values for values in (corners.uv, corners.colors) if values is not None]
        rows = np.column_stack([corners.indices, corners.normals.round(4), *extra]) + 0.0
        rows = np.ascontiguousarray(rows, np.float32).view(f"V{4 * rows.shape[1]}").ravel()
        _, first, faces = np.unique(rows, return_index=True, return_inverse=True)
        source, colors = corners.indices[first], None if corners.colors is None else corners.colors[first]
        surface = Surface(corners.points[source], faces.reshape(-1, 3), corners.normals[first], material, None, colors)
        primitive = self.primitive(surface, *(values[source] for values in skin or ()))
        if corners.uv is not None:
            uv = np.nan_to_num(corners.uv[first] * [1, -1] + [0, 1])
            primitive["attributes"]["TEXCOORD_0"] = self.accessor(uv, VERTICES)
            if image and (texture := self._embedded(image)) is not None:
                item = self.document["materials"][primitive["material"]]
                item["pbrMetallicRoughness"]["baseColorTexture"], item["alphaMode"] = {"index": texture}, "MASK"
        return primitive

    def clip(self, name: str, channels: Iterable[Channel]) -> None:
        """Add an animation, unless it has no channels."""
        clean = []
        for node, path, times, values in channels:
            if not (np.isfinite(times.astype(np.float32)).all() and np.isfinite(values.astype(np.float32)).all()):
                raise ValueError(f"the animation {name!r} has keys that are not finite numbers")
            keys, kept = _distinct_keys(times, values)
            clean.append((node, path, keys, unit(values[kept]) if path == "rotation" else values[kept]))
        if clean:
            self.timed_animation(name, clean)

    def _embedded(self, data: bytes) -> int | None:
        if data not in self._images:
            image = embedded_image(self, data, self.path)
            self._images[data] = self.add("textures", {"source": self.add("images", image)}) if image else None
        return self._images[data]
