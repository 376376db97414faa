"""Mapping hands to a creature, and playing it."""

import json
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from mappings import is_feasible, random_mappings
from performances import real

from vhuman.formats.reading import read_asset
from vhuman.geometry.transforms import X, Y, rigid, rotation
from vhuman.performing.creature import hands
from vhuman.performing.creature.creature import load_creature
from vhuman.performing.creature.driver import CreatureAct
from vhuman.performing.creature.mapping import find_mapping
from vhuman.performing.creature.objective import PAPER, SAMPLES, Weights, objective_of
from vhuman.performing.creature.reference_poses import pair_score, sampled_pair
from vhuman.performing.creature.simulated_hands import reading_of
from vhuman.performing.creature.solver import best_mapping
from vhuman.performing.creature.storage import read_mapping, write_mapping
from vhuman.performing.cues import Cue
from vhuman.performing.feeds import HandReading, Reading, Replay
from vhuman.performing.troupe import Troupe

POSES = hands.sample_poses(SAMPLES, 0)


@pytest.fixture(scope="module")
def newt():
    return find_mapping(load_creature(Path("newt")))


def bent(mapping, **degrees):
    angles = mapping.hand_start.copy()
    for joint, change in degrees.items():
        angles[mapping.drivers[mapping.controls.index(mapping.creature.joint(joint))], 0] += np.radians(change)
    return reading_of(mapping, angles)


def played(act, readings, cues=()):
    (troupe := Troupe([(act, Replay(readings, 60))], [Cue.parse(cue) for cue in cues], 60)).run()
    return troupe.recording().characters[0]


@pytest.mark.parametrize("name", ["newt", "fox", "spider", "snake"])
def test_a_mapping_keeps_the_constraints_and_beats_random_ones(newt, name):
    mapping = newt if name == "newt" else find_mapping(load_creature(real(f"creatures/{name}.glb")))
    objective = objective_of(mapping.creature, mapping.controls, mapping.sides, mapping.weights, POSES)
    lineage = mapping.creature.skeleton.lineage
    below = np.array([[a in lineage(b)[:-1] for b in mapping.controls] for a in mapping.controls])
    assert mapping.proven and is_feasible(below, mapping.sides, mapping.drivers)
    assert (
        mapping.score >= max(map(objective.score, random_mappings(below, mapping.sides, mapping.drivers, 100))) - 1e-9
    )


@pytest.mark.parametrize("weights", [PAPER, Weights()])
@pytest.mark.parametrize(("sides", "joints"), [("lr", "neck jaw tail2"), ("r", "chest arm1_l arm2_l head")])
def test_on_a_few_joints_it_equals_exhaustive_search(newt, weights, sides, joints):
    controls = sorted(map(newt.creature.joint, joints.split()))
    objective = objective_of(newt.creature, controls, sides, weights, POSES[:500])
    every = (np.array(d) for d in permutations(hands.joints_of(sides), len(controls)))
    best = max(objective.score(drivers) for drivers in every if is_feasible(objective.below, sides, drivers))
    assert objective.score(best_mapping(objective, joints.split())[0]) == pytest.approx(best, abs=1e-6)


def test_the_papers_starting_pair_is_the_best_of_all_pairs(newt):
    targets, poses = newt.creature.angles[newt.creature.key_frames[::4]][:, newt.controls], POSES[:600]
    scores = np.array([pair_score(poses, targets - p, targets, newt.drivers, "lr", PAPER) for p in targets])
    start, pose = sampled_pair(poses, targets, newt.drivers, "lr", PAPER)
    assert (pose, start.tolist()) == (scores.max(1).argmax(), poses[scores.max(0).argmax()].tolist())


def test_a_finger_bends_its_joint_as_far_and_the_chain_follows(newt):
    creature = newt.creature
    for following in (False, True):
        poses = played(CreatureAct(newt, following=following), [bent(newt)] + [bent(newt, tail4=15)] * 40).poses
        change = np.degrees(poses[-1] - poses[0])
        assert change[creature.joint("tail4")] == pytest.approx([15, 0, 0], abs=3 if following else 0.1)
        assert (np.abs(change[creature.joint("tail5")]).max() > 2) == following
        assert np.abs(change[creature.joint("arm1_r")]).max() < 0.01


def test_one_finger_drives_several_joints_and_the_file_keeps_that(newt, tmp_path):
    mapping = find_mapping(newt.creature, "right", ["tail2+tail3+tail4", "jaw"])
    with (file := tmp_path / "newt.json").open("wb") as opened:
        write_mapping(mapping, file, opened)
    again = read_mapping(file)
    poses = played(CreatureAct(again), [bent(again)] + [bent(again, tail2=8)] * 40).poses
    rows = [newt.creature.joint(f"tail{k}") for k in (2, 3, 4)]
    assert np.abs(np.degrees(poses[-1] - poses[0])[rows, 0]) == pytest.approx([8, 8, 8], abs=0.2)


