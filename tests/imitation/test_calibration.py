"""Calibrating gloves and trackers."""

import time
from contextlib import closing

import numpy as np
import pytest
import typer
from wearing import CLOSED, Cable, Sensors, free_port, osc, repeating, send, unity

from vhuman.body.postures import HALF_CLOSED, RELAXED_HAND
from vhuman.geometry.transforms import X, Y, Z, inverse, rigid, rotation
from vhuman.imitation.devices.calibration import Calibration
from vhuman.imitation.devices.calibration_fit import GLOVE_POSES, fit_glove, fit_mount
from vhuman.imitation.devices.cyberglove import SENSORS_18, SENSORS_22
from vhuman.imitation.devices.landmarks import model_hand
from vhuman.imitation.recording.sources import read_recording
from vhuman.support.errors import InputError

MOUNT = rigid(rotation([0.4, -1.1, 2.0]), (0.02, -0.05, 0.03))  # the wrist, in the tracker's frame
ROOM = rigid(rotation(2.0 * Y), (1.5, 0, -0.7))  # the user, in the trackers' space


def made(pose: str) -> np.ndarray:
    posture = GLOVE_POSES.get(pose, GLOVE_POSES["flat"]).posture
    return np.where(np.isnan(posture), RELAXED_HAND, posture)


def named(sensors, posture):
    values = sensors.values(posture).tolist()
    return dict(zip(SENSORS_22 if len(values) == 22 else SENSORS_18, values, strict=True))


def fitted(sensors):
    return fit_glove({pose: [named(sensors, made(pose)) for _ in range(20)] for pose in GLOVE_POSES})


def wrist_in(pose: str, phase: float = 0.0, side: str = "r") -> np.ndarray:
    flat = np.column_stack([Z, X if side == "r" else -X, -Y]) @ model_hand(side).directions
    turn = {"up": -np.pi / 2 * X, "circle": 0.6 * (np.cos(phase) * X + np.sin(phase) * Y)}.get(pose, 0 * X)
    return rigid(rotation(turn) @ flat, (-0.2, 0.8, 0.3))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("posture", [CLOSED, HALF_CLOSED, RELAXED_HAND])
def test_postures_that_were_not_shown_are_read_through_any_gains_and_the_thumbs_coupling(seed, posture):
    glove = fitted(sensors := Sensors(seed=seed))
    found = np.mean([glove.posture(named(sensors, posture)) for _ in range(10)], 0)
    assert not glove.dead and np.degrees(found) == pytest.approx(np.degrees(posture), abs=3)


def test_eighteen_sensors_estimate_the_last_joints():
    glove = fitted(sensors := Sensors(18))
    assert np.degrees(glove.posture(named(sensors, CLOSED))) == pytest.approx(np.degrees(CLOSED), abs=6)


@pytest.mark.parametrize(("sensor", "name"), [(8, "middle_pip"), (4, "index_mcp"), (14, "middle_ring_abd")])
def test_a_dead_sensor_is_named_and_follows_its_neighbours(sensor, name):
    glove = fitted(sensors := Sensors(dead={sensor: 255}))
    assert glove.dead == (name,)
    for posture in (CLOSED, HALF_CLOSED):
        assert np.degrees(glove.posture(named(sensors, posture))) == pytest.approx(np.degrees(posture), abs=8)


def test_a_floating_sensor_is_dead_too():
    sensors, rng = Sensors(), np.random.default_rng(0)
    readings = {
        p: [named(sensors, made(p)) | {"thumb_cmc": rng.uniform(1, 255)} for _ in range(20)] for p in GLOVE_POSES
    }
    assert fit_glove(readings).dead == ("thumb_cmc",)


def test_a_glove_that_lies_on_the_table_is_refused():
    sensors = Sensors()
    with pytest.raises(InputError, match="sensors followed the poses"):
        fit_glove({pose: [named(sensors, CLOSED) for _ in range(20)] for pose in GLOVE_POSES})


