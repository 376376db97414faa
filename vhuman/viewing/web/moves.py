"""The message that puts a character or an object somewhere."""

from __future__ import annotations

import numpy as np

from ...geometry.transforms import from_quaternion, rigid
from ...scene.arguments import checked
from ...scene.editing import set_transform
from ...scene.handles import Character
from ...scene.inspection import thing_of
from ...support.errors import InputError
from .clients import Client
from .commands import allow
from .edits import Edits
from .messages import Message, numbers, text


def move_message(edits: Edits, client: Client, message: Message) -> None:
    """A client's moves of one thing are one step to undo, for as long as their `drag` is the same."""
    handle = edits.stage.scene[text(message, "name")]
    is_character = isinstance(handle, Character)
    allow(message, "name", "position", "drag", *(["heading"] if is_character else ["rotation", "opening"]))
    position = checked("position", numbers(message, "position", 3), 3) if "position" in message else handle.position
    gesture = client.id, float(numbers(message, "drag")) if "drag" in message else None
    if is_character:
        heading = float(numbers(message, "heading")) if "heading" in message else handle.heading
        with edits.moving(handle.name, gesture):
            handle.heading, handle.position = heading, position
        return
    turn = thing_of(handle).transform[:3, :3]
    if "rotation" in message:
        if not 1e-6 < np.abs(rotation := numbers(message, "rotation", 4)).max() < 1e6:
            raise InputError("rotation must be a unit quaternion: x, y, z and w.", "move")
        turn = from_quaternion(rotation)
    with edits.moving(handle.name, gesture):
        if "opening" in message:
            handle.opening = float(numbers(message, "opening"))
        if "position" in message or "rotation" in message:
            set_transform(handle, rigid(turn, position))
