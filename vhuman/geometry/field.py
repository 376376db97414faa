"""A mesh's signed distance, sampled on a grid."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..support.cache import cached, digest
from ..support.jit import inlined, kernel
from .tree import STACK, Tree, about_nearest, cast, inside, to_box

CELL = 0.002  # metres, for anything that a hand can hold; coarser where the grid would pass MOST_CELLS
MOST_CELLS = 2_000_000
_MARGIN = 0.022  # of grid around the mesh
_COARSEST = 4  # cells between the samples of the first pass
_LEEWAY = 0.00012  # metres by which a sample may be too far, for each cell that it is from the surface
_SMOOTH = 0.0005  # metres of second difference, up to which a cubic gives a sample to a tenth of that


@dataclass(frozen=True, eq=False)
class Field:
    values: np.ndarray  # (nx, ny, nz) float32, negative inside
    centre: np.ndarray  # (3,) of the grid, in the mesh's space
    cell: float


def build_field(tree: Tree) -> Field:
    """Sample a mesh's distance, or load the samples from the disk cache."""
    low, high = tree.nodes[0, :3], tree.nodes[0, 3:6]
    size, centre = high - low + 2 * _MARGIN, (low + high) / 2
    area = np.linalg.norm(tree.nodes[tree.spans[:, 0] == 0, 9:12], axis=1).sum()
    # The work grows with the surface, and the memory with the volume.
    cell = max(CELL, float(size.prod() / MOST_CELLS) ** (1 / 3), math.sqrt(area / 60_000))
    shape = (np.ceil(size / cell / _COARSEST) * _COARSEST + 1).astype(int)

    def sample() -> dict[str, np.ndarray]:
        values = np.zeros(shape, np.float32)
        _fill(tree, values, centre - (shape - 1) / 2 * cell, cell)
        if cell > 2 * CELL:
            _level_tops(tree, values, centre - (shape - 1) / 2 * cell, cell)
        return {"values": values}

    return Field(
        cached("fields", digest(tree.corners, Path(__file__), inside.__qualname__), sample)["values"], centre, cell
    )


def _level_tops(tree: Tree, values: np.ndarray, corner: np.ndarray, cell: float) -> None:
    """Keep table tops and shelves where they are, though they be thinner than a cell.

    The sample under one is given its depth below the top, which errs only by thickening the underside.
    """
    above = np.argwhere((values[:, 1:] > 0) & (values[:, 1:] < cell)) + np.array([0, 1, 0])
    drops = cast(tree, corner + above * cell, np.tile([0.0, -1.0, 0.0], (len(above), 1)))
    level = drops < np.minimum(1.05 * values[tuple(above.T)], cell)
    i, j, k = above[level].T
    values[i, j - 1, k] = np.minimum(values[i, j - 1, k], drops[level] - cell)


@inlined
def _cubic(values: np.ndarray, at: tuple[int, int, int], off: tuple[int, int, int]) -> float:
    """A sample from the four of the coarser grid that are in line with it; or infinity, if they bend too much."""
    (i, j, k), (di, dj, dk) = at, off
    for axis in range(3):
        if at[axis] < 3 * off[axis] or at[axis] + 3 * off[axis] >= values.shape[axis]:
            return math.inf
    before, after = float(values[i - di, j - dj, k - dk]), float(values[i + di, j + dj, k + dk])
    first = float(values[i - 3 * di, j - 3 * dj, k - 3 * dk]) - 2 * before + after
    second = float(values[i + 3 * di, j + 3 * dj, k + 3 * dk]) - 2 * after + before
    return (
        (before + after) / 2 - (first + second) / 16 if max(abs(first - second), abs(first) / 3) < _SMOOTH else math.inf
    )


@kernel
def _fill(tree: Tree, values: np.ndarray, corner: np.ndarray, cell: float) -> None:
    """Coarse to fine. A sample is measured if it is near the surface where that bends, and otherwise interpolated."""
    stack = np.empty(STACK, np.int64)
    step, leeway, surely = _COARSEST, 1 + _LEEWAY / cell, 1.01 + _LEEWAY / cell
    while step:
        band = (7.0 if step > 1 else 2.0) * cell
        for i in range(0, values.shape[0], step):
            for j in range(0, values.shape[1], step):
                for k in range(0, values.shape[2], step):
                    p = (corner[0] + i * cell, corner[1] + j * cell, corner[2] + k * cell)
                    if step == _COARSEST:
                        distance = about_nearest(tree, p, math.inf, leeway, stack)[0]
                        is_within = to_box(tree.nodes, 0, p) == 0.0 and inside(tree, p, stack)
                        values[i, j, k] = -distance if is_within else distance
                        continue
                    di, dj, dk = i & step, j & step, k & step  # how far off the coarser grid this sample is
                    if di + dj + dk == 0:
                        continue
                    mean, low, high, least = 0.0, math.inf, -math.inf, math.inf
                    for a in (i - di, i + di):
                        for b in (j - dj, j + dj):
                            for c in (k - dk, k + dk):
                                known = float(values[a, b, c])
                                mean += known / 8
                                low, high, least = min(low, known), max(high, known), min(least, abs(known))
                    if low * high > 0.0 and (mean > band or mean < -2.0 * step * cell):
                        values[i, j, k] = mean
                        continue
                    cubic = _cubic(values, (i, j, k), (di, dj, dk))
                    if cubic < math.inf:
                        values[i, j, k] = cubic
                        continue
                    apart = cell * math.sqrt(di * di + dj * dj + dk * dk)
                    distance = about_nearest(tree, p, leeway * (least + 1.01 * apart), leeway, stack)[0]
                    # No surface lies between two points whose distances add up to more than their separation.
                    as_high, as_low = high + distance > surely * apart, distance - low > surely * apart
                    sure_out, sure_in = as_high and high > 0.0, as_low and low < 0.0
                    within = sure_in if sure_in != sure_out else inside(tree, p, stack)
                    values[i, j, k] = -distance if within else distance
        step //= 2