@pytest.mark.parametrize("side", "lr")
def test_a_trackers_offset_is_found_unless_it_is_on_the_arm(side):
    phases = np.linspace(0, 12, 50)
    frames = {p: ROOM @ [wrist_in(p, k, side) for k in phases] @ inverse(MOUNT) for p in ("flat", "up", "circle")}
    assert fit_mount(side, frames) == pytest.approx(MOUNT, abs=1e-6)
    with pytest.raises(InputError, match="back of the hand"):
        fit_mount(side, frames | {"circle": frames["flat"]})


def test_a_glove_and_a_tracker_are_calibrated_and_then_recorded(command, monkeypatch, tmp_path):
    sensors, port, doing, echo = Sensors(dead={12: 1}), free_port(), ["flat"], typer.echo

    def obey(text, **options):
        if text[:1].isdigit():
            doing[0] = text.split()[1].rstrip(":")
        echo(text, **options)

    def wear():
        if cable.read():
            cable.write(sensors.record(CLOSED if doing[0] == "work" else made(doing[0])))
        tracker = ROOM @ wrist_in(doing[0], 40 * time.monotonic()) @ inverse(MOUNT)
        send(port, osc("/VMC/Ext/Tra/Pos", "LHR-7", *unity(tracker)).dgram)

    monkeypatch.setattr(typer, "echo", obey)
    monkeypatch.setattr("vhuman.imitation.devices.calibration.user_config_path", lambda name: tmp_path / name)
    with closing(Cable()) as cable, repeating(wear):
        worn = ["--right", f"cyberglove:{cable.port}", "--right-wrist", f"vmc:{port}/LHR-7"]
        record = ["record", "-o", "a.jsonl", *worn, "--no-window", "--seconds", 0.2]
        early = command(*record)
        assert early.code == 2 and "vhuman calibrate" in early.err and not (tmp_path / "a.jsonl").exists()
        wrong = command("calibrate", *worn[:3], f"vmc:{port}/LHR-8", "--wait", 0.5)
        assert wrong.code == 2 and "Did you mean 'LHR-7'" in wrong.err
        ran = command("calibrate", *worn, "--user", "ada", "--pause", 0.15, "--hold", 0.2)
        assert ran.code == 0 and "ring_pip is dead" in ran.out and "6.2 cm from the wrist" in ran.out
        doing[0] = "work"
        assert command(*record, "--user", "bob").code == 2
        assert command(*record, "--user", "ada").code == 0
    hand = [moment.hands["r"] for moment in read_recording(tmp_path / "a.jsonl") if moment.hands][-1]
    assert hand.wrist == pytest.approx(wrist_in("flat"), abs=1e-3)
    assert np.degrees(hand.posture) == pytest.approx(np.degrees(CLOSED), abs=8)


def test_raw_values_in_a_table_are_calibrated_from_another(command, write, tmp_path):
    sensors = Sensors(18)

    def table(name, first, rows):
        lines = [[first, *SENSORS_18], *([label, *sensors.values(posture)] for label, posture in rows)]
        return write(name, "".join(",".join(map(str, line)) + "\n" for line in lines))

    poses = table("poses.csv", "pose", [(pose, made(pose)) for pose in GLOVE_POSES for _ in range(5)])
    raw = table("raw.csv", "time", [(0, CLOSED), (0.1, CLOSED)])
    with pytest.raises(InputError, match="vhuman calibrate"):
        read_recording(raw)
    assert command("calibrate", "--left", poses, "--user", "me.json").code == 0
    first, _ = read_recording(raw, "l", Calibration.load(tmp_path / "me.json"))
    assert np.degrees(first.hands["l"].posture) == pytest.approx(np.degrees(CLOSED), abs=7)


@pytest.mark.parametrize("text", ["[1", "[]", '{"format": "vhuman-calibration", "version": 9}'])
def test_a_damaged_calibration_is_refused(write, text):
    with pytest.raises(InputError, match=r"me.json(:1)?: (is not JSON|has no .format|has version 9|is no calibration)"):
        Calibration.load(write("me.json", text))
