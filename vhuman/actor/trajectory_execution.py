"""The step that carries out planned motions: it starts their motor programs, and watches over them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..animation.ik_program import InverseKinematics
from ..animation.interpolation import Interpolation, Keys
from ..animation.locomotion.walking import Walking
from ..animation.path_tracking import Tracing
from ..animation.program import MotorProgram, Priority, TimedProgram
from ..animation.pursuit import Pursuit
from ..animation.timing import minimum_jerk
from ..body.skeleton import SHIFT
from ..collision.policy import Violation
from ..geometry.transforms import transform_points
from ..motion.fingertip_planner import Push
from ..motion.motion_request import CROUCHING, ArmMotion, MotionRequest, steady
from ..motion.overlap import seconds_on_foot
from ..motion.path_tracking import Easing, Stroke, frame_at, seeds_of
from ..support.failure import Code, Failure
from ..world.body_index import Forecast
from ..world.buttons import Spring
from ..world.objects import Thing
from .actor import Actor
from .arm import Arm
from .steps import NOW, Step

Program = TypeVar("Program", bound=TimedProgram)

_AHEAD = np.linspace(0, 1.5, 46)  # seconds
_MISS = 0.002  # metres by which a wrist may end off its goal
_PATIENCE = 1.0  # seconds that it gets to close that gap
_CONTACT = 0.07  # seconds from a wrist's arrival to the middle of the time for which it is all but still
_UNMOVED = 0.001  # metres, or radians


class Movement(Step):
    """Motor programs that run together. It is done when they are, and the wrist that it moves has arrived."""

    def __init__(self, actor: Actor, title: str) -> None:
        self.actor, self.title, self.is_over = actor, title, False
        self.programs: list[TimedProgram] = []
        self.watched: list[MotorProgram] = []  # others, which it answers for if the monitor stops them
        self.on_halt: Callable[[], object] | None = None
        self.arm: Arm | None = None  # the one whose wrist must arrive: by default, the first
        self.settles = True  # it also waits for its bones to blend, and for that wrist
        self.can_halt = True  # else its programs run to their ends
        self._arms: dict[Arm, InverseKinematics] = {}
        self._ahead: tuple[MotionRequest, Callable[[], Forecast | None]] | None = None
        self._walking: Walking | None = None  # that must get to its end, for the arms to get to theirs
        self._violations, self._overdue, self._looked = actor.violations, 0.0, np.inf

    def start(self, program: Program, delay: float = 0.0) -> Program:
        program.delay, program.title = delay, program.title or f"{type(program).__name__}, for {self.title}"
        self.programs.append(program)
        self.actor.arbiter.start(program)
        return program

    def shape(
        self, arm: Arm, keys: Keys, seconds: float, delay: float = 0.0, priority: int = Priority.ACTION
    ) -> Movement:
        """Take the fingers through those postures."""
        self.start(arm.shaping(keys, seconds, priority), delay)
        return self

    def shift_pelvis(self, to: np.ndarray, seconds: float, delay: float = 0.0) -> TimedProgram:
        """Lower or raise the hips."""
        self.programs.append(program := self.actor.shift_pelvis(to, seconds))
        program.delay = delay
        return program

    def in_last_stride(self, walking: Walking | None, motions: Sequence[ArmMotion], seconds: float) -> float:
        """For motions that were planned from the end of a walk: the delay with which they can start during it."""
        if walking is None:
            return 0.0
        self._walking = walking
        self._refuse_a_halted_walk()
        both = min(seconds_on_foot(walking, motion, seconds) for motion in motions)
        return max(walking.seconds_left - both, 0.0)

    def keep_step(self, walking: Walking) -> None:
        """Let a walk's sway go on in the trunk that its arms have."""
        for program in self._arms.values():
            program.keep_step(walking)

    def travel(
        self,
        motion: ArmMotion,
        seconds: float,
        delay: float = 0.0,
        pursuit: Pursuit | None = None,
        fingers: int = Priority.ACTION,
    ) -> Movement:
        """Take an arm along its route. With a `pursuit`, it ends wherever that has got to."""
        actor, request, arm, limb = self.actor, motion.request, self.actor.arms[motion.side], motion.request.limb
        program = InverseKinematics(motion.route, actor.base, Priority.ACTION, limb.mobility, seconds)
        arm.placement, arm.pursuit, program.target = None, pursuit, pursuit
        first, pelvis_offset = len(self.programs), request.arm.actor.footing.pelvis_offset
        if request.lag is not None or self._walking is not None:
            root_transform = actor.root_transform if self._walking is None else self._walking.destination
            program.planned_for(actor.footing.base_at(root_transform, pelvis_offset))
        if request.lag is not None:
            self.shift_pelvis(pelvis_offset, seconds, delay).span = CROUCHING
        if (clip := actor.clip) is not None:  # its sway goes on in the spine
            then = limb.chain.read(clip.present)
            program.sway = lambda: (limb.chain.read(clip.present) - then) * limb.trunk
        self._move(arm, self.start(program, delay))
        if motion.fingers is not None:
            self.shape(arm, motion.fingers, seconds, delay, fingers)
        for own in self.programs[first:]:
            own.sharpen(motion.sharpness)
        if self._walking is not None:
            self.keep_step(self._walking)
        if motion.ends_in_contact and not (request.arm.uses_both or self._arms.keys() - {arm}):
            actor.contacts.append((actor.simulation.time + delay + seconds + _CONTACT, motion.side))

        def forecast() -> Forecast | None:
            gone, whole = program.elapsed - delay, max(seconds, 1e-9)
            return (
                None
                if program.done
                else lambda times: motion.trajectory(motion.progress((gone + times) / whole)).volume()
            )

        self._ahead, self._looked, actor.intent = (request, forecast), actor.simulation.time + 1e-9, forecast
        return self

    def stroke(self, stroke: Stroke, seconds: float, order: int = 1, easing: Easing = minimum_jerk) -> Movement:
        """Take the wrist along a stroke from rest to rest; with an `order` of -1, back."""
        wrists, angles = stroke.wrists[::order], stroke.angles[::order]
        self.trace(stroke.approach.request, lambda t: frame_at(wrists, easing(t)), seeds_of(angles, easing), seconds)
        return self

    def push(self, push: Push, seconds: float, order: int = 1) -> Movement:
        """The same for a fingertip on a button, whose slider goes in as far as the finger has it."""
        arm, simulation, thing = self.actor.arms[push.approach.side], self.actor.simulation, push.thing
        if order == 1 and np.abs(thing.live.transform - thing.transform).max() > _UNMOVED:
            raise Failure(f"{thing.name} is no longer where it was", Code.TARGET_MOVED)
        program = self.stroke(push, seconds, order).programs[-1]

        def fingertip() -> np.ndarray | None:
            return None if self.actor in simulation.changes.gone else transform_points(arm.wrist, push.tip)

        if push.slider is not None:
            simulation.world.springs[push.slider] = Spring(
                push.face, fingertip, lambda: not program.done and fingertip() is not None
            )
        return self

    def trace(
        self, request: MotionRequest, path: Callable[[float], np.ndarray], seeds: np.ndarray, seconds: float
    ) -> Tracing:
        """Keep the wrist at a frame for each share of the time. `seeds` are the limb's angles at even times."""
        actor, arm, chain = self.actor, self.actor.arms[request.arm.side], request.limb.chain
        seeds = seeds + np.outer(np.linspace(1, 0, len(seeds)) ** 2, chain.read(actor.pose) - seeds[0])
        tracing = self.start(
            Tracing(request.limb, chain.base(actor.base, actor.pose), actor.base, seeds, path, seconds)
        )
        arm.pursuit = None
        self._move(arm, tracing)
        return tracing

    def check(self) -> None:
        """Raises `Failure` if the monitor has stopped it."""
        if self._violations != self.actor.violations:
            self._violations = self.actor.violations
            for program in (*self.programs, *self.watched):
                if isinstance(program.violation, Violation):
                    raise program.violation.collision

    def update(self, dt: float) -> bool:
        if self.actor.simulation.changes.latest >= self._looked:
            self._look_ahead()
        self._refuse_a_halted_walk()
        for arm, program in self._arms.items():
            if arm.motion is not program and program.progress < 1 - 1e-9:
                raise Failure(f"another behavior took {arm} from {self.title} before it was done", Code.BUSY)
        for running in self.programs:
            if not running.done:
                return False
        self.is_over = not self.settles or self._has_settled(dt)
        return self.is_over

    def wakes_at(self, actor: object) -> float:
        is_under_way = actor is self.actor and not all(program.done for program in self.programs)
        return np.inf if is_under_way else NOW

    def stop(self) -> None:
        """The programs slow to a stop."""
        if not self.is_over:
            self.is_over = True
            for program in self.programs if self.can_halt else ():
                program.halt()
            if self.on_halt is not None:
                self.on_halt()

    def discard(self) -> None:
        """Take the programs away at once, since another movement has their bones."""
        self.is_over = True
        for program in self.programs:
            self.actor.arbiter.stop(program)

    def _refuse_a_halted_walk(self) -> None:
        if self._walking is not None and self._walking.halted:
            raise Failure(f"{self.actor.name} has stopped short of where it was to stand", Code.COLLISION)

    def _move(self, arm: Arm, program: InverseKinematics) -> None:
        actor, limb, other = self.actor, self.actor.anatomy.limbs[arm.side], arm.other
        had_trunk, has_trunk, other_has_it = (
            own is not None and own.mobility[limb.trunk].any()
            for own in (arm.motion, program, other.motion if other.is_busy else None)
        )
        if had_trunk and not (has_trunk or other_has_it) and actor.clip is None:  # it was planned on that trunk
            rows = np.r_[np.unique(limb.chain.joints[limb.trunk]), SHIFT]
            actor.arbiter.start(Interpolation(rows, Priority.ACTION, 0.0, steady(actor.pose[rows])))
        arm.replace_motion(program)
        self._arms[arm], self.arm = program, self.arm or arm

    def _has_settled(self, dt: float) -> bool:
        if any(self.actor.arbiter.blending(program.scope) for program in self.programs):
            return False
        if (arm := self.arm) is None or arm.motion is None:
            return True
        if arm.motion.miss < _MISS and (arm.pursuit is None or arm.pursuit.caught_up):
            return True
        self._overdue += dt
        if self._overdue > _PATIENCE:
            off = f"it ends {max(arm.motion.miss, _MISS) * 100:.1f} cm off"
            raise Failure(f"{arm} cannot get there, or keep up: {off}", Code.OUT_OF_REACH)
        return False

    def _look_ahead(self) -> None:
        """At what the host has put near since the last look, so as to stop before the monitor has to."""
        assert self._ahead is not None
        (request, forecast), simulation = self._ahead, self.actor.simulation
        arm, since, self._looked = self.actor.arms[request.arm.side], self._looked, simulation.time + 1e-9
        near, wanted = simulation.world.near(arm.wrist[None, :3, 3], 1.0), arm.grasp and arm.grasp.thing
        known = [thing for thing in near if not simulation.changes.has_come(thing, since) or thing is wanted]
        if len(known) < len(near) and (ahead := forecast()) is not None:
            policy = replace(request.policy, ignored=known, margin=-1.0, self_collision=False)
            if (met := self.actor.state().collisions.sweep(ahead(_AHEAD), policy)) and isinstance(met.obstacle, Thing):
                raise Failure(f"{met.obstacle_name} has come into the way of {met.mover_name}", Code.COLLISION)
