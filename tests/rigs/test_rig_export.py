"""What becomes of a user's rig in a GLB, and of a clip from a file."""

import io
from dataclasses import replace

import numpy as np
import pytest
from disguises import DATA, T_POSE, Z_UP, Draft, disguised, human, needs_data
from recordings import box

from vhuman.body.hanim import kind
from vhuman.body.skeleton import SHIFT
from vhuman.formats.glb import write_animation_glb, write_glb
from vhuman.formats.keyframes import composed
from vhuman.formats.reading import read_asset
from vhuman.formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from vhuman.geometry.transforms import rigid, rotation, transform_points
from vhuman.rigs.angles import angles_about, turns_of
from vhuman.rigs.clips import load_clip
from vhuman.rigs.rig_loader import load_rig

FPS, FRAMES = 15, 16
GRIP = rigid(rotation([0.3, 0.2, 1]), (0.05, -0.09, 0.02))


def waving(figure, name="Body", at=(0, 0, 0), heading=0.0):
    """Every joint swings through much of its range in a second, from standing straight."""
    skeleton = figure.skeleton
    shares = np.random.default_rng(0).uniform(0.2, 0.8, (len(skeleton), 3))
    end = np.vstack([skeleton.limits[..., 0] + shares * np.ptp(skeleton.limits, axis=2), [0.1, 0, 0.2]])
    end[[kind(joint) in ("root", "hip", "knee", "ankle", "metatarsal") for joint in skeleton.names] + [False]] = 0
    end[skeleton.index["r_shoulder"]] = 2.9, 0.3, 0.5
    poses = np.array([skeleton.constrained(end * k) for k in np.linspace(0, 1, FRAMES)])
    placements = np.tile(rigid(rotation([0, heading, 0]), at), (FRAMES, 1, 1))
    return CharacterTrack(name, figure, placements, poses, (), np.zeros((FRAMES, 0), bool))


def written(path, *tracks, write=write_glb):
    """The first character carries a cube throughout."""
    wrist = tracks[0].figure.skeleton.index["r_wrist"]
    cube = ObjectTrack(
        "Cube", (box((0.05,) * 3),), (), np.array([tracks[0].frames(k)[wrist] @ GRIP for k in range(FRAMES)])
    )
    marks = tuple(Mark(time, what, tracks[0].name, "r", "Cube") for time, what in ((0.0, "grasp"), (1.0, "release")))
    file = io.BytesIO()
    write(Recording(FPS, FRAMES, tracks, (cube,), marks), file)
    path.write_bytes(file.getvalue())
    return read_asset(path)


def played(asset, times):
    return asset.world_matrices(asset.sample(0, times))


def skin(asset, world):
    return np.vstack(
        [surface.posed(world).vertices for surface in asset.skinned_surfaces() if surface.skin is not None]
    )


def expected_skin(*tracks):
    return np.vstack([s.vertices for track in tracks for s in track.figure.posed(track.frames(FRAMES - 1))])


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    """With no twist bones, Z up, and an armature scaled by 0.01."""
    draft = Draft.of(T_POSE).without("twist").with_tips().rolled(np.random.default_rng(1))
    return draft.write(tmp_path_factory.mktemp("rig") / "hero.glb", "bone {}".format, armature=0.01, turn=Z_UP)


def test_several_characters_and_the_same_rig_twice(hero, tmp_path):
    figures = load_rig(hero), load_rig(hero, height=1.3), load_rig(disguised(0, tmp_path / "d.glb")), human()
    tracks = [waving(figure, f"C{k}", (k, 0, -k), k) for k, figure in enumerate(figures)]
    asset = written(tmp_path / "a.glb", *tracks)
    np.testing.assert_allclose(skin(asset, played(asset, [1])[0]), expected_skin(*tracks), atol=5e-5)
    assert len(asset.document["meshes"]) == 2 * len(human().skins) + 2, "the twins share their meshes"
    assert [n["extras"]["character"] for n in asset.nodes if "character" in n.get("extras", {})] == [
        t.name for t in tracks
    ]


def test_fitted_hands_are_exported_as_they_are_drawn(hero, tmp_path):
    track = waving(load_rig(hero, hands="builtin"))
    asset = written(tmp_path / "a.glb", track)
    np.testing.assert_allclose(skin(asset, played(asset, [1])[0]), expected_skin(track), atol=5e-5)
    tags = [node["extras"]["hanim"] for node in asset.nodes if "hanim" in node.get("extras", {})]
    assert len(tags) == len(set(tags)) and "l_thumb3" in tags


@pytest.mark.parametrize("write", [write_glb, write_animation_glb])
def test_the_clip_plays_on_the_original_asset(write, hero, tmp_path):
    track, original = waving(load_rig(hero)), read_asset(hero)
    asset = written(tmp_path / "a.glb", track, write=write)
    assert ("meshes" in asset.document) == (write is write_glb)
    bones = [node for node, name in enumerate(original.names) if name]
    twins = [asset.names.index(original.names[node]) for node in bones]
    assert [asset.names[asset.parents[n]] for n in twins[1:]] == [
        original.names[original.parents[n]] for n in bones[1:]
    ]
    np.testing.assert_allclose(asset.local_matrices()[twins], original.local_matrices()[bones], atol=1e-6)

    local = original.local_matrices()
    local[bones] = asset.sample(0, [1])[0, twins]
    np.testing.assert_allclose(skin(original, original.world_matrices(local)) @ Z_UP, expected_skin(track), atol=5e-5)
    sliding = [
        c["target"]["node"] for c in asset.document["animations"][0]["channels"] if c["target"]["path"] != "rotation"
    ]
    assert {asset.names[node] for node in sliding} == {"bone HumanoidRoot", "Cube"}


