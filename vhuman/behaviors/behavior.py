"""What every behavior shares: declared parameters, one generator, and a goal."""

from __future__ import annotations

from abc import abstractmethod
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, ClassVar, Literal, TypeVar
from weakref import WeakSet

import numpy as np

from ..actor.actor import Actor
from ..actor.arm import Arm
from ..actor.generator_step import GeneratorStep, Script
from ..actor.steps import NOW, Step
from ..actor.trajectory_execution import Movement
from ..body.hanim import SIDES
from ..grasping.budget import SearchBudget
from ..grasping.grasp import Grasp
from ..motion.actor_state import ActorState
from ..motion.stance_selection import is_hidden
from ..support.errors import InputError, unknown
from ..support.failure import Code, Failure
from ..support.xml import Value
from ..world.objects import Thing
from ..world.ports.affordance import Affordance
from . import parameters
from .parameters import Parameter, Required

Kind = TypeVar("Kind", bound="Behavior")
Purpose = Literal["", "take", "hold", "move", "give", "use"]  # "take" is of something else

_FAR = 1.2  # hip heights


@dataclass(eq=False)
class Notes:
    """What the behaviors of one task tell those that follow."""

    arms: MutableMapping[Actor, Arm] = field(default_factory=dict)  # the one that each actor used last
    grasps: list[Grasp] = field(default_factory=list)
    cast: dict[str, None] = field(default_factory=dict)  # the names of all whose behaviors they are
    upcoming: Callable[[], Step | None] = lambda: None  # what starts once the running behavior ends, in any task
    next_task: Callable[[], Step | None] = lambda: None  # the first step of the one that is queued behind it
    is_exported: bool = False  # the task is to become a clip of its own
    played: tuple[float, bool] | None = None  # for how long its latest clip played, and whether that loops

    def branch(self) -> Notes:
        """For steps that run beside others: they keep to their own arm, and tell what follows of it too."""
        return Notes(_Branch({}, self.arms), self.grasps, self.cast, next_task=self.next_task)


class _Branch(ChainMap[Actor, Arm]):
    def __setitem__(self, actor: Actor, arm: Arm) -> None:
        for arms in self.maps:
            arms[actor] = arm


