"""Writing a file of grasp events."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path

import numpy as np
from lxml import etree

from vhuman.body.hanim import SIDE_WORDS
from vhuman.geometry.transforms import Z, unit
from vhuman.support.files import replacing
from vhuman.support.xml import FORMAT_VERSION, legal

from .model import Event, EventSequence, ObjectState

_DECIMALS = 5


def write_events(demonstration: EventSequence, path: str | os.PathLike[str]) -> None:
    """The file is written whole or not at all."""
    with replacing(Path(path)) as file:
        file.write(events_xml(demonstration))


def events_xml(demonstration: EventSequence) -> bytes:
    root = etree.Element("event-sequence", version=str(FORMAT_VERSION))
    for state in demonstration.objects:
        _state(root, state)
    for event in demonstration.events:
        _event(root, event)
    return etree.tostring(root, pretty_print=True, encoding="utf-8", xml_declaration=True)


def spelled(value: object, decimals: int = _DECIMALS) -> str:
    """Text as it is, and numbers apart by spaces."""
    if isinstance(value, str):
        return legal(value)
    numbers = np.asarray(value, float).ravel().round(decimals) + 0.0
    return " ".join(np.format_float_positional(number, trim="-") for number in numbers)


def _add(parent: etree._Element, tag: str, text: object = None, /, **attributes: object) -> etree._Element:
    given = {name.replace("_", "-"): spelled(value) for name, value in attributes.items() if value is not None}
    element = etree.SubElement(parent, tag, given)
    element.text = None if text is None else spelled(text)
    return element


def _facts(parent: etree._Element, **facts: object) -> None:
    for tag, value in facts.items():
        if value is not None:
            _add(parent, tag.replace("_", "-"), value)


def _event(root: etree._Element, event: Event) -> None:
    element = _add(root, "event", timestamp=event.time, type=event.type, confidence=event.confidence)
    _low_level(_add(element, "low-level"), event)
    for category in event.categories:
        taxonomy, confidence = category.taxonomy or None, category.confidence
        _facts(_add(element, "high-level"), taxonomy=taxonomy, category=category.category, confidence=confidence)
    _facts(element, port=event.port)
    if event.state is not None:
        _state(element, event.state)
    if (stance := event.stance) is not None:
        _add(element, "demonstrator", position=stance[:3, 3], heading=np.degrees(np.arctan2(*stance[::2, 2])))
    if event.manner is not None:
        approach = event.manner.approach
        moving = approach is not None and approach.round(_DECIMALS).any()
        _add(element, "manner", **asdict(event.manner) | {"approach": approach if moving else None})
    if (placement := event.placement) is not None:
        turn = None if placement.turn is None else np.degrees(placement.turn).round(1)
        _add(element, "placement", **asdict(placement) | {"turn": turn, "into": "true" if placement.into else None})
    for action in event.actions:
        times = {"start": round(action.start, 3), "end": round(action.end, 3)}
        child = _add(element, "action", type=action.type, **times, target=action.target, **action.facts)
        if action.path is not None:
            _add(child, "poses", action.path.poses, point=action.path.point, size=action.path.size)


def _low_level(element: etree._Element, event: Event) -> None:
    for name, turn in event.joints.items():
        angle = np.linalg.norm(turn)
        _add(element, "joint-angle", [np.degrees(angle), *(unit(turn) if angle > 1e-9 else Z)], joint_id=name)
    for contact in event.contacts:
        _facts(_add(element, "contact-point", joint_id=contact.sensor), object=contact.object, pos=contact.point)
    if any(len(name.split()) > 1 for name in event.objects):
        names = _add(element, "object-ids")
        for name in event.objects:
            _add(names, "object", name)
    elif event.objects:
        _add(element, "object-ids", " ".join(event.objects))
    _facts(
        element,
        hand_transform=None if event.hand is None else event.hand.T,
        hand_side=event.side and SIDE_WORDS[event.side],
        hand_length=event.hand_length,
    )


def _state(parent: etree._Element, state: ObjectState) -> None:
    size, fixed = np.maximum(state.size, 10.0**-_DECIMALS), "true" if state.fixed else None
    _facts(
        _add(parent, "object-state", name=state.name, form=state.form, size=size, fixed=fixed),
        transform=state.transform.T,
    )
