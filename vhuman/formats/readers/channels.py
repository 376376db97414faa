"""Channels of motion capture, such as `Zrotation`, as BVH and X3D's HAnimMotion have them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...geometry.transforms import quaternion, rotation

CHANNELS = {f"{axis}{kind}".lower(): f"{axis}{kind}" for kind in ("position", "rotation") for axis in "XYZ"}


def joint_motion(channels: Iterable[tuple[str, int]], table: np.ndarray, rest: np.ndarray) -> dict[str, np.ndarray]:
    """A joint's `rotation` and `translation` in each row of the table, from each channel's name and column.

    Angles are degrees, the outermost first. A position replaces that part of `rest`. What has no channel is left out.
    """
    turns, found = np.eye(3), dict[str, np.ndarray]()
    for name, column in channels:
        axis = "xyz".index(name[0])
        if name.endswith("position"):
            found.setdefault("translation", np.tile(rest, (len(table), 1)))[:, axis] = table[:, column]
        else:
            turns = turns @ rotation(np.radians(table[:, column, None]) * np.eye(3)[axis])
    return found if turns.ndim == 2 else {"rotation": quaternion(turns)} | found
