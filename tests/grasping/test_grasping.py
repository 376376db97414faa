"""The grasp search, its proof, pinned grasps and clutter."""

from __future__ import annotations

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from household import box, cup
from staging import CAN, TICK, TOP, Take, add_can, at_table, depth_in_box, finish, hand_spheres, overlap, succeed

import vhuman as vh
from vhuman.geometry.transforms import inverse, rotation_vector, transform_points
from vhuman.grasping import search
from vhuman.grasping.hold_test import Contacts
from vhuman.grasping.physics_check import directions_held
from vhuman.grasping.quality import quality


def picked(seed=0, given=None, height=1.75, **facts) -> vh.Grasp:
    scene, body = at_table(height, seed=seed)
    scene.add_object("Thing", **{"position": (-0.15, 0, 0.44), "on": "Table", **facts})
    return succeed(scene, body.run("pick-up", object="Thing", **given or {})).grasp


def skin_of(grasp: vh.Grasp) -> np.ndarray:
    """In the object's space."""
    inner = grasp._grasp
    return inner.hand.skin_points(inner.closed, inner.wrist)


def apart(one: vh.Grasp, other: vh.Grasp) -> tuple[float, float]:
    """Millimetres between the middles of their contacts, and degrees between their wrists."""
    a, b = one._grasp, other._grasp
    turn = np.linalg.norm(rotation_vector(inverse(a.wrist) @ b.wrist))
    return 1000 * np.linalg.norm(a.contacts.points.mean(0) - b.contacts.points.mean(0)), np.degrees(turn)


@pytest.fixture(scope="module")
def can() -> vh.Grasp:
    return picked(cylinder=CAN, mass=0.35)


def test_a_full_can_is_wrapped_by_its_body_and_a_die_is_pinched(can):
    assert (can.category, can.port) == ("cylindrical", "body")
    assert len(can.touching) >= 8
    assert picked(box=(0.016, 0.016, 0.016)).category in ("tip", "palmar")


def test_a_large_ball_does_not_swallow_the_palm():
    grasp = picked(sphere=0.06, mass=0.2)
    assert 0.06 - np.linalg.norm(skin_of(grasp), axis=1).min() < 0.002


def test_no_skin_comes_through_a_cup_with_walls_of_one_millimetre(tmp_path):
    cup(34, 34, 120, wall=1).export(tmp_path / "cup.stl")
    grasp = picked(model=tmp_path / "cup.stl", mass=0.15, given={"grasptype": "cylindrical"})
    x, y, z = skin_of(grasp).T
    assert 0.033 < np.hypot(x, z)[(y > 0.002) & (y < 0.118)].min() < 0.035
    assert grasp.verify() == 6


def test_a_flat_key_is_pinched_off_the_table():
    grasp = picked(box=(0.06, 0.004, 0.022), mass=0.012)
    assert "thumb3" in grasp.touching
    assert all(part.endswith("3") for part in grasp.touching)
    assert skin_of(grasp)[:, 1].min() > -0.002 - 0.001


def test_no_finger_is_in_another(can):
    hand = can._grasp.hand
    assert hand.crossing(can._grasp.closed) < 0.003
    crossed = can._grasp.closed.copy()
    crossed[3, 0], crossed[6, 0] = -0.4, 0.4
    assert "each other's way" in str(replace(can._grasp, closed=crossed).fault(1000))


def test_another_seed_gives_another_good_grasp(can):
    other = picked(seed=1, cylinder=CAN, mass=0.35)
    assert max(apart(can, other)) > 1
    assert other.quality > 0.05


def test_the_proofs_pass_a_hold_and_fail_fingers_with_no_thumb(can):
    assert can.quality > 0.05
    assert can.verify() == 6
    grasp, contacts = can._grasp, can._grasp.contacts
    one_side = contacts.pushes @ contacts.pushes[contacts.links == contacts.links.max()][0] > 0.8
    pushing = Contacts(contacts.points[one_side], contacts.pushes[one_side], contacts.links[one_side], 0.0)
    assert quality(pushing, grasp.thing) == 0
    assert str(pushing.fault(grasp.thing, 400)) == "it would slip out of the fingers"
    assert directions_held(grasp.hand, grasp.hand.limited(grasp.type.start), grasp.wrist, pushing, grasp.thing, 400) < 3


def test_the_trial_fails_a_hand_that_is_too_weak(can):
    grasp = can._grasp
    assert directions_held(grasp.hand, grasp.closed, grasp.wrist, grasp.contacts, grasp.thing, 0.5) < 6


