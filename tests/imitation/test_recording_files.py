"""Files of moving hands."""

import gzip
import json

import numpy as np
import pytest
from lzstring import LZString
from staging import PAPER

from vhuman.body.hand import FLEXION
from vhuman.geometry.transforms import Y, Z
from vhuman.imitation.devices.landmarks import landmarks_of, model_hand
from vhuman.imitation.devices.quantities import SENSORS, curls, estimator
from vhuman.imitation.recording.sources import read_recording
from vhuman.support.errors import InputError

ANGLES = "time,r_index1_flexion,r_index2,l_thumb1_opposition\n0.5,10.5,20,30\n0.6,,,31\n0.7,12.5,22,32\n"


def shared(name):
    if not (path := PAPER.parent / name).exists():
        pytest.skip(f"needs the shared data's {name}")
    return path


def hands(path, side="r"):
    return [moment.hands[side] for moment in read_recording(path) if side in moment.hands]


@pytest.mark.parametrize(
    "data",
    [
        ANGLES.encode(),
        gzip.compress(ANGLES.encode()),
        ANGLES.replace("\n", "\r\n").encode("utf-8-sig"),
        ANGLES.replace(",", "\t").encode("utf-16"),
        ANGLES.replace(",", ";").replace(".", ",").encode(),
        f"Glove log, café\n\n{ANGLES},,,\n".encode("cp1252"),
        ANGLES.replace("time", "Time (ms)")
        .replace("\n0.", "\n")
        .replace("\n5", "\n500")
        .replace("\n6", "\n600")
        .replace("\n7", "\n700")
        .encode(),
        f"{ANGLES}0.8,1".encode(),
    ],
)
def test_joint_angles_however_they_are_saved(tmp_path, data):
    (tmp_path / "a.csv").write_bytes(data)
    moments = list(read_recording(tmp_path / "a.csv"))
    assert [moment.time for moment in moments] == pytest.approx([0, 0.1, 0.2]) and list(moments[1].hands) == ["l"]
    assert np.degrees(moments[2].hands["r"].posture[3:5, :2]).ravel() == pytest.approx([0, 12.5, 22, 0])
    assert np.degrees(moments[2].hands["l"].posture[0, 0]) == pytest.approx(32)


def test_a_table_of_curls_with_a_wrist(write):
    header = "t,index_curl,ring_curl," + ",".join(f"wrist_{k}" for k in ("x_cm", "y", "z", "qx", "qy", "qz", "qw"))
    (hand,) = hands(write("a.csv", f"{header}\n0,1,0.5,10,1,0.3,0,1,0,0\n"))
    assert curls(hand.posture)[[1, 3]] == pytest.approx([1, 0.5], abs=1e-3) and 0.5 < curls(hand.posture)[2] < 1
    assert hand.wrist[:3] == pytest.approx(np.array([[-1, 0, 0, 0.1], [0, 1, 0, 1], [0, 0, -1, 0.3]]))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "a,b\n1,2\n", "no header that names"),
        ("a.csv", "index1,index2\n1,2\n", "no column named time"),
        ("a.csv", "time,index1,index2_flexon\n0,1,2\n", "Did you mean 'index2_flexion'"),
        ("a.csv", "time,index1\n0,10\n1,ten\n", r"a.csv:3: index1_flexion is 'ten'"),
        ("a.csv", "time,index1\n# a note\n#REF!,10\n", "a.csv:3: time is '#REF!'"),
        ("a.tsv", "x\t1\t1\t1\t1\t1\n0\t1\t1\t1\t1\t1\n", "a.tsv:1: time is 'x'"),
        ("a.csv", "time,index1\n0,10,5\n", "a.csv:2: .*decimal commas"),
        ("a.csv", "time,index1\n1,10\n0,10\n", "a.csv:3: the time goes back"),
        ("a.csv", "time,I_MCP\n0,45\n", "_deg"),
        ("a.csv", "time,index1,wrist_x\n0,10,0\n", "needs all of the columns"),
        ("a.json", '{"frames": [', "a.json:1: is not JSON"),
        ("a.json", '{"frames": [{}]}', "frame 1 cannot be read"),
        ("a.json", '{"frames": [["id", "timestamp"], [1]]}', "frame 1 cannot be read"),
        ("a.json.lz", "N4IgtgpgLg", "cut short or damaged"),
        ("a.json.lz", "N4Igt!", "cut short or damaged"),
        ("a.json", '{"frames": []}', "no frame with a whole hand"),
        ("a.bvh", "HIERARCHY ROOT Hips { OFFSET 0 0 0 }\nMOTION\nFrames: 0\nFrame Time: 0.1\n", "no hand with fingers"),
    ],
)
def test_bad_files_are_explained(write, name, text, message):
    with pytest.raises(InputError, match=message):
        list(read_recording(write(name, text)))


