"""Writing the stage's document as a scene file, with a folder beside it for uploads and plans."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from ...plans.database import stamp_of
from ...plans.plan import Plan, read_plan
from ...plans.variables import variables_of
from ...scene.inspection import plans_of
from ...scene.scene import Scene
from ...scene.scene_file import queue_run
from ...scene.task_requests import queue_task
from ...support.errors import InputError, log
from ...support.files import shipped, write_together, xml_files
from ...support.xml import Node, Value, key, legal
from .document import SceneDocument, with_attributes
from .drafts import Draft, Subject, drafts_json, is_run_of
from .loader import Loader, warn_of
from .relocation import relative, relocated, relocated_text

_STAMP = "<!-- Saved by vhuman serve, which will not replace this file once you have edited it. {:08x} -->\n"
_NAMES = ("name", "on", "seat", "character")  # attributes that are never paths


def folder_of(scene_file: Path) -> Path:
    return scene_file.with_suffix(".files")


def drafts_file(scene_file: Path) -> Path:
    return folder_of(scene_file) / "drafts.json"


def is_unedited(scene_file: Path) -> bool:
    """Is it just as the stage saved it? Any other may have comments and a layout that saving would lose."""
    try:
        stamp, _, body = scene_file.read_bytes().replace(b"\r\n", b"\n").partition(b"\n")
    except OSError:
        return False
    return stamp + b"\n" == _STAMP.format(zlib.crc32(body)).encode()


class SceneWriter:
    """For one save."""

    def __init__(self, loader: Loader, document: SceneDocument, target: Path) -> None:
        self._loader, self._document, self._target = loader, document, target
        self._home, self._assets = target.parent, folder_of(target)
        self._files: dict[Path, bytes | Path] = {}  # the bytes to write, or the file to copy

    def write(self, drafts: Mapping[Subject, Draft]) -> tuple[SceneDocument, dict[Subject, Draft]]:
        """Returns the document at its new place, and the drafts that cannot run and so stay drafts."""
        document = self._document
        folders = tuple(node for node in document.others if not node.is_("run"))
        scene, left_out = self._loader.load_possible(replace(document, others=folders))
        for cause in left_out.values():
            raise InputError(f"the scene would not load again, so it is not saved: {cause}")
        others = {node: self._moved(node) for node in document.others}
        elements = {name: node and self._moved(node) for name, node in document.elements.items()}
        nodes, unfinished = [*others.values()], {}
        for subject, draft in sorted(drafts.items(), key=lambda entry: not entry[0].plan):  # runs may call the others
            try:
                nodes = self._with_draft(nodes, subject, draft, scene)
            except InputError as error:
                title = subject.plan or f"{subject.character}'s runs"
                log.warning(f"the draft of {title} is saved, but vhuman run will not use it: {error}")
                unfinished[subject] = replace(draft, text=self._text(draft, self._home))
        for node in document.others:
            try:
                if node.is_("run") and others[node] in nodes:
                    queue_run(node, {body.name: body for body in scene.characters})
            except InputError as error:
                left_out[others[node]] = str(error).removeprefix(f"{node.where}: ")
        warn_of(left_out)
        if unfinished or drafts_file(self._target).exists():
            self._files[drafts_file(self._target)] = drafts_json(unfinished)
        saved = SceneDocument(self._target, None, elements, elements, tuple(nodes))
        body = "".join(f"{line}\n" for line in _lines(saved.root, left_out)).encode()
        files = {self._target: _STAMP.format(zlib.crc32(body)).encode() + body} | self._files
        write_together((path, partial(_write, source)) for path, source in files.items())  # the first comes last
        return replace(saved, stamp=stamp_of(self._target)), unfinished

    def _moved(self, node: Node) -> Node:
        """With its paths from the new folder. Uploads, and the plans of a shipped scene, are copied there."""
        old, changes = node.file.parent, {}
        if old == self._home:
            return node
        if self._loader.is_upload(node):
            model = node.need("model").text
            files = [own for own in old.rglob("*") if own.is_file()]
            changes["model"] = f"{self._copy(files, old, f'{Path(model).stem}-{old.name}')}/{model}"
        elif node.is_("plans") or node.is_("grasps"):
            folder = node.need("folder").path
            changes["folder"] = self._copy(xml_files(folder), folder, f"{key(node.tag)}-{folder.name}")
        else:
            for name, text in node.attributes.items():
                if key(name) not in _NAMES and (path := relocated(text, old, self._home)) != text:
                    changes[key(name)] = path
                elif key(name) in ("annotation", "urdf") and (self._home / text).exists():  # it would hide ours
                    changes[key(name)] = relative(shipped("objects") / text, self._home)
        children = tuple(map(self._moved, node.children)) if node.is_("run") else node.children
        text = node.text and relocated(node.text, old, self._home)
        return replace(with_attributes(node, **changes), text=text, children=children, file=self._target)

    def _copy(self, files: list[Path], folder: Path, name: str) -> str:
        self._files |= {self._assets / name / file.relative_to(folder): file for file in files}
        return relative(self._assets / name, self._home)

    def _with_draft(self, nodes: list[Node], subject: Subject, draft: Draft, scene: Scene) -> list[Node]:
        """The runs and folders, once the draft is a file among them. Raises `InputError` if it cannot be one."""
        source = self._document.file.with_name(f"{_slug(subject.plan or 'draft')}.draft")
        plan = read_plan(source, draft.text.encode(errors="replace"))
        if subject.plan:
            self._check_name(plan, scene)
            plans_of(scene).add(plan, source)
            file = self._assets / "plans" / f"{_slug(plan.name)}.xml"
            folder = relative(file.parent, self._home)
            nodes = [node for node in nodes if not (node.is_("plans") and node.need("folder").text == folder)]
            added = self._node("plans", {"folder": folder})
        else:
            given = {key(name): Value(name, text, "", source.parent) for name, text in draft.params.items()}
            queue_task(scene[subject.character], plan, given)
            file = self._assets / f"{self._target.stem}-{_slug(subject.character)}.xml"
            nodes = [node for node in nodes if not is_run_of(node, subject.character)]
            values = {name: relocated(text, source.parent, self._home) for name, text in draft.params.items()}
            params = [self._node("param", {"name": name, "value": value}) for name, value in values.items()]
            added = self._node("run", {"plan": relative(file, self._home), "character": subject.character}, *params)
        self._files[file] = self._text(draft, file.parent).encode(errors="replace")
        return [*nodes, added]

    def _check_name(self, plan: Plan, scene: Scene) -> None:
        """Can it stand in the database, in place of the plan of its name?"""
        called: dict[Plan, dict[str, str]] = {}
        variables_of(plan, plans_of(scene), called)
        if any(other is not plan and key(other.name) == key(plan.name) for other in called):
            raise InputError(f"as {plan.name}, it would call itself. Give it another <name>.")
        folders = [node.need("folder").path for node in self._document.others if node.is_("plans")]
        if any(folder.resolve() in self._assets.resolve().parents for folder in (*folders, *self._loader.plans)):
            raise InputError("the scene's own folder is a folder of plans. Download the plan, and put it there.")

    def _text(self, draft: Draft, folder: Path) -> str:
        return relocated_text(draft.text, self._document.file.parent, folder)

    def _node(self, tag: str, attributes: dict[str, str], *children: Node) -> Node:
        return Node(tag, attributes, "", children, self._target, 1)


def _slug(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)[:80]


def _write(source: bytes | Path, file: BinaryIO) -> None:
    file.write(source if isinstance(source, bytes) else source.read_bytes())


def _lines(node: Node, commented: Mapping[Node, str]) -> Iterator[str]:
    """Those that are `commented` are there only to be read."""
    head = " ".join([node.tag, *(f"{name}={quoteattr(legal(text))}" for name, text in node.attributes.items())])
    if not node.children:
        yield f"<{head}>{escape(legal(node.text))}</{node.tag}>" if node.text else f"<{head}/>"
        return
    yield f"<{head}>"
    for child in node.children:
        lines = [*_lines(child, {})]
        if child in commented:
            lines = ["<!-- It cannot run in this scene:", *(re.sub(r"-(?=-)", "- ", line) for line in lines), "-->"]
        yield from (f"  {line}" for line in lines)
    yield f"</{node.tag}>"
