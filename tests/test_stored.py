"""What a release stored opens in every later one, however it has been saved since."""

import json
import re
import shutil

import pytest
from readers import READERS, SAMPLES, facts

import vhuman as vh

HELD = {
    "scene.xml": [[["Zoë", [0.5, 0, 0], 10]], [["Table", [0, 0.375, 0.65]], ["Can", [-0.2, 0.81, 0.5]]], ["pick-up"]],
    "plan.xml": ["tidy", ["Group", "Do", "Call", "Control"]],
    "generated-plan.xml": ["plan", ["Call", "Call", "Do"]],
    "annotation.xml": [0.25, [0.08, 0.1, 0.06], [["middle", "cylinder", [0.02, 0.03, 0.02], [0.02, 0.03, 0.02]]]],
    "hatch.urdf": [["It", [0.2, 0.1, 0.3]], ["It/lid", [0.2, 0.02, 0.3]]],
    "wedge.obj": [[4, [0.08, 0.1, 0.06]]],
    "grasp-type.xml": ["kitchen:salt", 60, [80, -34, 0], [45, 0, 0]],
    "pinned.xml": ["schlesinger:cylindrical", "r", [92.1, -31.1, 10.9]],
    "events.xml": [["Table", "Can", "Block"], [[4.11, "grasp", "r", 17], [5.891, "release", "r", 17]]],
    "arm.bvh": [["Hips", "Spine", "Spine_End"], [[0, -1, 0, 1.5], [1, 0, 0, 1]]],
    "jo.x3d": [["Wave"], [[0.1, 0.1, 0.1], [2, 1, 0]]],
    "arm.rig.xml": [["HumanoidRoot", 0], ["vl5", 1], ["vc7", None]],
    "gestures.xml": [["star", "cheer"], ["k", "knock"]],
    "glove.csv": [4, [], [[0.3, 60]]],
    "demonstration.jsonl": [7, ["Table", "Can", "Block"], [[4.983, 64.962]]],
    "phone.csv": [[0, 0.02, 0.04, 0.06, 0.08], [0.1, 1.5, 0.5, -0.5, -1.6]],
    "ink.json": [None, 25, [0.712, 0.66, 0.6, 0.6]],
    "ink.inkml": [200, 5, [50, -20, 0.16, 0.5]],
    "gesture.json": ["Body", None, "w", [0.566, 0.7, 0.571, 0.495]],
    "calibration.json": [
        0.185,
        [[["thumb_curl", "index_curl"], [0.002, -0.004], [-0.1, 3], ["ring_curl"]]],
        [[0, 0.03, 0]],
    ],
    "model.json": [["schlesinger:cylindrical", [89.6, -28.5]]],
    "style.json": [1.015, 0.388, [["Can", [0.064, 0.13, 0.064], "r", "schlesinger:cylindrical"]]],
    "mapping.json": ["r", ["tail1", "jaw"], [21, 24], "Bite"],
    "handwriting.json": [[-30, 30], [["star", 1]]],
}
OWN = r'version="1"|"version": ?1'
SAVED = {
    "as it was": lambda text: text.encode(),
    "by Notepad": lambda text: text.replace("\n", " \r\n").encode("utf-8-sig") + b"\r\n",
    "by PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "as ANSI": lambda text: text.encode("cp1252"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(SAMPLES, tmp_path_factory.mktemp("samples") / "Mes pièces (1)")


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", READERS)
def test_a_sample_holds_what_it_did(folder, name, way):
    (path := folder / f"{way} é {name}").write_bytes(SAVED[way]((SAMPLES / name).read_text("utf-8")))
    assert facts(name, path) == HELD[name]


@pytest.mark.parametrize("name", [name for name in READERS if re.search(OWN, (SAMPLES / name).read_text("utf-8"))])
def test_a_later_version_and_a_strange_key_are_refused(folder, name):
    text = (SAMPLES / name).read_text("utf-8")
    own = re.search(OWN, text)[0]
    stranger = f'{own} colour="red"' if "=" in own else f'{own}, "colour": "red"'
    for changed, message in ((own.replace("1", "2"), "version"), (stranger, "colour")):
        (path := folder / f"{message} {name}").write_text(text.replace(own, changed), "utf-8")
        with pytest.raises(vh.InputError, match=message):
            facts(name, path)


def test_a_report_keeps_its_keys(picked_up):
    def keys(value, path=""):
        if isinstance(value, dict):
            return {found for name, part in value.items() for found in keys(part, f"{path}.{name}")}
        return {found for part in value for found in keys(part, path)} if isinstance(value, list) else {path}

    assert keys(json.loads((SAMPLES / "report.json").read_bytes())) <= keys(picked_up.clip.report())
