"""Giving a character a plan that an application has read or built, with arguments that know their source."""

from __future__ import annotations

from dataclasses import replace

from ..behaviors.behavior import Notes
from ..plans.plan import Plan
from ..plans.refinement import check_values, refine
from ..plans.variables import Variables
from ..support.xml import Value
from .handles import Character
from .task import Task, TaskRequest


def queue_task(body: Character, plan: Plan | Value, given: Variables, where: str = "", interrupt: bool = False) -> Task:
    """As `Character.run`. A `Value` names a plan, its file or a behavior, and has its own `where`."""
    request = TaskRequest(plan, given, where) if isinstance(plan, Plan) else body._order_of(plan, given)
    return body._task_queue.add(request, interrupt)


def check_plan(body: Character, plan: Plan, given: Variables | None = None) -> None:
    """Raise the `InputError` that `queue_task` would. Without `given`, check only the values that the plan holds."""
    if given is None:
        check_values(plan, body._actor)
    else:
        refine(plan, given, body._actor, body._plans, Notes(), "")


def argument_of(task: Task, name: str) -> str | None:
    value = task._order.given.get(name) if task._order else None
    return value.text if value else None


def restart_with(task: Task, name: str, text: str) -> None:
    """Start a task again from the top, with another value for one argument."""
    if (request := task._order) is not None:
        task._task_queue.restart(task, replace(request, given={**request.given, name: Value(name, text, "")}))
