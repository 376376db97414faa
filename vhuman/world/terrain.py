"""Uneven ground: the tops of fixed things on which there is room to stand, and the ways over them.

As in a navigation mesh, each cell of a grid has a node for each floor in it. Neighbours are joined if one is no more
than a stair above the other, and a way keeps off the edges of what is joined.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..geometry.solids import distances
from ..geometry.transforms import Y, inverse, transform_points
from ..geometry.tree import cast
from ..support.jobs import pause
from .objects import Thing
from .supports import FLOOR, Surroundings
from .world import solids_of

STAIR = 0.27  # hip heights that a body steps up or down, at the most
_CELL = 0.07  # metres, unless that makes too many
_MOST_CELLS = 160  # along each side
_AROUND = 3.0  # metres beyond the ends that a way may stray
_MOST_FACES = 12  # of one thing, over one point
_THROUGH = 0.002  # metres by which a ray goes on past a face
_COMFORT = 0.25  # metres of further room that a walker likes to have
_ARMS_LENGTH, _TURNS = 0.8, np.linspace(0, 2 * np.pi, 12, endpoint=False)  # metres, and radians
_CLIMBING = 3.0  # metres that it would walk to save one of height


def heights_under(things: Sequence[Thing], points: np.ndarray) -> np.ndarray:
    """Of the first surface straight below each point."""
    found = np.zeros(len(points))
    for thing in things:
        low, high = thing.box()
        over = np.flatnonzero(((points >= low) & (points <= np.where(Y, np.inf, high))).all(1))
        if thing != FLOOR and len(over):
            found[over] = np.maximum(found[over], points[over, 1] - _drops(thing, points[over]))
    return found


def ground_under(world: Surroundings, sole: np.ndarray) -> float:
    start = sole[None] + 0.02 * Y
    return float(heights_under([t for t in world.near(np.vstack([start, sole - Y]), 0) if t.fixed], start)[0].round(9))


def underfoot(world: Surroundings, soles: np.ndarray) -> list[Thing]:
    """The fixed things that any of those points is just above."""
    things = (thing for thing in world.near(soles, 0.05) if thing.fixed and thing != FLOOR)
    return [thing for thing in things if (_drops(thing, soles + 0.02 * Y) < 0.1).any()]


def floor_beside(world: Surroundings, point: np.ndarray, floor: float, stair: float) -> float:
    """About the height of the floor from which a point would be reached, by somebody who is now on that one."""
    if not has_steps(world.near(np.array([point, point * (1 - Y)]), _AROUND + 1), floor, stair):
        return floor
    ring = point + _ARMS_LENGTH * np.column_stack([np.cos(_TURNS), 0 * _TURNS, np.sin(_TURNS)])
    things = [thing for thing in world.near(np.vstack([ring, ring * (1 - Y)]), 0) if thing.fixed]
    heights, counts = np.unique(heights_under(things, ring).round(2), return_counts=True)
    return float(heights[counts >= min(counts.max(), len(ring) / 3)].max())


def has_steps(things: Sequence[Thing], floor: float, stair: float) -> bool:
    """Could any of them lead off that floor? A first test, by their boxes."""
    return floor > 0 or any(_lowest_top(thing) < stair for thing in things if thing.fixed and thing != FLOOR)


def _lowest_top(thing: Thing) -> float:
    is_level_box = thing.shape.form == "box" and thing.transform[1, 1] > 1 - 1e-9
    return float(thing.box()[int(is_level_box), 1])


def floors_at(
    things: Sequence[Thing], points: np.ndarray, height: float, stair: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each floor with that much headroom at any x and z of `points`: which point it is at, and its height."""
    cells, levels = [np.arange(len(points))], [np.zeros(len(points))]
    for thing in (thing for thing in things if thing.fixed and thing != FLOOR):
        pause()
        low, high = thing.box()
        over = np.flatnonzero(((points >= low[::2]) & (points <= high[::2])).all(1))
        tops = np.full(len(over), high[1] + _THROUGH)
        for _ in range(_MOST_FACES):
            if not len(over):
                break
            tops = tops - _drops(thing, np.insert(points[over], 1, tops, axis=1))
            over, tops = over[tops > _THROUGH], tops[tops > _THROUGH]
            cells, levels, tops = [*cells, over], [*levels, tops], tops - _THROUGH
    nodes = np.unique(np.column_stack([np.concatenate(cells), np.concatenate(levels).round(4)]), axis=0)
    feet, is_free = np.insert(points[nodes[:, 0].astype(int)], 1, nodes[:, 1], axis=1), np.ones(len(nodes), bool)
    for thing in (thing for thing in things if thing != FLOOR):
        pause()
        low, high = thing.box() + np.array([[-_CELL, -height, -_CELL], [_CELL, 0, _CELL]])
        for up in (2 * _THROUGH, *np.arange(stair + _CELL if thing.fixed else 0.04, height, 0.1)):
            near = np.flatnonzero(is_free & ((feet >= low) & (feet + up * Y <= high + _CELL * Y)).all(1))
            if len(near):
                is_free[near] = (
                    distances(solids_of([thing]), feet[near] + up * Y)[:, 0]
                    >= 0.7 * _CELL * (up > stair or not thing.fixed) - 1e-6
                )
    return nodes[is_free, 0].astype(int), nodes[is_free, 1]


