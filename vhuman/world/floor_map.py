"""The room on a scene's floor, kept in square tiles for all walkers. A tile is made anew when a thing by it moves."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from operator import is_
from typing import NamedTuple
from weakref import ref

import numpy as np

from ..geometry.solids import Solids, distance_to
from ..support.jit import leaf
from ..support.jobs import pause
from .objects import Thing
from .world import solids_of

_TILE = 24  # cells along a side
_MOST_TILES = 2000  # of 4.6 kB each
_CELLS = np.indices((_TILE, _TILE)).reshape(2, -1).T


class Probe(NamedTuple):
    """How room is measured: from the points of an upright column, to the nearest thing."""

    floor: float
    points: int
    reach: float  # metres; room beyond this is given as this

    @property
    def heights(self) -> np.ndarray:
        return self.floor + 0.04 + 0.13 * np.arange(self.points)


class Obstacles:
    """States of things, as one query has them, ready to be probed."""

    def __init__(self, things: Sequence[Thing], probe: Probe) -> None:
        self.things, self.probe = things, probe
        self._boxes = np.array([thing.box() for thing in things]).reshape(-1, 2, 3)
        self._columns: dict[int, tuple[Solids, np.ndarray]] = {}  # each with the heights at which it is probed

    def near(self, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
        """Marks those within reach of each rectangle. The corners are (..., 1, 2)."""
        boxes, reach = self._boxes[..., ::2], self.probe.reach
        return np.asarray(((boxes[:, 0] - reach < highs) & (boxes[:, 1] + reach > lows)).all(-1))

    def room(self, points: np.ndarray, near: np.ndarray) -> np.ndarray:
        """At each x and z, among those that are marked."""
        room, points = np.full(len(points), self.probe.reach), np.ascontiguousarray(points)
        for k in np.flatnonzero(near).tolist():
            pause()
            if k not in self._columns:
                heights = np.unique(self.probe.heights.clip(*self._boxes[k, :, 1]))
                self._columns[k] = solids_of([self.things[k]]), heights
            _narrow(room, points, *self._columns[k], self._boxes[k])
        return room


class FloorMap:
    """A tile depends only on the things by it, so it serves any state of the world that has those in those places."""

    def __init__(self) -> None:
        self._tiles: dict[tuple[object, ...], tuple[list[ref[Thing]], np.ndarray]] = {}  # the stalest first

    def room(self, obstacles: Obstacles, cell: float, first: np.ndarray, end: np.ndarray) -> np.ndarray:
        """For a block of cells, by their numbers along x and z. Cell 0, 0 is at the origin."""
        low, high = first // _TILE, (end - 1) // _TILE + 1
        tiles = np.array([*product(*map(range, low.tolist(), high.tolist()))])
        nears = obstacles.near(cell * _TILE * tiles[:, None], cell * _TILE * (tiles[:, None] + 1))
        room = np.full(_TILE * (high - low), obstacles.probe.reach)
        for k in np.flatnonzero(nears.any(1)).tolist():
            x, z = (_TILE * (tiles[k] - low)).tolist()
            room[x : x + _TILE, z : z + _TILE] = self._tile(obstacles, cell, tiles[k], nears[k])
        (x, z), (width, depth) = first - _TILE * low, end - first
        return room[x : x + width, z : z + depth]

    def _tile(self, obstacles: Obstacles, cell: float, tile: np.ndarray, near: np.ndarray) -> np.ndarray:
        things = [obstacles.things[k] for k in np.flatnonzero(near).tolist()]
        known = self._tiles.pop(key := (obstacles.probe, cell, *tile.tolist()), None)
        if known is None or len(known[0]) != len(things) or not all(map(is_, (seen() for seen in known[0]), things)):
            known = [*map(ref, things)], obstacles.room(cell * (_TILE * tile + _CELLS), near).reshape(_TILE, _TILE)
        self._tiles[key] = known
        if len(self._tiles) > _MOST_TILES:
            del self._tiles[next(iter(self._tiles))]
        return known[1]


@leaf
def _narrow(room: np.ndarray, points: np.ndarray, solid: Solids, heights: np.ndarray, box: np.ndarray) -> None:
    """Bring each point's room down to its column's distance from a solid, which is within that box."""
    for k in range(len(points)):
        x, z = points[k, 0], points[k, 1]
        if max(box[0, 0] - x, x - box[1, 0], box[0, 2] - z, z - box[1, 2]) < max(room[k], 0.0):
            for height in heights:
                room[k] = min(room[k], distance_to(solid, 0, (x, height, z)))
