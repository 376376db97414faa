"""A rig becomes a figure in the neutral pose, with hands that work."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from disguises import DATA, T_POSE, Z_UP, Draft, disguised, human, needs_data, neutral_skin, positions

import vhuman
from vhuman.body.bulk import bulk_of
from vhuman.body.figure import Skin
from vhuman.body.hand_model import fit_hand
from vhuman.body.hanim import kind
from vhuman.body.postures import relaxed
from vhuman.body.proxy_spheres import fit_proxy_spheres
from vhuman.formats.humanoids import VRM_0, VRM_1
from vhuman.geometry.surface import Surface
from vhuman.geometry.transforms import rigid, rotation, transform_points
from vhuman.rigs.rig_loader import height_of, load_rig
from vhuman.support.errors import InputError

JOINTS = [name for name in human().skeleton.names if kind(name) not in (None, "eyeball_joint")]


def posed(figure, **angles):
    pose = figure.skeleton.neutral()
    for name, values in angles.items():
        pose[figure.skeleton.index[name]] = np.radians(values)
    return figure.skeleton.frames(figure.skeleton.constrained(pose))


def skin_at(figure, frames):
    return np.vstack([surface.vertices for surface in figure.posed(frames)])


@pytest.mark.parametrize("seed", range(6))
def test_a_disguised_human_is_recovered(seed, tmp_path):
    figure = load_rig(disguised(seed, tmp_path / "a.glb"))
    np.testing.assert_allclose(positions(figure.skeleton, JOINTS), positions(human().skeleton, JOINTS), atol=1e-5)
    angles = {"r_shoulder": (40, 20, 50), "r_wrist": (80, 20, 0), "l_thumb1": (70, 0, 0), "l_ring3": (60, 0, 0)}
    np.testing.assert_allclose(*(skin_at(one, posed(one, **angles)) for one in (figure, human())), atol=2e-5)


def pick_up(model):
    scene = vhuman.Scene(seed=1)
    body = scene.add_character("Body", model=model)
    scene.add_object("Table", box=(1.2, 0.75, 0.6), position=(0, 0.375, 0.55), fixed=True)
    scene.add_object("Can", cylinder=(0.033, 0.1), position=(-0.2, 0, 0.4), on="Table", mass=0.3)
    task, path = body.run("pick-up", object="Can"), []
    while not task.done:
        scene.step(1 / 20)
        path.append([body.joint(name)[0] for name in JOINTS])
    assert scene["Can"].position[1] > 0.88
    return np.array(path)


def test_a_disguised_human_moves_as_the_built_in_one_does(tmp_path):
    expected = pick_up(None)
    for seed in range(2):
        np.testing.assert_allclose(pick_up(disguised(seed, tmp_path / f"{seed}.glb")), expected, atol=0.002)


@pytest.mark.parametrize(
    "bind",
    [T_POSE, {"shoulder": {"abduction": 45, "flexion": 15}, "elbow": {"flexion": 30}, "wrist": {"pronation": -80}}],
    ids=["T", "A with palms forward"],
)
def test_other_bind_poses_and_any_bone_axes(bind, tmp_path):
    figure = load_rig(Draft.of(bind).rolled(np.random.default_rng(0), freely=True).write(tmp_path / "a.glb"))
    np.testing.assert_allclose(positions(figure.skeleton, JOINTS), positions(human().skeleton, JOINTS), atol=3e-4)
    hands = 2 * len(human().skins[-1].joints)
    assert np.abs(neutral_skin(figure) - neutral_skin(human()))[-hands:].max() < 0.006


@pytest.mark.parametrize("seed", range(3))
def test_a_perfectly_straight_finger_curls_toward_the_palm(seed, tmp_path):
    draft = Draft.of(T_POSE).with_tips().rolled(np.random.default_rng(seed), freely=True)
    figure = load_rig(draft.write(tmp_path / "a.glb"))
    for side, inward in (("l", -1), ("r", 1)):
        curled = posed(figure, **{f"{side}_middle1": (0, 45, 0), f"{side}_middle2": (45, 0, 0)})
        tip = draft.nodes[f"{side}_middle3_tip"]
        tip = (curled[figure.source.carriers[tip]] @ figure.source.attachments[tip])[:3, 3]
        x, _, z = tip - curled[figure.skeleton.index[f"{side}_middle1"], :3, 3]
        assert x * inward > 0.07 and abs(z) < 5e-4


def test_the_same_thumb_from_vrm_0_and_vrm_1(tmp_path):
    def version_0(gltf, nodes):
        bones = [{"bone": bone, "node": nodes[joint]} for bone, joint in VRM_0.items()]
        gltf.document["extensions"] = {"VRM": {"humanoid": {"humanBones": bones}}}

    def version_1(gltf, nodes):
        bones = {bone: {"node": nodes[joint]} for bone, joint in VRM_1.items()}
        gltf.document["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}

    assert VRM_0["leftThumbProximal"] != VRM_1["leftThumbProximal"]
    for table, facing in ((version_0, np.pi), (version_1, 0)):
        draft = Draft.of(T_POSE).with_tips()
        figure = load_rig(draft.write(tmp_path / "a.vrm", turn=rotation([0, facing, 0]), extend=table))
        thumbs = [f"{side}_thumb{k}" for side in "lr" for k in (1, 2, 3)]
        assert [figure.source.joints[name] for name in thumbs] == [draft.nodes[name] for name in thumbs]
        np.testing.assert_allclose(positions(figure.skeleton, thumbs), positions(human().skeleton, thumbs), atol=1e-5)


@pytest.mark.parametrize("pronation", [-85, 85])
def test_the_wrist_keeps_its_girth_with_no_twist_bones(pronation, tmp_path):
    draft = Draft.of(T_POSE)
    draft.order = [name.replace("forearm_twist3", "wrist") for name in draft.order]
    figure = load_rig(draft.without("twist").write(tmp_path / "a.glb"))
    wrist = figure.skeleton.index["r_wrist"]
    rest, frames = neutral_skin(figure) - figure.skeleton.positions[wrist], posed(figure, r_wrist=(pronation, 0, 0))
    radii = np.linalg.norm(rest[:, ::2], axis=1)
    arm = (radii < 0.05) & (radii > 0.01) & (rest[:, 1] > 0) & (rest[:, 1] < 0.3)
    wrung = np.linalg.norm((skin_at(figure, frames) - figure.skeleton.positions[wrist])[:, ::2], axis=1)
    assert (wrung[arm] / radii[arm]).min() > 0.92, "one joint that took it all would leave cos(42.5°) = 0.74"
    expected = posed(human(), r_wrist=(pronation, 0, 0))[human().skeleton.index["r_wrist"]]
    np.testing.assert_allclose(frames[wrist], expected, atol=1e-5)


def test_a_mirrored_rig_has_its_left_on_its_left(tmp_path):
    draft = Draft.of()
    figure = load_rig(draft.write(tmp_path / "a.glb", turn=np.diag([-1.0, 1, 1])))
    assert figure.source.joints["l_index3"] == draft.nodes["r_index3"]
    np.testing.assert_allclose(positions(figure.skeleton, JOINTS), positions(human().skeleton, JOINTS), atol=1e-5)


def test_sizes(tmp_path):
    inches = Draft.of().write(tmp_path / "a.glb", unit=0.0254)
    assert height_of(load_rig(inches)) == pytest.approx(height_of(human()), abs=1e-4)
    assert height_of(load_rig(inches, height=1.2)) == pytest.approx(1.2)
    with pytest.raises(InputError, match="height must be"):
        load_rig(inches, height=-1)


def test_a_rigid_mesh_and_a_second_skin_with_its_own_bind_pose_follow_their_bones(tmp_path):
    draft, hand = Draft.of(), human().skins[-1]

    def extend(gltf, nodes):
        mesh = gltf.add("meshes", {"primitives": [gltf.primitive(hand.surface)]})
        gltf.node({"mesh": mesh, "scale": [0.1] * 3}, nodes["skullbase"])
        bind = gltf.accessor(rigid(None, [[0, 0, 0], [0, -0.3, 0.1]]))
        skin = gltf.add("skins", {"joints": [nodes["vt6"], nodes["l_elbow"]], "inverseBindMatrices": bind})
        slots, weights = np.tile([0, 1, 0, 0], (len(hand.joints), 1)), np.tile([0.6, 0.4, 0, 0], (len(hand.joints), 1))
        gltf.node(
            {"mesh": gltf.add("meshes", {"primitives": [gltf.primitive(hand.surface, slots, weights)]}), "skin": skin}
        )

    figure = load_rig(draft.write(tmp_path / "a.glb", extend=extend))
    angles = {"skullbase": (30, 0, 0), "l_elbow": (90, 0, 0)}
    hat, cape = figure.posed(posed(figure, **angles))[-2:]
    head, chest, elbow = posed(human(), **angles)[[human().skeleton.index[n] for n in ("skullbase", "vt6", "l_elbow")]]
    points = hand.surface.vertices
    np.testing.assert_allclose(hat.vertices, transform_points(head, 0.1 * points), atol=1e-5)
    np.testing.assert_allclose(
        cape.vertices, transform_points(0.6 * chest + 0.4 * elbow @ rigid(None, (0, -0.3, 0.1)), points), atol=1e-5
    )


def test_a_body_with_no_fingers_gets_hands_in_place_of_its_stumps(tmp_path):
    draft = Draft.of(T_POSE).without("thumb", "index", "middle", "ring", "pinky")
    draft.skins[-2:] = [
        replace(s, surface=replace(s.surface, colors=s.surface.colors * [0.1, 1, 0.1])) for s in draft.skins[-2:]
    ]
    figure = load_rig(draft.write(tmp_path / "a.glb"), height=1.4)
    *_, stump, _, hand = figure.posed(posed(figure))
    wrist = figure.skeleton.positions[figure.skeleton.index["r_wrist"]]
    assert fit_hand(figure, "r").length == pytest.approx(0.108 * 1.4, rel=0.06)
    assert np.linalg.norm(stump.vertices - wrist, axis=1).max() < 0.04
    assert np.median(hand.colors, axis=0).argmax() == 1, "it takes the colour of the stump"


def test_an_uneven_scale_is_warned_of(tmp_path, caplog):
    load_rig(Draft.of().write(tmp_path / "a.glb", turn=np.diag([1.2, 1, 1])))
    assert "scaled unevenly" in caplog.text


def test_a_wide_cuff_leaves_room_for_the_hand():
    figure, skeleton = human(), human().skeleton
    wrist, elbow = skeleton.index["r_wrist"], skeleton.index["r_elbow"]
    tube = trimesh.creation.annulus(0.11, 0.115, 0.15, transform=rigid(Z_UP, (0, -0.19, 0)))
    points = transform_points(np.linalg.inv(figure.bind[elbow]), tube.vertices)
    joints, weights = np.full((len(points), 4), elbow), np.tile([1.0, 0, 0, 0], (len(points), 1))
    cuff = Skin(Surface(points, tube.faces, tube.vertex_normals), joints, weights)
    proxy_spheres = fit_proxy_spheres(replace(figure, skins=(*figure.skins, cuff)), bulk_of(figure).reach)
    spheres = proxy_spheres.spheres[proxy_spheres.joints == elbow] - np.r_[skeleton.positions[wrist], 0]
    assert (spheres[:, 1] - spheres[:, 3]).min() > -0.05
    assert (np.linalg.norm(spheres[:, :3:2], axis=1) + spheres[:, 3])[spheres[:, 1] < 0.03].max() > 0.105


def test_a_whole_body_is_no_hand_model(tmp_path):
    path = Draft.of().write(tmp_path / "a.glb", names=str)
    with pytest.raises(InputError, match="more than a hand"):
        load_rig(path, hands=path)


@needs_data
def test_either_hand_model_serves_both_sides():
    figures = [load_rig(DATA / "rigs/cesium-man.glb", hands=DATA / f"hands/webxr-{s}.glb") for s in ("left", "right")]
    for figure, (side, inward) in zip(figures * 2, [("l", -1), ("l", -1), ("r", 1), ("r", 1)], strict=True):
        wrist, thumb, index, pinky = positions(
            figure.skeleton, [f"{side}_{n}" for n in ("wrist", "thumb1", "index1", "pinky1")]
        )
        assert (thumb - wrist)[0] * inward > 0.005 and index[2] > pinky[2]
        assert len(fit_hand(figure, side).sensors.names) == 21


@needs_data
@pytest.mark.parametrize(
    "path", [*sorted(DATA.glob("rigs/*")), *sorted(DATA.glob("mocap/[b3]*"))], ids=lambda p: p.name
)
def test_every_sample_stands_on_the_floor_with_a_hand_on_each_arm(path):
    figure = load_rig(path, height=1.7)
    skeleton = figure.skeleton
    assert abs(neutral_skin(figure)[:, 1].min()) < 0.005
    frames = skeleton.frames(relaxed(skeleton))
    for side in "lr":
        arm = positions(skeleton, [f"{side}_{part}" for part in ("shoulder", "elbow", "wrist")])
        assert np.ptp(arm[:, ::2], axis=0).max() < 1e-6 and (arm[0, 0] > 0) == (side == "l")
        hand = fit_hand(figure, side)
        assert 0.1 < hand.length < 0.32
        assert (
            np.linalg.norm(hand.sensors.positions(frames) - frames[hand.joints[0], :3, 3], axis=1).max() < hand.length
        )