class Terrain:
    """For a walker who is `height` tall, keeps `radius` from edges, and can step up a `stair`. All are in metres."""

    def __init__(
        self, things: Sequence[Thing], discs: np.ndarray, ends: np.ndarray, height: float, radius: float, stair: float
    ) -> None:
        """`ends` are two points, and `discs` other walkers: rows of x, y, z and radius."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import dijkstra

        low, high = ends[:, ::2].min(0) - _AROUND, ends[:, ::2].max(0) + _AROUND
        self._cell = cell = max(_CELL, float((high - low).max()) / _MOST_CELLS)
        shape = np.ceil((high - low) / cell).astype(int) + 1
        grid = low + cell * np.indices(shape).reshape(2, -1).T
        cells, levels = floors_at(things, grid, height, stair)
        self.points, self.radius = np.insert(grid[cells], 1, levels, axis=1), radius
        a, b = _neighbours(cells, levels, int(shape[1]), stair)
        steps = self.points[b] - self.points[a]
        lengths, count = np.hypot(steps[:, 0], steps[:, 2]), len(cells)
        a, b, steps, lengths = (each[lengths < 1.5 * cell] for each in (a, b, steps, lengths))  # not round the grid
        edges = np.flatnonzero(np.bincount(np.r_[a, b], minlength=count) < 8)
        pause()
        self.room = dijkstra(coo_array((lengths, (a, b)), (count, count)), False, edges, min_only=True) + cell / 2
        for x, y, z, size in discs:
            apart = np.linalg.norm(self.points[:, ::2] - (x, z), axis=1) - size
            self.room = np.where(np.abs(levels - y) < height, np.minimum(self.room, apart), self.room)
        toll = 1 + 4 * np.clip((radius + _COMFORT - self.room) / _COMFORT, 0, 1) ** 2
        costs = lengths * (toll[a] + toll[b]) / 2 + _CLIMBING * np.abs(steps[:, 1])
        fits = np.minimum(self.room[a], self.room[b]) >= radius
        graph = coo_array((costs[fits], (a[fits], b[fits])), (count, count)).tocsr()
        pause()
        total, before = dijkstra(graph, False, [self.nearest(ends[0], self.room >= radius)], True)
        self.costs, self._before = total[0], before[0]

    def nearest(self, point: np.ndarray, among: np.ndarray) -> int:
        """The node, of those that are marked. Height counts threefold."""
        return int(np.where(among, np.linalg.norm((self.points - point) * [1, 3, 1], axis=1), np.inf).argmin())

    def way_to(self, node: int) -> np.ndarray:
        """The corners of the way from the first end, pulled as straight as it goes with no loss of room."""
        from scipy.spatial import KDTree

        nodes = [node]
        while self._before[nodes[-1]] >= 0:
            nodes.append(int(self._before[nodes[-1]]))
        line, room = self.points[nodes[::-1]], np.minimum(self.room[nodes[::-1]], self.radius + _COMFORT)
        flat, corners = np.array([1, 0.1, 1]), [0]
        tree = KDTree(self.points * flat)

        def is_free(first: int, last: int) -> bool:
            straight = np.linspace(line[first], line[last], last - first + 1)
            straight[:, 1] = line[first : last + 1, 1]
            apart, found = tree.query(straight * flat)
            return bool(np.max(apart) < self._cell and self.room[found].min() >= room[first : last + 1].min() - 0.01)

        while (here := corners[-1]) < len(line) - 1:
            pause()
            corners.append(next((k for k in range(len(line) - 1, here + 1, -2) if is_free(here, k)), here + 1))
        return np.asarray(line[corners])


def _neighbours(cells: np.ndarray, levels: np.ndarray, columns: int, stair: float) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of nodes that are joined. They are in the order of their cells."""
    pairs = []
    for apart in (1, columns - 1, columns, columns + 1):
        first, end = (np.searchsorted(cells, cells + apart, side) for side in ("left", "right"))
        for layer in range(int((end - first).max(initial=0))):
            a = np.flatnonzero(first + layer < end)
            a = a[np.abs(levels[first[a] + layer] - levels[a]) <= stair]
            pairs.append([a, first[a] + layer])
    a, b = np.concatenate(pairs, axis=1)
    return a, b


def _drops(thing: Thing, points: np.ndarray) -> np.ndarray:
    to_thing = inverse(thing.transform)
    return np.asarray(
        cast(thing.shape.tree, transform_points(to_thing, points), np.tile(-to_thing[:3, 1], (len(points), 1)))
    )
