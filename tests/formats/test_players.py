"""Our files in other people's software: Khronos's validator, three.js, meshoptimizer and Blender.

`npm install --prefix tests/players` provides the first three. Blender is found as it is for writing FBX.
"""

import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from performances import FPS, FRAMES, GRASP, RIGS, joints, performance, played, real, saved
from scipy.spatial import KDTree

from vhuman.body import hanim
from vhuman.formats.glb import write_animation_glb, write_glb
from vhuman.formats.gltf_builder import GltfBuilder
from vhuman.formats.humanoids import VRM_1
from vhuman.formats.readers.meshopt import unpacked
from vhuman.formats.reading import read_asset
from vhuman.formats.recording import Mark
from vhuman.formats.writers.bvh import write_bvh
from vhuman.formats.writers.fbx import blender_command, write_fbx
from vhuman.formats.writers.vrma import write_vrma
from vhuman.support.errors import InputError

PLAYERS = Path(__file__).parents[1] / "players"
CHARACTERS = [None, *RIGS, "07_01.bvh"]
WRITERS = {"glb": write_glb, "anim.glb": write_animation_glb, "vrma": write_vrma, "bvh": write_bvh}
TIMES = np.arange(FRAMES) / FPS


def node(script, *arguments):
    if not shutil.which("node") or not (PLAYERS / "node_modules").is_dir():
        pytest.skip("needs Node, and `npm install --prefix tests/players`")
    done = subprocess.run(["node", PLAYERS / script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def recipes(language):
    page = (PLAYERS.parents[1] / "docs" / "engines.md").read_text("utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))


@pytest.fixture
def blender():
    try:
        return blender_command(PLAYERS / "in_blender.py")
    except InputError:
        pytest.skip("needs Blender: on the PATH, as the module bpy, or named by VHUMAN_BLENDER")


def exported(rig, folder, *kinds):
    return [str(saved(WRITERS[kind], performance(rig), folder / f"out.{kind}")) for kind in kinds]


def check(rig, results, record_property):
    """`results` has, for each file, the world matrices of its joints, its box and the recipe's prop."""
    recording = performance(rig)
    ours = {name: at for name, at in joints(recording).items() if hanim.is_standard(name)}
    if rig:  # vhuman turns a rig about the point between its hips, wherever its own root bone is
        del ours[hanim.ROOT]
    for path, found in results.items():
        theirs = {VRM_1.get(name, name): np.reshape(rows, (FRAMES, 4, 4)) for name, rows in found.items()}
        worst = max(np.linalg.norm(theirs[name][:, :3, 3] - at, axis=1).max() for name, at in ours.items())
        record_property(f"mm in {Path(path).name}", str(round(1000 * worst, 4)))
        assert worst < 1e-3, path
        if path.endswith(".glb"):
            np.testing.assert_allclose(theirs["Box"], recording.objects[0].transforms, atol=1e-3)
        if path.endswith(".glb") and (rig != "hanim-jin-loa4.x3d" or "prop" in theirs):  # no skin, so no armature
            np.testing.assert_allclose(theirs["prop"][GRASP:], theirs["Box"][GRASP:], atol=1e-3)


@pytest.mark.parametrize("rig", CHARACTERS)
def test_the_validator_finds_no_error(tmp_path, rig):
    paths = exported(rig, tmp_path, "glb", "anim.glb", "vrma")
    if rig in RIGS:  # as it was read, too
        asset = read_asset(real(f"rigs/{rig}"))
        with (tmp_path / "read.glb").open("wb") as file:
            GltfBuilder(asset.document, asset.buffer).write(file)
        paths.append(file.name)
    assert node("validate.js", *paths) == {path: [] for path in paths}


@pytest.mark.parametrize("rig", CHARACTERS)
def test_three_js_plays_it_within_a_millimetre(tmp_path, rig, record_property):
    (tmp_path / "recipe.mjs").write_text(recipes("js"))
    paths = exported(rig, tmp_path, "glb", "anim.glb", "bvh")
    check(rig, node("play.js", tmp_path / "recipe.mjs", json.dumps(TIMES.tolist()), *paths), record_property)


@pytest.mark.parametrize(("releasing", "keeping"), ["rl", "lr"], ids=["passed on", "steadied"])
def test_the_three_js_recipe_keeps_a_prop_that_one_of_two_hands_lets_go(tmp_path, releasing, keeping):
    recording, both = performance(), GRASP + 3
    (body,), (box,) = recording.characters, recording.objects
    hand = np.array([body.frames(k)[body.figure.skeleton.index[f"{keeping}_wrist"]] for k in range(FRAMES)])
    path = np.concatenate([box.transforms[:both], hand[both:] @ np.linalg.inv(hand[both]) @ box.transforms[both]])
    marks = (
        *recording.marks,
        Mark(both / FPS, "grasp", "Body", "l", "Box"),
        Mark((both + 0.5) / FPS, "release", "Body", releasing, "Box"),
    )
    file = saved(
        write_glb, replace(recording, objects=(replace(box, transforms=path),), marks=marks), tmp_path / "a.glb"
    )
    (tmp_path / "recipe.mjs").write_text(recipes("js"))
    (found,) = node("play.js", tmp_path / "recipe.mjs", json.dumps(TIMES.tolist()), file).values()
    np.testing.assert_allclose(np.reshape(found["prop"], (FRAMES, 4, 4))[GRASP:], path[GRASP:], atol=1e-3)


def test_three_vrm_finds_every_bone_of_a_vrma(tmp_path):
    (tmp_path / "recipe.mjs").write_text(recipes("js"))
    (found,) = node("play.js", tmp_path / "recipe.mjs", "[0.4]", *exported(None, tmp_path, "vrma")).values()
    ours = joints(performance())
    assert len(found) == 52
    for bone, (matrix,) in found.items():
        np.testing.assert_allclose(matrix[3:12:4], ours[VRM_1[bone]][round(0.4 * FPS)], atol=1e-3)


def test_meshopt_unpacks_as_its_makers_do():
    for case in node("meshopt.js"):
        packed, *layout = bytes(case["packed"]), case["count"], case["stride"], case["mode"], case["filter"]
        rounded = case["filter"] in ("OCTAHEDRAL", "QUATERNION", "COLOR")
        kind = f"<u{case['stride'] // 4}" if rounded else "u1"
        gap = np.frombuffer(unpacked(packed, *layout), kind) - np.frombuffer(bytes(case["plain"]), kind)
        assert np.abs(gap.view(kind.replace("u", "i")).astype(int)).max() <= rounded, layout
        with pytest.raises(ValueError, match="meshopt"):
            unpacked(packed[: len(packed) // 2], *layout)
        for seed in range(20):  # noise must not take a kernel outside its arrays
            with suppress(ValueError, LookupError), np.errstate(all="ignore"):
                unpacked(packed[:1] + np.random.default_rng(seed).bytes(len(packed) >> seed % 4), *layout)


@pytest.mark.parametrize("rig", CHARACTERS)
def test_blender_imports_it_within_a_millimetre(tmp_path, blender, rig, record_property):
    job = {"paths": exported(rig, tmp_path, "glb", "bvh"), "fps": FPS, "frames": FRAMES, "recipes": recipes("python")}
    (tmp_path / "job.json").write_text(json.dumps(job))
    done = subprocess.run([*blender, tmp_path / "job.json", tmp_path / "found.json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    check(rig, json.loads((tmp_path / "found.json").read_text()), record_property)


@pytest.mark.parametrize("rig", [None, "sintel.glb", "mixamo.fbx", "vrm0-david.vrm", "cesium-man.glb"])
def test_fbx_through_blender_keeps_motion_and_colours(tmp_path, blender, rig):
    recording = performance(rig)
    asset, source = read_asset(saved(write_fbx, recording, tmp_path / "out.fbx")), recording.characters[0].figure.source
    world = played(asset, TIMES)
    for joint in ("skullbase", "r_wrist", "l_ankle"):
        name = source.document["nodes"][source.joints[joint]]["name"] if source else joint
        np.testing.assert_allclose(world[:, asset.names.index(name), :3, 3], joints(recording)[joint], atol=1e-3)
    np.testing.assert_allclose(
        world[:, asset.names.index("Box"), :3, 3], recording.objects[0].transforms[:, :3, 3], atol=1e-3
    )
    (track,) = recording.characters
    skin = KDTree(np.vstack([surface.vertices for surface in track.figure.posed(track.frames(5))]))
    for item in (item for item in asset.skinned_surfaces() if item.skin is not None):
        assert skin.query(item.posed(world[5]).vertices)[0].max() < 5e-3
    theirs = {item.surface.material.name: item.surface.material for item in asset.skinned_surfaces()}
    for material in (skin.surface.material for skin in recording.characters[0].figure.skins):
        assert (theirs[material.name].texture is None) == (material.texture is None)
        if material.texture is None:
            np.testing.assert_allclose(theirs[material.name].color, material.color, atol=1e-3)


@pytest.mark.parametrize("rig", ["rigs/quaternius-male.glb", "rigs/xbot.glb"])
def test_the_blender_add_on_bakes_an_action_and_constrains_the_prop(tmp_path, blender, rig, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    archive = shutil.make_archive(tmp_path / "add-on", "zip", PLAYERS.parents[1] / "blender", "vhuman_blender")
    words = [archive, real(rig), Path(sys.executable).with_name("vhuman"), tmp_path / "found.json"]
    done = subprocess.run([*blender_command(PLAYERS / "add_on.py"), *words], capture_output=True, text=True)
    assert (tmp_path / "found.json").is_file(), done.stderr
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["action"] == "Pick up Cylinder" and found["constraints"] == ["CHILD_OF"]
    assert found["first"]["can"] == pytest.approx([1.8, -0.45, 0.96], abs=1e-3) and found["first"]["gap"] > 0.05
    assert found["last"]["can"][2] > 1.04 and abs(found["last"]["gap"]) < 0.003
