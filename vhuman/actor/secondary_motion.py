"""What a body does besides its task: it stays alive, shifts its weight, leans against a load and looks into a turn.

This is laid over the arbiter's pose when that is read, so a character that nobody looks at costs nothing. The feet,
and each hand that is at work, stay exactly where they are. It shrinks wherever it would bring the skin near anything.
"""

from __future__ import annotations

import math
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..animation.idle_motion import IdleMotion
from ..animation.motion_model import HIP_HEIGHT
from ..animation.playback import Playback
from ..animation.postural_channels import COUNT, Channel, channel_basis, make_room
from ..animation.postural_solver import PosturalSolver
from ..body.colliders import Part
from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT, Skeleton
from ..collision.leeway import leeway
from ..world.supports import FLOOR
from .actor import Actor
from .steps import TICK

_STILL, _STANDS, _FREE, _LOOKS, _PINNED, _LEAN, _TURN = 0, 1, 2, 3, slice(4, 6), slice(6, 8), 8  # of its gains
_RISING = np.array([0.8, 0.5, 0.6, 0.8, 0.25, 0.25, 1.6, 1.6, 0.8])  # seconds in which each goes from 0 to 1,
_FALLING = np.array([0.45, 0.3, 0.35, 0.3, 0.5, 0.5, 1.6, 1.6, 0.8])  # and back
_RECOVERY = 0.6  # seconds in which it gets its full size back, after something was near
_AT_THE_FACE = 0.42  # hip heights from a load's wrist to the head, within which the head must stay where it is
_TRANSFER = (0.95, 1.1)  # seconds for the weight to go over one leg as a hand takes hold or lets go, and to come back
_ONTO_A_LEG, _COUNTER_SWING = 0.035, 0.24  # hip heights, and radians
_DEEP = 0.25  # hip heights of crouch, from which the free arm goes out for balance, past the thigh
_BODY_MASS = 75.0  # kilograms, of the built-in human
_AGAINST_A_LOAD, _MOST_LEAN = 2.5, 0.22  # radians for a load of the body's mass at a hip height from it; and at most
_INTO_A_TURN = (0.5, 0.45, 0.6)  # seconds by which the head leads, its share of the turn, and radians at most
_ARRIVING = 0.4  # seconds from the end of a walk, before which the hips are the gait's alone
_BLINK = 0.62  # radians
_ON_ITS_MARK = 0.0002  # metres
_LEVERS = np.array([0.3, 0.3, 0.3, 1])  # metres at which a turn of the wrist counts: a tool is that long
_MAKING_UP = 1.5  # radians a second; a straight arm would whip its elbow round to keep the hand on its mark
_FADE = 0.8  # seconds
_LEAST_SIZE = 0.01
_AROUND = 0.25  # metres from its joints, within which things are looked at
_AHEAD = 1 / 12  # seconds

_bases = WeakKeyDictionary[Skeleton, np.ndarray]()


