"""A clip's handles, and where each kind of edit puts them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.transforms import Y
from ...support.errors import InputError
from .motion import Motion

JUMP_HEIGHT, JUMP_DISTANCE, STRIDE = EDITS = ("jump-height", "jump-distance", "stride")
FACTORS = (0.1, 10.0)
_SHORTEST_JUMP, _SHORTEST_WALK = 0.15, 0.5  # legs


@dataclass(frozen=True, eq=False)
class Handles:
    """Points on the path of the pelvis, in order."""

    kinds: np.ndarray  # start, step, take-off, apex, landing or end
    frames: np.ndarray
    places: np.ndarray  # (n, 3) in the motion's space

    @property
    def aloft(self) -> np.ndarray:
        """Which segments are flown."""
        return np.isin(self.kinds[:-1], ("take-off", "apex"))

    def extent(self, edit: str, places: np.ndarray) -> float:
        """What an edit scales, for handles at those places: the largest jump's rise or length, or the way walked."""
        if edit == STRIDE:
            return float(np.linalg.norm(np.diff(places[:, ::2], axis=0), axis=1)[~self.aloft].sum())
        starts = np.flatnonzero(self.kinds == "take-off")
        if edit == JUMP_HEIGHT:
            return float((places[starts + 1, 1] - places[starts, 1]).max(initial=0))
        return float(np.linalg.norm((places[starts + 2] - places[starts])[:, ::2], axis=1).max(initial=0))

    def scaled(self, edit: str, factor: float) -> np.ndarray:
        """The places for a factor; at 1 they are the clip's own."""
        segments, apexes = np.diff(self.places, axis=0), np.flatnonzero(self.kinds == "apex")
        if edit == JUMP_HEIGHT:
            places = self.places.copy()
            places[apexes, 1] += (factor - 1) * segments[apexes - 1, 1]
            return places
        segments[self.aloft == (edit == JUMP_DISTANCE)] *= factor * (1 - Y) + Y
        return np.asarray(self.places[0] + np.vstack([np.zeros(3), np.cumsum(segments, axis=0)]))


def find_handles(motion: Motion) -> Handles:
    """At the ends, at the lowest point of each step, and at each jump's take-off, apex and landing."""
    found: list[tuple[float, str]] = [(frame, "step") for frame in motion.contacts.steps if frame > 0]
    for jump in motion.contacts.jumps:
        found += [(jump.take_off, "take-off"), (jump.apex, "apex"), (jump.landing, "landing")]
    frames, kinds = map(np.array, zip((0.0, "start"), *sorted(found), (len(motion) - 1.0, "end"), strict=True))
    places = np.column_stack([np.interp(frames, np.arange(len(motion)), axis) for axis in motion.pelvis.T])
    return Handles(kinds, frames, places)


def obstacle(motion: Motion, edit: str) -> str | None:
    """Why the clip cannot take that edit, if it cannot."""
    handles = find_handles(motion)
    extent = handles.extent(edit, handles.places)
    if edit == STRIDE and (len(motion.contacts.steps) < 2 or extent < _SHORTEST_WALK):
        return "has no walk: it does not travel by two steps or more. A clip that walks on the spot needs root motion."
    if edit != STRIDE and not motion.contacts.jumps:
        return "has no jump: its feet never both leave the floor and land again, with a rise of 3.5 cm or more."
    if edit == JUMP_DISTANCE and extent < _SHORTEST_JUMP:
        travel = f"{100 * extent * motion.metres:.0f} cm"
        return f"has no forward jump: it flies only {travel}, which gives no direction to lengthen."
    return None


def possible_edits(motion: Motion) -> list[str]:
    return [edit for edit in EDITS if obstacle(motion, edit) is None]


def check_edit(motion: Motion, edit: str) -> None:
    if reason := obstacle(motion, edit):
        others = " or ".join(other.replace("-", " ") for other in possible_edits(motion))
        raise InputError(
            f"{reason} {f'Edit its {others}, or choose' if others else 'Choose'} another clip.", motion.source
        )


def check_factor(factor: float) -> None:
    if not FACTORS[0] <= factor <= FACTORS[1]:
        raise InputError(
            f"the factor must be from {FACTORS[0]:g} to {FACTORS[1]:g}, but is {factor:.3g}. Edit by less."
        )