class Behavior(GeneratorStep):
    """`run` calls planners, and yields movements, other behaviors and waits. It raises `Failure` if it cannot go on."""

    begin = Parameter(parameters.seconds, "Seconds from the step's turn until it starts.", also=("begin-time",))
    end = Parameter(parameters.seconds, "Seconds from the step's turn until it ends.", also=("end-time",))

    is_internal: ClassVar[bool] = False  # only other behaviors run it
    no_end: ClassVar[str] = ""  # why it takes no `end`, if it does not
    purpose: ClassVar[Purpose] = ""  # for a thing in the hand, which decides the grip that it is taken in
    is_minor: ClassVar[bool] = False  # it takes little planning, and leaves the feet where they are
    follows = False  # it keeps up with a target that the host moves; otherwise it is started again
    replans = True  # it starts again if the monitor stops it, or once somebody has got out of its way
    is_last = False  # the plan's step ends with it
    later: Iterable[Behavior] = ()  # the actor's behaviors that come after this one in the plan
    invariant: Callable[[], None] | None = None  # called at every tick, to raise `Failure`

    def __init__(self, actor: Actor, given: Mapping[str, Value], notes: Notes, where: str, **known: object) -> None:
        """Checks the arguments against the scene, and raises `InputError` before anything moves.

        `known` are parameters that need no parsing, and any other attributes.
        """
        self.actor, self.notes, self.where, self.label = actor, notes, where, type(self).__name__
        self.world, notes.cast[actor.name] = actor.simulation.world, None
        self.arguments: dict[str, Any] = {}
        self.needs: list[Thing | Actor] = [actor]  # besides its arguments: it fails if the host removes one
        self._movements: list[Movement] = []
        for name, value in given.items():
            parameter = self.parameter(name, value.where)
            self.arguments[parameter.name] = parameter.parse(value, actor)
        if (spot := self.arguments.get("position")) is not None:
            for name, value in given.items():
                if value.text in actor.simulation.groups and isinstance(
                    self.arguments[own := self.parameter(name, where).name], Thing
                ):
                    self.arguments[own] = parameters.or_the_floor(actor.simulation.thing(value.text, spot=spot))
        self.wants_both = self.arguments.get("hand") == parameters.BOTH
        if self.wants_both:
            self.arguments["hand"] = None
        for name, parsed in known.items():
            setattr(self, name, parsed)
        for parameter in self.parameters():
            if isinstance(parameter, Required) and self.arguments.get(parameter.name) is None:
                raise InputError(f"{self.label} needs the parameter {parameter.name!r}. Give it.", where)
        if self.end is not None and self.no_end:
            raise InputError(f"{self.label} {self.no_end}", where)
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
        choices = unknown("parameter", name, [parameter.name for parameter in cls.parameters()])
        raise InputError(f"for {cls.__name__}, {choices}", where)

    def check(self) -> None:
        """Refuse arguments that do not go together."""

    @abstractmethod
    def run(self) -> Script: ...

    def unmet_goal(self) -> str | None:
        """Its goal, which is checked in the world when it ends: what is not so, or None if all is."""
        return None

    @property
    def is_approaching(self) -> bool:
        """Is it still getting to where it can start its own movement?"""
        return False

    def grip_for(self, use: Affordance) -> Affordance:
        """How it needs a tool to be held, given how that usually is."""
        return use

    def following(self) -> Behavior | None:
        """The actor's behavior that starts as soon as this one ends, if the two may blend."""
        step = self.notes.upcoming() if self.is_last and self.end is None else None
        return step if isinstance(step, Behavior) and step.actor is self.actor else None

    @property
    def plans_ahead(self) -> bool:
        """Has it any use for `plan_ahead`?"""
        return False

    @property
    def identity(self) -> Hashable:
        """The same for each instance that is made for one step of a plan."""
        return self.label, self.where

    def plan_ahead(self, body: ActorState) -> None:
        """Before its turn, do what planning it can from the state that it is expected to start from."""

    def foresee(self, outcome: Callable[[], ActorState]) -> None:
        """Say what state the present movement will leave. Time to spare then goes to planning the next step from it."""
        self.actor.simulation.lookahead.pop(self.actor, None)
        self.actor.simulation.lookahead[self.actor] = partial(self._plan_next_step, outcome)

    def _plan_next_step(self, outcome: Callable[[], ActorState]) -> None:
        queued = [first, *first.later] if isinstance(first := self.notes.next_task(), Behavior) else []
        step = next((step for step in (*self.later, *queued) if not step.is_minor), None)
        if step is None or not (step.plans_ahead and step.actor is self.actor and self.actor.can_move):
            return
        if any(isinstance(own, Thing) and own in self.actor.simulation.changes.gone for own in step.arguments.values()):
            return
        with suppress(Failure, InputError):  # which the step will meet in its turn
            body = outcome()
            step.plan_ahead(replace(body, context=replace(body.context, budget=SearchBudget(), hindrances=WeakSet())))

    def starts_on_foot(self) -> bool:
        """Will it surely walk first, from where the body stands? It then brings the arms in as it goes."""
        return False

    def set_off_early(self) -> Step | None:
        """If it knows where it will walk: a step for the behavior before it, which brings the arms in and sets off."""
        return None

    def carries_on(self, arm: Arm) -> bool:
        """Does it start by taking what that hand holds somewhere else?"""
        return False

    def lifts_on_its_way(self) -> bool:
        """Does it take off at once with a thing that it has fetched, so that a Lift would only be a stop?"""
        return False

    def is_far(self, thing: Thing | None) -> bool:
        """Will the body have to walk to a thing, since that is far off or behind something?"""
        actor, may_walk = self.actor, self.actor.can_move and self.arguments.get("walk") is not False
        if thing is None or thing.holder is not None or not may_walk:
            return False
        (low, high), here = thing.box()[:, ::2], actor.root_transform[::2, 3]
        if np.linalg.norm(here - np.clip(here, low, high)) > _FAR * actor.anatomy.bulk.reach:
            return True
        shoulders = actor.frames[[actor.skeleton.index[f"{side}_shoulder"] for side in SIDES], :3, 3]
        near = self.world.near(np.vstack([shoulders, thing.centre]), 0, but=thing)
        return not thing.fixed and bool(is_hidden([t for t in near if t.fixed], shoulders, thing.centre).all())

    def spawn(self, kind: type[Kind], **known: object) -> Kind:
        """Another behavior of the same actor and task."""
        return kind(self.actor, {}, self.notes, self.where, **known)

    def movement(self, actor: Actor | None = None) -> Movement:
        """A new one, which is halted with this behavior."""
        self._movements = [
            *(own for own in self._movements if not own.is_over),
            Movement(actor or self.actor, self.label),
        ]
        return self._movements[-1]

    def claim(self, thing: Thing) -> None:
        """Keep other characters from going for a thing while this runs. Taking one from a hand is no accident."""
        if thing.holder is None and (rival := self.actor.rival_for(thing)) is not None:
            raise Failure(f"{rival.name} is already going for {thing.name}", Code.BUSY)
        self.actor.simulation.claims.add(self, self.actor, thing)

    def lasting(self, natural: float) -> float:
        """The seconds that it has: those between `begin` and `end`, or else the natural ones."""
        return natural if self.end is None else self.end - (self.begin or 0)

    def script(self) -> Script:
        self.actor.running.append(self)
        try:
            yield from self.run()
        finally:
            self.actor.running.remove(self)
            self.actor.simulation.claims.drop(self)
        if (unmet := self.unmet_goal()) is not None:
            raise Failure(unmet, Code.GOAL_NOT_MET)

    def update(self, dt: float) -> bool:
        if (mishap := self.actor.mishap) is not None:
            self.actor.mishap, self.replans = None, False  # the movement was not its own to plan again
            raise mishap.collision
        for movement in self._movements:
            if not movement.is_over:
                movement.check()
        if self.invariant is not None:
            self.invariant()
        return super().update(dt)

    def wakes_at(self, actor: object) -> float:
        is_alone = self.actor is actor and all(movement.actor is actor for movement in self._movements)
        return super().wakes_at(actor) if is_alone and self.invariant is None else NOW

    def stop(self) -> None:
        super().stop()
        for movement in self._movements:
            movement.stop()
