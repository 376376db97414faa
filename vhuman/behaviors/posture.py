"""Posture: turn joints to given angles."""

from __future__ import annotations

import numpy as np

from ..motor.interpolation import Interpolation, Keys
from ..motor.program import Priority
from ..motor.timing import time_of
from ..support.errors import InputError
from . import parameters
from .base import Behavior
from .events import Failure
from .parameters import Parameter
from .snapshot import Snapshot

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
        duration = self.lasting(0.35 + 0.5 * float(np.sqrt(np.abs(goal - start).max())))
        body, shares = Snapshot.of(self.actor), np.linspace(0, 1, _SAMPLES)
        trajectory = body.trajectory(duration * time_of(shares), np.linspace(start, goal, _SAMPLES), rows)
        if (violation := self.actor.stage.collisions.sweep(trajectory, body.policy(margin=-1.0))) is not None:
            raise Failure(f"{violation.mover_name} would hit {violation.obstacle_name} on the way to that posture")
        for arm in let_go:
            arm.pursuit = None
        self.announce(trajectory)
        self.run(Interpolation(rows, Priority.ACTION, duration, Keys((0, 1), (start[rows], goal[rows]))))

    def shortfall(self) -> str | None:
        pose, names = self.actor.pose, self.actor.skeleton.names
        missed = (
            joint
            for (joint, column), angle in (self.angles or {}).items()
            if abs(pose[joint, column] - angle) > _REACHED
        )
        return next((f"another movement has taken {names[joint]} from the posture" for joint in missed), None)
