"""Nodes that move, for a GLB that is being written."""

from __future__ import annotations

import numpy as np

from ..support.disk_arrays import spilled
from .gltf_builder import GltfBuilder, Json, continuous, is_constant
from .keyframes import decomposed


class AnimatedDocument:
    """A document, and the channels of its one animation."""

    def __init__(self, times: np.ndarray, meshes: bool) -> None:
        self.gltf, self.times, self.meshes = GltfBuilder(), times, meshes
        self.channels: list[tuple[int, str, np.ndarray, np.ndarray]] = []

    def node(self, node: Json, parent: int | None, transforms: np.ndarray, times: np.ndarray | None = None) -> int:
        """Add a node that goes through (F, 4, 4) transforms, relative to its parent. Its scale is the first one's."""
        paths = decomposed(transforms)
        scale, paths["rotation"] = paths.pop("scale")[0], continuous(paths["rotation"])
        first = {path: values[0].tolist() for path, values in paths.items()}
        index = self.gltf.node(node | first | ({} if np.allclose(scale, 1) else {"scale": scale.tolist()}), parent)
        for path, values in paths.items():
            if not is_constant(values):
                self.channels.append((index, path, self.times if times is None else times, spilled(values)))
        return index
