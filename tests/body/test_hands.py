"""The hand that is fitted to a figure, and its sensors."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from staging import GAME, TICK, at_table, needs_game

import vhuman as vh
from vhuman.animation.chain import Chain
from vhuman.animation.ik import solve
from vhuman.body.hand import LINKS
from vhuman.body.hand_model import fit_hand
from vhuman.body.hanim import DIGITS, angle_names
from vhuman.body.human import build_human
from vhuman.body.postures import HALF_CLOSED
from vhuman.geometry.surface import merged
from vhuman.geometry.transforms import transform_points
from vhuman.geometry.tree import build_tree, signed_distances
from vhuman.grasping.database import GraspDatabase


@pytest.fixture(scope="module")
def figure():
    return build_human()


@pytest.fixture(scope="module", params="lr")
def hand(request, figure):
    return fit_hand(figure, request.param)


def test_a_stored_hand_is_the_fitted_one_and_serves_only_its_own_skin(figure, tmp_path, monkeypatch):
    monkeypatch.setenv("VHUMAN_CACHE", str(tmp_path))
    fitted, larger = fit_hand(figure, "r"), fit_hand(build_human(hand_size=1.1), "r")
    assert larger.length > 1.05 * fitted.length
    monkeypatch.delattr("vhuman.body.hand_model._fit")
    stored = fit_hand(figure, "r")
    assert all(map(np.array_equal, stored.arrays, fitted.arrays)) and stored.sensors.names == fitted.sensors.names


@needs_game
@pytest.mark.parametrize("rig", ["quaternius-male", "quaternius-female", "sintel", "xbot", "vroid"])
def test_the_samples_stay_on_the_skin_in_a_fist(rig):
    anatomy = vh.Scene().add_character("Body", model=GAME.parent / "rigs" / f"{rig}.glb", height=1.75)._actor.anatomy
    figure, hand = anatomy.figure, fit_hand(anatomy.figure, "r")
    fist, pose = hand.limited(GraspDatabase().find("cylindrical").end), figure.skeleton.neutral()
    pose[hand.rows] = hand.angles(fist)
    frames = figure.skeleton.frames(figure.skeleton.constrained(pose))
    samples = hand.skin_points(fist, frames[hand.joints[0]])
    assert np.abs(signed_distances(build_tree(*merged(figure.posed(frames))), samples)[0]).max() < 0.0005


def test_it_has_the_papers_21_sensors(hand):
    parts = ["palm", *(digit + part for digit in DIGITS for part in ("1", "2", "3", "_tip"))]
    assert sorted(hand.sensors.names) == sorted(f"sensor_{hand.side}_{part}" for part in parts)


def test_the_sensors_lie_just_under_the_skin(hand, figure):
    pose = figure.skeleton.neutral()
    pose[hand.rows] = hand.angles(HALF_CLOSED)
    pose[figure.skeleton.index[f"{hand.side}_shoulder"], 1] = 0.5  # clear of the trousers
    frames = figure.skeleton.frames(pose)
    to_skin = KDTree(merged(figure.posed(frames))[0]).query(hand.sensors.positions(frames))[0]
    assert np.abs(to_skin - hand.sensors.radii).max() < 0.003
    assert hand.sensors.radii.min() > 0.003


def test_a_knuckle_has_two_degrees_of_freedom_and_the_outer_joints_one(figure):
    skeleton = figure.skeleton
    for finger in DIGITS[1:]:
        free = [(np.ptp(skeleton.limits[skeleton.index[f"r_{finger}{k}"]], axis=1) > 0).sum() for k in (1, 2, 3)]
        assert free == [2, 1, 1]


def test_the_hand_alone_is_posed_as_it_is_on_the_body(hand, figure):
    skeleton = figure.skeleton
    pose = skeleton.constrained(np.random.default_rng(0).uniform(-1, 1, (len(skeleton) + 1, 3)))
    frames = skeleton.frames(pose)
    assert np.allclose(hand.frames(hand.posture(pose), frames[hand.joints[0]]), frames[hand.joints])


@pytest.mark.parametrize("finger", DIGITS[1:])
def test_the_thumb_opposes(hand, figure, finger):
    """Its pad can meet each finger's pad, in front of the palm."""
    skeleton, tip, gaps = figure.skeleton, LINKS.index(f"{finger}3"), []
    chain = Chain.between(skeleton, hand.joints[1], hand.joints[3])
    chain.hinges[-1, 0] += hand.pads[3]
    for curl in np.radians([30, 40, 50, 60]):
        pose = skeleton.neutral()
        for link, share in zip(range(tip - 2, tip + 1), (1.2, 1.0, 0.5), strict=True):
            pose[hand.joints[link], angle_names(f"r_{LINKS[link]}").index("flexion")] = share * curl
        frames = skeleton.frames(pose)
        target = frames[hand.joints[tip]].copy()
        target[:3, 3] = transform_points(target, hand.pads[tip])
        base = frames[skeleton.parents[hand.joints[1]]]
        gaps.append(solve(chain, base, target, chain.limits.mean(1), orient=False, restarts=20).miss)
        assert (target[:3, 3] - frames[hand.joints[0], :3, 3]) @ hand.directions[2] > 0.02
    assert min(gaps) < 0.002


def test_the_database_has_schlesingers_six_grasps_and_each_closes(hand):
    types = {grasp.category: grasp for grasp in GraspDatabase() if grasp.taxonomy == "schlesinger"}
    assert sorted(types) == ["cylindrical", "hook", "lateral", "palmar", "spherical", "tip"]
    for grasp in types.values():
        assert np.allclose(hand.limited(grasp.end), grasp.end)
        assert (grasp.end - grasp.start).max() > np.radians(5)


def test_a_sensor_fires_once_when_it_begins_to_touch():
    scene, body = at_table()
    sensors = body._actor.anatomy.hands["r"].sensors
    which = sensors.names.index("sensor_r_middle_tip")
    centre, radius = sensors.positions(body._actor.frames)[which], sensors.radii[which]
    below = centre - [0, radius + 0.002, 0]
    bead = scene.add_object("Bead", sphere=0.002, position=below - [0, 0.02, 0], fixed=True)
    assert scene.step(0.1) == []
    bead.position = below
    (event,) = scene.step(TICK)
    assert (event.character, event.hand, event.sensor, event.object) == (
        "Body",
        "RightHand",
        sensors.names[which],
        "Bead",
    )
    assert event.point == pytest.approx(centre - [0, radius, 0], abs=5e-4)
    assert scene.step(0.1) == []
