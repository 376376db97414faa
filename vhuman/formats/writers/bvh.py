"""One character's motion as BVH, in metres with Y up."""

from __future__ import annotations

import re
import warnings
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from ...body.figure import Figure
from ...geometry.transforms import Y, transform_points
from ..recording import Recording
from .t_pose import soloist, t_posed

_ORDERS = ("ZXY", "ZYX", "XZY", "YXZ", "YZX", "XYZ")  # the customary one first
_CLEAR = np.sin(np.radians(70))  # a middle angle within this is far enough from gimbal lock
_STUB = 0.02  # metres, for an end bone that moves no skin


def write_bvh(recording: Recording, file: BinaryIO) -> None:
    """The root's offset is zero, so that players which add its position to it agree with those that replace it."""
    track = soloist(recording, "BVH")
    skeleton, motion = track.figure.skeleton, t_posed(track)
    names, lines, columns = _names(skeleton.names), ["HIERARCHY"], []

    def describe(joint: int, indent: str) -> None:
        parent = int(skeleton.parents[joint])
        order, angles = euler_curves(motion.local_turns(joint, parent))
        channels = [f"{axis}position" for axis in "XYZ" if parent < 0] + [f"{axis}rotation" for axis in order]
        columns.extend([motion.positions[:, joint]] * (parent < 0) + [np.degrees(angles)])
        lines.extend([f"{indent}{'ROOT' if parent < 0 else 'JOINT'} {names[joint]}", f"{indent}{{"])
        lines.append(f"{indent}\tOFFSET {_numbers(motion.offset(joint, parent) * (parent >= 0))}")
        lines.append(f"{indent}\tCHANNELS {len(channels)} {' '.join(channels)}")
        for child in np.flatnonzero(skeleton.parents == joint):
            describe(int(child), indent + "\t")
        if joint not in skeleton.parents:
            tip = motion.rest[joint, :3, :3] @ _tip(track.figure, joint)
            lines.extend(f"{indent}\t{line}" for line in ("End Site", "{", f"\tOFFSET {_numbers(tip)}", "}"))
        lines.append(f"{indent}}}")

    for root in np.flatnonzero(skeleton.parents < 0):
        describe(int(root), "")
    lines += ["MOTION", f"Frames: {recording.frame_count}", f"Frame Time: {1 / recording.fps:.8f}"]
    file.write("\n".join([*lines, *map(_numbers, np.hstack(columns)), ""]).encode())


def euler_curves(turns: np.ndarray) -> tuple[str, np.ndarray]:
    """An order of axes, outermost first, that stays clear of gimbal lock, and (F, 3) radians that never jump."""

    def locking(order: str) -> float:
        return max(float(np.abs(turns[:, "XYZ".index(order[0]), "XYZ".index(order[2])]).max()), _CLEAR)

    order = min(_ORDERS, key=locking)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # at gimbal lock, the rotation is still right
        angles = Rotation.from_matrix(turns).as_euler(order)  # type: ignore[call-overload]
    # (a, b, c) and (a + π, π − b, c + π) are the same turn. Passing through gimbal lock swaps them.
    twins = np.pi + angles * [1, -1, 1]
    swapped = np.cos(twins[1:] - angles[:-1]).sum(1) > np.cos(angles[1:] - angles[:-1]).sum(1)
    return order, np.unwrap(np.where(np.cumsum(np.append(False, swapped))[:, None] % 2, twins, angles), axis=0)


def _tip(figure: Figure, joint: int) -> np.ndarray:
    """Where an end bone ends, in its own frame: as far past the middle of its skin as it starts before it."""
    points = [skin.surface.vertices[(skin.weights * (skin.joints == joint)).sum(1) > 0.5] for skin in figure.skins]
    own = transform_points(figure.bind[joint], np.vstack([np.zeros((0, 3)), *points]))
    tip = own.min(0) + own.max(0) if len(own) else np.zeros(3)
    return np.asarray(tip if np.linalg.norm(tip) > 1e-3 else _STUB * Y)


def _names(given: tuple[str, ...]) -> list[str]:
    """Players split a line at spaces and braces, and need each name once."""
    names: list[str] = []
    for name in given:
        name = re.sub(r"[^\w.:-]", "_", name) or "joint"
        while name in names:
            name += "_"
        names.append(name)
    return names


def _numbers(values: np.ndarray) -> str:
    return " ".join(f"{value:.6f}" for value in (values.round(6) + 0.0).tolist())
