"""Refinement: from a plan and the parameters that a user gave, to behaviors that are ready to run."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

from ..actor.actor import Actor
from ..actor.steps import Parallel, Sequence, Step
from ..behaviors import parameters
from ..behaviors.behavior import Behavior, Notes
from ..behaviors.hand_behavior import HandBehavior
from ..support.errors import InputError, unknown
from ..support.xml import MOST_DEPTH, Value, key
from .behavior_step import BehaviorStep
from .control import ControlNode
from .database import PlanDatabase
from .plan import Call, Control, Do, Group, Plan, loop_variable
from .variables import Variables, check_names, fill, names_in, variables_of, walk

MOST_STEPS = 10_000
_FORESIGHT = 50  # behaviors that one may look ahead
_LATER = "\0"  # the value of a loop's variable, before the loop has chosen one
_SURE_TO_RUN = ("retry", "timeout", "fallback", "repeat")


def refine(plan: Plan, given: Variables, actor: Actor, plans: PlanDatabase, notes: Notes, where: str) -> Step:
    """Raises `InputError` for whatever can be known to be wrong before it runs."""
    refiner = _Refiner(actor, plans, plan.name)
    step = refiner.plan(plan, given, _Scope({}, notes, 0, where))
    refiner.look_ahead(())
    return step


def check_values(plan: Plan, actor: Actor) -> None:
    """Refuse the values that would be wrong in any scene."""
    for step, bound in walk(plan.body):
        known = {
            name: filled
            for name, value in step.arguments.items()
            if all(key(used) in plan.defaults.keys() - bound for used in names_in(value))
            and (filled := fill(value, plan.defaults))
        }
        if isinstance(step, Control):
            numbers = [value for name, value in known.items() if name in ("times", "at-least", "seconds", "within")]
            ControlNode(step, {**step.arguments, **known}, actor, lambda *_: Sequence(())).check(numbers.__contains__)
        elif isinstance(step, Do):
            for name, value in known.items():
                if not (parameter := step.behavior.parameter(name, value.where)).is_a_name:
                    parameter.parse(value, actor)


@dataclass(frozen=True, eq=False)
class _Scope:
    variables: Variables
    notes: Notes
    depth: int
    where: str  # of the innermost call
    absent: frozenset[str] = frozenset()  # names that an `exists` around has asked for, and that are not there yet

    def knows(self, value: Value) -> bool:
        return _LATER not in value.text and value.text not in self.absent


@dataclass
class _Refiner:
    actor: Actor
    plans: PlanDatabase
    title: str
    behaviors: list[Behavior] = field(default_factory=list)  # in order
    after: Iterable[Behavior] = ()  # those that follow them all
    steps: int = 0
    takes: dict[Plan, dict[str, str]] = field(default_factory=dict)

    def look_ahead(self, after: Iterable[Behavior]) -> None:
        self.after = after
        for k, behavior in enumerate(self.behaviors):
            behavior.later = [other for other in self._following(k + 1) if other.actor is behavior.actor]

    def _following(self, start: int) -> list[Behavior]:
        return list(islice(chain(self.behaviors[start : start + _FORESIGHT], self.after), _FORESIGHT))

    def plan(self, plan: Plan, given: Variables, scope: _Scope) -> Step:
        check_names(plan, given, variables_of(plan, self.plans, self.takes))
        given = {name: value for name, value in given.items() if value.text}
        variables = {**plan.defaults, **scope.variables, **given}
        for name, spelled in plan.required.items():
            if name not in variables:
                raise InputError(f"the plan {plan.name} needs the parameter {spelled!r}. Give it.", scope.where)
        step = self.step(plan.body, replace(scope, variables=variables))
        step.label = _label(plan.name, given)
        return step

    def step(self, step: Do | Call | Control | Group, scope: _Scope) -> Step:
        self.steps += 1
        if self.steps > MOST_STEPS or scope.depth > MOST_DEPTH:
            limit = f"{MOST_STEPS} steps" if self.steps > MOST_STEPS else f"{MOST_DEPTH} levels"
            raise InputError(f"with its calls, {self.title} passes the limit of {limit}. Split it.", scope.where)
        if isinstance(step, Group):
            steps = []
            for inner in step.steps:
                notes = scope.notes.branch() if step.parallel else scope.notes
                steps.append(self.step(inner, replace(scope, notes=notes, depth=scope.depth + 1)))
            return Parallel(steps) if step.parallel else Sequence(steps)
        if isinstance(step, Control):
            return self._control(step, scope)
        arguments = {name: filled for name, value in step.arguments.items() if (filled := fill(value, scope.variables))}
        if isinstance(step, Call):
            return self.plan(self.plans.find(step.plan), arguments, replace(scope, where=step.plan.where))
        return self._leaf(step, arguments, scope)

    def _leaf(self, step: Do, arguments: dict[str, Value], scope: _Scope) -> Step:
        actor, named = self.actor, step.character and fill(step.character, scope.variables)
        label = _label(step.behavior.__name__, arguments)
        if not all(map(scope.knows, [*arguments.values(), *([named] if named else [])])):
            for name, value in arguments.items():
                if scope.knows(value):
                    step.behavior.parameter(name, value.where).parse(value, actor)
            return Sequence(())  # this was only a check
        part = key(named.text) if named else "body"
        if named and part not in ("body", *map(key, parameters.SIDE_NAMES)):
            if named.text not in actor.simulation.actors:
                known = dict.fromkeys(["Body", "RightHand", "LeftHand", *actor.simulation.actors])
                raise InputError(unknown("character", named.text, known), named.where)
            actor, part, label = actor.simulation.actors[named.text], "body", f"{named.text}: {label}"
        hand = scope.variables.get("hand") if part == "body" else named
        if issubclass(step.behavior, HandBehavior) and hand:
            arguments.setdefault("hand", hand)
        leaf = BehaviorStep(partial(step.behavior, actor, arguments, scope.notes, step.where), label)
        self.behaviors.append(leaf.behavior)
        return leaf

    def _control(self, control: Control, scope: _Scope) -> Step:
        """Its steps are refined once now, to find their mistakes and for those before to look ahead to."""
        given = {name: fill(v, scope.variables) or replace(v, text="") for name, v in control.arguments.items()}
        inner = replace(scope, depth=scope.depth + 1)  # an element of this kind takes twice the stack

        def refine_now(group: Group, variables: Variables) -> Step:
            refiner = _Refiner(self.actor, self.plans, self.title)
            step = refiner.step(group, replace(inner, variables={**scope.variables, **variables}))
            refiner.look_ahead(() if control.tag == "for-each" else self._following(end))
            return step

        control_node, trial, simulation = (
            ControlNode(control, given, self.actor, refine_now),
            inner,
            self.actor.simulation,
        )
        if (asked := given.get("exists")) and asked.text not in (*simulation.world.things, *simulation.actors):
            trial = replace(inner, absent=scope.absent | {asked.text})
        if control.tag == "for-each":
            name = loop_variable(control)
            trial = replace(inner, variables={**scope.variables, key(name): Value(name, _LATER, control.where)})
        control_node.check(trial.knows)
        end = len(self.behaviors)
        alternatives = control.body.steps if control.tag == "fallback" else (control.body, control.otherwise)
        for k, steps in enumerate(alternatives):
            self.step(steps, trial)
            end = len(self.behaviors) if k == 0 and control.tag in _SURE_TO_RUN else end
        del self.behaviors[end:]
        return control_node


def _label(name: str, given: Variables) -> str:
    words = [value.text for value in given.values() if len(value.text) < 24][:3]
    return f"{name} {', '.join(words)}".strip()
