"""XML as the paper writes it and as editors save it; annotated objects; and files written whole."""

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from staging import PAPER, Take, at_table, depth_in_box, needs_paper

import vhuman as vh
from vhuman.support.cache import cached
from vhuman.support.files import replacing
from vhuman.support.xml import numbers, read_xml
from vhuman.world.annotation import read_annotation

SCENE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<scene>\n<object name="Café" sphere="0.5" position="1 2 3"/>\n</scene>\n'
)
GRASP = """<plan>
<name>take</name>
<parallel>
<behavior><type>GraspOpen</type></behavior>
<behavior>
<type>Reach</type><vh_name>Body</vh_name>
<param name="object">$OBJECT</param><param name="grasp-port">$PORT</param>
</behavior>
</parallel>
<behavior><type>GraspClose</type><param name="grasp-type">$GRASPTYPE</param></behavior>
</plan>"""
MALLET = """<annotated-object>
<name>Mallet</name>
<scale>0.01 0.01 0.01</scale>
<grasp-port type="BOX"><name>head</name><position>0 2 0</position><size>9 4 4</size></grasp-port>
<grasp-port type="CYLINDRICAL">
<name>shaft</name><position>0 14 0</position><radius>1.5</radius><length>20</length>
</grasp-port>
<grasp-port type="SPHERICAL"><name>knob</name><position>0 25 0</position><radius>2.5</radius></grasp-port>
<model>models/mallet.iv</model>
</annotated-object>"""


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(SCENE.encode("utf-8-sig"), id="byte order mark"),
        pytest.param(SCENE.encode("utf-16"), id="UTF-16 under a UTF-8 declaration"),
        pytest.param(SCENE.encode("cp1252"), id="Windows-1252"),
        pytest.param(SCENE.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(b"\n\n" + SCENE.encode(), id="empty lines first"),
        pytest.param(SCENE.replace("<scene>", '<scene xmlns="urn:x"><!-- note -->').encode(), id="namespace"),
        pytest.param(SCENE.replace("object name", "OBJECT Name").encode(), id="capitals"),
        pytest.param(SCENE.replace("1 2 3", " (1, 2.0, 3e0) ").encode(), id="commas"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, data):
    (tmp_path / "scene.xml").write_bytes(data)
    assert vh.Scene.load(tmp_path / "scene.xml")["Café"].position.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("<scene>\n<object>\n</scene>", 3, "Close each element"),
        ("\n\n<scene>\n<object name=Mug/></scene>", 4, "straight quotes"),
        ('<scene>\n<object name="Salt & pepper"/></scene>', 2, "&amp;"),
        ("<scene/>\n<scene/>", 2, "outermost"),
        ("<plan/>", 1, "Is it the right file?"),
        ('<scene version="2"/>', 1, "Upgrade"),
    ],
)
def test_bad_xml_names_the_file_the_line_and_the_fix(write, text, line, fix):
    path = write("bad.xml", text)
    with pytest.raises(vh.InputError) as error:
        read_xml(path, "scene")
    assert str(error.value).startswith(f"{path}:{line}: ")
    assert fix in str(error.value)


@pytest.mark.parametrize("text", ["0,5 1 2", "0,5;1;2", "1 2", "1 2 nan", "1 2 inf", "1 2 3m", ""])
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"decimal comma|expected 3 numbers"):
        numbers(text, [3])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.integers(0, len(SCENE)), st.integers(0, 5), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, at, length, filling):
    path, data = tmp_path_factory.getbasetemp() / "damaged.xml", SCENE.encode()
    path.write_bytes(data[:at] + filling + data[at + length :])
    try:
        vh.Scene.load(path)
    except vh.InputError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY word SYSTEM "{text}">]',
        '[<!ENTITY % more SYSTEM "{dtd}"> %more;]',
        'SYSTEM "{dtd}"',
        '[<!ENTITY word "marmalade">]',
    ],
    ids=["external", "parameter", "external DTD", "internal"],
)
def test_entities_are_never_resolved(write, doctype):
    text, dtd = write("word.txt", "marmalade"), write("word.dtd", '<!ENTITY word "marmalade">')
    path = write("plan.xml", f"<!DOCTYPE plan {doctype.format(text=text, dtd=dtd)}><plan><name>&word;</name></plan>")
    with pytest.raises(vh.InputError, match="entit") as error:
        read_xml(path)
    assert "marmalade" not in str(error.value)


