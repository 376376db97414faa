"""Doing at once what would otherwise hold up the first tick that needs it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from ..collision.proximity import solid_of, spheres_of
from ..world.objects import Thing
from ..world.world import World


@cache
def warm_up(new_scene: Callable[[], Any]) -> None:
    """Load the kernels and the modules that are loaded on first use, by running a small pick-up."""
    scene = new_scene()
    body = scene.add_character("Body")
    scene.add_object("Table", box=(0.8, 0.9, 0.5), position=(0, 0.45, 1.3), fixed=True)
    scene.add_object("Can", cylinder=(0.03, 0.12), position=(-0.15, 0, 1.2), on="Table")
    body.run("pick-up", object="Can").wait(20)
    body.run("Release").wait(2)
    scene.step(0.2)


def prepare(things: Collection[Thing], world: World) -> None:
    """What the monitor, the sensors and PyBullet need of each shape."""
    for shape in dict.fromkeys(thing.shape for thing in things):
        _ = shape.outline, shape.radius, solid_of(shape)
        world.bullet.exact(shape)
    for thing in things:
        if not thing.fixed or thing.link is not None:
            spheres_of(thing.shape)
