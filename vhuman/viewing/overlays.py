"""Meshes that explain a scene: bones, sensors and ports. Each is built once, and then moved like a skin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.figure import Skin
from ..body.sensors import Sensors
from ..body.skeleton import Skeleton
from ..geometry.surface import Material, Surface, vertex_normals
from ..geometry.transforms import X, Y, across, rigid, transform_points, unit
from ..rendering.port_picture import port_wires
from ..world.ports.port import Port

BONE = Material("bone", (0.02, 0.35, 1.0), roughness=1.0)
IDLE = Material("idle sensor", (0.75, 0.78, 0.82), roughness=1.0)
TOUCHING = Material("touching sensor", (0.0, 1.0, 0.05), roughness=1.0)
PORT = Material("port", (1.0, 0.02, 0.65), roughness=1.0)


def rigid_skin(surface: Surface, owners: np.ndarray | int = 0) -> Skin:
    """A skin in which each vertex follows one matrix."""
    joints, weights = np.zeros((len(surface.vertices), 4), np.int64), np.zeros((len(surface.vertices), 4))
    joints[:, 0], weights[:, 0] = owners, 1.0
    return Skin(surface, joints, weights)


def bones(skeleton: Skeleton, color: tuple[int, int, int] | None = None) -> Skin:
    """A tapering rod from each joint to each of its children. It follows the joints' frames."""
    children = np.flatnonzero(skeleton.parents >= 0)
    ends = skeleton.offsets[children]
    radii = np.minimum(0.08 * np.linalg.norm(ends, axis=1), 0.006 * np.ptp(skeleton.positions, axis=0).max())
    material = BONE if color is None else replace(BONE, color=tuple((np.array(color) / 255) ** 3))
    radii = radii if color is None else 1.6 * radii
    return _skin(*_rods(np.zeros_like(ends), ends, radii, 0.3), skeleton.parents[children], material)


def sensor_balls(hands: Sequence[Sensors], material: Material) -> Skin:
    """A sphere for each sensor. It follows `sensor_frames`."""
    radii = np.concatenate([np.zeros(0), *(hand.radii for hand in hands)])
    turn, rise = np.meshgrid(np.linspace(0, 2 * np.pi, 17), np.linspace(-np.pi / 2, np.pi / 2, 11))
    ball = np.stack([np.sin(turn) * np.cos(rise), np.sin(rise), np.cos(turn) * np.cos(rise)], -1).reshape(-1, 3)
    return _skin(radii[:, None, None] * ball, _grid(11, 17), np.arange(len(radii)), material)


def sensor_frames(hands: Sequence[Sensors], joints: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """(S, 4, 4) at the sensors' centres. Those not `shown` shrink to nothing."""
    frames = rigid(None, np.vstack([np.zeros((0, 3)), *(hand.positions(joints) for hand in hands)]))
    frames[~shown, :3, :3] = 0
    return frames


def port_cages(ports: Sequence[Port]) -> Skin:
    """A wire outline of each port. It follows the object."""
    wires = [transform_points(port.frame, port_wires(port) * port.half) for port in ports]
    radii = [np.full(len(w), np.clip(0.015 * p.half.max(), 5e-4, 3e-3)) for w, p in zip(wires, ports, strict=True)]
    lines = np.concatenate([np.zeros((0, 2, 3)), *wires])
    rods = _rods(lines[:, 0], lines[:, 1], np.concatenate([np.zeros(0), *radii]), 1.0)
    return _skin(*rods, np.zeros(len(lines), np.int64), PORT)


def _rods(starts: np.ndarray, ends: np.ndarray, radii: np.ndarray, taper: float) -> tuple[np.ndarray, np.ndarray]:
    along = unit(ends - starts)
    first = across(np.where(np.abs(along[:, :1]) < 0.7, X, Y), along)
    turn = np.linspace(0, 2 * np.pi, 7)[:, None]
    ring = (np.cos(turn) * first[:, None] + np.sin(turn) * np.cross(along, first)[:, None]) * radii[:, None, None]
    return np.hstack([starts[:, None] + ring, ends[:, None] + taper * ring]), _grid(2, 7)


def _grid(rows: int, columns: int) -> np.ndarray:
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray(corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)


def _skin(copies: np.ndarray, faces: np.ndarray, owners: np.ndarray, material: Material) -> Skin:
    """Join (N, V, 3) pieces that have the same faces."""
    count, size = copies.shape[:2]
    vertices, faces = copies.reshape(-1, 3), (faces + size * np.arange(count)[:, None, None]).reshape(-1, 3)
    return rigid_skin(Surface(vertices, faces, vertex_normals(vertices, faces), material), np.repeat(owners, size))
