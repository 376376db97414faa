"""The motor program that keeps the feet where the footing has them."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...body.hanim import ROOT, SIDES
from ...body.legs import Legs
from ...body.skeleton import Skeleton, frames_along
from ...geometry.frames import unplace
from ...geometry.transforms import X, Y, rigid, rotation
from ...geometry.vectors import Vec, descend, origin, put, row, set_frame, spin, sub
from ...support.bundles import Bundle, Floats, Floats2, Floats3, Ints, Ints2, opener
from ...support.jit import kernel, leaf
from ..chain import LIMITS, Chain, pose_chain
from ..ik import LEVER
from ..ik_tracking import track
from ..program import Kernel, MotorProgram, Priority
from .footing import Footing
from .live_footing import LiveFooting

_IN_PLACE, _STEP_HEIGHT = 0.01, 0.05  # metres
_MOST_DORSIFLEXION = np.radians(25)  # beyond this the heel comes up
_TIPTOE_ROLL = np.radians(40)
_MOST_EXTENSION = 0.998  # of a leg's length; and beyond this, on tiptoe


def rocked(legs: Legs, rolls: np.ndarray, ankle_height: float) -> np.ndarray:
    """The ankle's frame, from its sole's, as the foot rocks on its ball or its heel."""
    pivots, turns = np.where(rolls[..., None] > 0, legs.ball, legs.heel), rotation(rolls[..., None] * X)
    return rigid(turns, pivots + np.einsum("...ij,...j->...i", turns, ankle_height * Y - pivots))


def tiptoe_rise(legs: Legs, ankle_height: float) -> float:
    """Metres by which the hips can rise on these feet, with some roll to spare."""
    return float(rocked(legs, np.array(0.75 * _TIPTOE_ROLL), ankle_height)[1, 3] - ankle_height)


class _Leg(NamedTuple):
    hinges: Floats3
    places: Ints2  # of each hinge: its row of the states, and its column
    joints: Ints  # the one above the hip, the hip, and the toes' row of the states or -1
    bends: Floats  # each hinge's share of the knee's bend, as a first guess
    mobility: Floats2  # with the knee pointing where the foot does, and with every hinge free
    sizes: Floats  # the thigh, the shin, and the ankle's height
    pivots: Floats2  # the heel and the ball


class _Standing(NamedTuple):
    facts: Ints  # the skeleton's bones, the two legs, the root, whether it must be solved anew, and the last stride
    line: Ints  # down to the hips
    base: Floats2
    soles: Floats3
    rolls: Floats
    strides: Ints  # as its footing counts them
    solved_for: Floats2  # the root's row and the shift


_open_leg, _open = opener(_Leg), opener(_Standing)
_ROOT, _STALE, _STRIDE = 3, 4, 5


class Stance(MotorProgram):
    """Solves the legs, whatever the pelvis does."""

    kernel, reads_pose, is_passive, is_at_rest = Kernel.STANCE, False, True, True

    def __init__(self, skeleton: Skeleton, legs: Legs, footing: LiveFooting) -> None:
        self.skeleton, self.footing, index = skeleton, footing, skeleton.index
        joints = [[index[f"{side}_{part}"] for part in ("hip", "knee", "ankle")] for side in SIDES]
        toes = [index.get(f"{side}_metatarsal") for side in SIDES]
        super().__init__(np.unique([*np.ravel(joints), *(toe for toe in toes if toe is not None)]), Priority.STANCE)
        self._legs = [Bundle(self._leg(legs, own, toe)) for own, toe in zip(joints, toes, strict=True)]
        facts = np.array([skeleton.bones.address, *(leg.address for leg in self._legs), index[ROOT], 1, 0])
        line = skeleton.lineages(hip for hip, _, _ in joints)
        feet = footing.base, footing.live_soles, footing.live_rolls, footing.strides
        self._bundle = Bundle(_Standing(facts, line, *feet, np.zeros((2, 3))))
        self.address = self._bundle.address

    def _leg(self, legs: Legs, joints: list[int], toes: int | None) -> _Leg:
        skeleton, (hip, knee, ankle) = self.skeleton, joints
        chain, places = Chain.between(skeleton, hip, ankle), skeleton.positions[joints]
        return _Leg(
            chain.hinges,
            np.column_stack([np.searchsorted(self.scope, chain.joints), chain.columns]),
            np.array([skeleton.parents[hip], hip, -1 if toes is None else np.searchsorted(self.scope, toes)], np.int64),
            np.where(chain.joints == knee, 1.0, np.where(chain.columns == 0, 0.5, 0.0)),
            np.array([(chain.joints != ankle) | (chain.columns != 2), np.ones(len(chain))], float),
            np.r_[np.linalg.norm(np.diff(places, axis=0), axis=1), places[2, 1]],
            np.array([legs.heel, legs.ball], float),
        )

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> None:
        """Its record is always up to date."""

    def standing(self, pose: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        """That pose, with the legs solved for a footing, or for its own."""
        result, states, footing = np.array(pose, float, order="C"), pose[self.scope], footing or self.footing
        soles, rolls = (np.array(array, float, order="C") for array in (footing.soles, footing.rolls))
        solve_legs(self.address, result, footing.base, soles, rolls, states, np.bool_(False))
        result[self.scope] = states
        return result


@leaf
def _roll(address: int, hip: Vec, least: float) -> tuple[float, float]:
    """The foot's roll, raised until the ankle can bend and the leg stretch that far; and about the knee's bend."""
    leg, roll, lean = _open_leg(address), least, 0.0
    thigh, shin, height = leg.sizes[0], leg.sizes[1], leg.sizes[2]
    for _ in range(12):
        _, y, z = row(leg.pivots, int(roll > 0))
        cos, sin = math.cos(roll), math.sin(roll)
        up, ahead = hip[1] - y - (height - y) * cos - z * sin, hip[2] - z - (height - y) * sin + z * cos
        span = math.sqrt(up * up + ahead * ahead)
        lean = math.acos(min(max((shin**2 + span**2 - thigh**2) / (2 * shin * span + 1e-12), -1.0), 1.0))
        bent = 0.8 * (math.atan2(ahead, up) + lean - roll - _MOST_DORSIFLEXION)
        stretched = min((span - _MOST_EXTENSION * (thigh + shin)) / leg.pivots[1, 2], _TIPTOE_ROLL - roll)
        before, roll = roll, max(least, roll + (max(bent, stretched) if least >= 0.0 else bent))
        if abs(roll - before) < 1e-5:
            break
    return roll, max(2 * lean, 0.3)


@kernel
def solve_legs(
    address: int,
    pose: np.ndarray,
    base: np.ndarray,
    soles: np.ndarray,
    rolls: np.ndarray,
    states: np.ndarray,
    close: np.bool_,
) -> None:
    """The `states` may be `close` to the answer already."""
    facts, line, _, _, _, _, _ = _open(address)
    frames, ankle = frames_along(facts[0], pose, base, line), np.empty((1, 4, 4))
    for side in range(2):
        hinges, places, joints, bends, mobility, sizes, pivots = _open_leg(facts[1 + side])
        roll, bend = _roll(facts[1 + side], unplace(soles, side, origin(frames, joints[1])), rolls[side])
        set_frame(ankle, 0, soles[side])  # and then as `rocked` has it
        pivot = row(pivots, 1 if roll > 0 else 0)
        descend(ankle, 0, 0, pivot)
        spin(ankle, 0, (1.0, 0.0, 0.0), roll)
        descend(ankle, 0, 0, sub((0.0, sizes[2], 0.0), pivot))
        angles = np.empty(len(places))
        for k in range(len(angles)):
            guess = states[places[k, 0], places[k, 1]] if close and mobility[0, k] else bend * bends[k]
            angles[k] = min(max(guess, hinges[k, LIMITS, 0]), hinges[k, LIMITS, 1])
        for attempt in range(2):
            miss, twist = track(hinges, frames[joints[0]], ankle[0], angles, mobility[attempt], LEVER, 1e-5, 1e-4)
            if miss <= 1e-5 and twist <= 1e-4:
                break
        for k in range(len(angles)):
            states[places[k, 0], places[k, 1]] = angles[k]
        if joints[2] >= 0:
            put(states, joints[2], (max(roll, 0.0), 0.0, 0.0))


@kernel
def _lifted(address: int, scope: np.ndarray, pose: np.ndarray, mine: np.ndarray) -> np.ndarray:
    """The soles, with that of a foot which comes back from some other posture raised, so that it does not scuff."""
    facts, line, base, soles, _, _, _ = _open(address)
    frames, raised, aside = frames_along(facts[0], pose, base, line), soles.copy(), np.zeros(2)
    for side in range(2):
        hinges, places, joints, _, _, _, _ = _open_leg(facts[1 + side])
        angles, links, is_mine = np.empty(len(places)), np.empty((len(places) + 2, 4, 4)), True
        for k in range(len(angles)):
            angles[k], is_mine = pose[scope[places[k, 0]], places[k, 1]], is_mine and mine[scope[places[k, 0]]]
        pose_chain(hinges, links, frames[joints[0]], angles)
        x, _, z = sub(origin(links, len(links) - 1), origin(soles, side))
        aside[side] = math.hypot(x, z) if is_mine else 0.0
    for side in range(2):
        if aside[1 - side] < _IN_PLACE:
            raised[side, 1, 3] += min(aside[side], _STEP_HEIGHT)
    return raised


@kernel
def stand(
    address: int, scope: np.ndarray, pose: np.ndarray, mine: np.ndarray, is_blending: bool, states: np.ndarray
) -> None:
    facts, _, base, soles, rolls, strides, solved_for = _open(address)
    facts[_STALE], facts[_STRIDE] = facts[_STALE] or facts[_STRIDE] != strides[0], strides[0]
    root, shift, has_bones = row(pose, facts[_ROOT]), row(pose, len(pose) - 1), False
    for joint in scope:
        has_bones |= mine[joint]
    if is_blending and has_bones:
        solve_legs(address, pose, base, _lifted(address, scope, pose, mine), rolls, states, np.bool_(False))
        facts[_STALE] = 1
    elif has_bones and (facts[_STALE] or root != row(solved_for, 0) or shift != row(solved_for, 1)):
        close, facts[_STALE] = facts[_STALE] == 0, 0
        put(solved_for, 0, root)
        put(solved_for, 1, shift)
        solve_legs(address, pose, base, soles, rolls, states, close)
