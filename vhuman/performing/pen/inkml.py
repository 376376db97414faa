"""Reading W3C InkML 1.0: its traces, by the first trace format. Y points down there, unless the format says not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ...support.errors import InputError
from ...support.xml import Node, read_xml
from .ink import MOST_SAMPLES, Ink, ink_of

_VALUE = re.compile(
    r"""\s*([!'"]?)\s*([-+]?(?:#[0-9A-Fa-f]{1,16}(?![0-9A-Fa-f])|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?])\s*"""
)
_SECONDS = {"s": 1.0, "ms": 1e-3}


def read_inkml(path: Path) -> Ink:
    root = read_xml(path, "ink")
    formats = [[*_below(node, "channel")] for node in _below(root, "traceFormat")]
    names = [[channel.need("name").text.upper() for channel in own] for own in formats] or [["X", "Y"]]
    if any(own != names[0] for own in names):
        raise root.error("has traces of several formats. Export them from one device.")
    channels = dict(zip(names[0], formats[0] if formats else (), strict=False))
    if not {"X", "Y"} <= set(names[0]):
        raise root.error("its traceFormat has no channels X and Y. Export it again.")

    def number(name: str, attribute: str) -> float | None:
        value = channels[name].get(attribute) if name in channels else None
        return value.number() if value else None

    def word(name: str, attribute: str) -> str:
        return value.text if name in channels and (value := channels[name].get(attribute)) else ""

    if word("T", "units") not in ("", *_SECONDS):
        raise channels["T"].error(f"times in {word('T', 'units')!r} cannot be read. Export them in s or ms.")
    factors = {name: way * (-1 if word(name, "orientation") == "-ve" else 1) for name, way in (("X", 1.0), ("Y", -1.0))}
    factors |= {"T": _SECONDS[word("T", "units") or "ms"], "F": 1 / (number("F", "max") or 1)}
    traces = [
        node
        for node in _below(root, "trace", "definitions")
        if not ((kind := node.get("type")) and kind.text == "penUp")
    ]
    if sum(trace.text.count(",") for trace in traces) > MOST_SAMPLES:
        raise InputError(f"has more than the limit of {MOST_SAMPLES} samples. Give one symbol.", path)
    strokes = [
        [[None if (v := row.get(name)) is None else v * factor for name, factor in factors.items()] for row in rows]
        for rows in (_rows(trace, names[0], bool(formats)) for trace in traces)
    ]
    top = number("Y", "max")
    return ink_of(strokes, top and abs(top - (number("Y", "min") or 0)), path)


def _below(node: Node, tag: str, but: str = "") -> Iterator[Node]:
    for child in (child for child in node.children if not child.is_(but)):
        yield from [child] if child.is_(tag) else _below(child, tag, but)


def _rows(trace: Node, names: list[str], declared: bool) -> Iterator[dict[str, float]]:
    """A value marked ' is a step from the last, and one marked " a change of step, until a ! ends that."""
    values, steps, changes, modes = dict[str, float](), dict[str, float](), dict[str, float](), dict[str, str]()
    for point in filter(str.strip, trace.text.split(",")):
        found = _VALUE.findall(point)
        if _VALUE.sub("", point) or len(found) < 2 or (declared and len(found) > len(names)):
            raise trace.error(f"{point.strip()[:40]!r} is no point of {' '.join(names)}. Export it again.")
        for name, (mark, text) in zip(names, found, strict=False):
            mode = modes[name] = mark or modes.get(name, "!")
            if text in "TF?":
                continue
            if mode != "!" and name not in values:
                raise trace.error("starts with a difference, and so nowhere. Export it again.")
            given = (
                changes.get(name, 0.0)
                if text == "*"
                else int(text.replace("#", ""), 16)
                if "#" in text
                else float(text)
            )
            step = given - values.get(name, given) if mode == "!" else given + steps.get(name, 0.0) * (mode == '"')
            values[name], steps[name], changes[name] = given if mode == "!" else values[name] + step, step, given
        yield dict(values)
