"""A symbol's shape as numbers, whatever its size and speed. Rotation is kept: it tells n from u."""

from __future__ import annotations

import numpy as np

from .ink import Ink

_POINTS, _DENSE, _CELLS, _WAYS = 24, 96, 5, 8
_DOT = 0.04  # of the symbol's size; a stroke counts as at least this long


def shape_of(ink: Ink) -> np.ndarray:
    """First maps of where the pen went in each of eight directions, in any order; then its path, in order."""
    low, size = ink.points[:, :2].min(0), ink.sides.max()
    strokes = [(stroke[:, :2] - low - ink.sides / 2) / size for stroke in ink.strokes]
    strokes = [own if np.ptp(own, axis=0).max() > _DOT else own[0] - [[0, 0], [0, _DOT]] for own in strokes]
    points, down = np.vstack(strokes), np.concatenate([[*np.ones(len(own) - 1), 0] for own in strokes])[:-1]
    way = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    at = np.linspace(0, way[-1], _DENSE + 1)
    path = np.column_stack([np.interp(at, way, axis) for axis in points.T])
    inked = np.diff(np.interp(at, way, np.r_[0, np.cumsum(np.diff(way) * down)])) / (way[-1] / _DENSE)

    wide = path / np.maximum(np.ptp(path, axis=0), 0.1) ** 0.6  # a narrow symbol gets more of the map
    steps, middles = np.diff(wide, axis=0), (wide[1:] + wide[:-1]) / 2
    turns = np.arctan2(steps[:, 1], steps[:, 0])[:, None] / (2 * np.pi / _WAYS) - np.arange(_WAYS)
    shares = np.maximum(1 - np.abs((turns + _WAYS / 2) % _WAYS - _WAYS / 2), 0) * (np.hypot(*steps.T) * inked)[:, None]
    near = np.exp(-0.5 * ((middles[:, :, None] - np.linspace(-0.42, 0.42, _CELLS)) / 0.13) ** 2)
    maps = np.sqrt(shares.T @ (near[:, 0, :, None] * near[:, 1, None, :]).reshape(_DENSE, -1)).ravel()

    coarse = path[:: _DENSE // _POINTS]
    ways = np.diff(coarse, axis=0) / (way[-1] / _POINTS)
    lifted = 1 - inked.reshape(_POINTS, -1).mean(1)
    facts = [np.log(way[-1]), min(len(strokes), 4) / 2]
    return np.concatenate(
        [maps / np.linalg.norm(maps), 0.25 * coarse, 0.1 * ways, 0.1 * lifted, 0.2 * np.array(facts)], axis=None
    )


def lean_of(ink: Ink) -> float:
    """Radians to the right: the mean lean of the pieces that are within 45° of upright, by their lengths."""
    x, y = (ink.steps[:, :2] * np.where(ink.steps[:, 1:2] < 0, -1, 1)).T
    lengths = np.hypot(x, y) * (np.abs(x) < y)
    return float(np.arctan2(x, y) @ lengths / lengths.sum()) if lengths.any() else 0.0
