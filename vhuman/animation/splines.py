"""The spline of everyday movements. Importing scipy's takes half a second, which is a fifth of a whole command."""

from __future__ import annotations

import numpy as np


class MonotoneCubic:
    """Through keys, (K,) or (K, N), with no overshoot between them. It is at rest at both ends, and stays there.

    The slopes are the weighted harmonic means of Fritsch and Butland (1984).
    """

    def __init__(self, times: np.ndarray, keys: np.ndarray) -> None:
        self._times, self._keys, self._slopes = times, keys, np.zeros(keys.shape)
        self._spans = np.diff(times).reshape(-1, *[1] * (keys.ndim - 1))
        rates, before, after = np.diff(keys, axis=0) / self._spans, self._spans[:-1], self._spans[1:]
        both, mixed = rates[:-1] * rates[1:], (before + 2 * after) * rates[1:] + (2 * before + after) * rates[:-1]
        np.divide(3 * (before + after) * both, mixed, out=self._slopes[1:-1], where=both > 0)

    def __call__(self, time: float | np.ndarray) -> np.ndarray:
        place = np.interp(time, self._times, np.arange(len(self._times)))
        k = np.minimum(place, len(self._times) - 2).astype(int)
        t = np.reshape(place - k, (*k.shape, *self._spans.shape[1:]))
        bend = self._spans[k] * t * (1 - t) * ((1 - t) * self._slopes[k] - t * self._slopes[k + 1])
        return np.asarray(self._keys[k] + t * t * (3 - 2 * t) * (self._keys[k + 1] - self._keys[k]) + bend)
