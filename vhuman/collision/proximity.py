"""The narrow phase: the gap between a tree of spheres and a solid, or another such tree. A negative gap is a depth.

Each query looks only for gaps below `within`, which is what it returns if there is none. With a `precision`, it may
return that much more than the least gap, and is quicker.
"""

from __future__ import annotations

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..geometry import sphere_tree
from ..geometry.frames import unplace
from ..geometry.shape import Shape
from ..geometry.solids import Solids, distance_to, pack
from ..geometry.sphere_tree import SphereTree, centre_of, open_tree, rigid_sphere_tree
from ..geometry.tree import STACK, Tree, inside, nearest
from ..geometry.vectors import Vec, add, dot, length, put, row, sub, times
from ..support.bundles import Bundle, Floats, Floats2, Ints2, Singles, opener
from ..support.cache import cached, digest
from ..support.jit import inlined, kernel, leaf

_PENDING = 4096  # nodes, or pairs of them, that a query may have yet to visit
_OUTLINE_PRECISION = 0.01  # metres
_FIELD_ERROR = 1.8  # cells by which a field may be off


class Solid(NamedTuple):
    """A shape's signed distance: by formula for a primitive; for a mesh by its field, and its triangles up close."""

    table: Floats2
    values: Singles
    error: Floats  # of the field, in metres
    corners: Floats2
    nodes: Floats2
    spans: Ints2


class Scratch(NamedTuple):
    pending: np.ndarray  # (_PENDING, 2) nodes
    bounds: np.ndarray  # (_PENDING,) the least gap that each can have
    stack: np.ndarray


_open_solid = opener(Solid)
_solids: WeakKeyDictionary[Shape, Bundle[Solid]] = WeakKeyDictionary()
_trees: WeakKeyDictionary[Shape, Bundle[SphereTree]] = WeakKeyDictionary()


def solid_of(shape: Shape) -> int:
    """The address of its `Solid`, which is good while the shape lives."""
    if shape not in _solids:
        no_tree = np.zeros((0, 3)), np.zeros((0, 14)), np.zeros((0, 3), np.int64)
        error, triangles = (0.0, no_tree) if shape.form else (_FIELD_ERROR * shape.field.cell, shape.tree)
        _solids[shape] = Bundle(Solid(*pack([(shape, np.eye(4))]), np.array([error]), *triangles))
    return _solids[shape].address


def spheres_of(shape: Shape) -> int:
    """The address of its `SphereTree`, likewise."""
    if shape not in _trees:
        _trees[shape] = _fit_mesh(shape) if shape.form is None else _fit_primitive(_Primitive(shape))
    return _trees[shape].address


def _fit_mesh(shape: Shape) -> Bundle[SphereTree]:
    key = digest(*shape.mesh, Path(sphere_tree.__file__))
    arrays = cached("spheres", key, lambda: rigid_sphere_tree(*shape.mesh, shape.tree)._asdict())
    return Bundle(SphereTree(*(arrays[name] for name in SphereTree._fields)))


class _Primitive:
    """Equal to any other of its form and size."""

    def __init__(self, shape: Shape) -> None:
        self.likeness, self.mesh, self.tree = shape.likeness, shape.mesh, shape.tree

    def __hash__(self) -> int:
        return hash(self.likeness)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Primitive) and other.likeness == self.likeness


@lru_cache(maxsize=16)
def _fit_primitive(shape: _Primitive) -> Bundle[SphereTree]:
    return Bundle(rigid_sphere_tree(*shape.mesh, shape.tree))


@kernel
def new_scratch() -> Scratch:
    return Scratch(np.empty((_PENDING, 2), np.int64), np.empty(_PENDING), np.empty(STACK, np.int64))


@inlined
def signed_distance(address: int, p: Vec, enough: float, stack: np.ndarray) -> float:
    """From a point in the solid's own space. Beyond `enough`, it may be too low."""
    table, values, error, corners, nodes, spans = _open_solid(address)
    rough = distance_to(Solids(table, values), 0, p)
    if error[0] == 0.0 or rough - error[0] >= enough:
        return float(rough - error[0])
    triangles = Tree(corners, nodes, spans)
    exact = nearest(triangles, p, math.inf, stack)[0]
    within = rough < 0.0 if exact > error[0] else inside(triangles, p, stack)
    return -exact if within else exact


@kernel
def least_distance(solid: int, points: np.ndarray, within: float) -> float:
    """Of points in the solid's own space."""
    least, stack = within, np.empty(STACK, np.int64)
    for k in range(len(points)):
        least = min(least, signed_distance(solid, row(points, k), least, stack))
    return least


@inlined
def _push(scratch: Scratch, top: int, first: int, a: int, b: int, bound: float) -> int:
    """Of the entries from `first` on, the one with the least bound is kept on top."""
    pending, bounds, _ = scratch
    at = top
    if top > first and bounds[top - 1] < bound:
        at = top - 1
        pending[top, 0], pending[top, 1], bounds[top] = pending[at, 0], pending[at, 1], bounds[at]
    pending[at, 0], pending[at, 1], bounds[at] = a, b, bound
    return top + 1


