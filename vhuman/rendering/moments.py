"""Which moments of a recording tell its story, and what to call them."""

from __future__ import annotations

import unicodedata

import numpy as np

from ..formats.recording import Mark, Recording
from .frame_contents import WorkingHand, frame_at


def lettering(text: str) -> str:
    """One short line that Pillow's built-in font can draw. It has little beyond ASCII, so accents are dropped."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(plain.split())[:80]


def describe(mark: Mark) -> str:
    return f"{mark.kind} {mark.object}"


def happening(recording: Recording, frame: int, within: float) -> str:
    """The marks that are at most `within` seconds from a frame."""
    near = [mark for mark in recording.marks if abs(frame_at(recording, mark.time) - frame) <= within * recording.fps]
    return ", ".join(dict.fromkeys(describe(mark) for mark in near))


def moments(recording: Recording, hands: list[WorkingHand], count: int) -> list[tuple[int, str]]:
    """Up to `count` (frame, label), in order: the marks and the end, then what leads to them, then even filling."""
    last = recording.frame_count - 1
    marks = sorted(recording.marks, key=lambda mark: mark.time)
    grasps, others = [m for m in marks if m.kind == "grasp"], [m for m in marks if m.kind != "grasp"]
    wishes = [
        (frame, happening(recording, frame, 0.1)) for frame in (frame_at(recording, m.time) for m in grasps + others)
    ]
    wishes.insert(min(len(wishes), count - 1), (last, "end" if last else ""))
    wishes += [(hand.climax, "farthest reach") for hand in hands if not hand.marks]
    wishes += [(_approach(recording, hand), "reach") for hand in hands if hand.marks]
    for grasp in grasps:
        until = next((m.time for m in others if m.time > grasp.time and m.object == grasp.object), None)
        if until is not None:
            wishes.append((frame_at(recording, (grasp.time + until) / 2), "carry"))
    wishes.append((0, "start"))
    chosen: dict[int, str] = {}
    for frame, label in wishes:
        if len(chosen) < count and all(abs(frame - other) > 0.1 * recording.fps for other in chosen):
            chosen[frame] = label
    while len(chosen) < min(count, recording.frame_count):
        gaps = np.abs(np.arange(last + 1)[:, None] - list(chosen)).min(1)
        chosen[int(gaps.argmax())] = ""
    return sorted(chosen.items())


def _approach(recording: Recording, hand: WorkingHand) -> int:
    """The last frame before the first mark in which the hand is still a third of its length away."""
    points = hand.points[: frame_at(recording, hand.marks[0].time) + 1]
    length = np.linalg.norm(points[-1] - points[-1, 0], axis=1).max()
    return int(np.flatnonzero(np.linalg.norm(points[:, 0] - points[-1, 0], axis=1) > length / 3).max(initial=0))