@pytest.mark.parametrize("with_metacarpals", [False, True])
def test_a_bvh_hand_alone_in_centimetres(write, with_metacarpals):
    """The model's own right hand, whose middle finger bends at its second joint."""
    points, text = 100 * landmarks_of(model_hand("r"), np.zeros((15, 3))), ""
    for k, digit in enumerate(("Thumb", "Index", "Middle", "Ring", "Little")):
        palm = [0.25 * points[1 + 4 * k]] * (with_metacarpals and k > 0)
        *bones, tip = (
            " ".join(map(str, bone)) for bone in np.diff([points[0], *palm, *points[1 + 4 * k : 5 + 4 * k]], axis=0)
        )
        for n, bone in enumerate(bones):
            moves = digit == "Middle" and n == len(bones) - 2
            text += f"JOINT {digit}{n} {{ OFFSET {bone} {'CHANNELS 1 Zrotation' * moves}\n"
        text += f"End Site {{ OFFSET {tip} }}" + " }" * len(bones) + "\n"
    motion = "MOTION\nFrames: 2\nFrame Time: 0.1\n0 0\n100 60\n"
    path = write("a.bvh", f"HIERARCHY ROOT Hand {{ OFFSET 0 0 0 CHANNELS 1 Yposition\n{text}}}\n{motion}")
    rest, bent = hands(path)
    assert np.degrees(bent.posture - rest.posture)[6:9, 0] == pytest.approx([0, 60, 0], abs=2)
    assert bent.wrist[:3, 3] == pytest.approx(Y, abs=1e-3)


def test_a_real_bvh_with_fingers():
    shown = read_recording(shared("mocap/brekel-fingers.bvh"))
    moments = list(shown)
    assert len(moments) == 120 and all(len(moment.hands) == 2 for moment in moments)
    assert 0.17 < shown.setting.hand_length < 0.21
    assert np.ptp([moment.hands["r"].posture[4, 0] for moment in moments]) > 0.2


def test_a_real_leap_pinch_closes_as_far_as_the_capture_does():
    path, hand = shared("hands/leap-pinch.json"), model_hand("r")
    frames = [{p["type"]: p["tipPosition"] for p in f["pointables"]} for f in json.loads(path.read_text())["frames"]]
    tips = np.array([[frame[0], frame[1]] for frame in frames])
    ours = np.array([landmarks_of(hand, state.posture)[[4, 8]] for state in hands(path)])
    gaps = [np.linalg.norm(pair[:, 0] - pair[:, 1], axis=1) for pair in (tips / 1000, ours)]
    close = gaps[0] < 0.035
    assert close.any() and gaps[1][close] == pytest.approx(gaps[0][close], abs=0.003) and gaps[1].max() > 0.09


def leap_frame(number, bend):
    """A right hand, palm down, whose fingers bend at their knuckles."""
    way, fingers = np.array([0, -np.sin(bend), -np.cos(bend)]), []
    for k in range(5):
        places = [([20 * k, 200, -20] + length * way).tolist() for length in (0, 40, 65, 85)]
        joints = {f"{joint}Position": at for joint, at in zip(("mcp", "pip", "dip", "tip"), places, strict=True)}
        fingers.append({"handId": 7, "tool": False, "type": k, "bases": None, **joints})
    hand = {"id": 7, "type": "right", "direction": [0, 0, -1]}
    return {"timestamp": 10_000 * number, "hands": [hand] * (number != 1), "pointables": fingers * (number != 1)}


