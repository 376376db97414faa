"""Segmentation and events, on recordings that are written out by hand, scripted, and real."""

import tracemalloc
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from demonstrations import PROTOCOLS, Script, matched, recorded
from PIL import Image
from staging import REPOSITORY

from vhuman.animation.timing import minimum_jerk
from vhuman.body.postures import RELAXED_HAND
from vhuman.geometry.primitives import primitive
from vhuman.geometry.surface import Material
from vhuman.geometry.transforms import X, Y, Z, inverse, rigid, rotation, transform_points
from vhuman.geometry.tree import signed_distances
from vhuman.imitation import analyze
from vhuman.imitation.analysis import Analysis, analyse, segmenter, timeline
from vhuman.imitation.analysis.plot import PHASES
from vhuman.imitation.devices.landmarks import model_hand
from vhuman.imitation.devices.quantities import CLENCHED, STRAIGHT
from vhuman.imitation.events import read_events
from vhuman.imitation.recording.demonstration import Contact, Demonstration, HandState, Moment, Prop, Setting
from vhuman.imitation.recording.sources import read_recording
from vhuman.imitation.recording.storage import DemonstrationWriter

HANDS = REPOSITORY.parent / "shared/data/hands"
EXAMPLE = REPOSITORY / "examples/recordings/can.jsonl.gz"


def box(name, size, position, fixed=False):
    return Prop(name, primitive("box", np.array(size) / 2, Material()), rigid(position=position), 0.1, fixed)


TABLE, TRAY = box("Table", (2, 1, 1), (0, 0.5, 0), True), box("Tray", (0.3, 0.02, 0.2), (0.5, 1.01, 0))
CUBE, RAIL = box("Cube", (0.04, 0.04, 0.04), (0, 1.02, 0)), box("Rail", (1, 0.03, 0.03), (0, 1.5, 0), True)
SETTING = Setting((TABLE, TRAY, CUBE, RAIL))


def film(seconds, hands, moved=lambda time: {}, setting=SETTING, rate=50):
    times = [frame / rate for frame in range(round(seconds * rate))]
    return Demonstration(setting, lambda: (Moment(time, hands(time), moved(time)) for time in times))


def within(time, *spans):
    return any(start <= time < end for start, end in spans)


def carrying(*spans, unseen=(0, 0), side="r"):
    def hands(time):
        state = HandState(RELAXED_HAND, np.eye(4), carried="Cube" if within(time, *spans) else None)
        return {} if within(time, unseen) else {side: state}

    return hands


def eased(time, start, end):
    return minimum_jerk(min(max((time - start) / (end - start), 0.0), 1.0))


def miming(closure):
    return lambda time: {"r": HandState(STRAIGHT + closure(time) * (CLENCHED - STRAIGHT))}


def times(recording):
    return [event.time for event in analyse(recording).events]


def store(recording, path):
    with DemonstrationWriter(path, recording.setting) as writer:
        for moment in recording:
            writer.write(moment)
    return path


@pytest.mark.parametrize(
    ("spans", "unseen", "expected"),
    [
        ([(1, 2)], (0, 0), [1, 2]),
        ([(1, 1.15)], (0, 0), []),
        ([(1 + k / 10, 1.02 + k / 10) for k in range(20)], (0, 0), []),
        ([(1, 2), (2.1, 3)], (0, 0), [1, 3]),
        ([(1, 2), (2.5, 3)], (0, 0), [1, 2, 2.5, 3]),
        ([(1, 4)], (2, 3.5), [1, 4]),
        ([(1, 2)], (1.9, 2.1), [1, 2]),
        ([(1, 9)], (0, 0), [1]),
        ([(1, 9)], (2, 9), [1, 2]),
    ],
    ids=["plain", "brush", "chatter", "lapse", "regrasp", "dropout", "hidden release", "never let go", "lost"],
)
def test_holds_become_events(spans, unseen, expected):
    assert times(film(6, carrying(*spans, unseen=unseen))) == pytest.approx(expected, abs=0.03)


def test_confidence_falls_for_a_short_a_flickering_and_a_hidden_grasp():
    def confidence(*spans, **more):
        return analyse(film(3, carrying(*spans, **more))).events[0].confidence

    doubtful = confidence((1, 1.3)), confidence((1, 1.2), (1.3, 2)), confidence((1, 2), unseen=(0.8, 1.1))
    assert max(doubtful) < 0.9 < confidence((1, 2)) <= 1


