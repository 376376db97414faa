"""The grasp database: its names and mappings, its postures, and real pick-ups with the harder types."""

from __future__ import annotations

import csv
import gzip
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from vhuman.body.hand import LINKS
from vhuman.body.hand_model import fit_hand
from vhuman.body.human import build_human
from vhuman.cli.main import app
from vhuman.geometry.transforms import inverse, transform_points
from vhuman.grasping import database as module
from vhuman.grasping.database import GraspDatabase, read_grasp
from vhuman.grasping.wrist_sampling import Sites, facings, jaws, propose, touch_points
from vhuman.support.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
GLOVES = ROOT.parent / "shared" / "data" / "gloves"
sys.path.insert(0, str(ROOT / "tools"))

from fit_grasps import write_type  # noqa: E402
from glove_postures import SENSORS, read_habits  # noqa: E402
from grasp_recipes import FEIX  # noqa: E402
from grasp_trials import pick_up  # noqa: E402

DATABASE = GraspDatabase()


@pytest.fixture(scope="module")
def hands():
    figure = build_human(height=1.75)
    return {side: fit_hand(figure, side) for side in "lr"}


def own(folder: Path, facts: str, file: str = "own.xml") -> list[Path]:
    body = "<strength>7</strength><touches>thumb3 index3</touches><start/><end/>"
    (folder / file).write_text(f"<grasp>\n{facts}\n{body}</grasp>")
    return [folder]


def test_the_taxonomies_are_whole():
    assert len(DATABASE.of("schlesinger")) == 6
    assert [grasp.number for grasp in DATABASE.of("feix")] == list(range(1, 34))
    assert [grasp.number for grasp in DATABASE.of("cutkosky")] == list(range(1, 17))
    assert all(DATABASE.find(grasp.name) is grasp for grasp in DATABASE)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("lateral", "schlesinger:lateral"),
        ("feix:lateral", "feix:lateral"),
        ("feix:16", "feix:lateral"),
        ("Cutkosky: 09", "cutkosky:thumb-index-finger"),
        ("tripod", "feix:tripod"),
        ("Platform Push", "cutkosky:platform-push"),
    ],
)
def test_names(name, meant):
    assert DATABASE.find(name).name == meant


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("cylindrcal", "Did you mean 'cylindrical'"),
        ("feix:tripd", "Did you mean 'feix:tripod'"),
        ("fiex:tripod", "Did you mean 'feix'"),
        ("cutkosky:17", "cutkosky:1 to cutkosky:16"),
        ("16", "feix:1 to feix:33, cutkosky:1 to"),
        ("schlesinger:2", "cylindrical, hook"),
        ("cutkosky:", "thumb-4-finger"),
        ("zzz", "cylindrical.*vhuman grasps"),
    ],
)
def test_an_unknown_name_is_answered_with_the_choices(name, hint):
    with pytest.raises(InputError, match=f"plan.xml:3: .*{hint}"):
        DATABASE.find(name, "plan.xml:3")


def test_a_scene_that_names_no_other_taxonomy_reads_only_schlesinger(monkeypatch):
    read = []
    monkeypatch.setattr(module, "read_grasp", lambda path: read.append(path.parent.name) or read_grasp(path))
    monkeypatch.setattr(module, "_shipped", module._shipped.__wrapped__)
    database = GraspDatabase()
    assert not read
    database.find("tip")
    unasked = database.unasked()
    assert set(read) == {"schlesinger"}
    assert [grasp.name for grasp in unasked] == [grasp.name for grasp in DATABASE if grasp.reluctance is not None]


def test_schlesingers_classes_of_the_feix_numbers():
    classes = {}
    for grasp in DATABASE.of("feix"):
        if found := DATABASE.translate(grasp, "schlesinger", exact=True):
            classes.setdefault(found.category, []).append(grasp.number)
    assert classes == {
        "cylindrical": [1, 2, 3],
        "spherical": [11, 13, 26, 28],
        "hook": [15],
        "lateral": [16],
        "palmar": [8, 9, 14],
        "tip": [24],
    }


