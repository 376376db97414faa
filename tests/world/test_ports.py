"""Ports found from shape, and the XML that they are written to."""

import json
from pathlib import Path

import numpy as np
import pytest
from household import mesh_of, shape_of
from PIL import Image

from vhuman.geometry.primitives import primitive
from vhuman.geometry.surface import Material
from vhuman.geometry.transforms import rigid, rotation, transform_points
from vhuman.scene.object_factory import make_model
from vhuman.scene.scene import Scene
from vhuman.support.errors import InputError
from vhuman.world.annotation import read_annotation, up_axis
from vhuman.world.annotation_writer import annotation_xml
from vhuman.world.ports import find_ports
from vhuman.world.ports.port import KINDS, Port

SCANS = Path(__file__).parents[3] / "shared" / "data" / "objects"

# The best port's kind, a point of the surface that a person holds, and one that no good port may hold. Millimetres.
EXPECTED = {
    "knife": ("handle", (-60, 8, 0), (120, 1, 0)),
    "pan": ("handle", (210, 65, 0), (0, 0, 0)),
    "cup": ("body", (33, 50, 0), None),
    "mug": ("body", (-41, 50, 0), None),
    "bowl": ("rim", None, (0, 0, 0)),
    "jar": ("body", (40, 50, 0), None),
    "bottle": ("body", (37, 90, 0), (14, 290, 0)),
    "wine-glass": ("body", (39, 135, 0), (30, 2, 0)),
    "teapot": ("loop", (111, 64, 0), (-125, 100, 0)),
    "book": ("edge", None, (0, 14, 0)),
    "key": ("loop", (-11, 0, 0), (45, 1, 0)),
    "scissors": ("loop", (0, 4, 37), (140, 2, 0)),
    "hammer": ("handle", (80, 14, 0), (290, 16, 50)),
    "screwdriver": ("handle", (50, 14, 0), (280, 3, 0)),
    "hair-dryer": ("handle", (-15, 50, 19), (100, 188, 0)),
    "dumbbell": ("handle", (0, 15, 0), (100, 40, 0)),
    "suitcase": ("loop", (0, 260, 0), (65, 0, 0)),
    "spoon": ("handle", (-70, 9, 0), (55, 8, 0)),
}


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize("name", EXPECTED)
def test_things_are_held_where_people_hold_them_however_they_lie(name, seed):
    rng = np.random.default_rng(seed)
    placing = np.eye(4) if seed is None else rigid(rotation(2 * rng.normal(size=3)), 3 * rng.normal(size=3))
    ports, (kind, held, shunned) = find_ports(shape_of(name, placing)), EXPECTED[name]
    assert ports[0].kind == kind
    assert ports[0].reluctance == 0
    assert len({port.name for port in ports}) == len(ports) <= 8
    assert all(port.kind in KINDS and np.linalg.det(port.frame) == pytest.approx(1) for port in ports)
    if held:
        assert ports[0].outside(transform_points(placing, np.array(held) / 1000)) < 0.002
    if shunned:
        assert all(
            p.outside(transform_points(placing, np.array(shunned) / 1000)) > 0.004 for p in ports if p.reluctance < 3
        )


def test_a_bowls_rim_is_covered_all_round_and_pinched_through_its_wall():
    rims = [port for port in find_ports(shape_of("bowl")) if port.kind == "rim"]
    turns = np.linspace(0, 2 * np.pi, 50)
    lip = np.column_stack([0.084 * np.cos(turns), np.full(50, 0.064), 0.084 * np.sin(turns)])
    assert np.min([port.outside(lip) for port in rims], axis=0).max() < 0.002
    for port in rims:
        outward = port.frame[:3, 3] * [1, 0, 1] / np.linalg.norm(port.frame[::2, 3][:2])
        assert abs(port.frame[:3, 0] @ (65 * outward - [0, 45, 0])) / np.hypot(65, 45) > 0.95


@pytest.mark.parametrize(
    ("form", "half"),
    [("sphere", (0.03, 0.03, 0.03)), ("cylinder", (0.03, 0.06, 0.03)), ("box", (0.02, 0.07, 0.04))],
)
def test_a_primitive_is_its_own_port(form, half):
    (port,) = find_ports(primitive(form, np.array(half), Material()))
    assert port.form == form
    assert port.half == pytest.approx(half, abs=0.001)


