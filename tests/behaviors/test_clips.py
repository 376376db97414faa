"""Clips under other behaviors, and a mimed reach bent onto a real object. The clips are baked here."""

from dataclasses import replace

import numpy as np
import pytest
from staging import TOP, Take, add_can, at_table, degrees, depth_in_box, depth_in_can, do, finish, succeed

import vhuman as vh
from vhuman.formats.writers.bvh import write_bvh

PERIOD = 120  # frames of the idle loop


def save(take, poses, path):
    recording, count = take.clip._recording, len(poses)
    track = replace(take.track, poses=poses, placements=take.track.placements[:count])
    with path.open("wb") as file:
        write_bvh(replace(recording, frame_count=count, characters=(track,), objects=(), marks=()), file)
    return path


def is_right_arm(skeleton, joint):
    return skeleton.index["r_sternoclavicular"] in skeleton.lineage(joint)


@pytest.fixture(scope="module")
def idle(placed, tmp_path_factory):
    """Both elbows bend and stretch."""
    poses = np.tile(placed.poses[0], (PERIOD + 1, 1, 1))
    for elbow in ("l_elbow", "r_elbow"):
        poses[:, placed.skeleton.index[elbow], 0] += np.radians(5) * (1 - np.cos(np.linspace(0, 2 * np.pi, PERIOD + 1)))
    return save(placed, poses, tmp_path_factory.mktemp("clips") / "idle.bvh")


@pytest.fixture(scope="module")
def mime(placed, tmp_path_factory):
    """A pick-and-place with its fingers frozen."""
    poses, rows = placed.poses.copy(), placed.scene["Body"]._actor.anatomy.hands["r"].rows
    poses[:, rows] = poses[0, rows]
    return save(placed, poses, tmp_path_factory.mktemp("clips") / "mime.bvh")


@pytest.fixture(scope="module")
def bent(mime):
    scene, body = at_table()
    add_can(scene, x=-0.26, z=0.48)
    body.run("grasp-in-clip", clip=mime, object="Can")
    return Take.of(scene)


@pytest.fixture(scope="module")
def played(mime):
    scene, body = at_table()
    body.run("play-clip", clip=mime)
    return Take.of(scene)


def test_a_clip_plays_as_it_was_saved(placed, played):
    assert played.clip.tasks[0].ended == pytest.approx(placed.clip.duration, abs=0.04)
    for joint in ("r_wrist", "l_wrist", "skullbase", "l_ankle"):
        assert np.abs(played.path(joint)[: len(placed.poses)] - placed.path(joint)).max() < 0.005, joint


def test_an_idle_loop_goes_on_while_one_arm_reaches_and_then_gets_the_arm_back(idle, plan):
    scene, body = at_table(idle="still")
    can = add_can(scene)
    body.run("play-clip", clip=idle, loop=True)
    body.run("pick-and-place", object="Can", position=(0, 0, 0.5))
    body.run(plan(do("Wait", duration=2)))
    take = Take.of(scene)
    left, right = (np.degrees(take.poses[:, take.skeleton.index[f"{side}_elbow"], 0]) for side in "lr")
    assert np.ptp(left[:PERIOD]) == pytest.approx(10, abs=0.2)
    assert np.allclose(left[PERIOD:], left[:-PERIOD], atol=0.05)
    assert np.allclose(right[-PERIOD:], left[-PERIOD:], atol=0.2)
    assert can.position[::2] == pytest.approx([0, 0.5], abs=0.002)
    assert np.degrees(np.abs(np.diff(take.poses, axis=0))).max() < 8


def test_play_with_no_clip_stops_a_loop(idle, plan):
    scene, body = at_table()
    relaxed = degrees(body, "l_elbow")
    body.run("play-clip", clip=idle, loop=True)
    scene.step(1)
    assert degrees(body, "l_elbow")[0] > relaxed[0] + 9
    succeed(scene, body.run(plan(do("Play"), do("Wait", duration=2))))
    assert degrees(body, "l_elbow") == pytest.approx(relaxed, abs=0.01)


def test_a_mime_takes_the_object_where_it_now_is_and_sets_it_down(bent, placed):
    can = bent.objects["Can"]
    assert bent.marks["grasp"] == pytest.approx(placed.marks["grasp"], abs=15)
    assert bent.marks["release"] == pytest.approx(placed.marks["release"], abs=15)
    assert np.ptp(can[: bent.marks["grasp"]], axis=0).max() < 1e-9
    assert can[:, 1, 3].max() > can[0, 1, 3] + 0.02
    assert can[-1, 1, 3] == pytest.approx(can[0, 1, 3], abs=0.001)
    assert can[-1, 0, 3] > can[0, 0, 3] + 0.15
    assert bent.scene["Can"].held_by is None


def test_every_bone_but_that_arm_is_as_it_was(bent, played):
    count = min(len(bent.poses), len(played.poses))
    others = [joint for joint in range(len(bent.skeleton)) if not is_right_arm(bent.skeleton, joint)]
    assert np.allclose(bent.frames[:count, others], played.frames[:count, others], atol=1e-6)
    assert np.abs(bent.path("r_wrist")[:count] - played.path("r_wrist")[:count]).max() > 0.03


def test_the_bent_arm_is_smooth_and_passes_through_nothing(bent):
    assert np.degrees(np.abs(np.diff(bent.poses, axis=0))).max() < 10
    for frame in range(0, len(bent.poses), 4):
        skin = bent.skin(frame)
        assert depth_in_box(skin, (0, TOP / 2, 0.6), (1.4, TOP, 0.7)) < 0.001, frame
        assert depth_in_can(skin, bent.objects["Can"][frame]).max() < 0.0025, frame


def test_a_clip_that_comes_nowhere_near_fails_and_says_where_it_goes(mime):
    scene, body = at_table()
    add_can(scene, x=0.6, z=0.9)
    task = finish(scene, body.run("grasp-in-clip", clip=mime, object="Can"))
    assert "the clip does not reach for Can" in task.reason


def test_a_bad_clip_or_time_is_refused_before_anything_runs(mime):
    scene, body = at_table()
    add_can(scene)
    with pytest.raises(vh.InputError, match=r"gone\.bvh"):
        body.run("play-clip", clip="gone.bvh")
    with pytest.raises(vh.InputError, match="in that order"):
        body.run("grasp-in-clip", clip=mime, object="Can", grasptime=3, releasetime=1)
