"""Adding objects and characters to a running scene. Their files are read aside."""

from __future__ import annotations

from concurrent.futures import Future

import numpy as np

from ...scene import scene_file
from ...scene.drop_placement import place_for_drop
from ...scene.editing import bounds_of, is_level
from ...scene.handles import Character
from ...scene.inspection import thing_of
from ...scene.scene import Scene, check_new_name
from ...support.errors import InputError, unknown
from ...support.xml import Node, key
from .clients import Client
from .commands import params_in
from .document import placed_at, placement_of, with_attributes
from .edits import Edits
from .messages import Message, text

MOST_ADDED = 200
_SOURCES = ("model", "annotation", "box", "sphere", "cylinder")
_OBJECT = (*_SOURCES, "up", "scale", "mass", "color", "fixed", "position", "heading", "on")


def add_message(edits: Edits, client: Client, message: Message) -> Future[Message | None]:
    name, document = text(message, "name"), edits.document
    check_new_name(edits.stage.scene, name)
    attributes = {"name": name}
    for short, value in params_in(edits.stage, message, "object").items():
        if short not in map(key, _OBJECT):
            raise InputError(unknown("attribute", value.name[:80], _OBJECT), "add")
        scene_file.OBJECT[short](value)
        attributes[short] = value.text
    node = Node("object", attributes, "", (), document.file.with_name("add"), 1)
    return edits.aside(lambda: edits.loader.load_alone(document, node), lambda alone: add_object(edits, node, alone))


def add_object(edits: Edits, node: Node, alone: Scene, near: Character | None = None) -> Message:
    """`alone` is the loader's, for that node. With no position, it goes to a free spot that a character can reach."""
    scene, name = edits.stage.scene, node.need("name").text
    thing = thing_of(alone[name])
    if thing.link is not None:
        raise InputError(f"{name} is on a hinge or a slider. Put it into the scene file.")
    _check_added_limit(edits)
    check_new_name(scene, name)
    position, on = node.get("position"), node.get("on")
    support = None if on is None else str(scene_file.OBJECT["on"](on))
    if not is_level(alone[name]):  # which has the scene's own origin
        place_for_drop(scene, alone[name], position.numbers(3) if position else None, support, near)
    edits.add(placed_at(node, thing.transform), alone)
    return {"name": name, "kind": "object", "size": np.ptp(bounds_of(alone[name]), axis=0).round(4).tolist()}


def add_character(edits: Edits, node: Node, alone: Scene) -> Message:
    """In the place of the character of that name, if there is one, and with its tasks."""
    name = node.need("name").text
    _check_added_limit(edits)
    if (old := edits.document.elements.get(name)) is None or not old.is_("character"):
        check_new_name(edits.stage.scene, name)
    edits.add(with_attributes(node, **placement_of(old)) if old else node, alone)
    return {"name": name, "kind": "character"}


def _check_added_limit(edits: Edits) -> None:
    document = edits.document
    if sum(1 for name, node in document.elements.items() if node and not document.stored.get(name)) >= MOST_ADDED:
        raise InputError(f"the limit of {MOST_ADDED} added objects and characters is reached. Remove some.")
