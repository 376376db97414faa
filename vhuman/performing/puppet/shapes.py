"""The shapes that the built-in puppet is made of: rings of points about the Y axis, in millimetres."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from ...body.figure import Skin
from ...body.human.mesher import tube_faces
from ...geometry.surface import Material, Surface, vertex_normals
from ...geometry.transforms import rotation
from ...rigs.skinning import strongest


@dataclass(frozen=True, eq=False)
class RingMesh:
    """(rings, sides, 3) points. Each ring starts at the back, and has its middle point at the front."""

    points: np.ndarray

    def moved(self, shift: ArrayLike = (0, 0, 0), turn: ArrayLike = (0, 0, 0)) -> RingMesh:
        """Turned by a rotation vector in degrees, and then shifted."""
        return replace(self, points=self.points @ rotation(np.radians(turn)).T + shift)

    def mirrored(self, side: int) -> RingMesh:
        return self if side > 0 else replace(self, points=np.roll(self.points[:, ::-1], 1, axis=1) * (-1, 1, 1))


def bearings(sides: int) -> np.ndarray:
    return np.linspace(-np.pi, np.pi, sides, endpoint=False)


def lathe(rows: ArrayLike, rings: int = 24, sides: int = 24) -> RingMesh:
    """A smooth shape through ovals, each a row of y, half width, half depth and the z of its middle, bottom first."""
    table = np.asarray(rows, float)
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(table, axis=0), axis=1))]
    y, wide, deep, z = PchipInterpolator(along, table)(np.linspace(0, along[-1], rings)).T[..., None]
    turn = bearings(sides)
    return RingMesh(np.stack([wide * np.sin(turn), y + 0 * turn, z + deep * np.cos(turn)], -1))


def ball(centre: ArrayLike, radii: ArrayLike, rings: int = 9, sides: int = 12) -> RingMesh:
    rise, turn = np.linspace(-np.pi / 2, np.pi / 2, rings)[:, None], bearings(sides)
    points = np.stack([np.cos(rise) * np.sin(turn), np.sin(rise) + 0 * turn, np.cos(rise) * np.cos(turn)], -1)
    return RingMesh(points * radii + centre)


def cord(path: ArrayLike, radii: ArrayLike, rings: int = 12, sides: int = 8) -> RingMesh:
    """A round strand through some points, closed at both ends. It must not run along Z."""
    table = np.column_stack([path, np.broadcast_to(radii, len(np.asarray(path)))])
    table = PchipInterpolator(np.linspace(0, 1, len(table)), table)(np.r_[0, np.linspace(0, 1, rings), 1])
    along = np.gradient(table[:, :3], axis=0)
    along[[0, -1]], table[[0, -1], 3] = along[[1, -2]], 0
    aside = np.cross(along, (0, 0, 1))
    axes = [axis / np.linalg.norm(axis, axis=1, keepdims=True) for axis in (aside, np.cross(aside, along))]
    turn = bearings(sides)[:, None]
    return RingMesh(
        table[:, None, :3] + table[:, None, 3:] * (axes[0][:, None] * np.sin(turn) + axes[1][:, None] * np.cos(turn))
    )


class SkinBuilder:
    """Gathers shapes into one skin for each material."""

    def __init__(self, joints: Sequence[str]) -> None:
        self._joints, self._parts = list(joints), dict[Material, list[tuple[np.ndarray, ...]]]()

    def add(
        self,
        shape: RingMesh,
        material: Material,
        weights: str | Mapping[str, np.ndarray],
        colour: ArrayLike = (255, 255, 255),
        heights: np.ndarray | None = None,
    ) -> None:
        """`weights` is a joint, or each one's share of each point. `heights`, 0 to 1, place rings in a texture."""
        rings, sides = shape.points.shape[:2]
        normals = vertex_normals(shape.points.reshape(-1, 3), tube_faces(rings, sides)).reshape(rings, sides, 3)
        shares = np.zeros((rings, sides, len(self._joints)))
        for name, share in ({weights: 1.0} if isinstance(weights, str) else weights).items():
            shares[..., self._joints.index(name)] = share
        seamed = [
            np.concatenate([a, a[:, :1]], 1).reshape(rings * (sides + 1), -1) for a in (shape.points, normals, shares)
        ]
        faces = tube_faces(rings, sides + 1)
        faces = faces[np.ptp(faces % (sides + 1), axis=1) == 1]
        u, v = np.meshgrid(np.linspace(0, 1, sides + 1), 1 - (np.linspace(0, 1, rings) if heights is None else heights))
        colours = np.tile((np.asarray(colour) / 255) ** 2.2, (u.size, 1))
        uv = np.column_stack([u.ravel(), v.ravel().clip(0.004, 0.996)])
        self._parts.setdefault(material, []).append((faces, *seamed, uv, colours))

    def skins(self) -> tuple[Skin, ...]:
        skins = []
        for material, parts in self._parts.items():
            starts = np.cumsum([0] + [len(part[1]) for part in parts])
            faces = np.vstack([part[0] + start for part, start in zip(parts, starts, strict=False)])
            points, normals, shares, uv, colours = (np.vstack(arrays) for arrays in list(zip(*parts, strict=True))[1:])
            painted = material.texture is not None
            surface = Surface(
                points / 1000, faces, normals, material, uv if painted else None, None if painted else colours
            )
            skins.append(Skin(surface, *strongest(np.indices(shares.shape)[1], shares, 4)))
        return tuple(skins)
