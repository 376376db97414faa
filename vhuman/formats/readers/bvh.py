"""Reading BVH: a skeleton with no mesh, and one clip. Lengths stay in the file's own unit, which it does not state.

A position channel replaces that part of its joint's offset, as in Blender.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...support.errors import InputError, log, unknown
from ...support.text import decode
from ..asset import Asset
from .channels import CHANNELS, joint_motion
from .gltf import finished
from .gltf_assembly import Building, Channel
from .sources import MOST_NODES, read_bytes

_LARGEST = 1e9


@dataclass
class _Joint:
    name: str
    parent: int | None
    offset: np.ndarray = field(default_factory=lambda: np.zeros(3))
    channels: list[tuple[str, int]] = field(default_factory=list)  # each one's name and column


@dataclass(frozen=True, eq=False)
class Channels:
    """A file as it is written, for changing its numbers and nothing else. Joints are numbered as its asset's nodes."""

    hierarchy: str
    joints: list[_Joint]
    step: float  # seconds
    table: np.ndarray  # a row for each frame

    def columns(self, joint: int, kind: str) -> dict[str, int]:
        """Its `position` or `rotation` columns by their axes, in the file's order."""
        return {name[0].upper(): column for name, column in self.joints[joint].channels if name.endswith(kind)}


def read_channels(path: Path) -> Channels:
    return _channels(read_bytes(path), path)


def _channels(data: bytes, path: Path) -> Channels:
    words = _Words(decode(data), path)
    joints = _hierarchy(words)
    hierarchy = "\n".join(words.lines[: words.line]).rpartition("}")[0] + "}"
    return Channels(hierarchy, joints, *_motion(words, sum(len(joint.channels) for joint in joints)))


def read(data: bytes, path: Path) -> Asset:
    found = _channels(data, path)
    joints, table, times = found.joints, found.table, np.arange(len(found.table)) * found.step
    gltf = Building(path)
    for joint in joints:
        gltf.node({"name": joint.name, "translation": joint.offset.tolist()}, joint.parent)
    if table.size:
        gltf.clip(path.stem, [item for node, joint in enumerate(joints) for item in _keys(node, joint, times, table)])
    return finished(gltf, path)


class _Words:
    """The file word by word, and the line that it has got to."""

    def __init__(self, text: str, path: Path) -> None:
        self.lines, self.path, self.line = text.replace("−", "-").split("\n"), path, 0
        self.waiting: list[str] = []  # the rest of that line

    def error(self, message: str) -> InputError:
        return InputError(message, f"{self.path}:{self.line}")

    def next(self, wanted: str) -> str:
        while not self.waiting:
            if self.line == len(self.lines):
                raise self.error(f"ends where {wanted} should be. It may be cut short; export it again.")
            self.waiting = re.findall(r"[{}]|[^\s{}]+", self.lines[self.line])
            self.line += 1
        return self.waiting.pop(0)

    def expect(self, wanted: str) -> None:
        if (word := self.next(wanted)).upper() != wanted.upper():
            raise self.error(f"expected {wanted}, but found {word[:40]!r}. Correct it, or export it as BVH again.")

    def name(self) -> str:
        """A name, which may have spaces in it, and the brace after it."""
        words = []
        while (word := self.next("{")) != "{":
            if word in ("OFFSET", "}"):
                raise self.error(f"expected {{ before {word}. Add it.")
            words.append(word)
        return " ".join(words)

    def number(self, word: str | None = None) -> float:
        word = word or self.next("a number")
        try:
            if abs(number := float(word)) < _LARGEST:
                return number
        except ValueError:
            if re.fullmatch(r"[-+]?\d+,\d+", word):
                raise self.error(f"{word!r} has a decimal comma. Write a point: {word.replace(',', '.')}.") from None
        raise self.error(f"expected a finite number, but found {word[:40]!r}. Correct it, or export it again.")


def _hierarchy(words: _Words) -> list[_Joint]:
    words.expect("HIERARCHY")
    joints: list[_Joint] = []
    within: list[int] = []
    columns = 0
    while True:
        allowed = ("OFFSET", "CHANNELS", "JOINT", "END", "}") if within else ("ROOT", "MOTION")[: 1 + bool(joints)]
        word = words.next("}" if within else allowed[-1])
        if (keyword := word.upper()) not in allowed:
            raise words.error(f"expected {' or '.join(allowed)}, but found {word[:40]!r}. Check the braces above it.")
        if keyword == "MOTION":
            return joints
        if keyword == "}":
            within.pop()
        elif keyword == "OFFSET":
            joints[within[-1]].offset = np.array([words.number() for _ in range(3)])
        elif keyword == "CHANNELS":
            for _ in range(int(words.number())):
                if (channel := words.next("a channel")).lower() not in CHANNELS:
                    raise words.error(unknown("channel", channel[:40], CHANNELS.values()))
                joints[within[-1]].channels.append((channel.lower(), columns))
                columns += 1
        elif len(joints) == MOST_NODES:
            raise words.error(f"has more than the limit of {MOST_NODES} joints. Export one character.")
        else:
            name, parent = words.name(), within[-1] if within else None
            joints.append(_Joint(f"{joints[within[-1]].name}_End" if keyword == "END" else name, parent))
            within.append(len(joints) - 1)


def _motion(words: _Words, columns: int) -> tuple[float, np.ndarray]:
    words.lines[words.line :] = [line.replace(":", " ") for line in words.lines[words.line :]]
    words.waiting = " ".join(words.waiting).replace(":", " ").split()
    words.expect("Frames")
    stated = int(words.number())
    words.expect("Frame")
    words.expect("Time")
    if (step := words.number()) <= 0 and stated > 1:
        raise words.error(f"the frame time is {step:g}. Give the seconds from one frame to the next, as in 0.033333.")
    rows = []
    for line in words.lines[words.line :]:
        words.line += 1
        if cells := line.split():
            if len(cells) != columns:
                fix = "It may be cut short; each frame needs one line."
                raise words.error(f"has {len(cells)} numbers, but the skeleton has {columns} channels. {fix}")
            try:
                row = np.array(cells, float)
            except ValueError:
                row = np.array([np.nan])
            rows.append(row if np.abs(row).max() < _LARGEST else np.array([words.number(cell) for cell in cells]))
    if len(rows) != stated:
        log.warning(
            "%s: says that it has %d frames, but has %d. All that it has are read.", words.path, stated, len(rows)
        )
    return step, np.array(rows)


def _keys(node: int, joint: _Joint, times: np.ndarray, table: np.ndarray) -> Iterator[Channel]:
    for path, values in joint_motion(joint.channels, table, joint.offset).items():
        if path == "rotation" or (values != joint.offset).any():
            yield node, path, times, values
