"""Finding the boxes that meet a box, at a cost that does not grow with their number.

Each is filed under one cell of the floor, by its middle, in the finest of several grids whose cells are as wide as it.
"""

from __future__ import annotations

import math
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..support.bundles import Bundle, Floats2, Ints, Ints2, opener
from ..support.jit import leaf
from .vectors import Vec

T = TypeVar("T")

_FINEST, _COARSER, _LEVELS = 0.5, 4.0, 8  # metres across a cell, the step to the next grid, and how many there are
_NEXT, _LEVEL, _X, _Z = range(4)  # columns of `entries`; the level is -1 for a slot that is not filed


class _Cells(NamedTuple):
    boxes: Floats2  # (N, 6) the low corner and the high one
    entries: Ints2  # (N, 4)
    heads: Ints  # the first slot under each hash, or -1
    counts: Ints  # of the slots in each grid
    found: Ints  # (N,) what `gather` found last


_open = opener(_Cells)


class Grid(Generic[T]):
    """Gives each member a slot. Kernels file its box, and get `address` anew for each call."""

    def __init__(self) -> None:
        self.members: list[T | None] = []  # by their slots
        self.slots: dict[T, int] = {}
        self._ranks: dict[T, float] = {}
        self._free: list[int] = []
        self._added = 0
        self._make_room(16)

    @property
    def capacity(self) -> int:
        return len(self._cells.boxes)

    def add(self, member: T, rank: float | None = None) -> int:
        """Members are listed by rank, which is by default the order in which they came."""
        if not self._free:
            self._free.append(len(self.members))
            self.members.append(None)
        if (slot := self._free.pop()) == self.capacity:
            old = self._cells
            self._make_room(2 * slot)
            for filed in np.flatnonzero(old.entries[:, _LEVEL] >= 0).tolist():
                file_box(self.address, filed, tuple(old.boxes[filed, :3]), tuple(old.boxes[filed, 3:]))
        self._added += 1
        self.members[slot], self.slots[member] = member, slot
        self._ranks[member] = self._added if rank is None else rank
        return slot

    def remove(self, member: T) -> int:
        _unfile(self.address, slot := self.slots.pop(member))
        del self._ranks[member]
        self.members[slot] = None
        self._free.append(slot)
        return slot

    def near(self, points: np.ndarray, reach: float) -> list[T]:
        """Those whose boxes come within `reach` of the box around the points."""
        count = _gather_around(self.address, np.array(points, float, order="C"), float(reach))
        return self.in_order(self._cells.found[:count].tolist())

    def in_order(self, slots: list[int]) -> list[T]:
        members = [member for slot in slots if (member := self.members[slot]) is not None]
        return sorted(members, key=self._ranks.__getitem__)

    def _make_room(self, count: int) -> None:
        entries, heads = np.full((count, 4), -1, np.int64), np.full(4 * count, -1, np.int64)
        self._cells = _Cells(
            np.zeros((count, 6)), entries, heads, np.zeros(_LEVELS, np.int64), np.zeros(count, np.int64)
        )
        self._bundle = Bundle(self._cells)
        self.address = self._bundle.address


@leaf
def _hash(level: int, x: int, z: int, count: int) -> int:
    return (x * 73856093 + z * 19349663 + level * 83492791) >> 3 & count - 1


@leaf
def _unfile(address: int, slot: int) -> None:
    _, entries, heads, counts, _ = _open(address)
    if entries[slot, _LEVEL] < 0:
        return
    key = _hash(entries[slot, _LEVEL], entries[slot, _X], entries[slot, _Z], len(heads))
    before = heads[key]
    if before == slot:
        heads[key] = entries[slot, _NEXT]
    else:
        while entries[before, _NEXT] != slot:
            before = entries[before, _NEXT]
        entries[before, _NEXT] = entries[slot, _NEXT]
    counts[entries[slot, _LEVEL]] -= 1
    entries[slot, _LEVEL] = -1


