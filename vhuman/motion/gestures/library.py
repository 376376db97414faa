"""The gestures that a symbol or a name can stand for: the shipped ones, and a user's own, made of clips."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from ...animation.gestures import STYLE, Prototypes
from ...animation.playback import RATE
from ...body.hanim import kind
from ...body.skeleton import SHIFT, Skeleton
from ...support.errors import InputError, unknown
from ...support.xml import Node, Value, key, read_xml
from ..anatomy import Anatomy
from .keys import GESTURES
from .prototypes import shipped_prototypes

ReadClip = Callable[[Path, Skeleton, str | None], tuple[np.ndarray, np.ndarray]]

LONGEST = 30.0  # seconds, of a prototype
_PARTS = ("head", "trunk", "right-arm", "left-arm")
_STILL = np.radians(3)


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    prototypes: Callable[[Anatomy, ReadClip], Prototypes]


_SHIPPED = {
    symbol: Entry(name, partial(lambda symbol, anatomy, _: shipped_prototypes(anatomy, symbol), symbol))
    for symbol, (name, _) in GESTURES.items()
}


def gestures_in(file: Path | None) -> dict[str, Entry]:
    """By their symbols. A file adds to the shipped ones, and wins."""
    if file is None:
        return _SHIPPED
    return _read(file.absolute(), file.stat().st_mtime_ns if file.is_file() else 0)


def find_gesture(wanted: Value, entries: dict[str, Entry]) -> Entry:
    named = {key(entry.name): entry for entry in entries.values()}
    if (found := entries.get(wanted.text) or named.get(key(wanted.text)) or entries.get(wanted.text.lower())) is None:
        known = ", ".join(f"{symbol} ({entry.name})" for symbol, entry in entries.items())
        raise InputError(
            f"no gesture has the symbol or the name {wanted.text[:60]!r}. Choose from: {known}.", wanted.where
        )
    return found


@lru_cache(maxsize=8)
def _read(file: Path, stamp: int) -> dict[str, Entry]:
    root, own = read_xml(file, "gestures"), dict[str, Entry]()
    root.allow(["version"], ["gesture"])
    for node in root.all("gesture"):
        if (symbol := node.need("symbol").text) in own:
            raise node.error(f"the symbol {symbol!r} is given twice. Keep one.")
        if (like := node.get("like")) is not None:
            node.allow(["symbol", "like"])
            own[symbol] = find_gesture(like, _SHIPPED | own)
        else:
            own[symbol] = _entry(node, symbol)
    return _SHIPPED | own


def _entry(node: Node, symbol: str) -> Entry:
    node.allow(["symbol", "name", "parameters", "parts"], ["prototype"])
    name, corners = value.text if (value := node.get("name")) else symbol, dict[str, Node]()
    parameters, parts = _words(node.get("parameters"), STYLE), _words(node.get("parts"), _PARTS)
    parameters = list(STYLE) if parameters is None else parameters
    wanted = ["".join(bits) for bits in product("01", repeat=len(parameters))]
    for child in node.all("prototype"):
        child.allow(["style", "clip", "animation", "keys"])
        if (style := value.text if (value := child.get("style")) else "") not in wanted or style in corners:
            raise child.error(
                f"its style must be a 0 or a 1 for each of {len(parameters)} parameters, and not another's."
            )
        if not (clip := child.need("clip")).path.is_file():
            raise clip.error(f"{clip.text} does not exist. Check the path.")
        corners[style] = child
    if missing := [style for style in wanted if style not in corners]:
        raise node.error(
            f"{name} has no prototype for {', '.join(missing) or 'it'}. Add those, or name fewer parameters."
        )
    return Entry(
        name, lru_cache(4)(partial(_from_clips, name, parameters, parts, [corners[style] for style in wanted]))
    )


def _words(value: Value | None, choices: tuple[str, ...]) -> list[str] | None:
    words = None if value is None else value.text.lower().replace(",", " ").split()
    for word in words or ():
        if word not in choices or (words or []).count(word) > 1:
            cause = f"{word} is named twice." if word in choices else unknown("word", word, choices)
            raise InputError(cause, value and value.where)
    return words


def _from_clips(
    name: str, parameters: list[str], parts: list[str] | None, corners: list[Node], anatomy: Anatomy, read: ReadClip
) -> Prototypes:
    """Without `parts`, it takes those that move. The legs stay the stance's."""
    skeleton, clips, keys = anatomy.figure.skeleton, list[np.ndarray](), list[np.ndarray]()
    for node in corners:
        poses, moved = read(node.need("clip").path, skeleton, value.text if (value := node.get("animation")) else None)
        inner = value.numbers(*range(1, 50)) if (value := node.get("keys")) else np.empty(0)
        keys.append(np.r_[0, inner, (len(poses) - 1) / RATE])
        if not 0 < keys[-1][-1] <= LONGEST:
            raise node.error(f"its clip lasts {keys[-1][-1]:.3g} s, but a prototype lasts up to {LONGEST:g}. Cut it.")
        if len(keys[-1]) != len(keys[0]) or (np.diff(keys[-1]) <= 0).any():
            raise node.error(f"its keys must rise, within its {keys[-1][-1]:.2f} s, and be as many as the first's.")
        clips.append(np.where(moved[:, None], poses, anatomy.rest))
    sides = {
        side: np.r_[anatomy.hands[side].rows, anatomy.limbs[side].chain.joints[~anatomy.limbs[side].trunk]]
        for side in "rl"
    }
    kinds = np.array([kind(joint) or "" for joint in skeleton.names])
    rows = dict(
        zip(_PARTS, (np.flatnonzero(kinds == "neck"), np.flatnonzero(kinds == "spine"), *sides.values()), strict=True)
    )
    spans = np.max([np.ptp(clip[:, :SHIFT], axis=0).max(1) for clip in clips], axis=0)
    if not (parts := parts or [part for part in _PARTS if spans[rows[part]].sum() > 3 * _STILL]):
        raise corners[0].error(f"in {name}, nothing above the hips moves. Give another clip, or name its parts.")
    scope = np.unique(np.concatenate([rows[part] for part in parts]))
    return Prototypes.aligned(name, parameters, scope, clips, np.array(keys))
