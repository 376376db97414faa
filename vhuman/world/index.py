"""Where every thing is, in arrays: for finding what is near, and for the kernel that tests the sensors."""

from __future__ import annotations

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..geometry.grid import Grid, box_of, file_box, gather, gathered, union
from ..geometry.shape import Shape
from ..geometry.tree import Tree, nearest
from ..geometry.vectors import Vec, add, direction, length, place, row, sub, times
from ..support.bundles import Bundle, Floats, Floats2, Floats3, Ints2, opener
from ..support.jit import kernel, leaf
from .objects import Thing

_BOX, _SPHERE, _CYLINDER, MESH = range(4)
_FORMS = {"box": _BOX, "sphere": _SPHERE, "cylinder": _CYLINDER, None: MESH}
FORM, _TRIANGLES, SERIAL, SOLID, SPHERES = range(5)  # columns of `facts`. The last two are 0 until they are set
FLUSH, _BURIED = 0.002, 100.0  # metres over the floor, and under it
_NOWHERE = np.repeat([np.inf, -np.inf], 3)


class _Places(NamedTuple):
    transforms: Floats3
    bounds: Floats2  # (N, 6) the middle and the half size, in the thing's own space
    facts: Ints2
    swept: Floats2  # (N, 6) a box around where it has been since the last `stirred`
    radii: Floats


class _Triangles(NamedTuple):
    corners: Floats2
    nodes: Floats2
    spans: Ints2


open_places, _open_triangles = opener(_Places), opener(_Triangles)


class Index:
    def __init__(self) -> None:
        self.grid = Grid[Thing]()
        self._moved: dict[Thing, None] = {}  # those whose rows are out of date
        self._stirred: dict[int, None] = {}
        self._triangles: WeakKeyDictionary[Shape, Bundle[_Triangles]] = WeakKeyDictionary()
        self._places = Bundle(
            _Places(np.zeros((0, 4, 4)), np.zeros((0, 6)), np.zeros((0, 5), np.int64), np.zeros((0, 6)), np.zeros(0))
        )
        self._serial = 0

    @property
    def address(self) -> int:
        """Up to date."""
        if self._moved:
            self._refile()
        return self._places.address

    def add(self, thing: Thing, is_floor: bool = False) -> None:
        """The floor is listed last, and belongs to every world."""
        slot, shape = self.grid.add(thing, math.inf if is_floor else None), thing.shape
        if more := self.grid.capacity - len(self._places.arrays.facts):
            grown = (np.concatenate([a, np.zeros((more, *a.shape[1:]), a.dtype)]) for a in self._places.arrays)
            self._places = Bundle(_Places(*grown))
            self._places.arrays.swept[-more:] = _NOWHERE
        if shape.form is None and shape not in self._triangles:
            self._triangles[shape] = Bundle(_Triangles(*shape.tree))
        self._serial += 1
        places, (low, high) = self._places.arrays, shape.bounds
        places.bounds[slot] = *(low + high) / 2, *(high - low) / 2
        triangles = 0 if shape.form else self._triangles[shape].address
        places.facts[slot], places.radii[slot] = (_FORMS[shape.form], triangles, self._serial, 0, 0), shape.radius
        self._moved[thing] = None
        if not is_floor:
            thing.moves = self._moved

    def set_fact(self, thing: Thing, column: int, address: int) -> None:
        self._places.arrays.facts[self.grid.slots[thing], column] = address

    def remove(self, thing: Thing) -> None:
        self._moved[thing] = None
        self._refile()
        self.grid.remove(thing)
        thing.moves = None

    def near(self, points: np.ndarray, reach: float) -> list[Thing]:
        if self._moved:
            self._refile()
        return self.grid.near(points, reach)

    def stirred(self, watchers: int) -> list[int]:
        """The slots of another grid whose boxes a thing has moved in, or left, since the last call."""
        address, slots = self.address, list(self._stirred)
        if not slots:
            return []
        self._stirred.clear()
        return _met(address, np.array(slots), watchers)

    def _refile(self) -> None:
        transforms, known, slots, may_sink = self._places.arrays.transforms, self.grid.slots, [], []
        for thing in self._moved:
            if (slot := known.get(thing)) is not None:  # not a copy, or one that has gone
                transforms[slot], self._stirred[slot] = thing.transform, None
                slots.append(slot)
                may_sink.append(thing.fixed and thing.moves is not None)
        self._moved.clear()
        if slots:
            _file(self._places.address, self.grid.address, np.array(slots), np.array(may_sink))


