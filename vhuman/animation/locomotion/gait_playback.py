"""The kernel that plays a gait: at each tick it places the footing, swings the arms and gives the trunk's states."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.vectors import put, row
from ...support.bundles import Bundle, Floats, Floats2, Floats3, Ints, opener
from ...support.jit import leaf
from ..idle import HangingArm, swing_arm
from .gait import RATE
from .live_footing import LiveFooting, stride

TIME, OVER = range(2)  # of a walk's clock
_TRACKS, _FOOTING, _ARMS = range(3)


class GaitTracks(NamedTuple):
    """A row for each sample. At the last, the body stands."""

    frames: Floats3  # (3 T, 4, 4) the two soles and the root
    shifts: Floats2
    rolls: Floats2
    swings: Floats3
    freedom: Floats2
    trunks: Floats3


class _Playing(NamedTuple):
    facts: Ints
    clock: Floats


_open, _open_tracks = opener(_Playing), opener(GaitTracks)


class GaitPlayback:
    """Its `address` stays the same when its tracks are replaced."""

    def __init__(self, clock: np.ndarray, footing: LiveFooting, arms: Sequence[HangingArm]) -> None:
        self._bundle = Bundle(_Playing(np.array([0, footing.address, *(arm.address for arm in arms)]), clock))
        self.address = self._bundle.address

    def play(self, tracks: GaitTracks) -> None:
        self._tracks = Bundle(tracks)
        self._bundle.arrays.facts[_TRACKS] = self._tracks.address


@leaf
def _sample(address: int) -> int:
    facts, clock = _open(address)
    return min(max(int(np.rint(clock[TIME] * RATE)), 0), len(_open_tracks(facts[_TRACKS]).shifts) - 1)


@leaf
def play_gait(address: int, dt: float, states: np.ndarray) -> bool:
    """Is the walk over?"""
    facts, clock = _open(address)
    frames, shifts, rolls, swings, freedom, trunks = _open_tracks(facts[_TRACKS])
    if not clock[OVER]:
        clock[TIME] += dt
        now = _sample(address)
        clock[OVER] = now == len(shifts) - 1
        if clock[OVER] or clock[TIME] > 0.0:
            stride(
                facts[_FOOTING], frames[3 * now : 3 * now + 3], row(shifts, now), (rolls[now, 0], rolls[now, 1], 0.0)
            )
        for side in range(len(facts) - _ARMS):
            share = 0.0 if clock[OVER] else freedom[min(now, len(freedom) - 1), side]
            swing_arm(facts[_ARMS + side], swings[now, side], share)
        for joint in range(len(states)):
            put(states, joint, row(trunks[now], joint))
    return bool(clock[OVER])


@leaf
def sway_of(address: int, joint: int, column: int) -> float:
    """The angle that a walk now gives one joint of its scope."""
    facts, clock = _open(address)
    return 0.0 if clock[OVER] else float(_open_tracks(facts[_TRACKS]).trunks[_sample(address), joint, column])