@pytest.mark.parametrize("form", ["objects", "packed", "compressed"])
def test_each_form_that_leaps_recorder_saves(write, form):
    frames = [leap_frame(number, bend) for number, bend in enumerate((0, 0, np.radians(50)))]
    if form != "objects":
        lists = ("hands", "pointables")
        keys = [
            "timestamp",
            *({name: [[*frames[0][name][0]]]} for name in lists),
            {"interactionBox": ["center", "size"]},
        ]
        box = [[0, 200, 0], [200, 200, 150]]
        frames = [
            keys,
            *([f["timestamp"], *([[*item.values()] for item in f[name]] for name in lists), box] for f in frames),
        ]
    text = json.dumps({"metadata": {"formatVersion": 2}, "frames": frames})
    moments = list(
        read_recording(
            write("a.json.lz", LZString.compressToBase64(text)) if form == "compressed" else write("a.json", text)
        )
    )
    assert [(moment.time, *moment.hands) for moment in moments] == [(0, "r"), (0.01,), (0.02, "r")]
    hand = moments[2].hands["r"]
    knuckle, tip = landmarks_of(model_hand("r"), hand.posture, hand.wrist)[[9, 12]]
    assert np.degrees(np.arctan2(knuckle[1] - tip[1], tip[2] - knuckle[2])) == pytest.approx(50, abs=2)


def test_a_real_leap_grab_starts_open_pointing_ahead_and_closes():
    states = hands(shared("hands/leap-grab.json"))
    distal, _, palmar = model_hand("r").directions @ states[0].wrist[:3, :3].T
    assert distal @ Z > 0.5 and palmar @ Y < -0.5
    assert curls(states[0].posture)[2] < 0.2 and max(curls(state.posture)[2] for state in states) > 0.6


def test_the_real_quest_capture_has_both_hands_and_the_lefts_dropout():
    moments = list(read_recording(shared("hands/iwer-quest-capture.json")))
    left, right = (np.flatnonzero([side in moment.hands for moment in moments]) for side in "lr")
    assert min(left[0], right[0]) == 955 and np.diff(left).max() > 1
    both = [moment.hands for moment in moments if len(moment.hands) == 2]
    assert np.median([pair["l"].wrist[0, 3] - pair["r"].wrist[0, 3] for pair in both]) > 0.1
    for side in "lr":
        assert np.ptp([curls(pair[side].posture)[2] for pair in both]) > 0.5


def test_both_forms_of_the_glove_data_agree():
    trial, raw = hands(shared("gloves/one-trial.txt")), np.loadtxt(shared("gloves/one-trial.txt"))
    flexions = np.array([hand.posture[np.arange(1, 15), FLEXION[1:]] for hand in trial])
    assert flexions == pytest.approx(raw[:, 3:], abs=1e-5)
    moments = iter(read_recording(shared("gloves/subject-01.csv.gz")))
    for hand in trial:
        assert next(moments).hands["r"].posture == pytest.approx(hand.posture)
    assert not next(moments).hands and next(moments).time == pytest.approx(raw[-1, 0] + 1)


def test_on_real_hands_neighbours_estimate_a_dead_sensor_better_than_its_mean():
    postures = np.array([hand.posture.ravel() for hand in hands(shared("gloves/subject-02.csv.gz"))])
    names = [f"{finger}_{joint}" for finger in ("index", "middle", "ring", "pinky") for joint in ("mcp", "pip")]
    for dead in names:
        live = tuple(name for name in names if name != dead)
        gain, constant = estimator(live)
        guessed = (postures @ np.array([SENSORS[name] for name in live]).T @ gain.T + constant) @ SENSORS[dead]
        truth = postures @ SENSORS[dead]
        assert np.mean((guessed - truth) ** 2) < np.var(truth), dead
