"""The commands, their exit codes, and the report."""

import json
import subprocess
import sys

import pytest
import trimesh
from staging import REPOSITORY

SCENE = """<scene>
<character name="Body"/>
<object name="Table" box="1.2 0.9 0.6" position="0 0.45 0.55" fixed="true"/>
<object name="Ball" annotation="ball.xml" position="-0.2 0 0.42" on="Table"/>
<run plan="{plan}" character="Body"><param name="object">{object}</param></run>
</scene>"""


def test_run_writes_every_output_and_the_report(command, write, tmp_path):
    write("scene.xml", SCENE.format(plan="pick-up", object="Ball"))
    ran = command("run", "scene.xml", "-o", "new/a.glb", "-o", "a.BVH", "--report", "r.json", "--fps", 24, "--seed", 3)
    assert ran.code == 0, ran.err
    assert "Body: pick-up succeeded: Ball in a " in ran.out
    assert (tmp_path / "new/a.glb").read_bytes()[:4] == b"glTF"
    assert (tmp_path / "a.BVH").read_text().startswith("HIERARCHY")

    report = json.loads((tmp_path / "r.json").read_text())
    assert [report[name] for name in ("version", "succeeded", "fps", "seed")] == [1, True, 24, 3]
    (task,), (_, ball), events = report["tasks"], report["objects"], report["events"]
    assert (task["plan"], task["status"], task["reason"], task["started"]) == ("pick-up", "succeeded", None, 0)
    assert (task["grasps"][0]["object"], task["grasps"][0]["port"]) == ("Ball", "ball-port")
    assert ball["position"][1] > 0.9 + 0.034 + 0.1
    (grasp,) = [event for event in events if event["type"] == "grasp"]
    assert events[0]["time"] < grasp["time"] < task["ended"] < report["duration"]
    assert events == sorted(events, key=lambda event: event["time"])

    manual = (REPOSITORY / "docs/command-line.md").read_text()
    for name in {*report, *task, *task["grasps"][0], *ball, *grasp, *events[0]}:
        assert f"`{name}`" in manual


def test_a_failed_plan_exits_1_with_the_reason_and_the_animation_so_far(command, write, tmp_path):
    write("scene.xml", SCENE.format(plan="pick-up", object="Table"))
    ran = command("run", "scene.xml", "-o", "a.glb", "-o", "r.json")
    assert ran.code == 1
    assert "pick-up failed: Table is fixed in place" in ran.err
    assert (tmp_path / "a.glb").exists()
    assert json.loads((tmp_path / "r.json").read_text())["succeeded"] is False


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "gone.xml"], "gone.xml: cannot read it"),
        (["run", "bad.xml"], "bad.xml:5: unknown object 'Bal'"),
        (["run", "good.xml", "--plans", "x" * 300], "Check the path"),
        (["run", "."], "cannot read it"),
        (["run", "good.xml", "-o", "b.avi"], "unknown output format"),
        (["run", "good.xml", "-o", "good.xml/b.glb"], "cannot write it"),
        (["run", "good.xml", "--report", "good.xml"], "is also an input"),
        (["run", "good.xml", "--fps", "0"], "--fps"),
        (["run", "good.xml", "--fps", "nan"], "fps"),
        (["run", "good.xml", "--plans", "gone"], "no such folder"),
        (["run", "empty.xml", "-o", "b.bvh"], "character"),
        (["grasp", "gone.obj"], "gone.obj"),
        (["grasp", REPOSITORY / "objects/ball.xml", "--hand", "foot"], "unknown value 'foot'"),
        (["grasp", REPOSITORY / "objects/ball.xml", "--up", "x"], "up must be"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(command, write, tmp_path, arguments, message):
    write("good.xml", SCENE.format(plan="pick-up", object="Ball"))
    write("bad.xml", SCENE.format(plan="pick-up", object="Bal"))
    write("empty.xml", '<scene><object name="Ball" sphere="0.1" on="floor"/></scene>')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    ran = command(arguments[0], "-o", "a.glb", *arguments[1:])
    assert ran.code == 2
    assert message in ran.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_grasp_needs_only_a_mesh(command, tmp_path):
    trimesh.creation.box((40, 50, 110)).export(tmp_path / "carton.stl")
    ran = command("grasp", "carton.stl", "--up", "z", "--scale", 0.001, "--hand", "LeftHand", "-o", "a.glb")
    assert ran.code == 0, ran.err
    assert "pick-up succeeded: carton in a " in ran.out
    assert "LeftHand" in ran.out


def test_check_passes_every_shipped_file_with_no_warning(command):
    files = [path for name in ("scenes", "plans", "objects", "grasp_db") for path in (REPOSITORY / name).rglob("*.xml")]
    ran = command("check", "demo", *files)
    assert ran.code == 0, ran.err
    assert ran.out.count(": a sound ") == len(files) + 1
    assert "warning" not in ran.err


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('<behavior type="Lift"><param name="height">high</param></behavior>', "expected a number"),
        ('<behavior type="GraspClose"><param name="grasp-type">tipp</param></behavior>', "Did you mean 'tip'?"),
        ('<call plan="pick-up"><param name="objet">Mug</param></call>', "Did you mean 'object'?"),
    ],
)
def test_check_finds_a_plans_mistakes_that_need_no_scene(command, write, step, message):
    ran = command("check", write("plan.xml", f"<plan>\n{step}</plan>"))
    assert ran.code == 2
    assert "plan.xml:2: " in ran.err
    assert message in ran.err


def test_help_loads_no_heavy_library():
    code = "import sys, vhuman.cli.main; print({'numba', 'numpy', 'pybullet'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
