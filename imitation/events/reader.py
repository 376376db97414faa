"""Reading a file of grasp events."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from vhuman.behaviors.parameters import ORIENTATIONS, SIDE_NAMES
from vhuman.body.hand import LINKS
from vhuman.body.hanim import SIDES, is_standard
from vhuman.geometry.shape import Form
from vhuman.geometry.transforms import Y, rigid, rotation, unit
from vhuman.support.errors import unknown
from vhuman.support.xml import Node, Value, key, read_xml

from ..recording.demonstration import Contact
from .actions import read_action
from .model import Category, Event, EventSequence, Manner, ObjectState, Placement

_FORMS: dict[str, Form] = {"sphere": "sphere", "cylinder": "cylinder", "box": "box"}
_TYPES: dict[str, Literal["grasp", "release", "hold", "press"]] = {
    "grasp": "grasp",
    "release": "release",
    "hold": "hold",
    "press": "press",
}
_JOINTS = tuple(f"{side}_{link}" for side in SIDES for link in ("wrist", *LINKS[1:]))
_LOW_LEVEL = ("joint-angle", "contact-point", "object-ids", "hand-transform", "hand-side", "hand-length")
_PARTS = ("low-level", "high-level", "port", "object-state", "demonstrator", "manner", "placement")


def read_events(path: str | os.PathLike[str]) -> EventSequence:
    """Raises `InputError`. Events come back in the order of their timestamps."""
    root = read_xml(Path(path), "event-sequence")
    root.allow(["version"], ["object-state", "event"])
    objects = [_state(node) for node in root.all("object-state")]
    counts = Counter(state.name for state in objects)
    for node, state in zip(root.all("object-state"), objects, strict=True):
        if counts[state.name] > 1:
            raise node.error(f"the object {state.name!r} is described twice. Keep one.")
    return EventSequence(tuple(sorted(map(_event, root.all("event")), key=lambda event: event.time)), tuple(objects))


def _event(node: Node) -> Event:
    node.allow(["timestamp", "type", "confidence"], (*_PARTS, "action"))
    time, kind = node.need("timestamp").number(), _TYPES[node.need("type").choice(_TYPES)]
    actions = tuple(read_action(child, time) for child in node.all("action"))
    if actions and kind == "grasp":
        raise node.error("an <action> comes after a grasp. Move it to the release that follows this one.")
    state, stance, manner, placement = (_one(node, tag) for tag in _PARTS[3:])
    if placement is not None and kind != "release":
        raise placement.error("only a release has a <placement>. Move it to the release that follows this grasp.")
    event = Event(
        time,
        kind,
        categories=_categories(node),
        confidence=_share(node.get("confidence")),
        port=_text(node.get("port")),
        state=None if state is None else _state(state),
        stance=None if stance is None else _stance(stance),
        manner=None if manner is None else _manner(manner, time),
        placement=None if placement is None else _placement(placement),
        actions=actions,
        where=node.where,
    )
    low = _one(node, "low-level")
    return event if low is None else _with_low_level(event, low)


def _with_low_level(event: Event, node: Node) -> Event:
    node.allow(children=_LOW_LEVEL)
    joints: dict[str, np.ndarray] = {}
    for child in node.all("joint-angle"):
        child.allow(["joint-id"], text=True)
        given = child.need("joint-id").text
        if not is_standard(name := given.lower()):
            raise child.error(unknown("joint", given, _JOINTS))
        if name in joints:
            raise child.error(f"the joint {name} is given twice. Keep one.")
        value = Value(f"{name} (degrees, then an axis)", child.text, child.where)
        degrees, *axis = value.numbers(4)
        if degrees and not np.any(axis):
            raise value.error("the axis is 0 0 0. Give it a direction.")
        joints[name] = np.radians(degrees) * unit(axis)
    contacts = tuple(map(_contact, node.all("contact-point")))
    named, transform = node.get("hand-side"), node.get("hand-transform")
    sides = {name[0] for name in joints if name in _JOINTS}
    sides |= {side for side in SIDES for contact in contacts if contact.sensor.startswith(f"sensor_{side}_")}
    side = SIDE_NAMES[named.choice(SIDE_NAMES)] if named and named.text else sides.pop() if len(sides) == 1 else None
    return replace(
        event,
        side=side,
        objects=_names(_one(node, "object-ids")),
        joints=joints,
        contacts=contacts,
        hand=None if transform is None else _transform(transform),
        hand_length=_length(node.get("hand-length"), positive=True),
    )


def _names(node: Node | None) -> tuple[str, ...]:
    """Apart by spaces, as in the paper; or, for names that have spaces, each in an <object>."""
    if node is None:
        return ()
    node.allow(children=["object"], text=True)
    for child in node.children:
        child.allow(text=True)
    return (*node.text.split(), *(child.text for child in node.children if child.text))


def _contact(node: Node) -> Contact:
    node.allow(["joint-id"], ["object", "pos"])
    return Contact(node.need("joint-id").text, node.need("object").text, node.need("pos").numbers(3))


def _categories(event: Node) -> tuple[Category, ...]:
    found: dict[str, Category] = {}
    for node in event.all("high-level"):
        node.allow(children=["taxonomy", "category", "confidence"])
        taxonomy, category = _text(node.get("taxonomy")) or "", node.need("category")
        if key(taxonomy) in found:
            raise node.error(f"the event has two categories in the taxonomy {taxonomy!r}. Keep one.")
        found[key(taxonomy)] = Category(taxonomy, category.text, _share(node.get("confidence")), category.where)
    return tuple(found.values())


def _state(node: Node) -> ObjectState:
    node.allow(["name", "form", "size", "fixed"], ["transform"])
    form, fixed, transform = node.get("form"), node.get("fixed"), node.get("transform")
    return ObjectState(
        node.need("name").text,
        np.eye(4) if transform is None else _transform(transform),
        node.need("size").numbers(3, positive=True),
        None if form is None else _FORMS[form.choice(_FORMS)],
        fixed is not None and fixed.flag(),
    )


def _stance(node: Node) -> np.ndarray:
    node.allow(["position", "heading"])
    heading = node.get("heading")
    return rigid(rotation(np.radians(heading.number() if heading else 0) * Y), node.need("position").numbers(3))


def _manner(node: Node, time: float) -> Manner:
    node.allow(["start", "length", "arc", "approach", "opening", "grip"])
    start, arc = node.get("start"), node.get("arc")
    if start is not None and start.number() > time:
        raise start.error(f"is {start.text}, which is after the event's timestamp of {time:g}. Make it earlier.")
    return Manner(
        None if start is None else start.number(),
        _length(node.get("length")),
        None if arc is None else arc.number(),
        _direction(node.get("approach"), 3),
        _length(node.get("opening")),
        _length(node.get("grip")),
    )


def _placement(node: Node) -> Placement:
    node.allow(["onto", "offset", "beside", "direction", "gap", "turn", "orientation", "into"])
    offset, turn, orientation, into = (node.get(name) for name in ("offset", "turn", "orientation", "into"))
    for part, whole in (("offset", "onto"), ("into", "onto"), ("direction", "beside"), ("gap", "beside")):
        if node.get(part) and not _text(node.get(whole)):
            raise node.error(f'<placement> has {part}, which is relative to an object. Add {whole}="...".')
    return Placement(
        _text(node.get("onto")),
        None if offset is None else offset.numbers(2),
        _text(node.get("beside")),
        _direction(node.get("direction"), 2),
        _length(node.get("gap")),
        None if turn is None else float(np.radians(turn.number())),
        None if orientation is None else orientation.choice(ORIENTATIONS),
        into is not None and into.flag(),
    )


def _transform(value: Value) -> np.ndarray:
    """The paper's layout: each of the first three rows is an axis, and the last row is the position."""
    matrix = value.numbers(16).reshape(4, 4).T
    if np.abs(matrix[3] - [0, 0, 0, 1]).max() > 1e-3:
        raise value.error("must have the position in its last row, and 0 0 0 1 in its last column. Transpose it.")
    left, scales, right = np.linalg.svd(matrix[:3, :3])
    if np.abs(scales - 1).max() > 0.05 or np.linalg.det(matrix) < 0:
        raise value.error("is scaled, skewed or mirrored. Its first three rows must be a rotation's unit axes.")
    return rigid(left @ right, matrix[:3, 3])


def _one(node: Node, tag: str) -> Node | None:
    found = node.all(tag)
    if len(found) > 1:
        raise found[1].error(f"<{tag}> is given twice in one <{node.tag}>. Keep one.")
    return found[0] if found else None


def _text(value: Value | None) -> str | None:
    return value.text if value is not None and value.text else None


def _share(value: Value | None) -> float | None:
    if value is not None and not 0 <= value.number() <= 1:
        raise value.error(f"must be from 0 to 1, but is {value.text}.")
    return None if value is None else value.number()


def _length(value: Value | None, positive: bool = False) -> float | None:
    if value is not None and value.number(positive) < 0:
        raise value.error(f"cannot be less than 0, but is {value.text}.")
    return None if value is None else value.number()


def _direction(value: Value | None, count: int) -> np.ndarray | None:
    if value is not None and not value.numbers(count).any():
        raise value.error("must be a direction, but is all zeros. Give one, or leave it out.")
    return None if value is None else unit(value.numbers(count))
