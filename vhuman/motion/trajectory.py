"""A timed movement of the whole body: its joints, its root and feet, and what its hands hold.

Where a sweep finds too little room, the planners try these:

- A reach, a carry, a door: another route, grasp or place to stand.
- A walk: shorter steps, another way, or a wait.
- A reach or a lift during a walk: it overlaps the walk less.
- A halted walk: it stops short, in place of its last step or two.
- A gesture or a bow: it draws its elbows in, or bends less.
- Sitting down, getting up: it leans less.
- Opening or closing the fingers: they open less far. An idle arm moves out from the thigh.
- `Posture`: it fails beforehand.
- A clip: it slows to a stop before the contact, and fails.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..animation.idle import SWING
from ..animation.locomotion.gait import RATE
from ..animation.locomotion.walking import Walking
from ..animation.playback import Playback
from ..animation.preview import AS_POSED, Footwork, preview_frames
from ..body.colliders import ARMS
from ..collision.policy import Violation
from ..geometry.transforms import inverse
from ..world.objects import Thing
from ..world.swept_volume import SweptVolume
from .actor_state import ActorState, Loads


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The legs and the arms that it leaves alone go on as they do: standing, hanging or keeping a load."""

    body: ActorState  # that it starts from
    times: np.ndarray  # (K,) seconds from then
    poses: np.ndarray  # (K, J + 1, 3)
    posed: Collection[int] = ()  # the rows that it moves
    footwork: Footwork | None = None  # the root and the feet at each sample; by default as they are
    loads: Loads | None = None  # by default, as they are

    @staticmethod
    def of_walk(body: ActorState, walking: Walking, samples: np.ndarray) -> Trajectory:
        """At those samples of its gait."""
        poses = np.repeat(body.pose[None], len(samples), 0)
        poses[:, walking.scope] = walking.trunk(samples)
        return Trajectory(body, (samples - walking.sample) / RATE, poses, (), walking.footwork(samples))

    @staticmethod
    def of_clip(body: ActorState, playback: Playback, times: np.ndarray) -> Trajectory:
        """At those seconds from where it has got to. An arm with a load keeps that, unless the clip swings it."""
        poses = np.repeat(body.pose[None], len(times), 0)
        rows = np.setdiff1d(playback.scope, [row for side in body.loads for row in body.anatomy.hands[side].rows])
        poses[:, rows] = [playback.at(playback.time + time)[rows] for time in times]
        laden = [row for side in body.loads if side not in playback.swings for row in body.context.hanging[side].scope]
        return Trajectory(body, times, poses, np.setdiff1d(rows, laden).tolist())

    def during(self, walking: Walking, samples: np.ndarray) -> Trajectory:
        """The same movement, made at those samples of a walk and not on the spot."""
        footing, on_foot = self.body.footing, walking.footwork(samples)
        upright = footing.base_at(footing.root_transform, np.zeros(3))
        crouches = inverse(upright) @ (self.footwork or planted(self.body, len(samples))).bases
        return replace(self, footwork=on_foot._replace(bases=on_foot.bases @ crouches))

    def outcome(self, root_transform: np.ndarray) -> ActorState:
        """The state that it leaves, if it ends upright there with its hands in."""
        last = self.footwork and Footwork(*(rows[-1:] for rows in self.footwork))
        pose = replace(self, poses=self.poses[-1:], footwork=last)._previewed()[0][0]
        state = self.body.standing_at(root_transform, np.zeros(3), pose)
        hands = {
            side: replace(hand, is_in=True, is_busy=False, trunk_goal=None, is_out=hand.grip is not None)
            for side, hand in state.hands.items()
        }
        return replace(state, hands=hands, is_walking=False, present_offset=None, delay=float(self.times[-1]))

    def _previewed(self) -> tuple[np.ndarray, np.ndarray]:
        """The whole poses, and their frames."""
        body, stance = self.body, self.body.context.stance
        is_posed = np.zeros(len(body.pose), bool)
        is_posed[list(self.posed)] = True
        left, right = (arm._replace(mode=AS_POSED) if is_posed[arm.rows].any() else arm for arm in body.free_arms)
        solved = (body.idle_rows[stance.scope] | (body.delay > 0)) & ~is_posed[stance.scope]
        poses, footwork = np.array(self.poses, order="C"), self.footwork or planted(body, len(self.poses))
        frames = preview_frames(
            body.skeleton.bones.address, poses, footwork, stance.address, stance.scope, solved, (left, right)
        )
        return poses, frames[:-1].reshape(len(poses), len(body.skeleton), 4, 4)

    def volume(self) -> SweptVolume:
        body, frames = self.body, self._previewed()[1]
        transforms, loads = dict[Thing, np.ndarray](), body.loads if self.loads is None else self.loads
        for side in sorted(loads, key=lambda side: body.hands[side].grip is None or body.hands[side].leads):
            transforms |= loads[side][0].with_cargo(frames[:, body.anatomy.hands[side].joints[0]] @ loads[side][1])
        return SweptVolume(body.delay + self.times, {body.body: frames}, transforms)

    def obstruction(self, **terms: Any) -> Violation | None:
        """The first thing in its way, under those terms of a `ContactPolicy`."""
        return self.body.collisions.sweep(self.volume(), self.body.policy(self.loads, **terms))


def planted(body: ActorState, count: int, shifts: np.ndarray | None = None) -> Footwork:
    """With the feet where they are. `shifts`, (count, 3), move the hips in the root's frame."""
    footing = body.footing
    bases, soles, rolls = (np.repeat(own[None], count, 0) for own in (footing.base, footing.soles, footing.rolls))
    if shifts is not None:
        bases[:, :3, 3] += shifts @ body.root_transform[:3, :3].T
    return Footwork(bases, soles, rolls, np.zeros((count, 2, SWING)))


def hand_alone(body: ActorState, side: str, wrists: np.ndarray, postures: Iterable[np.ndarray]) -> SweptVolume:
    """With a hand in those wrist frames and postures, however the arm might get it there. It leaves its load."""
    hand, pose, frames = body.anatomy.hands[side], body.pose.copy(), []
    of_arm = (body.anatomy.parts[:, None] == np.array(ARMS[side])).any(1)
    for wrist, posture in zip(wrists, postures, strict=True):
        pose[hand.rows] = hand.angles(posture)
        frames.append(own := body.skeleton.frames(pose, body.base))
        own[of_arm] = wrist @ inverse(own[hand.joints[0]]) @ own[of_arm]
    return SweptVolume(np.full(len(frames), body.delay + 1.0), {body.body: np.array(frames)})
