"""The arbiter's arrays, and the kernels that award the bones, run the compiled programs, and blend."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..body.skeleton import SHIFT, Skeleton
from ..support.bundles import Bundle, Flags, Floats, Floats2, Floats3, Ints, opener
from ..support.jit import kernel, leaf
from .clock import PROGRESS, advance
from .gaze import look
from .idle import hang
from .ik_program import follow_route
from .interpolation import interpolate
from .locomotion.gait_playback import play_gait
from .locomotion.stance import stand
from .program import Kernel, MotorProgram

LAST = -1
_SHORTEST_BLEND = 0.15  # seconds
_BLEND_PER_RADIAN = 0.5
_SERIAL, _KERNEL, _DATA, _LIMITED, _OVER = range(5)  # of a layer's `facts`
_ORDER, _MOVED, _ENDED = range(3)  # of a pose buffer's


class _Layer(NamedTuple):
    scope: Ints
    wants: Flags  # which bones of its scope
    mine: Flags  # the rows of the pose that it has won
    states: Floats2
    clock: Floats
    facts: Ints


class _Order(NamedTuple):
    layers: Ints


class _PoseBuffer(NamedTuple):
    pose: Floats2  # as far as it has been resolved
    before: Floats2
    limits: Floats3  # (2, rows, 3)
    speed: Floats2
    gap: Floats2
    gap_speed: Floats2
    blend_left: Floats
    owners: Ints  # the serial numbers of the layers, or 0, in the last step
    awarded: Ints  # and in the next
    followers: Floats2
    facts: Ints


_open_layer, _open_order, _open = opener(_Layer), opener(_Order), opener(_PoseBuffer)


class Layer:
    """A program's place at an arbiter."""

    def __init__(self, program: MotorProgram, serial: int, rows: int) -> None:
        scope = np.arange(rows)[program.scope]
        self.program, self.serial, self.was_done = program, serial, program.done
        self.mine, self.states = np.zeros(rows, bool), np.zeros((len(scope), 3))
        facts = np.array([serial, program.kernel, program.address, program.limited, program.done], np.int64)
        self._bundle = Bundle(_Layer(scope, np.ones(len(scope), bool), self.mine, self.states, program.clock, facts))
        self.address = self._bundle.address

    @property
    def has_run_out(self) -> bool:
        """Has its kernel got to the end, unknown to the program?"""
        return not self.program.done and bool(self._bundle.arrays.facts[_OVER])

    def give_up(self, rows: np.ndarray) -> bool:
        """Stop wanting the rows that are marked. Does it want any others?"""
        return _give_up(self.address, rows)


class PoseBuffer:
    def __init__(self, skeleton: Skeleton, pose: np.ndarray) -> None:
        rows = len(pose)
        limits = np.full((2, rows, 3), [[[-np.inf]], [[np.inf]]])
        limits[:, :SHIFT] = np.moveaxis(skeleton.limits, -1, 0)
        followers = np.array([(f.joint, f.leader, f.column, f.share) for f in skeleton.followers], float).reshape(-1, 4)
        speed, gap, gap_speed = np.zeros((3, rows, 3))
        owners, awarded = np.zeros((2, rows), np.int64)
        self.arrays = _PoseBuffer(
            *(np.array(pose, float, order="C"), np.array(pose, float, order="C"), limits, speed, gap, gap_speed),
            *(np.zeros(rows), owners, awarded, followers, np.array([0, 1, 0], np.int64)),
        )
        self._bundle, self.seen = Bundle(self.arrays), self.arrays.pose.view()
        self.address, self.seen.flags.writeable = self._bundle.address, False
        self.set_order([])

    @property
    def has_moved(self) -> bool:
        return bool(self.arrays.facts[_MOVED])

    def set_order(self, layers: list[int]) -> None:
        self._order = Bundle(_Order(np.array(layers, np.int64)))
        self.arrays.facts[_ORDER] = self._order.address

    def resolve(self, first: int, end: int, dt: float) -> None:
        """Some layers ahead of the rest."""
        resolve_all(places := np.array([self.address]), np.array([first]), end, dt, places)

    def cut(self) -> None:
        arrays = self.arrays
        arrays.owners[:], arrays.blend_left[:], arrays.gap[:], arrays.gap_speed[:] = arrays.awarded, 0, 0, 0

    def restate(self, rows: np.ndarray, states: np.ndarray) -> None:
        self.arrays.pose[rows], self.arrays.before[rows], self.arrays.speed[rows] = states, states, 0


@leaf
def _give_up(address: int, rows: np.ndarray) -> bool:
    layer, left = _open_layer(address), False
    for k in range(len(layer.scope)):
        layer.wants[k] &= not rows[layer.scope[k]]
        left |= layer.wants[k]
    return left


@leaf
def award(address: int, ranked: np.ndarray) -> None:
    awarded = _open(address).awarded
    for row in range(len(awarded)):
        awarded[row] = 0
    for entry in ranked:
        scope, wants, mine, _, _, facts = _open_layer(entry)
        for k in range(len(scope)):
            if wants[k] and awarded[scope[k]] == 0:
                awarded[scope[k]] = facts[_SERIAL]
        for row in range(len(awarded)):
            mine[row] = awarded[row] == facts[_SERIAL]


