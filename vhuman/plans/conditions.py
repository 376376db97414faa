"""What a plan can ask about the scene. Each question is an attribute, and all that an element has must hold."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from ..actor.actor import Actor
from ..support.errors import InputError, unknown
from ..support.xml import Value, key
from ..world.objects import Thing
from ..world.supports import FLOOR

Arguments = Mapping[str, Value]

CONDITIONS = {
    "exists": "An object or a character of this name is in the scene.",
    "holding": "The character holds this object; or, with `anything`, any.",
    "free": "Nobody holds this object, and nobody else is going for it.",
    "open": "This door, drawer, lid or lever is more than half open.",
    "near": "This object or character is within a metre, along the floor.",
    "within": "With `near`: metres, in place of one.",
    "object": "With `on`: this object rests on, or in, the other.",
    "on": "With `object`: an object, or `floor`.",
    "value": "With `equals`: the two are the same, in any letter case. A variable with no value equals nothing.",
    "equals": "With `value`.",
    "signal": "The character has been sent this signal, and takes it.",
}
PARTNERS = {"within": "near", "object": "on", "on": "object", "value": "equals", "equals": "value"}
_NAMES = {"holding": "anything", "free": None, "open": None, "near": None, "object": None, "on": FLOOR.name}


def check(given: Arguments, actor: Actor, is_known: Callable[[Value], bool]) -> None:
    """Refuse a name that the scene does not have. `is_known` tells the values that can be judged yet."""
    things = actor.simulation.world.things
    for name, value in given.items():
        if name == "within" and is_known(value):
            value.number(positive=True)
        if name not in _NAMES or not is_known(value) or key(value.text) == _NAMES[name]:
            continue
        known = [
            *things,
            *(actor.simulation.groups if name == "on" else ()),
            *(actor.simulation.actors if name == "near" else ()),
        ]
        if value.text not in known:
            advice = " For one that may be missing, ask with `exists` first."
            raise InputError(unknown("object", value.text, known) + advice, value.where)
        if name == "open" and _opening(things[value.text]) is None:
            raise value.error(f"{value.text} is on no hinge or slider. Name the part that moves.")


def hold(given: Arguments, actor: Actor) -> bool:
    """Of an object that is gone, nothing is true."""
    if not all(_holds(name, value.text, given, actor) for name, value in given.items()):
        return False
    if "signal" in given:
        actor.simulation.signals.take(actor, given["signal"].text)
    return True


def is_free(thing: Thing, actor: Actor) -> bool:
    return thing.holder is None and actor.rival_for(thing) is None


def is_on(thing: Thing, support: str, actor: Actor) -> bool:
    world = actor.simulation.world
    if thing.holder is not None or world.is_moving(thing):
        return False
    under = world.under(thing.centre, but=thing)
    if under in actor.simulation.groups.get(support, ()):
        return True
    return key(support) == FLOOR.name if under is FLOOR else under.name == support


def distance(target: Thing | Actor, actor: Actor) -> float:
    here = actor.root_transform[:3, 3]
    there = target.root_transform[:3, 3] if isinstance(target, Actor) else np.clip(here, *target.box())
    return float(np.linalg.norm((there - here)[::2]))


def _holds(name: str, text: str, given: Arguments, actor: Actor) -> bool:
    simulation = actor.simulation
    thing = simulation.world.things.get(text)
    target = thing or simulation.actors.get(text)
    if name == "exists":
        return target is not None
    if name == "holding":
        held = [arm.grip.thing for arm in actor.arms.values() if arm.grip is not None]
        return thing in held or (thing is None and key(text) == "anything" and bool(held))
    if name == "free":
        return thing is not None and is_free(thing, actor)
    if name == "open":
        return thing is not None and (_opening(thing) or 0.0) > 0.5
    if name == "near":
        within = given["within"].number() if "within" in given and given["within"].text else 1.0
        return target is not None and distance(target, actor) <= within
    if name == "object":
        return thing is not None and is_on(thing, given["on"].text, actor)
    if name == "value":
        return text.lower() == given["equals"].text.lower()
    if name == "signal":
        return simulation.signals.has(actor, text)
    return True  # it only qualifies another


def _opening(thing: Thing) -> float | None:
    """Its own, or that of the one part that moves on it."""
    link = thing.link
    links = [] if link is None else [link] if link.guide else link.children
    return links[0].opening if len(links) == 1 else None
