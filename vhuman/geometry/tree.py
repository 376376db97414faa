"""Exact questions to a triangle mesh, through a tree of bounding boxes: nearest point, inside or out, and rays."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..support.jit import inlined, kernel, leaf
from .vectors import Vec, add, cross, dot, length, put, row, sub, times

_LEAF = 4  # triangles
_DEPTH = 60
STACK = _DEPTH + 4  # the length of the int64 scratch array that queries take
_MOST_APPROXIMATED = 100.0  # summed area over squared distance, past which the dipoles' errors may change the answer
_LINES = ((0.8017, 0.5345, 0.2673), (-0.5611, 0.8243, 0.0754), (-0.1801, -0.2104, 0.9609))  # along no usual face


class Tree(NamedTuple):
    corners: np.ndarray  # (3T, 3): the triangles' corners, in the order of the leaves
    nodes: np.ndarray  # (N, 14): box low, box high, centre of area, summed area vector, squared radius, area
    spans: np.ndarray  # (N, 3): first child (0 in a leaf), first triangle, end triangle


def build_tree(vertices: np.ndarray, faces: np.ndarray) -> Tree:
    return tree_over(vertices, *branches(vertices, faces))


def branches(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The faces in the order of the leaves, and the spans. They still serve when the mesh has been bent."""
    order, spans = split(np.ascontiguousarray(np.asarray(vertices, float)[faces].mean(1)))
    return faces[order], spans


def tree_over(vertices: np.ndarray, faces: np.ndarray, spans: np.ndarray) -> Tree:
    corners = np.asarray(vertices, float).take(faces.ravel(), 0)
    return Tree(corners, _bound(corners, spans), spans)