@pytest.mark.skipif(not SCANS.is_dir(), reason="needs the scans in ../shared/data")
@pytest.mark.parametrize(
    ("name", "best"),
    {
        **dict.fromkeys(["hammer", "power_drill", "phillips_screwdriver", "pitcher_base", "spoon", "torch"], "handle"),
        "scissors": "handle",
        "mug": "body",
        "bottle_A_green": "body",
        "bowl": "rim",
        "plate": "rim",
    }.items(),
)
def test_scans(name, best):
    entry = next(entry for entry in json.loads((SCANS / "objects.json").read_text()) if entry["name"] == name)
    model = make_model(name, {"model": SCANS / entry["file"]}, False).changed(entry["scale"] * up_axis(entry["up"]))
    assert find_ports(model.shape)[0].name == best


@pytest.mark.parametrize("turn", [(0, 0, 0), (0, np.pi / 2, 0), (np.pi, 0, 0), (0.4, -2, 1), (1.2092, 1.2092, -1.2092)])
def test_ports_survive_being_written_and_read(tmp_path, turn):
    frame = rigid(rotation(turn), (0.1, -0.02, 0.3))
    ports = [
        Port("a & b", "box", frame, np.array([0.01, 0.05, 0.02]), None, "edge", 2.5),
        Port("rod", "cylinder", frame, np.array([0.01, 0.05, 0.01]), "tip", "neck"),
        Port("knob", "sphere", frame, np.full(3, 0.02)),
    ]
    mesh_of("jar").export(tmp_path / "jar.stl")
    (tmp_path / "jar.xml").write_bytes(annotation_xml(ports, tmp_path / "jar.stl", tmp_path, "z", 0.01))
    model, points = (
        read_annotation(tmp_path / "jar.xml"),
        transform_points(frame, np.random.default_rng(0).normal(0, 0.04, (99, 3))),
    )
    assert model.linear == pytest.approx(0.01 * up_axis("z"))
    for given, read in zip(ports, model.ports, strict=True):
        for fact in ("name", "form", "kind", "reluctance", "grasp_type"):
            assert getattr(read, fact) == getattr(given, fact)
        assert read.outside(points) == pytest.approx(given.outside(points), abs=3e-4)


def test_annotate_writes_a_file_and_a_picture_and_spares_edits(command, tmp_path):
    mesh_of("knife").apply_scale(1000).export(tmp_path / "knife.stl")
    xml = tmp_path / "notes" / "knife.xml"
    refused = command("annotate", "knife.stl", "-o", xml)
    assert refused.code == 2
    assert "0.001 if it is in millimetres" in refused.err
    arguments = ("annotate", "knife.stl", "--scale", 0.001, "-o", xml)
    assert command(*arguments).code == command(*arguments).code == 0
    assert [port.name for port in read_annotation(xml).ports] == ["handle", "blade"]

    edited = xml.read_text().replace("</model>", '</model><keep-off type="SPHERICAL"><radius>9</radius></keep-off>')
    xml.write_text(edited)
    assert "--force" in command(*arguments).err
    assert xml.read_text() == edited
    assert "keep off" in command("annotate", xml, "-o", "knife.png").out
    assert (np.abs(np.asarray(Image.open(tmp_path / "knife.png"))[:, :1000] - [0, 150, 60]).max(2) < 9).sum() > 300
    assert command(*arguments, "--force").code == 0
    assert "<keep-off" not in xml.read_text()


def test_keep_off_regions_and_pinned_grasps_follow_the_object(write):
    pinned = write("grasps/own.xml", "<grasp/>")
    text = """<annotated-object><scale>0.01</scale><pinned-grasp>grasps/own.xml</pinned-grasp>
      <grasp-port type="BOX"><size>2 2 20</size></grasp-port>
      <keep-off type="BOX"><position>0 0 5</position><size>3 3 10</size></keep-off></annotated-object>"""
    assert read_annotation(write("a.xml", text)).pinned == (pinned,)
    scene = Scene()
    unpinned = text.replace("<pinned-grasp>grasps/own.xml</pinned-grasp>", "")
    scene.add_object("A", annotation=write("a.xml", unpinned), up="z", scale=2)
    (region,) = scene._simulation.world.things["A"].keep_off
    assert region.outside(np.array([(0, 0.19, 0), (0, -0.1, 0)])) == pytest.approx([0, 0.1])
    with pytest.raises(InputError, match=r"a\.xml:1: there is no grasp file 'grasps/lost\.xml'"):
        read_annotation(write("a.xml", text.replace("own", "lost")))
