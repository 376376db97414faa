"""The narrow phase over a movement: the gaps of many pairs of parts at many samples, in one call."""

from __future__ import annotations

import math
from enum import IntEnum

import numpy as np

from ..geometry.frames import unplace
from ..geometry.sphere_tree import centre_of, open_tree
from ..geometry.vectors import length, put, row, sub
from ..support.jit import kernel, leaf
from .proximity import Scratch, gap_between, gap_to_solid, new_scratch, signed_distance

_MOST_KEPT = 10  # samples


class Sought(IntEnum):
    """Which of the gaps below `within` a query over time is for."""

    ALL = 0
    EARLIEST = 1  # those of the first sample that has any
    ONE_A_SAMPLE = 2


@leaf
def _sinking(spheres: int, frames: np.ndarray, root: int, solid: int, places: np.ndarray, stack: np.ndarray) -> float:
    """A figure that changes as a part comes nearer to a level solid, or tilts: the depths of the root's children."""
    tree, total = open_tree(spheres), 0.0
    for node in range(tree.children[root, 0], tree.children[root, 0] + tree.children[root, 1]):
        p, radius = unplace(places, 0, centre_of(tree, frames, node)), tree.radii[node]
        total += (1 + node % 3) * min(signed_distance(solid, p, math.inf, stack) - radius, 0.0)
    return total


@leaf
def _place_roots(spheres: int, frames: np.ndarray, placed: np.ndarray) -> None:
    """(K, count, 4): the centres and radii of a tree's first roots, in each set of frames."""
    for k in range(len(placed)):
        for root in range(placed.shape[1]):
            put(placed[k], root, centre_of(open_tree(spheres), frames[k], root))
            placed[k, root, 3] = open_tree(spheres).radii[root]


@kernel
def gaps_over_time(
    spheres: int,
    frames: np.ndarray,
    other: int,
    is_solid: bool,
    their_frames: np.ndarray,
    pairs: np.ndarray,
    within: np.ndarray,
    precision: float,
    grain: float,
    stillness: np.ndarray,
    sought: int,
) -> np.ndarray:
    """(pairs, K), for pairs of roots, each with its own `within`. Frames are (K, J, 4, 4), or (1, J, 4, 4) if still.

    A pair keeps its gap for a few samples while it moves less than its `stillness`. A solid must then be level.
    The gaps that are not `sought` may be given as `within`.
    """
    count, their_count, samples = 0, 0, max(len(frames), len(their_frames))
    for p in range(0 if is_solid else len(pairs)):
        count, their_count = max(count, pairs[p, 0] + 1), max(their_count, pairs[p, 1] + 1)
    roots = np.empty((len(frames), count, 4)), np.empty((len(their_frames), their_count, 4))
    gaps, is_open, colliders = np.empty((len(pairs), samples)), np.empty(samples, np.bool_), (spheres, other, is_solid)
    _fill_gaps(
        colliders,
        frames,
        their_frames,
        pairs,
        within,
        precision,
        grain,
        stillness,
        sought,
        roots,
        is_open,
        gaps,
        new_scratch(),
    )
    return gaps


@leaf
def _fill_gaps(
    colliders: tuple[int, int, bool],
    frames: np.ndarray,
    their_frames: np.ndarray,
    pairs: np.ndarray,
    within: np.ndarray,
    precision: float,
    grain: float,
    stillness: np.ndarray,
    sought: int,
    roots: tuple[np.ndarray, np.ndarray],
    is_open: np.ndarray,
    gaps: np.ndarray,
    scratch: Scratch,
) -> None:
    (spheres, other, is_solid), (mine, their_roots), end = colliders, roots, gaps.shape[1]
    _place_roots(spheres, frames, mine)
    _place_roots(other, their_frames, their_roots)
    for k in range(end):
        is_open[k] = True
    for p in range(len(pairs)):
        root, their_root, tested, was = pairs[p, 0], pairs[p, 1], -_MOST_KEPT, (0.0, 0.0, 0.0)
        for k in range(gaps.shape[1]):
            own, theirs = frames[min(k, len(frames) - 1)], their_frames[min(k, len(their_frames) - 1)]
            if within[p] == -math.inf or k >= end or not is_open[k]:
                gaps[p, k] = within[p]
                continue
            now = (0.0, 0.0, 0.0)
            if not is_solid:
                a, b = mine[min(k, len(frames) - 1)], their_roots[min(k, len(their_frames) - 1)]
                now = sub(row(a, root), row(b, their_root))
                if length(now) - a[root, 3] - b[their_root, 3] >= within[p]:
                    gaps[p, k] = within[p]
                    continue
            if stillness[p] and k < gaps.shape[1] - 1:
                if is_solid:
                    now = (_sinking(spheres, own, root, other, theirs, scratch.stack), 0.0, 0.0)
                if k - tested < _MOST_KEPT and length(sub(now, was)) < stillness[p]:
                    gaps[p, k] = gaps[p, k - 1]
                    continue
                tested, was = k, now
            if is_solid:
                gaps[p, k] = gap_to_solid(spheres, own, root, other, theirs, their_root, within[p], precision, scratch)
            else:
                gaps[p, k] = gap_between(
                    spheres, own, root, other, theirs, their_root, within[p], precision, grain, scratch
                )
            if gaps[p, k] < within[p]:
                end, is_open[k] = k + 1 if sought == Sought.EARLIEST else end, sought != Sought.ONE_A_SAMPLE