def test_a_second_pass_keeps_the_first(command, tmp_path):
    assert command("map", "newt", "-o", "newt.json", "-o", "newt.png").code == 0
    assert json.loads((tmp_path / "newt.json").read_text())["optimal"]
    assert command("drive", "newt.json", "--mime", "Walk", "--only", "leg*", "-o", "legs.glb").code == 0
    assert (
        command("drive", "newt.json", "--mime", "Spin", "--only", "tail1", "--over", "legs.glb", "-o", "all.glb").code
        == 0
    )
    first, second = (read_asset(tmp_path / name) for name in ("legs.glb", "all.glb"))
    times = np.linspace(0, 0.9, 10)
    for joint, is_kept in (("leg1_l", True), ("tail2", False)):
        a, b = (asset.sample(0, times)[:, asset.names.index(joint), :3, :3] for asset in (first, second))
        assert (np.abs(a - b).max() < 0.01) == is_kept and np.ptp(b, axis=0).max() > 0.05


def test_a_pinch_or_a_roll_sets_a_clip_off_with_no_pop(newt):
    opened, pinched = np.zeros((15, 3)), np.zeros((15, 3))
    pinched[:6] = np.radians([(16, 6, 0), (25, 0, 0), (16, 0, 0), (63, 0, 0), (75, 0, 0), (29, 0, 0)])
    jaw = newt.creature.joint("jaw")
    for cue, hand in (
        ("left-pinch", HandReading(pinched, np.eye(4))),
        ("left-roll", HandReading(opened, rigid(rotation(1.6 * Y)))),
    ):
        readings = [Reading({"l": HandReading(opened, np.eye(4))})] * 5 + [Reading({"l": hand})] * 5
        track = played(CreatureAct(newt), readings, [f"{cue}=bite"])
        assert len(track.poses) > 60 and np.ptp(track.poses[:, jaw, 0]) > 0.3
        assert np.abs(np.diff(track.poses[10:], axis=0)).max() < 0.2


def test_a_wrists_direction_and_sway_set_heading_and_speed(newt):
    def steered(heading, hertz):
        times = np.arange(300) / 60
        yaws = heading * np.minimum(times, 1) + 0.25 * np.sin(2 * np.pi * hertz * times)
        hand = bent(newt).hands["r"]
        wrists = (rigid(rotation(yaw * Y) @ rotation(-np.pi / 2 * X)) for yaw in yaws)
        track = played(CreatureAct(newt, steer="r"), [Reading({"r": replace(hand, wrist=wrist)}) for wrist in wrists])
        return track.placements[-1, :3, 3] - track.placements[-61, :3, 3]

    slow, fast = steered(0.8, 1), steered(-0.5, 2)
    assert [np.arctan2(*way[::2]) for way in (slow, fast)] == pytest.approx([0.8, -0.5], abs=0.05)
    assert np.linalg.norm(fast) / np.linalg.norm(slow) == pytest.approx(2, rel=0.1) and not steered(0, 0).any()


def test_two_performers_share_a_stage_from_a_recording(command, tmp_path):
    devices = "--device", real("hands/leap-grab.json"), "--device", real("hands/leap-wave.json")
    assert command("drive", "newt", "newt", *devices, "--seconds", 1, "-o", "two.glb").code == 0
    nodes = read_asset(tmp_path / "two.glb").nodes
    assert [node["extras"]["character"] for node in nodes if "character" in node.get("extras", {})] == [
        "newt",
        "newt 2",
    ]


@pytest.mark.parametrize(
    ("words", "way_out"),
    [
        (
            [
                "--joint",
                "*_l",
                "--joint",
                "*_r",
                "--joint",
                "tail*",
                "--joint",
                "head",
                "--joint",
                "jaw",
                "--hands",
                "right",
            ],
            "Choose fewer",
        ),
        (["--joint", "chest", "--joint", "arm*", "--hands", "both"], "cannot be balanced"),
        (["--joint", "tial1"], "Did you mean 'tail1'"),
    ],
)
def test_joints_that_cannot_be_mapped_get_the_way_out(command, words, way_out):
    result = command("map", "newt", *words, "-o", "newt.json")
    assert result.code == 2 and way_out in result.err


def test_a_creature_with_no_clips_gets_the_way_out(command, tmp_path):
    from vhuman.formats.gltf_builder import GltfBuilder

    asset = load_creature(Path("newt")).asset
    with (tmp_path / "still.glb").open("wb") as file:
        GltfBuilder({k: v for k, v in asset.document.items() if k != "animations"}, asset.buffer).write(file)
    result = command("map", "still.glb", "-o", "still.json")
    assert result.code == 2 and "has no clips" in result.err and "Export it with" in result.err
