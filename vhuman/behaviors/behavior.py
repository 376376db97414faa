"""What every behavior shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, TypeVar

import numpy as np

from ..actor.actor import Actor
from ..actor.arm import Arm
from ..actor.events import Collision, Failure, Obstructed, ran_into
from ..animation.program import MotorProgram, TimedProgram
from ..collision.policy import Violation
from ..grasping.grasp import Grasp
from ..support.errors import InputError, unknown
from ..support.xml import Value
from ..world.objects import Thing
from ..world.state import Trajectory
from . import parameters
from .parameters import Parameter

Program = TypeVar("Program", bound=TimedProgram)
Kind = TypeVar("Kind", bound="Behavior")


@dataclass(eq=False)
class Notes:
    """What the behaviors of one task tell those that follow."""

    arms: MutableMapping[Actor, Arm] = field(default_factory=dict)  # the one that each actor used last
    grasps: list[Grasp] = field(default_factory=list)
    cast: dict[str, None] = field(default_factory=dict)  # the names of all whose behaviors they are

    def branch(self) -> Notes:
        """For steps that run beside others: they keep to their own arm, and tell what follows of it too."""
        return Notes(_Branch({}, self.arms), self.grasps, self.cast)


class _Branch(ChainMap[Actor, Arm]):
    def __setitem__(self, actor: Actor, arm: Arm) -> None:
        for arms in self.maps:
            arms[actor] = arm


class Behavior(ABC):
    """Starts motor programs, and ends when they do. It raises `Failure` when it cannot do its job."""

    begin = Parameter(parameters.seconds, "Seconds from the step's turn until it starts.", also=("begin-time",))
    end = Parameter(parameters.seconds, "Seconds from the step's turn until it ends.", also=("end-time",))

    prelude: Behavior | None = None
    inner: Any = None  # the step of a plan, for a behavior that runs one
    follows = False  # it keeps up with a target that the host moves; otherwise it is started again
    replans = True  # it starts again if the monitor stops it, or once somebody has got out of its way
    is_brief = False  # an interruption waits for it, since it could not be taken up again

    def __init__(self, actor: Actor, given: Mapping[str, Value], notes: Notes, where: str, **known: object) -> None:
        """Checks the arguments against the scene, and raises `InputError` before anything moves."""
        self.actor, self.notes, self.where = actor, notes, where
        self.world, notes.cast[actor.name] = actor.stage.world, None
        self.arguments: dict[str, Any] = {name.replace("_", "-"): value for name, value in known.items()}
        self.programs: list[TimedProgram] = []
        self.watched: list[MotorProgram] = []  # others than those, which it answers for if the monitor stops them
        self._violations = actor.violations
        self.later: Iterable[Behavior] = ()  # the actor's behaviors that come after this one in the plan
        for name, value in given.items():
            parameter = self.parameter(name, value.where)
            self.arguments[parameter.name] = parameter.parse(value, actor)
        if self.end is not None and self.end <= (self.begin or 0):
            raise InputError(f"end ({self.end:g} s) must be later than begin ({self.begin or 0:g} s).", where)
        self.check()

    @classmethod
    @cache
    def parameters(cls) -> list[Parameter[Any]]:
        return [value for owner in cls.__mro__ for value in vars(owner).values() if isinstance(value, Parameter)]

    @classmethod
    def parameter(cls, name: str, where: str) -> Parameter[Any]:
        for parameter in cls.parameters():
            if parameter.answers_to(name):
                return parameter
        raise InputError(
            f"for {cls.__name__}, " + unknown("parameter", name, [p.name for p in cls.parameters()]), where
        )

    def check(self) -> None:  # noqa: B027 - most behaviors have nothing more to check
        """Refuse arguments that do not go together."""

    @abstractmethod
    def start(self) -> None: ...

    def update(self, dt: float) -> bool:
        """Called once a tick, after every behavior that starts in that tick has. Is it done?"""
        for program in self.programs:
            if not program.done:
                return False
        return not any(self.actor.arbiter.blending(program.scope) for program in self.programs)

    def shortfall(self) -> str | None:
        """Its goal, which is checked in the world when it ends: what is not so, or None if all is."""
        return None

    def on_collision(self, collision: Collision) -> None:  # noqa: B027 - most behaviors do not mind
        """Told of each of its actor's sensors that begins to touch something."""

    def halt(self) -> None:
        for program in self.programs:
            program.halt()

    def spawn(self, kind: type[Kind], **arguments: object) -> Kind:
        """Another behavior of the same actor and task, with its arguments as they are once parsed."""
        return kind(self.actor, {}, self.notes, self.where, **arguments)

    def targets(self) -> Iterable[object]:
        """Among these are all the things and actors that it cannot do without."""
        return (*self.arguments.values(), *vars(self).values())

    def claim(self, thing: Thing) -> None:
        """Keep other characters from going for a thing while this runs. Taking one from a hand is no accident."""
        claims = self.actor.stage.claims
        if thing.holder is None and (rival := claims.rival(self.actor, thing)) is not None:
            raise Failure(f"{rival.name} is already going for {thing.name}")
        claims.add(self, thing)

    def first(self, prelude: Behavior) -> None:
        """Have another behavior run in this one's place. When it is done, `start` is called again."""
        self.prelude = prelude
        self.actor.under_way.append(self)
        prelude.start()

    # The interpreter calls these three, which go to the prelude if there is one.

    def tick(self, dt: float) -> bool:
        if self._violations != self.actor.violations:
            self._answer_for_violation()
        if self.prelude is not None:
            if not self.prelude.tick(dt):
                return False
            self._end_prelude()
            self.start()
            if self.prelude is not None:
                return False
        if done := self.update(dt):
            self.actor.stage.claims.drop(self)
            if (shortfall := self.shortfall()) is not None:
                raise Failure(shortfall)
        return done

    def feel(self, collision: Collision) -> None:
        if self.prelude is None:
            self.on_collision(collision)
        else:
            self.prelude.feel(collision)

    def stop(self) -> None:
        if self.prelude is not None:
            self.prelude.stop()
            self._end_prelude()
        self.actor.stage.claims.drop(self)
        self.halt()

    def _answer_for_violation(self) -> None:
        actor = self.actor
        self._violations, (mishap, actor.mishap) = actor.violations, (actor.mishap, None)
        if mishap is not None:
            raise Failure(ran_into(mishap))
        for program in (*self.programs, *self.watched):
            if isinstance(violation := program.violation, Violation) and self.prelude is None:
                raise Obstructed(ran_into(violation))

    def announce(self, trajectory: Trajectory) -> None:
        """Let others plan around a movement that starts now."""
        stage, start = self.actor.stage, self.actor.stage.time

        def intent(times: np.ndarray) -> Trajectory | None:
            is_over = stage.time - start > trajectory.times[-1] or not self.actor.is_moving
            return None if is_over else trajectory.at(stage.time - start + times)

        if self.actor.walking is None:
            stage.collisions.announce(self.actor.body, intent)

    def _end_prelude(self) -> None:
        self.prelude = None
        self.actor.under_way.remove(self)

    def lasting(self, natural: float) -> float:
        """The seconds that it has: those between `begin` and `end`, or else the natural ones."""
        return natural if self.end is None else self.end - (self.begin or 0)

    def run(self, program: Program) -> Program:
        self.programs.append(program)
        program.title = program.title or f"{type(program).__name__}, for {type(self).__name__.lstrip('_')}"
        self.actor.arbiter.start(program)
        return program


class Script(Behavior):
    """A behavior that is a series of others, each decided on when the last is done."""

    _steps: Iterator[Behavior] | None = None

    @abstractmethod
    def steps(self) -> Iterator[Behavior]: ...

    def start(self) -> None:
        self._steps = self._steps or self.steps()
        if (step := next(self._steps, None)) is not None:
            self.first(step)


class HandBehavior(Behavior):
    suits_both_hands: ClassVar[bool] = False  # it works as well on a thing that two hands hold

    hand = Parameter(parameters.side, "RightHand or LeftHand. By default, the one that the task used last.")

    arm: Arm

    def choose_arm(self, holding: bool = False) -> Arm:
        """The hand that was named; else the one in use, the one that holds or is at something, or the right."""
        arms = [self.actor.arms[side] for side in (self.hand or "rl")]
        last = self.notes.arms.get(self.actor)
        self.arm = max(arms, key=lambda a: (holding and a.grip is not None, a is last, a.grasp is not None))
        self.notes.arms[self.actor] = self.arm
        return self.arm
