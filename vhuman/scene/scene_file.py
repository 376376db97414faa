"""Reading a scene file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from ..animation.idle_motion import IDLES
from ..animation.manner import MANNERS
from ..plans.plan import read_arguments
from ..support.errors import InputError, unknown
from ..support.files import shipped
from ..support.xml import Node, Value, read_xml
from ..world.annotation import read_opening
from .handles import Character
from .task_requests import queue_task

MOST_ELEMENTS = 20_000
_OF_A_LEVEL = {"model", "fixed", "loose", "position", "heading", "up", "scale", "on"}

Readers = dict[str, Callable[[Value], object]]
Around = Callable[[Node], AbstractContextManager[object]]


def _annotation(value: Value) -> Path:
    """Beside the scene, or else among the shipped objects."""
    own, ours = value.path, shipped("objects") / value.text
    return ours if not own.exists() and ours.is_file() else own


_PLACING: Readers = {"position": lambda v: v.numbers(3), "heading": lambda v: v.number()}
CHARACTER: Readers = {
    "model": lambda v: v.path,
    "height": lambda v: v.number(positive=True),
    "build": lambda v: v.number(),
    "hand-size": lambda v: v.number(positive=True),
    "mapping": lambda v: v.path,
    "hands": lambda v: "builtin" if v.text.lower() == "builtin" else v.path,
    "seat": lambda v: v.text,
    "manner": lambda v: v.choice(MANNERS),
    "idle": lambda v: v.path if "." in v.text else v.choice(IDLES),
    "as-modelled": lambda v: v.flag(),
    "walk": lambda v: v.path,
    "color": lambda v: v.text,
    **_PLACING,
}
OBJECT: Readers = {
    "model": lambda v: v.path,
    "annotation": _annotation,
    "box": lambda v: v.numbers(3, positive=True),
    "sphere": lambda v: v.number(positive=True),
    "cylinder": lambda v: v.numbers(2, positive=True),
    "up": lambda v: v.choice("yz"),
    "scale": lambda v: v.numbers(1, 3, positive=True),
    "mass": lambda v: v.number(positive=True),
    "on": lambda v: "floor" if v.text.lower() == "floor" else v.text,
    "pin": lambda v: v.path,
    "urdf": _annotation,
    "opening": read_opening,
    "belt": lambda v: v.numbers(3),
    "spin": lambda v: v.number(),
    "held-by": lambda v: v.text,
    "hand": lambda v: v.text,
    "loose": lambda v: v.text,
    "fixed": lambda v: v.flag(),
    "color": lambda v: v.text,
    **_PLACING,
}


def read_root(path: Path) -> Node:
    root = read_xml(path, "scene")
    root.allow(["version"], ["character", "object", "run", "plans", "grasps"])
    if len(root.children) > MOST_ELEMENTS:
        raise root.error(f"has more than the limit of {MOST_ELEMENTS} elements. Split it.")
    return root


def declarations_in(root: Node, around: Around) -> list[tuple[Node, dict[str, Any]]]:
    """Each object and character with its arguments for `Scene`, in an order in which they can be added."""
    facts: dict[Node, dict[str, Any]] = {}
    for node in (*root.all("character"), *root.all("object")):
        with around(node):
            facts[node] = _facts(node, OBJECT, ["grasp-port"]) if node.is_("object") else _facts(node, CHARACTER)
    spoken_of = _wholes_of_named_parts(root)
    for node, own in facts.items():
        if own.get("fixed") and own.keys() <= _OF_A_LEVEL and "model" in own and node.need("name").text in spoken_of:
            own.setdefault("loose", "")
    objects = _supports_first([node for node in facts if node.is_("object")], around)
    order = [*objects, *(node for node in facts if node.is_("character"))]
    return [(node, facts[node]) for node in sorted(order, key=lambda node: "held_by" in facts[node])]


def _wholes_of_named_parts(root: Node) -> set[str]:
    """`Desk`, if the scene speaks of `Desk/Top`."""
    values = [node.get(name) for node in (*root.all("object"), *root.all("character")) for name in ("on", "seat")]
    texts = [value.text for value in values if value is not None]
    for run in root.all("run"):
        with suppress(InputError):  # it is reported as the run is queued
            texts += [value.text for value in read_arguments(run).values()]
    names = {value.text for node in root.all("object") if (value := node.get("name"))}
    return {text.partition("/")[0] for text in texts if text not in names}


def queue_run(node: Node, characters: dict[str, Character]) -> None:
    node.allow(["plan", "character", "name", "loop"], ["param"])
    named = node.get("character")
    if named is None and len(characters) != 1:
        raise node.error(
            "<run> needs a character. " + ("Name one." if characters else "Add a <character> to the scene.")
        )
    if named is not None and named.text not in characters:
        raise node.error(unknown("character", named.text, characters))
    character = next(iter(characters.values())) if named is None else characters[named.text]
    name, loop = node.get("name"), node.get("loop")
    loops = loop is not None and loop.flag()
    task = queue_task(character, node.need("plan"), read_arguments(node))
    task.name, task.loop = name.text if name else None, loops


@contextmanager
def at_line_of(node: Node) -> Iterator[None]:
    """Give the scene's line to an error that does not know it."""
    try:
        yield
    except InputError as error:
        raise error if str(error).startswith(node.where) else node.error(str(error)) from None


def _facts(node: Node, readers: Readers, children: Sequence[str] = ()) -> dict[str, Any]:
    node.allow(["name", *readers], children)
    values = {name: node.get(name) for name in readers}
    return {name.replace("-", "_"): readers[name](value) for name, value in values.items() if value is not None}


def folders_in(root: Node, tag: str, around: Around) -> list[Path]:
    folders = []
    for node in root.all(tag):
        with around(node):
            node.allow(["folder"])
            if not (folder := node.need("folder").path).is_dir():
                raise node.error(f"the folder {folder} does not exist. Check the path.")
            folders.append(folder)
    return folders


def _supports_first(objects: list[Node], around: Around) -> list[Node]:
    named = {node.need("name").text: node for node in objects}
    order: TopologicalSorter[Node] = TopologicalSorter()
    for node in objects:
        with around(node):
            on = "floor" if (support := node.get("on")) is None else str(OBJECT["on"](support))
            on = on if on in named else on.partition("/")[0]  # a part of a mechanism comes with the whole
            if on != "floor" and on not in named:
                raise node.error(unknown("object to stand on", on, ["floor", *named]))
            order.add(node, *([named[on]] if on in named else []))
    try:
        return list(order.static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        names = " on ".join(node.need("name").text for node in circle)
        raise circle[0].error(f"these objects stand on each other: {names}. Stand one on something else.") from None
