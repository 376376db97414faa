"""A gesture as it travels: a symbol, and four numbers of style."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...animation.gestures import STYLE
from ...support.errors import InputError

FORMAT, VERSION = "vhuman-gesture", 1
KEYS = ("avatar", "library", "symbol", "style")


@dataclass(frozen=True)
class Encoding:
    symbol: str
    style: tuple[float, ...]  # size, speed, emphasis and direction, from 0 to 1
    avatar: str | None = None
    library: str | None = None  # a file's name; None for the shipped one

    @property
    def parameters(self) -> dict[str, object]:
        """For the behavior `Gesture`."""
        return {"symbol": self.symbol, **dict(zip(STYLE, self.style, strict=True))}

    def as_message(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in KEYS}


def encoding_of(facts: dict[str, Any], where: object = None) -> Encoding:
    style, names = facts.get("style"), [facts.get(name) for name in ("avatar", "library")]
    if not (
        isinstance(style, list) and len(style) == 4 and all(isinstance(v, int | float) and 0 <= v <= 1 for v in style)
    ):
        raise InputError(f"style must be four numbers from 0 to 1: {', '.join(STYLE)}.", where)
    if not all(name is None or isinstance(name, str) for name in names):
        raise InputError("avatar and library must be names, or null.", where)
    return Encoding(check_symbol(facts.get("symbol"), where), tuple(map(float, style)), *names)


def check_symbol(symbol: object, where: object = None) -> str:
    if not (isinstance(symbol, str) and 0 < len(symbol) <= 40 and symbol.isprintable() and symbol == symbol.strip()):
        raise InputError(f"{str(symbol)[:60]!r} cannot be a symbol. Use a letter, a sign or a short word.", where)
    return symbol
