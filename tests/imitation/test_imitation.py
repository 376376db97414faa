"""Characters that imitate: where things end, how they are held, and in what manner."""

import json

import numpy as np
import pytest
from staging import PAPER, REPOSITORY, TICK, add_can, at_table, finish, needs_paper

import vhuman as vh
from vhuman import imitation
from vhuman.geometry.transforms import Y, rigid, rotation, rotation_vector
from vhuman.imitation import events as ev
from vhuman.imitation.replay.episodes import episodes_of
from vhuman.imitation.replay.scheduler import bouts_of, room_in
from vhuman.world.footprints import Footprint


def saved(path, *events):
    ev.write_events(ev.EventSequence(events), path)
    return path


def taking(time, name, side, category="cylindrical", **facts):
    return ev.Event(time, "grasp", side, (name,), categories=(ev.Category("schlesinger", category),), **facts)


@needs_paper
def test_the_papers_events_run_unchanged(command, write, tmp_path):
    write(
        "scene.xml",
        f"""<scene><character name="Body"/><object name="Table" box="1 .9 .6" position="0 .45 .55" fixed="true"/>
        <object name="Ball-1" annotation="{REPOSITORY}/objects/ball.xml" position=".1 0 .4" on="Table"/></scene>""",
    )
    ran = command("imitate", PAPER / "events.xml", "--scene", "scene.xml", "-o", "out.glb", "--report", "r.json")
    assert (ran.code, "warning" in ran.err, (tmp_path / "out.glb").is_file()) == (0, False, True), ran.err
    (grasp,) = json.loads((tmp_path / "r.json").read_text())["tasks"][0]["grasps"]
    assert (grasp["object"], grasp["hand"], grasp["category"]) == ("Ball-1", "RightHand", "spherical")


def test_low_level_features_keep_an_unusual_hold_on_a_box_that_is_moved_turned_and_larger(tmp_path):
    def table(x, heading, scale):
        scene, body = at_table()
        box = scene.add_object(
            "Box", box=(0.05, 0.1, 0.07), position=(x, 0, 0.42), heading=heading, scale=scale, on="Table"
        )
        return scene, body, box._thing

    def grasp_of(scene, task):
        assert finish(scene, task).status is vh.Status.SUCCEEDED, task
        return task.grasp._grasp

    scene, body, box = table(-0.15, 0, 1)
    from_above = {"fingers": (0, -0.5, 0.85), "palm": (0, -0.85, -0.5), "point": (0, 0.6, 0), "type": "palmar"}
    shown = grasp_of(scene, body.run("grasp-object", object="Box", **{f"prefer-{k}": v for k, v in from_above.items()}))
    facts = {"joints": ev.joint_turns("r", shown.closed), "hand": shown.wrist_in_world, "state": ev.state_of(box)}
    file = saved(tmp_path / "e.xml", taking(2, "Box", "r", "palmar", **facts))

    misses = []
    for low_level in (True, False):
        scene, body, _ = table(-0.22, 195, 1.15)  # which looks like 15°
        grasp = grasp_of(scene, imitation.imitate(body, file, low_level=low_level))
        turn = rotation_vector(rotation(np.pi * Y) @ grasp.wrist[:3, :3] @ shown.wrist[:3, :3].T)
        misses.append(np.degrees([np.linalg.norm(turn), np.abs(grasp.closed - shown.closed).mean()]))
    assert (misses[0] < [12, 6]).all() and misses[1][0] > 25, misses


def test_hints_that_cannot_hold_give_way_to_the_search(tmp_path):
    scene, body = at_table()
    can = add_can(scene)._thing
    from_below = rigid(rotation([np.pi, 0, 0]), can.centre - 0.14 * Y)
    file = saved(tmp_path / "e.xml", taking(2, "Can", "r", hand=from_below, state=ev.state_of(can)))
    task = finish(scene, imitation.imitate(body, file))
    assert (task.status, task.grasp.category) == (vh.Status.SUCCEEDED, "cylindrical")
    assert body.joint("r_wrist")[0][1] > can.box()[0, 1]


def test_what_cannot_be_grasped_fails_with_the_reason(command, write, tmp_path):
    write(
        "s.xml", '<scene><character name="Body"/><object name="Rock" sphere=".04" position="0 3 .4" fixed="1"/></scene>'
    )
    ran = command("imitate", saved(tmp_path / "e.xml", taking(1, "Rock", "r")), "--scene", "s.xml", "-o", "out.glb")
    assert (ran.code, "Rock is " in ran.err, (tmp_path / "out.glb").is_file()) == (1, True, True), ran.err


