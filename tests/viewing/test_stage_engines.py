"""The stage and other programs: Godot, a receiver of VMC, and a hand tracker."""

import re
import socket
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket
from scipy.spatial.transform import Rotation
from serving import director_of
from staging import REPOSITORY

from vhuman.viewing.web.vmc import VmcSender


def test_the_godot_example_is_sound_gdscript_and_speaks_the_protocol():
    """Godot 4 itself is not run."""
    project = REPOSITORY / "examples" / "godot"
    for tool in (["gdtoolkit.linter"], ["gdtoolkit.formatter", "--check"]):
        done = subprocess.run([sys.executable, "-m", *tool, project], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    scripts, protocol = (
        "".join(p.read_text() for p in project.glob("*.gd")),
        (REPOSITORY / "docs/protocol.md").read_text(),
    )
    words = set(re.findall(r'(?:message|facts|event)\["(\w+)"\]|"type": "(\w+)"', scripts))
    assert len(words) > 12 and not [word for word in map("".join, words) if f"`{word}`" not in protocol]


def test_vmc_poses_a_unity_avatar_as_the_character_is(tmp_path):
    stage = director_of(tmp_path).stage
    stage.is_paused, stage.scene.budget, body = False, None, stage.scene["Body"]
    task = body.run("pick-up", object="Can")
    while not task.done:
        stage.tick()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(10)
        with closing(VmcSender(str(receiver.getsockname()[1]))) as sender:
            sender.follow(stage)
            stage.tick()
        messages = []
        while "/VMC/Ext/T" not in [message.address for message in messages]:
            messages += [timed.message for timed in OscPacket(receiver.recv(1500)).messages]
    bones = {message.params[0]: message.params[1:] for message in messages if message.address.endswith("/Pos")}
    assert {"Hips", "Head", "LeftFoot", "RightThumbProximal", "LeftLittleDistal"} <= bones.keys()

    place, turn = np.zeros(3), Rotation.identity()
    trunk = [name for name in ("root", "Hips", "Spine", "Chest", "UpperChest", "RightShoulder") if name in bones]
    for name in (*trunk, "RightUpperArm", "RightLowerArm", "RightHand", "RightIndexProximal"):
        place, turn = place + turn.apply(bones[name][:3]), turn * Rotation.from_quat(bones[name][3:])
    actor = body._actor
    assert place * [-1, 1, 1] == pytest.approx(actor.frames[actor.skeleton.index["r_index1"], :3, 3], abs=0.004)
    forearm = np.array(bones["RightHand"][:3])
    assert forearm / np.linalg.norm(forearm) == pytest.approx([1, 0, 0], abs=0.02)  # a T pose, with the right at +X


def test_a_webcams_landmarks_put_the_hand_where_it_went():
    from vhuman.imitation.devices.landmarks import landmarks_of, model_hand
    from vhuman.imitation.live.tracked_hands import HandTracker

    hand, home = model_hand("r"), np.array([0, 1.05, 0.35])
    posture, sighting, wrists = hand.limited(np.full((15, 3), [0.5, 0, 0])), HandTracker(home), []
    shape = landmarks_of(hand, posture) * [1, -1, -1]
    shape -= shape.mean(0)
    for time, place in enumerate([(0, 0, 0.6), (0.1, -0.05, 0.5)]):  # right and up in the picture, and nearer
        seen = shape + place
        picture = 0.5 + seen[:, :2] / seen[:, 2:] / (2 * np.tan(np.radians(32.5))) * [1, 4 / 3]
        (sample,) = sighting.samples({"aspect": 4 / 3, "right": np.hstack([shape, picture]).tolist()}, time)
        assert np.abs(sample.posture - posture).max() < 0.1
        wrists.append(sample.frame[:3, 3])
    assert wrists[1] - wrists[0] == pytest.approx(1.4 * np.array([0.1, 0.05, 0.1]), abs=1e-3)
