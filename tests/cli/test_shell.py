"""The shell, and the reloading of plans. The windows are opened in processes of their own."""

import os
import subprocess
import sys

import pytest
from staging import add_can, at_table
from virtual_screen import xvfb

import vhuman as vh
from vhuman.cli.interpreter import Interpreter
from vhuman.scene.plan_reload import reload_plans
from vhuman.viewing.watched_bake import WatchedBake


def save(file, steps):
    stamp = file.stat().st_mtime_ns
    file.write_text(f"<plan>{steps}</plan>")
    os.utime(file, ns=(stamp + 10**9,) * 2)


def test_a_script_runs_with_no_display_and_goes_on_after_a_mistake(command, write, monkeypatch):
    lines = [
        "add Ball sphere=0.04 position=1,0.5,0  # it falls",
        "Posture angles='skullbase.twist=20'",
        "wait 0.1",
        "tree",
        "bones",
        "pick-up object=Bal",
        "move Ball",
        "wait 1.5",
        "list",
        "Lift",
    ]
    with write("script", "\r\n".join(lines)).open() as script:
        monkeypatch.setattr(sys, "stdin", script)
        ran = command("shell", "--no-window")
    assert ran.code == 2 and "line 6: unknown object 'Bal'. Did you mean 'Ball'?" in ran.err and "move NAME" in ran.err
    for told in ("> Posture skullbase", "for Posture (action): skullbase", "Ball at 1,0.04,0", "Lift failed"):
        assert told in ran.out


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("pick-u", ["pick-up"]),
        ("interrupt pick-up obj", ["object="]),
        ("pick-up object=C", ["object=Can"]),
        ("Lift hand=L", ["hand=LeftHand"]),
        ("Lift height=1 h", ["hand="]),
        ("remove T", ["Table"]),
        ("add Ball sph", ["sphere="]),
        ("nonsense a", []),
    ],
)
def test_completion(line, choices):
    scene, _ = at_table()
    add_can(scene)
    assert Interpreter(scene, print).complete(line) == choices


def test_a_task_starts_again_when_a_plan_that_it_calls_is_saved(plan):
    scene, body = at_table()
    inner = plan('<Wait duration="50"/>')
    task = body.run(plan(f'<call plan="{inner.name}"/>')).wait(0.1)
    save(inner, "<Wiat/>")
    assert ["Did you mean 'Wait'" in notice for notice in reload_plans(scene)] == [True]
    assert not task.wait(0.2).done
    save(inner, '<Wait duration="0.1"/>')
    assert "starts again" in list(reload_plans(scene))[-1]
    assert task.wait(0.2).status is vh.Status.SUCCEEDED


def test_a_showing_is_baked_again_when_a_plan_is_saved(plan, write):
    file, told = plan('<Wait duration="0.1"/>'), []
    scene = write("scene.xml", f'<scene><character name="A"/><run plan="{file.name}"/></scene>')
    watched = WatchedBake(scene, lambda: vh.Scene.load(scene), told.append)
    for steps, fresh, label in (("<Wiat/>", False, "Wait 0.1"), ('<Wait duration="0.3"/>', True, "Wait 0.3")):
        save(file, steps)
        assert not watched.refresh()
        watched._worker.join()
        assert watched.refresh() == fresh != watched.notice.startswith("error")
        assert watched.insights[2][0].plan[1].label == label


def test_the_live_window_follows_the_scene():
    code = """
import numpy as np, pyglet, vhuman as vh
from vhuman.viewing.window import open_window
window, scene = open_window("test", (480, 360)), vh.Scene()
from vhuman.viewing.live import LiveViewer
body = scene.add_character("Body")
viewer = LiveViewer(window, scene, lambda dt: "")
def seen():
    viewer.tick(0), viewer.on_draw()
    assert pyglet.gl.glGetError() == 0
    return bytes(pyglet.image.get_buffer_manager().get_color_buffer().get_image_data().get_bytes())
first = seen()
scene.add_object("Box", box=(1, 1, 1), position=(0, 1, 0), fixed=True)
assert seen() != first
scene.remove("Box")
assert seen() == first
viewer.on_key_press(pyglet.window.key.B, 0)
assert seen() != first
"""
    with xvfb() as display:
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"DISPLAY": display}, check=True, timeout=120)