@kernel
def split(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Halve each node's longest side, until a node has few triangles."""
    order = np.arange(len(centres))
    spans = np.zeros((2 * len(centres), 3), np.int64)
    depth = np.zeros(len(spans), np.int64)
    spans[0, 2], node, count = len(centres), 0, 1
    while node < count:
        start, end = spans[node, 1], spans[node, 2]
        if end - start > _LEAF and depth[node] < _DEPTH:
            axis, widest, middle = 0, -1.0, 0.0
            for k in range(3):
                low, high = math.inf, -math.inf
                for t in range(start, end):
                    low, high = min(low, centres[order[t], k]), max(high, centres[order[t], k])
                if high - low > widest:
                    axis, widest, middle = k, high - low, (low + high) / 2
            cut = start
            for t in range(start, end):
                if centres[order[t], axis] < middle:
                    order[t], order[cut] = order[cut], order[t]
                    cut += 1
            if cut in (start, end):
                cut = (start + end) // 2
            spans[node, 0] = count
            spans[count, 1], spans[count, 2], spans[count + 1, 1], spans[count + 1, 2] = start, cut, cut, end
            depth[count] = depth[count + 1] = depth[node] + 1
            count += 2
        node += 1
    return order, spans[:count].copy()


@kernel
def _bound(corners: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """From the leaves up. A radius may be a little more than is needed."""
    nodes = np.zeros((len(spans), 14))
    for node in range(len(spans) - 1, -1, -1):
        child, start, end = spans[node, 0], spans[node, 1], spans[node, 2]
        centre, normal, total = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0.0
        if child:
            for own in (child, child + 1):
                centre = add(centre, times((nodes[own, 6], nodes[own, 7], nodes[own, 8]), nodes[own, 13]))
                normal, total = add(normal, (nodes[own, 9], nodes[own, 10], nodes[own, 11])), total + nodes[own, 13]
        for t in range(start, start if child else end):
            a, b, c = row(corners, 3 * t), row(corners, 3 * t + 1), row(corners, 3 * t + 2)
            area = times(cross(sub(b, a), sub(c, a)), 0.5)
            weight = length(area) + 1e-30
            centre, normal = add(centre, times(add(add(a, b), c), weight / 3)), add(normal, area)
            total += weight
        centre, nodes[node, 13] = times(centre, 1 / total), total
        for k in range(3):
            nodes[node, k] = min(nodes[child, k], nodes[child + 1, k]) if child else math.inf
            nodes[node, 3 + k] = max(nodes[child, 3 + k], nodes[child + 1, 3 + k]) if child else -math.inf
            nodes[node, 6 + k], nodes[node, 9 + k] = centre[k], normal[k]
        for corner in range(3 * start, 3 * (start if child else end)):
            away = sub(row(corners, corner), centre)
            nodes[node, 12] = max(nodes[node, 12], dot(away, away))
            for k in range(3):
                nodes[node, k] = min(nodes[node, k], corners[corner, k])
                nodes[node, 3 + k] = max(nodes[node, 3 + k], corners[corner, k])
        if child:
            around, in_box = 0.0, 0.0
            for own in (child, child + 1):
                away = sub((nodes[own, 6], nodes[own, 7], nodes[own, 8]), centre)
                around = max(around, length(away) + math.sqrt(nodes[own, 12]))
            for k in range(3):
                in_box += max(centre[k] - nodes[node, k], nodes[node, 3 + k] - centre[k]) ** 2
            nodes[node, 12] = min(around**2, in_box)
    return nodes


@inlined
def _on_edge(p: Vec, a: Vec, b: Vec) -> Vec:
    edge = sub(b, a)
    return add(a, times(edge, min(1.0, max(0.0, dot(sub(p, a), edge) / max(dot(edge, edge), 1e-30)))))


@inlined
def _on_triangle(p: Vec, a: Vec, b: Vec, c: Vec) -> Vec:
    """The nearest point: the foot of p if that is within all three edges, else on an edge that it is beyond."""
    normal = cross(sub(b, a), sub(c, a))
    area = dot(normal, normal)
    best, found = math.inf, a
    for start, end in ((a, b), (b, c), (c, a)):
        if area < 1e-30 or dot(cross(sub(end, start), sub(p, start)), normal) < 0.0:
            point = _on_edge(p, start, end)
            squared = dot(sub(p, point), sub(p, point))
            if squared < best:
                best, found = squared, point
    return found if best < math.inf else sub(p, times(normal, dot(sub(p, a), normal) / area))


@inlined
def to_box(nodes: np.ndarray, node: int, p: Vec) -> float:
    """The squared distance from a node's."""
    total = 0.0
    for k in range(3):
        total += max(nodes[node, k] - p[k], p[k] - nodes[node, 3 + k], 0.0) ** 2
    return total


@leaf
def nearest(tree: Tree, p: Vec, within: float, stack: np.ndarray) -> tuple[float, Vec]:
    """The distance to the mesh and the nearest point on it, or `within` and p if nothing is that near."""
    return about_nearest(tree, p, within, 1.0, stack)


@leaf
def about_nearest(tree: Tree, p: Vec, within: float, leeway: float, stack: np.ndarray) -> tuple[float, Vec]:
    """The same, but up to `leeway` times as far as the nearest. Far from a fine mesh, that is much quicker."""
    corners, nodes, spans = tree
    best, found, top = within * within, p, 1
    stack[0] = 0
    while top:
        top -= 1
        node = stack[top]
        if to_box(nodes, node, p) * leeway * leeway >= best:
            continue
        child = spans[node, 0]
        if child:
            first = 0 if to_box(nodes, child, p) < to_box(nodes, child + 1, p) else 1
            stack[top], stack[top + 1] = child + 1 - first, child + first
            top += 2
            continue
        for t in range(spans[node, 1], spans[node, 2]):
            point = _on_triangle(p, row(corners, 3 * t), row(corners, 3 * t + 1), row(corners, 3 * t + 2))
            squared = dot(sub(p, point), sub(p, point))
            if squared < best:
                best, found = squared, point
    return math.sqrt(best), found


@leaf
def _winding_by_rays(tree: Tree, p: Vec, stack: np.ndarray) -> float:
    """The mean of the faces left less the faces entered, over six rays. Exact for any number of closed shells."""
    corners, nodes, spans = tree
    crossings = 0
    for way in _LINES:
        top, stack[0] = 1, 0
        while top:
            top -= 1
            node = stack[top]
            enter, leave = -math.inf, math.inf
            for k in range(3):
                low, high = (nodes[node, k] - 1e-9 - p[k]) / way[k], (nodes[node, 3 + k] + 1e-9 - p[k]) / way[k]
                enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
            if enter > leave:
                continue
            if spans[node, 0]:
                stack[top], stack[top + 1] = spans[node, 0], spans[node, 0] + 1
                top += 2
                continue
            for t in range(spans[node, 1], spans[node, 2]):
                a, b = sub(row(corners, 3 * t), p), sub(row(corners, 3 * t + 1), p)
                c = sub(row(corners, 3 * t + 2), p)
                u, v, w = dot(way, cross(a, b)), dot(way, cross(b, c)), dot(way, cross(c, a))
                if min(u, v, w) > 0.0 or max(u, v, w) < 0.0:
                    crossings += 1 if dot(a, cross(b, c)) > 0.0 else -1
    return crossings / (2 * len(_LINES))


@leaf
def inside(tree: Tree, p: Vec, stack: np.ndarray) -> bool:
    """By the winding number, which an open scan has too. Far nodes count as dipoles (Barill et al. 2018)."""
    corners, nodes, spans = tree
    solid_angle, approximated, top = 0.0, 0.0, 1
    stack[0] = 0
    while top:
        top -= 1
        node = stack[top]
        away = sub((nodes[node, 6], nodes[node, 7], nodes[node, 8]), p)
        squared = dot(away, away)
        if squared > 4.0 * nodes[node, 12]:
            dipole = dot(away, (nodes[node, 9], nodes[node, 10], nodes[node, 11])) / (squared * math.sqrt(squared))
            solid_angle, approximated = solid_angle + dipole, approximated + nodes[node, 13] / squared
            if approximated > _MOST_APPROXIMATED:
                return abs(_winding_by_rays(tree, p, stack)) > 0.5
        elif spans[node, 0]:
            stack[top], stack[top + 1] = spans[node, 0], spans[node, 0] + 1
            top += 2
        else:
            for t in range(spans[node, 1], spans[node, 2]):
                a, b = sub(row(corners, 3 * t), p), sub(row(corners, 3 * t + 1), p)
                c = sub(row(corners, 3 * t + 2), p)
                la, lb, lc = length(a), length(b), length(c)
                below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
                solid_angle += 2.0 * math.atan2(dot(a, cross(b, c)), below)
    return abs(solid_angle) > 2.0 * math.pi


@kernel
def signed_distances(tree: Tree, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point's distance, negative inside, and the nearest point on the mesh."""
    stack = np.empty(STACK, np.int64)
    distances, feet = np.empty(len(points)), np.empty((len(points), 3))
    for k in range(len(points)):
        distance, foot = nearest(tree, row(points, k), math.inf, stack)
        distances[k] = -distance if inside(tree, row(points, k), stack) else distance
        put(feet, k, foot)
    return distances, feet


@kernel
def cast(tree: Tree, starts: np.ndarray, ways: np.ndarray) -> np.ndarray:
    """How far each ray goes, in lengths of its way, to its first hit: infinity if it misses."""
    corners, nodes, spans = tree
    stack, hits = np.empty(STACK, np.int64), np.full(len(starts), math.inf)
    for ray in range(len(starts)):
        p, way, top = row(starts, ray), row(ways, ray), 1
        stack[0] = 0
        while top:
            top -= 1
            node = stack[top]
            enter, leave = 0.0, hits[ray]
            for k in range(3):
                step = way[k] if abs(way[k]) > 1e-12 else 1e-12
                low, high = (nodes[node, k] - 1e-9 - p[k]) / step, (nodes[node, 3 + k] + 1e-9 - p[k]) / step
                enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
            if enter > leave:
                continue
            if spans[node, 0]:
                stack[top], stack[top + 1] = spans[node, 0], spans[node, 0] + 1
                top += 2
                continue
            for t in range(spans[node, 1], spans[node, 2]):
                a, b = sub(row(corners, 3 * t), p), sub(row(corners, 3 * t + 1), p)
                c = sub(row(corners, 3 * t + 2), p)
                u, v, w = dot(way, cross(a, b)), dot(way, cross(b, c)), dot(way, cross(c, a))
                if (min(u, v, w) >= -1e-15 or max(u, v, w) <= 1e-15) and abs(u + v + w) > 1e-14:
                    along = dot(a, cross(b, c)) / (u + v + w)
                    if 0.0 <= along < hits[ray]:
                        hits[ray] = along
    return hits
