"""Stretches of an object whose section hardly changes: grips, shafts, necks, blades and bodies.

The surface is sliced across each likely axis. Sections that follow one another make a chain, and a chain is cut
where its sections change in size.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...geometry.transforms import Y, unit
from .cloud import Cloud, pieces, turn_along
from .parts import Part, along

_SLICES = 40
_CUT = 0.022  # what a cut must save, in squared log size a slice, over the whole length
_FLARE = 1.25  # an end section that is this much wider than most belongs to the next part
_STEEPEST = np.cos(np.radians(30))


def find_tubes(cloud: Cloud, axes: np.ndarray) -> list[Part]:
    """No two of them are much the same."""
    found = sorted((tube for axis in axes for tube in _across(cloud, axis)), key=lambda tube: -tube[0])
    tubes: list[Part] = []
    taken = np.zeros(len(cloud.points), bool)
    for _, members, axis in found:
        if taken[members].mean() < 0.4 and len(tubes) < 10:
            tubes.append(_trimmed(cloud, members, axis))
            taken |= members
    return tubes


def _trimmed(cloud: Cloud, members: np.ndarray, axis: np.ndarray) -> Part:
    """Without what its end slices have caught of a wider neighbour."""
    places = cloud.points @ axis
    low, high = places[members].min(), places[members].max()
    core = members & (np.abs(places - (low + high) / 2) < 0.3 * (high - low))
    if core.sum() < 12:
        return along(cloud, members, axis)
    part = along(cloud, core, axis, boxed=True)
    local = np.abs((cloud.points - part.centre) @ part.turn)[:, ::2]
    return along(cloud, members & (local < 1.3 * part.half[::2] + 0.001).all(1), axis)


def _across(cloud: Cloud, axis: np.ndarray) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
    """Each tube's merit, points and own axis."""
    turn = turn_along(axis)
    local = (cloud.points - cloud.centre) @ turn
    step = max(cloud.cell, np.ptp(local[:, 1]) / _SLICES)
    section = pieces(local, np.array([cloud.cell, step, cloud.cell]), sliced=True)
    counts = np.bincount(section)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(section, values) / counts)

    centres = np.column_stack([mean(values) for values in local.T])
    x, _, z = (local - centres[section]).T
    xx, xz, zz = mean(x * x), mean(x * z), mean(z * z)
    skew = np.hypot((xx - zz) / 2, xz)
    sizes = np.sqrt(8 * np.maximum((xx + zz)[:, None] / 2 + skew[:, None] * [-1, 1], 0)) + 0.002  # as of an ellipse
    normals = cloud.normals @ turn
    convex = mean(x * normals[:, 0] + z * normals[:, 2]) > -0.15 * sizes[:, 0]  # not the inside of a wall
    layers = ((centres[:, 1] - local[:, 1].min()) / step).astype(int)
    for chain in _chains(layers, centres[:, ::2], sizes, convex & (counts >= 5), step):
        for stretch in _runs(chain, np.log(sizes[chain]), _CUT * cloud.size / step):
            even = np.flatnonzero(sizes[stretch, 1] < _FLARE * np.median(sizes[stretch, 1]))
            run = stretch[even[0] : even[-1] + 1]
            if len(run) < 3:
                continue
            heights, middles = centres[run, 1] - centres[run, 1].mean(), centres[run]
            way = unit(heights @ (middles - middles.mean(0)))
            length, (thickness, width) = len(run) * step, np.median(sizes[run], 0)
            if way[1] < _STEEPEST or length < 0.35 * width:
                continue
            members = np.isin(np.arange(len(counts)), run)[section]
            way = way if length > 2 * width else _along_walls(normals[members])  # too stout for its centres to tell
            slope = float(np.abs(normals[members] @ way).mean())
            if slope < 0.42:
                merit = np.sqrt(members.mean()) * min(length / width, 4) ** 0.5 * (1 - slope) ** 3 * way[1] ** 2
                yield merit * min(1.0, 0.05 / thickness) ** 0.25, members, turn @ way


def _along_walls(normals: np.ndarray) -> np.ndarray:
    """The direction near Y that the walls run in, or Y if they do not say."""
    way = Y
    for _ in range(2):
        walls = normals[np.abs(normals @ way) < 0.45]
        spread, ways = np.linalg.eigh(walls.T @ walls)
        if spread[1] > 3 * spread[0] and abs(ways[1, 0]) > _STEEPEST:
            way = ways[:, 0]
    return np.asarray(way)


def _chains(
    layers: np.ndarray, centres: np.ndarray, sizes: np.ndarray, usable: np.ndarray, step: float
) -> list[np.ndarray]:
    """Sections in neighbouring layers follow one another if each is the other's best match."""
    ids = np.flatnonzero(usable)[:1500]
    if not len(ids):
        return []
    layers, centres, sizes = layers[ids], centres[ids], sizes[ids]
    below, above = np.nonzero(layers[:, None] + 1 == layers)
    shift = np.linalg.norm(centres[below] - centres[above], axis=1)
    allowed = 0.3 * np.minimum(sizes[below, 1], sizes[above, 1]) + 0.6 * step
    cost = shift / allowed + np.abs(np.log(sizes[below] / sizes[above])).max(1)
    following: dict[int, int] = {}
    led: set[int] = set()
    for k in np.argsort(cost):
        if cost[k] < 1.3 and below[k] not in following and above[k] not in led:
            following[below[k]] = above[k]
            led.add(above[k])
    chains = [[start] for start in following if start not in led]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return [ids[chain] for chain in chains if len(chain) >= 3]


def _runs(chain: np.ndarray, values: np.ndarray, penalty: float) -> list[np.ndarray]:
    """The best fit of steps to the values, by dynamic programming."""
    sums, squares = (np.vstack([[0, 0], np.cumsum(v, 0)]) for v in (values, values**2))
    spans = np.maximum(np.arange(len(sums))[:, None] - np.arange(len(sums)), 1)[..., None]
    errors = (squares[:, None] - squares - (sums[:, None] - sums) ** 2 / spans).sum(2)
    best, starts = np.zeros(len(sums)), np.zeros(len(sums), int)
    for end in range(1, len(sums)):
        costs = best[:end] + errors[end, :end]
        starts[end] = costs.argmin()
        best[end] = costs[starts[end]] + penalty
    cuts = [len(chain)]
    while cuts[-1]:
        cuts.append(starts[cuts[-1]])
    return [chain[start:end] for end, start in pairwise(cuts)]
