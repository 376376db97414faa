"""Rest: go back to standing relaxed."""

from __future__ import annotations

from contextlib import nullcontext

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...actor.snapshot import Snapshot
from ...animation.interpolation import Keys
from ...animation.route import Route
from ...animation.timing import minimum_jerk
from ...grasping.grasp import Grasp
from ...motion.motion_request import MotionRequest, crouching_time, steady
from ...motion.retreat import carrying_angles, way_out
from .. import parameters
from ..parameters import Parameter
from ..trajectory_execution import TrajectoryExecution

_MOST_DETOURS = 2
_SECONDS = 0.7
_SECONDS_OPENING = 0.2
_SECONDS_BACK = 1.2  # about how long an arm takes to get back to a clip
_FINGERS_RELAX_FROM = 0.3  # of the time; until then they are clear of what they let go only if they stay open


class Rest(TrajectoryExecution):
    """Lets the arms down, around what is in the way, and stands up straight. A hand with a load draws it in."""

    suits_both_hands = True

    both = Parameter(parameters.flag, "true for both arms at once.")

    lap: np.ndarray | None = None  # the sink of the hips on a seat, above whose thighs a load is to be held
    _stuck: Arm | None = None

    def start(self) -> None:
        actor, used = self.actor, self.notes.arms.get(self.actor)
        self._arms = [actor.arms[self.hand]] if self.hand else [used] if used else list(actor.arms.values())
        if self.both:
            self._arms = sorted(actor.arms.values(), key=lambda arm: (arm.is_in, arm.grip is None))
        if self._arms[0].is_paired:
            self._arms = [actor.arms[side] for side in "rl"]
        self.arm, self._freed = self._arms[0], list[np.ndarray]()
        for arm in self._arms:  # fingers that were halted as they closed must first get clear
            if arm.grip is None and arm.grasp is not None and _closed_around(arm, arm.grasp):
                self.run(arm.shaping(Keys((0, 1), (arm.posture, arm.grasp.ready)), _SECONDS_OPENING))
        self._opening = bool(self.programs)
        self._detours = 0
        if not self._opening:
            self._go()

    def _go(self) -> None:
        """Where no one curve leads home, the hand first backs out of where it is."""
        self._stuck, self._journeys = None, None
        try:
            self._set_off()
        except Failure:
            self._detours += 1
            if self._stuck is None or self._detours > _MOST_DETOURS or not (found := way_out(self._stuck)):
                raise
            self.travel(found[0], found[1], found[1].duration)
            self._opening = True

    def _set_off(self) -> None:
        actor = self.actor
        whole = all(arm in self._arms or arm.is_in for arm in actor.arms.values())
        rest = actor.rest.copy()
        if actor.clip is not None:
            rest[actor.clip.scope] = actor.clip.at(actor.clip.time + _SECONDS_BACK)[actor.clip.scope]
        rises = whole and actor.seat is None and actor.footing.sink.any()
        hanging = [
            arm
            for arm in self._arms[1:]
            if {actor.arbiter.owners[row] for row in actor.hanging[arm.side].scope} == {actor.hanging[arm.side]}
        ]
        moving = [arm for arm in self._arms if not (self.both and arm in hanging) and (arm.leads or not arm.bears)]
        if rises and self._arms[0].bears:
            trips, rises = [self._draw_in(self._arms[0], whole, rising=True)], False
        else:
            try:
                trips = [
                    self._let_down(arm, rest, whole) if arm.grip is None else self._draw_in(arm, whole)
                    for arm in moving
                ]
            except Failure:
                if not rises or len(moving) > 1 or moving[0].grip is None:
                    raise
                trips, rises = [self._draw_in(moving[0], whole, rising=True)], False
        if rises:
            self._stuck = None
            self._rise(trips)
        if whole:
            actor.look_at(None)
            self._freed.append(actor.anatomy.beside_limbs)
            actor.arbiter.release(self._freed[-1])

    def update(self, dt: float) -> bool:
        if self._opening:
            self._watch()
            if all(program.done for program in self.programs):
                self._opening = False
                self._go()
            return False
        if not super().update(dt) or any(map(self.actor.arbiter.blending, self._freed)):
            return False
        for arm in self._arms:
            if arm.grip is None and arm.motion is not None:
                self.actor.arbiter.release(np.r_[arm.motion.scope, arm.hand.rows])
                arm.motion = arm.grasp = None
        return True

    def _let_down(self, arm: Arm, rest: np.ndarray, whole: bool) -> tuple[MotionRequest, Route, Keys]:
        actor, arm.pursuit, self._stuck = self.actor, None, arm
        limb = arm.limb if whole else arm.limb.without_trunk()
        pose = actor.pose.copy()
        limb.chain.write(pose, np.where(limb.free, limb.chain.read(rest), arm.coming_angles))
        if actor.clip is None:
            pose[arm.hand.rows] = rest[arm.hand.rows]
            pose[actor.hanging[arm.side].scope] = actor.hanging[arm.side].hanging(pose)
        goal = limb.chain.read(pose)
        request = MotionRequest.now(arm, limb).toward(limb.chain.tip(arm.base, goal)[None, :3, 3])
        fingers = Keys((0, _FINGERS_RELAX_FROM, 1), (arm.posture, arm.posture, arm.hand.posture(rest)))
        if request.in_the_way(goal, fingers.states[-1]):  # some bodies have no relaxed pose that is clear of themselves
            request = request.declaring(self_collision=False)
        route = request.route(goal, fingers)
        duration = self.lasting(max(route.duration, _SECONDS))
        self.travel(request, route, duration)
        self.run(arm.shaping(fingers, duration))
        return request, route, fingers

    def _draw_in(self, arm: Arm, whole: bool, rising: bool = False) -> tuple[MotionRequest, Route, Keys]:
        """With `rising`, the legs straighten as it does, which takes the knees out of the way of a large load."""
        arm.pursuit, fingers, self._stuck = None, steady(arm.posture), arm
        with self.actor.imagining(self.actor.spot, np.zeros(3)) if rising else nullcontext():
            request, route = self._way_in(arm, whole, fingers)
        self.travel(request, route, self.lasting(route.duration))
        arm.drawn_in = arm.motion
        return request, route, fingers

    def _way_in(self, arm: Arm, whole: bool, fingers: Keys) -> tuple[MotionRequest, Route]:
        reason = None
        ways = carrying_angles(arm, upright=whole and self.actor.clip is None)
        if self.lap is not None:
            with self.actor.imagining(self.actor.spot, self.lap):
                ways = [angles for angles in ways if MotionRequest.now(arm).off_the_lap(angles)]
        request = MotionRequest.now(arm).toward(
            np.array([arm.limb.chain.tip(arm.base, a)[:3, 3] for a in (arm.angles, *ways)])
        )
        for angles in [angles for angles in ways if not request.in_the_way(angles, arm.posture)][:3]:
            try:
                return request, request.route(angles, fingers)
            except Failure as failure:
                reason = failure
        raise reason or Failure(f"there is no room for {arm} to rest with what it holds")

    def _rise(self, trips: list[tuple[MotionRequest, Route, Keys]]) -> None:
        """From a crouch: together with the arms, or as soon after them as there is room."""
        sink, moments = self.actor.footing.sink, np.linspace(0, 1, 70)
        seconds, arms = crouching_time(sink), max((program.duration for program in self.programs), default=0.0)
        for delay in (0.1 * arms, 0.5 * arms, arms):
            times = moments * max(arms, delay + seconds)
            shifts = np.outer(minimum_jerk(np.clip((times - delay) / seconds, 0, 1)), -sink)
            try:
                self._sweep(trips, times, np.minimum(times / max(arms, 1e-9), 1), shifts)
            except Failure as failure:
                reason = failure
            else:
                self.programs.append(self.actor.sink(np.zeros(3), seconds))
                self.programs[-1].delay = delay
                return
        raise Failure(f"{self.actor.name} has no room to stand up: {reason}")

    def _sweep(
        self, trips: list[tuple[MotionRequest, Route, Keys]], times: np.ndarray, shares: np.ndarray, shifts: np.ndarray
    ) -> None:
        """The first arm has the trunk. Raises `Failure`."""
        body, rows = Snapshot.of(self.actor), list[int]()
        poses = np.repeat(body.pose[None], len(times), 0)
        for request, route, fingers in trips[::-1]:
            poses = request.poses(route.at(shares), [fingers.at(share) for share in shares.tolist()], poses)
            rows += self.actor.hanging[request.arm.side].scope.tolist()
        trajectory = body.trajectory(times, poses, rows, body.standing(len(times), shifts))
        policy = body.policy(margin=-1.0, self_collision=False)
        if (violation := self.actor.stage.collisions.sweep(trajectory, policy)) is not None:
            raise Failure(str(violation))


def _closed_around(arm: Arm, grasp: Grasp) -> bool:
    there = np.linalg.norm(grasp.wrist_in_world[:3, 3] - arm.wrist[:3, 3]) < 0.01
    return bool(there and arm.hand.aperture(arm.posture) < arm.hand.aperture(grasp.ready) - 0.001)