@leaf
def gap_to_solid(
    spheres: int,
    frames: np.ndarray,
    root: int,
    solid: int,
    places: np.ndarray,
    place: int,
    within: float,
    precision: float,
    scratch: Scratch,
) -> float:
    """The solid is at `places[place]`."""
    tree, least, top = open_tree(spheres), within, 0
    first, count, cutoff = root, min(tree.children[root, 1], 1), within
    while True:
        bottom = top
        for node in range(first, first + count):
            p, radius = unplace(places, place, centre_of(tree, frames, node)), tree.radii[node]
            gap = signed_distance(solid, p, cutoff + radius, scratch.stack) - radius
            if gap < cutoff and tree.children[node, 1]:
                top = _push(scratch, top, bottom, node, 0, gap)
            elif gap < cutoff:
                least, cutoff = gap, gap - precision
        while top and scratch.bounds[top - 1] >= cutoff:
            top -= 1
        if not top:
            return least
        top -= 1
        first, count = tree.children[scratch.pending[top, 0], 0], tree.children[scratch.pending[top, 0], 1]


@inlined
def _has_parts(tree: SphereTree, node: int, grain: float) -> bool:
    return bool(tree.children[node, 1] > 0 and tree.radii[node] >= grain)


@leaf
def gap_between(
    these: int,
    frames: np.ndarray,
    root: int,
    those: int,
    their_frames: np.ndarray,
    their_root: int,
    within: float,
    precision: float,
    grain: float,
    scratch: Scratch,
) -> float:
    """Between two trees. The depth that it can tell is at most the thickness of their two shells.

    A node whose radius is below `grain` counts as a leaf, which makes the gap a little less.
    """
    one, other = open_tree(these), open_tree(those)
    least, cutoff, top = within, within, 0
    a, count, b, their_count = root, min(one.children[root, 1], 1), their_root, min(other.children[their_root, 1], 1)
    while True:
        bottom = top
        for i in range(a, a + count):
            centre = centre_of(one, frames, i)
            for j in range(b, b + their_count):
                gap = length(sub(centre, centre_of(other, their_frames, j))) - one.radii[i] - other.radii[j]
                if gap < cutoff and (_has_parts(one, i, grain) or _has_parts(other, j, grain)):
                    top = _push(scratch, top, bottom, i, j, gap)
                elif gap < cutoff:
                    least, cutoff = gap, gap - precision
        while top and scratch.bounds[top - 1] >= cutoff:
            top -= 1
        if not top:
            return least
        top -= 1
        a, count, b, their_count = scratch.pending[top, 0], 1, scratch.pending[top, 1], 1
        if not _has_parts(other, b, grain) or (_has_parts(one, a, grain) and one.radii[a] > other.radii[b]):
            a, count = one.children[a, 0], one.children[a, 1]
        else:
            b, their_count = other.children[b, 0], other.children[b, 1]


@kernel
def spheres_near(spheres: int, frames: np.ndarray, roots: int, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The leaves under the first `roots` roots that reach into a box, as rows of centre and radius."""
    tree, pending, found = open_tree(spheres), list(range(roots)), []
    while pending:
        node = pending.pop()
        centre, radius, beyond = centre_of(tree, frames, node), tree.radii[node], 0.0
        for c in range(3):
            beyond += max(low[c] - centre[c], centre[c] - high[c], 0.0) ** 2
        if beyond <= radius * radius and tree.children[node, 1]:
            pending.extend(range(tree.children[node, 0], tree.children[node, 0] + tree.children[node, 1]))
        elif beyond <= radius * radius and node >= roots:
            found.append((centre[0], centre[1], centre[2], radius))
    rows = np.empty((len(found), 4))
    for k in range(len(found)):
        for c in range(4):
            rows[k, c] = found[k][c]
    return rows


@kernel
def outermost(spheres: int, frames: np.ndarray, roots: int) -> np.ndarray:
    """The points of a tree's surface that are farthest up, and farthest along each of 16 level directions."""
    tree, scratch, points = open_tree(spheres), new_scratch(), np.empty((17, 3))
    for k in range(len(points)):
        way = (math.cos(k * math.pi / 8), 0.0, math.sin(k * math.pi / 8)) if k < 16 else (0.0, 1.0, 0.0)
        first, count, top, farthest = 0, roots, 0, -math.inf
        while True:
            bottom = top
            for node in range(first, first + count):
                point = add(centre_of(tree, frames, node), times(way, tree.radii[node]))
                if dot(point, way) > farthest + _OUTLINE_PRECISION and tree.children[node, 1]:
                    top = _push(scratch, top, bottom, node, 0, -dot(point, way))
                elif dot(point, way) > farthest and node >= roots and not tree.children[node, 1]:
                    farthest = dot(point, way)
                    put(points, k, point)
            while top and -scratch.bounds[top - 1] <= farthest + _OUTLINE_PRECISION:
                top -= 1
            if not top:
                break
            top -= 1
            first, count = tree.children[scratch.pending[top, 0], 0], tree.children[scratch.pending[top, 0], 1]
    return points
