"""An articulated model: a skeleton and the skin that follows it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ..geometry.surface import Surface
from ..geometry.vectors import add, direction, place, put, rotate, row, times
from ..support.cache import digest
from ..support.jit import kernel
from .skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Skin:
    """A surface in its bind pose, and the joints that move each of its vertices."""

    surface: Surface
    joints: np.ndarray  # (V, 4) int64 indices into the skeleton
    weights: np.ndarray  # (V, 4), each row adding up to 1


@dataclass(frozen=True, eq=False)
class Source:
    """The file that a figure came from, as a decoded glTF, and how its nodes ride on the figure's joints."""

    document: dict[str, Any]
    buffer: bytes
    space: np.ndarray  # (4, 4) from the file's world into the character's space
    joints: dict[str, int]  # H-Anim name to node
    carriers: np.ndarray  # (N,) the joint that each node rides on, or -1
    attachments: np.ndarray  # (N, 4, 4) each node in its carrier's frame, or else in the character's space
    primitives: tuple[
        tuple[int, int], ...
    ]  # the node and the primitive of each skin that is the file's; these come first
    reshaped: tuple[tuple[int, np.ndarray], ...] = ()  # skins that were changed, with (V, 3) shifts in the mesh's units
    sockets: dict[str, int] = field(default_factory=dict)  # by side: the node that a game hangs props from


@dataclass(frozen=True, eq=False)
class Figure:
    """A whole character, or a part of one such as a hand."""

    skeleton: Skeleton
    skins: tuple[Skin, ...]
    bind: np.ndarray  # (J, 4, 4): takes the skins' vertices into each joint's frame
    source: Source | None = None

    @cached_property
    def digest(self) -> str:
        """Of its skins and what moves them, for the keys of what is fitted to them."""
        skins = ((skin.surface.vertices, skin.surface.faces, skin.joints, skin.weights) for skin in self.skins)
        return digest(*chain(*skins), self.bind, self.skeleton.positions, self.skeleton.parents, *self.skeleton.names)

    def posed(self, frames: np.ndarray) -> list[Surface]:
        """The skins, deformed by linear blending, given `skeleton.frames`."""
        matrices = frames @ self.bind
        surfaces = []
        for skin in self.skins:
            vertices, normals = _blend(matrices, skin.joints, skin.weights, skin.surface.vertices, skin.surface.normals)
            surfaces.append(replace(skin.surface, vertices=vertices, normals=normals))
        return surfaces

    def scaled(self, factor: float) -> Figure:
        skins = [replace(s, surface=replace(s.surface, vertices=s.surface.vertices * factor)) for s in self.skins]
        bind = self.bind.copy()
        bind[:, :3, 3] *= factor
        source, scale = self.source, np.diag([factor, factor, factor, 1.0])
        if source is not None:
            source = replace(source, space=scale @ source.space, attachments=scale @ source.attachments)
        return Figure(self.skeleton.scaled(factor), tuple(skins), bind, source)


@kernel
def _blend(
    matrices: np.ndarray, joints: np.ndarray, weights: np.ndarray, vertices: np.ndarray, normals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    moved, turned = np.empty((len(vertices), 3)), np.empty((len(vertices), 3))
    for v in range(len(vertices)):
        point, normal = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
        for k in range(joints.shape[1]):
            weight = float(weights[v, k])
            if weight > 0.0:
                point = add(point, times(place(matrices, joints[v, k], row(vertices, v)), weight))
                normal = add(normal, times(rotate(matrices, joints[v, k], row(normals, v)), weight))
        put(moved, v, point)
        put(turned, v, direction(normal))
    return moved, turned
