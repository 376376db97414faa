"""One writer's samples and ranges, which turn ink into a gesture's encoding. After Barrientos and Canny (2001)."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from ...support.errors import InputError, unknown
from ...support.json_files import check_format, read_json
from .encoding import Encoding, check_symbol
from .ink import Ink, as_lists, ink_of
from .recogniser import Recogniser
from .shapes import lean_of

FORMAT, VERSION = "vhuman-handwriting", 1
USUAL = {"size": (0.1, 0.6), "speed": (0.3, 3.0), "pressure": (0.2, 0.9), "slant": (-30.0, 30.0)}
FEWEST, MOST_SAMPLES = 6, 1000  # to calibrate from; and to keep
_MOST_BYTES = 30_000_000


class Scribble(InputError):
    pass


@dataclass(frozen=True, eq=False)
class Handwriting:
    samples: dict[str, list[Ink]] = field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] = field(default_factory=lambda: dict(USUAL))

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.samples)

    def encode(self, ink: Ink) -> Encoding:
        symbol, nearest, lean = self.recogniser.read(ink)
        if symbol is None:
            raise Scribble(
                f"is no letter that is known; the nearest are {', '.join(nearest)}. Write it again.", ink.source
            )
        low, high = np.array([self.ranges[name] for name in USUAL]).T
        style = np.nan_to_num(np.clip((features_of(ink, lean) - low) / (high - low), 0, 1), nan=0.5)
        return Encoding(symbol, tuple(style.round(3).tolist()))

    def taught(self, symbol: str, inks: list[Ink]) -> Handwriting:
        if sum(map(len, self.samples.values())) + len(inks) > MOST_SAMPLES:
            raise InputError(f"a handwriting holds up to {MOST_SAMPLES} samples. Remove some.")
        return Handwriting(self.samples | {check_symbol(symbol): [*self.samples.get(symbol, ()), *inks]}, self.ranges)

    def calibrated(self, inks: list[Ink]) -> Handwriting:
        """From the 5th to the 95th percentile. A feature that hardly varies keeps its range."""
        if len(inks) < FEWEST:
            raise InputError(f"calibrating takes {FEWEST} letters or more, from your least to your most. Write more.")
        rows, ranges = np.array([features_of(ink, self.recogniser.read(ink).lean) for ink in inks]), dict(self.ranges)
        for (name, usual), values in zip(USUAL.items(), rows.T, strict=True):
            low, high = np.percentile(values[~np.isnan(values)], (5, 95)) if not np.isnan(values).all() else (0, 0)
            ranges[name] = (float(low), float(high)) if high - low > 0.02 * (usual[1] - usual[0]) else ranges[name]
        return Handwriting(self.samples, ranges)

    def as_json(self) -> bytes:
        samples = {symbol: [as_lists(ink) for ink in inks] for symbol, inks in self.samples.items()}
        facts = {"format": FORMAT, "version": VERSION, "ranges": self.ranges, "samples": samples}
        return json.dumps(facts, ensure_ascii=False).encode(errors="replace") + b"\n"


def features_of(ink: Ink, lean: float) -> np.ndarray:
    """Size and speed in pad heights, pressure, and degrees of slant; NaN for what the ink does not tell.

    Ink that lies within about 0 to 1 is taken to be in pad heights. Of other ink, the speed is that at a middling size.
    """
    long, short = ink.sides.max(), ink.sides.min()
    size, seconds = np.sqrt(long * max(short, long / 5)), ink.steps[:, 2]
    pad = ink.pad or (1.0 if np.abs(ink.points[:, :2]).max() <= 2 else None)
    pressures = np.concatenate([(stroke[1:, 3] + stroke[:-1, 3]) / 2 for stroke in ink.strokes])
    is_felt = pressures.min() >= 0 and 0 < pressures.max() <= 1 and not (np.ptp(pressures) == 0 and pressures[0] == 1)
    pressure = np.average(pressures, weights=None if np.isnan(seconds).any() else seconds) if is_felt else np.nan
    speed = ink.length / (pad or size / np.mean(USUAL["size"])) / seconds.sum()
    return np.array([size / (pad or np.nan), speed, pressure, np.degrees(lean_of(ink) - lean)])


def read_handwriting(path: Path) -> Handwriting:
    facts = check_format(read_json(path, _MOST_BYTES), FORMAT, VERSION, ("ranges", "samples"), path, "pen")
    ranges, samples, found = facts.get("ranges", {}), facts.get("samples", {}), Handwriting()
    if not (
        isinstance(ranges, dict) and isinstance(samples, dict) and all(isinstance(v, list) for v in samples.values())
    ):
        raise InputError("its ranges and samples must be objects of lists. Teach it again.", path)
    for name, ends in ranges.items():
        if name not in USUAL:
            raise InputError(unknown("feature", name[:80], USUAL), path)
        numeric = isinstance(ends, list) and len(ends) == 2 and all(isinstance(end, int | float) for end in ends)
        if not numeric or not -1e15 < ends[0] < ends[1] < 1e15:
            raise InputError(f"the range of {name} must be two numbers, the lesser first. Calibrate again.", path)
        found.ranges[name] = ends[0], ends[1]
    try:
        for symbol, inks in samples.items():
            found = found.taught(symbol, [ink_of(strokes, None, f"a sample of {symbol[:40]}") for strokes in inks])
    except InputError as error:
        raise InputError(str(error), path) from None
    return found
