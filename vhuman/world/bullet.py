"""A private, silent connection to PyBullet, and shapes in its terms."""

from __future__ import annotations

import gc
import os
import sys
import threading
import weakref
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..geometry.shape import Shape
from ..geometry.transforms import quaternion
from .convex_decomposition import convex_pieces
from .vessels import mouth_of

_MOST_VERTICES, _MOST_INDICES = 8192, 32768  # in one shape, on macOS, which allows the fewest (SharedMemoryPublic.h)
_SWEEP = 4  # further simulations, after which those that nobody uses are searched for
_alive: weakref.WeakSet[Bullet] = weakref.WeakSet()
_lending = threading.Lock()
_rows: list[list[float]] = []
_vertices: list[list[float]] = []
_indices: list[int] = []


@cache
def _pybullet() -> Any:
    """Import it without the line that it prints, from C, to standard error."""
    sys.stderr.flush()
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(null, 2)
        import pybullet
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
    return pybullet


def pose_of(transform: np.ndarray) -> tuple[list[float], list[float]]:
    return transform[:3, 3].tolist(), quaternion(transform).tolist()


def mesh_pieces(vertices: np.ndarray, faces: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Vertices and flat indices, each within what PyBullet takes as one shape on any system."""
    used, indices = np.unique(faces, return_inverse=True)
    if len(used) < _MOST_VERTICES and faces.size < _MOST_INDICES:
        return [(vertices[used], indices.ravel())]
    middles = vertices[faces].mean(1)
    halves = np.array_split(faces[np.argsort(middles[:, np.ptp(middles, axis=0).argmax()], kind="stable")], 2)
    return [piece for half in halves for piece in mesh_pieces(vertices, half)]


class Bullet:
    """PyBullet's functions, bound to one simulation."""

    def __init__(self) -> None:
        _alive.add(self)
        if len(_alive) % _SWEEP == 0:
            gc.collect()  # a dropped scene is a cycle, and Python does not count the 40 MB that its simulation holds
        self._module = _pybullet()
        self._client = self._module.connect(self._module.DIRECT)
        weakref.finalize(self, self._module.disconnect, physicsClientId=self._client)
        self._exact: dict[Shape, list[int]] = {}
        self._hulls: dict[Shape, int] = {}
        self._staves: dict[Shape, int] = {}
        self._balls: dict[float, int] = {}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(getattr(self._module, name), physicsClientId=self._client)

    def ball(self, radius: float) -> int:
        if radius not in self._balls:
            self._balls[radius] = self.createCollisionShape(self._module.GEOM_SPHERE, radius=radius)
        return self._balls[radius]

    def plane(self) -> int:
        return int(self.createCollisionShape(self._module.GEOM_PLANE, planeNormal=(0, 1, 0)))

    def pieces(self, obj_file: Path) -> int:
        """The convex hulls of a file's groups, as one shape that can move."""
        return int(self.createCollisionShape(self._module.GEOM_MESH, fileName=str(obj_file)))

    def exact(self, shape: Shape) -> list[int]:
        """The shape's own surface, concave or not, in pieces. Bullet cannot simulate these; things hit them."""
        if shape not in self._exact:
            if shape.form in ("box", "sphere"):
                self._exact[shape] = [self.hull(shape)]
            else:
                self._exact[shape] = [self._mesh(*piece) for piece in mesh_pieces(*shape.mesh)]
        return self._exact[shape]

    def moving(self, shape: Shape) -> int:
        """What stands in for a shape while it falls or rolls: its hull, or convex pieces if it is a vessel."""
        if not mouth_of(shape).depth:
            return self.hull(shape)
        if shape not in self._staves:
            lines, count = [], 1
            for k, (vertices, faces) in enumerate(convex_pieces(shape)):
                lines += [f"o {k}", *(f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in vertices - shape.centre)]
                lines += [f"f {a} {b} {c}" for a, b, c in faces + count]
                count += len(vertices)
            with TemporaryDirectory() as folder:  # only from a file does PyBullet take more than 16 pieces
                (file := Path(folder) / "pieces.obj").write_text("\n".join(lines) + "\n", encoding="ascii")
                self._staves[shape] = self.pieces(file)
        return self._staves[shape]

    def hull(self, shape: Shape) -> int:
        """A convex stand-in. Its origin is the shape's centre of mass."""
        if shape not in self._hulls:
            half = shape.bounds[1]
            if shape.form == "box":
                self._hulls[shape] = self.createCollisionShape(self._module.GEOM_BOX, halfExtents=half.tolist())
            elif shape.form == "sphere":
                self._hulls[shape] = self.ball(float(half[1]))
            else:
                self._hulls[shape] = self._mesh(shape.extremes - shape.centre)
        return self._hulls[shape]

    def _mesh(self, vertices: np.ndarray, indices: np.ndarray | None = None) -> int:
        """PyBullet never lets go of the lists that it is given, so it gets the same ones each time."""
        with _lending:
            _rows.extend([] for _ in range(len(vertices) - len(_rows)))
            for row, vertex in zip(_rows, vertices.tolist(), strict=False):
                row[:] = vertex
            _vertices[:], _indices[:] = _rows[: len(vertices)], [] if indices is None else indices.tolist()
            faces = {"indices": _indices} if _indices else {}
            return int(self.createCollisionShape(self._module.GEOM_MESH, vertices=_vertices, **faces))
