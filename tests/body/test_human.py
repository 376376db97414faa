"""The built-in human, and joining hands to a body."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from vhuman.body import hanim
from vhuman.body.figure import Figure
from vhuman.body.human import assembly, build_body, build_hand, build_human
from vhuman.body.human.clay import egg
from vhuman.body.human.decimation import thin
from vhuman.body.human.mesher import contour, slit
from vhuman.body.human.proportions import symmetric_pose
from vhuman.body.wrist_seam import join_hand
from vhuman.geometry.surface import Surface, face_normals
from vhuman.geometry.transforms import X, Y, Z, inverse, rigid, rotation, transform_points
from vhuman.support.errors import InputError

FINGERS = hanim.DIGITS[1:]


@pytest.fixture(scope="module", params=[(1.75, 0.5, 1.0), (1.55, 0.0, 0.8), (1.9, 1.0, 1.25)], ids=str)
def shape(request):
    return request.param


@pytest.fixture(scope="module")
def human(shape):
    return build_human(*shape)


def posed(figure: Figure, **angles) -> list[Surface]:
    skeleton = figure.skeleton
    return figure.posed(skeleton.frames(skeleton.constrained(symmetric_pose(skeleton, angles))))


def share(figure: Figure, skin: int, prefix: str) -> np.ndarray:
    chosen = np.array([name.startswith(prefix) for name in figure.skeleton.names])
    return (figure.skins[skin].weights * chosen[figure.skins[skin].joints]).sum(1)


def rim(surface: Surface) -> np.ndarray:
    edges, count = np.unique(np.sort(surface.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0, return_counts=True)
    assert count.max() == 2
    return np.unique(edges[count == 1])


def test_it_stands_on_the_floor_and_is_as_tall_as_asked(human, shape):
    heights = np.concatenate([surface.vertices[:, 1] for surface in posed(human)])
    assert (heights.min(), heights.max()) == pytest.approx((0, shape[0]), abs=1e-9)


def test_skins_are_ready_for_kernels_and_within_budget(human):
    for skin in human.skins:
        surface = skin.surface
        assert all(a.dtype == np.float64 for a in (surface.vertices, surface.normals, skin.weights))
        assert surface.faces.dtype == skin.joints.dtype == np.int64
        assert all(a.flags.c_contiguous for a in (surface.vertices, surface.normals, surface.faces, skin.joints))
        assert np.allclose(skin.weights.sum(1), 1) and skin.weights.min() >= 0 and skin.joints.min() >= 0
        assert np.allclose(np.linalg.norm(surface.normals, axis=1), 1)
        areas = face_normals(surface.vertices, surface.faces)
        backward = (areas * surface.normals[surface.faces].sum(1)).sum(1) < 0
        assert np.linalg.norm(areas[backward], axis=1).sum() < 0.002 * np.linalg.norm(areas, axis=1).sum()
    counts = [len(skin.surface.faces) for skin in human.skins]
    assert sum(counts) < 70_000 and 6_000 < counts[-1] < 10_000


def test_the_skeleton_is_in_the_neutral_pose(human):
    at = dict(zip(human.skeleton.names, human.skeleton.positions, strict=True))
    assert np.allclose(at[hanim.ROOT], (at["l_hip"] + at["r_hip"]) / 2)
    for side, palm in (("l", -X), ("r", X)):
        axes = hanim.hand_directions(side, at)
        assert np.allclose(axes, [-Y, Z, palm])
        assert np.allclose(np.cross(at[f"{side}_wrist"] - at[f"{side}_elbow"], Y), 0)
        assert np.allclose(np.cross(at[f"{side}_thumb3"] - at[f"{side}_thumb1"], hanim.thumb_directions(axes)[0]), 0)


def test_a_hand_has_a_real_length_and_thickness(human, shape):
    height, _, hand_size = shape
    at = dict(zip(human.skeleton.names, human.skeleton.positions, strict=True))
    vertices = posed(human)[-1].vertices
    length = at["r_wrist"][1] - vertices[:, 1].min()
    assert length == pytest.approx(0.108 * height * hand_size, rel=0.01)
    at_knuckle = np.linalg.norm((vertices - at["r_middle1"])[:, 1:], axis=1) < 0.04 * length
    assert 0.12 < np.ptp(vertices[at_knuckle, 0]) / length < 0.155


def test_a_hand_is_one_surface_that_is_open_only_at_the_wrist(shape):
    hand = build_hand("r", *shape)
    (surface,) = hand.posed(hand.skeleton.frames(hand.skeleton.neutral()))
    mesh = trimesh.Trimesh(surface.vertices, surface.faces, process=False)
    assert (mesh.body_count, mesh.euler_number, mesh.is_winding_consistent) == (1, 1, True)
    assert np.allclose(surface.vertices[rim(surface), 1], hand.skeleton.positions[0, 1])


def test_fingers_neither_touch_nor_pull_on_each_other(human):
    vertices = posed(human)[-1].vertices
    for digit in hanim.DIGITS:
        outer = share(human, -1, f"r_{digit}3") + (digit != "thumb") * share(human, -1, f"r_{digit}2") > 0
        assert share(human, -1, f"r_{digit}")[outer].min() > 0.999
        others = share(human, -1, f"r_{digit}") < 0.01
        assert KDTree(vertices[others]).query(vertices[outer])[0].min() > 0.0005


def test_the_wrist_seam_stays_shut(human):
    body, *_, left, right = posed(
        human, wrist={"pronation": 85, "flexion": -55, "deviation": 20}, thumb1={"opposition": 100}
    )
    for hand in (left, right):
        edge = rim(hand)
        gap, partner = KDTree(body.vertices).query(hand.vertices[edge])
        assert gap.max() < 1e-7
        assert np.allclose(body.normals[partner], hand.normals[edge], atol=1e-5)
        assert np.allclose(body.colors[partner], hand.colors[edge])


@pytest.mark.parametrize("pronation", [-85, 85])
def test_pronation_does_not_wring_the_forearm(human, pronation):
    forearm = share(human, 0, "r_forearm") > 0.3
    axis = human.skeleton.positions[human.skeleton.index["r_wrist"]]
    before, after = (posed(human, wrist={"pronation": angle})[0].vertices[forearm] - axis for angle in (0, pronation))
    assert (np.hypot(after[:, 0], after[:, 2]) / np.hypot(before[:, 0], before[:, 2])).min() > 0.93


def test_relaxed_arms_clear_the_hips(human):
    fingers = {f"{name}{k}": {"flexion": 20} for name in FINGERS for k in (1, 2, 3)}
    surfaces = posed(human, shoulder={"abduction": 7}, elbow={"flexion": 14}, thumb1={"opposition": 35}, **fingers)
    clothes = np.vstack([s.vertices for s in surfaces if s.material.name in ("shirt", "trousers")])
    limb = np.vstack([surfaces[0].vertices[share(human, 0, "r_forearm") > 0.5], surfaces[-1].vertices])
    assert KDTree(clothes).query(limb)[0].min() > 0.015


def test_the_pupils_show_where_the_eyes_look(human):
    eyes = next(s for s in posed(human, eyeball_joint={"twist": 30}) if s.material.name == "eyes")
    pupil = eyes.vertices[(eyes.colors.max(1) < 0.01) & (eyes.vertices[:, 0] > 0)].mean(0)
    gaze = pupil - human.skeleton.positions[human.skeleton.index["l_eyeball_joint"]]
    assert np.degrees(np.arctan2(gaze[0], gaze[2])) == pytest.approx(30, abs=0.1)


def test_a_new_height_needs_no_sculpting(tmp_path, monkeypatch):
    monkeypatch.setenv("VHUMAN_CACHE", str(tmp_path))
    tall = build_human(2.0)
    monkeypatch.delattr(assembly, "sculpt")
    assert np.allclose(2 * build_human(1.0).skins[0].surface.vertices, tall.skins[0].surface.vertices)


@pytest.mark.parametrize("bad", [{"height": 175}, {"height": np.nan}, {"build": -0.1}, {"hand_size": "big"}], ids=str)
def test_bad_parameters_are_named(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be a number from"):
        build_human(**bad)


def test_a_hand_joins_from_any_place_and_any_bind_space():
    hand, motion = build_hand("r"), rigid(rotation([0.3, 1, -2]), (1, 2, 3))
    (skin,) = hand.skins
    surface = replace(skin.surface, vertices=transform_points(motion, skin.surface.vertices))
    skeleton = replace(hand.skeleton, positions=hand.skeleton.positions + 5)
    stranger = Figure(skeleton, (replace(skin, surface=surface),), hand.bind @ inverse(motion))
    joined = join_hand(join_hand(build_body(), build_hand("l"), "l"), stranger, "r")
    angles = {"wrist": {"flexion": 40}, "index2": {"flexion": 70}}
    assert np.allclose(posed(joined, **angles)[-1].vertices, posed(build_human(), **angles)[-1].vertices)


def test_joining_refuses_parts_that_do_not_fit():
    with pytest.raises(InputError, match="root must be 'l_wrist'"):
        join_hand(build_body(), build_hand("r"), "l")
    with pytest.raises(InputError, match="already has a joint 'r_thumb1'"):
        join_hand(build_human(), build_hand("r"), "r")
    with pytest.raises(InputError, match="no joint 'r_wrist'"):
        join_hand(build_hand("l"), build_hand("r"), "r")
    with pytest.raises(InputError, match="unknown side"):
        build_hand("left")


def test_meshing_thinning_and_slitting_keep_a_shape_closed():
    def shape(p):
        return egg(p, (0, 0, 0), (10, 20, 30))

    mesh = thin(shape, contour(shape, (-14, -24, -34), (14, 24, 34), 1.0), 2000, lambda p: np.full(p.shape[1], 9), 0.1)
    assert len(mesh[1]) == 2000
    mesh, _ = slit(mesh, np.where(mesh[0][:, 0] > 0, mesh[0][:, 2], np.nan))
    solid = trimesh.Trimesh(*mesh, process=False)
    assert len(solid.faces) > 2000 and solid.is_volume
    assert solid.volume == pytest.approx(4 / 3 * np.pi * 6000, rel=0.01)
