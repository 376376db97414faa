"""BVH, VRMA, X3D and MP4, read back. `test_players` has other people's readers."""

import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lxml import etree
from performances import FPS, FRAMES, joints, performance, played, saved
from recordings import puppet
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from vhuman.formats.reading import read_asset
from vhuman.formats.writers.bvh import euler_curves, write_bvh
from vhuman.formats.writers.fbx import write_fbx
from vhuman.formats.writers.vrma import write_vrma
from vhuman.formats.writers.x3d import write_x3d
from vhuman.geometry.transforms import unit
from vhuman.rendering import video
from vhuman.scene.output_formats import writer_for
from vhuman.support.errors import InputError

TIMES = np.arange(FRAMES) / FPS
AWKWARD = 'Zoë "<&>" \\ {\n}\0'


@pytest.mark.parametrize("rig", [None, "quaternius-male.glb", "hanim-joe-kick.x3d"])
@pytest.mark.parametrize(("write", "suffix"), [(write_bvh, "bvh"), (write_x3d, "x3d")])
def test_joints_come_back_where_they_were(tmp_path, rig, write, suffix):
    asset = read_asset(saved(write, performance(rig), tmp_path / f"out.{suffix}"))
    world = played(asset, TIMES)
    for name, positions in joints(performance(rig)).items():
        np.testing.assert_allclose(world[:, asset.names.index(name), :3, 3], positions, atol=2e-5, err_msg=name)


@pytest.mark.parametrize(("write", "suffix"), [(write_bvh, "bvh"), (write_vrma, "vrma")])
def test_with_no_rotations_it_stands_in_a_t_pose(tmp_path, write, suffix):
    asset = read_asset(saved(write, performance(), tmp_path / f"out.{suffix}"))
    nodes = asset.humanoid or {name: node for node, name in enumerate(asset.names)}
    assert not any("rotation" in node for node in asset.nodes)
    at = {name: asset.world_matrices()[node, :3, 3] for name, node in nodes.items()}
    for start, end, direction in [
        ("l_ankle", "l_hip", (0, 1, 0)),
        ("HumanoidRoot", "skullbase", (0, 1, 0)),
        ("l_shoulder", "l_middle3", (1, 0, 0)),
        ("r_shoulder", "r_middle3", (-1, 0, 0)),
        ("r_thumb1", "r_thumb3", unit((-1, 0, 1))),
        ("l_thumb1", "l_thumb3", unit((1, 0, 1))),
    ]:
        assert unit(at[end] - at[start]) @ direction > 0.99, (start, end)


def test_euler_curves_do_not_jump_even_through_gimbal_lock():
    sweep = np.radians(np.arange(0, 721, 5))[:, None]
    for axis in [*np.eye(3), unit([1, 1, 0])]:
        turns = Rotation.from_rotvec(sweep * axis)
        order, angles = euler_curves(turns.as_matrix())
        np.testing.assert_allclose(Rotation.from_euler(order, angles).as_matrix(), turns.as_matrix(), atol=1e-9)
        assert np.abs(np.diff(angles, axis=0)).max() < np.radians(12)
    tumbling = Rotation.concatenate(
        [Rotation.from_rotvec(sweep[:73] * axis) for axis in np.eye(3)]
    )  # locks every order
    order, angles = euler_curves(tumbling.as_matrix())
    np.testing.assert_allclose(Rotation.from_euler(order, angles).as_matrix(), tumbling.as_matrix(), atol=1e-9)
    assert np.abs(np.diff(angles, axis=0)).max() < np.radians(12)


def test_vrma_moves_only_the_hips_and_keeps_signs(tmp_path):
    asset = read_asset(saved(write_vrma, performance(), tmp_path / "out.vrma"))
    (animation,), world = asset.document["animations"], played(asset, TIMES)
    assert len(asset.humanoid) == 52 and "l_eyeball_joint" not in asset.humanoid
    for name, node in asset.humanoid.items():
        np.testing.assert_allclose(world[:, node, :3, 3], joints(performance())[name], atol=1e-5, err_msg=name)
    for channel in animation["channels"]:
        keys = asset.accessor(animation["samplers"][channel["sampler"]]["output"])
        if channel["target"]["path"] == "rotation":
            assert (keys[1:] * keys[:-1]).sum(1).min() > 0
        else:
            assert channel["target"] == {"node": asset.humanoid["HumanoidRoot"], "path": "translation"}
    assert [mark["object"] for mark in animation["extras"]["marks"]] == ["Box"]


