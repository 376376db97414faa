"""Filling the grasp sets ahead of time, by rehearsing reaches at tables that nobody sees."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from ..body.hanim import SIDES
from ..motion.anatomy import Anatomy
from ..motion.grasp_sets import standard_table, views_of
from ..support.errors import quiet
from ..world.objects import Thing
from .scene import Scene


def prepare_grasps(scene: Scene) -> Iterator[tuple[str, str, int]]:
    """For each body and each loose shape, resting as it is now. Yields their names, and how many sets there are."""
    simulation = scene._simulation
    bodies = {actor.anatomy.standard.hands["r"]: actor for actor in reversed(simulation.actors.values())}
    loose = [thing for thing in simulation.world.things.values() if not (thing.fixed or thing.link or thing.holder)]
    shapes = {(thing.shape.likeness, thing.mass, thing.ports): thing for thing in reversed(loose)}
    for actor, thing in product(reversed(bodies.values()), reversed(shapes.values())):
        for side, view in product(SIDES, views := views_of(thing)):
            _rehearse(scene, actor.anatomy, side, *standard_table(actor.anatomy, side, thing, view))
        yield actor.name, thing.name, len(SIDES) * len(views)


def _rehearse(scene: Scene, anatomy: Anatomy, side: str, placed: Thing, table: Thing) -> None:
    """A reach chooses its grasp in its first tick."""
    backstage = Scene()
    backstage._simulation.grasps = scene._simulation.grasps
    twin = backstage._add_actor("Body", anatomy, np.eye(4), idle="still")
    prop = Thing(
        "Prop", placed.shape, placed.transform, placed.mass, False, placed.ports, placed.keep_off, placed.handle
    )
    backstage._admit(prop.name, [table, prop])
    twin.run("Reach", object=prop.name, hand={"l": "LeftHand", "r": "RightHand"}[side], walk=False)
    with quiet():
        backstage.step(2 / 60)
