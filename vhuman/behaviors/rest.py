"""Rest: go back to standing relaxed."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import rigid
from ..grasping.grasp import Grasp
from ..motor.interpolation import Keys
from ..motor.route import Route
from ..motor.timing import minimum_jerk
from . import parameters
from .actor import Actor
from .arm import Arm
from .errand import Errand, crouching_time, steady
from .events import Failure
from .parameters import Parameter
from .travel import Travelling, headings, turned_about

_SECONDS = 0.7
_SECONDS_OPENING = 0.2
_SECONDS_BACK = 1.2  # about how long an arm takes to get back to a clip
# Where a load is carried, in hip heights up and back from the arm's easiest reach, and what each costs.
_CARRIES = {(0.08, 0.05): 0.0, (0.0, 0.0): 1.0, (0.2, 0.03): 2.0, (0.1, -0.08): 3.0, (-0.15, 0.08): 6.0}
_FINGERS_RELAX_FROM = 0.3  # of the time; until then they are clear of what they let go only if they stay open


class Rest(Travelling):
    """Lets the arms down, around what is in the way, and stands up straight. A hand with a load draws it in."""

    both = Parameter(parameters.flag, "true for both arms at once.")

    def start(self) -> None:
        actor, used = self.actor, self.notes.arms.get(self.actor)
        self._arms = [actor.arms[self.hand]] if self.hand else [used] if used else list(actor.arms.values())
        if self.both:
            self._arms = sorted(actor.arms.values(), key=lambda arm: (arm.is_in, arm.grip is None))
        self.arm, self._freed = self._arms[0], list[np.ndarray]()
        for arm in self._arms:  # fingers that were halted as they closed must first get clear
            if arm.grip is None and arm.grasp is not None and _closed_around(arm, arm.grasp):
                self.run(arm.shaping(Keys((0, 1), (arm.posture, arm.grasp.ready)), _SECONDS_OPENING))
        self._opening = bool(self.programs)
        if not self._opening:
            self._set_off()

    def _set_off(self) -> None:
        actor = self.actor
        whole = all(arm in self._arms or arm.is_in for arm in actor.arms.values())
        rest = actor.rest.copy()
        if actor.clip is not None:
            rest[actor.clip.scope] = actor.clip.at(actor.clip.time + _SECONDS_BACK)[actor.clip.scope]
        hanging = [
            arm
            for arm in self._arms[1:]
            if all(actor.arbiter.owners[rows] is actor.hanging[arm.side] for rows in actor.hanging[arm.side].scope)
        ]
        trips = [
            self._let_down(arm, rest, whole) if arm.grip is None else self._draw_in(arm, whole)
            for arm in self._arms
            if not (self.both and arm in hanging)
        ]
        if whole and actor.seat is None and actor.footing.sink.any():
            self._rise(trips)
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

    def _let_down(self, arm: Arm, rest: np.ndarray, whole: bool) -> tuple[Errand, Route, Keys]:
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
        return errand, route, fingers

    def _draw_in(self, arm: Arm, whole: bool) -> tuple[Errand, Route, Keys]:
        arm.pursuit, fingers, reason = None, steady(arm.posture), None
        ways = _carrying_angles(arm, upright=whole and self.actor.clip is None)
        errand = Errand.now(arm).toward(np.array([arm.limb.chain.tip(arm.base, a)[:3, 3] for a in (arm.angles, *ways)]))
        for angles in [angles for angles in ways if not errand.in_the_way(angles, arm.posture)][:3]:
            try:
                route = errand.route(angles, fingers)
            except Failure as failure:
                reason = failure
                continue
            self.travel(errand, route, self.lasting(route.duration))
            arm.drawn_in = arm.motion
            return errand, route, fingers
        raise reason or Failure(f"there is no room for {arm} to rest with what it holds")

    def _rise(self, trips: list[tuple[Errand, Route, Keys]]) -> None:
        """From a crouch: together with the arms, or as soon after them as there is room."""
        sink, moments = self.actor.footing.sink, np.linspace(0, 1, 40)
        seconds, arms = crouching_time(sink), max((program.duration for program in self.programs), default=0.0)
        for delay in (0.1 * arms, 0.5 * arms, arms):
            times = moments * max(arms, delay + seconds)
            shifts = np.outer(minimum_jerk(np.clip((times - delay) / seconds, 0, 1)), -sink)
            shares = np.minimum(times / max(arms, 1e-9), 1)
            hits = (errand.hit_while_sinking(route, fingers, shares, shifts) for errand, route, fingers in trips)
            if not (culprit := next(filter(None, hits), None)):
                self.programs.append(self.actor.sink(np.zeros(3), seconds))
                self.programs[-1].delay = delay
                return
        raise Failure(f"{culprit} leaves {self.actor.name} no room to stand up")


def carrying_pose(actor: Actor) -> np.ndarray:
    """The pose in which it would walk, with what it holds now."""
    pose = actor.anatomy.rest.copy()
    for arm in (arm for arm in actor.arms.values() if arm.grip is not None):
        ways = [] if arm.is_in else _carrying_angles(arm, upright=True)
        arm.limb.chain.write(pose, np.where(arm.limb.trunk, 0, ways[0] if ways else arm.angles))
        pose[arm.hand.rows] = actor.pose[arm.hand.rows]
    return pose


def _carrying_angles(arm: Arm, upright: bool) -> list[np.ndarray]:
    """Ways to hold the load near the body, as level as it is now, the easiest first."""
    limb, base, here = arm.limb.without_trunk(), arm.base, arm.wrist[:3, 3]
    start = limb.ease(np.where(limb.trunk & upright, 0, arm.coming_angles))
    easy, found = limb.chain.tip(base, start)[:3, 3], []
    for (rise, back), cost in _CARRIES.items():
        spot = easy + base[:3, :3] @ [0, rise, -back] * arm.actor.footing.hip_height
        for heading, turning in headings(arm, here, spot):
            wrist = turned_about(rigid(position=spot - here) @ arm.wrist, spot, heading)
            angles, reached, _ = limb.reach(base, wrist, start)
            if reached:
                found.append((cost + 0.3 * turning + limb.effort(angles), angles))
    return [angles for _, angles in sorted(found, key=lambda entry: entry[0])]


def _closed_around(arm: Arm, grasp: Grasp) -> bool:
    there = np.linalg.norm(grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.01
    return bool(there and arm.hand.aperture(arm.posture) < arm.hand.aperture(grasp.ready) - 0.001)
