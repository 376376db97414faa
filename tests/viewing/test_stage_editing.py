"""Arranging a scene on the stage: restart, undo, drafts, saving and warnings. The tests tick the stage themselves."""

import json
import logging
from pathlib import Path

import pytest
from serving import CAN, Driver, director_of
from staging import REPOSITORY

import vhuman as vh
from vhuman.viewing.web.director import Director
from vhuman.viewing.web.redaction import without_folders

RUN = '<run plan="pick-up"><param name="object">Can</param></run>'
BALL = '<object name="Ball" sphere="0.03" position="0.3 0 0.6" on="Table"/>'
CUPBOARD = '<object name="Cupboard" urdf="cupboard.urdf" position="2 0 0" heading="-90"/>'
WAIT = '<plan>\n  <variable name="seconds" required="true"/>\n  <Wait duration="$SECONDS"/>\n</plan>\n'


def near(*position):
    return pytest.approx(position, abs=2e-3)


def test_a_restart_keeps_the_arrangement_and_leaves_out_what_cannot_be(tmp_path):
    with Driver(director_of(tmp_path / "my scenes", CAN + BALL + RUN)) as stage:
        stage.do("move", name="Can", position=[0.1, 0.965, 0.5])
        stage.do("move", name="Body", position=[0.5, 0, -0.4], heading=30)
        stage.do("restart")
        assert stage.scene["Can"].position == near(0.1, 0.965, 0.5) and len(stage.scene.tasks) == 1
        assert (*stage.scene["Body"].position, stage.scene["Body"].heading) == near(0.5, 0, -0.4, 30)

        stage.do("remove", name="Can")
        stage.do("remove", name="Table")
        stage.do("restart")
        assert [thing.name for thing in stage.scene.objects] == ["Ball"] and not stage.scene.tasks
        assert stage.scene["Ball"].position[::2] == near(0.3, 0.6)
        (warning,) = stage.latest("warnings")["texts"]
        assert warning.startswith("the run pick-up is left out: unknown object 'Can'")

        file = tmp_path / "my scenes" / "table.xml"
        file.write_text(file.read_text().replace(RUN, '<object name="Box" box="0.1 0.1 0.1" position="2 0.05 2"/>'))
        stage.do("restart")
        file.write_text("<scene>")
        stage.do("restart")
        assert [thing.name for thing in stage.scene.objects] == ["Ball", "Box"]
        assert stage.latest("warnings")["texts"][0].startswith("the scene is as it was last read: table.xml:1: bad XML")


def test_an_edit_made_while_the_scene_reloads_is_not_lost(tmp_path):
    with Driver(director_of(tmp_path, CAN + BALL)) as stage:
        old = stage.scene
        stage.client.inbox.append({"type": "restart"})
        stage.client.inbox.append({"type": "remove", "name": "Ball"})
        stage.do("move", name="Can", position=[0.1, 0.965, 0.5])
        stage.until(lambda: stage.scene is not old and "Ball" not in stage.scene)
        assert stage.scene["Can"].position == near(0.1, 0.965, 0.5)


def test_every_edit_is_undone_and_redone(tmp_path):
    def state():
        objects = {thing.name: (*thing.position.round(3), thing.opening) for thing in stage.scene.objects}
        return objects, [port.frame[:3, 3].round(3).tolist() for port in stage.scene["Can"]._thing.ports]

    with Driver(director_of(tmp_path, CAN + CUPBOARD)) as stage:
        door = next(thing.name for thing in stage.scene.objects if thing.opening is not None)
        port, states = stage.do("ports", object="Can")["ports"][0]["name"], [state()]
        for edit in (
            [("move", {"name": "Can", "position": [x, 0.965, 0.5], "drag": 1}) for x in (-0.1, 0, 0.1)],
            [("move", {"name": "Can", "position": [0.3, 0.965, 0.5], "drag": 2})],
            [("port", {"object": "Can", "port": port, "position": [0, 0.5, 0]})],
            [("add", {"name": "Ball", "object": {"sphere": 0.03}})],
            [("move", {"name": door, "opening": 0.5})],
            [("remove", {"name": door})],
        ):
            for kind, fields in edit:
                stage.do(kind, **fields)
            states.append(state())
        assert stage.latest("document")["undo"] == "Remove Cupboard" and not stage.latest("document")["saved"]
        for way, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
            for then in expected:
                stage.do(way)
                assert state() == then
            assert stage.ask(way)["error"] == f"there is nothing to {way}."
            assert stage.latest("document")["saved"] == (way == "undo")

        stage.do("remove", name="Table")
        stage.until(lambda: stage.scene["Can"].position[1] < 0.8)
        stage.do("undo")
        assert state() == states[-1]
        stage.do("restart")
        assert state() == states[-1]


