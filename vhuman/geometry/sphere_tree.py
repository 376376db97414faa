"""A surface as a tree of spheres, which may be skinned to several frames.

A leaf touches the surface from inside, so that the leaves make a shell with some thickness: a thin wall that cuts the
surface is deep in that shell. Each node above them holds its leaves in every pose that the tree was built for, and
all but a stray few in any other.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..support.bundles import Floats, Ints2, Singles3, opener
from ..support.jit import inlined, kernel, leaf
from .surface import face_normals, scatter
from .transforms import unit
from .tree import STACK, Tree, inside, nearest, split
from .vectors import Vec, add, direction, dot, length, origin, put, rotate, row, sub, times

INFLUENCES = 4  # frames that move one sphere
POINT, WEIGHT, NORMAL, FRAME = 0, 3, 4, 7  # columns of an anchor
_RIGID_SPHERES, _FINEST, _RIGID_TOLERANCE = 1200, 0.003, 0.0005  # a count, and two lengths in metres
_UNPROBED = 0.15  # the share by which a node may grow in a pose that it was not built for, of its growth in the others


class SphereTree(NamedTuple):
    """The roots come first, and the leaves last."""

    anchors: (
        Singles3  # (N, INFLUENCES, 8) a point, a weight, a normal and their frame. The vectors are times the weight
    )
    radii: Floats
    children: Ints2  # (N, 2) the first, and how many; none for a leaf


open_tree = opener(SphereTree)


class Shell(NamedTuple):
    """Spheres under a mesh's surface. Each touches it at a point of a face."""

    faces: np.ndarray
    shares: np.ndarray  # (N, 3) barycentric
    normals: np.ndarray
    radii: np.ndarray


def fit_shell(
    vertices: np.ndarray, faces: np.ndarray, solid: Tree, spacing: float, thickest: float, tolerance: float
) -> Shell:
    """Spheres about `spacing` apart, and bare points on the edges and corners that stand out of them by `tolerance`.

    `solid` is the whole mesh, of which these faces may be a part.
    """
    from scipy.spatial import KDTree

    areas = face_normals(vertices, faces)
    chosen, shares = scatter(vertices, faces, max(8, round(np.linalg.norm(areas, axis=1).sum() / spacing**2)))
    points, normals = np.einsum("pk,pkj->pj", shares, vertices[faces[chosen]]), unit(1e6 * areas[chosen])
    radii = tangent_radii(solid, points, normals, np.full(len(points), thickest), tolerance / 5)

    on_faces, on_shares = _along_edges(vertices, faces, spacing / 2)
    edges = np.einsum("pk,pkj->pj", on_shares, vertices[faces[on_faces]])
    near = KDTree(points).query(edges, 8)[1]
    centres = points - radii[:, None] * normals
    proud = (np.linalg.norm(edges[:, None] - centres[near], axis=2) - radii[near]).min(1)
    order = np.argsort(-proud, kind="stable")[: np.count_nonzero(proud > tolerance)]
    bare = order[np.unique(np.floor(edges[order] / (spacing / 2)), axis=0, return_index=True)[1]]
    return Shell(
        np.r_[chosen, on_faces[bare]],
        np.vstack([shares, on_shares[bare]]),
        np.vstack([normals, np.zeros((len(bare), 3))]),
        np.r_[radii, np.zeros(len(bare))],
    )


