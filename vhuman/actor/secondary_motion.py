"""What a body does besides its task: it stays alive, shifts its weight, leans against a load and looks into a turn.

This is laid over the arbiter's pose when that is read, so a character that nobody looks at costs nothing. The feet,
and each hand that is at work, stay exactly where they are. It shrinks wherever it would bring the skin near anything.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from ..animation.idle_motion import IdleMotion
from ..animation.motion_model import HIP_HEIGHT
from ..animation.postural_channels import COUNT, Channel, channel_basis
from ..animation.preview import AS_POSED, KEPT, Footwork, free_arm, preview_frames
from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT, Skeleton
from ..collision.leeway import leeway
from ..geometry.transforms import inverse
from .actor import Actor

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
_BLINK = 0.62  # radians
_ON_ITS_MARK = 0.0002  # metres
_NO_SWING = np.zeros((2, 2, 2))

_bases = WeakKeyDictionary[Skeleton, np.ndarray]()


class SecondaryMotion:
    def __init__(self, actor: Actor, idle: IdleMotion | None) -> None:
        self._actor, self._idle, self._time = actor, idle, actor.simulation.time
        self._gains, self._size = np.zeros(len(_RISING)), 1.0
        self._gains[_LEAN] = self._gains[_TURN] = 0.5
        self._under: np.ndarray | None = None
        self._shown, skeleton = actor.pose, actor.skeleton
        if skeleton not in _bases:
            _bases[skeleton] = channel_basis(skeleton)
        self._lids = [skeleton.index[name] for side in SIDES if (name := f"{side}_eyelid") in skeleton.index]
        self._wrists = [actor.anatomy.hands[side].joints[0] for side in SIDES]

    def pose(self) -> np.ndarray:
        """Replaced, never changed."""
        actor, now = self._actor, self._actor.simulation.time
        if now == self._time and actor.pose is self._under:
            return self._shown
        dt, self._time, self._under = now - self._time, now, actor.pose
        self._gains += np.clip(self._wanted() - self._gains, -dt / _FALLING, dt / _RISING)
        gains = self._gains**2 * (3 - 2 * self._gains)
        gains[_PINNED] = np.maximum(gains[_PINNED], [actor.arms[side].grip is not None for side in SIDES])
        channels, blink = self._channels(gains)
        self._shown = self._within_reach(channels, gains[_PINNED], dt) if channels.any() else actor.pose
        actor.blink = blink
        if blink and self._lids:
            self._shown = self._shown.copy()
            self._shown[self._lids, 1] += blink * (_BLINK - self._shown[self._lids, 1])
        return self._shown

    def _wanted(self) -> np.ndarray:
        """The gains that suit what the body is doing. Those of a lean and of a turn are a half for none."""
        actor, rows_of, wanted = self._actor, self._actor.arbiter.rows_of, np.zeros(len(_RISING))
        frames, size, head = actor.frames[:, :3, 3], actor.footing.hip_height, actor.gaze.scope[:1]
        is_own = actor.clip is None and not actor.holds and not actor.body.improvises
        holding = [wrist for side, wrist in zip(SIDES, self._wrists, strict=True) if actor.arms[side].grip]
        is_drinking = any(np.linalg.norm(frames[wrist] - frames[head]) < _AT_THE_FACE * size for wrist in holding)
        wanted[_FREE] = is_own and not (is_drinking and len(head))
        wanted[_STANDS] = is_own and actor.seat is None and rows_of(actor.stance)[actor.stance.scope].all()
        wanted[_STILL] = wanted[_FREE] and not actor.is_moving
        wanted[_LOOKS] = wanted[_STILL] and actor.gaze.target is None and rows_of(actor.gaze)[head].all()
        wanted[_PINNED] = [
            actor.seat is not None or not rows_of(actor.hanging[side])[actor.hanging[side].scope].all()
            for side in SIDES
        ]
        loads, moment = dict.fromkeys(actor.body.held.values()), np.zeros(3)
        for thing in loads:
            moment += thing.laden_mass * (thing.centre - frames[actor.skeleton.index[ROOT]]) @ actor.base[:3, :3]
        lean = -_AGAINST_A_LOAD * moment[[2, 0]] / (_BODY_MASS * (size / HIP_HEIGHT) ** 3 * size)
        wanted[_LEAN] = 0.5 + 0.5 * np.clip(lean / _MOST_LEAN, -1, 1) * (not actor.footing.pelvis_offset.any())
        wanted[_TURN] = 0.5
        if (walking := actor.walking) is not None and actor.gaze.target is None:
            here, ahead = walking.gait.places[walking.samples_in(np.array([0, _INTO_A_TURN[0]])), 2]
            wanted[_TURN] += 0.5 * np.clip(_INTO_A_TURN[1] * (ahead - here) / _INTO_A_TURN[2], -1, 1)
        return wanted

    def _channels(self, gains: np.ndarray) -> tuple[np.ndarray, float]:
        """And how far the eyes are shut."""
        actor, now, channels, blink = self._actor, self._time, np.zeros(COUNT), 0.0
        channels[[Channel.BEND, Channel.BEND_ASIDE]] = _MOST_LEAN * (2 * gains[_LEAN] - 1)
        channels[Channel.BEND] += actor.manner.slouch
        crouch = np.clip(-actor.footing.pelvis_offset[1] / (_DEEP * actor.footing.hip_height), 0, 1)
        for time, side in actor.contacts:
            rising = np.clip((now - time) / _TRANSFER[0] + 0.5, 0, 1)
            falling = np.clip((now - time - _TRANSFER[0] / 2) / _TRANSFER[1], 0, 1)
            share, free = (np.cos(np.pi * falling) - np.cos(np.pi * rising)) / 2, 1 - SIDES.index(side)
            channels[[Channel.HIPS_ASIDE, Channel.SWAY_ASIDE]] += (free - 0.5) * share * _ONTO_A_LEG
            channels[Channel.ARM_SWING + free] -= share * _COUNTER_SWING * (1 - 0.6 * crouch)
            channels[Channel.ARM_SPREAD + free] += share * _COUNTER_SWING * (0.4 + 0.9 * crouch)
        channels[Channel.HEAD_TURN] = _INTO_A_TURN[2] * (2 * gains[_TURN] - 1)
        channels *= gains[_FREE]
        if self._idle is not None:
            sway, body, glance, blink = self._idle.at(now, actor.manner.restlessness)
            channels += sway + gains[_STILL] * body * (1 - 0.25 * gains[_PINNED].sum()) + gains[_LOOKS] * glance
        channels[: Channel.TWIST + 1] *= gains[_STANDS]
        aside = channels[Channel.HIPS_ASIDE] + channels[Channel.SWAY_ASIDE]
        channels[Channel.SINK] = 0.16 * (np.hypot(channels[Channel.HIPS_ASIDE], 0.01) - 0.01) + aside**2
        room = 1.6 * channels[Channel.HIPS_ASIDE] ** 2 / 0.03 + 1.2 * channels[Channel.BEND_ASIDE] ** 2 / _MOST_LEAN
        channels[Channel.ARM_SPREAD : Channel.FINGER_CURL] += 0.5 * room + 0.5 * abs(channels[Channel.BEND_ASIDE])
        channels[Channel.ARM_SWING :] *= 1 - np.tile(gains[_PINNED], 3)
        return channels, blink

    def _within_reach(self, channels: np.ndarray, pinned: np.ndarray, dt: float) -> np.ndarray:
        """As much of them as leaves the hands on their marks, and the skin clear."""
        actor = self._actor
        offsets = np.tensordot(channels, _bases[actor.skeleton], 1)
        self._size = min(self._size + dt / _RECOVERY, 1.0)
        pose, frames = self._posed(self._size * offsets, pinned)
        others = actor.simulation.crowd.near(frames[:, :3, 3], 0.25, but=actor)
        things = actor.simulation.world.near(frames[:, :3, 3], 0.25)
        share = leeway(actor.body, frames, things, [other.body for other in others], not actor.is_still)
        marks = [wrist for wrist, weight in zip(self._wrists, pinned, strict=True) if weight == 1]
        while share < 1 or np.abs((frames - actor.frames)[marks, :3, 3]).max(initial=0) > _ON_ITS_MARK:
            self._size, share = self._size * (share if share < 1 else 0.85), 1.0
            if self._size < 0.01:
                return actor.pose
            pose, frames = self._posed(self._size * offsets, pinned)
        return pose

    def _posed(self, offsets: np.ndarray, pinned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pose and its frames, with the legs and the pinned arms solved."""
        actor, skeleton, under, footing = self._actor, self._actor.skeleton, self._actor.pose, self._actor.footing
        free = under + offsets
        low, high = (bound(skeleton.limits[..., k], under[:SHIFT]) for k, bound in enumerate((np.minimum, np.maximum)))
        free[:SHIFT] = np.clip(free[:SHIFT], low, high)
        poses, arms, legs = np.array([under, free]), [], actor.stance.scope
        for side, wrist, weight in zip(SIDES, self._wrists, pinned, strict=True):
            hanging, mark = actor.hanging[side], inverse(actor.base) @ actor.frames[wrist]
            line, limb = actor.anatomy.trunk_line, actor.anatomy.limbs[side]
            arms.append(free_arm(KEPT if weight else AS_POSED, hanging.address, hanging.scope, line, limb, mark))
        bases, soles, rolls = (np.array([own, own]) for own in (actor.base, footing.soles, footing.rolls))
        footwork = Footwork(bases, soles, rolls, _NO_SWING)
        solved = np.ones(len(legs), bool)
        preview_frames(skeleton.bones.address, poses, footwork, actor.stance.address, legs, solved, (arms[0], arms[1]))
        if offsets[[skeleton.index[ROOT], SHIFT]].any():
            free[legs] += poses[1, legs] - poses[0, legs]
        for arm, weight in zip(arms, pinned, strict=True):
            rows = np.unique(arm.places[:, 0])
            free[rows] += weight * (poses[1, rows] - free[rows])
        skeleton.follow(free)
        return free, skeleton.frames(free, actor.base)