def test_a_draft_outlasts_other_plans_and_is_saved_as_files_that_run(tmp_path):
    (tmp_path / "pause.xml").write_text('<plan><Wait duration="0.1"/></plan>')
    runs = WAIT.replace("<Wait", '<call plan="pause.xml"/><call plan="look-at"/><Wait')
    look = '<plan name="look-at"><Wait duration="0.2"/></plan>'
    with Driver(director_of(tmp_path, CAN + RUN)) as stage:
        stage.do("plan.draft", text=runs, params={"seconds": 0.3})
        stage.do("plan.draft", plan="look-at", text=look)
        stage.do("plan.draft", plan="drop", text="<plan><Wai")
        read = stage.do("plan.read")
        assert (read["text"], read["params"], read["drafts"]) == (runs, {"seconds": "0.3"}, ["", "look-at", "drop"])
        assert "not saved" in stage.ask("scene.open", name="table")["error"]
        assert stage.do("scene.save")["name"] == "table-edited" and stage.latest("document")["saved"]
        assert stage.do("plan.read", plan="look-at")["text"] == look
        assert "draft of drop is saved, but" in stage.latest("warnings")["texts"][0]

    scene = vh.Scene.load(tmp_path / "table-edited.xml")
    (task,) = scene.tasks
    assert task.wait().status == "succeeded" and scene.time == pytest.approx(0.6, abs=0.07)
    with Driver(Director(tmp_path / "table-edited.xml")) as stage:
        read = stage.do("plan.read")
        assert (read["text"], read["params"], read["drafts"]) == (runs, {"seconds": "0.3"}, ["drop"])
        assert stage.do("plan.read", plan="drop")["text"] == "<plan><Wai"


def test_saving_replaces_nothing_by_accident_and_opens_no_way_to_other_files(tmp_path):
    folder = tmp_path / "scene"
    (tmp_path / "private.xml").write_text('<plan><Wait duration="0.1"/></plan>')
    with Driver(director_of(folder, CAN + RUN)) as stage:
        written = (folder / "table.xml").read_text()
        assert "by hand" in stage.ask("scene.save", name="table", replace=True)["error"]
        assert "cannot be a scene's name" in stage.ask("scene.save", name="../out")["error"]
        assert "would hide" in stage.ask("scene.save", name="mug")["error"]
        stage.do("scene.save", name="a")
        stage.do("remove", name="Can")
        stage.do("plan.draft", plan="drop", text='<plan><call plan="../private.xml"/></plan>')
        stage.do("scene.save", name="b")
        assert any("outside the folders" in text for text in stage.latest("warnings")["texts"])
        assert not vh.Scene.load(folder / "b.xml").tasks and "pick-up" in (folder / "b.xml").read_text()
        assert "already a scene" in stage.ask("scene.save", name="a")["error"]
        stage.do("undo")
        stage.do("scene.save", name="b")
        assert len(vh.Scene.load(folder / "b.xml").tasks) == 1
        assert stage.do("scene.list")["scenes"] == ["a", "b", "table"]
        assert "unknown scene" in stage.ask("scene.open", name="../private")["error"]
        stage.do("scene.open", name="open-floor", shipped=True)
        assert "Can" not in stage.scene and stage.latest("document")["undo"] is None
    assert (folder / "table.xml").read_text() == written