@leaf
def file_box(address: int, slot: int, low: Vec, high: Vec) -> None:
    boxes, entries, heads, counts, _ = _open(address)
    for k in range(3):
        boxes[slot, k], boxes[slot, 3 + k] = low[k], high[k]
    level, size = 0, _FINEST
    while size < max(high[0] - low[0], high[2] - low[2]) and level < _LEVELS - 1:
        level, size = level + 1, size * _COARSER
    x, z = math.floor((low[0] + high[0]) / 2 / size), math.floor((low[2] + high[2]) / 2 / size)
    if entries[slot, _LEVEL] != level or entries[slot, _X] != x or entries[slot, _Z] != z:
        _unfile(address, slot)
        key = _hash(level, x, z, len(heads))
        entries[slot, _NEXT], entries[slot, _LEVEL], entries[slot, _X], entries[slot, _Z] = heads[key], level, x, z
        heads[key] = slot
        counts[level] += 1


@leaf
def box_of(address: int, slot: int) -> tuple[Vec, Vec]:
    boxes = _open(address).boxes
    return (boxes[slot, 0], boxes[slot, 1], boxes[slot, 2]), (boxes[slot, 3], boxes[slot, 4], boxes[slot, 5])


@leaf
def _meets(boxes: np.ndarray, slot: int, low: Vec, high: Vec) -> bool:
    for k in range(3):  # noqa: SIM110 - numba has no generator expressions
        if boxes[slot, k] > high[k] or boxes[slot, 3 + k] < low[k]:
            return False
    return True


@leaf
def gather(address: int, low: Vec, high: Vec) -> int:
    """How many boxes meet this one. `gathered` gives their slots, until the next call."""
    boxes, entries, heads, counts, found = _open(address)
    count, size = 0, _FINEST / _COARSER
    for level in range(_LEVELS):
        size *= _COARSER
        if counts[level] == 0:
            continue
        if ((high[0] - low[0]) / size + 2) * ((high[2] - low[2]) / size + 2) > len(boxes):
            for slot in range(len(boxes)):
                if entries[slot, _LEVEL] == level and _meets(boxes, slot, low, high):
                    found[count], count = slot, count + 1
            continue
        for x in range(math.floor(low[0] / size - 0.5), math.floor(high[0] / size + 0.5) + 1):
            for z in range(math.floor(low[2] / size - 0.5), math.floor(high[2] / size + 0.5) + 1):
                slot = heads[_hash(level, x, z, len(heads))]
                while slot >= 0:
                    here = entries[slot, _LEVEL] == level and entries[slot, _X] == x and entries[slot, _Z] == z
                    if here and _meets(boxes, slot, low, high):
                        found[count], count = slot, count + 1
                    slot = entries[slot, _NEXT]
    return count


@leaf
def gathered(address: int, k: int) -> int:
    return int(_open(address).found[k])


@leaf
def box_around(spheres: np.ndarray, margin: float) -> tuple[Vec, Vec]:
    """Of points, or of spheres if they have a fourth column."""
    low, high = (math.inf, math.inf, math.inf), (-math.inf, -math.inf, -math.inf)
    for s in range(len(spheres)):
        x, y, z, r = (
            spheres[s, 0],
            spheres[s, 1],
            spheres[s, 2],
            margin + (spheres[s, 3] if spheres.shape[1] > 3 else 0),
        )
        low = min(low[0], x - r), min(low[1], y - r), min(low[2], z - r)
        high = max(high[0], x + r), max(high[1], y + r), max(high[2], z + r)
    return low, high


@leaf
def union(a: tuple[Vec, Vec], b: tuple[Vec, Vec]) -> tuple[Vec, Vec]:
    low = min(a[0][0], b[0][0]), min(a[0][1], b[0][1]), min(a[0][2], b[0][2])
    return low, (max(a[1][0], b[1][0]), max(a[1][1], b[1][1]), max(a[1][2], b[1][2]))


@leaf
def _gather_around(address: int, points: np.ndarray, reach: float) -> int:
    low, high = box_around(points, reach)
    return gather(address, low, high) if len(points) else 0
