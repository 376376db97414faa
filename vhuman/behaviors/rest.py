"""Rest: go back to standing relaxed."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import moved, rigid
from ..grasping.grasp import Grasp
from ..motor.interpolation import Keys
from . import parameters
from .arm import Arm
from .errand import Errand, steady
from .events import Failure
from .parameters import Parameter
from .travel import Travelling, easiest_first, headings, turned_about

_SECONDS = 0.7
_SECONDS_OPENING = 0.2
_SECONDS_BACK = 1.2  # about how long an arm takes to get back to a clip
_FINGERS_RELAX_FROM = 0.3  # of the time; until then they are clear of what they let go only if they stay open


class Rest(Travelling):
    """Lets the arms down, around what is in the way, and straightens up. A hand that holds something draws it in."""

    both = Parameter(parameters.flag, "true for both arms at once.")

    def start(self) -> None:
        actor, used = self.actor, self.notes.arms.get(self.actor)
        self._arms = [actor.arms[self.hand]] if self.hand else [used] if used else list(actor.arms.values())
        self._arms = list(actor.arms.values()) if self.both else self._arms
        self.arm, self._freed = self._arms[0], list[np.ndarray]()
        for arm in self._arms:  # fingers that were halted as they closed must first get clear
            if arm.grip is None and arm.grasp is not None and _closed_around(arm, arm.grasp):
                self.run(arm.shaping(Keys((0, 1), (arm.posture, arm.grasp.ready)), _SECONDS_OPENING))
        self._opening = bool(self.programs)
        if not self._opening:
            self._set_off()

    def _set_off(self) -> None:
        actor = self.actor
        whole = all(arm in self._arms or arm.motion is None for arm in actor.arms.values())
        rest = actor.anatomy.rest.copy()
        if actor.clip is not None:
            rest[actor.clip.scope] = actor.clip.at(actor.clip.time + _SECONDS_BACK)[actor.clip.scope]
        for arm in self._arms:
            if arm.grip is not None:
                self._draw_in(arm)
            else:
                self._let_down(arm, rest, whole)
        if whole:
            actor.look_at(None)
            arms = [np.r_[arm.hand.rows, arm.limb.chain.joints] for arm in actor.arms.values()]
            self._freed.append(np.setdiff1d(np.arange(len(actor.skeleton)), np.concatenate(arms)))
            actor.arbiter.release(self._freed[-1])

    def update(self, dt: float) -> bool:
        if self._opening:
            if all(program.done for program in self.programs):
                self._opening = False
                self._set_off()
            return False
        if not super().update(dt) or any(map(self.actor.arbiter.blending, self._freed)):
            return False
        for arm in self._arms:
            if arm.grip is None and arm.motion is not None:
                self.actor.arbiter.release(np.r_[arm.motion.scope, arm.hand.rows])
                arm.motion = arm.grasp = None
        return True

    def _let_down(self, arm: Arm, rest: np.ndarray, whole: bool) -> None:
        actor, arm.pursuit = self.actor, None
        limb = arm.limb if whole else arm.limb.without_trunk()
        pose = actor.pose.copy()
        limb.chain.write(pose, np.where(limb.free, limb.chain.read(rest), arm.coming_angles))
        if actor.clip is None:
            pose[actor.hanging[arm.side].scope] = actor.hanging[arm.side].hanging(pose)
        goal = limb.chain.read(pose)
        errand = Errand.now(arm, limb).toward(limb.chain.tip(arm.base, goal)[None, :3, 3])
        fingers = Keys((0, _FINGERS_RELAX_FROM, 1), (arm.posture, arm.posture, arm.hand.posture(rest)))
        route = errand.route(goal, fingers)
        duration = self.lasting(max(route.duration, _SECONDS))
        self.travel(errand, route, duration)
        self.run(arm.shaping(fingers, duration))

    def _draw_in(self, arm: Arm) -> None:
        limb, arm.pursuit = arm.limb, None
        easy = limb.chain.tip(arm.base, limb.ease(arm.coming_angles))[:3, 3]
        here = arm.wrist[:3, 3]
        wrists = [
            (turned_about(rigid(position=spot - here) @ arm.wrist, spot, heading), cost + 20 * rise)
            for rise in (0.0, 0.1, 0.2)
            for spot in [moved(rigid(position=(0, rise, 0)), easy)]
            for heading, cost in headings(arm, here, spot)
        ]
        errand = Errand.now(arm).toward(easy[None])
        for _, angles in easiest_first(arm, wrists, arm.coming_angles):
            if not errand.in_the_way(angles, arm.posture):
                route = errand.route(angles, steady(arm.posture))
                self.travel(errand, route, self.lasting(route.duration))
                return
        raise Failure(f"there is no room for {arm} to rest with what it holds")


def _closed_around(arm: Arm, grasp: Grasp) -> bool:
    there = np.linalg.norm(grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.01
    return bool(there and arm.hand.aperture(arm.posture) < arm.hand.aperture(grasp.ready) - 0.001)
