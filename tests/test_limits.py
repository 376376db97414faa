"""Input that is too large, ambiguous or senseless is refused with its cause, and earlier output stays whole."""

import gc
import os
import resource
import signal
import subprocess
import sys
import tracemalloc
import weakref
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from readers import SAMPLES, facts

import vhuman as vh
from vhuman.batching.batch import objects_in
from vhuman.batching.library import names_for
from vhuman.cli.interpreter import _words
from vhuman.performing.editing.logs import read_log
from vhuman.support.files import write_together

SCENE, BVH, GLOVE, PHONE = (
    (SAMPLES / n).read_text("utf-8") for n in ("scene.xml", "arm.bvh", "glove.csv", "phone.csv")
)
REFUSED = [
    ("scene.xml", lambda: "<scene>" + "<a>" * 5000 + "</a>" * 5000 + "</scene>", "nests deeper"),
    ("scene.xml", lambda: "<scene>" + '<object name="a"/>' * 20_001 + "</scene>", "20.?000"),
    ("scene.xml", lambda: SCENE.replace('mass="0.3"', 'scale="0"'), "scale"),
    ("scene.xml", lambda: SCENE.replace("0.5 0 0", "nan 0 0"), "3 numbers"),
    ("plan.xml", lambda: '<plan><repeat times="99999999"><Rest/></repeat></plan>', "10.?000"),
    ("wedge.obj", lambda: "v 0 0 0\n", "no (faces|triangles)"),
    ("arm.bvh", lambda: "HIERARCHY\nROOT a {" + "OFFSET 0 1 0 CHANNELS 0 JOINT b {" * 20_000, "limit"),
    ("arm.bvh", lambda: BVH[:150], "end"),
    ("style.json", lambda: "[" * 100_000, "nests too deep"),
    ("style.json", lambda: '{"format": "vhuman-style", "tempo": 1, "tempo": 2}', "given twice"),
    ("ink.json", lambda: '{"strokes": [[' + "[0, 1]," * 30_000 + "[1, 1]]]}", "20000 samples"),
    ("ink.json", lambda: str({"strokes": [[[k, k, 100 * k] for k in range(9)]]}).replace("'", '"'), "milliseconds"),
    ("ink.inkml", lambda: f"<ink><trace>#{'F' * 400} 1</trace></ink>", "is no point"),
    ("glove.csv", lambda: "timestamp,index1\n1700000000000,1\n1700000000033,20\n", r"33 s apart.*\(ms\)"),
    ("glove.csv", lambda: GLOVE.replace("time", "time (deg)"), "unit 'deg'"),
    ("glove.csv", lambda: GLOVE.replace("middle1_flexion", "middle_curl"), "different kinds"),
    ("glove.csv", lambda: "time,index1,index2\n0,10,\n0.1,20,\n", "index2_flexion is empty"),
    ("glove.csv", lambda: 'time,index1\n0,"1,033"\n', "thousands"),
    ("phone.csv", lambda: "time,ax1,ay1,az1,ax2,ay2,az2\n0,1,1,1,0,0,0\n", "two columns"),
    ("phone.csv", lambda: PHONE + "1.0,0,0,0\n0.01,0,0,0\n", ":8: the time goes back"),
    ("phone.csv", lambda: PHONE.replace("ax", "ax (ft/s2)"), "unknown unit"),
]


@pytest.mark.parametrize(("name", "text", "cause"), REFUSED, ids=[f"{name}: {cause}" for name, _, cause in REFUSED])
def test_it_is_refused_with_its_cause(write, name, text, cause):
    with pytest.raises(vh.InputError, match=cause) as error:
        facts(name, path := write(name, text()))
    assert str(error.value).startswith(str(path))


