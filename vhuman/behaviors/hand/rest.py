"""Rest: go back to standing relaxed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...actor.arm import Arm
from ...actor.generator_step import Script
from ...actor.trajectory_execution import Movement
from ...animation.locomotion.walking import Walking
from ...grasping.grasp import Grasp
from ...motion.release_planner import opening_to
from ...motion.rest_planner import RestPlan, RestRequest, moves_whole_body, plan_rest
from ...motion.trajectory import Trajectory
from .. import parameters
from ..hand_behavior import ArmBehavior
from ..parameters import Parameter

WalkOff = Callable[[Trajectory], Walking | None]  # given the way home, a walk that starts during it

_MOST_DETOURS = 2
_SECONDS_OPENING = 0.2
_SECONDS_BACK = 1.2  # about how long an arm takes to get back to a clip


class Rest(ArmBehavior):
    """Lets the arms down, around what is in the way, and stands up straight. A hand with a load draws it in.

    If the next step starts with a walk, this is done as the body sets off. If that takes the load on, it is left out.
    """

    suits_both_hands = is_minor = True

    both = Parameter(parameters.flag, "true for both arms at once.")

    lap: np.ndarray | None = None  # the pelvis offset on a seat, above whose thighs a load is to be held
    walk_off: WalkOff | None = None

    def run(self) -> Script:
        actor, arms, opening = self.actor, self._arms(), self.movement()
        following = self.following() if self.tempo is None else None
        if following is not None and (following.starts_on_foot() or all(map(following.carries_on, arms))):
            return
        for arm in arms:  # fingers that were halted as they closed must first get clear
            is_closed = arm.grip is None and arm.grasp is not None and _closed_around(arm, arm.grasp)
            if is_closed and arm.grasp and (way := opening_to(actor.state().arms[arm.side], arm.grasp.ready)):
                opening.shape(arm, way, _SECONDS_OPENING).settles = False
        if opening.programs:
            yield opening
        sides, freed = [arm.side for arm in arms], np.zeros(0, int)
        for detours in range(_MOST_DETOURS + 1):
            body, pose = actor.state(), actor.rest.copy()
            if actor.clip is not None:
                pose[actor.clip.scope] = actor.clip.at(actor.clip.time + _SECONDS_BACK)[actor.clip.scope]
            plan = plan_rest(body, RestRequest(sides, pose, self.lasting, self.lap, detours < _MOST_DETOURS))
            if not plan.is_detour and moves_whole_body(body, sides):
                actor.look_at(actor.gaze.target if self.walk_off else None)
                actor.arbiter.release(freed := actor.anatomy.beside_limbs)
            walking = self.walk_off(plan.trajectory(body)) if self.walk_off and not plan.is_detour else None
            movement = self._set_off(plan)
            if walking is not None:
                actor.walk(walking)
                movement.keep_step(walking)
            yield movement
            if not plan.is_detour:
                break
        while actor.arbiter.blending(freed):
            yield None
        for arm in arms:
            if arm.grip is None and arm.motion is not None:
                actor.arbiter.release(np.r_[arm.motion.scope, arm.hand.rows])
                arm.motion = arm.grasp = None

    def _arms(self) -> list[Arm]:
        """The first has the trunk."""
        actor, used = self.actor, self.notes.arms.get(self.actor)
        arms = [actor.arms[self.hand]] if self.hand else [used] if used else list(actor.arms.values())
        if self.both:
            arms = sorted(actor.arms.values(), key=lambda arm: (arm.is_in, arm.grip is None))
        return [actor.arms[side] for side in "rl"] if arms[0].is_paired else arms

    def _set_off(self, plan: RestPlan) -> Movement:
        movement = self.movement()
        movement.settles = not plan.is_detour
        for motion, seconds in plan.motions:
            movement.travel(motion, seconds)
            if (arm := self.actor.arms[motion.side]).grip is not None and not plan.is_detour:
                arm.drawn_in = arm.motion
        if plan.rise is not None:
            movement.shift_pelvis(np.zeros(3), plan.rise[1], delay=plan.rise[0]).sharpen(plan.sharpness)
        return movement


def _closed_around(arm: Arm, grasp: Grasp) -> bool:
    there = np.linalg.norm(grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.01
    return bool(there and arm.hand.aperture(arm.posture) < arm.hand.aperture(grasp.ready) - 0.001)
