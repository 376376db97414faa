"""Which movements follow one another, and which two hands make at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vhuman.geometry.transforms import inverse, transform_points
from vhuman.world.footprints import Footprint, view_from
from vhuman.world.objects import Thing

from ..events import Action, Placement
from ..events.actions import WHOLE
from .episodes import Episode

_OVERLAP = 0.1  # seconds; movements that share less than this follow one another
_ELBOW_ROOM = 0.16  # metres, from side to side, between the places where two hands work at once
_ACROSS = 0.12  # metres past the body's middle, beyond which a hand is not bound to an object


@dataclass(frozen=True, eq=False)
class Movement:
    """An episode's reach and grasp, one of its actions, or its carry and release."""

    episode: Episode
    grasps: bool
    action: Action | None = None

    @property
    def span(self) -> tuple[float, float]:
        if self.action is not None:
            return self.action.start, self.action.end
        return self.episode.reach if self.grasps else self.episode.carry

    def depends_on(self, other: Movement) -> bool:
        own, others = self.episode, other.episode
        return others.object in own.names or own.object in others.names


def bouts_of(episodes: list[Episode], has_room: Callable[[list[Episode]], bool] | None = None) -> list[list[Episode]]:
    """Episodes in which the hands overlap form one bout, unless there is no room for that; any other is its own."""
    bouts: list[list[Episode]] = []
    for episode in episodes:
        start = episode.reach[0] + _OVERLAP
        while len(bouts) > 1 and _is_busy(bouts[-2], episode, start):
            bouts[-2:] = [bouts[-2] + bouts[-1]]
        if bouts and _is_busy(bouts[-1], episode, start):
            bouts[-1].append(episode)
        else:
            bouts.append([episode])
    kept = []
    for bout in bouts:
        is_free = all(e.side and not (e.with_both or e.does(WHOLE)) for e in bout)
        aids = any(a.target == other.object for e in bout for a in e.actions for other in bout)
        together = len(bout) == 1 or (is_free and (aids or has_room is None or has_room(bout)))
        kept += [bout] if together else [[episode] for episode in sorted(bout, key=lambda episode: episode.carry[1])]
    return kept


def phases_of(bout: list[Episode]) -> list[list[Movement]]:
    """The moves in the order in which they ended. Two that overlapped, and do not bear on each other, share a phase."""
    moves = [Movement(episode, grasps) for episode in bout for grasps in (True, False) if grasps or episode.release]
    moves[:0] = [Movement(episode, False, action) for episode in bout for action in episode.actions]
    phases: list[list[Movement]] = []
    for move in sorted(moves, key=lambda move: move.span[1]):
        last = phases[-1][0] if phases and len(phases[-1]) == 1 and not (move.action or phases[-1][0].action) else None
        beside = last is not None and last.episode.side != move.episode.side and move.span[0] + _OVERLAP < last.span[1]
        if last is not None and beside and ((move.grasps and last.grasps) or not move.depends_on(last)):
            phases[-1].append(move)
        else:
            phases.append([move])
    return phases


def room_in(
    things: Mapping[str, Thing], stance: np.ndarray, episodes: list[Episode]
) -> Callable[[list[Episode]], bool]:
    """A test of whether, among these things, each hand of a bout can keep to its own side of the other."""
    view, left = view_from(stance), dict[Episode, list[float]]()
    places = {name: float(transform_points(inverse(stance), thing.centre)[0]) for name, thing in things.items()}
    for episode in sorted(episodes, key=lambda episode: episode.carry[1]):
        start, placement = places[episode.object], episode.placement or Placement()
        if placement.beside is not None and placement.beside in things:
            away = 0.0 if placement.direction is None else placement.direction[0]
            apart = things[placement.beside].shape.radius + things[episode.object].shape.radius + (placement.gap or 0)
            places[episode.object] = places[placement.beside] + away * apart
        elif placement.onto is not None and placement.onto in things:
            spans = Footprint.of(things[placement.onto]).spans(view)
            aside = 0.0 if placement.offset is None else placement.offset @ spans @ view[0]
            places[episode.object] = places[placement.onto] + float(aside)
        left[episode] = [start, places[episode.object]]

    def has_room(bout: list[Episode]) -> bool:
        outward = {e: np.array(left[e]) * (1 if e.side == "l" else -1) for e in bout}
        if any(outward[episode][0] < -_ACROSS or outward[episode][1] < -2 * _ACROSS for episode in bout):
            return False
        pairs = [(a, b) for a, b in combinations(bout, 2) if a.side != b.side and b.reach[0] < a.carry[1]]
        return all(outward[a].min() + outward[b].min() > _ELBOW_ROOM for a, b in pairs)

    return has_room


def _is_busy(bout: list[Episode], episode: Episode, start: float) -> bool:
    return any(other.side != episode.side and start < other.carry[1] for other in bout)