def test_the_command_reports_contacts_quality_and_the_trial(command, tmp_path, write):
    write(
        "ball.xml",
        '<annotated-object><grasp-port type="SPHERICAL"><radius>0.03</radius></grasp-port></annotated-object>',
    )
    result = command("grasp", "ball.xml", "--verify", "--report", "r.json", "--save-grasp", "g.xml")
    assert result.code == 0
    assert "6 of 6" in result.out
    (grasp,) = json.loads((tmp_path / "r.json").read_text())["tasks"][0]["grasps"]
    assert grasp["directions_held"] == 6
    assert grasp["quality"] > 0.05
    for contact in grasp["contacts"]:
        assert np.allclose(contact["point"], -0.03 * np.array(contact["push"]), atol=0.003)
    assert command("check", "g.xml").code == 0
    assert command("grasp", "ball.xml", "--pin", "g.xml").code == 0


def test_a_keep_off_region_moves_the_grasp(write):
    rod = '<grasp-port type="CYLINDRICAL"><radius>0.02</radius><length>0.26</length></grasp-port>'
    upper = '<keep-off type="BOX"><position>0 0.065 0</position><size>0.06 0.15 0.06</size></keep-off>'
    free, barred = (
        picked(annotation=write(f"{k}.xml", f"<annotated-object>{rod}{extra}</annotated-object>"))
        for k, extra in enumerate(("", upper))
    )
    assert max(point[1] for _, point, _ in free.contacts) > 0
    assert max(point[1] for _, point, _ in barred.contacts) < -0.01


BOX = {"box": (0.04, 0.16, 0.07), "mass": 0.3}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    grasp, path = picked(**BOX), tmp_path_factory.mktemp("pins") / "box.grasp.xml"
    grasp.save(path)
    return grasp, path


class TestPinning:
    def test_it_is_used_as_it_is_whatever_the_seed_and_the_place(self, saved):
        grasp, path = saved
        again = picked(seed=5, pin=path, position=(-0.25, 0, 0.5), heading=-15, **BOX)
        assert np.allclose(again._grasp.wrist, grasp._grasp.wrist, atol=1e-3)
        assert np.abs(skin_of(again) - skin_of(grasp)).max() < 0.003

    def test_an_edit_moves_it(self, saved, write):
        grasp, path = saved
        x, y, z = grasp._grasp.contacts.points.mean(0)
        lower = re.sub("<position>.*</position>", f"<position>{x} {y - 0.02} {z}</position>", path.read_text())
        again = picked(pin=write("lower.xml", lower), **BOX)
        assert again._grasp.wrist[1, 3] - grasp._grasp.wrist[1, 3] == pytest.approx(-0.02, abs=0.004)

    def test_the_other_hand_mirrors_it(self, saved, tmp_path):
        grasp, path = saved
        grasp.save(tmp_path / "left.xml", mirrored=True)
        for pin, given in ((path, {"hand": "LeftHand"}), (tmp_path / "left.xml", {})):
            left = picked(pin=pin, position=(0.15, 0, 0.44), given=given, **BOX)
            assert left.hand == "LeftHand"
            assert np.allclose(left._grasp.wrist[:3, 3] * [-1, 1, 1], grasp._grasp.wrist[:3, 3], atol=0.004)

    def test_it_is_refitted_to_a_larger_hand(self, saved):
        grasp, path = saved
        larger = picked(height=1.98, pin=path, **BOX)
        millimetres, degrees = apart(grasp, larger)
        assert millimetres < 20
        assert degrees < 12
        assert larger.depth < 0.002

    def test_one_that_cannot_hold_fails_and_is_not_replaced(self, saved, write):
        away = re.sub("<position>.*</position>", "<position>0 0.3 0</position>", saved[1].read_text())
        scene, body = at_table()
        scene.add_object("Thing", position=(-0.15, 0, 0.44), on="Table", pin=write("away.xml", away), **BOX)
        assert "pinned grasp" in finish(scene, body.run("pick-up", object="Thing")).reason

    def test_a_faulty_file_names_its_line(self, saved, write):
        path = write("bad.xml", saved[1].read_text().replace("RightHand", "RigthHand"))
        with pytest.raises(vh.InputError, match=r"bad\.xml:3: .*Did you mean 'RightHand'"):
            picked(pin=path, **BOX)


def test_a_search_is_remembered_and_a_damaged_memory_is_made_again(monkeypatch, tmp_path):
    at_table()  # the human comes from the usual cache
    searches, finalists = [], search.finalists
    monkeypatch.setattr(search, "finalists", lambda *arguments: searches.append(1) or finalists(*arguments))
    monkeypatch.setattr("vhuman.motion.grasp_planner.from_set", lambda *arguments: iter(()))
    cached = search.cached

    def in_own_folder(*arguments, **options):
        with monkeypatch.context() as patch:
            patch.setenv("VHUMAN_CACHE", str(tmp_path))
            return cached(*arguments, **options)

    monkeypatch.setattr(search, "cached", in_own_folder)
    first, second = picked(sphere=0.03), picked(sphere=0.03)
    assert len(searches) == 1
    (entry,) = tmp_path.glob("grasps/*")
    entry.write_bytes(entry.read_bytes()[:300])
    third = picked(sphere=0.03)
    picked(sphere=0.03, mass=1.0)
    assert len(searches) == 3
    assert apart(first, second) == apart(first, third) == pytest.approx((0, 0), abs=1e-5)