@pytest.mark.parametrize("imported", [False, True])
def test_a_prop_stays_in_the_hand_between_keys_and_at_its_size(imported, hero, tmp_path):
    asset = written(tmp_path / "a.glb", waving(load_rig(hero) if imported else human(), at=(1, 0, 2), heading=1))
    world, corners = played(asset, np.linspace(0, 1, 211)), box((0.05,) * 3).vertices
    cube = world[:, asset.names.index("Cube"), None]
    np.testing.assert_allclose(np.linalg.det(cube), 1, atol=1e-5)
    for mark in asset.document["animations"][0]["extras"]["marks"]:
        assert asset.names[mark["node"]] == mark["bone"] and mark["bone"].endswith("r_wrist")
        attached = world[:, mark["node"], None] @ composed(**{k: np.array(v) for k, v in mark["offset"].items()})
        assert np.abs(transform_points(attached, corners) - transform_points(cube, corners)).max() < 5e-4


def test_a_clip_is_exact_on_its_own_rig(hero, tmp_path):
    figure = load_rig(hero)
    track = waving(figure, at=(3, 0, 1), heading=2)
    written(tmp_path / "a.glb", track)
    poses, animated = load_clip(tmp_path / "a.glb", figure.skeleton, fps=FPS)
    assert animated.all()
    np.testing.assert_allclose(poses, track.poses, atol=2e-4)


def test_a_clip_is_shared_out_over_a_smaller_body_with_fewer_bones(hero, tmp_path):
    track = waving(load_rig(hero))
    written(tmp_path / "a.glb", track)
    draft = Draft.of().without("vl1", "vc7", "sternoclavicular")
    skeleton, source = load_rig(draft.write(tmp_path / "b.glb"), height=0.875).skeleton, track.figure.skeleton
    poses, _ = load_clip(tmp_path / "a.glb", skeleton, "Scene", FPS)
    for name in ("vt6", "skullbase", "r_wrist", "l_index3"):
        turned = skeleton.frames(poses[-1])[skeleton.index[name], :3, :3]
        np.testing.assert_allclose(turned, track.frames(FRAMES - 1)[source.index[name], :3, :3], atol=1e-3)
    np.testing.assert_allclose(poses[-1, SHIFT], track.poses[-1, SHIFT] / 2, atol=1e-3)


def test_angles_stay_continuous_through_gimbal_lock_and_a_spin():
    skeleton = human().skeleton
    axes = skeleton.axes[[skeleton.index[name] for name in ("l_shoulder", "r_thumb1", "HumanoidRoot")]]
    angles = np.linspace(0, 1, 81)[:, None, None] * [[0.4, 0.8 * np.pi, -0.2], [1, np.pi / 3, 0.2], [0.1, 0.2, 9]]
    found = angles_about(axes, turns_of(axes, angles), np.tile([-10.0, 10], (3, 3, 1)))
    np.testing.assert_allclose(found, angles, atol=0.02)
    np.testing.assert_allclose(turns_of(axes, found), turns_of(axes, angles), atol=1e-6)


def test_an_arm_that_circles_the_pole_does_not_stay_wound():
    skeleton, phase = human().skeleton, np.linspace(0, 4 * np.pi, 200)[:, None]
    axes, limits = (part[[skeleton.index["l_shoulder"]]] for part in (skeleton.axes, skeleton.limits))
    turns = rotation(0.4 * (np.sin(phase) * [0, 1, 0] - np.cos(phase) * [0, 0, 1])) @ rotation([0, 0, np.pi / 2])
    found = angles_about(axes, turns[:, None], limits)
    np.testing.assert_allclose(turns_of(axes, found)[:, 0], turns, atol=1e-6)
    np.testing.assert_allclose(found[-1], found[0], atol=1e-6)


def test_a_clip_that_starts_with_a_t_pose_loses_it(hero, tmp_path):
    figure = load_rig(hero)
    track = waving(figure)
    poses = track.poses[-1] * np.linspace(0.95, 1, FRAMES)[:, None, None]
    written(tmp_path / "kept.glb", replace(track, poses=poses.copy()))
    poses[0] = 0
    written(tmp_path / "cut.glb", replace(track, poses=poses))
    assert [len(load_clip(tmp_path / n, figure.skeleton, fps=FPS)[0]) for n in ("kept.glb", "cut.glb")] == [16, 15]


@needs_data
@pytest.mark.parametrize(("name", "fingers"), [("07_01", False), ("16_01", False), ("brekel-fingers", True)])
def test_captured_motion_on_the_built_in_human(name, fingers):
    skeleton = human().skeleton
    poses, animated = load_clip(DATA / "mocap" / f"{name}.bvh", skeleton)
    assert animated[skeleton.index["r_elbow"]] and animated[skeleton.index["r_index1"]] == fingers
    assert np.abs(poses[1] - poses[0]).max() < 0.2 and np.abs(poses[0, SHIFT, ::2]).max() < 1e-9
    feet = [skeleton.index[name] for name in ("l_metatarsal", "r_metatarsal")]
    assert np.quantile([skeleton.frames(pose)[feet, 1, 3].min() for pose in poses], 0.2) == pytest.approx(
        0.03, abs=0.02
    )
    if name == "07_01":
        assert poses[-1, SHIFT, 2] > 2.5 and abs(poses[-1, SHIFT, 0]) < 0.7, "it walks ahead"
