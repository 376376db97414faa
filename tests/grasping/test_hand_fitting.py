"""The least-squares step of an in-hand move."""

import numpy as np
import pytest

from vhuman.grasping.hand_fitting import _solve


@pytest.mark.parametrize("seed", range(10))
def test_a_step_is_the_least_of_its_cost_among_many_stiff_bounds(seed):
    rng = np.random.default_rng(seed)
    slopes, errors, is_bound = rng.normal(0, 300, (120, 20)), rng.normal(8, 5, 120), np.arange(120) > 3
    stiffness, pull, far = np.full(20, 100.0), rng.normal(0, 30, 20), np.full(20, np.inf)
    step = _solve(slopes, errors, is_bound, stiffness, pull, -far, far)
    left = errors + slopes @ step
    gradient = slopes.T @ np.where(is_bound, np.minimum(left, 0), left) + stiffness * step + pull
    assert np.abs(gradient).max() < 1e-6
