"""Hand landmarks in CSV files, in the ways that people save them from MediaPipe."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from wearing import CLOSED, OPEN

from vhuman.imitation.devices.landmarks import landmarks_of, model_hand
from vhuman.imitation.devices.quantities import curls
from vhuman.imitation.recording.sources import read_recording
from vhuman.support.errors import InputError

FINGERS = [
    f"{finger}_{joint}"
    for finger in ("INDEX_FINGER", "MIDDLE_FINGER", "RING_FINGER", "PINKY")
    for joint in ("MCP", "PIP", "DIP", "TIP")
]
NAMES = ["WRIST", "THUMB_CMC", "THUMB_MCP", "THUMB_IP", "THUMB_TIP", *FINGERS]
CLOSURES = np.interp(np.arange(60), [10, 20, 40, 50], [0, 1, 1, 0])
POSTURES = np.array([OPEN + closure * (CLOSED - OPEN) for closure in CLOSURES])
FRAMES = range(len(POSTURES))


def world(side="r"):
    """(F, 21, 3) metres about the hand's middle, as it turns a little before a camera."""
    hand = model_hand(side)
    points = np.array([landmarks_of(hand, posture) for posture in POSTURES]) @ hand.directions.T
    points = points[..., [1, 0, 2]] * [1, -1, -1] * [1 if side == "r" else -1, 1, 1]  # fingers up, palm to the camera
    turns = Rotation.from_rotvec(np.linspace([0.2, -0.4, -0.3], [-0.1, 0.4, 0.4], len(points))).as_matrix()
    return np.einsum("fij,fkj->fki", turns, points - points.mean(1, keepdims=True))


def picture(side="r", size=(1280, 720), mirrored=False):
    """Fractions of the picture, with z from the wrist. The hand drifts to the right of an unmirrored one."""
    points = world(side) + np.linspace([0, 0, 0], [0.1, 0, 0], len(POSTURES))[:, None]
    points[..., 2] -= points[:, :1, 2]
    return points / 0.7 * [-1 if mirrored else 1, size[0] / size[1], 1] + [0.5, 0.5, 0]


def headings(form, names=range(21)):
    return [form.format(name=name, axis=axis, AXIS=axis.upper()) for name in names for axis in "xyz"]


def wide(points, form="{axis}{name}", names=range(21), clock="time", stamp=lambda k: k / 30):
    return [[clock, *headings(form, names)], *([stamp(k), *points[k].ravel()] for k in FRAMES)]


def long(points, names=range(21), hand="Right"):
    rows = ([k, hand, name, *point] for k in FRAMES for name, point in zip(names, points[k], strict=True))
    return [["Frame", "Hand", "Landmark", "X", "Y", "Z"], *rows]


def holistic():
    header = [
        "frame",
        *headings("pose_{name}_{axis}", range(33)),
        *headings("left_hand_{name}_{axis}"),
        *headings("right_hand_{name}_{axis}"),
    ]
    return [header, *([k, *np.linspace(0, 1, 99), *[0.0] * 63, *hand.ravel()] for k, hand in enumerate(picture()))]


@pytest.fixture
def read(write):
    return lambda rows, side="r": read_recording(
        write("a.csv", "".join(",".join(map(str, row)) + "\n" for row in rows)), side
    )


