"""Behaviors that users write, as generator functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from types import UnionType
from typing import Any, ClassVar, TypeVar, Union, get_args, get_origin

import numpy as np

from ..actor.actor import Actor
from ..actor.generator_step import Script
from ..actor.steps import Step
from ..behaviors import parameters
from ..behaviors.behavior import Behavior
from ..behaviors.catalogue import add_behavior, shipped_behaviors
from ..behaviors.parameters import Parameter, Required
from ..collision.policy import Violation
from ..plans.plan import RESERVED
from ..plans.refinement import refine
from ..support.errors import InputError, unknown
from ..support.failure import Code, Failure
from ..support.xml import Value, key
from .handles import Character, SceneObject
from .programs import Driven, MotorProgram

Function = TypeVar("Function", bound=Callable[..., Generator[Any, None, None]])


@dataclass(frozen=True, eq=False)
class _Request:
    plan: str
    parameters: dict[str, object]


def do(plan: str, /, **parameters: object) -> object:
    """For a behavior of your own to yield: a plan or another behavior, as `Character.run` takes them."""
    return _Request(plan, parameters)


def behavior(function: Function) -> Function:
    """Make a generator function a behavior that plans can name.

    Its first argument is the `Character`, and the rest are its parameters, parsed as they are annotated. It yields
    what `do` returns, a `MotorProgram`, or None to let a tick pass, and goes on when that is done.
    """
    name = "".join(word[:1].upper() + word[1:] for word in getattr(function, "__name__", "").split("_"))
    if not inspect.isgeneratorfunction(function) or not inspect.signature(function).parameters:
        raise InputError(f"the behavior {name} must be a function that takes a character, and yields its steps.")
    if key(name) in map(key, (*RESERVED, *(known.__name__ for known in shipped_behaviors()))):
        raise InputError(f"vhuman already uses the name {name}. Give your behavior another.")
    own = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    declared = {f"given_{argument.name}": _declared(name, argument) for argument in own}
    members = {**declared, "__doc__": function.__doc__, "function": staticmethod(function), "own": own}
    made = type(name, (_Written,), members)
    for argument, parameter in zip(own, declared.values(), strict=True):
        parameter.name = argument.name.replace("_", "-")
    add_behavior(made)
    return function


def _object(value: Value, actor: Actor) -> SceneObject:
    return actor.simulation.handles[parameters.thing(value, actor).name]  # type: ignore[no-any-return]


def _character(value: Value, actor: Actor) -> Character:
    if value.text not in actor.simulation.actors:
        raise InputError(unknown("character", value.text, actor.simulation.actors), value.where)
    return actor.simulation.handles[value.text]  # type: ignore[no-any-return]


def _whole(value: Value, actor: Actor) -> int:
    if not value.number().is_integer():
        raise value.error(f"must be a whole number, but is {value.text}.")
    return int(value.number())


def _number(value: Value, actor: Actor) -> float:
    return value.number()


_PARSERS: dict[object, Callable[[Value, Actor], object]] = {
    float: _number,
    int: _whole,
    bool: parameters.flag,
    str: lambda value, _: value.text,
    Path: lambda value, _: value.path,
    np.ndarray: parameters.vector,
    SceneObject: _object,
    Character: _character,
}


def _declared(owner: str, argument: inspect.Parameter) -> Parameter[Any]:
    kind, needed = argument.annotation, argument.default is argument.empty
    if get_origin(kind) in (Union, UnionType) and len(kinds := set(get_args(kind)) - {type(None)}) == 1:
        kind = kinds.pop()
    if kind not in _PARSERS or argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
        choices = ", ".join(getattr(known, "__name__", "") for known in _PARSERS)
        raise InputError(f"in the behavior {owner}, annotate {argument.name} as one of: {choices}.")
    if any(shared.answers_to(argument.name) for shared in Behavior.parameters()):
        raise InputError(f"every behavior has the parameter {argument.name}. In {owner}, give yours another name.")
    return (
        Required(_PARSERS[kind], "Required.")
        if needed
        else Parameter(_PARSERS[kind], f"By default {argument.default}.")
    )


class _Written(Behavior):
    function: ClassVar[Callable[..., Generator[Any, None, None]]]
    own: ClassVar[list[inspect.Parameter]]
    replans = False  # its steps do
    no_end = "takes as long as its steps do. Use <timeout> in place of the end."

    def check(self) -> None:
        self._given = {a.name: self.arguments[n] for a in self.own if (n := a.name.replace("_", "-")) in self.arguments}
        handles = [value for value in self._given.values() if isinstance(value, SceneObject | Character)]
        self.needs += [handle._thing if isinstance(handle, SceneObject) else handle._actor for handle in handles]

    def update(self, dt: float) -> bool:
        self.prepare()  # a plan's step may be due, after a delay
        return super().update(dt)

    def run(self) -> Script:
        body = self.actor.simulation.handles[self.actor.name]
        steps, failure = type(self).function(body, **self._given), None
        try:
            while True:
                try:
                    wanted = next(steps) if failure is None else steps.throw(failure)
                except StopIteration:
                    return
                try:
                    yield self._step(body, wanted)
                    failure = None
                except Failure as raised:
                    failure = raised
        finally:
            steps.close()

    def _step(self, body: Character, wanted: object) -> Step | None:
        if isinstance(wanted, MotorProgram):
            return _Moving(Driven(wanted, self.actor), self.actor)
        if isinstance(wanted, _Request):
            try:
                order = body._order(wanted.plan, wanted.parameters, f"{self.where}: in {type(self).__name__}")
                return refine(order.plan, order.given, self.actor, body._plans, self.notes, order.where)
            except InputError as error:
                raise Failure(error, Code.INVALID) from None
        if wanted is not None:
            raise InputError(f"{type(self).__name__} yields {wanted!r}. Yield vhuman.do(...), a MotorProgram or None.")
        return None


class _Moving(Step):
    def __init__(self, program: Driven, actor: Actor) -> None:
        self.label, self._program, self._actor = program.title, program, actor
        actor.arbiter.start(program)

    def update(self, dt: float) -> bool:
        if isinstance(violation := self._program.violation, Violation):
            raise violation.collision
        return self._program.done

    def stop(self) -> None:
        self._actor.arbiter.stop(self._program)
