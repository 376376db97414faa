"""Named runs become game clips, and props start in hands."""

import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from staging import CAN, GAME, REPOSITORY, TOP, add_can, at_table, baked, faults, needs_game

import vhuman as vh
from vhuman.formats.reading import read_asset
from vhuman.rigs.clips import load_clip


def played(asset, name):
    times = np.arange(round(asset.duration(name) * 30) + 1) / 30
    return asset.world_matrices(asset.sample(name, times))


def node(asset, **extras):
    return next(k for k, own in enumerate(asset.nodes) if extras.items() <= own.get("extras", {}).items())


@pytest.fixture(scope="module")
def errand(tmp_path_factory):
    scene, body = at_table()
    add_can(scene)
    body.run("pick-up", object="Can").name = "Take"
    body.run("walk-to", position=(0, 0, -1), heading=180)
    for name, task in (("Walk", body.run("walk-to", position=(0, 0, -6))), ("Idle", body.run("Wait", duration=3))):
        task.name, task.loop = name, True
    clip, folder = baked(scene), tmp_path_factory.mktemp("clips")
    for name, error in (("scene.glb", 0.0005), ("exact.anim.glb", 0), ("small.anim.glb", 0.002)):
        clip.save(folder / name, clips=True, key_error=error)
    return clip, *(read_asset(folder / name) for name in ("scene.glb", "exact.anim.glb", "small.anim.glb"))


def test_each_named_run_is_an_animation_with_its_marks(errand):
    clip, whole, library, _ = errand
    assert whole.animation_names == library.animation_names == ("Take", "Walk", "Idle")
    take, walk, _ = (animation["extras"] for animation in library.document["animations"])
    grasped = next(event["time"] for event in clip.report()["events"] if event["type"] == "grasp")
    assert [(mark["kind"], mark["time"]) for mark in take["marks"]] == [("grasp", pytest.approx(grasped, abs=1e-4))]
    assert (
        [(mark["object"], mark["time"]) for mark in walk["marks"]] == [("Can", 0)] and walk["loop"] and not take["loop"]
    )
    assert "Table" in whole.names and "Table" not in library.names and "meshes" not in library.document


def test_a_loop_closes_and_travels_from_the_origin_on_its_root(errand):
    _, _, library, _ = errand
    top, hips = node(library, character="Body"), node(library, hanim="HumanoidRoot")
    for name, (least, most) in (("Walk", (1.2, 1.8)), ("Idle", (-1e-4, 1e-4))):
        world = played(library, name)
        travel = (world[-1, hips] - world[0, hips])[:3, 3]
        assert np.abs(world[:, top] - np.eye(4)).max() < 1e-6 and np.abs(world[0, hips, ::2, 3]).max() < 0.05
        assert least < travel[2] < most and abs(travel[0]) < 0.03
        own = library.below([hips, node(library, object="Can")])
        assert np.abs(world[-1, own, :3, 3] - travel - world[0, own, :3, 3]).max() < 0.002


def test_keys_are_reduced_within_the_error(errand):
    *_, exact, small = errand
    for name in exact.animation_names:
        assert np.linalg.norm((played(exact, name) - played(small, name))[..., :3, 3], axis=2).max() < 0.00201
    assert len(small.buffer) < 0.5 * len(exact.buffer)


def test_runs_need_names_of_their_own(write, command):
    for runs, message in (('<run plan="Wait"/>', "no run has a name"), ('<run name="A" plan="Wait"/>' * 2, "two runs")):
        ran = command("run", write("a.xml", f'<scene><character name="B"/>{runs}</scene>'), "--clips", "-o", "a.glb")
        assert ran.code == 2 and message in ran.err


def test_a_tool_starts_in_the_fist_and_can_be_laid_down():
    scene, body = at_table()
    hammer = scene.add_object("Hammer", annotation=REPOSITORY / "objects" / "hammer.xml", held_by=body, hand="LeftHand")
    assert hammer.held_by == ("Body", "LeftHand") and "palm" in body._actor.arms["l"].grip.contacts.parts
    with pytest.raises(vh.InputError, match="already holds"):
        scene.add_object("Can", cylinder=CAN, held_by=body, hand="both")
    with pytest.raises(vh.InputError, match="cannot hold Anvil"):
        scene.add_object("Anvil", cylinder=CAN, mass=200, held_by=body)
    body.run("put-down", onto="Table")
    baked(scene)
    assert hammer.held_by is None and TOP < hammer.position[1] < TOP + 0.03


