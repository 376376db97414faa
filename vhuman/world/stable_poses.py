"""The ways up in which a shape stays lying on a level surface."""

from __future__ import annotations

import numpy as np

from ..geometry.shape import Shape
from ..geometry.transforms import X, Y, rotation, unit
from ..support.memo import weak_cache

SIDEWAYS = ("on-side", "flat", "on-edge")
_OBLONG = 1.25  # times as wide as deep
_SIDES = np.radians(np.arange(0, 360, 45))
_LEANING = np.cos(np.radians(32))


@weak_cache
def undersides(shape: Shape, orientation: str) -> list[np.ndarray]:
    """Directions of the shape that may point down: for `upright`, `upside-down` or one of `SIDEWAYS`.

    Each is the normal of the hull's facet, near to the direction asked for, that has the centre of mass lowest.
    """
    from scipy.spatial import ConvexHull

    if orientation == "upright":
        return [-Y]
    wanted = [Y] if orientation == "upside-down" else [np.array([np.sin(a), 0, np.cos(a)]) for a in _SIDES]
    planes, found = ConvexHull(shape.extremes - shape.centre, qhull_options="QJ").equations, list[np.ndarray]()
    for way in wanted:
        alike = planes[:, :3] @ way
        normal = planes[np.where(alike > _LEANING, -planes[:, 3] + 0.01 * (1 - alike), np.inf).argmin(), :3]
        if normal @ way > _LEANING and _stays(shape, normal) and all(normal @ other < 0.99 for other in found):
            found.append(normal)
    return [normal for normal in found if lies(shape, laid(np.eye(3), normal), orientation)]


def _stays(shape: Shape, down: np.ndarray) -> bool:
    """Is the centre of mass over what touches the ground?"""
    points = (shape.extremes - shape.centre) @ laid(np.eye(3), down).T
    feet = points[points[:, 1] < points[:, 1].min() + 0.001, ::2]
    return bool((feet @ [np.cos(_SIDES), np.sin(_SIDES)]).max(0).min() > -0.001)


def laid(turn: np.ndarray, underside: np.ndarray) -> np.ndarray:
    """A shape's rotation, tipped the shortest way until that direction of it points down."""
    down = turn @ underside
    axis = np.cross(down, -Y)
    axis = unit(axis) if np.linalg.norm(axis) > 1e-6 else X
    return np.asarray(rotation(axis * np.arccos(np.clip(-down[1], -1, 1))) @ turn)


def heading_of(turn: np.ndarray) -> float:
    """About the upright: that of the shape's Z, or of its Y, which points to its top, if it lies on its side."""
    x, _, z = turn[:3, 2 if abs(turn[1, 1]) > 0.7 else 1]
    return float(np.arctan2(x, z))


def way_up(shape: Shape, turn: np.ndarray) -> str:
    """On its side, a shape that is wider one way than the other is `flat` or `on-edge`."""
    if abs(turn[1, 1]) > 0.7:
        return "upright" if turn[1, 1] > 0 else "upside-down"
    widths = np.ptp(shape.bounds, axis=0)[::2]
    if widths.max() < _OBLONG * widths.min():
        return "on-side"
    return "flat" if np.abs(turn[1, :3:2]).argmax() == widths.argmin() else "on-edge"


def lies(shape: Shape, turn: np.ndarray, orientation: str) -> bool:
    pair = {way_up(shape, turn), orientation}
    return len(pair) == 1 or ("on-side" in pair and pair.issubset(SIDEWAYS))


def settled(shape: Shape, turn: np.ndarray) -> np.ndarray:
    """The nearest turn in which a shape lies still on level ground."""
    from scipy.spatial import ConvexHull

    planes = ConvexHull(shape.extremes - shape.centre, qhull_options="QJ").equations
    feet = -planes[:, 3:] * planes[:, :3]
    is_stable = (feet @ planes[:, :3].T + planes[:, 3]).max(1) < 1e-6
    return laid(turn, planes[np.argmin(np.where(is_stable, planes[:, :3] @ turn[1], np.inf)), :3])