WAYS = {
    "world": lambda: wide(world()),
    "picture": lambda: wide(picture(), "{name}_{axis}"),
    "4:3": lambda: wide(picture(size=(640, 480)), "lm{name}_{axis}"),
    "upright phone": lambda: wide(picture(size=(1080, 1920)), "Landmark {name} {AXIS}"),
    "mirrored": lambda: wide(picture(mirrored=True)),
    "from the wrist": lambda: wide(picture() - picture()[:, :1]),
    "pixels": lambda: wide(picture() * [1280, 720, 1280]),
    "pixels but for z": lambda: wide(picture() * [1280, 720, 1]),
    "millimetres": lambda: wide(1000 * world()),
    "numbered from 1": lambda: wide(world(), names=range(1, 22)),
    "named": lambda: wide(world(), "HandLandmark.{name}.{axis}", NAMES),
    "named, with a side": lambda: wide(world(), "Right_{name}_{axis}", NAMES),
    "milliseconds": lambda: wide(world(), clock="timestamp_ms", stamp=lambda k: round(k * 1000 / 30)),
    "milliseconds since 1970": lambda: wide(world(), clock="timestamp", stamp=lambda k: round(1.7e12 + k * 1000 / 30)),
    "dates": lambda: wide(world(), stamp=lambda k: f"{datetime(2024, 5, 1) + timedelta(seconds=k / 30)}"),
    "frames": lambda: wide(world(), clock="frame_id", stamp=lambda k: k + 1),
    "a class": lambda: wide(picture(), clock="class", stamp=lambda k: "grab"),
    "no header": lambda: [hand.ravel() for hand in picture()],
    "no header, a time": lambda: wide(picture())[1:],
    "no header, a class last": lambda: [[*hand.ravel(), 3] for hand in picture()],
    "pandas": lambda: [["", *range(63)], *([k, *hand.ravel()] for k, hand in enumerate(world()))],
    "a row a landmark": lambda: long(picture()),
    "a row a named landmark": lambda: long(world(), NAMES, 0),
    "holistic": holistic,
    "world beside picture": lambda: [
        a + b[1:] for a, b in zip(wide(picture()), wide(world(), "world_{axis}{name}"), strict=True)
    ],
}


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_saving_gives_the_same_hand(read, way):
    moments = list(read(WAYS[way]()))
    assert [moment.time for moment in moments] == pytest.approx(np.array(FRAMES) / 30, abs=1e-3)
    assert {tuple(moment.hands) for moment in moments} == {("r",)}
    assert np.array([moment.hands["r"].posture for moment in moments]) == pytest.approx(POSTURES, abs=0.08)


def test_it_is_one_grasp_and_one_release(command, read):
    read(wide(picture(mirrored=True)))
    ran = command("analyze", "a.csv")
    assert ran.code == 0 and "1 grasp in 2.0 s" in ran.out and ran.out.count("release") == 1


def test_a_rate_that_is_assumed_is_told(read, caplog):
    read(wide(world()))
    assert not caplog.records
    read(WAYS["frames"]())
    assert "30 frames a second" in caplog.text


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("side", "lr")
def test_the_wrist_faces_and_travels_as_the_user_did(read, side, mirrored):
    first, *_, last = (moment.hands[side].wrist for moment in read(wide(picture(side, mirrored=mirrored)), side))
    distal, _, palmar = model_hand(side).directions @ first[:3, :3].T
    assert distal[1] > 0.8 and palmar[2] > 0.8 and last[0, 3] - first[0, 3] > 0.03


@pytest.mark.parametrize("labels", [{"l": "Left", "r": "Right"}, None], ids=["by name", "by shape"])
def test_two_hands_that_change_places_in_the_list(read, labels):
    hands, rows = {"l": picture("l")[np.full(60, 30)], "r": picture("r")}, [["t", "hand", *headings("{axis}_{name}")]]
    for k in FRAMES:
        for place, side in enumerate("lr" if k % 7 else "rl"):
            rows.append([k / 30 + place * 1e-4, labels[side] if labels else place, *hands[side][k].ravel()])
    moments = list(read(rows))
    assert np.array([moment.hands["r"].posture for moment in moments]) == pytest.approx(POSTURES, abs=0.08)
    assert all(curls(moment.hands["l"].posture)[1] > 0.5 for moment in moments)


@pytest.mark.parametrize("blank", [[], [""] * 63, ["NaN"] * 63, [0] * 63, [-1] * 63])
def test_a_frame_with_no_hand_is_a_dropout(read, blank):
    rows = wide(picture())
    rows[1][1:] = rows[5][1:] = blank
    assert [k for k, moment in enumerate(read(rows)) if not moment.hands] == [0, 4]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [[cell for k, cell in enumerate(row) if k % 3 or not k] for row in rows], "with no z"),
        (lambda rows: [row[:-1] for row in rows], "no column for z of landmark 20"),
        (lambda rows: rows[:1], "no frame with a whole hand"),
        (lambda rows: rows + rows[1:], "a.csv:62: the time goes back"),
        (lambda rows: [*rows, [9, "oops", *rows[1][2:]]], "a.csv:62: x0 is 'oops'"),
        (
            lambda rows: rows[:1] + [[row[0], *np.sin(np.array(row[1:]) * 1e4)] for row in rows[1:]],
            "no hand's proportions",
        ),
    ],
)
def test_a_bad_table_is_explained(read, change, message):
    with pytest.raises(InputError, match=message):
        read(change(wide(world())))
