"""A task succeeds only if its job is done, and what things carry goes along with them."""

from __future__ import annotations

import numpy as np
import pytest
from disguises import DATA, needs_data
from household import mesh_of
from staging import GAME, TICK, TOP, add_can, at_table, baked

import vhuman as vh
from vhuman.geometry.transforms import rigid
from vhuman.grasping.hold_test import find_contacts, target_of
from vhuman.support.files import shipped

CASES = GAME.parents[1] / "cases" / "scenes"


def add_tray(scene):
    return scene.add_object("Tray", box=(0.4, 0.025, 0.28), mass=0.5, position=(0, 0, 0.45), on="Table")


def test_things_ride_on_a_tray_to_any_depth_and_arrive_on_it():
    scene, body = at_table()
    tray = add_tray(scene)
    scene.add_object("Side", box=(0.6, 0.8, 0.6), position=(-1.5, 0.4, -0.5), heading=30, fixed=True)
    book = scene.add_object("Book", box=(0.12, 0.03, 0.16), position=(0.03, 0, 0.45), on=tray)
    can = add_can(scene, x=0.03, z=0.45, on=book)
    apart = np.linalg.norm(can.position - tray.position)
    body.run("pick-and-place", object=tray, onto="Side")
    baked(scene)
    assert tray.position[1] == pytest.approx(0.8125, abs=0.002) and tray.position[0] < -1.1
    assert np.linalg.norm(can.position - tray.position) == pytest.approx(apart, abs=1e-4)


def test_the_weight_of_what_rides_counts():
    scene, body = at_table()
    scene.add_object("Anvil", box=(0.15, 0.15, 0.15), mass=200, position=(0, 0, 0.45), on=add_tray(scene))
    task = body.run("pick-up", object="Tray")
    baked(scene, "failed")
    assert "too heavy" in task.reason and "200 kg" in task.reason


def test_what_rides_needs_room_on_the_way():
    scene, body = at_table()
    scene.add_object("Flask", cylinder=(0.04, 0.25), position=(0, 0, 0.5), on=add_tray(scene))
    scene.add_object("Shelf", box=(1.4, 0.02, 0.8), position=(0, TOP + 0.31, 0.75), fixed=True)
    task = body.run("pick-up", object="Tray", walk=False)
    baked(scene, "failed")
    assert "Shelf" in task.reason


def test_a_can_falls_off_a_tray_that_is_tipped_and_a_ball_rolls_off_one_that_is_carried():
    scene, body = at_table()
    ball = scene.add_object("Ball", sphere=0.03, position=(0, 0, 0.45), on=add_tray(scene))
    body.run("pick-up", object="Tray")
    walk = body.run("walk-to", position=(1.5, 0, -2))
    scene.bake()
    assert walk.status != "succeeded" and ball.position[1] < TOP + 0.04

    scene, body = at_table()
    can = add_can(scene, x=0, z=0.45, on=add_tray(scene))
    body.run("pick-up", object="Tray").wait()
    scene["Tray"].orientation = scene["Tray"].orientation * type(can.orientation)(axis=(1, 0, 0), degrees=50)
    scene.step(2)
    assert can.position[1] < TOP + 0.1


def test_a_die_goes_along_in_a_cup_with_thin_walls_and_falls_out_when_that_is_poured(tmp_path):
    for name in ("cup", "bowl"):
        mesh_of(name).export(tmp_path / f"{name}.stl")
    scene, body = at_table()
    cup = scene.add_object("Cup", model=tmp_path / "cup.stl", mass=0.05, position=(-0.2, 0, 0.45), on="Table")
    scene.add_object("Bowl", model=tmp_path / "bowl.stl", position=(0.05, 0, 0.48), on="Table")
    die = scene.add_object("Die", box=(0.016, 0.016, 0.016), position=np.add(cup.position, (0, 0.0095, 0)))
    body.run("pick-up", object=cup)
    baked(scene)
    assert die.position[1] > TOP + 0.1 and np.linalg.norm(die.position - cup.position) < 0.012
    body.run("pour", object=cup, into="Bowl", tilt=130)
    baked(scene)
    assert die.position[1] < TOP + 0.03


@pytest.mark.skipif(not CASES.is_dir(), reason=f"the scenes are not in {CASES}")
@pytest.mark.parametrize("name", ["die-in-a-thin-cup", "hand-over-to-a-small-rig"])
def test_a_struck_cup_beside_a_hand_and_a_cramped_taker_do_not_fail_their_tasks(name):
    assert baked(vh.Scene.load(CASES / f"{name}.xml")).succeeded


