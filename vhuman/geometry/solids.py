"""Placed shapes, packed into two arrays so that kernels can ask how far a point is from them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..support.jit import inlined, kernel, leaf
from .shape import Shape
from .transforms import inverse, rigid
from .vectors import Vec, add, direction, length, row

_BOX, _SPHERE, _CYLINDER, _FIELD = range(4)
_KINDS = {"box": _BOX, "sphere": _SPHERE, "cylinder": _CYLINDER, None: _FIELD}


class Solids(NamedTuple):
    # A row a solid. 0-11: world to local, 3×4. 12: kind. 13-15: half size.
    # For a field, 16-18: samples along each axis. 19: cells a metre. 20: where its values start.
    table: np.ndarray
    values: np.ndarray  # float32


def pack(placed: Sequence[tuple[Shape, np.ndarray]]) -> Solids:
    """Solid k is the k-th shape, at its transform."""
    table, grids, start = np.zeros((len(placed), 21)), [], 0
    for entry, (shape, transform) in zip(table, placed, strict=True):
        entry[12], entry[13:16] = _KINDS[shape.form], shape.bounds[1]
        if shape.form is None:
            field = shape.field
            transform = transform @ rigid(position=field.centre)
            counts = np.array(field.values.shape)
            entry[13:16], entry[16:19], entry[19:] = (counts - 1) / 2 * field.cell, counts, (1 / field.cell, start)
            grids.append(field.values.ravel())
            start += field.values.size
        entry[:12] = inverse(transform)[:3].ravel()
    return Solids(table, grids[0] if len(grids) == 1 else np.concatenate([np.zeros(0, np.float32), *grids]))


@inlined
def distance_to(solids: Solids, k: int, p: Vec) -> float:
    """Signed distance from solid k. Beyond a field's grid it is a lower bound."""
    table, values = solids
    x = table[k, 0] * p[0] + table[k, 1] * p[1] + table[k, 2] * p[2] + table[k, 3]
    y = table[k, 4] * p[0] + table[k, 5] * p[1] + table[k, 6] * p[2] + table[k, 7]
    z = table[k, 8] * p[0] + table[k, 9] * p[1] + table[k, 10] * p[2] + table[k, 11]
    kind, hx, hy, hz = table[k, 12], table[k, 13], table[k, 14], table[k, 15]
    if kind == _SPHERE:
        return float(length((x, y, z)) - hy)
    if kind == _CYLINDER:
        ox, oy, oz = math.sqrt(x * x + z * z) - hx, abs(y) - hy, -math.inf
    else:
        ox, oy, oz = abs(x) - hx, abs(y) - hy, abs(z) - hz
    beyond = max(ox, 0.0) ** 2 + max(oy, 0.0) ** 2 + max(oz, 0.0) ** 2
    if kind != _FIELD:
        return math.sqrt(beyond) if beyond > 0.0 else float(max(ox, oy, oz))

    x = min(max((x + hx) * table[k, 19], 0.0), table[k, 16] - 1.001)
    y = min(max((y + hy) * table[k, 19], 0.0), table[k, 17] - 1.001)
    z = min(max((z + hz) * table[k, 19], 0.0), table[k, 18] - 1.001)
    i, j, m = int(x), int(y), int(z)
    x, y, z = x - i, y - j, z - m
    line = int(table[k, 18])
    sheet = int(table[k, 17]) * line
    a = int(table[k, 20]) + i * sheet + j * line + m
    b = a + sheet
    low = (values[a] * (1 - z) + values[a + 1] * z) * (1 - y) + (
        values[a + line] * (1 - z) + values[a + line + 1] * z
    ) * y
    high = (values[b] * (1 - z) + values[b + 1] * z) * (1 - y) + (
        values[b + line] * (1 - z) + values[b + line + 1] * z
    ) * y
    value = float(low * (1 - x) + high * x)
    return math.sqrt(beyond + value * value) if beyond > 0.0 else value


@inlined
def closest(solids: Solids, first: int, p: Vec) -> tuple[float, int]:
    """The distance to the nearest of the solids from `first` on, and which that is. Infinity if there is none."""
    best, which = math.inf, -1
    for k in range(first, len(solids.table)):
        distance = distance_to(solids, k, p)
        if distance < best:
            best, which = distance, k
    return best, which


@leaf
def outward(solids: Solids, k: int, p: Vec) -> Vec:
    """The unit direction in which the distance from solid k grows."""
    h = 0.001
    return direction(
        (
            distance_to(solids, k, add(p, (h, 0.0, 0.0))) - distance_to(solids, k, add(p, (-h, 0.0, 0.0))),
            distance_to(solids, k, add(p, (0.0, h, 0.0))) - distance_to(solids, k, add(p, (0.0, -h, 0.0))),
            distance_to(solids, k, add(p, (0.0, 0.0, h))) - distance_to(solids, k, add(p, (0.0, 0.0, -h))),
        )
    )


@kernel
def distances(solids: Solids, points: np.ndarray) -> np.ndarray:
    """From each point to each solid: (points, solids)."""
    found = np.empty((len(points), len(solids.table)))
    for point in range(len(points)):
        for k in range(len(solids.table)):
            found[point, k] = distance_to(solids, k, row(points, point))
    return found
