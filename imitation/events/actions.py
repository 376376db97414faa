"""What was done with a thing between its grasp and its release, and the XML of that."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vhuman.behaviors.parameters import read_poses
from vhuman.support.xml import Node, Value


class Kind(NamedTuple):
    behavior: str
    target: str | None  # the behavior's parameter for the thing that is acted on
    facts: tuple[str, ...] = ()  # its other parameters that an action may give
    needs_target: bool = True


KINDS = {
    "pour": Kind("Pour", "into", ("tilt", "duration", "tempo")),
    "drink": Kind("Drink", None, ("duration", "tempo"), False),
    "stir": Kind("Stir", "into", ("times", "tempo")),
    "strike": Kind("Strike", "at", ("times", "tempo")),
    "wipe": Kind("Wipe", "at", ("width", "times", "tempo")),
    "cut": Kind("Cut", "at", ("times", "tempo")),
    "turn": Kind("Turn", "at", ("angle", "tempo")),
    "draw": Kind("Draw", "at", ("path", "tempo")),
    "throw": Kind("Throw", "at", ("position",), False),
    "hand-over": Kind("HandOver", "to"),
    "switch-hands": Kind("SwitchHands", None, (), False),
    "open": Kind("Operate", None, ("to",), False),
    "press": Kind("Press", None, ("duration",), False),
    "retrace": Kind("Retrace", "at", (), False),
}
WITH_TOOLS = ("stir", "strike", "wipe", "cut", "turn", "draw")  # which take the grip for use, whatever was shown
LETTING_GO = ("throw", "hand-over")
WHOLE = ("open", "press")  # whose behaviors make their own reach


@dataclass(frozen=True, eq=False)
class ShownPath:
    """Of the held object, as `Retrace` takes it."""

    poses: np.ndarray  # (K, 6) at even times: metres left, up and ahead of the target's top, and a rotation in degrees
    point: np.ndarray  # of the object, whose sides are at ±1
    size: float | None = None  # how wide the target is, unless any part of it will do


@dataclass(frozen=True, eq=False)
class Action:
    type: str  # one of KINDS
    start: float
    end: float
    target: str | None = None  # an object; or for a hand-over, a character
    facts: Mapping[str, str] = field(default_factory=dict)  # as a plan would spell them
    path: ShownPath | None = None
    where: str = ""


def read_action(node: Node, time: float) -> Action:
    """`time` is that of its event."""
    name = node.need("type").choice(KINDS)
    kind = KINDS[name]
    node.allow(["type", "start", "end", "target", *kind.facts], ["poses"])
    start, end = (time if (given := node.get(own)) is None else given.number() for own in ("start", "end"))
    if end < start:
        raise node.error(f"the action ends at {end:g} s, before its start at {start:g} s. Swap them.")
    target = node.need("target") if kind.needs_target else node.get("target")
    facts = {own: given.text for own in kind.facts if (given := node.get(own)) is not None}
    paths = [_path(child) for child in node.all("poses")]
    if name == "retrace" and not (paths and end > start):
        raise node.error("a retrace needs a start, a later end and <poses>. Give them, or another type.")
    if name == "throw" and target is None and "position" not in facts:
        raise node.error("a throw needs a target or a position. Give one.")
    return Action(name, start, end, None if target is None else target.text, facts, next(iter(paths), None), node.where)


def _path(node: Node) -> ShownPath:
    node.allow(["point", "size"], text=True)
    point, size = node.get("point"), node.get("size")
    return ShownPath(
        read_poses(Value("poses", node.text, node.where)),
        np.zeros(3) if point is None else point.numbers(3),
        None if size is None else size.number(positive=True),
    )
