"""A part of an object's surface, and the primitive that holds it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.shape import Form
from ...geometry.transforms import rigid
from .cloud import Cloud, turn_along
from .port import Port

_TURNS = np.radians(np.arange(0, 180, 5))
_WAYS = np.array([np.cos(_TURNS), np.zeros_like(_TURNS), np.sin(_TURNS)])
_LEAST_HALF = 0.0005


@dataclass(frozen=True, eq=False)
class Part:
    members: np.ndarray  # which of the cloud's points
    form: Form
    turn: np.ndarray  # X is the way that it is thinnest, and Y the way that it runs
    centre: np.ndarray
    half: np.ndarray  # of the primitive
    thickness: float  # along X
    width: float  # along Z

    @property
    def axis(self) -> np.ndarray:
        return self.turn[:, 1]

    @property
    def length(self) -> float:
        return float(2 * self.half[1])

    @property
    def girth(self) -> float:
        """The diameter of a rod that fills a hand as much."""
        return float(np.sqrt(self.thickness * self.width))

    @property
    def share(self) -> float:
        """Of the object's surface."""
        return float(self.members.mean())

    def within(self, other: Part) -> float:
        """How much of it belongs to another part too."""
        return np.count_nonzero(self.members & other.members) / np.count_nonzero(self.members)

    def port(self, kind: str, reluctance: float, name: str | None = None) -> Port:
        return Port(name or kind, self.form, rigid(self.turn, self.centre), self.half, None, kind, reluctance)

    def misfit(self, cloud: Cloud) -> float:
        """How far its points are from the primitive's surface, but for the farthest tenth."""
        local = np.abs((cloud.points[self.members][::8] - self.centre) @ self.turn)
        if self.form == "sphere":
            gaps = self.half[0] - np.linalg.norm(local, axis=1)
        elif self.form == "cylinder":
            gaps = np.minimum(self.half[0] - np.hypot(local[:, 0], local[:, 2]), self.half[1] - local[:, 1])
        else:
            gaps = (self.half - local).min(1)
        return float(np.quantile(np.abs(gaps), 0.9))


def along(cloud: Cloud, members: np.ndarray, axis: np.ndarray, boxed: bool = False) -> Part:
    """A cylinder along the axis if the section is round, leaving out what sticks out of it, and otherwise a box."""
    turn, points = turn_along(axis), cloud.points[members]
    some = points[:: 1 + len(points) // 600] @ turn
    widths = np.ptp(some @ _WAYS, axis=0)
    turn = turn_along(axis, turn @ _WAYS[:, widths.argmin()])
    box = box_of(cloud, members, turn)
    if boxed:
        return box
    local = (points[:: 1 + len(points) // 600] - box.centre) @ turn
    flat, facing = local[:, ::2], cloud.normals[members][:: 1 + len(points) // 600] @ turn
    middle = np.median(flat, 0)
    walls = flat[((flat - middle) * facing[:, ::2]).sum(1) > 0.6 * np.linalg.norm(flat - middle, axis=1)]
    if len(walls) < 12:
        return box
    kept = walls
    for _ in range(3):  # Kåsa's circle, again and again without the points that are far off it
        middle = np.linalg.lstsq(np.column_stack([2 * kept, np.ones(len(kept))]), (kept**2).sum(1))[0][:2]
        radii = np.linalg.norm(walls - middle, axis=1)
        off = np.abs(radii - np.median(radii))
        kept = walls[off <= np.quantile(off, 0.8)]
    radius = min(radii.max(), 1.15 * np.quantile(radii, 0.75))
    if radius > 0.72 * box.thickness or (box.misfit(cloud) < 0.06 * box.thickness and radius > 0.56 * box.thickness):
        return box
    centre, half = box.centre + turn[:, ::2] @ middle, np.array([radius, box.half[1], radius])
    return Part(members, "cylinder", turn, centre, half, box.thickness, min(box.width, 2 * radius))


def box_of(cloud: Cloud, members: np.ndarray, turn: np.ndarray) -> Part:
    local = turn.T @ cloud.points[members].T
    low, high = local.min(1), local.max(1)
    half = np.maximum((high - low) / 2, _LEAST_HALF)
    return Part(members, "box", turn, turn @ (low + high) / 2, half, 2 * half[0], 2 * half[2])


def whole(cloud: Cloud, axes: np.ndarray) -> Part:
    """The primitive that fits the entire object best."""
    every = np.ones(len(cloud.points), bool)
    fits = [along(cloud, every, axis) for axis in axes[:4]]
    box = min((along(cloud, every, axis, boxed=True) for axis in axes[:4]), key=lambda part: part.half.prod())
    order = np.argsort(box.half)
    box = box_of(cloud, every, turn_along(box.turn[:, order[2]], box.turn[:, order[0]]))
    radius = float(np.linalg.norm(cloud.points - box.centre, axis=1).max())
    ball = Part(every, "sphere", np.eye(3), box.centre, np.full(3, radius), box.thickness, box.width)
    rounds = [fit for fit in fits if fit.form == "cylinder"] + ([ball] if radius < 0.7 * box.thickness else [])
    return min([box, *rounds], key=lambda part: part.misfit(cloud))
