"""Finding what starts inside something else. Fixed things may overlap, as the parts of a table do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..behaviors.actor import Actor, Stage
from ..behaviors.crowding import body_spheres, hand_spheres, overlap
from ..geometry.transforms import inverse, moved
from ..geometry.tree import signed_distances
from ..world.bodies import BODY_SLACK, HAND_SLACK
from ..world.objects import Thing
from ..world.world import FLOOR

_SLACK = 0.003  # metres


def overlaps(stage: Stage, newcomers: Sequence[str]) -> Iterator[str]:
    """A warning for each pair that overlaps, and of which one is new."""
    world, pairs = stage.world, dict[tuple[Thing | Actor, Thing | Actor], None]()
    for name in newcomers[::-1]:
        if (new := world.things.get(name) or stage.actors.get(name)) is None:
            continue
        box = new.box() + _SLACK / 2 * np.array([[1], [-1]]) if isinstance(new, Thing) else _box(_spheres(new))
        near: list[Thing | Actor] = [*world.near(box, 0), *[FLOOR] * bool(box[0, 1] < 0), *stage.crowd.near(box, 0)]
        for other in dict.fromkeys(near):
            if other is not new and (other, new) not in pairs:
                pairs[(new, other) if _rank(new) >= _rank(other) else (other, new)] = None
    for first, second in reversed(pairs):
        if isinstance(first, Actor):
            spheres = _spheres(first)
            if (overlap(spheres, _spheres(second)) if isinstance(second, Actor) else _depth(spheres, second)) > 0:
                yield _warning(first.name, second.name, "Move them apart.")
        elif isinstance(second, Thing) and not first.fixed and _mutual_depth(first, second) > _SLACK:
            yield _warning(first.name, second.name, "Move it, or stand it on something with `on`.")


def _mutual_depth(first: Thing, second: Thing) -> float:
    return max(_depth(_points(first), second), _depth(_points(second), first))


def _rank(subject: Thing | Actor) -> int:
    """The higher is the one to move."""
    return 2 if isinstance(subject, Actor) else not subject.fixed


def _box(spheres: np.ndarray) -> np.ndarray:
    return np.array([(spheres[:, :3] - spheres[:, 3:]).min(0), (spheres[:, :3] + spheres[:, 3:]).max(0)])


def _warning(name: str, other: str, fix: str) -> str:
    return f"{name} starts partly inside {'the floor' if other == FLOOR.name else other}. {fix}"


def _spheres(actor: Actor) -> np.ndarray:
    """Less their slack."""
    hands = [hand_spheres(arm) - [0, 0, 0, HAND_SLACK] for arm in actor.arms.values()]
    return np.vstack([body_spheres(actor) - [0, 0, 0, BODY_SLACK], *hands])


def _points(thing: Thing) -> np.ndarray:
    """Its outline; and its centre, if that is in it, which tells of a twin in the very same place."""
    shape = thing.shape
    solid = signed_distances(shape.tree, shape.centre[None].copy())[0] < 0
    points = moved(thing.transform, np.vstack([shape.outline, shape.centre[None][solid]]))
    return np.column_stack([points, np.zeros(len(points))])


def _depth(spheres: np.ndarray, thing: Thing) -> float:
    if thing is FLOOR:
        return float((spheres[:, 3] - spheres[:, 1]).max())
    local, radii, (low, high) = moved(inverse(thing.transform), spheres[:, :3]), spheres[:, 3:], thing.shape.bounds
    near = ((local > low - radii) & (local < high + radii)).all(1)
    return float((radii[near, 0] - signed_distances(thing.shape.tree, local[near])[0]).max(initial=0))