def test_fingers_that_cannot_open_fully_beside_a_table_still_leave():
    assert baked(vh.Scene.load(shipped("scenes") / "arranging.xml")).succeeded


def test_a_plank_falls_when_one_of_its_two_supports_is_taken_away():
    scene, _ = at_table()
    for name, x in (("A", -0.2), ("B", 0.2)):
        add_can(scene, name, x, 0.6)
    plank = scene.add_object("Plank", box=(0.5, 0.01, 0.05), position=(0, TOP + 0.135, 0.6))
    scene.step(0.5)
    assert plank.position[1] == pytest.approx(TOP + 0.135, abs=1e-3)
    scene.remove("A")
    scene.step(2)
    assert plank.position[1] < TOP + 0.1


def test_a_thing_that_lies_on_a_character_falls_when_the_character_goes():
    scene = vh.Scene()
    scene.add_object("Stool", box=(0.4, 0.42, 0.4), position=(0, 0.21, 0), fixed=True)
    body = scene.add_character("Body", seat="Stool")
    knees = (body.joint("l_knee")[0] + body.joint("r_knee")[0]) / 2
    book = scene.add_object("Book", box=(0.3, 0.02, 0.12), position=np.add(knees, (0, 0.1, -0.06)))
    scene.step(1.5)
    assert book.position[1] > knees[1]
    body.position = 3, 0, 0
    scene.step(2)
    assert book.position[1] < 0.1


def test_a_drawer_is_not_closed_on_a_bottle_that_stands_too_tall():
    scene = vh.Scene()
    body = scene.add_character("Body", position=(0, 0, -0.1))
    scene.add_object("Counter", urdf=shipped("objects") / "counter.urdf", position=(0, 0, 0.95), heading=180, opening=1)
    scene.add_object("Bottle", cylinder=(0.03, 0.25), position=(0.1, 0.75, 0.5), on="Counter/drawer")
    task = body.run("close", object="Counter/drawer")
    baked(scene, "failed")
    assert task.reason == "Counter/top is in the way of Bottle" and scene["Counter/drawer"].opening == 1


def test_nothing_is_poured_into_a_block():
    scene, body = at_table()
    scene.add_object("Block", box=(0.08, 0.08, 0.08), position=(0, 0, 0.45), on="Table")
    assert body.run("pour", object=add_can(scene), into="Block").wait().reason == "Block has no mouth to pour into"


def test_gathering_fails_if_it_leaves_anything_and_still_moves_the_rest():
    scene, body = at_table()
    add_tray(scene)
    add_can(scene, "Lead", x=-0.35, mass=300)
    assert "Lead is left" in body.run("gather", onto="Tray", objects="Lead").wait().reason
    assert body.run("gather", onto="Tray", objects="Gold*").wait().reason == "there is no Gold*"
    can = add_can(scene, x=0.32)
    task = body.run("gather", onto="Tray", objects="Lead, Can").wait()
    assert task.status == "failed" and "Lead is left" in task.reason and "Can" not in task.reason
    assert abs(can.position[0] - 0.32) > 0.1


def test_what_is_placed_must_stay_where_it_was_put(plan):
    scene, body = at_table()
    block = scene.add_object("Block", box=(0.1, 0.05, 0.1), position=(0.05, 0, 0.45), on="Table")
    can = add_can(scene)
    body.run("pick-up", object=can).wait()
    assert body.run("Place", onto=block).wait().status == "succeeded"
    scene.remove(block)
    assert body.run("Release").wait().status == "failed"


@pytest.mark.parametrize(("shape", "support"), [((0.34, 0.28, 0.3), "floor"), ((0.16, 0.035, 0.22), "Table")])
def test_a_carton_or_a_book_goes_onto_an_empty_table_that_stands_askew(shape, support):
    scene, body = at_table()
    spot = (1.2, 0, -0.8) if support == "floor" else (0, 0, 0.45)
    thing = scene.add_object("Thing", box=shape, mass=1, position=spot, heading=20, on=support)
    scene.add_object("Other", box=(1.2, 0.95, 0.6), position=(-1.8, 0.475, -1), heading=50, fixed=True)
    body.run("pick-and-place", object=thing, onto="Other")
    baked(scene)
    assert thing.held_by is None and thing.position[1] == pytest.approx(0.95 + shape[1] / 2, abs=0.002)


