"""VMC input, against an emulator of the protocol's own sender."""

import numpy as np
import pytest
from emulators import VirtualMotionCapture
from scipy.spatial.transform import Rotation
from wearing import bundle, osc

from vhuman.body.human import build_human
from vhuman.imitation.devices.vmc import Vmc
from vhuman.imitation.devices.vmc_body import VmcBody

BONE, STILL = "/VMC/Ext/Bone/Pos", (0.0, 0.0, 0.0, 1.0)
STANDING = {"LeftUpperArm": (0, 0, 75), "RightUpperArm": (0, 0, -75)}
WAVING = {"Hips": (0, 30, 0), "Spine": (15, 0, 5), "Head": (10, -40, 0), "LeftUpperArm": (20, 10, 60)}
WAVING |= {"LeftLowerArm": (0, 40, 0), "RightUpperArm": (-60, -20, 0), "RightLowerArm": (0, -90, 0)}
WAVING |= {"RightHand": (20, 0, 15), "LeftUpperLeg": (-50, 10, 0), "LeftLowerLeg": (60, 0, 0), "LeftFoot": (15, 0, 0)}
WAVING |= {"RightIndexProximal": (0, 0, -40), "RightIndexIntermediate": (0, 0, -60), "RightIndexDistal": (0, 0, -40)}
AVATARS = {
    "Y along each bone": {"axes": "blender"},
    "any axes": {"axes": "any"},
    "a Z-up armature": {"axes": "blender", "armature": Rotation.from_rotvec([-90, 0, 0], degrees=True)},
    "Mixamo's armature": {"axes": "blender", "armature": Rotation.from_rotvec([90, 0, 0], degrees=True)},
}


@pytest.fixture(scope="module")
def skeleton():
    return build_human().skeleton


def played(skeleton, *frames):
    """The joints' frames after the last."""
    body = VmcBody(skeleton, 1.0)
    return skeleton.frames([body.decode(frame) for frame in frames][-1])


def right_hand(packets):
    return next(sample for sample in Vmc().decode(packets, 0) if sample.part == "r")


@pytest.mark.parametrize("avatar", AVATARS)
def test_an_unnormalised_t_pose_stands_on_the_floor_with_its_arms_out(skeleton, avatar):
    frames = played(skeleton, VirtualMotionCapture(**AVATARS[avatar]).frame())
    ankle, wrist, shoulder = (frames[skeleton.index[name], :3, 3] for name in ("l_ankle", "l_wrist", "l_shoulder"))
    assert 0 < ankle[1] < 0.15 and wrist[0] > 0.6 and wrist[1] == pytest.approx(shoulder[1], abs=0.02)


@pytest.mark.parametrize("avatar", AVATARS)
@pytest.mark.parametrize("start", [{}, STANDING, STANDING | {"RightUpperArm": (-70, 0, -40), "Hips": (0, 100, 0)}])
def test_an_unnormalised_avatar_moves_as_a_normalised_one(skeleton, avatar, start):
    plain, odd = VirtualMotionCapture(), VirtualMotionCapture(**AVATARS[avatar])
    expected = played(skeleton, plain.frame(start), plain.frame(WAVING))
    found = played(skeleton, *([packet] for packet in odd.frame(start)), odd.frame(WAVING))
    assert found[:, :3, 3] == pytest.approx(expected[:, :3, 3], abs=0.01)
    assert found[:, :3, :3] == pytest.approx(expected[:, :3, :3], abs=0.06)


@pytest.mark.parametrize("avatar", AVATARS)
def test_an_unnormalised_hand_is_the_same_hand(avatar):
    expected, found = (right_hand(VirtualMotionCapture(**how).frame(WAVING)) for how in ({}, AVATARS[avatar]))
    assert found.posture == pytest.approx(expected.posture, abs=0.02)
    assert found.frame == pytest.approx(expected.frame, abs=1e-4)


def test_a_sender_that_puts_world_positions_beside_local_rotations_is_taken_by_its_rotations(skeleton):
    places = {"Hips": (0, 0.95, 0), "LeftUpperLeg": (-0.1, 0.9, 0), "LeftLowerLeg": (-0.1, 0.5, 0), "Head": (0, 1.6, 0)}
    frames = played(skeleton, [osc(BONE, bone, *map(float, at), *STILL).dgram for bone, at in places.items()])
    assert frames[skeleton.index["l_knee"], :3, :3] == pytest.approx(np.eye(3), abs=1e-6)


def test_the_roots_scale_and_offset_bring_hands_and_trackers_to_their_real_size():
    sender, offset = VirtualMotionCapture(), np.array([0.1, 0.05, -0.2])
    plain, tracker = right_hand(sender.frame()), osc("/VMC/Ext/Tra/Pos", "LHR-1", 0.9, 0.85, 0.2, *STILL).dgram
    packets = [*sender.frame(scale=0.8, offset=offset), tracker]
    fitted = right_hand(packets)
    assert fitted.hand_length == pytest.approx(plain.hand_length / 0.8)
    assert fitted.frame[:3, 3] == pytest.approx((np.array([-0.72, 1.38, -0.018]) - offset * [-1, 1, 1]) / 0.8, abs=0.03)
    assert Vmc().decode(packets, 0)[0].frame[:3, 3] == pytest.approx([-1, 1, 0.5])


@pytest.mark.parametrize(("mode", "root"), [(0, 0), (1, 0.2)], ids=["normal", "mixed reality"])
def test_a_fitted_body_stays_on_the_floor(skeleton, mode, root):
    sender = VirtualMotionCapture()
    fitted = played(skeleton, sender.frame(root=(0, root, 0), scale=0.8, offset=(0, 0.2, 0), mode=mode))
    assert fitted == pytest.approx(played(skeleton, sender.frame()), abs=1e-5)


@pytest.mark.parametrize(
    "bad",
    [
        osc(BONE, "Jaw", 0.0, 0.0),
        osc(BONE, "Jaw", 0, 0, 0, 0, 0, 0, 1),
        osc(BONE, "Jaw", *[0.0] * 7),
        osc(BONE, "Jaw", float("nan"), 0.0, 0.0, *STILL),
        osc(BONE, 0.0, 0.0, 0.0, *STILL),
    ],
    ids=["too few", "wrong type", "no rotation", "not a number", "no name"],
)
def test_a_bad_message_is_ignored_and_the_rest_of_its_bundle_is_read(bad):
    trackers = [osc("/VMC/Ext/Tra/Pos", name, 0.0, 1.0, 0.0, *STILL, "surplus", 1) for name in ("A", "B")]
    decoder, unknown = Vmc(), osc("/VMC/Thru/a/b", b"blob", True)
    samples = decoder.decode([bundle([trackers[0], bad, unknown, trackers[1]]).dgram], 0)
    assert [sample.part for sample in samples] == ["A", "B"] and decoder.garbled == 1
