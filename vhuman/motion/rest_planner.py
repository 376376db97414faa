"""Going back to standing relaxed: the arms come down or draw their loads in, and the legs straighten."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from ..animation.interpolation import Keys
from ..animation.timing import SMOOTH, minimum_jerk, sharpened
from ..body.colliders import ARMS, HANDS, LEGS, SKIN
from ..body.hanim import SIDES
from ..collision.world import Pairing
from ..support.failure import Code, Failure, failing_as, first_feasible
from .actor_state import ActorState, ArmState
from .motion_request import CROUCHING, ArmMotion, MotionRequest, crouching_time
from .retreat import carrying_angles, way_out
from .trajectory import Trajectory, planted

_LETTING_DOWN = 0.7  # seconds, at the least
_FINGERS_RELAX_FROM = 0.3  # of the time; until then they are clear of what they let go only if they stay open
_OVER_THE_LAP = 0.03  # metres


@dataclass(frozen=True, eq=False)
class RestRequest:
    sides: list[str]  # the first has the trunk
    pose: np.ndarray  # to come to
    lasting: Callable[[float], float]  # the seconds for a movement, given its natural ones
    lap: np.ndarray | None  # the pelvis offset on a seat, above whose thighs a load is to be held
    may_detour: bool


@dataclass(frozen=True, eq=False)
class RestPlan:
    motions: list[tuple[ArmMotion, float]]  # with their seconds
    rise: tuple[float, float] | None = None  # the delay and the seconds in which the legs straighten by themselves
    is_detour: bool = False  # it only gets a hand out of a tight place

    @property
    def sharpness(self) -> tuple[float, float]:
        """Of the rise: one that starts with the arms starts as they do."""
        return self.motions[0][0].sharpness if self.motions and self.rise and not self.rise[0] else SMOOTH

    def trajectory(self, body: ActorState) -> Trajectory:
        delay, seconds = self.rise or (0.0, 0.0)
        times = np.linspace(0, max(delay + seconds, *(own for _, own in self.motions), 1e-3), 60)
        poses, risen = np.repeat(body.pose[None], len(times), 0), 0 * times
        if self.rise is not None:
            risen = sharpened(np.clip((times - delay) / seconds, 0, 1), *self.sharpness)
        for motion, own in self.motions[::-1]:
            poses = motion.poses(progress := motion.progress(times / own), poses)
            risen = risen if motion.request.lag is None else np.minimum(progress / CROUCHING, 1)
        sides = {s for motion, _ in self.motions for s in (motion.side if motion.route.second is None else SIDES)}
        rows = [row for side in sides for row in body.context.hanging[side].scope]
        shifts = np.outer(minimum_jerk(risen), -body.footing.pelvis_offset)
        return Trajectory(body, times, poses, rows, planted(body, len(times), shifts))


def moves_whole_body(body: ActorState, sides: list[str]) -> bool:
    return all(side in sides or hand.is_in for side, hand in body.hands.items())


def plan_rest(body: ActorState, request: RestRequest) -> RestPlan:
    """Where no one curve leads home, a hand first backs out of where it is."""
    is_whole, first = moves_whole_body(body, request.sides), body.arms[request.sides[0]]
    rises, motions = (
        is_whole and body.seat is None and bool(body.footing.pelvis_offset.any()),
        list[tuple[ArmMotion, float]](),
    )
    hanging = [side for side in request.sides[1:] if body.idle_rows[body.context.hanging[side].scope].all()]
    sides = [s for s in request.sides if s not in hanging and (body.hands[s].leads or not body.hands[s].bears)]
    for side in sides:
        arm = body.arms[side]
        options = [arm] if not (rises and first.bears) else []
        if rises and arm.grip is not None and len(sides) == 1:  # rising with it takes the knees out of a load's way
            options.append(body.standing_at(body.root_transform, np.zeros(3)).arms[side])
        try:
            motion = first_feasible(lambda arm: _way_home(arm, request, is_whole), options, Failure())
        except Failure:
            if not request.may_detour or (detour := way_out(arm)) is None:
                raise
            return RestPlan([(detour, detour.seconds)], is_detour=True)
        motions.append((motion, request.lasting(max(motion.seconds, _LETTING_DOWN * (arm.grip is None)))))
        body, rises = _while_moving(body, motion), rises and motion.request.lag is None
    return RestPlan(motions, _rise(body, motions) if rises else None)


def _while_moving(body: ActorState, motion: ArmMotion) -> ActorState:
    limb = motion.request.limb
    trunk_goal = motion.goal[limb.trunk] if limb.free[limb.trunk].any() else None
    hand = replace(body.hands[motion.side], is_out=True, is_in=False, is_busy=True, trunk_goal=trunk_goal)
    return replace(body, hands={**body.hands, motion.side: hand})


def _alone(request: MotionRequest) -> MotionRequest:
    """Without the other arm, if that is on a route of its own and takes the trunk along."""
    other = request.arm.other
    return request if other.trunk_goal is None else request.declaring(parts=set(SKIN) - set(ARMS[other.side]))


def _way_home(arm: ArmState, request: RestRequest, is_whole: bool) -> ArmMotion:
    return _let_down(arm, request.pose, is_whole) if arm.grip is None else _draw_in(arm, request.lap, is_whole)


def _let_down(arm: ArmState, rest: np.ndarray, is_whole: bool) -> ArmMotion:
    limb, pose, hanging = (
        arm.limb if is_whole else arm.limb.without_trunk(),
        arm.actor.pose.copy(),
        arm.actor.context.hanging,
    )
    limb.chain.write(pose, np.where(limb.free, limb.chain.read(rest), arm.coming_angles))
    if not arm.actor.has_clip:
        pose[arm.hand.rows] = rest[arm.hand.rows]
        pose[hanging[arm.side].scope] = hanging[arm.side].hanging(pose)
    goal = limb.chain.read(pose)
    request = _alone(MotionRequest.of(arm, limb)).toward(limb.chain.tip(arm.base, goal)[None, :3, 3])
    fingers = Keys((0, _FINGERS_RELAX_FROM, 1), (arm.posture, arm.posture, arm.hand.posture(rest)))
    if request.in_the_way(goal, fingers.states[-1]):  # some bodies have no relaxed pose that is clear of themselves
        request = request.declaring(self_collision=False)
    return request.plan(goal, fingers)


def _draw_in(arm: ArmState, lap: np.ndarray | None, is_whole: bool) -> ArmMotion:
    ways = carrying_angles(arm, upright=is_whole and not arm.actor.has_clip)
    if lap is not None:
        seated = MotionRequest.of(arm.actor.standing_at(arm.actor.root_transform, lap).arms[arm.side])
        ways = [angles for angles in ways if _is_off_the_lap(seated, angles)]
    wrists = np.array([arm.limb.chain.tip(arm.base, angles)[:3, 3] for angles in (arm.angles, *ways)])
    request = _alone(MotionRequest.of(arm)).toward(wrists)
    free = list(islice((angles for angles in ways if not request.in_the_way(angles, arm.posture)), 3))
    no_room = Failure(f"there is no room for {arm} to rest with what it holds", Code.BLOCKED)
    plans = [request, *[request.declaring(self_collision=False)] * (arm.actor.anatomy.bulk.neck < 0.5)]  # from a beard
    return first_feasible(lambda way: MotionRequest.plan(*way), product(plans, free), no_room)


def _is_off_the_lap(request: MotionRequest, angles: np.ndarray) -> bool:
    """Are the hand and what it holds well clear of the legs, at these angles?"""
    there, body = request.arrived(angles, request.arm.posture), request.body.body
    frames, legs = there.frames[body], tuple((leg, None) for leg in LEGS)
    pairings = [Pairing(body, frames, thing, at[:, None], legs) for thing, at in there.transforms.items()]
    pairings.append(Pairing(body, frames, body, frames, tuple((leg, HANDS[request.arm.side]) for leg in LEGS)))
    return all(pairing.gaps(np.full(2, _OVER_THE_LAP), precision=1.0).min() >= _OVER_THE_LAP for pairing in pairings)


def _rise(body: ActorState, motions: list[tuple[ArmMotion, float]]) -> tuple[float, float]:
    """From a crouch: together with the arms, or as soon after them as there is room."""
    seconds, arms = crouching_time(body.footing.pelvis_offset), max((own for _, own in motions), default=0.0)
    seconds = max(seconds, CROUCHING * arms)

    def proved(delay: float) -> tuple[float, float]:
        trajectory = RestPlan(motions, (delay, seconds)).trajectory(body)
        if violation := trajectory.obstruction(margin=-1.0, self_collision=False):
            raise violation.blockage
        return delay, seconds

    with failing_as(f"{body.name} has no room to stand up"):
        return first_feasible(proved, (0.0, 0.15 * arms, 0.5 * arms, arms), Failure())
