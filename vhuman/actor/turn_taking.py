"""Taking turns: a character waits for those who are at work in its way, and never for one who is waiting too."""

from __future__ import annotations

import numpy as np

from .actor import Actor
from .steps import Step

_ELBOW_ROOM = 0.33  # metres between the lines along which two characters reach
_WITHIN_REACH = 1.1  # hip heights
_CALM = 0.35  # seconds for which somebody must keep still to count as done
_PATIENCE = 20.0  # seconds
_GONE = 0.6  # metres that somebody has walked off


def is_getting_on(actor: Actor) -> bool:
    """Can it be expected to move on by itself?"""
    return actor.body in actor.simulation.crowd.actors and (
        actor.is_moving or (actor.has_task() and not actor.is_waiting)
    )


def is_idle(actor: Actor) -> bool:
    return actor.body in actor.simulation.crowd.actors and not (actor.has_task() or actor.preempting or actor.clip)


def busy_hindrances(actor: Actor) -> list[Actor]:
    """Those who are getting on, and whose bodies or loads its planners have met."""
    return [other for other in _hindrances(actor) if is_getting_on(other)]


def _hindrances(actor: Actor) -> list[Actor]:
    met, others = (
        set(actor.context.hindrances),
        actor.simulation.crowd.near(actor.root_transform[None, :3, 3], 10.0, but=actor),
    )
    return [other for other in others if met & {other.body, *other.body.load}]


def idle_hindrances(actor: Actor) -> list[Actor]:
    """Those whom its planners have met, and who have nothing to do."""
    return [other for other in _hindrances(actor) if is_idle(other)]


def at_work_near(actor: Actor, point: np.ndarray) -> list[Actor]:
    """Those whose hands are moving where its own would have to, to get to a point."""
    others = actor.simulation.crowd.near(point[None], 1.0, but=actor)
    return [other for other in others if other.is_moving and _shares_workspace(actor, point, other)]


def _shares_workspace(actor: Actor, point: np.ndarray, other: Actor) -> bool:
    if other.workspace is None or other.walking is not None:
        return False
    if np.linalg.norm((other.workspace[0] - other.root_transform[:3, 3])[::2]) > 0.1:  # it has gone elsewhere since
        return False
    here = np.array([actor.root_transform[0, 3], point[1], actor.root_transform[2, 3]])
    start = here if np.linalg.norm(here - point) < _WITHIN_REACH * actor.footing.hip_height else point
    own, theirs = np.linspace(start, point, 8), np.linspace(other.workspace[0], other.workspace[1], 8)
    return bool(np.linalg.norm(own[:, None] - theirs, axis=2).min() < _ELBOW_ROOM)


class TurnTaking(Step):
    """A wait until each rival has finished a movement and kept still, has walked off, or is no longer getting on.

    With the `point` that the hand is to go to, keeping still is enough.
    """

    def __init__(self, actor: Actor, rivals: list[Actor], point: np.ndarray | None = None) -> None:
        self._actor, self._start, actor.is_waiting, actor.workspace = actor, actor.simulation.time, True, None
        self._spots = {rival: rival.root_transform[:3, 3].copy() for rival in rivals}
        self._last_moved = dict.fromkeys(rivals, self._start if point is not None else np.inf)

    def update(self, dt: float) -> bool:
        now = self._actor.simulation.time
        for rival, root_transform in list(self._spots.items()):
            if rival.is_moving:
                self._last_moved[rival] = now
            has_left = np.linalg.norm(rival.root_transform[:3, 3] - root_transform) > _GONE
            if has_left or now - self._last_moved[rival] > _CALM or not is_getting_on(rival):
                del self._spots[rival]
        self._actor.is_waiting = bool(self._spots) and now - self._start < _PATIENCE
        return not self._actor.is_waiting

    def stop(self) -> None:
        self._actor.is_waiting = False
