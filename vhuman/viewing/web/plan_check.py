"""Checking and running a plan's text from memory."""

from __future__ import annotations

import re
from pathlib import Path

from ...plans.plan import Call, Plan, read_plan
from ...plans.variables import Variables, names_in, variables_of, walk
from ...scene.inspection import plans_of
from ...scene.task_requests import check_plan
from ...support.errors import InputError
from ...support.xml import key
from .clients import Client
from .commands import character_in, params_in, submit_task
from .messages import Message, text
from .reports import number_of
from .stage import LiveStage

MOST_LINES = 500  # a text is checked on the tick thread


class PlanCheck:
    def __init__(self, stage: LiveStage) -> None:
        self._stage = stage
        stage.on("plan.check", self._check)
        stage.on("plan.run", self._run)

    @property
    def _path(self) -> Path:
        return (self._stage.folder or Path()) / "draft"

    def _check(self, client: Client, message: Message) -> Message:
        """A mistake is the answer, and so no error of the request's."""
        body, source = character_in(self._stage, message), text(message, "text")
        reply: Message = {"errors": [], "needs": None, "parameters": None}
        checked = None
        try:
            plan, given = self._read(source), params_in(self._stage, message)
            reply["needs"] = list(plan.required.values())
            reply["parameters"] = _parameters(plan, variables_of(plan, plans_of(body)))
            check_plan(body, plan)
            checked = plan, given
            check_plan(body, plan, given)
        except InputError as error:
            place = re.match(r"(?s)(.+?)(?::(\d+))?: (.*)", str(error))
            is_here = place is not None and place[1] == str(self._path)
            line, cause = (place[2] and int(place[2]), place[3]) if place and is_here else (None, str(error))
            is_unfilled = checked is not None and _lacks_value(*checked, f"{self._path}:{line}" if line else None)
            if is_unfilled and place and place[2]:
                line, cause = None, place[3]
            reply["errors"] = [{"line": line, "text": self._stage.redacted(cause), "unfilled": is_unfilled}]
        return reply

    def _run(self, client: Client, message: Message) -> Message:
        body = character_in(self._stage, message)
        try:
            plan = self._read(text(message, "text"))
            return {"task": number_of(submit_task(body, plan, params_in(self._stage, message), message))}
        except InputError as error:
            raise InputError(str(error).replace(f"{self._path}:", "line ").replace("line  ", "")) from None

    def _read(self, source: str) -> Plan:
        if max(source.count("\n"), source.count("<") // 4) > MOST_LINES:
            raise InputError(f"the plan is longer than the editor's limit of {MOST_LINES} lines. Run it as a file.")
        return read_plan(self._path, source.encode(errors="replace"))


def _parameters(plan: Plan, takes: dict[str, str]) -> list[Message]:
    """Those that its own text names are `own`; it hands the others on to the plans that it calls."""
    used = {key(name) for step, _ in walk(plan.body) for value in step.arguments.values() for name in names_in(value)}
    own = used | plan.required.keys() | plan.defaults.keys()
    defaults = {short: value.text for short, value in plan.defaults.items()}
    return [
        {"name": name, "required": short in plan.required, "default": defaults.get(short), "own": short in own}
        for short, name in takes.items()
    ]


def _lacks_value(plan: Plan, given: Variables, where: str | None) -> bool:
    """May a refusal there be due to a parameter that has no value yet?"""
    filled = {short for short, value in given.items() if value.text} | plan.defaults.keys()
    if not plan.required.keys() <= filled:
        return True
    for step, bound in walk(plan.body):
        values = step.arguments.values()
        unfilled = [value for value in values if not {*map(key, names_in(value))} <= filled | bound]
        own = step.plan.where if isinstance(step, Call) else step.where
        if unfilled and where in (own, *(value.where for value in unfilled)):
            return True
    return False
