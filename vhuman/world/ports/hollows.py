"""Where an object would hold water, and where one can see through it: rims and loops."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...geometry.transforms import across, unit
from .cloud import Cloud, principal, turn_along
from .parts import Part, box_of

PINCH = 0.04  # how far over a lip or an edge the fingers reach
_MOST_CELLS = 64
_AROUND = np.ones((3, 3), bool)


@dataclass(frozen=True, eq=False)
class Hollow:
    up: np.ndarray  # out of its mouth
    centre: np.ndarray  # of its mouth
    width: float
    depth: float
    through: bool  # it has no floor
    shore: np.ndarray  # which of the cloud's points border its mouth
    near: np.ndarray  # and which are in it or about it, seen from above


def find_hollows(cloud: Cloud, axes: np.ndarray) -> list[Hollow]:
    """The largest first."""
    found = [hollow for axis in axes for up in (axis, -axis) for hollow in _from_above(cloud, up)]
    return sorted(found, key=lambda hollow: -(hollow.width**2) * hollow.depth)


def _from_above(cloud: Cloud, up: np.ndarray) -> list[Hollow]:
    """Flood the object's height map, and let it drain."""
    turn, cell = turn_along(up), max(cloud.cell, cloud.size / _MOST_CELLS)
    local = turn.T @ cloud.points.T
    corner = local.min(1)
    i, j = ((local[::2] - corner[::2, None]) / cell).astype(int) + 1
    heights, ground = local[1] - corner[1] + cell, np.zeros((i.max() + 2, j.max() + 2))
    np.maximum.at(ground.ravel(), i * ground.shape[1] + j, heights)
    water = np.pad(np.full(np.subtract(ground.shape, 2), np.inf), 1)
    while True:
        lowest = np.minimum(
            np.minimum(water[:-2, 1:-1], water[2:, 1:-1]), np.minimum(water[1:-1, :-2], water[1:-1, 2:])
        )
        level = np.maximum(ground[1:-1, 1:-1], np.minimum(lowest, water[1:-1, 1:-1]))
        if np.array_equal(level, water[1:-1, 1:-1]):
            break
        water[1:-1, 1:-1] = level
    pools = ndimage.label(water - ground > 0.002)[0]
    hollows, sizes = [], np.bincount(pools.ravel())[1:]
    for number in np.argsort(-sizes)[:3]:
        pool, width = pools == number + 1, 2 * cell * np.sqrt(sizes[number] / np.pi)
        if sizes[number] < 6 or width < 0.006:
            break
        level, depth = float(np.median(water[pool])), float(np.quantile((water - ground)[pool], 0.8))
        through = (ground[pool] == 0).mean() > 0.4
        if not through and depth < max(0.006, 0.04 * width):
            continue
        near = ndimage.binary_dilation(pool, _AROUND, max(2, round(0.22 * width / cell)))[i, j]
        shore = near & ~ndimage.binary_erosion(pool)[i, j] & (heights > level - cell)
        x, z = (np.argwhere(pool).mean(0) - 0.5) * cell
        centre = turn @ (corner + np.array([x, level - cell, z]))
        hollows.append(Hollow(up, centre, float(width), depth, bool(through), shore, near))
    return hollows


def arch(cloud: Cloud, hole: Hollow) -> Part | None:
    """The slender material that closes a hole in a bulky thing: the handle of a teapot or a suitcase."""
    local = (cloud.points - hole.centre) @ turn_along(hole.up)
    i, j = ((local[:, ::2] - local[:, ::2].min(0)) / (1.5 * cloud.cell)).astype(int).T
    top, bottom = np.full((2, i.max() + 1, j.max() + 1), -np.inf)
    np.maximum.at(top, (i, j), local[:, 1])
    np.maximum.at(bottom, (i, j), -local[:, 1])
    depths = ndimage.maximum_filter(top, 3) + ndimage.maximum_filter(bottom, 3)
    slender = ndimage.label((depths < 0.05) & np.isfinite(top), _AROUND)[0][i, j]
    bordering = slender[hole.near & (slender > 0)]
    if len(bordering) < 15:
        return None
    members = slender == np.bincount(bordering).argmax()
    return box_of(cloud, members, turn_along(across(principal(cloud.points[members])[:, 2], hole.up), hole.up))


def rim(cloud: Cloud, hollow: Hollow, count: int, free: np.ndarray, first: np.ndarray) -> list[Part]:
    """Boxes around the mouth, each with its X through the wall, made of the `free` points. One lies toward `first`."""
    turn = turn_along(hollow.up, first)
    x, y, z = ((cloud.points - hollow.centre) @ turn).T
    radii, angles = np.hypot(x, z), np.arctan2(z, x) / (2 * np.pi) % 1
    bins = np.minimum((angles * 24).astype(int), 23)
    lips = np.zeros(24)
    np.maximum.at(lips, bins[hollow.shore & free], radii[hollow.shore & free])
    members = free & (np.hypot(radii - lips[bins], y) < PINCH + cloud.cell) & (lips[bins] > 0)
    parts = []
    for sector in range(count):
        off = np.abs((angles - sector / count + 0.5) % 1 - 0.5) * count
        own, middle = members & (off < 0.6), members & (off < 0.25)
        if middle.sum() >= 8:
            angle = 2 * np.pi * sector / count
            tangent = turn @ [-np.sin(angle), 0, np.cos(angle)]
            normals = cloud.normals[middle]
            wall = across(principal(np.vstack([normals, -normals]))[:, 2], tangent)
            if wall.any():
                parts.append(box_of(cloud, own, turn_along(unit(tangent), wall)))
    return parts
