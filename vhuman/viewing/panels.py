"""The lines of the panels that tell what goes on inside the characters. Nothing here needs a display."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np

from ..animation.program import Priority
from ..formats.recording import CharacterTrack
from ..rendering.studio import ACCENT, FAINT, INK
from ..scene.debug_view import Insight

Color = tuple[int, int, int]
Line = tuple[int, str, Color]  # an indent, text and its color

RANK_COLORS: dict[Priority, Color] = {
    Priority.ACTION: (255, 90, 70),
    Priority.AIDING: (255, 190, 40),
    Priority.KEPT: (225, 120, 255),
    Priority.LOOKING: (80, 230, 110),
    Priority.CLIP: (60, 225, 225),
    Priority.IDLE: (120, 165, 255),
    Priority.STANCE: (205, 205, 190),
}
_STATES = {"done": ("+", FAINT), "running": (">", ACCENT), "waiting": ("-", INK)}
_WIDEST = 48  # characters


def insight_lines(insights: Sequence[Insight], topic: str, most: int) -> tuple[Line, ...]:
    """`topic` is "plan" or "owners". The characters share the room, of `most` lines."""
    lines: list[Line] = []
    for k, insight in enumerate(insights):
        own: list[Line] = [(0, insight.character + ("" if insight.plan or topic != "plan" else ": no task"), INK)]
        for depth, label, state in insight.plan if topic == "plan" else ():
            own.append((1 + min(depth, 12), f"{_STATES[state][0]} {_short(label)}", _STATES[state][1]))
        for owner in insight.owners if topic == "owners" else ():
            own.append((1, f"{owner.program} ({owner.priority.name.lower()})", RANK_COLORS[owner.priority]))
            own += [(2, _short(owner.bones), FAINT)] * (owner.priority > Priority.IDLE)
        room = max(2, (most - len(lines)) // (len(insights) - k))
        lines += own if len(own) <= room else [*own[: room - 1], (1, f"and {len(own) - room + 1} more lines", FAINT)]
    return tuple(lines[: max(most, 0)])


def notice_lines(notice: str, width: int) -> tuple[Line, ...]:
    color = RANK_COLORS[Priority.ACTION] if notice.startswith("error") else INK
    return tuple((0, line, color) for line in textwrap.wrap(notice, max(width, 20), max_lines=5))


def ranks_of(track: CharacterTrack, insights: Sequence[Insight]) -> np.ndarray:
    """For each joint, the priority of its owner, or -1."""
    ranks = np.full(len(track.figure.skeleton), -1)
    for insight in insights:
        for owner in insight.owners if insight.character == track.name else ():
            ranks[[joint for joint in owner.joints if joint < len(ranks)]] = owner.priority
    return ranks


def _short(text: str) -> str:
    return text if len(text) <= _WIDEST else text[: _WIDEST - 3] + "..."