def test_ports_of_all_three_forms_are_scaled_and_stand_in_for_a_missing_model(write, caplog):
    model = read_annotation(write("mallet.xml", MALLET))
    assert "mallet.xml:9: the model models/mallet.iv does not exist" in caplog.text
    assert [(port.name, port.form) for port in model.ports] == [
        ("head", "box"),
        ("shaft", "cylinder"),
        ("knob", "sphere"),
    ]
    assert np.allclose([port.half for port in model.ports], [(0.045, 0.02, 0.02), (0.015, 0.1, 0.015), (0.025,) * 3])
    assert np.allclose(model.shape.bounds, [(-0.045, 0, -0.025), (0.045, 0.275, 0.025)], atol=1e-4)


def test_a_model_that_exists_is_found_beside_its_annotation(write, caplog):
    path = write("things/mallet.xml", MALLET.replace("models/mallet.iv", "models\\mallet.obj"))
    write("things/models/mallet.obj", trimesh.creation.box((10, 20, 30)).export(file_type="obj"))
    assert np.allclose(np.ptp(read_annotation(path).shape.bounds, axis=0), (0.1, 0.2, 0.3))
    assert not caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CYLINDRICAL", "CYLINDER", r":5: .*Did you mean 'CYLINDRICAL'"),
        ("<radius>2.5</radius>", "", r":8: .*radius"),
        ("<radius>2.5", "<radius>-2.5", r":8: radius: must be more than 0"),
        ('"BOX"><name>head</name>', '"BOX" name="head">', r":4: write name as an element"),
        ("knob", "Head", r":8: there is already a port named"),
    ],
)
def test_a_bad_port_is_refused(write, old, new, message):
    with pytest.raises(vh.InputError, match=message):
        read_annotation(write("mallet.xml", MALLET.replace(old, new)))


@pytest.mark.parametrize(("port", "low", "high"), [("shaft", 0.06, 0.22), ("knob", 0.21, 0.3)])
def test_a_plan_in_the_papers_style_grasps_the_port_that_it_is_given(write, port, low, high):
    scene, body = at_table()
    mallet = scene.add_object("Mallet", annotation=write("mallet.xml", MALLET), position=(-0.2, 0, 0.45), on="Table")
    task = body.run(write("take.xml", GRASP), object="Mallet", port=port)
    report = scene.bake().report()
    assert (task.status, task.grasp.port) == (vh.Status.SUCCEEDED, port)
    heights = [event["point"][1] - mallet.position[1] for event in report["events"] if "point" in event]
    assert low < np.median(heights) < high


@needs_paper
@pytest.mark.parametrize(("height", "hand", "x"), [(1.5, "LeftHand", 0.15), (1.95, "RightHand", -0.15)])
def test_the_papers_plan_grasps_the_papers_ball(caplog, height, hand, x):
    scene, body = at_table(height)
    ball = scene.add_object("Ball-1", annotation=PAPER / "ball.xml", position=(x, 0, 0.42), on="Table")
    assert "ball2.iv does not exist" in caplog.text
    task = body.run(PAPER / "plan.xml", OBJECT="Ball-1", PORT="ball-port", GRASPTYPE="spherical", hand=hand)
    skin, top = Take.of(scene).skin(-1), 0.9 * height / 1.75
    assert (task.grasp.category, task.grasp.hand, ball.held_by) == ("spherical", hand, ("Body", hand))
    assert np.linalg.norm(skin - ball.position, axis=1).min() == pytest.approx(0.00595 * 5.775, abs=0.002)
    assert depth_in_box(skin, (0, top / 2, 0.6), (1.4, top, 0.7)) < 0.001


def test_a_write_that_is_cut_short_leaves_the_old_file_and_no_draft(write):
    path = write("out/clip.glb", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(found.name, found.read_text()) for found in path.parent.iterdir()] == [("clip.glb", "old")]


def test_the_cache_is_used_and_survives_damage(monkeypatch, tmp_path):
    monkeypatch.setenv("VHUMAN_CACHE", str(tmp_path))

    def fetch(value):
        return cached("kind", "key", lambda: {"a": np.array(value)})["a"]

    assert (fetch(1), fetch(2)) == (1, 1)
    entry = tmp_path / "kind" / "key.npz"
    entry.write_bytes(entry.read_bytes()[:50])
    assert (fetch(3), fetch(4)) == (3, 3)
    monkeypatch.setenv("VHUMAN_CACHE", str(entry))  # no folder can be made there
    assert (fetch(5), fetch(6)) == (5, 6)
