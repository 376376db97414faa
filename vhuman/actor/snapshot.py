"""An actor as it stands at one moment, from which to work out the trajectory of a movement that it has yet to make."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from ..animation.locomotion.gait import RATE, Walking
from ..animation.preview import AS_POSED, HANGS, KEPT, Footwork, FreeArm, free_arm, preview_frames
from ..body.colliders import ARMS, HANDS, SKIN, Part
from ..body.hanim import SIDES
from ..collision.policy import ContactPolicy
from ..geometry.transforms import inverse
from ..world.objects import Thing
from ..world.state import Trajectory

if TYPE_CHECKING:
    from .actor import Actor

_HANGING = 0.03  # radians within which an arm counts as left to hang
_ELSEWHERE = 30.0  # seconds ahead at which others are looked for, from a place that the actor has yet to walk to


@dataclass(frozen=True, eq=False)
class Snapshot:
    actor: Actor
    pose: np.ndarray
    base: np.ndarray
    spot: np.ndarray
    soles: np.ndarray
    rolls: np.ndarray
    loads: Mapping[str, tuple[Thing, np.ndarray]]  # by side: what a hand holds, and its transform in the wrist's frame
    delay: float  # seconds from now at which it is so

    @staticmethod
    def of(actor: Actor) -> Snapshot:
        """As it is, or as it imagines itself."""
        footing, loads = actor.footing, {s: (a.grip.thing, a.grip.offset) for s, a in actor.arms.items() if a.grip}
        delay = _ELSEWHERE * actor.is_elsewhere
        return Snapshot(actor, actor.pose, actor.base.copy(), footing.spot, footing.soles, footing.rolls, loads, delay)

    def holding(self, side: str, load: tuple[Thing, np.ndarray] | None) -> Snapshot:
        """With that in the hand, or nothing."""
        if load is self.loads.get(side):
            return self
        others = {own: held for own, held in self.loads.items() if own != side}
        return replace(self, loads=others if load is None else {side: load, **others})

    def policy(self, **terms: Any) -> ContactPolicy:
        """One in which each hand and its load move as one, and the load may rest against the body."""
        held: list[tuple[Part | Thing, Thing]] = [(HANDS[side], thing) for side, (thing, _) in self.loads.items()]
        held += [pair for thing, _ in self.loads.values() for pair in combinations((thing, *thing.cargo), 2)]
        intended = {(part, thing) for thing, _ in self.loads.values() for part in SKIN} | set(terms.pop("intended", ()))
        return ContactPolicy(intended, set(held), **terms)

    def standing(self, count: int, shifts: np.ndarray | None = None) -> Footwork:
        """With the feet where they are. `shifts`, (count, 3), move the hips in the spot's frame."""
        bases = np.repeat(self.base[None], count, 0)
        if shifts is not None:
            bases[:, :3, 3] += shifts @ self.spot[:3, :3].T
        soles, rolls = np.repeat(self.soles[None], count, 0), np.repeat(self.rolls[None], count, 0)
        return Footwork(bases, soles, rolls, np.zeros((count, 2)))

    def trajectory(
        self, times: np.ndarray, poses: np.ndarray, posed: Collection[int] = (), footwork: Footwork | None = None
    ) -> Trajectory:
        """`posed` are the rows that the movement has. The legs and the arms that it leaves alone go on as they do."""
        actor, skeleton, stance = self.actor, self.actor.skeleton, self.actor.stance
        is_posed = np.zeros(len(self.pose), bool)
        is_posed[list(posed)] = True
        left, right = (arm._replace(mode=AS_POSED) if is_posed[arm.rows].any() else arm for arm in self._arms)
        footwork, solved = footwork or self.standing(len(poses)), self._solved & ~is_posed[stance.scope]
        poses = np.array(poses, order="C")
        frames = preview_frames(
            skeleton.bones.address, poses, footwork, stance.address, stance.scope, solved, (left, right)
        )
        transforms: dict[Thing, np.ndarray] = {}
        for side, (thing, offset) in sorted(self.loads.items(), key=lambda load: self._leads(load[0])):
            transforms |= thing.with_cargo(frames[:, actor.arms[side].hand.joints[0]] @ offset)
        return Trajectory(self.delay + times, {actor.body: frames}, transforms)

    def still(self) -> Trajectory:
        """With one sample."""
        return self.trajectory(np.zeros(1), self.pose[None])

    def hand_alone(self, side: str, wrists: np.ndarray, postures: Iterable[np.ndarray]) -> Trajectory:
        """With a hand in those wrist frames and postures, however the arm might get it there. It leaves its load."""
        actor, hand, pose, frames = self.actor, self.actor.arms[side].hand, self.pose.copy(), []
        of_arm = np.isin(actor.anatomy.parts, ARMS[side])
        for wrist, posture in zip(wrists, postures, strict=True):
            pose[hand.rows] = hand.angles(posture)
            frames.append(own := actor.skeleton.frames(pose, self.base))
            own[of_arm] = wrist @ inverse(own[hand.joints[0]]) @ own[of_arm]
        return Trajectory(np.full(len(frames), self.delay + 1.0), {actor.body: np.array(frames)})

    def walking(self, walking: Walking, samples: np.ndarray) -> Trajectory:
        """At those samples of its gait."""
        poses = np.repeat(self.pose[None], len(samples), 0)
        poses[:, walking.scope] = walking.trunk(samples)
        return self.trajectory((samples - walking.sample) / RATE, poses, (), walking.footwork(samples))

    def _leads(self, side: str) -> bool:
        arm = self.actor.arms[side]
        return arm.grip is None or arm.leads

    @cached_property
    def _solved(self) -> np.ndarray:
        """Which of the stance's rows it has."""
        stance = self.actor.stance
        return np.asarray(self.actor.arbiter.rows_of(stance)[stance.scope] | (self.delay > 0))

    @cached_property
    def _arms(self) -> tuple[FreeArm, ...]:
        actor, found = self.actor, []
        frames = inverse(self.base) @ actor.skeleton.frames(self.pose, self.base)
        for side in SIDES:
            arm, hanging = actor.arms[side], actor.hanging[side]
            hangs = np.abs(hanging.hanging(self.pose) - self.pose[hanging.scope]).max() < _HANGING
            hangs |= actor.arbiter.rows_of(hanging)[hanging.scope].all()
            is_kept = side in self.loads or (arm.motion is not None and not hangs)
            mode = KEPT if is_kept else HANGS if hangs else AS_POSED
            limb, wrist = actor.anatomy.limbs[side], frames[arm.hand.joints[0]]
            found.append(free_arm(mode, hanging.address, hanging.scope, actor.anatomy.trunk_line, limb, wrist))
        return tuple(found)