@pytest.mark.parametrize(
    "name", ["scene.xml", "events.xml", "wedge.obj", "arm.bvh", "phone.csv", "ink.json", "style.json"]
)
def test_a_huge_file_is_refused_in_little_memory(write, name):
    facts(name, SAMPLES / name)
    os.truncate(path := write(name, (SAMPLES / name).read_text("utf-8")), 600_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(vh.InputError, match="limit"):
            facts(name, path)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("title", ["# time in seconds", "Trial 3 time series"])
@pytest.mark.parametrize("name", ["glove.csv", "phone.csv"])
def test_a_title_with_a_columns_name_is_no_header(write, name, title):
    assert facts(name, write(name, f"{title}\n{(SAMPLES / name).read_text()}")) == facts(name, SAMPLES / name)


def test_a_gyroscope_is_not_gravity_and_g_is_converted(write):
    rows = "".join(f"{k / 50},0,{1 + 0.2 * (-1) ** k},0,{0.1 * k},0.02,0\n" for k in range(20))
    samples = read_log(write("imu.csv", "time,ax,ay,az,gx,gy,gz\n" + rows))
    assert samples.gravity[0] == pytest.approx([0, 9.807, 0], abs=0.01)
    assert np.abs(samples.acceleration[:, 1]) == pytest.approx(1.961, abs=0.01)
    with pytest.raises(vh.InputError, match="another sensor"):
        read_log(write("Gyroscope.csv", PHONE.replace("a", "")))


def test_a_hash_starts_a_comment_only_before_a_word():
    assert _words('add "a # b" color=#c0392b # a note') == ["add", "a # b", "color=#c0392b"]


def test_meshes_of_one_name_get_their_folders_names(write, tmp_path):
    for chair in "ab":
        write(f"set/{chair}/models/model.obj", "")
    found = objects_in([tmp_path / "set"], tmp_path / "out")
    assert names_for([*found], [*found.values()]) == ["a-models-model", "b-models-model"]
    with pytest.raises(vh.InputError, match="folder of -o"):
        objects_in([tmp_path / "set"], tmp_path)


def test_a_full_disk_leaves_every_earlier_output(write, tmp_path):
    first, second, before = write("a", "old"), write("b", "old"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, before[1]))
    try:
        with pytest.raises(vh.InputError, match="b: cannot write it"):
            write_together([(first, lambda f: f.write(b"new")), (second, lambda f: f.write(bytes(10**7 + 100)))])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "b": "old"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
def test_a_stop_while_writing_leaves_the_earlier_output(write, tmp_path, stop):
    old, command = write("a.gif", "old"), Path(sys.executable).with_name("vhuman")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores Ctrl-C
    with subprocess.Popen([command, "puppet", "walk", "-o", old], stderr=subprocess.PIPE, preexec_fn=heed) as running:
        while not any(tmp_path.glob(".*.part")):
            with pytest.raises(subprocess.TimeoutExpired):
                running.wait(0.02)
        running.send_signal(stop)
        assert b"Traceback" not in running.communicate()[1] and running.returncode
    assert old.read_text() == "old" and (stop == signal.SIGKILL or [*tmp_path.iterdir()] == [old])


def test_the_simulations_of_dropped_scenes_do_not_pile_up():
    gc.disable()  # as good as the command's high threshold
    try:
        made = [weakref.ref(vh.Scene().add_character("Body")._actor.simulation.world.bullet) for _ in range(12)]
        assert sum(bullet() is not None for bullet in made) <= 5
    finally:
        gc.enable()


def test_a_character_is_freed_with_its_scene_whatever_it_has_done(monkeypatch, tmp_path):
    monkeypatch.setenv("VHUMAN_CACHE", str(tmp_path))  # so that it searches for its grasp
    (scene := vh.Scene()).add_character("Body", height=1.7)
    scene.bake().save(tmp_path / "rig.glb")
    scene = vh.Scene()
    body = scene.add_character("Body", model=tmp_path / "rig.glb")
    scene.add_object("Table", box=(1.2, 0.9, 0.7), position=(0, 0.45, 0.6), fixed=True)
    scene.add_object("Can", cylinder=(0.03, 0.12), position=(0, 0, 0.42), on="Table")
    tasks = body.run("pick-up", object="Can"), body.run("Gesture", symbol="wave")
    scene.bake()
    assert [task.reason for task in tasks] == [None, None]
    figure = weakref.ref(body._actor.anatomy.figure)
    del scene, body, tasks
    gc.collect()
    assert figure() is None


def test_the_shapes_of_removed_objects_are_freed_while_others_still_fall():
    scene, shapes = vh.Scene(), weakref.WeakSet()
    ball = scene.add_object("Ball", sphere=0.05, position=(3, 100, 0))
    for k in range(180):
        shapes.add(scene.add_object("Box", box=(0.05 + k * 1e-4, 0.05, 0.05), position=(0, 1, 0))._thing.shape)
        scene.step(1 / 60)
        scene.remove("Box")
    gc.collect()
    assert len(shapes) < 100
    assert ball.position[1] == pytest.approx(100 - 9.81 / 2 * 3**2, abs=0.1)
