"""Grasp ports: the places where an object offers itself to a hand."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.shape import Form
from ...geometry.transforms import inverse, rigid, transform_points

KINDS = ("body", "neck", "handle", "loop", "rim", "edge", "face")


@dataclass(frozen=True, eq=False)
class Port:
    name: str
    form: Form  # a cylinder runs along its frame's Y
    frame: np.ndarray  # (4, 4) rigid, at the port's centre, in the object's space
    half: np.ndarray  # (3,) half the size along each axis, in metres
    grasp_type: str | None = None
    kind: str | None = None  # one of KINDS
    reluctance: float = 0.0  # how much better than at other ports a grasp here must be, in units of effort

    def changed(self, linear: np.ndarray) -> Port:
        """Turn and scale it with its object. A cylinder that is stretched keeps its longer radius."""
        axes = linear @ self.frame[:3, :3]
        left, _, right = np.linalg.svd(axes)
        half = self.half * np.linalg.norm(axes, axis=0)
        if self.form == "cylinder":
            half[::2] = half[::2].max()
        return replace(self, frame=rigid(left @ right, linear @ self.frame[:3, 3]), half=half)

    def outside(self, points: np.ndarray) -> np.ndarray:
        """How far points in the object's space are beyond the port: 0 within it."""
        local = np.abs(transform_points(inverse(self.frame), points))
        if self.form == "sphere":
            return np.asarray(np.maximum(np.linalg.norm(local / self.half, axis=-1) - 1, 0) * self.half.mean())
        beyond = local - self.half
        if self.form == "cylinder":
            beyond = np.stack([np.hypot(local[..., 0], local[..., 2]) - self.half[0], beyond[..., 1]], -1)
        return np.asarray(np.linalg.norm(np.maximum(beyond, 0), axis=-1))