def test_a_generated_plan_puts_other_objects_on_and_beside_each_other_with_both_hands_at_once(tmp_path):
    beside = ev.Placement("Table", np.zeros(2), "Pot", np.array([-1.0, 0]), 0.04)
    events = [taking(1, "Cup", "l"), taking(1.1, "Can", "r")]
    events += [ev.Event(3, "release", "l", placement=ev.Placement("Plate"))]
    file = saved(tmp_path / "e.xml", *events, ev.Event(3.1, "release", "r", placement=beside))
    imitation.generate_plan(file, tmp_path / "mine" / "lay.xml")

    scene, body = at_table(plans=[tmp_path / "mine"])
    can, pot, tin = add_can(scene, x=-0.32), add_can(scene, "Pot", x=-0.05, z=0.5), add_can(scene, "Tin", x=0.36, z=0.4)
    tray = scene.add_object("Tray", box=(0.12, 0.015, 0.16), position=(0.2, 0, 0.48), heading=25, on="Table")
    task = body.run("lay", cup="Tin", plate="Tray")
    events = scene.bake().report()["events"]
    assert task.status is vh.Status.SUCCEEDED, task
    assert [event["type"] for event in events if event["type"] != "collision"] == ["grasp"] * 2 + ["release"] * 2
    assert tin.position - tray.position == pytest.approx([0, 0.0725, 0], abs=0.004)
    assert can.position - pot.position == pytest.approx([-0.104, 0, 0], abs=0.004)


def test_hands_that_would_cross_take_turns(tmp_path):
    events = [taking(1, "Cup", "l"), taking(1.1, "Can", "r"), ev.Event(3, "release", "r"), ev.Event(4, "release", "l")]
    for x, expected in ((0.3, [["Cup", "Can"]]), (-0.3, [["Can"], ["Cup"]])):
        scene, _ = at_table()
        things = {"Cup": add_can(scene, "Cup", x=x)._thing, "Can": add_can(scene, x=-x)._thing}
        episodes = episodes_of(ev.EventSequence(tuple(events)), scene._simulation.grasps)
        bouts = bouts_of(episodes, room_in(things, np.eye(4), episodes))
        assert [[episode.object for episode in bout] for bout in bouts] == expected


def test_a_taken_spot_gives_the_nearest_free_one_and_a_hand_makes_way_for_the_other(tmp_path):
    scene, body = at_table()
    can, squatter = add_can(scene, x=-0.3), add_can(scene, "Squatter", x=0, z=0.46)
    add_can(scene, "Far", x=0.55, z=0.33)
    before, hanging = squatter.position, body.joint("r_wrist")[0]
    put = ev.Event(2, "release", placement=ev.Placement("Table", np.array([0, -0.4])))
    file = saved(tmp_path / "e.xml", taking(1, "Can", "r"), put, taking(3, "Far", "r"))
    task = finish(scene, imitation.imitate(body, file))
    assert (task.status, [grasp.hand for grasp in task.grasps]) == (vh.Status.SUCCEEDED, ["RightHand", "LeftHand"])
    assert 0.01 < Footprint.of(can._thing).gap(Footprint.of(squatter._thing)) < 0.045
    assert squatter.position == pytest.approx(before)
    assert body.joint("r_wrist")[0] == pytest.approx(hanging, abs=0.15)


def test_a_style_sets_the_hand_type_tempo_opening_and_arc(write):
    def performed(**facts):
        scene, body = at_table()
        add_can(scene, x=-0.03, z=0.4)
        example = {"size": [0.06, 0.12, 0.06], "hand": "LeftHand", "type": "palmar"}
        style = {"format": "vhuman-style", "version": 1, "examples": [example], **facts}
        imitation.apply_style(body, write("style.json", json.dumps(style)))
        task, arm, path, apertures = body.run("grasp-object", object="Can"), body._actor.arms["l"], [], []
        while not task.done:
            scene.step(TICK)
            apertures.append(arm.hand.aperture(arm.posture))
        assert (task.grasp.hand, task.grasp.category) == ("LeftHand", "palmar")
        seconds, task = scene.time, body.run("put-down", onto="Table", position=(0.27, 0, 0.4))
        while not task.done:
            scene.step(TICK)
            path.append(arm.wrist[:3, 3])
        arc = (np.max(path, 0)[1] - (path[0][1] + path[-1][1]) / 2) / np.linalg.norm(path[-1] - path[0])
        return seconds, max(apertures[len(apertures) // 2 :]) - apertures[-1], arc

    brisk, grand = performed(tempo=1.4, opening=0.02, carry_arc=0.2), performed(tempo=0.7, opening=0.05, carry_arc=0.5)
    assert grand[0] / brisk[0] > 1.6
    assert (brisk[1], grand[1]) == pytest.approx((0.02, 0.05), abs=0.012)
    assert (brisk[2], grand[2]) == pytest.approx((0.2, 0.5), abs=0.08)
