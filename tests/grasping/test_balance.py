"""The force balance, against a linear program over finely drawn friction cones."""

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.optimize import linprog

from vhuman.geometry.transforms import unit
from vhuman.grasping.balance import EDGES, FRICTION, squeeze

DOWN = np.array([0.0, -1, 0])


def least_squeeze(points, pushes, friction):
    columns = []
    for point, push in zip(points, pushes, strict=True):
        for turn in np.linspace(0, 2 * np.pi, 48, endpoint=False):
            force = push + friction * null_space(push[None]) @ [np.cos(turn), np.sin(turn)]
            columns.append([*force, *np.cross(point, force)])
    result = linprog(np.ones(len(columns)), A_eq=np.transpose(columns), b_eq=[*-DOWN, 0, 0, 0])
    return result.fun if result.success else np.inf


def test_it_holds_what_a_linear_program_can_hold_and_nothing_else():
    """Its cones lie between the true ones and those inscribed in them, and it spreads the force, which costs more."""
    rng, held, dropped = np.random.default_rng(0), 0, 0
    for _ in range(45):
        outward = unit(rng.normal(size=(rng.integers(2, 7), 3)))
        points, pushes = 0.04 * outward, unit(-outward + 0.3 * rng.normal(size=outward.shape))
        found = squeeze(points, pushes, np.zeros(3), DOWN)
        generous, strict = (least_squeeze(points, pushes, FRICTION * k) for k in (1.003, np.cos(np.pi / EDGES)))
        assert found >= 0.99 * generous
        if strict < 20:
            assert found < 2 * strict
        held, dropped = held + (strict < 20), dropped + (generous == np.inf)
    assert min(held, dropped) >= 6


def test_a_pinch_needs_the_weight_over_the_friction():
    points = np.array([[0.02, 0, 0], [-0.02, 0, 0]])
    found = squeeze(points, -unit(points), np.zeros(3), DOWN)
    assert 0.99 / FRICTION < found < 1.4 / FRICTION


def test_a_contact_underneath_bears_the_weight_and_one_on_top_does_not():
    below = np.array([[0, -0.03, 0.0]])
    assert squeeze(below, -unit(below), np.zeros(3), DOWN) == pytest.approx(1, abs=1e-3)
    assert squeeze(-below, unit(below), np.zeros(3), DOWN) == np.inf
