"""A plan's variables: which it takes, and putting them in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from ..support.errors import InputError, unknown
from ..support.xml import MOST_DEPTH, Value, key
from .database import PlanDatabase
from .plan import Call, Control, Do, Group, Plan, loop_variable

VARIABLE = re.compile(r"\$\$|\$\{([\w-]+)\}|\$([A-Za-z_](?:[\w-]*\w)?)")
_ALWAYS = ("hand",)  # a plan need not mention these to take them

Variables = Mapping[str, Value]  # by `key`


def variables_of(
    plan: Plan, plans: PlanDatabase, known: dict[Plan, dict[str, str]] | None = None, callers: tuple[Plan, ...] = ()
) -> dict[str, str]:
    """The names, by `key`, that a plan uses, itself or in the plans that it calls. Refuses endless calls.

    `known` gains every plan that is called on the way.
    """
    known, trail = {} if known is None else known, (*callers, plan)
    if plan in known:
        return known[plan]
    names = [*plan.required.values(), *(value.name for value in plan.defaults.values())]
    for step, bound in walk(plan.body):
        values = [*step.arguments.values(), *([step.character] if isinstance(step, Do) and step.character else [])]
        used = [name for value in values for name in names_in(value)]
        if isinstance(step, Call):
            called, where = plans.find(step.plan), step.plan.where
            if called in trail:
                circle = " > ".join(other.name for other in (*trail[trail.index(called) :], called))
                advice = "Remove a call; to do something again, use <while> or <repeat>."
                raise InputError(f"these plans call each other without end: {circle}. {advice}", where)
            if len(trail) > MOST_DEPTH:
                raise InputError(f"calls nest deeper than the limit of {MOST_DEPTH}. Flatten them.", where)
            inner = variables_of(called, plans, known, trail)
            check_names(called, step.arguments, inner)
            used += [name for short, name in inner.items() if short not in step.arguments]
        names += [name for name in used if key(name) not in bound]
    known[plan] = {key(name): name for name in (*names, *_ALWAYS)}
    return known[plan]


def names_in(value: Value) -> list[str]:
    return _names_in(value.text)


@lru_cache(maxsize=1024)
def _names_in(text: str) -> list[str]:
    return [(a or b).lower() for a, b in VARIABLE.findall(text) if a or b]


def check_names(plan: Plan, given: Variables, takes: Mapping[str, str]) -> None:
    for name, value in given.items():
        if name not in takes:
            choices = unknown("parameter", value.name, takes.values())
            raise InputError(f"for the plan {plan.name}, {choices}", value.where)


def walk(group: Group, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Do | Call | Control, frozenset[str]]]:
    """Each step, with the keys of the variables that the loops around it set."""
    for step in group.steps:
        if isinstance(step, Group):
            yield from walk(step, bound)
            continue
        yield step, bound
        if isinstance(step, Control):
            yield from walk(step.body, bound | {key(loop_variable(step))} if step.tag == "for-each" else bound)
            yield from walk(step.otherwise, bound)


def fill(value: Value, variables: Variables) -> Value | None:
    """Put the variables in. A value that is just one variable, and that has no value, counts as not given."""
    if (whole := VARIABLE.fullmatch(value.text)) and whole[0] != "$$":
        found = variables.get(key(whole[1] or whole[2]))
        return found and replace(found, name=value.name)

    def lookup(match: re.Match[str]) -> str:
        if match[0] == "$$":
            return "$"
        if key(match[1] or match[2]) not in variables:
            raise value.error(f"{match[0]} has no value. Give it as a parameter, or give it a default.")
        return variables[key(match[1] or match[2])].text

    return replace(value, text=VARIABLE.sub(lookup, value.text)) if value.text else None
