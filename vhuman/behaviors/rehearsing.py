"""A walk tried in imagination, step by step: with its sway and its dip, the swing of the arms, and the load."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..body.hanim import SIDES, kind
from ..geometry.solids import distances, pack
from ..geometry.transforms import inverse, moved
from ..motor.footing import spots_at
from ..motor.footsteps import footfalls
from ..motor.gait import RATE, Walking
from ..support.slicing import pause
from ..world.objects import Thing
from ..world.world import solids_of
from .actor import Actor

_EVERY = 2  # samples of the gait
_SWINGS = (1.0, 0.5, 0.0)  # the shares of its swing that an arm can keep
_HOLDING_BACK = 0.25  # seconds by which an arm stops swinging before it has to
# The least room, in metres. The body's spheres are coarse, and stand proud of the skin.
_FOR_BODY, _FOR_HAND, _FOR_SWING, _FOR_LOAD = -0.008, 0.002, 0.015, 0.003
_FAR = 0.03  # beyond which nothing is measured


class Rehearsal:
    """Keeps the actor's pose and loads as they are when it is made."""

    def __init__(self, actor: Actor) -> None:
        self.actor, self._pose = actor, actor.pose.copy()
        self._loads = {side: (arm.grip.thing, arm.grip.offset) for side, arm in actor.arms.items() if arm.grip}
        self._hands = {
            side: np.column_stack([arm.hand.sphere_centres(arm.posture), arm.hand.arrays.spheres[:, 3]])
            for side, arm in actor.arms.items()
        }

    def walking(self, way: np.ndarray, pace: float) -> Walking:
        actor = self.actor
        falls = footfalls(way, actor.footing.hip_height, min(pace, 1.3) ** 0.5)
        return Walking(actor.skeleton, actor.anatomy.legs, actor.footing, falls, list(actor.hanging.values()), pace)

    def struck(self, walking: Walking, things: Sequence[Thing]) -> str | None:
        """What the walk would run into. An arm that only its swing would take into something is held back."""
        if not walking.falls:
            return None
        samples = np.arange(0, len(walking.gait.places), _EVERY)
        frames = np.array([walking.frames(self._pose, int(sample)) for sample in samples])
        for number, side in enumerate(SIDES):
            wrists = frames[:, self.actor.arms[side].hand.joints[0]]
            if side not in self._loads:
                name = self._hold_back(walking, samples, number, things)
            else:
                load, offset = self._loads[side]
                name = _first(things, [gaps_of_load(load, wrists @ offset, t) for t in things], _FOR_LOAD) or _first(
                    things, _gaps(things, _placed(wrists[:, None], self._hands[side])), _FOR_HAND
                )
            if name:
                return name
        return _first(things, _gaps(things, self._body(walking, samples, frames)), _FOR_BODY)

    def _body(self, walking: Walking, samples: np.ndarray, frames: np.ndarray) -> np.ndarray:
        """The spheres at each sample. A shin goes with its foot."""
        skeleton, bulk = self.actor.skeleton, self.actor.anatomy.whole_bulk
        own = bulk.spheres - np.pad(skeleton.positions[bulk.joints], ((0, 0), (0, 1)))
        spheres, standing = _placed(frames[:, bulk.joints], own), skeleton.frames(self._pose)
        names = [skeleton.names[joint] for joint in bulk.joints]
        for foot, side in enumerate(SIDES):
            low = np.array([name[0] == side and kind(name) in ("knee", "ankle") for name in names])
            spots = spots_at(walking.gait.feet[samples, foot], self.actor.spot[1, 3])
            spheres[:, low] = _placed(spots[:, None] @ standing[bulk.joints[low]], own[low])
        return spheres

    def _hold_back(self, walking: Walking, samples: np.ndarray, number: int, things: Sequence[Thing]) -> str | None:
        """Give a free arm as much of its swing as there is room for. Returns what it strikes even with none."""
        from scipy.ndimage import minimum_filter1d, uniform_filter1d

        arm, freedom = self.actor.arms[SIDES[number]], np.ones(len(samples))
        for share, less in zip(_SWINGS, (*_SWINGS[1:], 0.0), strict=True):
            wrists = np.array([walking.hanging(self._pose, k, number, share)[arm.hand.joints[0]] for k in samples])
            gaps = _gaps(things, _placed(wrists[:, None], self._hands[arm.side]))
            if not (tight := gaps.min(0, initial=_FAR) < _FOR_SWING).any():
                break
            freedom[tight] = less
        width = 2 * round(_HOLDING_BACK * RATE / _EVERY) + 1
        eased = uniform_filter1d(minimum_filter1d(freedom, width), width)
        walking.freedom[:, number] = np.interp(np.arange(len(walking.freedom)), samples, eased)
        return _first(things, gaps, _FOR_HAND)


def gaps_of_load(load: Thing, frames: np.ndarray, other: Thing) -> np.ndarray:
    """Between two things, with the first in each of those frames. A rim can pass between the other's points, so
    each is measured against the other."""
    gaps = np.full(len(frames), _FAR)
    centres, (low, high), reach = moved(frames, load.shape.centre), other.box(), load.shape.radius + _FAR
    near = np.flatnonzero(((centres > low - reach) & (centres < high + reach)).all(1))
    if len(near):
        pause()
        own = moved(frames[near, None], load.shape.outline[::2]).reshape(-1, 3)
        theirs = moved(inverse(frames[near])[:, None], moved(other.transform, other.shape.outline[::2])).reshape(-1, 3)
        for solid, points in ((solids_of([other]), own), (pack([(load.shape, np.eye(4))]), theirs)):
            gaps[near] = np.minimum(gaps[near], distances(solid, points).reshape(len(near), -1).min(1))
    return gaps


def _placed(frames: np.ndarray, spheres: np.ndarray) -> np.ndarray:
    centres = moved(frames, spheres[:, :3])
    return np.concatenate([centres, np.broadcast_to(spheres[:, 3:], (*centres.shape[:-1], 1))], -1)


def _gaps(things: Sequence[Thing], spheres: np.ndarray) -> np.ndarray:
    """(things, samples), from spheres shaped (samples, count, 4)."""
    pause()
    gaps, reach = np.full((len(things), len(spheres)), _FAR), spheres[0, :, 3].max() + _FAR
    low, high = spheres[..., :3].min(1) - reach, spheres[..., :3].max(1) + reach
    for row, thing in zip(gaps, things, strict=True):
        if (near := ((thing.box()[0] < high) & (thing.box()[1] > low)).all(1)).any():
            found = distances(solids_of([thing]), spheres[near, :, :3].reshape(-1, 3).copy()).reshape(near.sum(), -1)
            row[near] = (found - spheres[0, :, 3]).min(1)
    return gaps


def _first(things: Sequence[Thing], gaps: np.ndarray | Sequence[np.ndarray], least: float) -> str | None:
    """The first thing that leaves less room than that. It may stay as close to one as it is at the start."""
    return next((t.name for t, own in zip(things, gaps, strict=True) if own.min() < min(least, own[0] - 0.001)), None)
