"""Doing at once what would otherwise hold up the first tick that needs it."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any

import numpy as np

from ..actor.actor import Actor
from ..animation.interpolation import FollowPath
from ..collision.proximity import solid_of, spheres_of
from ..support.files import shipped
from ..world.affordances import affordance_of
from ..world.objects import Thing
from ..world.world import World


@cache
def warm_up(new_scene: Callable[[], Any]) -> None:
    """Load the kernels and the modules that are loaded on first use, by running small errands."""
    _ = FollowPath(np.arange(1), 0, 1.0, list(np.zeros((2, 1, 3)))).present  # for fingers that meet something else
    scene = new_scene()
    body = scene.add_character("Body")
    scene.add_object("Table", box=(0.8, 0.9, 0.5), position=(0, 0.45, 1.3), fixed=True)
    scene.add_object("Can", cylinder=(0.03, 0.12), position=(-0.15, 0, 1.2), on="Table")
    body.run("pick-up", object="Can").wait(20)
    body.run("Release").wait(2)
    scene.step(0.2)
    scene = new_scene()
    body = scene.add_character("Body")
    scene.add_object("Cupboard", urdf=shipped("objects") / "cupboard.urdf", position=(0, 0, 1.2), heading=180)
    body.run("open", object=next(part for part in scene.objects if part.opening is not None)).wait(20)


def spare_the_collector() -> None:
    """Python would go through numba's objects now and then, for three ticks' time. What was spared before is freed."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def prepare(things: Collection[Thing], world: World) -> None:
    """What the monitor, the sensors, the hands and PyBullet need of each shape."""
    for shape in dict.fromkeys(thing.shape for thing in things):
        _ = shape.outline, shape.radius, solid_of(shape)
        world.bullet.exact(shape)
    for thing in things:
        if not thing.fixed or thing.link is not None:
            spheres_of(thing.shape)
            affordance_of(thing)


def prepare_hands(actors: Iterable[Actor]) -> None:
    """What the first grasp of each hand needs."""
    for actor in actors:
        for hand in actor.anatomy.hands.values():
            hand.fine_skin()
