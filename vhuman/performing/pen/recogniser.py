"""Which symbol some ink is: a small network for the letters a to z, and nearness to what a writer has taught."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from .ink import Ink
from .shapes import lean_of, shape_of

LETTERS = ascii_lowercase
FILE = Path(__file__).with_name("letters.npz")
_FARTHEST = 1.25  # from every known shape, beyond which ink is no symbol
_TAUGHT = 0.8  # and from a taught shape, within which ink may be it, whatever the network says
_TRUST = 22.0  # log-odds for each unit by which one of the writer's own samples is nearer than another


@dataclass(frozen=True, eq=False)
class Letters:
    hidden: np.ndarray  # (features + 1, units)
    output: np.ndarray  # (units + 1, 27); the last is for scribbles
    centres: np.ndarray  # (26, K, features) mean shapes, one for each common way of writing the letter
    leans: np.ndarray  # (26,) the usual `lean_of`

    def odds(self, shape: np.ndarray) -> np.ndarray:
        """Logarithms, of which the greatest is 0."""
        scores = np.maximum(shape @ self.hidden[:-1] + self.hidden[-1], 0) @ self.output[:-1] + self.output[-1]
        return np.asarray(scores - scores.max())


@cache
def shipped_letters() -> Letters:
    with np.load(FILE) as arrays:
        return Letters(*(arrays[name].astype(float) for name in ("hidden", "output", "centres", "leans")))


class Recognition(NamedTuple):
    symbol: str | None  # None for a scribble
    nearest: tuple[str, ...]
    lean: float  # the symbol's own


class Recogniser:
    def __init__(self, taught: Mapping[str, Sequence[Ink]] | None = None, letters: Letters | None = None) -> None:
        self._letters, taught = letters or shipped_letters(), taught or {}
        self._shapes = {symbol: np.array([shape_of(ink) for ink in inks]) for symbol, inks in taught.items() if inks}
        self._leans = dict(zip(LETTERS, self._letters.leans.tolist(), strict=True))
        self._leans |= {
            symbol: float(np.mean([*map(lean_of, taught[symbol])])) for symbol in self._shapes.keys() - {*LETTERS}
        }

    def read(self, ink: Ink) -> Recognition:
        odds = self._letters.odds(shape := shape_of(ink))
        usual = np.linalg.norm(self._letters.centres - shape, axis=2).min(1)
        own = {symbol: float(np.linalg.norm(known - shape, axis=1).min()) for symbol, known in self._shapes.items()}
        gaps = np.array([min(own.get(letter, gap), gap + 0.15) for letter, gap in zip(LETTERS, usual, strict=True)])
        scores = np.maximum(odds[:-1], -12) - _TRUST * gaps * bool(own.keys() & {*LETTERS})
        order = np.argsort(-scores - 1e-3 * odds[:-1], kind="stable")[:3]
        nearest, closest = tuple(LETTERS[k] for k in order), min(own, key=own.__getitem__, default="")
        is_taught = own.get(closest, np.inf) < _TAUGHT
        if is_taught and closest not in {*LETTERS} and own[closest] < gaps.min():
            return Recognition(closest, (closest, *nearest[:2]), self._leans[closest])
        is_scribble = (odds[:-1].max() < -1.5 or usual.min() > _FARTHEST) and not (is_taught and closest == nearest[0])
        return Recognition(None if is_scribble else nearest[0], nearest, self._leans[nearest[0]])
