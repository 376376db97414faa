"""A surface as evenly spread points, and the directions along which it is worth looking at."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...geometry.shape import Shape
from ...geometry.surface import face_normals
from ...geometry.transforms import across, unit

_POINTS = 16_000
_MOST_AXES = 9
_MOST_CELLS = 120  # along the object
_SAME = np.cos(np.radians(14))


@dataclass(frozen=True, eq=False)
class Cloud:
    points: np.ndarray
    normals: np.ndarray  # outward
    centre: np.ndarray
    size: float  # its greatest length
    cell: float  # a square of the surface with this side is all but sure to hold a point


def sample(shape: Shape) -> Cloud:
    points, normals = shape.samples(_POINTS)
    area = np.linalg.norm(face_normals(*shape.mesh), axis=1).sum()
    size = float(np.ptp(points @ principal(points), axis=0).max())
    return Cloud(points, normals, points.mean(0), size, max(2.4 * np.sqrt(area / _POINTS), size / _MOST_CELLS))


def principal(points: np.ndarray) -> np.ndarray:
    """Columns: the directions in which the points spread, the least first."""
    centred = points - points.mean(0)
    return np.asarray(np.linalg.eigh(centred.T @ centred)[1])


def turn_along(axis: np.ndarray, thin: np.ndarray | None = None) -> np.ndarray:
    """The rotation whose Y is the axis, and whose X is nearest to `thin`."""
    x = across(np.eye(3)[np.abs(axis).argmin()] if thin is None else thin, axis)
    return np.column_stack([x, axis, np.cross(x, axis)])


def pieces(points: np.ndarray, cell: np.ndarray | float, sliced: bool = False) -> np.ndarray:
    """Number the connected pieces from 0. Sliced: each layer of cells along Y stands alone, the lowest first."""
    index = ((points - points.min(0)) / cell).astype(int)[:, [1, 0, 2]]
    grid, joins = np.zeros(index.max(0) + 1, bool), np.ones((3, 3, 3), bool)
    grid[tuple(index.T)] = True
    joins[[0, 2]] = not sliced
    return np.asarray(ndimage.label(grid, joins)[0][tuple(index.T)] - 1)


def axes(cloud: Cloud) -> np.ndarray:
    """Likely axes of the object and of its parts: those of walls, of flat faces, of the whole, and of limbs."""
    some = slice(None, None, len(cloud.points) // 1500)
    points, normals = cloud.points[some], cloud.normals[some]
    found: list[np.ndarray] = []
    for axis in (*_of_normals(normals), *principal(cloud.points).T[::-1], *_of_limbs(points, cloud.size)):
        if all(abs(axis @ other) < _SAME for other in found):
            found.append(axis)
    return np.array(found[:_MOST_AXES])


def _of_normals(normals: np.ndarray) -> list[np.ndarray]:
    """Directions that many normals lie along, as on a face, or lie across, as on a cylinder."""
    guesses = normals[::12]
    crossed = np.cross(guesses, np.roll(guesses, len(guesses) // 3, 0))
    guesses = np.vstack([guesses, unit(crossed[np.linalg.norm(crossed, axis=1) > 0.3])])
    cosines, found = np.abs(guesses @ normals.T), []
    for votes, least, column in ((cosines < 0.12, 0.45, 0), (cosines > 0.985, 0.12, 2)):
        shares = votes.mean(1)
        for _ in range(1 if column == 0 else 3):
            best = shares.argmax()
            if shares[best] < least:
                break
            voters = normals[votes[best]]
            spread, ways = np.linalg.eigh(voters.T @ voters)
            if column == 2 or spread[1] > 0.1 * spread[2]:  # a slab's normals lie across any line in it
                found.append(ways[:, column])
            shares[np.abs(guesses @ guesses[best]) > 0.8] = 0
    return found


def _of_limbs(points: np.ndarray, size: float) -> list[np.ndarray]:
    """The ways that slender neighbourhoods run, the most slender first."""
    offsets = points[None] - points[::20, None]
    offsets = offsets - offsets.mean(1, keepdims=True)
    near = np.linalg.norm(points[None] - points[::20, None], axis=2) < min(0.055, size / 3)
    means = np.einsum("sp,spj->sj", near, offsets) / near.sum(1, keepdims=True)
    centred = (offsets - means[:, None]) * near[..., None]
    spread, ways = np.linalg.eigh(centred.transpose(0, 2, 1) @ centred)
    slender = spread[:, 2] / (spread[:, 1] + 1e-12)
    return [ways[k, :, 2] for k in np.argsort(-slender) if slender[k] > 2.5 and near[k].sum() > 8]
