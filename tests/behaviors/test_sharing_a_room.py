"""Characters plan against where the others will be, and what starts inside something is moved out of it."""

from __future__ import annotations

import numpy as np
import pytest
from staging import TOP, add_can, at_table, baked, succeed

import vhuman as vh
from vhuman.motion.standing_places import out_of_the_way


def walkers(*walks):
    """Each is a start, an end and a pace."""
    scene = vh.Scene()
    for k, (start, end, pace) in enumerate(walks):
        heading = np.degrees(np.arctan2(end[0] - start[0], end[1] - start[1]))
        body = scene.add_character(f"W{k}", position=(start[0], 0, start[1]), heading=heading)
        body.run("walk-to", position=(end[0], 0, end[1]), pace=pace)
    return scene


def test_a_fast_walker_overtakes_a_slow_one():
    slow, fast = baked(walkers(((0, -1), (0, 2), 0.4), ((0, -2), (0, 3), 1.6))).tasks
    assert fast.ended < slow.ended


def test_two_swap_places_and_four_cross():
    assert baked(walkers(((0, -1.5), (0, 1.5), 1), ((0, 1.5), (0, -1.5), 1))).duration < 10
    corners = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
    assert baked(walkers(*(((x, z), (-0.8 * x, -0.8 * z), 1) for x, z in corners))).duration < 16


def test_one_follows_another_through_a_corridor():
    scene = walkers(((0, -1), (0, 6), 0.6), ((0, -2), (0, 5), 1.4))
    for x in (-0.6, 0.6):
        scene.add_object(f"Wall {x}", box=(0.1, 2, 16), position=(x, 1, 2), fixed=True)
    baked(scene)


def test_two_who_meet_in_a_corridor_do_not_wait_for_ever():
    scene = walkers(((0, -2), (0, 3), 1), ((0, 2), (0, -3), 1))
    for x in (-0.55, 0.55):
        scene.add_object(f"Wall {x}", box=(0.1, 2, 16), position=(x, 1, 0), fixed=True)
    assert baked(scene, "failed", "failed").duration < 40


def test_two_whose_reaches_cross_take_turns():
    scene = vh.Scene()
    scene.add_object("Table", box=(1.2, TOP, 0.6), position=(0, TOP / 2, 0.6), fixed=True)
    for name, x in (("A", -0.31), ("B", 0.31)):
        can = add_can(scene, f"Can {name}", x=-0.3 * x, z=0.45)
        scene.add_character(name, position=(x, 0, 0)).run("pick-up", object=can)
    first, second = (event["time"] for event in baked(scene).report()["events"] if event["type"] == "grasp")
    assert second > first + 1


def test_two_who_bow_to_each_other_keep_their_heads_apart():
    scene = vh.Scene()
    for name, z, heading in (("A", 0, 0), ("B", 0.8, 180)):
        scene.add_character(name, position=(0, 0, z), heading=heading).run("Gesture", symbol="bow")
    baked(scene)


def test_nobody_sits_down_into_a_neighbour():
    scene = vh.Scene()
    for name, x in (("S1", 0), ("S2", 0.43)):
        scene.add_object(name, box=(0.42, 0.46, 0.4), position=(x, 0.23, 0), fixed=True)
    scene.add_character("B", seat="S2")
    task = scene.add_character("A", position=(0, 0, 1), heading=180).run("sit-down", seat="S1")
    baked(scene, "failed")
    assert "B" in task.reason


@pytest.mark.parametrize(
    ("shape", "taker"),
    [
        ({"box": (0.16, 0.035, 0.22)}, {}),
        ({"cylinder": (0.03, 0.12)}, {"height": 1.2}),
        ({"cylinder": (0.03, 0.12)}, {"build": 1}),
    ],
    ids=["a book in both hands", "to a child", "to a stout partner"],
)
def test_a_thing_is_handed_over(shape, taker):
    scene, body = at_table()
    other = scene.add_character("Other", position=(-1.3, 0, -0.8), heading=70, **taker)
    thing = scene.add_object("Thing", **shape, mass=0.4, position=(-0.05, 0, 0.45), on="Table")
    body.run("hand-over", object=thing, to=other)
    baked(scene)
    assert thing.held_by[0] == "Other"


