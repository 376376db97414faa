"""The message that changes what a character or an object is: its size, its mass, its heading or its rig."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from ...geometry.transforms import Y, rigid, rotation
from ...scene.editing import bounds_of, is_level, set_transform, upright_transform, yaw_of
from ...scene.handles import Character, SceneObject
from ...scene.inspection import thing_of
from ...scene.scene import Scene
from ...support.errors import InputError
from ...support.xml import Node
from .clients import Client
from .commands import allow
from .document import placed_at, with_attributes
from .edits import Edits
from .messages import Message, flag, numbers, text

_OF_A_RIG = ("model", "mapping", "hands", "asmodelled")


def edit_message(edits: Edits, client: Client, message: Message) -> Future[Message | None]:
    handle, document = edits.stage.scene[name := text(message, "name")], edits.document
    if (node := document.elements.get(name)) is None or (isinstance(handle, SceneObject) and thing_of(handle).link):
        raise InputError(f"{name} is part of a level or a mechanism. Change that in the scene file.")
    changed = _character(node, message) if isinstance(handle, Character) else _object(node, handle, message)

    def admit(alone: Scene) -> Message:
        if edits.document.elements.get(name) is not node:
            raise InputError(f"{name} has been changed meanwhile. Try again.")
        present = edits.stage.scene[name]
        edits.add(
            changed if isinstance(present, Character) else _in_its_place(changed, present, alone, message),
            alone,
            "Change",
        )
        return {"name": name}

    return edits.aside(lambda: edits.loader.load_alone(document, changed), admit)


def _character(node: Node, message: Message) -> Node:
    allow(message, "name", "height", "builtin", "character")
    if flag(message, "builtin", False):
        node = with_attributes(node, **dict.fromkeys((*_OF_A_RIG, "height")))
    return with_attributes(node, height=f"{numbers(message, 'height'):g}") if "height" in message else node


def _object(node: Node, handle: SceneObject, message: Message) -> Node:
    allow(message, "name", "size", "heading", "mass", "fixed", "swap", "character")
    if flag(message, "swap", False):
        is_turned = (up := node.get("up")) is not None and up.text.strip().lower() == "z"
        node = replace(with_attributes(node, up=None if is_turned else "z"), children=())
    if "size" in message:
        factor = float(numbers(message, "size")) / np.ptp(bounds_of(handle), axis=0).max()
        scales = factor * (np.ones(1) if (old := node.get("scale")) is None else old.numbers(1, 3))
        node = replace(with_attributes(node, scale=" ".join(f"{scale:.6g}" for scale in scales)), children=())
    if "mass" in message:
        node = with_attributes(node, mass=f"{numbers(message, 'mass'):g}")
    if "fixed" in message:
        node = with_attributes(node, fixed="true" if flag(message, "fixed", False) else None)
    return with_attributes(node, heldby=None, hand=None)


def _in_its_place(node: Node, present: SceneObject, alone: Scene, message: Message) -> Node:
    """With the middle of its underside where that is now."""
    old, new = upright_transform(present), alone[present.name]
    heading = np.radians(numbers(message, "heading")) if "heading" in message else yaw_of(old)
    place = rigid(rotation(heading * Y), old[:3, 3])
    if not is_level(present):
        feet = [(own := bounds_of(handle)).mean(0) * (1 - Y) + own[0] * Y for handle in (present, new)]
        place[:3, 3] += old[:3, :3] @ feet[0] - place[:3, :3] @ feet[1]
    set_transform(new, place)
    return placed_at(node, place)
