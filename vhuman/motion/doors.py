"""Finding the door that is between a body and where it has to go."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..world.objects import Link, Thing
from .actor_state import ActorState
from .path_planner import PathPlanner
from .retreat import carrying_pose

_AROUND = 3.0  # metres from the way's ends
_TALL, _LOW = 0.9, 0.4  # hip heights that a door's leaf is high at the least, and off the floor at the most
_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_BESIDE = np.vstack([r * np.column_stack([np.sin(_TURNS), np.cos(_TURNS)]) for r in (0.0, 0.5, 0.8)])  # metres


def door_in_the_way(body: ActorState, toward: np.ndarray, but: Collection[Link]) -> Thing | None:
    """The leaf of the nearest door that shuts off an x and z, and would not if it were open."""
    here, size = body.root_transform[:3, 3], body.footing.hip_height
    leaves = [
        thing
        for thing in body.world.near(np.array([here, np.insert(toward, 1, here[1])]), _AROUND)
        if thing.link is not None
        and thing.link.guide is not None
        and thing.link not in but
        and thing.link.opening < 0.9
        if np.ptp(thing.box()[:, 1]) > _TALL * size and thing.box()[0, 1] < here[1] + _LOW * size
    ]
    if not leaves or _has_a_way(
        body := body.standing_at(body.root_transform, np.zeros(3), carrying_pose(body)), toward
    ):
        return None
    for leaf in sorted(leaves, key=lambda leaf: float(np.linalg.norm(leaf.centre - here))):
        assert leaf.link is not None
        opened = {part: leaf.link.shift(leaf.link.value_at(1.0)) @ part.transform for part in leaf.link.placed()}
        if _has_a_way(replace(body, world=body.world.with_things(opened)), toward):
            return leaf.live
    return None


def _has_a_way(body: ActorState, toward: np.ndarray) -> bool:
    """To that x and z, or to anywhere beside it that is nearer to it than to the body."""
    spots = toward + _BESIDE
    spots = spots[np.linalg.norm(_BESIDE, axis=1) < np.linalg.norm(spots - body.root_transform[::2, 3], axis=1)]
    return bool(np.isfinite(PathPlanner(body, toward).costs(spots)).any())
