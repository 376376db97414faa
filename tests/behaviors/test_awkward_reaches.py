"""Reaches at the edge of what a body can do, and what must not go wrong there."""

from __future__ import annotations

import numpy as np
import pytest
from disguises import DATA, needs_data
from staging import add_can, at_table, baked, succeed

import vhuman as vh
from vhuman.geometry.transforms import X, rigid, rotation
from vhuman.motion.grip import mishandling
from vhuman.support.files import shipped


def test_the_trunk_stays_while_one_of_two_outstretched_arms_comes_back():
    scene, body = at_table(idle="still")
    succeed(scene, body.run("Reach", hand="right", position=(-0.25, 1.05, 0.4), walk=False))
    succeed(scene, body.run("Reach", hand="left", position=(0.1, 1.0, 0.75), walk=False))
    right = body._actor.arms["r"].wrist[:3, 3].copy()
    succeed(scene, body.run("Rest", hand="left"))
    assert body._actor.arms["r"].wrist[:3, 3] == pytest.approx(right, abs=0.005)


@pytest.mark.parametrize(("is_mug", "degrees", "is_refused"), [(1, 15, 0), (1, 35, 1), (0, 35, 0), (0, 100, 1)])
def test_a_load_does_not_swing_far_out_of_its_attitude_on_the_way(is_mug, degrees, is_refused):
    scene, body = at_table()
    mug = {"annotation": shipped("objects") / "mug.xml", "position": (-0.2, 0, 0.44), "on": "Table"}
    thing = scene.add_object("Mug", **mug) if is_mug else add_can(scene)
    succeed(scene, body.run("pick-up", object=thing, hand="right"))
    arm, tilts = body._actor.arms["r"], np.radians(degrees) * np.sin(np.linspace(0, np.pi, 17))
    fault = mishandling(arm.grip, arm.hand, rigid(rotation(np.outer(tilts, X))) @ arm.grip.thing.transform)
    assert ("tipped over" in str(fault)) == is_refused


@needs_data
@pytest.mark.parametrize(("name", "height", "shelf"), [("dice", 1.7, 0), ("banana", 1.82, 1.458)])
def test_short_arms_in_wide_sleeves_take_things_from_the_floor_and_from_a_high_shelf(name, height, shelf):
    scene = vh.Scene()
    body = scene.add_character("Body", model=DATA / "rigs" / "vroid.glb", height=height)
    if shelf:
        scene.add_object("Shelf", box=(1, shelf, 0.6), position=(0, shelf / 2, 2.12), fixed=True)
    facts = {"model": DATA / "objects" / f"{name}.obj", "up": "z", "mass": 0.03}
    thing = scene.add_object("Thing", **facts, position=(0, 0, 2), on="Shelf" if shelf else "floor")
    body.run("pick-up", object=thing)
    baked(scene)
    assert thing.held_by and thing.position[1] > shelf + 0.08


@needs_data
def test_a_carton_that_short_arms_hold_by_its_top_is_carried_tipped_and_set_down_level():
    scene = vh.Scene()
    body = scene.add_character("Body", model=DATA / "rigs" / "vroid.glb", height=1.81)
    scene.add_object("Table", box=(1.2, 0.9, 0.6), position=(0, 0.45, -2), fixed=True)
    carton = scene.add_object("Carton", box=(0.34, 0.28, 0.3), mass=3, position=(0.5, 0, 1.5), on="floor")
    body.run("pick-and-place", object=carton, onto="Table")
    baked(scene)
    assert carton._thing.transform[1, 1] > 0.9999 and carton.position[1] > 0.89
