"""Reading a scene file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..planning.plan import read_arguments
from ..support.errors import InputError, unknown
from ..support.files import shipped
from ..support.xml import Node, Value, read_xml
from ..world.annotation import read_opening

if TYPE_CHECKING:
    from .scene import Scene

MOST_ELEMENTS = 20_000

Readers = dict[str, Callable[[Value], object]]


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
    "fixed": lambda v: v.flag(),
    "color": lambda v: v.text,
    **_PLACING,
}


def read_scene(kind: type[Scene], path: Path, seed: int, plans: list[Path], grasps: list[Path]) -> Scene:
    root = read_xml(path, "scene")
    root.allow(["version"], ["character", "object", "run", "plans", "grasps"])
    if len(root.children) > MOST_ELEMENTS:
        raise root.error(f"has more than the limit of {MOST_ELEMENTS} elements. Split it.")
    scene = kind(seed=seed, plans=[*_folders(root, "plans"), *plans], grasps=[*_folders(root, "grasps"), *grasps])
    characters = [(node, _facts(node, CHARACTER)) for node in root.all("character")]
    objects = _supports_first([(node, _facts(node, OBJECT)) for node in root.all("object")])
    for add, entries in ((scene.add_object, objects), (scene.add_character, characters)):
        for node, facts in entries:
            with _at(node):
                add(node.need("name").text, **facts)

    cast = {character.name: character for character in scene.characters}
    for node in root.all("run"):
        node.allow(["plan", "character"], ["param"])
        named = node.get("character")
        if named is None and len(cast) != 1:
            raise node.error("<run> needs a character. " + ("Name one." if cast else "Add a <character> to the scene."))
        if named is not None and named.text not in cast:
            raise node.error(unknown("character", named.text, cast))
        character = scene.characters[0] if named is None else cast[named.text]
        character._enqueue(node.need("plan"), read_arguments(node))
    return scene


@contextmanager
def _at(node: Node) -> Iterator[None]:
    """Give the scene's line to an error that does not know it."""
    try:
        yield
    except InputError as error:
        raise error if str(error).startswith(node.where) else node.error(str(error)) from None


def _facts(node: Node, readers: Readers) -> dict[str, Any]:
    node.allow(["name", *readers])
    values = {name: node.get(name) for name in readers}
    return {name.replace("-", "_"): readers[name](value) for name, value in values.items() if value is not None}


def _folders(root: Node, tag: str) -> list[Path]:
    folders = []
    for node in root.all(tag):
        node.allow(["folder"])
        folders.append(node.need("folder").path)
        if not folders[-1].is_dir():
            raise node.error(f"the folder {folders[-1]} does not exist. Check the path.")
    return folders


def _supports_first(objects: list[tuple[Node, dict[str, Any]]]) -> list[tuple[Node, dict[str, Any]]]:
    place = {node.need("name").text: k for k, (node, _) in enumerate(objects)}
    order: TopologicalSorter[int] = TopologicalSorter()
    for k, (node, facts) in enumerate(objects):
        on = facts.get("on", "floor")
        on = on if on in place else on.partition("/")[0]  # a part of a mechanism comes with the whole
        if on != "floor" and on not in place:
            raise node.error(unknown("object to stand on", on, ["floor", *place]))
        order.add(k, *([place[on]] if on in place else []))
    try:
        return [objects[k] for k in order.static_order()]
    except CycleError as error:
        circle = [objects[k][0] for k in reversed(error.args[1])]
        names = " on ".join(node.need("name").text for node in circle)
        raise circle[0].error(f"these objects stand on each other: {names}. Stand one on something else.") from None
