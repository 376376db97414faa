"""A running scene is saved and loaded."""

import json
import shutil

import numpy as np
import pytest
from staging import REPOSITORY, TICK, TOP, add_can, at_table, baked, call, do, succeed

import vhuman as vh

SAMPLE = REPOSITORY / "tests" / "samples" / "1" / "saved-scene.json"


def test_a_task_ends_the_same_from_a_save_in_each_of_its_steps(tmp_path):
    scene, body = at_table()
    add_can(scene)
    task, steps = body.run("pick-and-place", object="Can", position=(0.15, 0, 0.45)), {}
    while not task.done:
        scene.step(TICK)
        now = (*(step.label for step in body._actor.running), scene["Can"].held_by)
        if now not in steps and not task.done:
            scene.save(path := steps.setdefault(now, tmp_path / f"{len(steps)}.json"))
    assert len(steps) > 5 and task.reason is None
    for (*_, held_by), path in steps.items():
        loaded = vh.Scene.load(path)
        assert loaded["Can"].held_by == held_by and loaded.time > 0
        baked(loaded)
        assert loaded["Can"].position == pytest.approx(scene["Can"].position, abs=0.004) and not loaded["Can"].held_by


def test_a_plan_goes_on_in_its_loop_with_its_signals_and_the_rest_of_its_wait(tmp_path, plan):
    scene, body = at_table()
    lap = '<signal name="lap" to="Body"/>' + do("Wait", duration=1)
    body.run(
        plan(f'<repeat times="3">{lap}</repeat>', '<await signal="go"/>', call("look-at", at="Table"))
    ).name = "Laps"
    scene.signal("go")
    scene.step(1.5)
    scene.save(tmp_path / "a.json")
    loaded, laps = vh.Scene.load(tmp_path / "a.json"), []
    loaded.on("signal", laps.append)
    (task,) = loaded.tasks
    assert succeed(loaded, task).ended == pytest.approx(succeed(scene, scene.tasks[0]).ended, abs=0.1)
    assert len(laps) == 1 and task.name == "Laps"


def test_seats_doors_flying_things_and_what_was_removed(tmp_path):
    scene, _ = at_table()
    scene.add_object("Stool", box=(0.4, 0.45, 0.4), position=(3, 0.225, 0), fixed=True)
    sitter = scene.add_character("Sitter", seat="Stool", height=1.75)
    cupboard = scene.add_object("Cupboard", urdf=REPOSITORY / "objects" / "cupboard.urdf", position=(-3, 0, 0))
    door = next(thing for thing in scene.objects if thing.opening is not None)
    door.opening, cupboard.position = 0.4, cupboard.position + np.array([0, 0, 1])
    ball = scene.add_object("Ball", sphere=0.03, position=(0, 3, 3))
    scene.remove(add_can(scene))
    scene.step(0.3)
    scene.save(tmp_path / "a.json")
    loaded = vh.Scene.load(tmp_path / "a.json")
    for own in (scene, loaded):
        own.step(0.2)
    assert "Can" not in loaded and loaded[door.name].opening == pytest.approx(0.4)
    assert loaded[door.name].position == pytest.approx(door.position)
    assert loaded["Ball"].position == pytest.approx(ball.position, abs=0.02)
    assert loaded["Sitter"].joint("l_hip")[0] == pytest.approx(sitter.joint("l_hip")[0], abs=0.02)


def test_both_hands_still_hold_a_carton(tmp_path):
    scene, body = at_table()
    scene.add_object("Carton", box=(0.3, 0.22, 0.22), mass=2, position=(0, 0, 0.42), on="Table")
    succeed(scene, body.run("pick-up", object="Carton"))
    scene.save(tmp_path / "a.json")
    loaded = vh.Scene.load(tmp_path / "a.json")
    loaded["Body"].run("put-down")
    baked(loaded)
    assert loaded["Carton"].position[1] == pytest.approx(TOP + 0.11, abs=0.003)


def test_the_sample_opens_in_another_folder(tmp_path):
    scene = vh.Scene.load(shutil.copy(SAMPLE, tmp_path))
    assert scene["Mug"].held_by == ("Zoë", "RightHand") and [task.plan for task in scene.tasks] == ["pick-and-place"]
    baked(scene)
    assert scene["Mug"].position[0] == pytest.approx(0.15, abs=0.03)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "Upgrade"), ({"format": "other"}, "Scene.save"), ({"objects": {"Mug": {}}}, "damaged")],
)
def test_a_wrong_file_is_refused(write, change, message):
    with pytest.raises(vh.InputError, match=message):
        vh.Scene.load(write("a.json", json.dumps(json.loads(SAMPLE.read_bytes()) | change)))
