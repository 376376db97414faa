"""Posture: turn joints to given angles."""

from __future__ import annotations

import numpy as np

from ...actor.arm import Arm
from ...actor.generator_step import Script
from ...animation.interpolation import Interpolation, Keys
from ...animation.program import Priority
from ...motion.posture_planner import plan_posture
from .. import parameters
from ..behavior import Behavior
from ..parameters import Required

_REACHED = np.radians(1)


class Posture(Behavior):
    """Turns joints straight to given angles, and keeps them there. It fails beforehand if anything would be hit."""

    angles = Required(parameters.joint_angles, "Such as `r_elbow.flexion=90 r_wrist.pronation=-30`, in degrees.")

    def run(self) -> Script:
        actor, goal, rows = self.actor, self.actor.pose.copy(), np.unique([joint for joint, _ in self.angles])
        for (joint, column), angle in self.angles.items():
            goal[joint, column] = angle
        kept: list[Arm] = []  # a finished reach would keep its wrist where it is, against the posture
        for side, arm in actor.arms.items():
            if (
                arm.motion is not None
                and arm.motion.done
                and np.isin(rows, actor.anatomy.limbs[side].chain.joints).any()
            ):
                rows, kept = np.union1d(rows, arm.motion.scope), [*kept, arm]
        trajectory, keys = plan_posture(actor.state(), goal, rows, self.lasting)
        for arm in kept:
            arm.pursuit = None
        actor.announce(trajectory)
        rows, movement = np.array(trajectory.posed), self.movement()
        keys = Keys(keys.times, [pose[rows] for pose in keys.states])
        movement.start(Interpolation(rows, Priority.ACTION, trajectory.times[-1], keys))
        yield movement

    def unmet_goal(self) -> str | None:
        pose, names = self.actor.pose, self.actor.skeleton.names
        missed = (
            joint for (joint, column), angle in self.angles.items() if abs(pose[joint, column] - angle) > _REACHED
        )
        return next((f"another movement has taken {names[joint]} from the posture" for joint in missed), None)
