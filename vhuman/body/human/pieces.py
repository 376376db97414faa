"""A finished piece of the figure, and the ways of weighting, mirroring and bending one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.surface import vertex_normals
from ...geometry.transforms import from_quaternion, quaternion, transform_points
from .mesher import compact
from .proportions import MIRROR

Weights = dict[str, np.ndarray]  # each joint's share of each vertex


@dataclass(frozen=True, eq=False)
class Piece:
    """Triangles of one material, in millimetres."""

    material: str
    vertices: np.ndarray
    faces: np.ndarray
    normals: np.ndarray
    colors: np.ndarray
    weights: Weights

    def only(self, keep: np.ndarray) -> Piece:
        """The piece with just some of its faces."""
        used, faces = compact(self.faces[keep])
        weights = {name: share[used] for name, share in self.weights.items()}
        return Piece(self.material, self.vertices[used], faces, self.normals[used], self.colors[used], weights)

    def mirrored(self) -> Piece:
        return replace(
            self,
            vertices=self.vertices * MIRROR,
            faces=self.faces[:, ::-1],
            normals=self.normals * MIRROR,
            weights={opposite(name): share for name, share in self.weights.items()},
        )

    def bent(self, motions: Mapping[str, np.ndarray]) -> Piece:
        """Follow the joints' rigid motions by blending dual quaternions, which keeps a bent joint's volume."""
        shares = np.column_stack(list(self.weights.values()))
        matrices = np.array([motions[name] for name in self.weights])
        real, shift = quaternion(matrices), matrices[:, :3, 3]
        dual = np.c_[real[:, 3:] * shift + np.cross(shift, real[:, :3]), -(shift * real[:, :3]).sum(1)] / 2
        norm = np.linalg.norm(shares @ real, axis=1, keepdims=True)
        real, dual = shares @ real / norm, shares @ dual / norm
        shift = 2 * (real[:, 3:] * dual[:, :3] - dual[:, 3:] * real[:, :3] + np.cross(real[:, :3], dual[:, :3]))
        turn = from_quaternion(real)
        vertices, normals = (np.einsum("nij,nj->ni", turn, v) for v in (self.vertices, self.normals))
        return replace(self, vertices=vertices + shift, normals=normals)

    def hemmed(self, depth: float) -> Piece:
        """Turn every open edge inward, so that cloth has a thickness and nobody sees up a sleeve."""
        a, b = self.faces.ravel(), self.faces[:, [1, 2, 0]].ravel()
        free = ~np.isin(a << 32 | b, b << 32 | a)
        a, b = a[free], b[free]
        source = np.r_[np.arange(len(self.vertices)), a, a]
        outer, inner = np.zeros((2, len(self.vertices)), np.int64)
        outer[a], inner[a] = np.arange(len(self.vertices), len(source)).reshape(2, -1)
        vertices = self.vertices[source]
        vertices[inner[a]] -= depth * self.normals[a]
        faces = np.r_[self.faces, np.c_[outer[b], outer[a], inner[a]], np.c_[outer[b], inner[a], inner[b]]]
        normals = np.r_[self.normals, vertex_normals(vertices, faces)[len(self.vertices) :]]
        weights = {name: share[source] for name, share in self.weights.items()}
        return Piece(self.material, vertices, faces, normals, self.colors[source], weights)

    def placed(self, frame: np.ndarray) -> Piece:
        return replace(self, vertices=transform_points(frame, self.vertices), normals=self.normals @ frame[:3, :3].T)


def opposite(name: str) -> str:
    """The same joint on the other side."""
    return {"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]


def handed_down(first: str, steps: Mapping[str, np.ndarray]) -> Weights:
    """Weights along a chain, in which each joint takes a fraction of what has reached the one before."""
    weights, name, rest = {}, first, np.ones(len(next(iter(steps.values()))))
    for successor, fraction in steps.items():
        weights[name], name, rest = rest * (1 - fraction), successor, rest * fraction
    return weights | {name: rest}


def mixed(a: Weights, b: Weights, fraction: np.ndarray) -> Weights:
    """Go from the first weights, at a fraction of 0, to the second, at 1."""
    return {name: a.get(name, 0.0) * (1 - fraction) + b.get(name, 0.0) * fraction for name in a | b}