class SecondaryMotion:
    def __init__(self, actor: Actor, idle: IdleMotion | None, own_idle: Playback | None = None) -> None:
        """`own_idle` is a loop that takes the place of the signs of life, but for the blinks."""
        self._actor, self._idle, skeleton = actor, idle, actor.skeleton
        self._gains, self._size, self._turning = np.zeros(len(_RISING)), 1.0, 1.0
        self._gains[_LEAN] = self._gains[_TURN] = 0.5
        self._own_idle, self._gains[: _LOOKS + 1] = own_idle, own_idle is not None
        self._keys = [(actor.simulation.time, actor.pose)] * 2  # the last two times and poses that were worked out
        self._read: tuple[float, np.ndarray | None, np.ndarray] = (0.0, None, actor.pose)  # when, over what, and as
        if skeleton not in _bases:
            _bases[skeleton] = channel_basis(skeleton).reshape(COUNT, -1)
        self._lids = [skeleton.index[name] for side in SIDES if (name := f"{side}_eyelid") in skeleton.index]
        self._arms = [limb.chain.joints[~limb.trunk] for limb in (actor.anatomy.limbs[side] for side in SIDES)]
        self._detail = 1.0  # goes to 0 for a character whose detail the host has lowered
        self._swing = 1.0  # the size of what the free arms do, which may lag behind that of the rest
        self._give = 1.0  # the share of the trunk's movement that the arms at work can make up for
        self._added = np.zeros_like(actor.pose)  # to each angle, when it was last worked out
        self._wrists = [actor.anatomy.hands[side].joints[0] for side in SIDES]

    @cached_property
    def _solver(self) -> PosturalSolver:
        actor = self._actor
        return PosturalSolver(actor.stance, actor.hanging, actor.anatomy.limbs, actor.anatomy.trunk_line)

    def pose(self) -> np.ndarray:
        """Replaced, never changed. While the body sleeps, it is worked out a little ahead, and blended to."""
        actor, now, (then, under, shown) = self._actor, self._actor.simulation.time, self._read
        if now == then and actor.pose is under:
            return shown
        if not (actor.is_detailed or self._detail):
            self._keys, actor.blink = [(now, actor.pose)] * 2, 0.0
            return actor.pose
        if actor.pose is not under or now > self._keys[1][0] + _AHEAD:
            self._keys = [(now, self._worked_out(now))] * 2
        elif now > self._keys[1][0]:
            self._keys = [self._keys[1], (ahead := self._keys[1][0] + _AHEAD, self._worked_out(ahead))]
        (start, first), (end, last) = self._keys
        shown = first if first is last else first + (now - start) / (end - start) * (last - first)
        actor.blink = 0.0 if self._idle is None else self._idle.blink(now)
        if actor.blink and self._lids:
            shown = shown.copy()
            shown[self._lids, 1] += actor.blink * (_BLINK - shown[self._lids, 1])
        self._read = now, actor.pose, shown
        return shown

    def _worked_out(self, time: float) -> np.ndarray:
        actor, dt = self._actor, max(time - self._keys[1][0], 0.0)
        self._gains += np.minimum(np.maximum(self._wanted() - self._gains, -dt / _FALLING), dt / _RISING)
        gains = (self._gains**2 * (3 - 2 * self._gains)).tolist()
        gains[_PINNED] = [
            1.0 if actor.arms[side].grip else gain for side, gain in zip(SIDES, gains[_PINNED], strict=True)
        ]
        self._detail = min(max(self._detail + (dt if actor.is_detailed else -dt) / _FADE, 0.0), 1.0)
        detail = self._detail**2 * (3 - 2 * self._detail)
        channels = detail * self._channels(gains, time)
        turn, channels[Channel.HEAD_TURN] = channels[Channel.HEAD_TURN], 0.0
        offsets = (channels @ _bases[actor.skeleton]).reshape(-1, 3)
        if self._own_idle is not None:
            offsets += detail * self._of_own_idle(self._own_idle, gains, time)
        pose = self._within_reach(offsets, gains[_PINNED], dt) if offsets.any() else actor.pose
        pose = self._swinging_on(pose, offsets, gains[_PINNED], dt)
        self._added = np.abs(pose - actor.pose)
        self._turning = max(self._size, self._turning - dt / _RECOVERY)  # a head that turns takes no more room
        return pose + self._turning * turn * _bases[actor.skeleton][Channel.HEAD_TURN].reshape(-1, 3) if turn else pose

    def _wanted(self) -> np.ndarray:
        """The gains that suit what the body is doing. Those of a lean and of a turn are a half for none."""
        actor, rows_of, wanted = self._actor, self._actor.arbiter.rows_of, np.zeros(len(_RISING))
        frames, size, head = actor.frames[:, :3, 3], actor.footing.hip_height, actor.gaze.scope[:1]
        is_own = actor.clip is None and not actor.holds and not actor.body.improvises
        holding = [wrist for side, wrist in zip(SIDES, self._wrists, strict=True) if actor.arms[side].grip]
        is_drinking = any(np.linalg.norm(frames[wrist] - frames[head]) < _AT_THE_FACE * size for wrist in holding)
        wanted[_FREE] = is_own and not (is_drinking and len(head))
        wanted[_STANDS] = is_own and actor.seat is None and rows_of(actor.stance)[actor.stance.scope].all()
        wanted[_STANDS] *= actor.walking is None or actor.walking.seconds_left < _ARRIVING
        wanted[_STILL] = wanted[_FREE] and not actor.is_moving
        wanted[_LOOKS] = wanted[_STILL] and actor.gaze.target is None and rows_of(actor.gaze)[head].all()
        wanted[_PINNED] = [
            actor.seat is not None or not rows_of(actor.hanging[side])[actor.hanging[side].scope].all()
            for side in SIDES
        ]
        wanted[_LEAN] = wanted[_TURN] = 0.5
        if holding and not actor.footing.pelvis_offset.any():
            loads, hips = dict.fromkeys(actor.body.held.values()), frames[actor.skeleton.index[ROOT]]
            moment = sum(thing.laden_mass * (thing.centre - hips) for thing in loads) @ actor.base[:3, [2, 0]]
            lean = -_AGAINST_A_LOAD * moment / (_BODY_MASS * (size / HIP_HEIGHT) ** 3 * size)
            wanted[_LEAN] += 0.5 * np.clip(lean / _MOST_LEAN, -1, 1)
        if (walking := actor.walking) is not None and actor.gaze.target is None:
            here, ahead = walking.gait.places[walking.samples_in(np.array([0, _INTO_A_TURN[0]])), 2]
            wanted[_TURN] += 0.5 * np.clip(_INTO_A_TURN[1] * (ahead - here) / _INTO_A_TURN[2], -1, 1)
        return wanted

    def _channels(self, gains: list[float], now: float) -> np.ndarray:
        actor, own = self._actor, [0.0] * COUNT
        back, aside = (_MOST_LEAN * (2 * gain - 1) for gain in gains[_LEAN])
        own[Channel.BEND], own[Channel.BEND_ASIDE] = back + actor.manner.slouch, aside
        own[Channel.HEAD_TURN] = _INTO_A_TURN[2] * (2 * gains[_TURN] - 1)
        crouch = min(max(-actor.footing.pelvis_offset[1] / (_DEEP * actor.footing.hip_height), 0), 1)
        for time, side in actor.contacts:
            rising = min(max((now - time) / _TRANSFER[0] + 0.5, 0), 1)
            falling = min(max((now - time - _TRANSFER[0] / 2) / _TRANSFER[1], 0), 1)
            share, free = (math.cos(math.pi * falling) - math.cos(math.pi * rising)) / 2, 1 - SIDES.index(side)
            for channel in (Channel.HIPS_ASIDE, Channel.SWAY_ASIDE):
                own[channel] += (free - 0.5) * share * _ONTO_A_LEG
            own[Channel.ARM_SWING + free] -= share * _COUNTER_SWING * (1 - 0.6 * crouch)
            own[Channel.ARM_SPREAD + free] += share * _COUNTER_SWING * (0.4 + 0.9 * crouch)
        channels, (left, right) = gains[_FREE] * np.array(own), gains[_PINNED]
        if self._idle is not None and self._own_idle is None:
            shares = 1.0, gains[_STILL] * (1 - 0.25 * (left + right)), gains[_LOOKS]
            channels += np.dot(shares, self._idle.at(now, actor.manner.restlessness))
        channels[: Channel.TWIST + 1] *= gains[_STANDS]
        make_room(channels)
        channels[Channel.ARM_SWING :] *= (1 - left, 1 - right) * 3
        return np.asarray(channels)

    def _of_own_idle(self, loop: Playback, gains: list[float], now: float) -> np.ndarray:
        """What it adds to the relaxed pose. The legs are solved for it, so the feet stay where they are."""
        actor, shares = self._actor, np.zeros(len(self._actor.pose))
        parts, pelvis = actor.anatomy.parts, [actor.skeleton.index[ROOT], SHIFT]
        shares[:SHIFT] = np.select([parts == Part.TRUNK, parts == Part.HEAD], [1.0, gains[_LOOKS]])
        for side, pinned in zip(SIDES, gains[_PINNED], strict=True):
            limb = actor.anatomy.limbs[side]
            shares[np.r_[limb.chain.joints[~limb.trunk], actor.anatomy.hands[side].rows]] = 1 - pinned
        shares[pelvis] = gains[_STANDS] * (not actor.footing.pelvis_offset.any())
        offsets = np.zeros_like(actor.pose)
        offsets[loop.scope] = (loop.at(loop.time + now) - actor.anatomy.rest)[loop.scope]
        return np.asarray(gains[_STILL] * shares[:, None] * offsets)

    def _within_reach(self, offsets: np.ndarray, pinned: list[float], dt: float) -> np.ndarray:
        """As much of them as leaves the skin clear; and of the trunk's, as leaves the hands on their marks too."""
        actor, skeleton, wrists = self._actor, self._actor.skeleton, self._actor.frames[self._wrists]
        share, arms = None, np.concatenate(self._arms)
        self._size, self._give = (min(own + dt / _RECOVERY, 1.0) for own in (self._size, self._give))
        while self._size > _LEAST_SIZE:
            shrunk = self._size * self._give * offsets
            shrunk[arms] = self._size * offsets[arms]
            pose = self._solver.solve(actor.pose, shrunk, wrists, pinned)
            frames = skeleton.frames(pose, actor.base)
            share = self._leeway(frames) if share is None else 1.0
            marks = zip(self._wrists, wrists, pinned, strict=True)
            misses = (abs((frames[k] - mark) * _LEVERS).max() for k, mark, weight in marks if weight == 1)
            growth = np.abs(pose - actor.pose) - self._added - _MAKING_UP * max(dt, TICK)
            is_hasty = any(weight and growth[rows].max() > 0 for rows, weight in zip(self._arms, pinned, strict=True))
            if share < 1:
                self._size *= share
            elif not self._give or (max(misses, default=0) < _ON_ITS_MARK and not is_hasty):
                return pose
            else:
                self._give *= 0.85 * (self._give > _LEAST_SIZE)
        return actor.pose

    def _swinging_on(self, pose: np.ndarray, offsets: np.ndarray, pinned: list[float], dt: float) -> np.ndarray:
        """When all else has to shrink at once, a free arm that is itself clear comes back in its own time."""
        actor, self._swing = self._actor, max(self._size, self._swing - dt / _RECOVERY)
        if self._swing == self._size or all(pinned):
            return pose
        own, swung = (
            np.concatenate([rows for rows, pin in zip(self._arms, pinned, strict=True) if pin < 1]),
            pose.copy(),
        )
        swung[own] += (self._swing - self._size) * offsets[own]
        swung = actor.skeleton.constrained(swung)
        before, after = (self._leeway(actor.skeleton.frames(each, actor.base)) for each in (pose, swung))
        if after < before:
            self._swing = self._size
        return pose if after < before else swung

    def _leeway(self, frames: np.ndarray) -> float:
        actor, joints = self._actor, frames[:, :3, 3]
        others = [other.body for other in actor.simulation.crowd.near(joints, _AROUND, but=actor)]
        is_upright = actor.is_still and not actor.footing.pelvis_offset.any()
        things = actor.simulation.world.near(joints, _AROUND, but=FLOOR if is_upright else None)
        return leeway(actor.body, frames, things, others, not actor.is_still)
