"""The plan editor's side of the stage. A draft is checked and run from memory, and never saved."""

from __future__ import annotations

import re
from pathlib import Path
from xml.sax.saxutils import quoteattr

from ...behaviors.base import Notes
from ...planning.plan import read_arguments, read_plan
from ...planning.refinement import check_values, refine
from ...scene.agenda import Order
from ...support.errors import InputError, unknown
from ...support.text import decode
from ...support.xml import key, read_xml
from .clients import Client
from .commands import character_in, check_room, params_in
from .messages import Message, text
from .reports import number_of
from .stage import LiveStage

MOST_LINES = 500  # a draft is checked on the tick thread


class Drafts:
    def __init__(self, stage: LiveStage, scene_file: Path) -> None:
        self._stage, self._scene_file = stage, scene_file
        self._path = scene_file.absolute().parent / "draft"
        stage.on("plan.read", self._read)
        stage.on("plan.check", self._check)
        stage.on("plan.run", self._run)

    def _read(self, client: Client, message: Message) -> Message:
        """One from the database; or with no name, a character's runs in the scene file."""
        plans, name = self._stage.scene._loop.plans, text(message, "plan", "")
        if name and key(name) not in plans._files:
            raise InputError(unknown("plan", name[:80], plans.names))
        source = decode(plans._files[key(name)][1].read_bytes()) if name else self._runs(message)
        return {"text": source, "plans": sorted(plans.names)}

    def _runs(self, message: Message) -> str:
        body, lines = character_in(self._stage, message), []
        for run in read_xml(self._scene_file, "scene").all("run"):
            if (named := run.get("character")) is None or named.text == body.name:
                plan, given = run.need("plan"), read_arguments(run).values()
                is_plan = body._plans.has(plan)
                head = f"  <{'call plan' if is_plan else 'behavior type'}={quoteattr(plan.text)}"
                params = [f"    <param name={quoteattr(v.name)} value={quoteattr(v.text)}/>" for v in given]
                lines += [f"{head}>", *params, f"  </{'call' if is_plan else 'behavior'}>"] if params else [f"{head}/>"]
        return "\n".join(['<plan version="1">', *(lines or ["  <Rest/>"]), "</plan>", ""])

    def _check(self, client: Client, message: Message) -> Message:
        """A mistake is the answer, and so no error of the request's."""
        body, source, needs = character_in(self._stage, message), text(message, "text"), None
        try:
            order = self._order(source, message)
            needs = list(order.plan.required.values())
            check_values(order.plan, body._actor)
            refine(order.plan, order.given, body._actor, body._plans, Notes(), "")
        except InputError as error:
            place = re.match(rf"(?s){re.escape(str(self._path))}(?::(\d+))?: (.*)", str(error))
            line, cause = (place[1] and int(place[1]), place[2]) if place else (None, str(error))
            return {"errors": [{"line": line, "text": cause}], "needs": needs}
        return {"errors": [], "needs": needs}

    def _run(self, client: Client, message: Message) -> Message:
        check_room(body := character_in(self._stage, message))
        try:
            return {"task": number_of(body._agenda.add(self._order(text(message, "text"), message)))}
        except InputError as error:
            raise InputError(str(error).replace(f"{self._path}:", "line ").replace("line  ", "")) from None

    def _order(self, source: str, message: Message) -> Order:
        if max(source.count("\n"), source.count("<") // 4) > MOST_LINES:
            raise InputError(f"the plan is longer than the editor's limit of {MOST_LINES} lines. Run it as a file.")
        return Order(read_plan(self._path, source.encode(errors="replace")), params_in(self._stage, message), "")
