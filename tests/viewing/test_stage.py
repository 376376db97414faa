"""The stage's protocol, through real sockets."""

import json
import re
import signal
import subprocess
import sys

import numpy as np
import pytest
from serving import CAN, Caller, block_obj, director_of, fetch, served, upload
from staging import REPOSITORY

import vhuman as vh
from vhuman.formats.reading import read_asset
from vhuman.viewing.web.clients import Client


@pytest.fixture
def server(tmp_path):
    with served(tmp_path / "scene") as server:
        yield server


@pytest.fixture
def caller(server):
    with Caller(server) as caller:
        caller.until("poses")
        yield caller


def test_a_client_is_told_the_version_and_the_scene_before_any_pose(caller, server, tmp_path):
    hello, models, poses = caller.heard[0], caller.models(), caller.until("poses")["poses"]
    assert (hello["type"], hello["version"]) == ("hello", 1)
    assert len(poses["Body"]) == 7 * len(models["Body"]["joints"])
    assert poses["Can"] == pytest.approx([-0.2, 0.965, 0.44, 0, 0, 0, 1], abs=1e-3)
    (tmp_path / "body.glb").write_bytes(fetch(server, models["Body"]["url"])[1])
    assert read_asset(tmp_path / "body.glb").document["skins"]


def test_the_manual_names_every_message(caller):
    page = (REPOSITORY / "docs" / "protocol.md").read_text("utf-8")
    assert [kind for kind in caller.heard[0]["accepts"] if f"`{kind}`" not in page] == []


def test_an_object_that_is_moved_during_a_reach_is_picked_up_and_the_take_downloads(caller, server, tmp_path):
    assert fetch(server, "/download/take.glb")[0] == 400
    task = caller.ask("run", plan="pick-up", params={"object": "Can"})["task"]
    caller.until("take", lambda take: take["last"] > 10)
    assert caller.ask("move", name="Can", position=[-0.1, 0.965, 0.5])["ok"]
    assert caller.ending(task)["kind"] == "success"
    poses = caller.until("poses")
    assert [(hold["character"], hold["object"]) for hold in poses["holds"]] == [("Body", "Can")]
    assert poses["poses"]["Can"][1] > 1.06 and poses["touching"]["Body"]
    assert {"contact", "grasp"} <= {message.get("kind") for message in caller.heard}

    caller.socket.send(json.dumps({"type": "seek", "frame": 0}))
    assert caller.until("frame")["poses"]["Can"][:3] == pytest.approx([-0.2, 0.965, 0.44], abs=1e-3)
    (tmp_path / "take.glb").write_bytes(fetch(server, "/download/take.glb")[1])
    assert read_asset(tmp_path / "take.glb").key_times(0)[-1] > 1.5


def test_a_task_is_cancelled_and_a_mistake_is_explained(caller):
    task = caller.ask("run", plan="wait-for", params={"signal": "never"})["task"]
    caller.socket.send(json.dumps({"type": "halt", "task": task}))
    assert caller.ending(task)["kind"] == "halt"
    assert "Did you mean 'pick-up'" in caller.ask("run", plan="pickup!", params={"object": "Can"})["error"]
    assert "position must be 3 numbers" in caller.ask("move", name="Can", position=[0, "1", 0])["error"]
    assert "unknown type of message" in caller.ask("dance")["error"]


def test_what_is_added_removed_or_changed_outlasts_a_restart_and_the_server(tmp_path):
    def check(scene):
        assert sorted(thing.name for thing in scene.objects) == ["Ball", "Table", "block"]
        assert scene["block"]._thing.ports[0].frame[:3, 3] == pytest.approx([0, 0.02, 0])
        assert scene["block"].position[1] == pytest.approx(0.95, abs=1e-3)

    with served(tmp_path / "scene") as server, Caller(server) as caller:
        assert caller.ask("add", name="Ball", object={"sphere": 0.03, "position": [0.2, 0, 0.5], "on": "Table"})["ok"]
        status, answer = upload(server, {"block.obj": block_obj((50, 100, 50))})
        assert (status, json.loads(answer)["size"]) == (200, [0.05, 0.1, 0.05])
        assert caller.ask("remove", name="Can")["ok"]
        port = caller.ask("ports", object="block")["ports"][0]["name"]
        assert "<grasp-port" in caller.ask("port", object="block", port=port, position=[0, 0.02, 0])["xml"]
        assert caller.ask("restart")["ok"]
        check(server.stage.scene)
        assert caller.ask("scene.save", name="mine")["ok"]
    check(vh.Scene.load((tmp_path / "scene").rename(tmp_path / "moved") / "mine.xml"))


def test_an_uploaded_rig_takes_the_characters_place_until_that_is_undone(tmp_path):
    def height():
        caller.until("scene")
        return np.reshape(caller.until("poses")["poses"]["Body"], (-1, 7))[:, 1].max()

    (scene := vh.Scene()).add_character("Child", height=1.2)
    scene["Child"].run("Wait", duration=0.1)
    scene.bake().save(tmp_path / "child.glb")
    waiting = '<run plan="wait-for"><param name="signal">go</param></run>'
    run = '<run plan="pick-up"><param name="object">Can</param></run>'
    with served(tmp_path / "scene", CAN + waiting + run) as server, Caller(server) as caller:
        caller.until("poses")
        assert upload(server, {"child.glb": (tmp_path / "child.glb").read_bytes()})[0] == 200
        assert 1.0 < height() < 1.2
        assert caller.ask("remove", name="Can")["ok"] and caller.ask("restart")["ok"]
        assert 1.0 < height() < 1.2 and [task.plan for task in server.stage.scene.tasks] == ["wait-for"]
        assert caller.ask("scene.save", name="mine")["ok"]
        assert len([*(tmp_path / "scene" / "mine.files").glob("*/child.glb")]) == 1
        assert caller.ask("undo")["edit"] == "Remove Can" and caller.until("scene") and caller.ask("undo")["ok"]
        assert height() > 1.5


def test_a_drafts_mistake_comes_with_its_line(caller):
    draft = '<plan>\n  <Wait duration="0.1"/>\n  <behavior type="Reech"/>\n</plan>'
    (error,) = caller.ask("plan.check", text=draft)["errors"]
    assert error["line"] == 3 and "'Reach'" in error["text"]
    task = caller.ask("plan.run", text=draft.replace('<behavior type="Reech"/>', ""))["task"]
    assert caller.ending(task)["kind"] == "success"


def test_a_command_shows_in_the_poses_within_three_ticks_once_its_grasp_is_known(tmp_path):
    stage, client = director_of(tmp_path).stage, Client(1, lambda: None)
    stage.clients, stage.scene.budget = (client,), None  # so that no clock has a say
    stage.tick()
    before = json.loads(stage.snapshot.text)["poses"]["Body"]
    client.inbox.append({"type": "run", "plan": "pick-up", "params": {"object": "Can"}})
    for _ in range(3):
        stage.tick()
    assert json.loads(stage.snapshot.text)["poses"]["Body"] != before


def test_the_command_serves_until_it_is_stopped():
    words = [sys.executable, "-m", "vhuman", "serve", "demo", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
            status, page = fetch(type("Server", (), {"port": port}), "/")
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), status) == (0, 200) and b"<canvas" in page
        assert "Traceback" not in process.stderr.read()
