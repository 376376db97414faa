"""Motor programs, and the arbiter that resolves them."""

import numpy as np
import pytest
from staging import TICK

from vhuman.animation.arbiter import Arbiter
from vhuman.animation.interpolation import Interpolation, Keys
from vhuman.animation.program import MotorProgram
from vhuman.animation.timing import spring
from vhuman.body.human import build_human


class Hold(MotorProgram):
    def __init__(self, scope, priority, angle):
        super().__init__(np.array(scope), priority)
        self.angle = angle

    def step(self, pose, mine, dt):
        return np.tile([self.angle, 0.0, 0.0], (len(self.scope), 1))


@pytest.fixture(scope="module")
def skeleton():
    return build_human().skeleton


@pytest.fixture
def arbiter(skeleton):
    return Arbiter(skeleton, skeleton.neutral())


@pytest.fixture
def bones(skeleton):
    return [skeleton.index[name] for name in ("r_shoulder", "r_elbow", "l_elbow")]


def run(arbiter, seconds):
    poses = []
    for _ in range(round(seconds / TICK)):
        arbiter.step(TICK)
        poses.append(arbiter.pose)
    return np.array(poses)


def swing(bone, goal, seconds=1.0):
    return Interpolation(np.array([bone]), 40, seconds, Keys((0, 1), (np.zeros((1, 3)), np.array([[goal, 0, 0]]))))


def test_priority_is_settled_bone_by_bone(arbiter, bones):
    arbiter.start(high := Hold(bones[1:], 30, 1.0))
    arbiter.start(Hold(bones[:2], 10, 0.3))
    assert run(arbiter, 1)[-1, bones, 0] == pytest.approx([0.3, 1.0, 1.0])
    arbiter.stop(high)
    assert run(arbiter, 1)[-1, bones, 0] == pytest.approx([0.3, 0.3, 1.0])


def test_the_newer_of_two_equals_wins(arbiter, bones):
    arbiter.start(Hold(bones, 10, 0.3))
    arbiter.start(Hold(bones, 10, 0.6))
    assert run(arbiter, 1)[-1, bones, 0] == pytest.approx(0.6)


def test_a_bone_that_changes_owner_keeps_its_angle_and_its_speed(arbiter, bones):
    arbiter.start(swing(bones[0], 2.0))
    before = run(arbiter, 0.5)
    arbiter.start(Hold(bones[:1], 50, -0.5))
    angles = np.r_[before, run(arbiter, 1.5)][:, bones[0], 0]
    speeds = np.diff(angles) / TICK
    assert speeds[len(before) - 1] > 3
    assert np.abs(np.diff(speeds)).max() < 0.6
    assert angles[-1] == pytest.approx(-0.5)


def test_limits_hold_during_a_blend_too(arbiter, bones, skeleton):
    low, high = skeleton.limits[bones[1], 0]
    arbiter.start(swing(bones[1], 9.0, 0.5))
    first = run(arbiter, 0.2)
    arbiter.start(Hold(bones[1:2], 50, -9.0))
    angles = np.r_[first, run(arbiter, 2)][:, bones[1], 0]
    assert (angles.min(), angles.max()) == pytest.approx((low, high))


def test_a_finished_program_keeps_its_bones_until_they_are_released(arbiter, bones):
    arbiter.start(Hold(bones, 10, 0.2))
    arbiter.start(program := swing(bones[0], 1.0, 0.5))
    assert run(arbiter, 2)[-1, bones[0], 0] == pytest.approx(1.0)
    assert program.done
    arbiter.release(np.array(bones))
    assert run(arbiter, 1)[-1, bones[0], 0] == pytest.approx(0.2)


def test_a_halted_program_slows_to_a_stop_short_of_its_goal(arbiter, bones):
    arbiter.start(program := swing(bones[0], 2.0))
    first = run(arbiter, 0.4)
    program.halt()
    angles = np.r_[first, run(arbiter, 0.5)][:, bones[0], 0]
    assert program.done
    assert angles[len(first)] < angles[-1] == angles[-10] < 1.5
    assert np.abs(np.diff(angles, 2)).max() < 0.01


def test_a_program_cannot_write_the_pose(arbiter, bones):
    class Meddler(Hold):
        def step(self, pose, mine, dt):
            pose[0] = 1

    arbiter.start(Meddler(bones, 10, 0))
    with pytest.raises(ValueError, match="read-only"):
        arbiter.step(TICK)


def test_a_spring_has_its_half_life_at_any_step():
    for steps in (1, 7, 100):
        gap, speed = np.ones(1), np.zeros(1)
        for _ in range(steps):
            gap, speed = spring(gap, speed, 0.2, 0.2 / steps)
        assert gap[0] == pytest.approx(0.5, abs=1e-3)