@pytest.mark.parametrize(("speed", "below", "count"), [(0, -1, 2), (0.3, -1, 0), (0, 1, 0)])
def test_a_fixed_rail_is_held_only_from_both_sides_and_without_sliding(speed, below, count):
    def hands(time):
        at = np.array([speed * (time - 1.5), 1.5, 0])
        touching = (
            Contact("sensor_r_thumb3", "Rail", at + 0.015 * Y),
            Contact("sensor_r_index3", "Rail", at + 0.015 * below * Y + 0.02 * X),
        )
        return {"r": HandState(CLENCHED, rigid(position=at), touching if within(time, (1, 2)) else ())}

    events = analyse(film(3, hands)).events
    assert [(event.object, event.placement) for event in events] == [("Rail", None)] * count


@pytest.mark.parametrize(
    ("landing", "onto", "offset", "beside"),
    [
        ((0.575, 1.04, 0), "Tray", (0.5, 0), None),
        ((0.3, 1.02, 0), "Table", (0.3, 0), "Tray"),
        ((0, 0.02, 2), "floor", None, None),
    ],
)
def test_a_release_says_where_the_object_came_to_rest(landing, onto, offset, beside):
    def moves(time):  # it is let go 10 cm up
        return {"Cube": rigid(rotation(0.5 * Y), landing + 0.1 * (1 - eased(time, 2, 2.4)) * Y)} if time > 1.7 else {}

    grasp, release = analyse(film(4, carrying((1, 2)), moves)).events
    assert grasp.state.transform == pytest.approx(CUBE.transform)
    assert release.state.transform[:3, 3] == pytest.approx(landing, abs=1e-3)
    placement = release.placement
    assert (placement.onto, placement.beside, placement.turn) == (onto, beside, pytest.approx(0.5))
    assert placement.offset == (offset and pytest.approx(offset, abs=0.01))
    if beside:
        assert 0.02 < placement.gap < 0.03 and placement.direction == pytest.approx([-1, 0])


def test_an_object_that_is_handed_over_is_placed_only_by_the_second_hand():
    right, left = carrying((1, 2)), carrying((2, 3), side="l")
    events = analyse(film(4, lambda time: right(time) | left(time))).events
    assert sorted((e.side, e.type, e.placement is not None) for e in events) == [
        ("l", "grasp", False),
        ("l", "release", True),
        ("r", "grasp", False),
        ("r", "release", False),
    ]


def test_the_manner_of_a_reach_is_measured():
    rng, hand = np.random.default_rng(0), model_hand("r")

    def hands(time):  # an earlier movement, a pause, and then half a metre ahead in an arc 10 cm high
        gone, opened = eased(time, 2, 3), eased(time, 2, 2.6) - eased(time, 2.6, 3)
        place = 0.3 * eased(time, 0.2, 1) * X + 0.5 * gone * Z + 0.4 * gone * (1 - gone) * Y + rng.normal(0, 0.001, 3)
        posture = RELAXED_HAND + opened * (STRAIGHT - RELAXED_HAND)
        return {"r": HandState(posture, rigid(position=place), carried="Cube" if time >= 3 else None)}

    manner = analyse(film(4, hands)).events[0].manner
    assert (manner.start, manner.length, manner.arc) == pytest.approx((2.05, 0.55, 0.2), abs=0.03)
    assert manner.approach == pytest.approx([0, -0.6, 0.8], abs=0.06)
    assert (manner.opening, manner.grip) == pytest.approx([hand.aperture(STRAIGHT), hand.aperture(RELAXED_HAND)], 0.04)


def test_posture_alone_finds_a_grasp_in_noise():
    rng = np.random.default_rng(0)
    hands = miming(lambda time: eased(time, 1, 1.4) - eased(time, 2.5, 2.9) + rng.normal(0, 0.03))
    grasp, release = analyse(film(4, hands, setting=Setting())).events
    assert (grasp.time, release.time) == pytest.approx((1.3, 2.6), abs=0.07)
    assert (grasp.object, grasp.hand, release.placement) == (None, None, None)
    assert 1.0 < grasp.manner.start < 1.2


@pytest.mark.parametrize(
    "closure",
    [
        lambda time: 0.45 + 0.05 * np.sin(70 * time),
        lambda time: eased(time, 1, 1.12) - eased(time, 1.12, 1.24),
        lambda time: time / 40,
        lambda time: 1.0,
        lambda time: 0.3 * eased(time, 1, 1.4),
    ],
    ids=["tremor", "twitch", "drift", "closed all along", "relaxing"],
)
def test_posture_alone_finds_no_grasp_in(closure):
    assert times(film(30, miming(closure), setting=Setting(), rate=30)) == []


