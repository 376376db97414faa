"""From events to episodes, in each of which one hand takes one object and perhaps puts it somewhere.

What an event leaves out is filled in with the last value that was received (Weber et al. 2006, section 4.2). What is
still missing then is left to the grasp database and the search.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from vhuman.grasping.database import GraspDatabase, GraspType
from vhuman.support.errors import InputError, log
from vhuman.support.xml import key

from ..events import Event, EventSequence, Placement
from .features import type_of

UNNAMED = "object"  # what a hand holds, if no event has named it
_LEAD = 0.5  # seconds of movement before an event that does not say when that began
_IN_PLACE = 0.02  # metres within which an object counts as put back
_LIFTED = 0.08  # metres that a wrist must have carried it for that to be shown


@dataclass(eq=False)
class Episode:
    object: str
    side: str | None
    type: GraspType | None
    port: str | None
    grasp: Event
    release: Event | None = None
    placement: Placement | None = None  # None if it is let go where it is

    @property
    def reach(self) -> tuple[float, float]:
        """When it starts and ends."""
        return _span(self.grasp)

    @property
    def carry(self) -> tuple[float, float]:
        if self.release is None:
            return np.inf, np.inf
        return max(_span(self.release)[0], self.grasp.time), self.release.time

    @property
    def names(self) -> list[str]:
        """The objects that it has to do with."""
        placement = self.placement or Placement()
        return [name for name in (self.object, placement.onto, placement.beside) if name and name != "floor"]


def episodes_of(demonstration: EventSequence, grasps: GraspDatabase, leave_open: bool = False) -> list[Episode]:
    """With `leave_open`, the hand, type and port of a grasp that lacks them are left open, for a style to predict."""
    episodes: list[Episode] = []
    holding: dict[str | None, Episode] = {}  # by side; both hands may be on one object
    name, side, onto = UNNAMED, None, None
    for event in demonstration.events:
        if event.type == "release":
            side = _releasing(event, holding, side)
            episode = holding.pop(side)
            episode.release, name = event, episode.object
            episode.placement = _placement(episode, event, onto)
            onto = (event.placement or Placement()).onto or onto
            continue
        name, side = event.object or name, event.side or (None if leave_open else side)
        if (before := holding.pop(side, None)) is not None:  # the paper's files have no releases
            before.release = Event(max(_span(event)[0], before.grasp.time), "release", side, where=event.where)
        if (shared := next((other for other in holding.values() if other.object == name), None)) is not None:
            log.warning(f"{event.where}: both hands hold {name}. The one that took it first will do it all.")
            holding[side] = shared
            continue
        kind, port = type_of(event, grasps), event.port
        if not leave_open and episodes:
            kind = kind or episodes[-1].type
            port = port or next((other.port for other in reversed(episodes) if other.object == name), None)
        holding[side] = Episode(name, side, kind, port, event)
        episodes.append(holding[side])
    for episode in holding.values():
        episode.release = episode.placement = None
    return episodes


def _span(event: Event) -> tuple[float, float]:
    start = None if event.manner is None else event.manner.start
    return event.time - _LEAD if start is None else start, event.time


def _releasing(event: Event, holding: dict[str | None, Episode], last: str | None) -> str | None:
    sides = [
        side
        for side, episode in holding.items()
        if (event.side is None or side in (event.side, None)) and event.object in (None, episode.object)
    ]
    if not sides:
        hand = {"l": "the left hand", "r": "the right hand", None: "a hand"}[event.side]
        raise InputError(
            f"{hand} lets go of {event.object or 'something'}, which it does not hold at {event.time:g} s. "
            "Add a grasp before this release, or remove it.",
            event.where,
        )
    return last if last in sides else sides[0]


def _placement(episode: Episode, release: Event, last_onto: str | None) -> Placement | None:
    """One with no names puts the object back."""
    placement, before, after = release.placement, episode.grasp.state, release.state
    if before and after and np.linalg.norm(after.transform[:3, 3] - before.transform[:3, 3]) < _IN_PLACE:
        lifted = not before.fixed and release.manner is not None and (release.manner.length or 0) > _LIFTED
        return Placement(turn=(placement or Placement()).turn) if lifted else None
    if placement is None:
        return None if last_onto in (None, episode.object) else Placement(last_onto)
    if episode.object in (placement.onto, placement.beside):
        raise InputError(f"{episode.object} cannot go onto or beside itself. Name another object.", release.where)
    return replace(placement, onto="floor") if key(placement.onto or "") == "floor" else placement
