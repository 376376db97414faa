"""Reaches at the edge of what a body can do, and what must not go wrong there."""

from __future__ import annotations

import numpy as np
import pytest
from disguises import DATA, needs_data
from staging import TICK, add_can, at_table, baked, succeed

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


def test_a_free_arm_does_not_snap_back_when_something_else_leaves_no_room_to_sway(monkeypatch):
    scene, body = at_table()
    task, actor = body.run("pick-up", object=add_can(scene), hand="right"), body._actor
    wrist = actor.skeleton.index["l_wrist"]

    def swing():
        scene.step(TICK)
        return np.linalg.norm(body.transforms[wrist, :3, 3] - actor.frames[wrist, :3, 3])

    while (before := swing()) < 0.08:
        assert not task.done
    monkeypatch.setattr("vhuman.actor.secondary_motion.leeway", lambda *_: 0.05)
    assert swing() > 0.6 * before


def test_a_short_character_lifts_a_tray_well_clear_of_a_high_table_before_walking_off():
    scene = vh.Scene()
    body = scene.add_character("Ann", height=1.59, position=(-0.5, 0, 0.38), heading=-125)
    scene.add_object("High", box=(1.2, 0.988, 0.6), position=(0.075, 0.494, 2), heading=2, fixed=True)
    scene.add_object("Low", box=(1.2, 0.896, 0.6), position=(0, 0.448, -2), fixed=True)
    scene.add_object("Tray", box=(0.4, 0.025, 0.28), mass=0.5, position=(0.265, 0, 1.861), heading=2, on="High")
    scene.add_object("Glass", cylinder=(0.035, 0.08), mass=0.2, position=(0.265, 0, 1.861), on="Tray")
    body.run("pick-and-place", object="Tray", onto="Low")
    baked(scene)
