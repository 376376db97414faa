"""Arrays that go to a temporary file when they are large, so that a long clip needs little memory."""

from __future__ import annotations

import math
from collections.abc import Iterator
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import DTypeLike

_MOST_IN_MEMORY = 1 << 20  # bytes
_STRETCH = 1024


def roomy(shape: tuple[int, ...], dtype: DTypeLike = float) -> np.ndarray:
    """With undefined contents."""
    if (size := math.prod(shape) * np.dtype(dtype).itemsize) <= _MOST_IN_MEMORY:
        return np.empty(shape, dtype)
    with TemporaryFile() as file:
        for start in range(0, size, _MOST_IN_MEMORY):  # a full disk is an error now, and would be a crash later
            file.write(bytes(min(_MOST_IN_MEMORY, size - start)))
        return np.asarray(np.memmap(file, dtype, "r+", shape=shape))


def spilled(array: np.ndarray) -> np.ndarray:
    if array.nbytes <= _MOST_IN_MEMORY:
        return array
    copy = roomy(array.shape, array.dtype)
    copy[:] = array
    return copy


def stretches(count: int) -> Iterator[slice]:
    """Of rows, few enough to work on in memory."""
    return (slice(start, min(start + _STRETCH, count)) for start in range(0, count, _STRETCH))