def test_memory_does_not_grow_with_a_recording_nor_with_one_long_hold(monkeypatch):
    monkeypatch.setattr(timeline, "_ROOM", 40)
    monkeypatch.setattr(segmenter, "_ROOM", 40)

    def peak(seconds):
        analysis = Analysis(film(seconds, carrying((1, 1e9)), rate=20))
        tracemalloc.start()
        deque(analysis, maxlen=0)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)
    assert peak(80) < 1.2 * peak(20)


@pytest.mark.parametrize(("protocol", "side"), list(zip(PROTOCOLS, "lr", strict=True)))
def test_a_faulty_device_gives_the_scripts_events_and_no_others(protocol, side):
    script = Script.among(["Can"], side, seed=3)
    for act in (script.brush, script.hover, script.move, script.touch, script.fist):
        act("Can")
    recording = recorded(script, protocol)
    grasp, release = events = analyse(recording).events
    assert len(matched(events, script.truths)) == 2
    assert any(hand.contacts for m in recording if m.time < grasp.time - 1 for hand in m.hands.values())
    assert [category.taxonomy for category in grasp.categories] == ["schlesinger", "feix", "cutkosky"]
    assert grasp.categories[0].category == "cylindrical" and len(grasp.joints) == 15
    points = transform_points(inverse(grasp.state.transform), [contact.point for contact in grasp.contacts])
    assert np.abs(signed_distances(recording.setting.objects[1].shape.tree, points)[0]).max() < 0.003
    assert grasp.hand[:3, 3] == pytest.approx(script.at(grasp.time)[side][1][:3, 3], abs=0.012)
    assert release.state.transform[:3, 3] == pytest.approx(script.truths[1].position, abs=0.012)


@pytest.mark.skipif(not HANDS.is_dir(), reason=f"the real captures are not in {HANDS}")
@pytest.mark.parametrize(
    ("name", "expected"), [("leap-grab", [0.5, 1.0, 2.45, 2.95]), ("leap-pinch", [1.3, 1.95]), ("leap-wave", [])]
)
def test_real_captures(name, expected):
    assert times(read_recording(HANDS / f"{name}.json")) == pytest.approx(expected, abs=0.12)


def test_the_command_writes_events_and_a_plot_of_all_four_phases(command, tmp_path):
    ran = command("analyze", EXAMPLE, "-o", "events.xml", "-o", "plot.png")
    assert (ran.code, ran.err) == (0, "")
    assert "Can, onto Table, beside Block" in ran.out and "1 grasp in" in ran.out
    written = read_events(tmp_path / "events.xml")
    assert [state.name for state in written.objects] == ["Table", "Can", "Block"]
    assert [event.time for event in written.events] == pytest.approx(times(read_recording(EXAMPLE)), abs=1e-4)
    below_the_legend = np.array(Image.open(tmp_path / "plot.png"))[40:]
    middles = [np.nonzero((below_the_legend == colour).all(2))[1].mean() for colour in PHASES.values()]
    assert middles == sorted(middles)


def test_mimed_grasps_in_a_scene_need_by_posture(command, tmp_path):
    hands = miming(lambda time: eased(time, 1, 1.4))
    path = store(film(3, lambda time: {"l": replace(hands(time)["r"], wrist=np.eye(4))}), tmp_path / "mime.jsonl")
    ran = command("analyze", path, "-o", "none.xml", "-o", "none.png")
    assert ran.code == 0 and "--by-posture" in ran.err and read_events(tmp_path / "none.xml").events == ()
    assert analyze(path, by_posture=True) == 1


def test_a_single_moment_can_be_plotted(tmp_path):
    assert analyze(store(film(0.02, carrying()), tmp_path / "one.jsonl"), tmp_path / "one.png") == 0
    assert Image.open(tmp_path / "one.png").width > 1000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.jsonl"], "absent.jsonl: no such file"),
        (["handless.jsonl"], "shows no hand"),
        (["damaged.jsonl"], "damaged.jsonl:153: is damaged"),
        (["good.jsonl", "-o", "out.glb"], "End the name with .xml or .png"),
        (["good.jsonl", "-o", "other.xml"], "several .xml files"),
        (["good.jsonl", "--user", "nobody.json"], "no calibration"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, tmp_path, arguments, message):
    store(film(1, lambda time: {}), tmp_path / "handless.jsonl")
    good = store(film(3, carrying((1, 2))), tmp_path / "good.jsonl")
    (tmp_path / "damaged.jsonl").write_text(good.read_text() + "{oops\n")
    ran = command("analyze", *arguments, "-o", "out.xml", "-o", "out.png")
    assert ran.code == 2 and message in ran.err
    assert {path.suffix for path in tmp_path.iterdir()} == {".jsonl"}
