"""Many characters and things in one scene, and long bakes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vhuman as vh
from vhuman.geometry.grid import Grid, file_box
from vhuman.geometry.transforms import Y, rigid, rotation, transform_points
from vhuman.motion import grasp_planner, motion_request
from vhuman.support import disk_arrays


def station(scene, name, x, heading=0.0, spin=0.0, shift=0.0):
    frame = rigid(rotation(np.radians(heading) * Y), (x, 0, 0))
    body = scene.add_character(name, position=(x, 0, 0), heading=heading)
    scene.add_object(
        f"{name} table",
        box=(1.2, 0.9, 0.6),
        position=transform_points(frame, (0, 0.45, 0.55)),
        heading=heading,
        fixed=True,
    )
    place = transform_points(frame, (shift - 0.2, 0, 0.44))
    scene.add_object(f"{name} can", cylinder=(0.032, 0.13), position=place, heading=spin, on=f"{name} table")
    return body, frame


@pytest.fixture
def work(monkeypatch):
    """The searches and the routes that are worked out."""
    done = []
    for module, name in ((grasp_planner, "search"), (motion_request, "candidate_routes")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real, name=name: done.append(name) or real(*given))
    return done


def test_what_one_has_worked_out_serves_others_only_as_far_as_their_situation_is_the_same(work):
    scene, ends = vh.Scene(), {}
    cases = {"First": {}, "Same": {"heading": 130, "spin": 40}, "Near": {"shift": 0.03}, "Barred": {}}
    for k, (name, facts) in enumerate(cases.items()):
        body, frame = station(scene, name, 4 * k, **facts)
        if name == "Barred":
            scene.add_object("Bar", box=(0.04, 0.3, 0.04), position=(4 * k - 0.3, 1.05, 0.36), fixed=True)
        work.clear()
        touched = set()
        (task := body.run("pick-up", object=f"{name} can")).on("contact", lambda event, t=touched: t.add(event.object))
        assert task.wait().status == "succeeded" and touched == {f"{name} can"}
        ends[name] = (
            set(work),
            transform_points(np.linalg.inv(frame), scene[f"{name} can"].position),
            task.grasp.squeeze,
        )
    assert [end[0] for end in ends.values()] == [
        {"search", "candidate_routes"},
        set(),
        {"candidate_routes"},
        {"search", "candidate_routes"},
    ]
    assert ends["Same"][1] == pytest.approx(ends["First"][1], abs=2e-4)
    assert ends["Same"][2] == pytest.approx(ends["First"][2], rel=0.01)


def test_a_still_character_sleeps_until_it_is_needed_or_touched():
    scene = vh.Scene()
    body, _ = station(scene, "Body", 0)
    crowd = scene._simulation.crowd
    scene.step(0.5)
    assert crowd.awake == []
    scene.add_object("Ball", sphere=0.04, position=body.joint("r_middle2")[0] + (-1, 0, 0))
    scene.step(0.1)
    scene["Ball"].position = body.joint("r_middle2")[0]
    assert {touch.object for touch in scene.step(1 / 60)} == {"Ball"}
    scene.remove("Ball")
    assert body.run("pick-and-place", object="Body can").wait().status == "succeeded"
    scene.step(5)
    assert crowd.awake == []
    body.position = 3, 0, 0
    assert body.joint("r_ankle")[0][0] > 2.5


boxes = st.tuples(*[st.floats(-40, 40)] * 3, *[st.sampled_from([0.0, 0.03, 0.6, 3.0, 70.0])] * 3)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.none() | boxes), max_size=80), boxes)
def test_the_grid_finds_just_the_boxes_that_a_plain_search_does(changes, wanted):
    grid, known = Grid(), {}
    for member, box in changes:
        if box is not None:
            known[member] = low, high = np.array(box[:3]), np.add(box[:3], box[3:])
            slot = grid.slots[member] if member in grid.slots else grid.add(member)
            file_box(grid.address, slot, tuple(low), tuple(high))
        elif known.pop(member, None):
            grid.remove(member)
    corners = np.array([wanted[:3], np.add(wanted[:3], wanted[3:])])
    meeting = [
        k for k, (low, high) in known.items() if (low <= corners[1] + 9).all() and (high >= corners[0] - 9).all()
    ]
    assert grid.near(corners, 9) == meeting


def test_a_bake_that_goes_through_files_is_the_same(monkeypatch, tmp_path):
    def bake(name):
        station(scene := vh.Scene(), "Body", 0)[0].run("pick-and-place", object="Body can")
        scene.bake().save(tmp_path / name)
        return (tmp_path / name).read_bytes()

    plain = bake("plain.glb")
    for name, value in (("_MOST_IN_MEMORY", 3000), ("_STRETCH", 7)):
        monkeypatch.setattr(disk_arrays, name, value)
    monkeypatch.setattr("vhuman.scene.track_buffer._KEPT", 11)
    assert bake("spilled.glb") == plain
