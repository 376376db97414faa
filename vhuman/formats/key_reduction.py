"""Dropping an animation's keys for as long as nothing moves by more than a given error."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from .asset import Asset
from .gltf_builder import Json
from .keyframes import composed, decomposed, interpolated

Channel = tuple[int, str, np.ndarray, np.ndarray]  # a node, a path, times and values

_AROUND = 0.1  # metres from each node, within which the error holds
_MOST_HALVINGS = 8


def reduced(
    document: Json, channels: list[Channel], times: np.ndarray, error: float, sizes: dict[int, float]
) -> list[Channel]:
    """At those times, no node and no point within 10 cm of one is more than `error` metres from where it was.

    `sizes` are metres that take the place of the 10 cm, for nodes such as props.
    """
    if not error:
        return channels
    asset = Asset(document, b"", Path())
    rest = asset.world_matrices()
    scales = np.maximum(np.linalg.norm(rest[:, :3, 0], axis=1), 1e-12)
    radii = np.array([sizes.get(node, _AROUND) for node in range(len(rest))])
    corners = np.vstack([np.eye(3), -np.eye(3), np.zeros((1, 3))]) * (radii / scales)[:, None, None]

    def lever(node: int, path: str) -> float:
        """Metres that a unit of a channel moves anything."""
        if path == "rotation":
            below = asset.below([node])
            return 2 * float((np.linalg.norm(rest[below, :3, 3] - rest[node, :3, 3], axis=1) + radii[below]).max())
        return float(np.r_[scales, 1][asset.parents[node]]) if path == "translation" else 1.0

    def points(own: list[Channel]) -> np.ndarray:
        paths = {
            path: np.tile(values, (len(times), 1, 1)) for path, values in decomposed(asset.local_matrices()).items()
        }
        for node, path, keys, values in (channel for channel in own if channel[1] in ("rotation", "translation")):
            paths[path][:, node] = interpolated(keys, values, times)
        world = asset.world_matrices(composed(**paths))
        return np.asarray(np.einsum("fnij,npj->fnpi", world[..., :3, :3], corners) + world[..., None, :3, 3])

    exact, levers = points(channels), [lever(node, path) for node, path, _, _ in channels]
    for halvings in range(1, _MOST_HALVINGS):
        fewer = [_thinned(own, error / 2**halvings / reach) for own, reach in zip(channels, levers, strict=True)]
        if np.linalg.norm(points(fewer) - exact, axis=3).max() <= error:
            return fewer
    return channels


def _thinned(channel: Channel, tolerance: float) -> Channel:
    """By Ramer, Douglas and Peucker's method."""
    node, path, times, values = channel
    kept, pending = {0, len(times) - 1}, [(0, len(times) - 1)] * (path in ("rotation", "translation"))
    if not pending:
        return channel
    while pending:
        first, last = pending.pop()
        line = interpolated(times[[first, last]], values[[first, last]], times[first : last + 1])
        misses = np.linalg.norm(line - values[first : last + 1], axis=1)
        if misses.max() > tolerance and 0 < (worst := int(misses.argmax())) < last - first:
            kept.add(first + worst)
            pending += [(first, first + worst), (first + worst, last)]
    return node, path, times[sorted(kept)], values[sorted(kept)]
