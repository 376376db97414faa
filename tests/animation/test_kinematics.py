"""Forward kinematics, the Jacobian and the solver."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from staging import at_table

from vhuman.animation.chain import AXIS, LIMITS, OFFSET, Chain, velocity
from vhuman.animation.ik import solve
from vhuman.body.human import build_human
from vhuman.geometry.transforms import rigid
from vhuman.motion.anatomy import Anatomy

BASE = rigid(Rotation.from_rotvec([0.1, 0.7, -0.2]).as_matrix(), (1, 0.2, -2))


@pytest.fixture(scope="module")
def anatomy():
    return Anatomy(build_human())


def chain_of(offsets, axes, limit=np.pi):
    hinges = np.zeros((len(offsets), 4, 3))
    hinges[:, OFFSET], hinges[:-1, AXIS], hinges[:-1, LIMITS, :2] = offsets, axes, (-limit, limit)
    return Chain(hinges, np.arange(len(axes)), np.zeros(len(axes), int))


def within(chain, angles):
    return ((angles >= chain.limits[:, 0] - 1e-12) & (angles <= chain.limits[:, 1] + 1e-12)).all()


def test_forward_kinematics_agrees_with_a_product_of_scipy_rotations(anatomy):
    skeleton = anatomy.figure.skeleton
    pose, expected = np.random.default_rng(0).uniform(-1, 1, (len(skeleton) + 1, 3)), []
    for joint, parent in enumerate(skeleton.parents):
        a, b, c = Rotation.from_rotvec(skeleton.axes[joint] * pose[joint, :, None]).as_matrix()
        offset = skeleton.positions[joint] + (pose[-1] if parent < 0 else -skeleton.positions[parent])
        expected.append((BASE if parent < 0 else expected[parent]) @ rigid(a @ b @ c, offset))
    assert np.allclose(skeleton.frames(pose, BASE), expected)


@pytest.mark.parametrize("side", "lr")
def test_a_limb_ends_at_the_skeletons_wrist(anatomy, side):
    skeleton, chain, pose = anatomy.figure.skeleton, anatomy.limbs[side].chain, anatomy.rest.copy()
    angles = np.random.default_rng(1).uniform(*chain.limits.T)
    chain.write(pose, angles)
    wrist = skeleton.frames(pose, BASE)[skeleton.index[f"{side}_wrist"]]
    assert np.allclose(chain.tip(chain.base(BASE, pose), angles), wrist)


def test_the_jacobian_agrees_with_finite_differences(anatomy):
    chain, h = anatomy.limbs["r"].chain, 1e-6
    angles = np.random.default_rng(2).uniform(*chain.limits.T)
    frames = chain.frames(BASE, angles)
    for k, nudge in enumerate(h * np.eye(len(chain))):
        after, before = chain.tip(BASE, angles + nudge), chain.tip(BASE, angles - nudge)
        linear, angular = velocity(chain.hinges, frames, k, tuple(frames[-1, :3, 3]))
        turn = Rotation.from_matrix(after[:3, :3] @ before[:3, :3].T).as_rotvec()
        assert np.allclose(linear, (after - before)[:3, 3] / (2 * h), atol=1e-6)
        assert np.allclose(angular, turn / (2 * h), atol=1e-6)


@pytest.mark.parametrize("count", [1, 2, 3, 7, 12, 40])
def test_a_chain_of_any_length_reaches_what_it_can_within_its_limits(count):
    rng = np.random.default_rng(count)
    chain = chain_of(rng.normal(size=(count + 1, 3)) / (count + 1), np.eye(3)[np.arange(count) % 3], limit=1.2)
    for _ in range(25):
        target = chain.tip(BASE, rng.uniform(*chain.limits.T))
        angles, reached, _ = solve(chain, BASE, target, np.zeros(count), restarts=200)
        assert reached
        assert within(chain, angles)
        assert np.allclose(chain.tip(BASE, angles), target, atol=2e-3)


def test_a_limit_stops_the_tip_and_the_miss_is_told():
    chain = chain_of([(0, 0, 0), (1, 0, 0)], [(0, 0, 1)], limit=0.5)
    angles, reached, miss = solve(chain, np.eye(4), rigid(position=(0, 1, 0)), np.zeros(1), orient=False, restarts=3)
    assert not reached
    assert angles[0] == pytest.approx(0.5)
    assert miss == pytest.approx(np.hypot(np.cos(0.5), 1 - np.sin(0.5)))


def test_a_hinge_without_mobility_stays(anatomy):
    limb = anatomy.limbs["r"].without_trunk()
    start = limb.chain.read(anatomy.rest)
    angles, reached, _ = limb.reach(np.eye(4), rigid(position=(-0.2, 1.2, 0.35)), start, orient=False)
    assert reached
    assert np.array_equal(angles[limb.trunk], start[limb.trunk])


PLANAR = [(0, 0, 0), (1, 0, 0), (1, 0, 0)], [(0, 0, 1)] * 2


@pytest.mark.parametrize(
    ("offsets", "axes", "point", "miss"),
    [
        pytest.param(*PLANAR, (1, 0, 0), 0, id="target in line with a straight chain"),
        pytest.param(*PLANAR, (-1.5, 0, 0), 0, id="target straight behind"),
        pytest.param(*PLANAR, (2, 0, 0), 0, id="full stretch"),
        pytest.param(*PLANAR, (0, 0, 0), 0, id="target on the base"),
        pytest.param(*PLANAR, (5, 0, 0), 3, id="out of reach"),
        pytest.param(*PLANAR, (1, 1, 0.5), 0.5, id="target off the plane"),
        pytest.param([(0, 0, 0)] * 3, PLANAR[1], (0, 1, 0), 1, id="all bones of zero length"),
        pytest.param([(0, 0, 0), (0, 0, 0), (1, 0, 0)], PLANAR[1], (0, 1, 0), 0, id="coincident axes"),
        pytest.param([(0, 0, 0), (0, 0, 1)], [(0, 0, 1)], (0, 1, 1), 1, id="tip on the axis"),
    ],
)
def test_degenerate_geometry(offsets, axes, point, miss):
    chain = chain_of(offsets, axes)
    found = solve(chain, np.eye(4), rigid(position=point), np.zeros(len(axes)), orient=False, restarts=30)
    assert within(chain, found.angles)
    assert found.miss == pytest.approx(miss, abs=0.01)
    assert found.reached == (miss == 0)


def test_half_a_turn_is_solved():
    chain = chain_of(np.zeros((4, 3)), np.eye(3), limit=4)
    assert solve(chain, np.eye(4), rigid(np.diag([1.0, -1, -1])), np.zeros(3)).reached


@pytest.mark.parametrize("point", [(0.2, 1.0, 0.35), (0.0, 1.15, 0.35), (0.35, 1.1, 0.3), (0.2, 1.35, 0.4)])
def test_the_elbow_hangs_low_and_outside_the_trunk_on_either_side(anatomy, point):
    skeleton, elbows = anatomy.figure.skeleton, []
    for side, mirror in (("l", (1, 1, 1)), ("r", (-1, 1, 1))):
        limb, pose = anatomy.limbs[side], anatomy.rest.copy()
        target = rigid(position=np.multiply(point, mirror))
        angles, reached, _ = limb.reach(np.eye(4), target, limb.chain.read(pose), orient=False)
        limb.chain.write(pose, angles)
        at = dict(zip(skeleton.names, skeleton.frames(pose)[:, :3, 3] * mirror, strict=True))
        shoulder, elbow, wrist = (at[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist"))
        assert reached
        assert elbow[1] < (shoulder[1] + wrist[1]) / 2 - 0.03
        assert elbow[0] > 0.1
        elbows.append(elbow)
    assert np.allclose(*elbows, atol=2e-3)


def test_the_solver_leaves_its_arguments_alone(anatomy):
    chain = anatomy.limbs["r"].chain
    kept, start = replace(chain, hinges=chain.hinges.copy()), chain.read(anatomy.rest)
    solve(chain, np.eye(4), rigid(position=(0, 1.2, 0.4)), start)
    assert np.array_equal(start, chain.read(anatomy.rest))
    assert np.array_equal(kept.hinges, chain.hinges)


def test_a_posture_that_wrings_the_forearm_is_not_offered():
    limb = at_table()[1]._actor.anatomy.limbs["r"]
    wrung = limb.ease(np.zeros(len(limb.chain)))
    wrung[-3:] = np.radians([-85, 0, 0])
    assert np.degrees(limb.twist(wrung)) == pytest.approx(-85)
    bends = [np.radians([-85, flexion, -35]) for flexion in (-60, 60)]
    wrung[-3:] = max(bends, key=lambda bend: abs(limb.twist(np.r_[wrung[:-3], bend])))
    stiff = replace(limb, free=np.arange(len(wrung)) >= len(wrung) - 3)
    solution = stiff.reach(np.eye(4), limb.chain.tip(np.eye(4), wrung), wrung)
    assert solution.miss < 1e-3
    assert not solution.reached
