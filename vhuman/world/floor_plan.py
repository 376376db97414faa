"""The floor as a walker sees it: how much room there is at each point, and the best ways between them."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf, log2, sqrt

import numpy as np

from ..geometry.solids import Solids, distances
from ..support.jit import leaf
from ..support.jobs import pause
from .floor_map import FloorMap, Obstacles, Probe
from .objects import Thing
from .world import solids_of

_CELL = 0.07  # metres, unless that makes too many
_MOST_CELLS = 200  # along each side
_COARSER = 3  # sizes of cell from one to its double
_NEARBY, _AROUND = 1.7, 3.0  # metres beyond the ends that a way may stray: at first, and at most
_COMFORT = 0.22  # the further room that a walker likes to have
_REACHES = 0.5  # metres to which the room that matters is rounded up, so that walkers share their tiles


class FloorPlan:
    """Points are x and z. A walker is an upright cylinder, with `radius`, from `floor` up by `height`."""

    def __init__(
        self,
        floor_map: FloorMap,
        things: Sequence[Thing],
        discs: np.ndarray,
        floor: float,
        height: float,
        radius: float,
    ) -> None:
        """`discs` are other walkers: rows of x, z and radius."""
        self.radius, self._map, self._discs, self._floor = radius, floor_map, discs, floor
        probe = Probe(floor, ceil((height - 0.04) / 0.13), _REACHES * ceil((radius + 2 * _COMFORT) / _REACHES))
        spans = {thing: thing.box()[:, 1].tolist() for thing in things}
        self._obstacles = Obstacles(
            [t for t, (a, b) in spans.items() if b > floor + 0.01 and a < floor + height], probe
        )
        platforms = [thing for thing, (_, top) in spans.items() if abs(top - floor) <= 0.01]
        self._platforms: Solids | None = solids_of(platforms) if platforms and floor > 0.01 else None

    def room(self, points: np.ndarray) -> np.ndarray:
        """From each point to the nearest obstacle, up to a little more than a walker likes."""
        ends = points.min(0, initial=inf), points.max(0, initial=-inf)
        return self._among_walkers(self._obstacles.room(points, self._obstacles.near(*ends)), points, *ends)

    def _among_walkers(self, room: np.ndarray, points: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """And within the edges of a platform. The points are between those corners."""
        room = np.minimum(room, most := self.radius + 2 * _COMFORT)
        for x, z, radius in self._discs.tolist():
            if max(first[0] - x, x - last[0], first[1] - z, z - last[1]) < most + radius:
                room = np.minimum(room, np.sqrt((points[:, 0] - x) ** 2 + (points[:, 1] - z) ** 2) - radius)
        if self._platforms is not None:
            room[distances(self._platforms, np.insert(points, 1, self._floor, axis=1)).min(1) > 0.011] = 0
        return np.asarray(room)

    def is_free(self, start: np.ndarray, end: np.ndarray, least: float) -> bool:
        line = np.linspace(start, end, 2 + int(np.linalg.norm(end - start) / _CELL))
        return bool(self.room(line).min() >= least)

    def ways_from(self, start: np.ndarray, toward: np.ndarray) -> Ways:
        """The ways to everywhere around these two points."""
        for around in (_NEARBY, _AROUND):
            low, high = np.minimum(start, toward) - around, np.maximum(start, toward) + around
            doublings = log2(max(float((high - low).max()) / _MOST_CELLS / _CELL, 1))
            cell = _CELL * 2 ** (ceil(_COARSER * doublings) / _COARSER)
            first, end = np.floor(low / cell).astype(int), np.ceil(high / cell).astype(int) + 1
            points = np.empty((*(end - first), 2))
            points[..., 0], points[..., 1] = (
                cell * np.arange(first[0], end[0])[:, None],
                cell * np.arange(first[1], end[1]),
            )
            room = self._map.room(self._obstacles, cell, first, end)
            room = self._among_walkers(room.ravel(), points.reshape(-1, 2), low, high).reshape(room.shape)
            if min(room[[0, -1]].min(), room[:, [0, -1]].min()) >= self.radius + _COMFORT:
                break  # its edge is open all round, so no way is better for leaving it
        pause()
        tolls = cell * (1 + 4 * np.clip((self.radius + _COMFORT - room) / _COMFORT, 0, 1) ** 2)
        x, z = np.rint(start / cell).astype(int) - first
        room[x, z], costs, (before, queue) = inf, np.full(room.size, inf), np.full((2, room.size), -1)
        tolls[room < self.radius - cell / 2] = inf
        _spread(tolls, x * room.shape[1] + z, costs, before, queue, np.zeros(room.size, bool))
        return Ways(self, start, points, costs, before)


@leaf
def _spread(
    tolls: np.ndarray, origin: int, costs: np.ndarray, before: np.ndarray, queue: np.ndarray, is_queued: np.ndarray
) -> None:
    """The cheapest way from one cell to each, over their eight neighbours: Moore's (1959) algorithm, with a ring."""
    (width, depth), head, count = tolls.shape, 0, 1
    costs[origin], queue[0] = 0.0, origin
    while count:
        cell, head, count = queue[head], (head + 1) % len(queue), count - 1
        x, z, is_queued[cell] = cell // depth, cell % depth, False
        for i in range(max(x - 1, 0), min(x + 2, width)):
            for j in range(max(z - 1, 0), min(z + 2, depth)):
                cost = costs[cell] + (tolls[x, z] + tolls[i, j]) * (sqrt(0.5) if i != x and j != z else 0.5)
                if cost < costs[i * depth + j] - 1e-9:
                    costs[i * depth + j], before[i * depth + j] = cost, cell
                    if not is_queued[i * depth + j]:
                        queue[(head + count) % len(queue)], is_queued[i * depth + j] = i * depth + j, True
                        count += 1


class Ways:
    def __init__(
        self, plan: FloorPlan, start: np.ndarray, grid: np.ndarray, costs: np.ndarray, before: np.ndarray
    ) -> None:
        self._plan, self._start, self._grid, self._costs, self._before = plan, start, grid, costs, before

    def cost(self, points: np.ndarray) -> np.ndarray:
        """In metres, with narrow stretches counting for more. Infinity where there is no way."""
        return np.asarray(self._costs[self._cells(points)])

    def to(self, point: np.ndarray) -> np.ndarray:
        """The corners of the way, pulled as straight as it goes with no loss of room."""
        cells = [int(self._cells(point))]
        while self._before[cells[-1]] >= 0:
            cells.append(int(self._before[cells[-1]]))
        line = np.vstack([self._start, self._grid.reshape(-1, 2)[cells[-2:0:-1]], point])
        room, corners = np.minimum(self._plan.room(line), self._plan.radius + 0.7 * _COMFORT), [0]
        while (here := corners[-1]) < len(line) - 1:
            ahead = range(len(line) - 1, here + 1, -max(1, (len(line) - here) // 25))
            free = (k for k in ahead if self._plan.is_free(line[here], line[k], room[here : k + 1].min() - 0.01))
            corners.append(next(free, here + 1))
        return np.asarray(line[corners])

    def _cells(self, points: np.ndarray) -> np.ndarray:
        low, shape = self._grid[0, 0], np.array(self._grid.shape[:2])
        index = np.clip(np.rint((points - low) / (self._grid[1, 1] - low)).astype(int), 0, shape - 1)
        return np.asarray(index[..., 0] * shape[1] + index[..., 1])