@leaf
def _take(address: int, serial: int, limited: bool, scope: np.ndarray, states: np.ndarray, dt: float) -> None:
    """Write one owner's rows. A bone that a clip has left beyond a limit may stay or come back, but goes no farther."""
    pose, before, limits, speed, gap, gap_speed, blend_left, owners, awarded, _, _ = _open(address)
    widest = -1.0
    for k in range(len(scope)):
        row = scope[k]
        if awarded[row] != serial:
            continue
        for c in range(3):
            low, high = min(limits[0, row, c], before[row, c]), max(limits[1, row, c], before[row, c])
            pose[row, c] = min(max(states[k, c], low), high) if limited else states[k, c]
            if owners[row] != serial:
                gap[row, c], gap_speed[row, c] = before[row, c] - pose[row, c], speed[row, c]
                widest = max(widest, abs(gap[row, c]))
    for row in scope:
        if awarded[row] == serial and owners[row] != serial:
            owners[row], blend_left[row] = serial, _SHORTEST_BLEND + _BLEND_PER_RADIAN * widest
        if awarded[row] != serial or blend_left[row] == 0.0:
            continue
        left = max(blend_left[row], dt)
        t, blend_left[row] = dt / left, left - dt
        for c in range(3):
            was, rate = gap[row, c], gap_speed[row, c]
            gap[row, c] = (1 - t) ** 2 * ((1 + 2 * t) * was + t * left * rate)
            gap_speed[row, c] = (1 - t) * ((1 - 3 * t) * rate - 6 * t * was / left)
            low, high = min(limits[0, row, c], before[row, c]), max(limits[1, row, c], before[row, c])
            pose[row, c] = min(max(pose[row, c] + gap[row, c], low), high) if limited else pose[row, c] + gap[row, c]


@kernel
def _close(address: int, dt: float) -> None:
    """The bones that nobody owns stay where they are, and the followers follow."""
    pose, before, _, speed, gap, _, blend_left, owners, awarded, followers, facts = _open(address)
    loose = False
    for row in range(len(pose)):
        loose |= awarded[row] == 0 and (owners[row] != 0 or blend_left[row] > 0.0)
    if loose:
        rows, states = np.empty(len(pose), np.int64), np.empty((len(pose), 3))
        for row in range(len(pose)):
            rows[row] = row
            for c in range(3):
                states[row, c] = pose[row, c] - gap[row, c]
        _take(address, 0, True, rows, states, dt)
    for f in range(len(followers)):
        column = int(followers[f, 2])
        pose[int(followers[f, 0]), column] = followers[f, 3] * pose[int(followers[f, 1]), column]
    moved, rate = False, 1 / dt if dt else 0.0
    for row in range(len(pose)):
        moved |= blend_left[row] > 0.0
        for c in range(3):
            moved |= pose[row, c] != before[row, c]
            speed[row, c], before[row, c] = (pose[row, c] - before[row, c]) * rate, pose[row, c]
    facts[_MOVED] = moved


@kernel
def _resolve(address: int, first: int, end: int, dt: float) -> None:
    """Those layers of the order. After the last, the step is over."""
    pose_buffer = _open(address)
    pose, layers = pose_buffer.pose, _open_order(pose_buffer.facts[_ORDER]).layers
    for k in range(first, end):
        scope, _, mine, states, clock, facts = _open_layer(layers[k])
        kind, data, is_over = facts[_KERNEL], facts[_DATA], False
        if kind == Kernel.INTERPOLATION:
            is_over = advance(clock, dt)
            interpolate(data, clock[PROGRESS], states)
        elif kind == Kernel.GAIT:
            is_over = play_gait(data, dt, states)
        elif kind == Kernel.ROUTE:
            is_over = advance(clock, dt)
            follow_route(data, clock[PROGRESS], scope, pose, mine, dt, states)
        elif kind == Kernel.GAZE:
            look(data, pose, dt, states)
        elif kind == Kernel.HANGING:
            hang(data, scope, pose, mine, states)
        elif kind == Kernel.STANCE:
            is_blending = False
            for row in scope:
                is_blending |= mine[row] and (
                    pose_buffer.owners[row] != facts[_SERIAL] or pose_buffer.blend_left[row] > 0.0
                )
            stand(data, scope, pose, mine, is_blending, states)
        if is_over and not facts[_OVER]:
            facts[_OVER] = pose_buffer.facts[_ENDED] = 1
        _take(address, facts[_SERIAL], facts[_LIMITED] != 0, scope, states, dt)
    if end == len(layers):
        _close(address, dt)


@kernel
def resolve_all(addresses: np.ndarray, firsts: np.ndarray, end: int, dt: float, ended: np.ndarray) -> int:
    """Each from its first layer to that end, or else to its last.

    Lists the places of those in which a program has run out by their last, and counts them.
    """
    count = 0
    for k in range(len(addresses)):
        facts = _open(addresses[k]).facts
        _resolve(addresses[k], firsts[k], len(_open_order(facts[_ORDER]).layers) if end == LAST else end, dt)
        if end == LAST:
            ended[count], count, facts[_ENDED] = k, count + facts[_ENDED], 0
    return count
