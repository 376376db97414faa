"""Posture: turn joints to given angles."""

from __future__ import annotations

import numpy as np

from ...actor.events import Failure
from ...actor.snapshot import Snapshot
from ...animation.interpolation import Interpolation, Keys
from ...animation.program import Priority
from ...body.hanim import SIDES
from ...support.errors import InputError
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter

_LIFT = np.radians([19, 38, 19])  # of the hip, the knee and the ankle, which takes a foot straight up
_SCUFF, _STEPPING = 0.02, 0.5  # metres that a foot may move without that, and the seconds that it adds
_SAMPLES = 90
_REACHED = np.radians(1)


class Posture(Behavior):
    """Turns joints straight to given angles, and keeps them there. It fails beforehand if anything would be hit."""

    angles = Parameter(parameters.joint_angles, "Such as `r_elbow.flexion=90 r_wrist.pronation=-30`, in degrees.")

    def check(self) -> None:
        if not self.angles:
            raise InputError("Posture needs angles, such as r_elbow.flexion=90. Add them.", self.where)

    def start(self) -> None:
        start, goal = self.actor.pose, self.actor.pose.copy()
        for (joint, column), angle in (self.angles or {}).items():
            goal[joint, column] = angle
        rows = np.unique([joint for joint, _ in self.angles or {}])
        let_go = []
        for arm in self.actor.arms.values():
            if arm.motion is not None and arm.motion.done and np.isin(rows, arm.limb.chain.joints).any():
                # A finished reach would keep the wrist where it is, against the posture.
                rows = np.union1d(rows, arm.motion.scope)
                let_go.append(arm)
        duration = 0.35 + 0.5 * float(np.sqrt(np.abs(goal - start).max()))
        keys, rows = self._with_a_step(start, goal, rows)
        duration = self.lasting(duration + _STEPPING * (len(keys.times) > 2))
        body, shares = Snapshot.of(self.actor), np.linspace(0, 1, _SAMPLES)
        trajectory = body.trajectory(duration * shares, np.array([keys.at(share) for share in shares.tolist()]), rows)
        if (violation := self.actor.stage.collisions.sweep(trajectory, body.policy(margin=-1.0))) is not None:
            raise Failure(f"{violation.mover_name} would hit {violation.obstacle_name} on the way to that posture")
        for arm in let_go:
            arm.pursuit = None
        self.announce(trajectory)
        self.run(Interpolation(rows, Priority.ACTION, duration, Keys(keys.times, [pose[rows] for pose in keys.states])))

    def _with_a_step(self, start: np.ndarray, goal: np.ndarray, rows: np.ndarray) -> tuple[Keys, np.ndarray]:
        """A foot that is to go elsewhere first comes off the floor, and lands from above. The rows that this takes."""
        skeleton, lift = self.actor.skeleton, np.zeros_like(start)
        before, after = skeleton.frames(start), skeleton.frames(goal)
        for side in SIDES:
            leg = [skeleton.index[f"{side}_{part}"] for part in ("hip", "knee", "ankle")]
            if np.linalg.norm((after - before)[leg[-1], ::2, 3]) > _SCUFF:
                lift[leg, 0], rows = _LIFT, np.union1d(rows, leg)
        if not lift.any():
            return Keys((0, 1), (start, goal)), rows
        return Keys((0, 0.28, 0.78, 1), (start, start + lift, skeleton.constrained(goal + lift), goal)), rows

    def shortfall(self) -> str | None:
        pose, names = self.actor.pose, self.actor.skeleton.names
        missed = (
            joint
            for (joint, column), angle in (self.angles or {}).items()
            if abs(pose[joint, column] - angle) > _REACHED
        )
        return next((f"another movement has taken {names[joint]} from the posture" for joint in missed), None)
