"""Several demonstrations of one task: what all of them have is kept, and what varied is left open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vhuman.geometry.transforms import unit
from vhuman.support.errors import InputError, log
from vhuman.support.xml import Value

from ..events import Action, Placement
from ..events.writer import spelled
from .episodes import Episode

_SAME_SPOT = 0.2  # of a support's half size
_SAME_WAY = np.cos(np.radians(25))  # the length of the mean of unit vectors
_MEASURES = ("times", "tempo", "tilt", "duration", "width", "angle", "to")


def generalised(takes: Sequence[list[Episode]]) -> list[Episode]:
    """The first take's episodes, with their order, and with what the others bear out."""
    shown = Counter(episode.object for episode in takes[0])
    for take in takes[1:]:
        if (own := Counter(episode.object for episode in take)) != shown:
            name = next(iter((own - shown) or (shown - own)))
            counts = f"it takes {name} {own[name]} times, and the first {shown[name]}"
            raise InputError(f"is not the same task: {counts}. Give demonstrations of one task.", take[0].grasp.where)
    left, merged = [list(take) for take in takes], []
    for first in takes[0] if len(takes) > 1 else ():
        alike = [take.pop([episode.object for episode in take].index(first.object)) for take in left]
        placements = [episode.placement for episode in alike if episode.placement is not None]
        placement = _placement(placements, first) if first.placement is not None else None
        merged.append(replace(first, placement=placement, actions=_actions(alike)))
    return merged or takes[0]


def _placement(placements: list[Placement], episode: Episode) -> Placement:
    first = placements[0]
    if any(own.onto != first.onto for own in placements):
        log.warning(f"{episode.object} was put on different things. It goes where it was first shown to.")
        return first
    offsets = np.array([own.offset for own in placements if own.offset is not None])
    is_one_spot = len(offsets) == len(placements) and np.abs(offsets - offsets.mean(0)).max() < _SAME_SPOT
    turns = [None if own.turn is None else np.array([np.sin(own.turn), np.cos(own.turn)]) for own in placements]
    kept = Placement(first.onto, offsets.mean(0) if is_one_spot else None)
    if (turn := _one_way(turns)) is not None:
        kept = replace(kept, turn=float(np.arctan2(*turn)))
    if len({(own.orientation, own.into) for own in placements}) == 1:
        kept = replace(kept, orientation=first.orientation, into=first.into)
    if first.beside is None or any(own.beside != first.beside for own in placements):
        return kept
    gaps, direction = (
        [own.gap for own in placements if own.gap is not None],
        _one_way([own.direction for own in placements]),
    )
    return replace(kept, beside=first.beside, direction=direction, gap=float(np.median(gaps)) if gaps else None)


def _one_way(ways: list[np.ndarray | None]) -> np.ndarray | None:
    mean = np.sum([way for way in ways if way is not None], 0) / len(ways)
    return unit(mean) if np.linalg.norm(mean) > _SAME_WAY else None


def _actions(alike: list[Episode]) -> list[Action]:
    left, kept = [list(episode.actions) for episode in alike], []
    for action in alike[0].actions:
        same = [next((a for a in own if (a.type, a.target) == (action.type, action.target)), None) for own in left]
        if len(found := [other for other in same if other is not None]) < len(left):
            continue
        for own, other in zip(left, found, strict=True):
            own.remove(other)
        facts = dict(action.facts)
        for name in (name for name in _MEASURES if all(name in other.facts for other in found)):
            median = np.median([Value(name, other.facts[name], other.where).number() for other in found])
            facts[name] = spelled(median, 0 if name == "times" else 2)
        kept.append(replace(action, facts=facts))
    for action in (action for own in left for action in own):
        log.warning(f"{action.where}: the {action.type} is not in every demonstration, so it is left out.")
    return kept