@needs_game
def test_a_sitting_clip_rests_on_the_seat_and_others_sit_down_and_get_up():
    scene = vh.Scene()
    stool = scene.add_object("Stool", box=(0.4, 0.52, 0.36), position=(0, 0.26, 0), fixed=True)
    body, heights = scene.add_character("Body", position=(0.5, 0, 1)), {}
    for name in ("Sitting_Enter", "Sitting_Idle_Loop", "Sitting_Exit"):
        task = body.run("play-clip", clip=f"{GAME}/clips.glb#{name}", seat=stool)
        task.on("success", lambda _, name=name: heights.update({name: body.joint("l_hip")[0][1]}))
    body.run("walk-to", position=(1, 0, 1))
    baked(scene)
    assert 0.57 < heights["Sitting_Idle_Loop"] < 0.68 and heights["Sitting_Exit"] > 0.85


@needs_game
def test_a_second_hand_stays_on_a_long_haft():
    scene = vh.Scene()
    body = scene.add_character("Body")
    scene.add_object(
        "Axe", model=f"{GAME}/barbarian.glb#2H_Axe", scale=(0.25, 0.5, 0.25), mass=1.5, held_by=body, hand="both"
    )
    body.run("play-clip", clip=f"{GAME}/barbarian.glb#2H_Melee_Attack_Chop")
    assert [mark.kind for mark in baked(scene)._recording.marks] == ["grasp", "grasp"]


@needs_game
def test_the_guide_can_be_followed(tmp_path):
    for file in GAME.glob("*.glb"):
        (tmp_path / file.name).symlink_to(file)
    text = re.search(r"```xml\n(.*?)```", (REPOSITORY / "docs" / "your-own-assets.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "tavern.xml").write_text(text)
    scene = vh.Scene.load(tmp_path / "tavern.xml")
    clip = scene.bake()
    assert clip.succeeded and not faults(clip) and len(text.splitlines()) < 10, (clip.tasks, faults(clip))
    clip.save(tmp_path / "library.anim.glb", clips=True)
    library = read_asset(tmp_path / "library.anim.glb")
    assert library.animation_names == ("Fetch", "Sit", "Drink", "Attack")
    root = played(library, "Sit")[:, library.names.index("root"), :3, 3]
    assert np.linalg.norm(root[-1] - root[0]) > 1 and np.ptp(root[:, 1]) < 1e-4
    assert library.document["animations"][0]["extras"]["marks"][-1]["bone"].startswith("handslot")

    skeleton = scene["Guard"]._actor.skeleton
    meant = [
        skeleton.frames(pose)[skeleton.index["r_wrist"], :3, 3]
        for pose in load_clip(GAME / "clips.glb", skeleton, "Sword_Attack", 30)[0]
    ]
    guard = library.below([node(library, character="Guard")])
    wrist = next(k for k in guard if library.names[k] == "r_wrist")
    ours = played(library, "Attack")[:, wrist, :3, 3]
    assert np.linalg.norm(ours[: len(meant)] - meant[: len(ours)], axis=1).max() < 0.05

    players = REPOSITORY / "tests" / "players"
    if shutil.which("node") and (players / "node_modules").is_dir():
        (tmp_path / "none.mjs").write_text("export const carrier = async () => null;")
        words = ["node", players / "play.js", tmp_path / "none.mjs", "[0.4]", f"{tmp_path}/library.anim.glb#Attack"]
        (seen,) = json.loads(subprocess.run(words, capture_output=True, check=True).stdout).values()
        assert np.reshape(seen["Sword"], (4, 4)) == pytest.approx(
            played(library, "Attack")[12, node(library, object="Sword")], abs=1e-3
        )


def test_an_arm_that_starts_with_a_load_follows_a_clip_from_the_first_frame(tmp_path):
    standing = vh.Scene()
    standing.add_character("Body").run("Posture", angles="r_elbow.flexion=20 r_shoulder.abduction=30")
    standing.bake().save(tmp_path / "low.bvh")
    scene = vh.Scene()
    body = scene.add_character("Body")
    can = scene.add_object("Can", cylinder=(0.025, 0.1), held_by=body)
    task = body.run("play-clip", clip=tmp_path / "low.bvh")
    clip = scene.bake()
    assert clip._recording.objects[0].transforms[0, 1, 3] < 0.95 and task.status == "succeeded" and can.held_by
