"""The glove puppet."""

import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from performances import real
from wearing import free_port, send, until

import vhuman as vh
from vhuman.body.human import build_human
from vhuman.body.postures import relaxed
from vhuman.formats.reading import read_asset
from vhuman.geometry.transforms import rotation_vector
from vhuman.performing.cues import Cue
from vhuman.performing.feeds import HandReading, Reading, Replay, inputs
from vhuman.performing.puppet.act import PuppetAct
from vhuman.performing.puppet.joints import yxz_angles
from vhuman.performing.puppet.loader import load_performer
from vhuman.performing.puppet.model import build_puppet
from vhuman.performing.puppet.rules import Rules
from vhuman.performing.troupe import Troupe
from vhuman.scene.inspection import character_state
from vhuman.viewing.web.vmc import Avatar

MOCAP = ["02_04", "02_05", "05_02", "07_01", "16_01", "35_01", "brekel-fingers"]


@pytest.fixture(scope="module")
def puppet():
    return build_puppet(0.3)


def turns_of(act, feed, cues=()):
    """Each tick's rotation of the torso, and on it of the head, the arms and the legs."""
    (troupe := Troupe([(act, feed)], [Cue.parse(cue) for cue in cues], 60)).run()
    track = troupe.recording().characters[0]
    names = "HumanoidRoot", "skullbase", "l_shoulder", "r_shoulder", "l_hip", "r_hip"
    frames = np.array([track.frames(k) for k in range(len(track.poses))])[
        :, [*map(track.figure.skeleton.index.get, names)]
    ]
    turns = frames[..., :3, :3].copy()
    turns[:, 1:] = turns[:, :1].swapaxes(2, 3) @ turns[:, 1:]
    return turns, frames[:, 0, :3, 3]


def steps_of(turns):
    return np.degrees(np.linalg.norm(rotation_vector(turns[1:] @ turns[:-1].swapaxes(2, 3)), axis=2))


def test_the_worked_cases():
    rules = Rules()
    assert rules.head(-20, 40, 45) == (0, 0, 30)
    assert [rules.leg(x, 0, 0)[0] for x in (25, -30, -80)] == [0, -30, -50]
    assert rules.wrist(0.35, 0, 0) == pytest.approx((0.1, 0, 1))
    assert rules.wrist(-1, 1, -0.6) == pytest.approx((-1, 1, 0))
    assert rules.head(355, 0, 0)[0] == 0 and Rules(nod=(-10, 20)).head(355, 0, 0)[0] == -5


def test_a_body_that_stands_gives_a_hug_and_its_head_only_nods(puppet):
    body = build_human().scaled(0.3 / 1.75)
    pose, index = relaxed(body.skeleton), body.skeleton.index
    pose[index["skullbase"], :2], pose[index["l_hip"], 0], pose[index["r_hip"], 0] = (0.5, 0.4), 1.4, -0.4
    _, head, left, right, kicking, trailing = turns_of(PuppetAct(puppet, body), Replay([Reading(body=pose)] * 2, 60))[
        0
    ][-1]
    assert yxz_angles(head) == pytest.approx((np.degrees(0.4), 0, 0), abs=0.5)
    assert [yxz_angles(leg)[0] for leg in (kicking, trailing)] == pytest.approx([-50, 0], abs=0.01)
    assert -left[0, 1] < -0.1 < 0.1 < -right[0, 1] and min(-left[2, 1], -right[2, 1]) > 0.6


@pytest.mark.parametrize("name", MOCAP)
def test_no_frame_of_a_capture_breaks_a_limit_or_pops(puppet, name):
    body, feed = load_performer(real(f"mocap/{name}.bvh"), None, 0.3, 60)
    turns, places = turns_of(PuppetAct(puppet, body), feed)
    head, *legs = (np.array([yxz_angles(turn) for turn in turns[:, k]]).round(3) for k in (1, 4, 5))
    assert (head >= (0, 0, -30)).all() and (head <= (50, 0, 30)).all()
    assert all(leg[:, 0].min() >= -50 and leg[:, 0].max() <= 0 for leg in legs) and turns[:, 2:4, 2, 1].max() < 1e-6
    assert steps_of(turns).max() < 16 and np.abs(np.diff(places, axis=0)).max() < 0.012