def test_an_errand_that_is_tried_again_goes_on_with_what_the_hand_has():
    scene, body = at_table()
    can = add_can(scene)
    assert body.run("pick-up", object=can).wait().status == "succeeded"
    assert body.run("pick-and-place", object=can, position=(-0.3, 0, 0.5), onto="Table").wait().status == "succeeded"
    assert can.position[::2] == pytest.approx((-0.3, 0.5), abs=0.01)


def in_mid_slide():
    scene, body = at_table()
    card = scene.add_object("Card", box=(0.09, 0.002, 0.06), mass=0.005, position=(-0.15, 0, 0.55), on="Table")
    task, start = body.run("pick-up", object="Card", walk=False), card.position
    while np.linalg.norm(card.position - start) < 0.03 and not task.done:
        scene.step(TICK)
    return scene, body, card, task


def test_a_slide_ends_where_the_fingers_lose_the_thing():
    scene, body, _, _ = in_mid_slide()
    (arm,) = (arm for arm in body._actor.arms.values() if arm.grip)
    arm.let_go()
    wrist = arm.wrist[:3, 3].copy()
    scene.step(0.3)
    assert np.linalg.norm(arm.wrist[:3, 3] - wrist) < 0.04


def test_a_slide_that_is_stopped_is_planned_again_with_an_open_hand():
    _, body, card, task = in_mid_slide()
    body.interrupt("Wait", duration=0.5)
    assert task.wait().reason is None and card.held_by


def test_a_thing_that_has_only_been_slid_lies_still_as_the_fingers_open(monkeypatch):
    scene, _, card, task = in_mid_slide()
    world = scene._simulation.world
    monkeypatch.setattr(world, "supported", lambda *_, **__: False)  # a scan's few feet may just miss its middle
    while card.held_by and not task.done:
        scene.step(TICK)
    assert not card.held_by and world.at_rest


@needs_data
def test_a_cuff_that_touches_a_thing_is_no_contact():
    scene = vh.Scene()
    hand = scene.add_character("Body", model=DATA / "rigs" / "vroid.glb")._actor.anatomy.hands["r"]
    ball, posture = scene.add_object("Ball", sphere=0.01, position=(3, 1, 0))._thing, np.zeros((15, 3))
    skin, counts = hand.skin_points(posture), []
    for way in hand.directions[[2, 0]]:  # the cuff's rim, and a fingertip
        wrist = rigid(position=-skin[(skin @ way).argmax()] - 0.0097 * way)
        counts.append(len(find_contacts(hand, posture, wrist, target_of(ball)).points))
    assert counts[0] == 0 < counts[1]


@needs_data
def test_hands_in_wide_cuffs_carry_a_tray_with_a_glass():
    scene = vh.Scene()
    body = scene.add_character("Body", model=DATA / "rigs" / "vroid.glb", height=1.8)
    scene.add_object("Table", box=(1.2, 0.85, 0.6), position=(0, 0.425, 0.6), fixed=True)
    scene.add_object("Tray", box=(0.4, 0.025, 0.28), mass=0.5, position=(0, 0, 0.48), on="Table")
    glass = scene.add_object("Glass", cylinder=(0.035, 0.08), mass=0.2, position=(0, 0, 0.48), on="Tray")
    body.run("pick-up", object="Tray")
    baked(scene)
    assert glass.position[1] > 1.0


@needs_data
def test_a_wide_sleeve_is_lifted_over_the_neighbours():
    scene = vh.Scene()
    body = scene.add_character("Body", model=DATA / "rigs" / "vroid.glb", height=1.63)
    scene.add_object("Table", box=(1.2, 0.795, 0.7), position=(0, 0.3975, 0.6), fixed=True)
    banana = {"model": DATA / "objects" / "banana.obj", "up": "z", "mass": 0.066, "heading": 103}
    scene.add_object("Banana", **banana, position=(-0.273, 0, 0.431), on="Table")
    for k, (x, z, height) in enumerate([(-0.115, 0.489, 0.144), (-0.263, 0.354, 0.085), (-0.431, 0.347, 0.145)]):
        scene.add_object(f"Tin{k}", cylinder=(0.03, height), position=(x, 0, z), on="Table")
    body.run("pick-up", object="Banana", walk=False)
    baked(scene)
