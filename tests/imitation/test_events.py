"""Grasp events: their file, their joint angles, and placements in relation to other things."""

from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from staging import PAPER, add_can, at_table, needs_paper

import vhuman as vh
from vhuman.geometry.transforms import Y, rigid, rotation, unit
from vhuman.grasping.database import GraspDatabase
from vhuman.imitation import events as ev


def same(one, other) -> bool:
    if is_dataclass(one):
        return all(same(getattr(one, f.name), getattr(other, f.name)) for f in fields(one) if f.name != "where")
    if isinstance(one, dict):
        return list(one) == list(other) and same(tuple(one.values()), tuple(other.values()))
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(same, one, other))
    return np.allclose(one, other, atol=1e-3) if isinstance(one, np.ndarray | float) else one == other


def test_every_feature_survives_the_file(tmp_path):
    name, turned = "Tea & <milk> $CUP", rigid(rotation([0.3, -1.1, 0.2]), (0.1, 0.9, 0.4))
    state = ev.ObjectState(name, turned, np.array([0.1, 0.2, 0.3]), "box", fixed=True)
    grasp = ev.Event(
        1.25,
        "grasp",
        "l",
        (name, "Saucer"),
        ev.joint_turns("l", GraspDatabase().find("tip").end),
        (ev.Contact("sensor_l_index_tip", name, np.array([0.1, 0.2, 0.3])),),
        turned,
        0.18,
        (ev.Category("feix", "tip-pinch", 0.7), ev.Category("schlesinger", "tip", 0.9)),
        0.95,
        "handle",
        state,
        rigid(rotation(2.0 * Y), (1, 0, 2)),
        ev.Manner(0.0, 0.5, 0.2, unit([1, -1, 2]), 0.09, 0.04),
    )
    placement = ev.Placement("Table", np.array([0.5, -0.2]), "Pot", unit([1, 1]), 0.0, -0.5)
    shown = ev.EventSequence((grasp, ev.Event(3.0, "release", "l", placement=placement)), (state,))
    ev.write_events(shown, tmp_path / "events.xml")
    assert same(shown, ev.read_events(tmp_path / "events.xml"))


@needs_paper
def test_the_papers_event_is_read_as_it_stands():
    (event,) = ev.read_events(PAPER / "events.xml").events
    assert (event.time, event.type, event.side, event.object) == (3.895, "grasp", "r", "Ball-1")
    assert [category.name for category in event.categories] == ["schlesinger:spherical"]
    assert np.degrees(np.linalg.norm(event.joints["r_index1"])) == pytest.approx(19.8306)
    assert event.hand[:3, 3] == pytest.approx([-0.1502, -0.626599, 0.917001])
    assert event.hand[:3, 0] == pytest.approx([0.0205884, 0.211408, -0.97718], abs=1e-4)


@pytest.mark.parametrize("side", "lr")
def test_joint_turns_are_those_of_a_real_skeleton_and_give_the_posture_back(side):
    hand = at_table()[1]._actor.arms[side].hand
    posture = GraspDatabase().find("feix:lateral-tripod").end
    turns, frames = ev.joint_turns(side, posture), hand.frames(posture)[:, :3, :3]
    assert np.allclose(rotation(turns[f"{side}_thumb1"]), frames[1], atol=0.03)
    assert np.allclose(rotation(turns[f"{side}_middle2"]), frames[7].T @ frames[8], atol=0.03)
    assert np.allclose(ev.posture_of(side, turns), posture)
    del turns[f"{side}_ring3"]
    assert np.flatnonzero(np.isnan(ev.posture_of(side, turns)).any(1)).tolist() == [11]


def test_events_are_put_in_the_order_of_time_and_a_side_is_read_off_the_joints(write):
    text = """<event-sequence><event timestamp="9" type="release"/><event timestamp="2" type="Grasp"><low-level>
        <joint-angle joint-id="l_index2">30 0 0 -1</joint-angle></low-level></event></event-sequence>"""
    events = ev.read_events(write("e.xml", text)).events
    assert [(event.type, event.side) for event in events] == [("grasp", "l"), ("release", None)]


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        ("<lowlevel><hand-sid>left</hand-sid></lowlevel>", "Did you mean 'hand-side'"),
        ("<low-level><hand-side>both</hand-side></low-level>", "right, left"),
        ('<low-level><joint-angle joint-id="r_indx1">1 0 0 1</joint-angle></low-level>', "Did you mean 'r_index1'"),
        ('<low-level><joint-angle joint-id="r_index1">1 0 0</joint-angle></low-level>', "expected 4 numbers"),
        ('<low-level><joint-angle joint-id="r_index1">9 0 0 0</joint-angle></low-level>', "the axis is 0 0 0"),
        ("<low-level><hand-transform>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</hand-transform></low-level>", "Transpose"),
        ("<low-level><hand-transform>2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</hand-transform></low-level>", "is scaled"),
        ("<low-level/><low-level/>", "given twice"),
        ("<high-level><category>tip</category><confidence>80</confidence></high-level>", "from 0 to 1"),
        ("<high-level><taxonomy>feix</taxonomy></high-level>", "needs a category"),
        ('<manner start="2"/>', "after the event's timestamp"),
        ('<placement onto="Plate"/>', "only a release"),
    ],
)
def test_a_bad_event_is_refused_with_its_line(write, inside, words):
    file = write("e.xml", f'<event-sequence>\n<event timestamp="1" type="grasp">\n{inside}</event></event-sequence>')
    with pytest.raises(vh.InputError, match=rf"e\.xml:3: .*{words}"):
        ev.read_events(file)


def test_a_newer_file_is_refused(write):
    with pytest.raises(vh.InputError, match="Upgrade"):
        ev.read_events(write("e.xml", '<event-sequence version="2"/>'))


@pytest.mark.parametrize(("heading", "sign"), [(0, 1), (np.pi, -1)])
def test_a_placement_is_as_the_demonstrator_sees_it(heading, sign):
    scene, _ = at_table()
    can, pot = add_can(scene, x=0.35, z=0.6)._thing, add_can(scene, "Pot", x=0.25, z=0.6)._thing
    add_can(scene, "Far", x=-0.3)
    things, taken_from = scene._simulation.world.things, rigid(rotation(-0.5 * Y))
    found = ev.placement_of(can, taken_from, things["Table"], things.values(), rigid(rotation(heading * Y)))
    assert (found.onto, found.beside) == ("Table", pot.name)
    assert [*found.offset, *found.direction] == pytest.approx([0.5 * sign, 0, sign, 0], abs=1e-3)
    assert (found.gap, found.turn) == pytest.approx((0.036, 0.5), abs=1e-3)


def test_what_stands_next_to_a_plate_is_no_neighbour_of_what_is_on_it():
    scene, _ = at_table()
    plate = scene.add_object("Plate", cylinder=(0.08, 0.01), position=(0, 0, 0.5), on="Table")._thing
    can = add_can(scene, x=0, z=0.5, on="Plate")._thing
    add_can(scene, "Pot", x=0.12, z=0.5)
    found = ev.placement_of(can, can.transform, plate, scene._simulation.world.things.values(), np.eye(4))
    assert (found.onto, found.beside) == ("Plate", None)