def test_a_short_loss_is_bridged_and_a_throw_comes_back_to_the_performer(puppet):
    body = build_human().scaled(0.3 / 1.75)
    poses = np.tile(relaxed(body.skeleton), (200, 1, 1))
    poses[:, 0, 2] = np.linspace(0, 2, 200)
    readings = [Reading(body=None if 20 <= k < 32 else pose) for k, pose in enumerate(poses)]
    plain, _ = turns_of(PuppetAct(puppet, body), Replay(readings, 60))
    assert steps_of(plain)[20:26, 0].min() > 0.15 and steps_of(plain).max() < 1.5
    thrown, places = turns_of(PuppetAct(puppet, body), Replay(readings, 60), ["0.6=throw"])
    assert np.ptp(places[:, 1]) > 0.3 and thrown[:, 0, 1, 1].min() < -0.9
    assert thrown[-1] == pytest.approx(plain[-1], abs=0.02) and steps_of(thrown).max() < 25


def test_a_glove_works_it_directly(puppet):
    curled = np.zeros((15, 3))
    curled[4, 0] = np.radians(30)
    turns, _ = turns_of(PuppetAct(puppet, "r"), Replay([Reading({"r": HandReading(curled)})] * 2, 60))
    assert yxz_angles(turns[-1, 1]) == pytest.approx((30, 0, 0), abs=0.01)


def test_a_body_comes_over_vmc():
    body = vh.Scene().add_character("Body", idle="still")
    body.run("Posture", angles="r_shoulder.flexion=70 r_elbow.flexion=40 skullbase.flexion=10").wait()
    actor, port = body._actor, free_port()
    with closing(inputs().open_body(f"vmc:{port}", 1.75)) as feed:
        send(port, *Avatar(actor.skeleton).datagrams(character_state(body), 0.0))
        pose = until(lambda: [found] if (found := feed.read(0.0).body) is not None else None)[0]
    rows = [actor.skeleton.index[name] for name in ("r_wrist", "l_wrist", "skullbase")]
    assert actor.skeleton.frames(pose)[rows] == pytest.approx(actor.frames[rows], abs=0.02)


def test_the_command_takes_a_vrma_and_a_users_own_model(command, picked_up, tmp_path):
    for name in ("reach.vrma", "own.glb"):
        picked_up.clip.save(tmp_path / name)
    assert command("puppet", "reach.vrma", "--hand", "-o", "ours.glb").code == 0
    assert command("puppet", "reach.vrma", "--model", "own.glb", "--no-performer", "-o", "theirs.glb").code == 0
    for name, cast in (("ours.glb", ["Puppet", "Performer", "Open puppet", "Hand"]), ("theirs.glb", ["Puppet"])):
        asset = read_asset(tmp_path / name)
        assert [n["extras"]["character"] for n in asset.nodes if "character" in n.get("extras", {})] == cast
        assert asset.key_times(0)[-1] == pytest.approx(picked_up.clip.duration, abs=0.05)


def test_the_mouse_works_it_in_the_window(tmp_path):
    from virtual_screen import xvfb

    words = "-m", "vhuman", "puppet", "--right", "mouse", "--window", "--seconds", "0.3", "-o", tmp_path / "live.glb"
    with xvfb() as display:
        subprocess.run([sys.executable, *words], env=os.environ | {"DISPLAY": display}, check=True, timeout=300)
    assert read_asset(tmp_path / "live.glb").key_times(0)[-1] == pytest.approx(0.3, abs=0.04)
