"""Reach: bring a hand to a point, an object or a port."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from ...actor.arm import Arm
from ...actor.generator_step import Script
from ...actor.steps import TICK, Pause, Step, Until
from ...actor.trajectory_execution import Movement
from ...animation.program import Priority
from ...animation.pursuit import Pursuit
from ...animation.target import Target
from ...animation.timing import unsharpened
from ...geometry.transforms import rigid, transform_points
from ...grasping.grasp import WIDEST_AT, Grasp
from ...motion.actor_state import ActorState, ArmState
from ...motion.bimanual_grasp_planner import prefers_both
from ...motion.carry_planner import onward_ends
from ...motion.goal_poses import Ends, nearer_first
from ...motion.grasp_planner import GraspPlan, GraspRequest, plan_reach
from ...motion.interception import REACHING, intercept
from ...motion.lookahead import holding
from ...motion.motion_request import ArmMotion
from ...support.errors import InputError
from ...support.failure import Code, Failure
from ...world.objects import RidingOn, Thing
from .. import parameters
from ..approach import Approach, DryRun
from ..behavior import Notes
from ..hand_behavior import HandBehavior
from ..parameters import Parameter
from ..transport.carry import Carry
from ..wait import Wait
from .bimanual_grasp import BimanualGrasp
from .grasp_close import GraspClose
from .grasp_open import GraspOpen
from .grip_selection import GripSelection, decisive_step
from .hint_parameters import Hinted
from .release import Release
from .rest import Rest
from .task_constraints import carry_aims, constrained, is_open_to_both

_EYES_LEAD = 0.17  # seconds
_MOST_ATTEMPTS = 6
_LONGEST_WATCH = 8.0  # seconds
_BULKY = 0.12  # hip heights of radius
_MOVING = 0.02  # metres a second
_HEEDING = 0.42  # the share of its time after which a reach follows a thing that is on its way to the route's end

Places = dict[Thing, np.ndarray]  # of moving things, when the hand arrives


class Reach(Hinted):
    """Brings a hand to a point, or into place around an object, following the object if it moves.

    A `hand`, `grasp-port` or `grasp-type` is honoured, or the reach fails. What begins with `prefer-` is a hint, and
    is kept as far as it gives a grasp that holds. A hand that has just let go of something goes to rest if the other
    takes over from it. Where the plan names none of these, both hands take a wide dish, and whatever one cannot.
    If the plan is to take the object somewhere, a hand that has it already keeps it.
    """

    object = Parameter(parameters.thing, "The object to reach for.")
    grasp_port = Parameter(parameters.text, "One of its ports. By default, the best one.", also=("port",))
    grasp_type = Parameter(parameters.grasp_type, "By default, that of the grasp that follows, or the best one.")
    position = Parameter(
        parameters.vector, "Instead of an object: a point for the hollow of the hand.", also=("point",)
    )

    onward: Callable[[ArmState], tuple[Ends, Ends]] | None = None  # for a caller that knows where the thing is to go
    vet: Callable[[ArmState, Grasp, np.ndarray], None] | None = None  # or that has a test of its own for a grasp
    insists = False  # on a grasp that serves the later steps
    attempts, follows, purpose = 1, True, "take"
    is_retry = False  # the fingers have closed once, in vain
    _not_with_both: Failure | None = None

    def check(self) -> None:
        if (self.object is None) == (self.position is None):
            raise InputError("Reach needs an object or a position, and not both. Give one.", self.where)
        self._port, self._side = parameters.port_of(self.object, self.grasp_port), self.hand
        super().check()

    def run(self) -> Script:
        if (holder := self._has_it_already()) is not None:
            self.use(holder.side)
            self.keeps_its_grip = True
            yield Pause(2 * TICK)  # for a GraspOpen beside it to see that
        elif self.object is not None:
            yield from self._reach_for(self.object)
        elif (point := self.position) is not None:
            self.actor.look_at(Target(point))
            side = nearer_first(self.actor.arm_states(self.hand or "rl"), point)[0].side
            motion = yield from self.approach(side, point, lambda arms: plan_reach(arms[0], point, self.manner()[1]))
            self.use(side)
            movement = self.movement()
            yield movement.travel(motion, *self._times(motion, movement))

    @property
    def plans_ahead(self) -> bool:
        return self.object is not None and not self.wants_both

    def plan_ahead(self, body: ActorState) -> None:
        sequel, thing = self._sequel(), self.object and body.world[self.object]
        free = [body.arms[side] for side in self._named_side(sequel) or "rl" if body.hands[side].grip is None]
        if thing is None or not free or thing in body.load:
            return
        with DryRun(self) as approach:
            arms, selection = nearer_first(free, thing.centre), GripSelection(self, approach)
            request = self._request(thing, arms, sequel, None)
            if self._is_free(request) and selection.is_for_use and selection.for_use(arms, request) is not None:
                return
            if not (len(arms) == 2 and is_open_to_both(request, sequel) and prefers_both(body, request)):
                selection.handiest(sorted(arms, key=lambda arm: arm.side != request.hint.side), request)

    def _named_side(self, sequel: list[HandBehavior]) -> str | None:
        return self._side or next((step.hand for step in sequel if step.hand), None)

    def _is_free(self, request: GraspRequest) -> bool:
        """May it choose the grip for the thing's use?"""
        return request.closes and not (self.onward or self.vet or request.hint.type or self.wants_both)

    def _has_it_already(self) -> Arm | None:
        """The hand that holds the thing, if the plan is only to take it somewhere, as when that is tried again."""
        decisive, arms = decisive_step(self.later), (self.actor.arms[side] for side in self._side or "rl")
        if not isinstance(decisive, Carry) or decisive.purpose != "move" or self.attempts > 1:
            return None
        holders = (arm for arm in arms if arm.grip and arm.grip.thing is self.object)
        return next((arm for arm in holders if arm.leads and arm.holds_unaided), None)

    def _reach_for(self, thing: Thing) -> Script:
        """It aims again whenever the thing turns out to be going elsewhere."""
        approach = Approach(self)
        selection = GripSelection(self, approach)
        movement: Movement | None = None
        for arm in self.actor.arms.values():
            if arm.grip is not None and arm.grip.thing is thing and arm.grip.is_braced:  # a slide was stopped
                yield self.spawn(Release, hand=arm.side)
        later = yield from self._foresee(thing)
        while True:
            found = self._plan(approach, selection, thing, later)
            if isinstance(found, Step):
                if movement is not None:
                    movement.stop()
                yield found
                if isinstance(found, BimanualGrasp):
                    return
                later = yield from self._foresee(thing)
                continue
            if movement is not None:
                movement.discard()
            movement, new_aim = self._set_off(found, thing in later), partial(self._new_aim, thing, thing in later)
            yield Until(new_aim, movement, is_polled=False)
            if not (later := new_aim()):
                self.arm.opening = None
                return
            if self.attempts == _MOST_ATTEMPTS:
                raise Failure(f"{thing.name} keeps getting away", Code.TARGET_MOVED)
            self.attempts, self._side = self.attempts + 1, self.arm.side
            later = {other: place for other, place in later.items() if place is not other.transform}

    def _foresee(self, thing: Thing) -> Generator[Step, None, Places]:
        """Wait for a thing to come to rest, or within reach if it is on a belt."""
        world, start = self.world, self.actor.simulation.time
        while True:
            self.claim(thing)
            world.weigh(thing)
            bearer = next((bearer for bearer in world.drives if thing in world.load_of(bearer)), None)
            if bearer is None and not world.is_moving(thing):
                return {}
            self.actor.look_at(lambda: thing.centre)
            if bearer is None or world.is_moving(thing):
                yield Until(lambda: not world.is_moving(thing) or self.actor.simulation.time > start + _LONGEST_WATCH)
                if world.is_moving(thing):
                    raise Failure(f"{thing.name} does not come to rest", Code.TARGET_MOVED)
                continue
            wait, ahead = intercept(self.actor.arm_states(self._side or "rl"), thing.state, bearer.state)
            if not wait:
                return world.foreseen(ahead)
            yield self.spawn(Wait, duration=wait)

    def _new_aim(self, thing: Thing, was_foreseen: bool) -> Places:
        """Empty while the hand can keep to its route. While the eyes lead, they see whether the thing is moving."""
        pursuit, motion = self.arm.pursuit, self.arm.motion
        if pursuit is None or motion is None:
            return {}
        if pursuit.lost:
            return {thing: thing.transform} | self.world.foreseen(REACHING)
        is_watched = not was_foreseen and motion.progress < 0.1 and motion.elapsed >= motion.delay > 0
        if is_watched and np.linalg.norm(pursuit.velocity) > _MOVING:
            return {thing: rigid(position=pursuit.velocity * motion.duration) @ thing.transform}
        return {}

    def _times(self, motion: ArmMotion, movement: Movement) -> tuple[float, float]:
        """How long the hand moves, and how long it waits first: for the eyes, or for the last stride."""
        whole, arriving, self.arriving = self.lasting(motion.seconds + _EYES_LEAD), self.arriving, None
        lead = min(_EYES_LEAD, 0.15 * whole) if self.attempts == 1 else 0.0
        return whole - lead, movement.in_last_stride(arriving, [motion], whole - lead) if arriving else lead

    def _plan(self, approach: Approach, selection: GripSelection, thing: Thing, later: Places) -> GraspPlan | Step:
        actor, sequel = self.actor, self._sequel()
        side = self._named_side(sequel)
        named = [actor.arms[own] for own in side or "rl"]
        sides = [arm.side for arm in named if arm.grip is None and (side or arm.opening is None)]
        actor.look_at(RidingOn(thing, thing.shape.centre if self._port is None else self._port.frame[:3, 3]))
        if isinstance(thing.holder, Arm):
            raise Failure(f"{thing.name} is already in {thing.holder} of {thing.holder.actor.name}", Code.BUSY)
        if not sides:
            doings = (f"{arm} holds {arm.grip.thing.name}" if arm.grip else f"{arm} is busy" for arm in named)
            raise Failure(" and ".join(doings), Code.BUSY)
        body = approach.body()
        body = replace(body, world=body.world.with_things(later)) if later else body
        arms = nearer_first([body.arms[own] for own in sides], body.world[thing].centre)
        request, approach.rehearsed = self._request(body.world[thing], arms, sequel, approach.rehearsed), None
        is_for_use = selection.is_for_use and self._is_free(request) and not later
        if is_for_use and (found := selection.for_use(arms, request)) is not None:
            return self._after_the_other(found, side)
        if self.wants_both:
            if len(arms) < 2:
                raise Failure(f"both hands are asked for, and only {arms[0]} is free", Code.BUSY)
            if both := self._with_both(request, body):
                return both
            assert self._not_with_both is not None
            raise Failure(f"cannot take {thing.name} in both hands: {self._not_with_both}", self._not_with_both.code)
        may_use_both = len(arms) == 2 and not later and not self._not_with_both and is_open_to_both(request, sequel)
        if may_use_both and not approach.moves and prefers_both(body, request):
            with actor.context.budget.in_part():  # one hand is to have its chance
                if both := self._with_both(request, body):
                    return both
        arms.sort(key=lambda arm: arm.side != request.hint.side)
        try:
            found = selection.handiest(arms, request)
        except Failure as failure:
            is_bulky = failure.code.is_hopeless or thing.shape.radius > _BULKY * body.footing.hip_height
            if may_use_both and is_bulky and not self._not_with_both and (both := self._with_both(request, body)):
                return both
            if not later and (found := selection.last_resort(arms, request, failure)) is not None:
                return self._after_the_other(found, side)
            if may_use_both and is_bulky:
                raise Failure(f"{failure}; and with both hands, {self._not_with_both}", failure.code) from None
            raise
        return self._after_the_other(found, side)

    def _after_the_other(self, found: GraspPlan | Step, side: str | None) -> GraspPlan | Step:
        """A hand that has just let go of something first goes to rest."""
        if isinstance(found, GraspPlan):
            last, arm = self.notes.arms.get(self.actor), self.use(found.motion.side)
            if not side and last is arm.other and last.lingers:
                return Rest(self.actor, {}, Notes({self.actor: last}), self.where)
        return found

    def _request(self, thing: Thing, arms: list[ArmState], sequel: list[HandBehavior], known: Any) -> GraspRequest:
        """All that this step and the rest of the plan ask of the grasp."""
        carries = [(step, goal) for step in sequel if (goal := step.carry_goal(arms[0].world))]
        onward, following = self.onward, next((step for step in self.later if not isinstance(step, GraspOpen)), None)
        if carries and thing.fixed:
            raise Failure(f"{thing.name} is fixed in place", Code.UNSUITABLE)
        for step, goal in carries[-1:]:
            onward = partial(onward_ends, goal, goal.is_afoot and step.arguments.get("walk") is not False, thing)
        kind = next(filter(None, (step.arguments.get("grasp-type") for step in (self, *sequel))), None)
        closes = isinstance(following, GraspClose) and following.begin is None and following.end is None
        request = GraspRequest(thing, self._port, kind, closes, onward, self.hint(thing), *self.manner(), self.vet)
        request = replace(request, rehearsed=known if isinstance(known, GraspPlan) else None, is_retry=self.is_retry)
        request = constrained(self.later, request, arms)
        if self.insists:
            return replace(request, vet=request.insist)
        is_plain = self.attempts == 1 and not (request.hint.is_given or self.vet or self.onward)
        return replace(request, aims=carry_aims(self.later, arms[0].world)) if is_plain else request

    def _with_both(self, request: GraspRequest, body: ActorState) -> BimanualGrasp | None:
        """The step that takes hold with both hands, if they can."""
        near, distant = request.onward(body.arms["r"]) if request.onward else ([], [])
        thing = request.thing
        ends = [transform_points(at, thing.shape.centre) for at, _ in distant or near]
        upstairs = ends[0][1] - body.as_from_here(ends[0]) if ends else 0.0
        heights = [float(thing.centre[1]), *(float(end[1] - upstairs) for end in ends)]
        both = self.spawn(BimanualGrasp, thing=thing.live, heights=heights, walk=self.walk, tempo=self.tempo)
        try:
            return both.planned()
        except Failure as failure:
            self._not_with_both = failure
            return None

    def _set_off(self, plan: GraspPlan, is_foreseen: bool) -> Movement:
        """The route is clear only for its own postures, so the hand takes them unless a GraspOpen knows better."""
        arm, grasp, movement = self.arm, plan.grasp.live, self.movement()
        seconds, lead = self._times(plan.motion, movement)
        assert plan.motion.fingers is not None
        arm.grasp, arm.uptake, arm.reach_again, arm.closing = grasp, plan.uptake, self._again, []
        arm.opening = plan.motion.fingers.states[1], lead + unsharpened(WIDEST_AT, *plan.motion.sharpness) * seconds
        pursuit = Pursuit(RidingOn(grasp.thing, grasp.wrist))
        movement.travel(plan.motion, seconds, lead, pursuit, Priority.AIDING)
        movement.on_halt = arm.give_up_reaching
        if plan.uptake is None and not is_foreseen:
            self.foresee(partial(holding, plan))
        if is_foreseen and arm.motion is not None:
            arm.motion.heeds_from = _HEEDING
        return movement

    def _again(self) -> Reach:
        """A fresh reach like this one, which will find another grasp."""
        known = {name.replace("-", "_"): value for name, value in self.arguments.items()}
        known |= {"begin": None, "end": None, "hand": self.arm.side, "attempts": 2, "later": self.later}
        return self.spawn(Reach, **known, onward=self.onward, vet=self.vet, insists=self.insists, is_retry=True)

    def _sequel(self) -> list[HandBehavior]:
        """What the plan does with this hand before it reaches for something else."""
        steps = (step for step in self.later if isinstance(step, HandBehavior))
        own = (step for step in steps if not self._side or step.hand in (None, self._side))
        return list(takewhile(lambda step: not isinstance(step, Reach), own))