def test_a_character_that_starts_in_a_table_is_moved_back_and_told_of(caplog):
    scene, body = at_table()
    body.position = 0, 0, 0.2
    body.run("pick-up", object=add_can(scene))
    baked(scene)
    assert "Body starts partly inside Table, so it is moved by" in caplog.text
    assert abs(body.position[0]) < 0.03 and 0 < body.position[2] < 0.1


def test_a_character_on_a_rug_is_stood_on_it():
    scene = vh.Scene()
    scene.add_object("Rug", box=(3, 0.02, 3), position=(0, 0.01, 0), fixed=True)
    body = scene.add_character("Body")
    scene.step(0.1)
    assert body.position == pytest.approx((0, 0.02, 0), abs=0.003)


def test_an_object_that_starts_in_another_stays_on_its_table():
    scene, _ = at_table()
    first, second = add_can(scene, "First"), add_can(scene, "Second", x=-0.18)
    scene.step(0.5)
    assert first.position[0] == -0.2 and second.position[1] == first.position[1]
    assert np.linalg.norm(second.position - first.position) == pytest.approx(0.068, abs=0.006)


def test_a_character_with_no_room_anywhere_is_refused_with_both_names(write):
    file = write(
        "s.xml",
        '<scene><character name="Ann"/><object name="Rock" box="20 4 20" position="0 2 0" fixed="true"/></scene>',
    )
    with pytest.raises(vh.InputError, match=r"s\.xml: Ann starts inside Rock, and there is no free place"):
        vh.Scene.load(file)


def test_a_place_to_work_from_is_not_one_that_another_is_going_to():
    def fetching():
        scene = vh.Scene()
        scene.add_object("Table", box=(0.5, TOP, 0.5), position=(0, TOP / 2, 0), fixed=True)
        add_can(scene, x=0, z=0)
        return scene, scene.add_character("Ann", position=(0, 0, -2))

    scene, ann = fetching()
    ann.run("walk-to", to="Can")
    baked(scene)
    favourite = ann.position

    scene, ann = fetching()
    scene.add_character("Bob", position=(-3, 0, -0.7), heading=90).run("walk-to", position=favourite - [0.55, 0, 0])
    scene.step(0.1)
    ann.run("walk-to", to="Can")
    baked(scene)
    assert np.linalg.norm(ann.position - scene["Bob"].position) > 0.75


def test_somebody_idle_in_a_doorway_steps_aside_and_goes_back():
    scene = walkers(((0, -1.2), (0, 1.6), 1))
    for x in (-4.5, 4.5):
        scene.add_object(f"Wall {x}", box=(8, 2, 0.1), position=(x, 1, 0), fixed=True)
    guard = scene.add_character("Guard", heading=180)
    baked(scene)
    assert guard.position == pytest.approx([0, 0, 0], abs=0.02) and abs(guard.heading) == pytest.approx(180, abs=2)


def test_somebody_idle_with_a_hand_still_round_a_thing_steps_aside_too():
    scene, body = at_table()
    add_can(scene)
    succeed(scene, body.run("grasp-object", object="Can"))
    succeed(scene, body.run("Release"))
    path = np.linspace((-2, -0.2), (2, -0.2), 20)
    assert not all(arm.is_in for arm in body._actor.arms.values())
    assert abs(out_of_the_way(body._actor.state(), path)[1] + 0.2) > 0.5


def test_a_walker_does_not_come_to_stand_against_somebody_at_work():
    scene = walkers(((0.6, -1.2), (0.6, 0), 1))
    worker = scene.add_character("Worker", position=(-0.02, 0, 0))
    worker.run("Wait", duration=4)
    worker.run("walk-to", position=(-1.5, 0, 0))
    walk, wait, _ = baked(scene).tasks
    assert walk.ended > wait.ended + 1


def test_somebody_who_is_making_way_takes_an_order_at_once():
    scene = walkers(((0, -1.2), (0, 1.6), 1))
    for x in (-4.5, 4.5):
        scene.add_object(f"Wall {x}", box=(8, 2, 0.1), position=(x, 1, 0), fixed=True)
    guard = scene.add_character("Guard", heading=180)
    scene.step(1.0)
    assert guard._actor.preempting is not None
    assert guard.interrupt("Wait", duration=0.1).wait(0.5).status == "succeeded"