def _along_edges(vertices: np.ndarray, faces: np.ndarray, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """The faces and barycentric shares of every vertex, and of points along the long edges."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    counts = np.ceil(np.linalg.norm(vertices[ends] - vertices[starts], axis=1) / spacing).astype(int).clip(1)
    edges = np.repeat(np.arange(len(counts)), counts)
    along = (np.arange(len(edges)) - np.repeat(np.cumsum(counts) - counts, counts)) / counts[edges]
    kept = along > 0
    kept[(np.cumsum(counts) - counts)[np.unique(starts, return_index=True)[1]]] = True
    edges, along = edges[kept], along[kept, None]
    return edges // 3, (1 - along) * np.eye(3)[edges % 3] + along * np.eye(3)[(edges + 1) % 3]


@kernel
def tangent_radii(
    solid: Tree, points: np.ndarray, normals: np.ndarray, largest: np.ndarray, slack: float
) -> np.ndarray:
    """The shrinking ball of Ma, Bae and Choi (2012). It is 0 where there is no inside, as on a strand of hair."""
    radii, stack = np.zeros(len(points)), np.empty(STACK, np.int64)
    for k in range(len(points)):
        p, n, radius = row(points, k), row(normals, k), largest[k]
        for _ in range(12 if radius else 0):
            centre = sub(p, times(n, radius))
            distance, foot = nearest(solid, centre, radius, stack)
            if distance > radius - slack:
                radii[k] = radius * inside(solid, centre, stack)
                break
            chord = sub(p, foot)
            radius = min(dot(chord, chord) / max(2 * dot(chord, n), 1e-12), 0.95 * radius)
    return radii


def leaf_centres(anchors: np.ndarray, radii: np.ndarray, frames: np.ndarray) -> np.ndarray:
    return sphere_centres(SphereTree(anchors.astype(np.float32), radii, np.zeros((len(radii), 2), np.int64)), frames)


def build_sphere_tree(
    anchors: np.ndarray, radii: np.ndarray, roots: np.ndarray, count: int, poses: Sequence[np.ndarray]
) -> SphereTree:
    """From its leaves, each under one of `count` roots. `poses` are sets of frames that span how it will move."""
    links = anchors[:, 0, FRAME].astype(int)
    order = np.lexsort((links, roots))
    anchors, radii, roots, links = anchors[order].astype(np.float32), radii[order], roots[order], links[order]
    centres = leaf_centres(anchors, radii, poses[0])

    # Under each root is a node for each frame, and under that a binary tree.
    cuts = np.r_[0, 1 + np.flatnonzero((np.diff(roots) != 0) | (np.diff(links) != 0)), len(radii)]
    first_links = np.searchsorted(roots[cuts[:-1]], np.arange(count + 1))
    tops = np.column_stack(
        [count + first_links[:-1], np.diff(first_links), cuts[first_links[:-1]], cuts[first_links[1:]]]
    )
    heads, rest, free = [], [], count + len(cuts) - 1
    for start, end in pairwise(cuts):
        within, spans = split(centres[start:end].copy())
        anchors[start:end], radii[start:end] = anchors[start:end][within], radii[start:end][within]
        below = np.where(spans[:, :1] > 0, np.column_stack([free - 1 + spans[:, 0], np.full(len(spans), 2)]), -1)
        nodes = np.hstack([below, start + spans[:, 1:]])
        heads.append(nodes[:1])
        rest.append(nodes[1:])
        free += len(nodes) - 1
    nodes = np.vstack([tops, *heads, *rest])
    spans = np.ascontiguousarray(nodes[:, 2:])
    children = np.where(nodes[:, :1] < 0, np.column_stack([free + spans[:, 0], np.diff(spans)]), nodes[:, :2])

    tree = SphereTree(
        np.concatenate([_mean_anchors(anchors, radii, spans, len(poses[0])), anchors]),
        np.r_[np.zeros(free), radii],
        np.vstack([children, np.zeros((len(radii), 2), np.int64)]),
    )
    reaches = np.array([_reaches(sphere_centres(tree, frames), radii, spans) for frames in poses])
    tree.radii[:free] = reaches.max(0) + _UNPROBED * np.ptp(reaches, axis=0)
    return tree


def scaled_tree(tree: SphereTree, factor: float) -> SphereTree:
    anchors = tree.anchors.copy()
    anchors[..., POINT:WEIGHT] *= factor
    return SphereTree(anchors, tree.radii * factor, tree.children)


def rigid_sphere_tree(vertices: np.ndarray, faces: np.ndarray, solid: Tree) -> SphereTree:
    """With one root, on one frame."""
    area = float(np.linalg.norm(face_normals(vertices, faces), axis=1).sum())
    spacing = max(_FINEST, np.sqrt(area / _RIGID_SPHERES))
    shell = fit_shell(vertices, faces, solid, spacing, 3 * spacing, max(_RIGID_TOLERANCE, spacing / 20))
    anchors = np.zeros((len(shell.radii), INFLUENCES, 8))
    anchors[:, 0, :WEIGHT] = np.einsum("pk,pkj->pj", shell.shares, vertices[faces[shell.faces]])
    anchors[:, 0, WEIGHT], anchors[:, 0, NORMAL:FRAME] = 1, shell.normals
    return build_sphere_tree(anchors, shell.radii, np.zeros(len(anchors), int), 1, [np.eye(4)[None]])


@kernel
def _mean_anchors(anchors: np.ndarray, radii: np.ndarray, spans: np.ndarray, frames: int) -> np.ndarray:
    """For each span of leaves, anchors for the mean of their centres, on the frames that move them most."""
    means = np.zeros((len(spans), INFLUENCES, 8), np.float32)
    for node in range(len(spans)):
        sums = np.zeros((frames, 4))
        for k in range(spans[node, 0], spans[node, 1]):
            for i in range(INFLUENCES):
                for c in range(4):
                    sunk = radii[k] * anchors[k, i, NORMAL + c] if c < WEIGHT else 0.0
                    sums[int(anchors[k, i, FRAME]), c] += anchors[k, i, c] - sunk
        total = 1e-12
        for i in range(INFLUENCES):
            frame = sums[:, WEIGHT].argmax()
            total += sums[frame, WEIGHT]
            means[node, i, FRAME] = frame
            for c in range(4):
                means[node, i, c], sums[frame, c] = sums[frame, c], 0.0
        for i in range(INFLUENCES):
            for c in range(4):
                means[node, i, c] /= total
    return means


@kernel
def _reaches(centres: np.ndarray, radii: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The radius with which each node holds its leaves."""
    reaches = np.zeros(len(spans))
    for node in range(len(spans)):
        for k in range(spans[node, 0], spans[node, 1]):
            apart = length(sub(row(centres, len(spans) + k), row(centres, node)))
            reaches[node] = max(reaches[node], apart + radii[k])
    return reaches


@leaf
def _vector(anchors: np.ndarray, node: int, i: int, first: int) -> Vec:
    return (
        np.float64(anchors[node, i, first]),
        np.float64(anchors[node, i, first + 1]),
        np.float64(anchors[node, i, first + 2]),
    )


@inlined
def centre_of(tree: SphereTree, frames: np.ndarray, node: int) -> Vec:
    anchors, point, normal = tree.anchors, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    sunk = tree.children[node, 1] == 0 and tree.radii[node] > 0.0
    for i in range(INFLUENCES):
        weight, frame = float(anchors[node, i, WEIGHT]), int(anchors[node, i, FRAME])
        if weight == 0.0:
            break
        local = _vector(anchors, node, i, POINT)
        point = add(point, add(rotate(frames, frame, local), times(origin(frames, frame), weight)))
        if sunk:
            normal = add(normal, rotate(frames, frame, _vector(anchors, node, i, NORMAL)))
    return sub(point, times(direction(normal), tree.radii[node])) if sunk else point


@kernel
def sphere_centres(tree: SphereTree, frames: np.ndarray) -> np.ndarray:
    centres = np.empty((len(tree.radii), 3))
    for node in range(len(centres)):
        put(centres, node, centre_of(tree, frames, node))
    return centres
