"""Each constraint's Jacobian against finite differences, and the optimiser on the whole body."""

import numpy as np
import pytest

import vhuman as vh
from vhuman.animation.chain import Chain
from vhuman.animation.constraints import (
    EXACTLY,
    ClearanceConstraint,
    FrameConstraint,
    Linkage,
    PostureConstraint,
    RelativeFrameConstraint,
)
from vhuman.animation.trajectory_optimiser import CONTROL_POINTS, SAMPLES, Curve, bezier, optimise
from vhuman.geometry.primitives import primitive
from vhuman.geometry.solids import pack
from vhuman.geometry.surface import Material
from vhuman.geometry.transforms import rigid, rotation

ROOT = 3  # columns: x, z and the heading


@pytest.fixture(scope="module")
def anatomy():
    return vh.Scene().add_character("Body")._actor.anatomy


def ball(radius, position):
    return pack([(primitive("sphere", np.full(3, radius), Material()), rigid(position=position))])


def whole_body(anatomy):
    """Both arms on one trunk and one root, and the number of their columns."""
    right, left = anatomy.limbs["r"], anatomy.limbs["l"]
    first, own = ROOT + len(right.chain), np.r_[np.zeros(ROOT, bool), ~left.trunk]
    columns = np.where(own, first + np.cumsum(own) - 1, np.arange(len(own)))
    return (
        Linkage(right.chain.with_root(), np.eye(4)),
        Linkage(left.chain.with_root(), np.eye(4), columns),
        first + own.sum(),
    )


def constraints(anatomy, rng):
    right, left, size = whole_body(anatomy)
    limb, frames = (
        anatomy.limbs["r"],
        rigid(rotation(rng.normal(size=(len(SAMPLES), 3))), rng.normal(size=(len(SAMPLES), 3))),
    )
    arm, held = (
        Linkage(limb.chain, np.eye(4), ROOT + np.arange(len(limb.chain))),
        (ball(0.12, (0, 0.1, 0)), frames[0] * 1),
    )
    held[1][:3, 3] = 0
    ends, load = np.array([limb.easiest] * 2), lambda _: np.array([[0, -0.1, 0, 0.05]])
    clearance = ClearanceConstraint.between(arm, limb, ends, load, ball(0.2, (-0.2, 1.1, 0.3)), held=held)
    clearance.margins[:] = 0.05
    return size, {
        "frame": FrameConstraint(right, frames, np.array([3.0, 2.0])),
        "relative frame": RelativeFrameConstraint(right, left, frames[0], np.array([3.0, 2.0])),
        "posture": PostureConstraint(rng.normal(size=(len(SAMPLES), size)), rng.uniform(size=size)),
        "clearance": clearance.timed(SAMPLES, 2.0),
    }


@pytest.mark.parametrize("name", ["frame", "relative frame", "posture", "clearance"])
def test_a_jacobian_is_the_rate_of_its_errors(anatomy, name):
    rng = np.random.default_rng(2)
    size, made = constraints(anatomy, rng)
    at, step = rng.normal(0, 0.3, (len(SAMPLES), size)), 1e-7
    _, errors, jacobian = made[name].linearise(at)
    assert len(errors) >= len(SAMPLES) and np.abs(jacobian).max() > 0.1
    for column, nudge in enumerate(step * np.eye(size)):
        rates = (made[name].linearise(at + nudge).errors - made[name].linearise(at - nudge).errors) / (2 * step)
        assert jacobian[:, column] == pytest.approx(rates, abs=2e-3)


def test_one_optimisation_moves_the_root_over_a_planted_foot_while_a_hand_reaches(anatomy):
    skeleton, limb = anatomy.figure.skeleton, anatomy.limbs["r"]
    leg = Chain.between(skeleton, skeleton.index["l_hip"], skeleton.index["l_ankle"])
    count = ROOT + len(limb.chain)
    hand = Linkage(limb.chain.with_root(), np.eye(4))
    foot = Linkage(leg.with_root(), rigid(position=skeleton.positions[0]), np.r_[:ROOT, count : count + len(leg)])
    limits = np.vstack([hand.chain.limits, leg.limits])
    stiffness = np.r_[np.ones(ROOT), Curve.of(limb.without_hips()).stiffness, np.ones(len(leg))]
    start = np.r_[np.zeros(ROOT), limb.easiest, 0.4 * (leg.columns == 0)]
    still = np.tile(start, (len(SAMPLES), 1))
    forward = rigid(position=np.outer(0.35 * np.sin(np.pi * SAMPLES) ** 2, (0, 0, 1)))
    targets = forward @ hand.frames(still)[:, -1], foot.frames(still)[:, -1].copy()
    wanted = [FrameConstraint(own, at, EXACTLY * [1, 0]) for own, at in zip((hand, foot), targets, strict=True)]
    found = bezier(SAMPLES) @ optimise(Curve(limits, stiffness), np.tile(start, (CONTROL_POINTS, 1)), wanted, 60)
    for own, at in zip((hand, foot), targets, strict=True):
        assert own.frames(found)[:, -1, :3, 3] == pytest.approx(at[:, :3, 3], abs=0.004)
    assert found[:, 1].max() > 0.05 and (found >= limits[:, 0] - 1e-9).all() and (found <= limits[:, 1] + 1e-9).all()
