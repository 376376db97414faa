"""The footing of a body in a scene. It is kept in arrays, so that a kernel can walk it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...body.skeleton import Skeleton
from ...geometry.vectors import Vec, add, descend, put, row, set_frame
from ...support.bundles import Bundle, Floats2, Floats3, Ints, opener
from ...support.jit import leaf
from .footing import Footing, Stride, place_of

_TICKS = 60  # a second
_ROOT = 2  # of `frames`, after the two soles
_ROLLS, _SHIFT, _PELVIS_OFFSET, _STANDING = range(4)  # of `vectors`


class _Feet(NamedTuple):
    frames: Floats3
    vectors: Floats2
    earlier_frames: Floats3  # before the tick
    earlier_vectors: Floats2
    base: Floats3  # one frame
    strides: Ints  # one number, which grows at each change


_open = opener(_Feet)


class LiveFooting(Footing):
    """`base`, `live_soles` and `live_rolls` are changed in place, so that the programs that hold them move along."""

    def __init__(self, skeleton: Skeleton, root_transform: np.ndarray) -> None:
        plain = Footing(skeleton, root_transform)
        vars(self).update(vars(plain))
        self._seen = 0  # the stride that `_now` has
        frames, vectors = np.zeros((2, 3, 4, 4)), np.zeros((2, 4, 3))
        vectors[0, _STANDING], self.strides = self._standing[:3, 3], np.zeros(1, np.int64)
        self._bundle = Bundle(_Feet(frames[0], vectors[0], frames[1], vectors[1], self.base[None], self.strides))
        self.address, self.live_soles, self.live_rolls = self._bundle.address, frames[0, :2], vectors[0, _ROLLS, :2]
        self.stride(*plain.now)
        remember(np.array([self.address]))

    @property
    def now(self) -> Stride:
        if self._seen != self.strides[0]:
            self._now, self._seen = _stride_of(*self._bundle.arrays[:2]), int(self.strides[0])
        return self._now

    @property
    def velocity(self) -> np.ndarray:
        """Of its place, over the last tick."""
        x, z, turn = place_of(self.root_transform) - place_of(self._bundle.arrays.earlier_frames[_ROOT])
        return np.array([x * _TICKS, z * _TICKS, ((turn + np.pi) % (2 * np.pi) - np.pi) * _TICKS])

    def rewind(self) -> None:
        """To before the tick."""
        _, _, frames, vectors, _, _ = self._bundle.arrays
        self.stride(*_stride_of(frames, vectors))
        if not np.array_equal(vectors[_PELVIS_OFFSET], self.pelvis_offset):
            self.lower(vectors[_PELVIS_OFFSET].copy())

    def lower(self, pelvis_offset: np.ndarray) -> None:
        self.pelvis_offset = self._bundle.arrays.vectors[_PELVIS_OFFSET] = pelvis_offset

    def stride(self, root_transform: np.ndarray, shift: np.ndarray, soles: np.ndarray, rolls: np.ndarray) -> None:
        super().stride(root_transform, shift, soles, rolls)
        frames, vectors = self._bundle.arrays[:2]
        frames[:_ROOT], frames[_ROOT], vectors[_ROLLS, :2], vectors[_SHIFT] = soles, root_transform, rolls, shift
        self.strides[0] = self._seen = int(self.strides[0]) + 1


def _stride_of(frames: np.ndarray, vectors: np.ndarray) -> Stride:
    frames, vectors = frames.copy(), vectors.copy()
    return Stride(frames[_ROOT], vectors[_SHIFT], frames[:_ROOT], vectors[_ROLLS, :2])


@leaf
def remember(addresses: np.ndarray) -> None:
    """Before each tick."""
    for address in addresses:
        feet = _open(address)
        for k in range(3):
            set_frame(feet.earlier_frames, k, feet.frames[k])
            put(feet.earlier_vectors, k, row(feet.vectors, k))


@leaf
def stride(address: int, frames: np.ndarray, sway: Vec, rolls: Vec) -> None:
    """As `Footing.stride`. `frames` are the two soles and the root, and `sway` is added to the pelvis offset."""
    feet = _open(address)
    for k in range(3):
        set_frame(feet.frames, k, frames[k])
    put(feet.vectors, _ROLLS, rolls)
    put(feet.vectors, _SHIFT, add(sway, row(feet.vectors, _PELVIS_OFFSET)))
    set_frame(feet.base, 0, frames[_ROOT])
    descend(feet.base, 0, 0, add(row(feet.vectors, _SHIFT), row(feet.vectors, _STANDING)))
    feet.strides[0] += 1