def test_every_type_but_the_platform_translates_and_cutkoskys_numbers_are_feixs():
    platform = DATABASE.find("cutkosky:15")
    for grasp in DATABASE:
        for taxonomy in DATABASE.taxonomies:
            found = DATABASE.translate(grasp, taxonomy)
            assert found is None if grasp is platform and taxonomy != "cutkosky" else found.taxonomy == taxonomy
    for grasp in set(DATABASE.of("cutkosky")) - {platform}:
        twin = DATABASE.translate(grasp, "feix", exact=True)
        assert twin.number == grasp.number
        assert DATABASE.translate(twin, "cutkosky") is grasp
        assert np.array_equal(twin.end, grasp.end)


def test_a_users_file_replaces_one_type_and_keeps_its_place_in_the_taxonomies(tmp_path):
    own(tmp_path, "<category>tip</category>", "tip.xml")
    (tmp_path / "scene.xml").write_text("<scene/>")
    database = GraspDatabase(own(tmp_path, "<taxonomy>Feix</taxonomy><category>Lateral</category>"))
    assert [database.find(name).strength for name in ("feix:16", "schlesinger:tip", "lateral")] == [7, 7, 110]
    assert database.translate(database.find("feix:16"), "cutkosky").number == 16
    assert len(list(database)) == 55
    assert GraspDatabase().find("feix:16").strength == 110


def test_a_users_taxonomy_is_found_chosen_and_translated_both_ways(tmp_path):
    facts = "<taxonomy>chef</taxonomy><category>ring</category><reluctance>1</reluctance><matches>feix:17</matches>"
    database = GraspDatabase(own(tmp_path, facts))
    added = database.find("ring")
    assert added.name == "chef:ring"
    assert added in database.unasked()
    assert database.translate(added, "feix").number == 17
    assert database.translate(database.find("feix:17"), "chef") is added


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ("<matches>feix:tripd</matches>", "own.xml:2: .*feix:tripod"),
        ("<resembles>tripod</resembles>", "own.xml:2: .*needs its taxonomy"),
        ("<number>1.5</number>", "own.xml:2: .*whole number"),
        ("<taxonomy>feix</taxonomy><number>3</number>", "feix:medium-wrap and feix:mine"),
        ("<taxonomy>a:b</taxonomy>", "own.xml:2: .*colon"),
        ("<keeps-clear>index</keeps-clear>", "index3 is meant to touch"),
        ('<object at="0 0 0" across="0 1 0" along="0 -2 0" width="1"/>', "own.xml:2: .*different directions"),
    ],
)
def test_a_faulty_type_is_refused(tmp_path, facts, message):
    with pytest.raises(InputError, match=message):
        GraspDatabase(own(tmp_path, f"<category>mine</category>{facts}"))


def test_the_listing(tmp_path):
    assert len(CliRunner().invoke(app, ["grasps"]).output.splitlines()) == 55
    assert "~schlesinger:palmar" in CliRunner().invoke(app, ["grasps", "cutkosky"]).output
    assert "index2 (far-side)" in CliRunner().invoke(app, ["grasps", "feix:23"]).output
    folder = own(tmp_path, "<category>mine</category>")[0]
    assert "7 N" in CliRunner().invoke(app, ["grasps", "mine", "--grasps", str(folder)]).output


@pytest.mark.parametrize("number", [8, 9, 16, 23, 24, 33])
def test_a_pinch_opens_and_then_closes_until_its_surfaces_meet(hands, number):
    grasp = DATABASE.find(f"feix:{number}")
    for hand in hands.values():
        apart = [np.linalg.norm(np.diff(jaws(hand, grasp, share), axis=0)) for share in (0, 1)]
        assert apart[1] < 0.013
        assert apart[0] > apart[1] + 0.015


