"""Places to stand at: beside a thing, in front of somebody, turned round, or out of a walker's way."""

from __future__ import annotations

import numpy as np

from ..animation.locomotion.footing import place_of
from ..support.failure import Code, Failure
from ..world.objects import Thing
from .actor_state import ActorState
from .goal_poses import nearer_first
from .path_planner import PathPlanner
from .retreat import carrying_pose
from .stance_selection import stance_options

_FACE_TO_FACE = 1.0  # hip heights
_AROUND = np.radians(np.arange(0, 360, 15))
_COMPASS = np.array([(np.sin(turn), np.cos(turn)) for turn in _AROUND[::3]])
_TO_TURN = np.vstack([[0, 0], *(step * _COMPASS for step in (0.15, 0.3, 0.5))])  # metres
_ASIDE = np.vstack([step * _COMPASS for step in (0.45, 0.8, 1.2)])
_ROOM = 0.03  # metres
_OFF_THE_PATH = 0.9  # metres


def beside(body: ActorState, thing: Thing) -> np.ndarray:
    """A place from which a thing is easy to grasp."""
    arms, (low, high) = nearer_first(list(body.arms.values()), thing.centre), thing.box()
    near = np.clip(body.root_transform[:3, 3], *np.linspace(low, high, 5)[[1, 3]]) if thing.fixed else thing.centre
    point = np.array([near[0], min(high[1] + 0.05, 1.2) if thing.fixed else near[1], near[2]])
    for stance in stance_options([arm for arm in arms if arm.grip is None] or arms, point, thing, carrying_pose(body)):
        return stance.place
    raise Failure(f"{body.name} finds no way to stand within reach of {thing.name}", Code.NO_PATH)


def in_front_of(body: ActorState, other: ActorState) -> np.ndarray:
    """A place from which to face somebody, as nearly in front of them as there is room for."""
    x, z, heading = place_of(other.root_transform)
    apart, turns = (
        sum(_FACE_TO_FACE * own.anatomy.bulk.reach / 2 + own.anatomy.bulk.front for own in (body, other)),
        heading + _AROUND,
    )
    places = np.column_stack([x + apart * np.sin(turns), z + apart * np.cos(turns), turns + np.pi])
    planner = PathPlanner(body.standing_at(body.root_transform, np.zeros(3), carrying_pose(body)), np.array([x, z]))
    costs = np.where(planner.room(places, 0.04) > 0.02, planner.lengths(places) + 4 * (1 - np.cos(_AROUND)), np.inf)
    if (place := _first_reachable(planner, places[np.argsort(costs)[: min(6, np.isfinite(costs).sum())]])) is None:
        raise Failure(f"{body.name} finds no way to {other.name}", Code.NO_PATH)
    return place


def turned(body: ActorState, turn: float) -> np.ndarray:
    """The nearest place at which the body can face that many radians to its left."""
    here = place_of(body.root_transform)
    planner = PathPlanner(body.standing_at(body.root_transform, np.zeros(3), carrying_pose(body)), here[:2])
    places = here + np.insert(_TO_TURN, 2, turn, axis=1)
    place = _first_reachable(planner, places[planner.room(places, 2 * _ROOM) > _ROOM])
    return places[0] if place is None else place


def out_of_the_way(body: ActorState, path: np.ndarray) -> np.ndarray | None:
    """A place near by, facing the same way, that is well off a line of x and z. None if it is off it, or cannot be."""
    here = place_of(body.root_transform)
    if np.linalg.norm(path - here[:2], axis=1).min() > _OFF_THE_PATH:
        return None
    upright = body.standing_at(body.root_transform, np.zeros(3), carrying_pose(body))
    planner, places = PathPlanner(upright, here[:2]), here + np.insert(_ASIDE, 2, 0, axis=1)
    apart = np.minimum(np.linalg.norm(places[:, None, :2] - path, axis=2).min(1), _OFF_THE_PATH)
    places = places[np.argsort(0.3 * np.linalg.norm(_ASIDE, axis=1) - apart)]
    return _first_reachable(planner, places[planner.room(places, 2 * _ROOM) > _ROOM][:6])


def _first_reachable(planner: PathPlanner, places: np.ndarray) -> np.ndarray | None:
    return next((place for place in places if planner.way_to(place) is not None), None)
