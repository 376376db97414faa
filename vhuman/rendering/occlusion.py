"""Counting how much of each part of a scene a camera would see, quickly enough to try a thousand cameras."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..geometry.surface import Surface, merged
from .batch import pack
from .camera import Camera
from .visibility import look


def sightings(
    surfaces: Sequence[Surface], labels: Sequence[np.ndarray], count: int, cameras: Sequence[Camera], side: int = 48
) -> np.ndarray:
    """(cameras, count): the share of each trial picture, `side` samples square, that shows each label.

    `labels` has one for each vertex of each surface, or -1 for what only gets in the way.
    The cameras circle one target. The meshes are first coarsened to about the size of a sample.
    """
    shares = np.zeros((len(cameras), count))
    if not any(len(surface.faces) for surface in surfaces):
        return shares
    vertices, faces = merged(list(surfaces))
    first = cameras[0]
    offsets = np.nan_to_num(vertices - first.target)
    half = first.distance * first.slope
    cell = 2 * half / side * np.where(np.einsum("vk,vk->v", offsets, offsets) < (1.5 * half) ** 2, 1, 4)
    cells = np.rint(offsets / cell[:, None]).astype(np.int64) @ (1 << 40, 1 << 20, 1) * 2 + (cell > cell.min())
    _, kept, cluster = np.unique(cells, return_index=True, return_inverse=True)
    a, b, c = cluster[faces].T
    whole = (a != b) & (b != c) & (c != a)
    of_face = np.append(np.concatenate(labels)[faces[whole, 0]], -1)  # the last serves the samples that see nothing
    batch = pack([Surface(vertices[kept], cluster[faces[whole]], vertices[kept])], first.eye, 1.0)
    for index, camera in enumerate(cameras):
        seen = of_face[look(batch, camera, (side, side))[0]]
        shares[index] = np.bincount(seen[seen >= 0], minlength=count) / seen.size
    return shares
