"""Reading W3C InkML 1.0: its traces, and what its views select. Y points down there, unless a format says not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...support.errors import InputError
from ...support.xml import Node, key, read_xml
from .ink import MOST_SAMPLES, Ink, ink_of

_VALUE = re.compile(
    r"""\s*([!'"]?)\s*([-+]?(?:#[0-9A-Fa-f]{1,16}(?![0-9A-Fa-f])|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?])\s*"""
)
_SECONDS = {"s": 1.0, "ms": 1e-3}
_INK = ("trace", "traceGroup", "traceView")
_MOST_STEPS = 10 * MOST_SAMPLES  # in following references, which may multiply
_DEEPEST = 100


@dataclass(frozen=True)
class _Span:
    trace: Node
    points: range


Selection = _Span | list["Selection"]  # of a trace, or of a group


def read_inkml(path: Path) -> Ink:
    document = _Document(read_xml(path, "ink"))
    spans = [span for span in document.spans() if _text(span.trace, "type") != "penUp"]
    if sum(len(span.points) for span in spans) > MOST_SAMPLES:
        raise InputError(f"has more than the limit of {MOST_SAMPLES} samples. Give one symbol.", path)
    formats = {span.trace: _Format(document.formats[span.trace]) for span in spans}
    if len({(own.word("X", "units"), own.pad) for own in formats.values()}) > 1:
        raise document.root.error("has traces in different units or ranges. Export them from one device.")
    points = {trace: own.points(trace) for trace, own in formats.items()}
    strokes = [points[span.trace][span.points.start : span.points.stop] for span in spans]
    return ink_of(strokes, next((own.pad for own in formats.values()), None), path)


class _Document:
    def __init__(self, root: Node) -> None:
        self.root, self._steps = root, 0
        nodes = list(_descendants(root))
        self._ids = {name: node for node in nodes if (name := node.id or node.attributes.get("id"))}
        self._lengths = {node: len(_points(node)) for node in nodes if node.is_("trace")}
        first = next((node for node in nodes if node.is_("traceFormat")), None)
        self.formats: dict[Node, Node | None] = dict.fromkeys(self._lengths, first)  # each trace's
        self._assign_formats(root, first)

    def spans(self) -> list[_Span]:
        """What is drawn. A view of ink that is in the file's body anyway only labels it, and adds nothing."""
        body = list(_descendants(self.root, "definitions"))
        drawn, spans = {node for node in body if node.is_("trace")}, list[_Span]()
        for node in body:
            if node.is_("trace"):
                spans.append(_Span(node, range(self._lengths[node])))
            elif node.is_("traceView") and _text(node, "traceDataRef"):
                spans += [span for span in _flattened(self._selection(node, 0)) if span.trace not in drawn]
        return list(dict.fromkeys(spans))

    def _selection(self, node: Node, depth: int) -> Selection:
        self._steps += 1
        if depth > _DEEPEST or self._steps > _MOST_STEPS:
            raise node.error("its views refer to each other in a circle, or too often. Export plain traces.")
        if node.is_("trace"):
            return _Span(node, range(self._lengths[node]))
        if (target := self._referred(node, "traceDataRef")) is None:
            return [self._selection(child, depth + 1) for child in node.children if any(map(child.is_, _INK))]
        return _between(self._selection(target, depth + 1), _indices(node, "from"), _indices(node, "to"), node)

    def _assign_formats(self, parent: Node, current: Node | None) -> None:
        """A context holds for what follows it, and for whatever refers to it."""
        for node in parent.children:
            if node.is_("context") or node.is_("traceFormat"):
                current = current if parent.is_("definitions") else self._format_of(node, 0) or current
                continue
            context = self._referred(node, "contextRef", needed=False)
            own = (context and self._format_of(context, 0)) or current
            if node.is_("trace"):
                self.formats[node] = own
            elif node.is_("traceGroup") or node.is_("definitions"):
                self._assign_formats(node, own)

    def _format_of(self, node: Node, depth: int) -> Node | None:
        """The trace format of a context or an ink source: its own, or else one that it refers to."""
        if node.is_("traceFormat"):
            return node
        references = (
            self._referred(node, f"{kind}Ref", needed=False) for kind in ("traceFormat", "inkSource", "context")
        )
        source = next(filter(None, (*node.all("traceFormat"), *node.all("inkSource"), *references)), None)
        return self._format_of(source, depth + 1) if source and depth < _DEEPEST else None

    def _referred(self, node: Node, attribute: str, needed: bool = True) -> Node | None:
        name = _text(node, attribute)
        if (found := self._ids.get(name.removeprefix("#"))) is None and name and needed:
            raise node.error(f"refers to {name[:80]!r}, which is not in this file. Export it with its traces.")
        return found


class _Format:
    """The channels of a traceFormat, or X and Y if there is none."""

    def __init__(self, node: Node | None) -> None:
        channels = [child for child in _descendants(node) if child.is_("channel")] if node else []
        self._names = [channel.need("name").text.upper() for channel in channels] if node else ["X", "Y"]
        self._channels = dict(zip(self._names, channels, strict=False))
        if node and not {"X", "Y"} <= set(self._names):
            raise node.error("its traceFormat has no channels X and Y. Export it again.")
        if (unit := self.word("T", "units") or "ms") not in _SECONDS:
            raise self._channels["T"].error(f"times in {unit!r} cannot be read. Export them in s or ms.")
        ways = {"X": 1.0, "Y": -1.0}
        self._factors = {name: -way if self.word(name, "orientation") == "-ve" else way for name, way in ways.items()}
        self._factors |= {"T": _SECONDS[unit], "F": 1 / (self._number("F", "max") or 1)}
        top = self._number("Y", "max")
        self.pad = top and abs(top - (self._number("Y", "min") or 0))

    def points(self, trace: Node) -> list[list[float | None]]:
        """Each point's x, y, seconds and pressure."""
        return [
            [row[name] * factor if name in row else None for name, factor in self._factors.items()]
            for row in _rows(trace, self._names, bool(self._channels))
        ]

    def word(self, name: str, attribute: str) -> str:
        return _text(self._channels[name], attribute) if name in self._channels else ""

    def _number(self, name: str, attribute: str) -> float | None:
        return self._channels[name].need(attribute).number() if self.word(name, attribute) else None


def _between(whole: Selection, first: list[int], last: list[int], view: Node) -> Selection:
    """From one index to another, with both. An index has a number from 1 for each level, and may stop short."""
    count = len(whole.points if isinstance(whole, _Span) else whole)
    start, stop = first[0] - 1 if first else 0, last[0] if last else count
    if ((first or last) and not (0 <= start < stop <= count)) or (isinstance(whole, _Span) and first[1:] + last[1:]):
        raise view.error("its from and to are outside the ink that it refers to. Count from 1.")
    if isinstance(whole, _Span):
        return _Span(whole.trace, whole.points[start:stop])
    return [
        _between(whole[k], first[1:] if k == start else [], last[1:] if k == stop - 1 else [], view)
        if (k == start and first[1:]) or (k == stop - 1 and last[1:])
        else whole[k]
        for k in range(start, stop)
    ]


def _indices(view: Node, attribute: str) -> list[int]:
    if not re.fullmatch(r"(\d{1,9}(:\d{1,9})*)?", text := _text(view, attribute)):
        raise view.error(f"{attribute} is {text[:40]!r}. Write whole numbers with colons between, as in 2:15.")
    return [int(number) for number in text.split(":") if number]


def _flattened(selection: Selection) -> list[_Span]:
    return [selection] if isinstance(selection, _Span) else [span for part in selection for span in _flattened(part)]


def _descendants(node: Node, but: str = "") -> Iterator[Node]:
    for child in (child for child in node.children if not child.is_(but)):
        yield child
        yield from _descendants(child, but)


def _text(node: Node, attribute: str) -> str:
    return next((text for name, text in node.attributes.items() if key(name) == key(attribute)), "")


def _points(trace: Node) -> list[str]:
    return [point for point in trace.text.split(",") if point.strip()]


def _rows(trace: Node, names: list[str], declared: bool) -> Iterator[dict[str, float]]:
    """A value marked ' is a step from the last, and one marked " a change of step, until a ! ends that."""
    values, steps, changes, modes = dict[str, float](), dict[str, float](), dict[str, float](), dict[str, str]()
    for point in _points(trace):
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
