"""The plan editor's drafts. The stage keeps them, so they outlast a page, and are saved with the scene."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from ...plans.plan import read_arguments
from ...scene.handles import Character
from ...scene.inspection import plans_of
from ...scene.plan_reload import plan_file
from ...support.errors import InputError, unknown
from ...support.json_files import check_format, read_json
from ...support.text import decode
from ...support.xml import Node
from .clients import Client
from .commands import character_in, params_in
from .edits import Edits
from .messages import Message, text
from .relocation import relocated_text

FORMAT, VERSION = "vhuman-drafts", 1
_MOST_BYTES = 30_000_000


class Subject(NamedTuple):
    """A plan of the database, or else a character's runs."""

    plan: str
    character: str


@dataclass(frozen=True)
class Draft:
    text: str  # its paths lead from the scene's folder
    params: dict[str, str]


class Drafts:
    def __init__(self, edits: Edits) -> None:
        self._edits, self._stage = edits, edits.stage
        self.edited: dict[Subject, Draft] = {}  # replaced, and never changed
        self._params: dict[Subject, dict[str, str]] = {}  # the fields of the database's plans, which are no edit
        self._stage.on("plan.read", self._read)
        self._stage.on("plan.draft", self._keep)

    def _read(self, client: Client, message: Message) -> Message:
        """One from the database; or with no name, a character's runs in the scene file."""
        subject, original = self._original(message)
        draft = self.edited.get(subject, original)
        facts = {"text": draft.text, "params": self._params.get(subject, draft.params), "original": original.text}
        return facts | {"plans": sorted(plans_of(self._stage.scene).names), "drafts": self._names(message)}

    def _keep(self, client: Client, message: Message) -> Message:
        subject, original = self._original(message)
        params = {value.name: value.text for value in params_in(self._stage, message).values() if value.text}
        if subject.plan:
            self._params[subject], params = params, {}
        draft, others = Draft(text(message, "text"), params), {s: d for s, d in self.edited.items() if s != subject}
        self.edited = others if draft == original else others | {subject: draft}
        self._edits.on_change()
        return {"drafts": self._names(message)}

    def _names(self, message: Message) -> list[str]:
        """Of the plans that have a draft. The character's runs have the empty name."""
        name = message.get("character") or next((body.name for body in self._stage.scene.characters), "")
        return [subject.plan for subject in self.edited if subject.plan or subject.character == name]

    def _original(self, message: Message) -> tuple[Subject, Draft]:
        scene, name = self._stage.scene, text(message, "plan", "")
        if not name:
            body = character_in(self._stage, message)
            return Subject("", body.name), self._runs(body)
        if (found := plan_file(scene, name)) is None:
            raise InputError(unknown("plan", name[:80], plans_of(scene).names))
        name, file = found
        return Subject(name, ""), Draft(self._text_of(file), {})

    def _text_of(self, file: Path) -> str:
        source = decode(file.read_bytes()).replace("\r\n", "\n")
        return relocated_text(source, file.parent, self._edits.document.file.parent)

    def _runs(self, body: Character) -> Draft:
        """As one plan. A single run of a plan file is that file."""
        runs, lines = [node for node in self._edits.document.others if is_run_of(node, body.name)], []
        for run in runs:
            plan, given = run.need("plan"), read_arguments(run).values()
            is_plan = plans_of(body).has(plan)
            if is_plan and len(runs) == 1 and plan_file(self._stage.scene, plan.text) is None:
                return Draft(self._text_of(plan.path), {value.name: value.text for value in given})
            head = f"  <{'call plan' if is_plan else 'behavior type'}={quoteattr(plan.text)}"
            params = [f"    <param name={quoteattr(v.name)} value={quoteattr(v.text)}/>" for v in given]
            lines += [f"{head}>", *params, f"  </{'call' if is_plan else 'behavior'}>"] if params else [f"{head}/>"]
        return Draft("\n".join(['<plan version="1">', *(lines or ["  <Rest/>"]), "</plan>", ""]), {})


def is_run_of(node: Node, character: str) -> bool:
    return node.is_("run") and ((named := node.get("character")) is None or named.text == character)


def drafts_json(drafts: Mapping[Subject, Draft]) -> bytes:
    rows = [subject._asdict() | vars(draft) for subject, draft in drafts.items()]
    return json.dumps({"format": FORMAT, "version": VERSION, "drafts": rows}, indent=1).encode() + b"\n"


def read_drafts(path: Path) -> dict[Subject, Draft]:
    rows = check_format(read_json(path, _MOST_BYTES), FORMAT, VERSION, ("drafts",), path, "serve").get("drafts")
    try:
        drafts = {Subject(row["plan"], row["character"]): Draft(row["text"], {**row["params"]}) for row in rows or ()}
        texts: list[object] = [word for s, draft in drafts.items() for word in (*s, draft.text, *draft.params.values())]
    except (KeyError, TypeError):
        texts = [None]
    if not all(isinstance(word, str) for word in texts):
        raise InputError("each draft needs a plan, a character, a text and params. Mend the file, or delete it.", path)
    return drafts
