"""X3D's HAnimMotion node: a table of frames, laid out as in BVH."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

import numpy as np

from ...support.errors import unknown
from .channels import CHANNELS, joint_motion
from .x3d_fields import Document, Element


def motion_keys(x3d: Document, motion: Element) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
    """A joint's name, the field that moves, times and values. Rotations are quaternions."""
    names, groups = _words(motion, "joints"), _channels(x3d, motion)
    if len(names) != len(groups):
        raise x3d.error(motion, f"names {len(names)} joints, but has channels for {len(groups)}. Give each its own.")
    if not (width := sum(map(len, groups))) or not len(table := x3d.numbers(motion, "values", width)):
        return
    step = x3d.vector(motion, "frameDuration", 0.1)[0]
    if step <= 0:
        raise x3d.error(motion, f"has a frameDuration of {step:g}. Give the seconds from one frame to the next.")
    first, last = (int(x3d.vector(motion, field, 0)[0]) for field in ("startFrame", "endFrame"))
    table = table[np.clip(first, 0, len(table) - 1) : last + 1 if last > max(first, 0) else None]
    switches = [word.lower() != "false" for word in _words(motion, "channelsEnabled")]
    if len(switches) <= len(groups):  # players take a list as short as this to be of joints
        switches = [on for on, group in zip(switches, groups, strict=False) for _ in group]
    off = {column for column, on in enumerate(switches) if not on}
    for name, group in zip(names, groups, strict=True):
        for path, values in joint_motion([c for c in group if c[1] not in off], table, np.zeros(3)).items():
            yield name, path, step * np.arange(len(table)), values


def _channels(x3d: Document, motion: Element) -> list[list[tuple[str, int]]]:
    """Each joint's channels, with their columns. In the file, their number comes before them."""
    groups: list[list[tuple[str, int]]] = []
    columns = count()
    for word in _words(motion, "channels"):
        if word.isdigit():
            groups.append([])
        elif word.lower() not in CHANNELS:
            raise x3d.error(motion, f"has an {unknown('channel', word[:40], CHANNELS.values())}")
        elif not groups:
            raise x3d.error(motion, "has channels with no count before them. Write as in '3 Zrotation ...'.")
        else:
            groups[-1].append((word.lower(), next(columns)))
    return groups


def _words(motion: Element, field: str) -> list[str]:
    return re.findall(r'[^\s,"]+', motion.get(field, ""))
