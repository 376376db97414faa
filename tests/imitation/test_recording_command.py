"""`vhuman record`, without a window."""

import subprocess
import sys
from contextlib import closing

import pytest
from wearing import (
    CAN,
    OPEN,
    Cable,
    free_port,
    handshake,
    motion,
    pick_and_place,
    repeating,
    send,
    table_with_can,
    until,
    xr_packet,
)

from vhuman.imitation.devices.calibration import Calibration
from vhuman.imitation.devices.catalogue import open_hand_input
from vhuman.imitation.recording.demonstration import HandState, Moment, Setting
from vhuman.imitation.recording.recorder import Recorder
from vhuman.imitation.recording.storage import DemonstrationWriter, read_demonstration
from vhuman.imitation.recording.take import Take

SCENE = """<scene><object name="Table" box="1 0.04 0.6" position="0 0.73 0.5" fixed="true"/>
<object name="Can" cylinder="0.03 0.12" position="0 0 0.45" on="Table"/>{}</scene>"""


def test_a_file_is_played_into_a_scene_from_where_its_character_stands(command, write, tmp_path):
    with DemonstrationWriter(tmp_path / "bare.jsonl", Setting()) as writer:
        for time, posture, wrist in motion(pick_and_place()):
            writer.write(Moment(time, {} if 1.3 < time < 1.6 else {"r": HandState(posture, wrist)}))
    scene = write("s.xml", SCENE.format('<character name="Body" position="0 0 1" heading="180"/>'))
    ran = command("record", scene, "-o", "a.jsonl", "--device", "bare.jsonl", "--no-window", "--offset", 0, 0, 0.1)
    assert ran.code == 0 and "216 moments; dropouts: 1" in ran.out and "Carried: Can." in ran.out
    last = [moment.moved["Can"] for moment in read_demonstration(tmp_path / "a.jsonl") if moment.moved][-1]
    assert last[:3, 3] == pytest.approx(CAN - [0.2, 0, 0], abs=0.003)


def test_a_killed_recording_opens_with_both_hands(tmp_path):
    port, path, step = free_port(), tmp_path / "a.jsonl", [0]

    def wear():
        step[0] += 1
        send(port, *(xr_packet(side, OPEN, handshake(side, (0, step[0] * 1e-3, 0))) for side in "lr"))

    line = [sys.executable, "-m", "vhuman", "record", "-o", path, "--device", f"xr:{port}", "--no-window"]
    with repeating(wear, 0.01), subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: path.exists() and path.read_bytes().count(b"\n") > 30, 180)
        finally:
            sent = step[0]
            process.kill()
    last = [moment.hands for moment in read_demonstration(path) if moment.hands][-1]
    assert last.keys() == {"l", "r"} and b'"end"' not in path.read_bytes()
    assert sent - 1000 * (last["r"].wrist[1, 3] - CAN[1]) < 100  # packets, each of 10 ms or more


def test_a_glove_is_held_back_by_what_it_touches(tmp_path):
    port, curl = free_port(), [0]

    def wear():
        cable.write(b"A%dB%dC%dD%dE%d\n" % (*curl * 5,))
        send(port, xr_packet("r", OPEN, handshake("r")))
        if take.moment is not None:
            curl[0] = min(curl[0] + 15, 900)
        heard.extend(cable.read())
        if take.carried and curl[0] == 900:
            take.stop.set()

    with closing(Cable()) as cable:
        hand_input, heard = (
            open_hand_input({"r": f"opengloves:{cable.port}"}, {"r": f"xr:{port}"}, Calibration()),
            bytearray(),
        )
        take = Take(hand_input, Recorder(table_with_can()), tmp_path / "a.jsonl", 10)
        take.recorder.warm_up()
        with closing(hand_input), repeating(wear, 0.01):
            take.run(10)
    limits = [int(number) for number in heard.decode().split()[-1].translate(dict.fromkeys(b"ABCDE", " ")).split()]
    assert list(take.carried) == ["Can"] and all(200 < limit < 800 for limit in limits[1:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.glb"], "must end in .jsonl"),
        (["-o", "a.jsonl", "--no-window"], "mouse needs the window"),
        (["-o", "a.jsonl", "--right", "mouse", "--left-wrist", "mouse"], "Add --left"),
        (["-o", "a.jsonl", "--offset", 0, "nan", 0], "finite"),
        (["-o", "a.jsonl", "--device", "late.csv", "--no-window"], "late.csv:1202"),
        (["-o", "a.jsonl", "--device", "a.jsonl"], "also the input"),
        (["-o", "a.jsonl", "--device", "vmc:PORT", "--no-window", "--wait", 0.05], "nothing came"),
    ],
)
def test_a_refusal_leaves_an_older_recording_alone(command, write, arguments, message):
    older = write("a.jsonl", "older")
    write("late.csv", "time,index1\n" + "0,10\n" * 1200 + "0,oops\n")
    ran = command(
        "record", *(str(word).replace("PORT", str(free_port())) for word in arguments), "--user", calibrated(write)
    )
    assert ran.code == 2 and message in ran.err and older.read_text() == "older"


def calibrated(write):
    Calibration().save(path := write("me.json", ""))
    return path