def test_a_shipped_scene_is_saved_into_the_current_folder_with_its_plans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Driver(Director(REPOSITORY / "scenes" / "kitchen.xml"), paused=True) as stage:
        cook, guest = (stage.scene[name] for name in ("Cook", "Guest"))
        stage.do("run", plan="walk-to", params={"position": [0, 0, -0.5]}, character="Cook", when="replace")
        assert [task.plan for task in stage.scene.tasks] == ["guest", "walk-to"]
        stage.do("cancel", character="Cook")
        assert not cook.tasks and guest.tasks
        assert stage.do("scene.save")["file"] == "saved-scenes/kitchen-edited.xml"
    saved = (tmp_path / "saved-scenes").rename(tmp_path / "elsewhere") / "kitchen-edited.xml"
    assert ".." not in saved.read_text() and [task.plan for task in vh.Scene.load(saved).tasks] == ["cook", "guest"]


def test_each_shipped_plan_asks_for_its_parameters_and_has_no_mistake(tmp_path):
    def check(plan, **params):
        return stage.do("plan.check", text=stage.do("plan.read", plan=plan)["text"], params=params)

    with Driver(director_of(tmp_path)) as stage:
        for plan in stage.do("plan.read")["plans"]:
            assert [e for e in check(plan)["errors"] if e["line"] or not e["unfilled"] or "xml" in e["text"]] == [], (
                plan
            )
        fields = {field["name"]: field for field in check("open")["parameters"]}
        assert fields["object"]["required"] and fields["to"]["default"] == "open" and not fields["hand"]["own"]
        assert check("look-at")["errors"] and not check("look-at", at="Can")["errors"]
        (error,) = check("look-at", at="Cann")["errors"]
        assert "Did you mean 'Can'" in error["text"] and not error["unfilled"]
        (error,) = stage.do("plan.check", text=WAIT.replace("<Wait", '<Rest both="maybe"/><Wait'))["errors"]
        assert (error["line"], error["unfilled"]) == (3, False)


def test_a_warning_reaches_whoever_joins_without_the_servers_folders(tmp_path):
    with Driver(
        director_of(tmp_path / "my scenes", '<object name="Ball" sphere="0.03" position="0 0.89 0.5"/>')
    ) as stage:
        (text,) = stage.latest("warnings")["texts"]
        assert text.startswith("table.xml: Ball starts partly inside Table")
        assert "absent.obj" in stage.ask("add", name="Other", object={"model": "absent.obj"})["error"]
        assert "my scenes" not in json.dumps(stage.heard) and str(tmp_path) not in json.dumps(stage.heard)
    assert not any(getattr(handler, "_stage", None) is stage.live for handler in logging.getLogger("vhuman").handlers)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("/home/me/a b/c/mug.obj:3: see '/usr/lib/x.py'", "mug.obj:3: see 'x.py'"),
        (r"C:\Users\me\mug.obj: is empty", "mug.obj: is empty"),
        ("Cupboard/door at 2 m/s: write <a/> or <b>x</b></c>", "Cupboard/door at 2 m/s: write <a/> or <b>x</b></c>"),
    ],
)
def test_only_folders_are_taken_out_of_a_text(text, told):
    assert without_folders(text, [Path("/home/me/a b/scene.xml")]) == told


def test_a_port_on_a_part_moves_until_a_restart_and_a_warning_says_so(tmp_path):
    with Driver(director_of(tmp_path, CAN + CUPBOARD)) as stage:
        handle = next(thing.name for thing in stage.scene.objects if thing.opening is not None)
        port = stage.do("ports", object=handle)["ports"][0]["name"]
        assert "<grasp-port" in stage.do("port", object=handle, port=port, position=[0, 0.02, 0])["xml"]
        assert stage.scene[handle]._thing.ports[0].frame[:3, 3] == near(0, 0.02, 0)
        stage.until(lambda: any(message["type"] == "warnings" for message in stage.heard))
        assert "not saved" in stage.latest("warnings")["texts"][-1]
