"""A rigid shape in its own space, with everything that is worked out from its triangles."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from ..support.cache import Arrays, cached, digest
from .field import Field, build_field
from .repair import repaired
from .surface import Surface, face_normals, merged, scatter
from .transforms import unit
from .tree import Tree, build_tree, signed_distances
from .vertex_clustering import simplified

Form = Literal["sphere", "cylinder", "box"]
_JUST_OFF = 0.00005  # metres


@dataclass(frozen=True, eq=False)
class Shape:
    surfaces: tuple[Surface, ...]
    form: Form | None = None  # set for a primitive, which is centred and upright, and needs no field

    @cached_property
    def mesh(self) -> tuple[np.ndarray, np.ndarray]:
        """The working mesh: a solid that faces outward, within 0.3 mm of the surfaces but often with fewer faces."""
        given = merged(list(self.surfaces))
        if self.form is not None:
            return given

        def work() -> Arrays:
            return dict(zip(("vertices", "faces"), simplified(*repaired(*given)), strict=True))

        arrays = cached("solids", digest(*given, _version()), work)
        return arrays["vertices"], arrays["faces"]

    @cached_property
    def bounds(self) -> np.ndarray:
        """The low corner and the high one."""
        return np.array([self.mesh[0].min(0), self.mesh[0].max(0)])

    @cached_property
    def likeness(self) -> Hashable:
        """Equal for shapes that are known to be the same, and light to keep."""
        return (self.form, self.bounds.tobytes()) if self.form else object()

    @property
    def is_round(self) -> bool:
        return self.form in ("sphere", "cylinder")

    @cached_property
    def tree(self) -> Tree:
        return build_tree(*self.mesh)

    @cached_property
    def field(self) -> Field:
        return build_field(self.tree)

    @cached_property
    def centre(self) -> np.ndarray:
        """The centre of mass, taken as that of the surface: a scan shows nothing of what is inside."""
        vertices, faces = self.mesh
        area = np.linalg.norm(face_normals(vertices, faces), axis=1)
        return np.asarray(np.average(vertices[faces].mean(1), 0, area))

    @cached_property
    def radius(self) -> float:
        """Of the ball around `centre` that holds the shape."""
        return float(np.linalg.norm(self.mesh[0] - self.centre, axis=1).max())

    @cached_property
    def volume(self) -> float:
        vertices, faces = self.mesh
        return abs(float(((vertices[faces[:, 0]] - self.centre) * face_normals(vertices, faces)).sum())) / 3

    @cached_property
    def extremes(self) -> np.ndarray:
        """The vertices that stand out farthest in each of 400 directions: a coarse convex hull."""
        k = np.arange(400) + 0.5
        y, turn = 1 - k / 200, k * np.pi * (3 - np.sqrt(5))
        ways = np.column_stack([np.sqrt(1 - y * y) * np.cos(turn), y, np.sqrt(1 - y * y) * np.sin(turn)])
        vertices = self.mesh[0]
        found = [(vertices @ way).argmax() for way in np.vstack([ways, np.eye(3), -np.eye(3)])]
        return np.asarray(vertices[np.unique(found)])

    @cached_property
    def outline(self) -> np.ndarray:
        """Points that stand in for the shape when it meets others."""
        return np.vstack([self.extremes, self.samples(1200)[0]])

    def samples(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Points spread evenly over the surface, with outward normals, but none that another shell buries."""
        if count not in self._samples:
            corners = self.tree.corners  # in the tree's order, neighbours in the list are neighbours in space
            faces = np.arange(len(corners)).reshape(-1, 3)
            chosen, weights = scatter(corners, faces, count)
            points = np.einsum("pk,pkj->pj", weights, corners[faces[chosen]])
            normals = unit(1e6 * face_normals(corners, faces[chosen]))
            bare = np.ones(count, bool) if self.form else self._bare(points + _JUST_OFF * normals)
            self._samples[count] = points[bare], normals[bare]
        return self._samples[count]

    @cached_property
    def _samples(self) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        return {}

    def _bare(self, points: np.ndarray) -> np.ndarray:
        """Which points are outside. Most meshes have nothing buried, and a few of their points show that."""
        few = signed_distances(self.tree, points[:: 1 + len(points) // 400].copy())[0] > 0
        return signed_distances(self.tree, points)[0] > 0 if 0 < few.mean() < 0.995 else np.ones(len(points), bool)


@cache
def _version() -> str:
    return digest(*(Path(__file__).with_name(f"{name}.py") for name in ("repair", "vertex_clustering", "topology")))
