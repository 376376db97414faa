"""Reach: bring a hand to a point, an object or a port."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure, Hopeless
from ...animation.program import Priority
from ...animation.pursuit import Pursuit
from ...animation.route import Route
from ...geometry.transforms import moved, rigid
from ...grasping.choices import natural_reach
from ...grasping.grasp import WIDEST_AT, Grasp
from ...motion.bimanual_grasp_planner import wants_both
from ...motion.goal_poses import Ends
from ...motion.grasp_cache import GraspCacheKey
from ...motion.grasp_planner import GraspPlan, GraspRequest, nearer_first, plan_grasp, reacher_of, shortfall
from ...motion.motion_request import MotionRequest, steady
from ...support.errors import InputError
from ...world.conveyors import foreseen
from ...world.objects import Thing, riding_on, supposing
from ...world.ports.port import Port
from .. import parameters
from ..behavior import Behavior, HandBehavior, Notes
from ..parameters import Parameter
from ..transport.carry import Carry
from ..transport.onward_poses import onward_ends
from ..wait import Wait
from .bimanual_grasp import Clasping
from .grasp_close import GraspClose
from .grasp_open import GraspOpen
from .hint_parameters import Hinted
from .interception import REACHING, intercept
from .release import Release
from .rest import Rest
from .task_constraints import demanded, insist

_EYES_LEAD = 0.17  # seconds
_MOST_ATTEMPTS = 6
_LONGEST_WATCH = 8.0  # seconds
_LARGE = 0.3  # metres of radius
_BULKY = 0.12  # hip heights of radius
_MOVING = 0.02  # metres a second


class Reach(Hinted):
    """Brings a hand to a point, or into place around an object, following the object if it moves.

    A `hand`, `grasp-port` or `grasp-type` is honoured, or the reach fails. What begins with `prefer-` is a hint, and
    is kept as far as it gives a grasp that holds. A hand that has just let go of something goes to rest if the other
    takes over from it. Where the plan names none of these, both hands take a wide dish, and whatever one cannot.
    """

    object = Parameter(parameters.thing, "The object to reach for.")
    grasp_port = Parameter(parameters.text, "One of its ports. By default, the best one.", also=("port",))
    grasp_type = Parameter(parameters.grasp_type, "By default, that of the grasp that follows, or the best one.")
    position = Parameter(
        parameters.vector, "Instead of an object: a point for the hollow of the hand.", also=("point",)
    )

    onward: Callable[[Arm], tuple[Ends, Ends]] | None = None  # for a caller that knows where the thing is to go
    vet: Callable[[Arm, Grasp, np.ndarray], None] | None = None  # or that has a test of its own for a grasp
    insists = False  # on a grasp that serves the later steps
    follows = True
    _port: Port | None = None
    _attempts = 1
    _watched = 0.0
    _foreseen = _clasped = False
    _tried_both = ""  # why two hands will not do

    def check(self) -> None:
        if (self.object is None) == (self.position is None):
            raise InputError("Reach needs an object or a position, and not both. Give one.", self.where)
        self._port = parameters.port_of(self.object, self.grasp_port)
        self.check_hint()

    def start(self) -> None:
        if self._clasped:
            return
        if (thing := self.object) is not None:
            self.claim(thing)
            self.world.weigh(thing)
            if self.world.is_moving(thing):  # it is falling or rolling: watch it come to rest
                self.actor.look_at(lambda: thing.centre)
            elif (meeting := intercept(self, thing)) is not None:
                self.actor.look_at(lambda: thing.centre)
                if meeting[0] > 0:
                    self.first(self.spawn(Wait, duration=meeting[0]))
                else:
                    self._take_aim(thing, foreseen(self.world, meeting[1]))
            else:
                self._take_aim(thing, {})
        elif (point := self.position) is not None:
            self.actor.look_at(lambda: point)
            arms = nearer_first([self.actor.arms[side] for side in self.hand or "rl"], point)
            if planned := self.from_somewhere(arms[:1], point, lambda arms: self._way_to(arms[0], point)):
                self._use(planned[0].arm).pursuit = None
                self.travel(planned[0], planned[1], *self._times(planned[1].duration))

    def _way_to(self, arm: Arm, point: np.ndarray) -> tuple[MotionRequest, Route]:
        if (short := shortfall(reacher_of(arm), point)) > 0.005:
            raise Failure(f"the point is out of reach, by about {100 * short:.0f} cm")
        request = replace(MotionRequest.now(arm).toward(point[None]), arc=self.manner()[1])
        angles = natural_reach(reacher_of(arm), point)
        if culprit := request.in_the_way(angles, arm.posture):
            raise Failure(f"cannot reach the point: {culprit} is in the way")
        return request, request.route(angles, steady(arm.posture))

    def update(self, dt: float) -> bool:
        if self._clasped:
            return True
        if not self.programs:
            self._watched += dt
            if self._watched > _LONGEST_WATCH and self.object is not None:
                raise Failure(f"{self.object.name} does not come to rest")
            self.start()
            return False
        thing, pursuit, motion = self.object, self.arm.pursuit, self.arm.motion
        if thing is not None and pursuit is not None and motion is not None:
            # While the eyes lead, they also see whether it is moving, and so where it will be.
            watched = motion.elapsed >= motion.delay > 0 and motion.progress < 0.1
            if watched and not self._foreseen and not pursuit.lost and np.linalg.norm(pursuit.velocity) > _MOVING:
                self._start_again(thing, {thing: rigid(position=pursuit.velocity * motion.duration) @ thing.transform})
            elif pursuit.lost:
                self._start_again(thing, foreseen(self.world, REACHING))
        if done := self.prelude is None and super().update(dt):
            self.arm.opening = None
        return done

    def halt(self) -> None:
        super().halt()
        if self.programs:
            self.arm.opening = None
            if self.arm.pursuit is not None:
                self.arm.pursuit.stop()

    def _start_again(self, thing: Thing, later: dict[Thing, np.ndarray]) -> None:
        if self._attempts == _MOST_ATTEMPTS:
            raise Failure(f"{thing.name} keeps getting away")
        self._attempts += 1
        abandoned, self.arguments["hand"] = list(self.programs), self.arm.side
        self._take_aim(thing, later)
        for program in abandoned:
            self.programs.remove(program)
            if self.prelude is None:
                self.actor.arbiter.stop(program)
            else:
                program.halt()
        if self.prelude is not None:
            self._journeys = self.arm.opening = None

    def _again(self) -> Reach:
        """A fresh reach like this one, which will find another grasp."""
        again = copy(self)
        again.arguments = {name: value for name, value in self.arguments.items() if name not in ("begin", "end")}
        again.arguments["hand"], again.programs, again._attempts, again._journeys = self.arm.side, [], 2, None
        return again

    def _use(self, arm: Arm) -> Arm:
        self.arm = self.notes.arms[self.actor] = arm
        return arm

    def _times(self, natural: float) -> tuple[float, float]:
        """How long the hand moves, and how long it waits for the eyes first."""
        whole = self.lasting(natural + _EYES_LEAD)
        lead = min(_EYES_LEAD, 0.15 * whole) if self._attempts == 1 else 0.0
        return whole - lead, lead

    def _take_aim(self, thing: Thing, later: dict[Thing, np.ndarray]) -> None:
        """`later` has moving things where they will be when the hand arrives."""
        sequel = self._sequel()
        side = self.hand or next((step.hand for step in sequel if step.hand), None)
        named = [self.actor.arms[s] for s in side or "rl"]
        arms = [arm for arm in named if arm.grip is None and (side or arm.opening is None)]
        carrying = [step for step in sequel if isinstance(step, Carry)]
        spot = thing.shape.centre if self._port is None else self._port.frame[:3, 3]
        self.actor.look_at(riding_on(thing, spot))
        if isinstance(thing.holder, Arm):
            raise Failure(f"{thing.name} is already in {thing.holder} of {thing.holder.actor.name}")
        if not arms:
            raise Failure(" and ".join(f"{a} holds {a.grip.thing.name}" if a.grip else f"{a} is busy" for a in named))
        if thing.fixed and carrying:
            raise Failure(f"{thing.name} is fixed in place")
        types = (step.arguments.get("grasp-type") for step in (self, *sequel))
        onward = partial(onward_ends, carrying, thing) if carrying else self.onward
        following = next((step for step in self.later if not isinstance(step, GraspOpen)), None)
        closes = isinstance(following, GraspClose) and following.begin is None and following.end is None
        grasp_request = GraspRequest(thing, self._port, next(filter(None, types), None), closes, onward)
        opening, arc = self.manner()
        grasp_request = replace(grasp_request, hint=self.hint(thing), opening=opening, arc=arc, vet=self.vet)
        grasp_request = demanded(grasp_request, self.later, arms)
        if self.insists:
            grasp_request = replace(grasp_request, vet=lambda arm, grasp, _: insist(grasp_request, arm, grasp))
        if self._attempts == 1 and not (grasp_request.hint.is_given or grasp_request.vet or self.onward):
            facts = grasp_request.port, grasp_request.type, closes, opening, arc
            grasp_request = replace(
                grasp_request, cache_key=lambda arms: _grasp_cache_key(arms, thing, facts, self.later)
            )
        grasp_request = replace(
            grasp_request, rehearsed=self._rehearsed if isinstance(self._rehearsed, GraspPlan) else None
        )
        self._rehearsed, self._foreseen = None, thing in later
        both = len(arms) == 2 and not later and not self._tried_both and _open_to_both(grasp_request, sequel)
        if both and not self._moves and self._prefers_both(grasp_request):
            with self.actor.search_budget.in_part():  # one hand is to have its chance
                if self._take_with_both(grasp_request) is None:
                    return
        try:
            with supposing({thing: thing.transform, **later}):  # a search of several ticks sees it stand still
                arms = sorted(nearer_first(arms, thing.centre), key=lambda arm: arm.side != grasp_request.hint.side)
                nearest = _handy_point(thing, self._port, self.actor.frames[0, :3, 3])
                grasp_plan = self.from_somewhere(arms, nearest, lambda arms: plan_grasp(arms, grasp_request), thing)
        except Failure as failure:
            if not both or not (
                isinstance(failure, Hopeless) or thing.shape.radius > _BULKY * self.actor.footing.hip_height
            ):
                raise
            if reason := self._tried_both or self._take_with_both(grasp_request):
                raise type(failure)(f"{failure}; and with both hands, {reason}") from None
            return
        if grasp_plan is None:
            return

        last, arm, grasp = self.notes.arms.get(self.actor), self._use(grasp_plan.request.arm), grasp_plan.grasp
        if not side and last is arm.other and _lingers(last):
            self.first(Rest(self.actor, {}, Notes({self.actor: last}), self.where))
            return
        duration, lead = self._times(grasp_plan.route.duration)
        arm.grasp, arm.pursuit = grasp, Pursuit(riding_on(grasp.thing, grasp.wrist))
        arm.reach_again = self._again
        arm.opening = grasp_plan.fingers.states[1], lead + WIDEST_AT * duration
        self.travel(grasp_plan.request, grasp_plan.route, duration, lead)
        if self._foreseen and arm.motion is not None:  # the thing is on its way to where the route ends
            arm.motion.heeds_from = 0.42
        # The route is clear only for these postures, so the hand takes them unless a GraspOpen knows better.
        self.run(arm.shaping(grasp_plan.fingers, duration, Priority.AIDING)).delay = lead

    def _prefers_both(self, grasp_request: GraspRequest) -> bool:
        hint, thing = grasp_request.hint, grasp_request.thing
        hinted = hint.side or hint.type or hint.hold or thing.ports or self.actor.stage.pins.get(thing)
        return not hinted and wants_both(self.actor, thing)

    def _take_with_both(self, grasp_request: GraspRequest) -> str | None:
        """Set about it, as far as holding it. If that cannot be done, returns why."""
        clasping = self.spawn(Clasping, walk=self.walk, tempo=self.tempo)
        thing, (near, distant) = (
            grasp_request.thing,
            grasp_request.onward(self.actor.arms["r"]) if grasp_request.onward else ([], []),
        )
        places = [thing.transform, *(end for end, _ in distant or near)]
        heights = [float(moved(place, thing.shape.centre)[1]) for place in places]
        clasping.thing, clasping.heights = thing, (min(heights), max(heights))
        try:
            clasping.prepare()
        except Failure as failure:
            self._tried_both = str(failure)
            return self._tried_both
        self._clasped = True
        self.first(clasping)
        return None

    def _sequel(self) -> list[HandBehavior]:
        """What the plan does with this hand before it reaches for something else."""
        sequel = []
        for step in self.later:
            if isinstance(step, HandBehavior) and (not self.hand or step.hand in (None, self.hand)):
                if isinstance(step, Reach):
                    break
                sequel.append(step)
        return sequel


def _open_to_both(grasp_request: GraspRequest, sequel: list[HandBehavior]) -> bool:
    """Does the plan leave the grasp open, and do nothing with the thing that takes one hand?"""
    while_held = takewhile(lambda step: not isinstance(step, Release), sequel)
    free = grasp_request.closes and not (grasp_request.port or grasp_request.type or grasp_request.thing.fixed)
    return free and all(step.suits_both_hands for step in while_held)


def _grasp_cache_key(
    arms: list[Arm], thing: Thing, facts: tuple[object, ...], later: Iterable[Behavior]
) -> GraspCacheKey | None:
    """The key of a grasp in the cache. None if the plan does more with the thing than to carry it."""
    goals = list[np.ndarray]()
    for step in takewhile(lambda step: not isinstance(step, Release), later):
        if isinstance(step, Carry) and (aim := step.aim()) is not None:
            facts, goals = (*facts, aim.facts), [*goals, *aim.points]
        elif not isinstance(step, GraspOpen | GraspClose):
            return None
    return GraspCacheKey.of(arms, thing, facts, goals)


def _handy_point(thing: Thing, port: Port | None, body: np.ndarray) -> np.ndarray:
    """About where a hand will take hold: at the port, or at the middle, or at the near side of something large."""
    if port is not None or thing.ports:
        ports = [port] if port else thing.ports
        return min(
            (moved(thing.transform, p.frame[:3, 3]) for p in ports), key=lambda at: float(np.linalg.norm(at - body))
        )
    if thing.shape.radius < _LARGE:
        return thing.centre
    points = moved(thing.transform, thing.shape.outline)
    return np.asarray(points[np.linalg.norm(points - body, axis=1).argmin()])


def _lingers(arm: Arm) -> bool:
    """Is it still where it let go of something?"""
    return arm.grip is None and arm.grasp is not None and arm.pursuit is None and bool(arm.motion and arm.motion.done)