def test_a_can_is_taken_from_between_two_others_under_a_shelf():
    scene, body = at_table()
    add_can(scene, x=-0.15, z=0.48)
    boxes = {
        "Left": ((-0.02, TOP + 0.08, 0.5), (0.06, 0.16, 0.1)),
        "Right": ((-0.3, TOP + 0.08, 0.52), (0.06, 0.16, 0.1)),
    }
    boxes["Shelf"] = ((0, TOP + 0.26, 0.65), (1.0, 0.02, 0.42))
    for name, (position, size) in boxes.items():
        scene.add_object(name, box=size, position=position, fixed=True)
    body.run("pick-up", object="Can")
    take = Take.of(scene)
    outline = scene["Can"]._thing.shape.outline
    for frame in range(0, len(take.poses), 4):
        points = np.vstack([take.skin(frame), transform_points(take.objects["Can"][frame], outline)])
        assert max(depth_in_box(points, *box) for box in boxes.values()) < 0.003
    assert take.objects["Can"][-1, 1, 3] - take.objects["Can"][0, 1, 3] > 0.1


def test_a_grasp_that_fails_on_the_way_is_followed_by_another():
    scene, body = at_table()
    can, task = add_can(scene), body.run("pick-up", object="Can")
    arm = body._actor.arms["r"]
    while arm.motion is None or not arm.motion.done:
        scene.step(TICK)
    scene.step(3 * TICK)
    first = arm.grasp
    can.position = can.position + np.array([0.1, 0, 0.12])  # snatched as the fingers close
    succeed(scene, task)
    assert arm.grasp is not first
    assert can.held_by == ("Body", "RightHand")


def test_a_position_between_shelves_chooses_the_lower_one(tmp_path):
    (box((400, 20, 300), (0, 500, 0)) + box((400, 20, 300), (0, 900, 0))).export(tmp_path / "shelves.stl")
    scene = vh.Scene()
    scene.add_object("Shelves", model=tmp_path / "shelves.stl", fixed=True)
    for k, (y, surface) in enumerate([(0, 0.91), (0.6, 0.51), (0.5, 0.51), (0.2, 0.91)]):
        ball = scene.add_object(f"Ball-{k}", sphere=0.02, position=(0.1 * k - 0.15, y + 0.005, 0), on="Shelves")
        assert ball.position[1] == pytest.approx(surface + 0.02, abs=1e-4)


def test_an_arm_goes_around_the_other_one():
    scene, body = at_table()
    add_can(scene, "Near", x=-0.02, z=0.4)
    add_can(scene, "Far", x=0.0, z=0.62)
    succeed(scene, body.run("grasp-object", object="Near", hand="LeftHand"))
    task, arms, deepest = body.run("pick-up", object="Far", hand="RightHand"), body._actor.arms, -1.0
    while not task.done:
        scene.step(TICK)
        deepest = max(deepest, overlap(hand_spheres(arms["r"]), hand_spheres(arms["l"])))
    assert task.status is vh.Status.SUCCEEDED, task.reason
    assert deepest < 0


def test_a_thing_behind_the_back_is_refused_unless_the_body_may_turn():
    scene, body = at_table()
    scene.add_object("Stand", box=(0.4, TOP, 0.3), position=(-0.1, TOP / 2, -0.65), fixed=True)
    add_can(scene, x=-0.1, z=-0.56, on="Stand")
    assert re.search("behind Body|out of reach", finish(scene, body.run("pick-up", object="Can", walk=False)).reason)
    succeed(scene, body.run("pick-up", object="Can"))


@pytest.mark.parametrize("shape", [{"cylinder": (0.033, 0.12)}, {"box": (0.26, 0.02, 0.26)}])
def test_a_search_that_cannot_succeed_gives_up_within_its_budget(shape):
    scene, body = at_table()
    scene.add_object("Exhibit", position=(0, 0, 0.45), on="Table", **shape)
    for k, (x, y, z) in enumerate([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, 1, 0)]):
        pane = np.where([x, y, z], 0.01, 0.31)
        scene.add_object(f"Pane{k}", box=pane, position=(0.15 * x, 1.05 + 0.15 * y, 0.45 + 0.15 * z), fixed=True)
    task = finish(scene, body.run("pick-up", object="Exhibit"))
    assert task.status is vh.Status.FAILED and "cannot grasp Exhibit" in task.reason
    assert 3 < body._actor.context.budget.spent < 9