def test_the_two_sides_of_a_finger_face_apart(hands):
    near = replace(DATABASE.find("tip"), touches={"middle2": "side"})
    far, link = replace(near, touches={"middle2": "far-side"}), LINKS.index("middle2")
    for hand in hands.values():
        radial = hand.directions[1]
        assert facings(hand, near)[link] @ radial > 0.9 > -0.9 > facings(hand, far)[link] @ radial
        assert touch_points(hand, near)[link] @ radial > 0.005 > -0.005 > touch_points(hand, far)[link] @ radial


@pytest.mark.parametrize("side", "lr")
def test_the_first_guesses_lay_a_stick_along_the_hand_as_the_type_says(hands, side):
    hand, grasp, rng = hands[side], DATABASE.find("feix:ventral"), np.random.default_rng(0)
    turns, heights = rng.uniform(0, 2 * np.pi, 300), rng.uniform(-0.1, 0.1, 300)
    outward = np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)])
    sites = Sites(0.0065 * outward + np.outer(heights, [0, 1, 0]), -outward, np.full(300, 0.013))
    wrists = propose(hand, grasp, sites, np.eye(4), np.zeros(3), 40, rng)[:20]
    assert np.abs(inverse(wrists)[:, :3, 1] @ (grasp.lie.along @ hand.directions)).min() > 0.95
    assert np.abs(transform_points(wrists, hand.length * grasp.lie.at @ hand.directions)[:, ::2]).max() < 0.003


@pytest.mark.parametrize(
    ("name", "needed", "barred"),
    [
        ("feix:tip-pinch", "thumb3 index3", "palm middle ring pinky"),
        ("feix:adduction-grip", "index middle", "thumb ring pinky"),
        ("feix:writing-tripod", "thumb3 index middle", "ring pinky"),
        ("cutkosky:lateral-pinch", "thumb3 index2", "middle ring pinky"),
        ("feix:ventral", "thumb index3 middle ring", "index2"),
    ],
)
def test_a_named_type_lifts_its_prop_with_the_right_parts(name, needed, barred):
    trial = pick_up(DATABASE.find(name))
    assert trial.task.reason is None
    assert f"{trial.task.grasp.taxonomy}:{trial.task.grasp.category}" == name
    assert all(any(link.startswith(part) for link in trial.touching) for part in needed.split())
    assert not [link for link in trial.touching if link.startswith(tuple(barred.split()))]


def test_the_platform_push_is_refused():
    task = pick_up(DATABASE.find("platform-push")).task
    assert task.grasp is None
    assert "only pushes or supports" in task.reason


def test_peoples_posture_is_not_swayed_by_one_person_with_many_trials(tmp_path):
    for person, (held, trials) in enumerate([(0.9, 1), (1.0, 1), (9.0, 30)]):
        with gzip.open(tmp_path / f"subject-{person}.csv.gz", "wt", newline="") as file:
            frames = [-0.5, 0.3, 0.3, 0.2, 0.1, 0.4, 0.6, held, held, 50]  # at rest, opening, holding, and a spike
            rows = [[4, "rod", trial, *[angle] * 16] for trial in range(trials) for angle in frames]
            csv.writer(file).writerows([["feix", "object", "trial", *SENSORS], *rows])
    habit = read_habits(tmp_path)[4]
    assert np.allclose([habit.opening, habit.held], [[0.1], [1.0]])


@pytest.mark.skipif(not GLOVES.is_dir(), reason="the glove recordings are not in ../shared/data/gloves")
def test_a_shipped_type_is_what_the_gloves_give(tmp_path, hands):
    fitted = write_type(tmp_path, hands["r"], FEIX[13], read_habits(GLOVES)[14])
    again, shipped = read_grasp(tmp_path / "feix" / "14-tripod.xml"), DATABASE.find("feix:tripod")
    assert fitted.correction < 8
    assert np.degrees(np.abs([again.start - shipped.start, again.end - shipped.end])).max() < 6
