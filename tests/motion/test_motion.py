"""A pick-up looks human, and passes through nothing."""

import numpy as np
import pytest
from scipy.signal import find_peaks
from staging import TICK, TOP, Take, add_can, at_table, depth_in_box, depth_in_can

from vhuman.geometry.transforms import inverse, rotation_vector


@pytest.fixture(scope="module")
def far():
    scene, body = at_table(idle="still")
    add_can(scene, z=0.85)
    body.run("pick-up", object="Can")
    return Take.of(scene)


@pytest.fixture(params=["picked_up", "far"])
def take(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["picked_up", "far", "placed"])
def any_take(request):
    return request.getfixturevalue(request.param)


def speeds(path):
    return np.linalg.norm(np.diff(path, axis=0), axis=1) / TICK


def reach_of(take):
    """The first and last frame in which the wrist moves, before the grasp."""
    return np.flatnonzero(speeds(take.path("r_wrist")[: take.marks["grasp"] - 1]) > 0.002)[[0, -1]]


def test_the_wrist_has_one_bell_shaped_peak_of_speed(take):
    first, last = reach_of(take)
    speed = speeds(take.path("r_wrist"))[first : last + 1]
    (peak,), _ = find_peaks(speed, prominence=0.02 * speed.max())
    assert 0.35 < peak / len(speed) < 0.6
    assert 1.6 < speed.max() / speed.mean() < 2.1  # minimum jerk has 1.875


def test_the_wrists_path_is_minorly_curved(take):
    first, last = reach_of(take)
    path = take.path("r_wrist")[first : last + 2]
    assert 1.005 < speeds(path).sum() * TICK / np.linalg.norm(path[-1] - path[0]) < 1.5


def test_the_hand_is_widest_at_60_to_75_percent_of_the_reach(take):
    first, last = reach_of(take)
    hand = take.scene["Body"]._actor.anatomy.hands["r"]
    apertures = np.array([hand.aperture(hand.posture(pose)) for pose in take.poses])
    assert 0.6 <= (apertures.argmax() - first) / (last - first) <= 0.75
    assert apertures.max() > apertures[-1] + 0.01


def test_the_eyes_lead_the_head_and_the_head_leads_the_hand(picked_up):
    def halfway(series):
        change = np.linalg.norm(series[: picked_up.marks["grasp"]] - series[0], axis=1)
        return np.argmax(change > change[-1] / 2)

    eye, head = (picked_up.joint(name)[:, :3, 2] for name in ("r_eyeball_joint", "skullbase"))
    assert halfway(eye) < halfway(head) < halfway(picked_up.path("r_wrist"))
    moment = picked_up.marks["grasp"]
    to_can = picked_up.objects["Can"][moment, :3, 3] - picked_up.path("r_eyeball_joint")[moment]
    assert eye[moment] @ to_can / np.linalg.norm(to_can) > np.cos(np.radians(5))


def test_the_trunk_and_the_clavicle_help_with_a_far_reach(picked_up, far):
    near_lean, far_lean = (
        take.path("skullbase")[:, 2].max() - take.path("skullbase")[0, 2] for take in (picked_up, far)
    )
    assert near_lean < 0.1 < far_lean
    assert np.degrees(far.poses[far.marks["grasp"], far.skeleton.index["r_sternoclavicular"], 0]) > 5


def test_the_other_arm_hangs(any_take):
    arm = any_take.path("l_wrist") - any_take.path("l_shoulder")
    assert (arm[:, 1] / np.linalg.norm(arm, axis=1)).max() < -np.cos(np.radians(30))
    assert np.ptp(any_take.poses[:, any_take.skeleton.index["l_elbow"]], axis=0).max() < 0.1


@pytest.mark.parametrize("ankle", ["l_ankle", "r_ankle"])
def test_the_feet_stay(any_take, ankle):
    change = inverse(any_take.joint(ankle)[0]) @ any_take.joint(ankle)
    assert np.abs(change[:, :3, 3]).max() < 0.001
    assert np.abs(rotation_vector(change)).max() < 0.005


def test_joints_keep_their_limits_and_never_pop(any_take):
    limits, poses = any_take.skeleton.limits, any_take.poses[:, :-1]
    assert ((poses > limits[..., 0] - 1e-6) & (poses < limits[..., 1] + 1e-6)).all()
    assert np.degrees(np.abs(np.diff(poses, axis=0))).max() < 8


def test_no_skin_is_in_the_table_or_the_can(any_take):
    for frame in range(0, len(any_take.poses), 4):
        skin = any_take.skin(frame)
        assert depth_in_box(skin, (0, TOP / 2, 0.6), (1.4, TOP, 0.7)) < 0.001, frame
        assert depth_in_can(skin, any_take.objects["Can"][frame]).max() < 0.0025, frame


def test_the_skin_is_on_the_can_from_opposite_sides(picked_up):
    skin, can = picked_up.skin(-1), picked_up.objects["Can"][-1]
    around = (skin[depth_in_can(skin, can) > -0.0015] - can[:3, 3])[:, ::2]
    around /= np.linalg.norm(around, axis=1, keepdims=True)
    assert (around @ around.T).min() < -0.8


def test_the_can_moves_only_while_it_is_held_and_then_with_the_hand(placed):
    can, grasp, release = placed.objects["Can"], placed.marks["grasp"], placed.marks["release"]
    assert np.ptp(can[:grasp], axis=0).max() < 1e-9
    assert np.ptp(can[release:], axis=0).max() < 1e-4
    assert np.ptp((inverse(placed.joint("r_wrist")) @ can)[grasp:release], axis=0).max() < 2e-4
    assert can[:, 1, 1].min() > np.cos(np.radians(12))  # it would not spill
    assert can[:, 1, 3].min() > can[0, 1, 3] - 0.001


def test_pick_up_lifts_by_ten_centimetres_or_more_and_holds(take):
    assert take.objects["Can"][-1, 1, 3] - take.objects["Can"][0, 1, 3] >= 0.1
    assert take.scene["Can"].held_by == ("Body", "RightHand")


def test_pick_and_place_ends_at_the_position_with_the_body_at_rest(placed):
    assert placed.scene["Can"].position == pytest.approx([0.05, TOP + 0.065, 0.5], abs=0.001)
    assert placed.scene["Can"].held_by is None
    assert np.degrees(np.abs(placed.poses[-1] - placed.poses[0])).max() < 1
