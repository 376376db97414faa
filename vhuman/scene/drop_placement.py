"""Where an object goes that is added to a running scene."""

from __future__ import annotations

from itertools import product

import numpy as np

from ..geometry.transforms import rigid, transform_points
from ..support.errors import InputError, unknown
from ..world.objects import Thing
from ..world.supports import FLOOR, resting
from .arguments import checked
from .handles import Character, SceneObject
from .scene import Scene

_HANDY = np.array([-0.15, 0.0, 0.42])  # from where a character stands
_SPOTS = sorted(
    (np.array([x, 0.0, z]) for x, z in product(np.arange(-1.2, 1.21, 0.06), np.arange(0.36, 1.6, 0.06))),
    key=lambda spot: float(np.linalg.norm(spot - _HANDY)),
)
_ROOM = 0.07  # metres around it, for a hand
_HIGHEST = 1.3  # of a support


def place_for_drop(
    scene: Scene, handle: SceneObject, position: np.ndarray | None, on: str | None, near: Character | None
) -> None:
    """Place another scene's object for its move into this one. `position` and `on` are read as in a scene file."""
    thing = handle._thing
    supports, turn = {FLOOR.name: FLOOR, **scene._simulation.world.things}, thing.transform[:3, :3]
    if on is not None and on not in supports:
        raise InputError(unknown("object to stand on", on[:80], supports))
    if position is None:
        near = near or next(iter(scene.characters), None)
        base = np.eye(4) if near is None else near._actor.root_transform
        fixed = [supports[on]] if on else [s for s in supports.values() if s.fixed and s.box()[1, 1] < _HIGHEST]
        thing.transform = _free_place(
            thing, transform_points(base, _SPOTS), fixed, list(scene._simulation.world.things.values())
        )
        return
    position = checked("position", position, 3)
    if (place := rigid(turn, position) if on is None else resting(thing.shape, turn, position, supports[on])) is None:
        raise InputError(f"{thing.name} is not over {on} there. Change its position.")
    thing.transform = place


def _free_place(thing: Thing, spots: np.ndarray, supports: list[Thing], things: list[Thing]) -> np.ndarray:
    """The handiest free place on furniture, or else on the floor."""
    half, height = np.ptp(thing.box(), axis=0)[::2] / 2, np.ptp(thing.box()[:, 1])
    boxes, level = np.array([other.box() for other in things]).reshape(-1, 2, 3), spots[:, ::2]
    choices = []
    for support in supports:
        low, high = support.box()
        inside = ((level - half > low[::2]) & (level + half < high[::2])).all(1)
        others = boxes[(boxes[:, 1, 1] > high[1] + 1e-3) & (boxes[:, 0, 1] < high[1] + height + _ROOM)][:, :, ::2]
        taken = (level[:, None] + half + _ROOM > others[:, 0]) & (level[:, None] - half - _ROOM < others[:, 1])
        choices += [(support is FLOOR, k, support) for k in np.flatnonzero(inside & ~taken.all(2).any(1))[:3]]
    for _, k, support in sorted(choices, key=lambda choice: choice[:2])[:6]:
        if (place := resting(thing.shape, thing.transform[:3, :3], spots[k], support)) is not None:
            return place
    raise InputError(f"there is no free spot for {thing.name} near the character. Give it a position.")
