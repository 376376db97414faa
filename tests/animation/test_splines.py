"""The monotone cubic, beside scipy's."""

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from vhuman.animation.splines import MonotoneCubic


@pytest.mark.parametrize("shape", [(9,), (9, 4)])
def test_between_inner_keys_it_is_scipys_and_beyond_its_ends_it_stays(shape):
    rng = np.random.default_rng(0)
    times, keys = np.cumsum(rng.uniform(0.1, 1, 9)), rng.normal(size=shape)
    keys[4] = keys[3]
    curve, inner = MonotoneCubic(times, keys), np.linspace(times[1], times[-2], 200)
    assert np.allclose(curve(inner), PchipInterpolator(times, keys)(inner))
    assert np.allclose(curve(float(inner[7])), curve(inner)[7])
    assert np.allclose(curve(np.array([-5, times[0] + 1e-6, times[-1] - 1e-6, 99])), keys[[0, 0, -1, -1]], atol=1e-9)