@leaf
def _file(address: int, grid: int, slots: np.ndarray, may_sink: np.ndarray) -> None:
    """A fixed thing that the floor covers, as it does a level's tiles, is filed where nothing comes near it."""
    transforms, bounds, _, swept, _ = open_places(address)
    for n, slot in enumerate(slots):
        middle, half = place(transforms, slot, row(bounds, slot)), (0.0, 0.0, 0.0)
        for k in range(3):
            axis = abs(transforms[slot, 0, k]), abs(transforms[slot, 1, k]), abs(transforms[slot, 2, k])
            half = add(half, times(axis, bounds[slot, 3 + k]))
        if may_sink[n] and middle[1] + half[1] <= FLUSH and middle[1] - half[1] < -1e-6:
            middle = sub(middle, (0.0, _BURIED, 0.0))
        box = sub(middle, half), add(middle, half)
        low, high = union(box, box_of(grid, slot))
        file_box(grid, slot, box[0], box[1])
        for k in range(3):
            swept[slot, k], swept[slot, 3 + k] = min(swept[slot, k], low[k]), max(swept[slot, 3 + k], high[k])


@kernel
def _met(address: int, slots: np.ndarray, watchers: int) -> list[int]:
    swept, found = open_places(address).swept, []
    for slot in slots:
        for k in range(gather(watchers, row(swept, slot), (swept[slot, 3], swept[slot, 4], swept[slot, 5]))):
            found.append(gathered(watchers, k))
        for k in range(3):
            swept[slot, k], swept[slot, 3 + k] = math.inf, -math.inf
    return found


@leaf
def fact_of(address: int, slot: int, column: int) -> int:
    return int(open_places(address).facts[slot, column])


@leaf
def from_world(address: int, slot: int, p: Vec) -> Vec:
    t = open_places(address).transforms
    x, y, z = p[0] - t[slot, 0, 3], p[1] - t[slot, 1, 3], p[2] - t[slot, 2, 3]
    return (
        t[slot, 0, 0] * x + t[slot, 1, 0] * y + t[slot, 2, 0] * z,
        t[slot, 0, 1] * x + t[slot, 1, 1] * y + t[slot, 2, 1] * z,
        t[slot, 0, 2] * x + t[slot, 1, 2] * y + t[slot, 2, 2] * z,
    )


@leaf
def to_world(address: int, slot: int, p: Vec) -> Vec:
    return place(open_places(address).transforms, slot, p)


@leaf
def surface_near(address: int, slot: int, p: Vec, within: float, stack: np.ndarray) -> tuple[float, Vec]:
    """The distance, and the nearest point, in the thing's space. It is 0 in a primitive, unsigned for a mesh."""
    _, bounds, facts, _, _ = open_places(address)
    form, hx, hy, hz = facts[slot, FORM], bounds[slot, 3], bounds[slot, 4], bounds[slot, 5]
    if form == MESH:
        corners, nodes, spans = _open_triangles(facts[slot, _TRIANGLES])
        return nearest(Tree(corners, nodes, spans), p, within, stack)
    y = min(max(p[1], -hy), hy)
    if form == _BOX:
        foot = min(max(p[0], -hx), hx), y, min(max(p[2], -hz), hz)
    elif form == _SPHERE:
        foot = times(direction(p), min(length(p), hy))
    else:
        share = min(1.0, hx / max(math.hypot(p[0], p[2]), 1e-12))
        foot = p[0] * share, y, p[2] * share
    return length(sub(p, foot)), foot