def test_a_format_for_one_character_takes_the_one_that_grasps(tmp_path, caplog):
    idle, busy = puppet(name="Idle", at=(5, 0, 0)), puppet(name="Busy")
    asset = read_asset(
        saved(write_bvh, replace(busy, characters=idle.characters + busy.characters), tmp_path / "a.bvh")
    )
    assert played(asset, [0])[0, 0, 0, 3] == 0 and "only 'Busy'" in caplog.text
    with pytest.raises(InputError, match="no character"):
        write_bvh(replace(busy, characters=()), io.BytesIO())
    with pytest.raises(InputError, match="no joint for spine, head"):
        write_vrma(busy, io.BytesIO())


@pytest.mark.parametrize("rig", [None, "sintel.glb", "mixamo.fbx"])
def test_x3d_keeps_the_skin_and_moves_the_objects(tmp_path, rig):
    recording = performance(rig)
    (track,), path = recording.characters, saved(write_x3d, recording, tmp_path / "out.x3d")
    asset = read_asset(path)
    ours = KDTree(np.vstack([surface.vertices for surface in track.figure.posed(track.frames(7))]))
    theirs = np.vstack([item.posed(played(asset, TIMES[7])[0]).vertices for item in asset.skinned_surfaces()])
    assert len(theirs) > 0.5 * ours.n and ours.query(theirs)[0].max() < 1e-4
    rest = KDTree(np.vstack([s.vertices for s in track.figure.posed(track.figure.skeleton.frames(0 * track.poses[0]))]))
    assert rest.query(asset.skinned_surfaces()[0].posed(asset.world_matrices()).vertices)[0].max() < 1e-4
    tree = etree.parse(path)
    (source,) = tree.xpath(
        "//ROUTE[@toNode=//Transform[*/@value='\"Box\"']/@DEF][@toField='set_translation']/@fromNode"
    )
    keys = np.array(tree.xpath(f"//*[@DEF='{source}']/@keyValue")[0].split(), float)
    np.testing.assert_allclose(keys, recording.objects[0].transforms[:, :3, 3].ravel(), atol=1e-5)


def test_names_stay_text(tmp_path):
    recording = puppet(name=AWKWARD)
    (track,) = recording.characters
    skeleton = replace(track.figure.skeleton, names=(AWKWARD, AWKWARD, *track.figure.skeleton.names[2:]))
    recording = replace(recording, characters=(replace(track, figure=replace(track.figure, skeleton=skeleton)),))
    assert read_asset(saved(write_x3d, recording, tmp_path / "a.x3d")).names[0] == 'Zoë "<&>" \\ { } '
    names = read_asset(saved(write_bvh, recording, tmp_path / "a.bvh")).names
    assert len(set(names)) == len(skeleton) + 3 and names[0].startswith("Zoë_")


@pytest.mark.parametrize(("name", "fix"), [("a.mp4", "pip install imageio-ffmpeg"), ("a.fbx", "pip install bpy")])
def test_a_missing_tool_is_reported_before_any_work(monkeypatch, tmp_path, name, fix):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("VHUMAN_BLENDER", raising=False)
    for module in ("imageio_ffmpeg", "bpy"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=fix):
        writer_for(Path(name))


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in tool is a shell script")
def test_a_tool_that_fails_is_quoted(monkeypatch, tmp_path):
    tool = tmp_path / "tool"
    tool.write_text("#!/bin/sh\necho out of ink >&2\nexit 1\n")
    tool.chmod(0o755)
    monkeypatch.setenv("VHUMAN_BLENDER", str(tool))
    monkeypatch.setattr(video, "ffmpeg", lambda: str(tool))
    for write in (write_fbx, video.write_mp4):
        with pytest.raises(InputError, match="out of ink"):
            write(puppet(frames=2), io.BytesIO())


def test_mp4_has_every_frame_in_its_colours(tmp_path):
    try:
        program = video.ffmpeg()
    except InputError as error:
        pytest.skip(str(error))
    path = saved(lambda *given: video.write_mp4(*given, height=101), puppet(frames=6), tmp_path / "out.mp4")
    command = [program, "-i", path, *["-s", "96x64", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]]
    done = subprocess.run(command, capture_output=True, check=True)
    frames = np.frombuffer(done.stdout, np.uint8).reshape(-1, 64, 96, 3).astype(int)
    assert len(frames) == 6 and b"10 fps" in done.stderr
    assert (frames[-1, ..., 0] - frames[-1, ..., 1]).max() > 80  # the red hand
