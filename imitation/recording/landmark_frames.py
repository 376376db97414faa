"""The rows of a table of landmarks, gathered into the camera's frames."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone
from itertools import islice

import numpy as np

from vhuman.support.errors import InputError, log
from vhuman.support.tables import number, parse_number

from .landmark_columns import TIME_UNITS, LandmarkColumns, landmark_named, side_named, words_of
from .landmark_geometry import COUNT

_USUAL_RATE = 30  # frames a second
_SPARSEST = 2.0  # seconds between frames
_SAME_FRAME = 0.004  # seconds by which the rows of one frame may differ, if each was stamped as it was written
_SAMPLE = 3000  # rows


@dataclass(eq=False)
class Frame:
    where: str
    time: float  # seconds, from any start
    hands: dict[str, np.ndarray] = field(default_factory=dict)  # (21, 3) by side, or by some other name; NaN if blank


class LandmarkFrames:
    """Iterate over it as often as needed."""

    def __init__(self, columns: LandmarkColumns) -> None:
        self._columns, self._roles = columns, dict(columns.roles)
        self._unit = columns.time_unit or self._time_unit()
        if "time" not in self._roles:
            fix = "If that is not so, add a column named time, in seconds."
            log.warning(
                "%s: has no times, so it is read at %d frames a second. %s", columns.table.path, _USUAL_RATE, fix
            )

    def __iter__(self) -> Iterator[Frame]:
        frame, count, frame_number = None, 0, math.nan
        for where, cells in self._columns.table.rows(ragged=True):
            if (parts := self._parts(cells, where)) is None:
                continue
            rows, hands = parts
            stamp, previous = self._stamp("time", cells, where) * self._unit, frame_number
            frame_number = self._stamp("frame", cells, where)
            is_taken = frame is not None and any(_is_filled(frame, name, rows) for name in hands)
            if "frame" in self._roles:
                is_same = frame_number == previous
            elif "time" in self._roles:
                is_same = frame is not None and abs(stamp - frame.time) <= (0 if is_taken else _SAME_FRAME)
            else:
                is_same = not is_taken and not self._is_row_a_frame
            if frame is None or not is_same:
                if frame is not None:
                    yield frame
                ticks = frame_number if "frame" in self._roles else count
                frame, count = Frame(where, stamp if "time" in self._roles else ticks / _USUAL_RATE), count + 1
            for name, points in hands.items():
                name = f"{name} again" if _is_filled(frame, name, rows) else name
                if _is_filled(frame, name, rows):
                    fix = "Save each frame's own number or time, and two hands at most."
                    raise InputError(f"is the third hand in one frame. {fix}", where)
                frame.hands.setdefault(name, np.full((COUNT, 3), np.nan))[rows] = points
        if frame is not None:
            yield frame

    @property
    def _is_row_a_frame(self) -> bool:
        return self._roles.keys().isdisjoint(("landmark", "side", "hand"))

    def _parts(self, cells: list[str], where: str) -> tuple[slice, dict[str, np.ndarray]] | None:
        """Which landmarks a row has, and those of each hand. None for a row of the face's or the body's."""
        roles, rows, header = self._roles, slice(0, COUNT), self._columns.table.header
        if "side" in roles and cells[roles["side"]].lower() in ("face", "pose"):
            return None
        if "landmark" in roles:
            if not (cell := cells[roles["landmark"]]):
                return rows, {}
            given = parse_number(cell)
            landmark = landmark_named(words_of(cell)) if given is None else int(given) - self._columns.first_number
            if landmark is None or not 0 <= landmark < COUNT:
                raise InputError(f"{cell[:40]!r} is none of a hand's {COUNT} landmarks. Save the hands alone.", where)
            rows = slice(landmark, landmark + 1)
        side = side_named(cells[roles["side"]]) if "side" in roles else None
        suffix = cells[roles["hand"]] if "hand" in roles else ""
        hands = {}
        for name, indices in self._columns.hands.items():
            values = [number(cells[k], header[k] if header else f"column {k + 1}", where) for k in indices.flat]
            hands[side or (name if name in ("l", "r") else name + suffix)] = np.reshape(values, (-1, 3))
        return rows, hands

    def _stamp(self, role: str, cells: list[str], where: str) -> float:
        """A row's time, in its column's unit, or its frame's number."""
        if role not in self._roles:
            return math.nan
        cell = cells[self._roles[role]]
        if cell.isascii() and cell.isdigit() and len(cell) < 20:  # nanoseconds since 1970 pass a plain number's limit
            return float(cell)
        if role == "time" and ":" in cell:
            with suppress(ValueError):
                moment = datetime.fromisoformat((cell if "-" in cell else f"2000-01-01 {cell}").removesuffix("Z"))
                return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        if math.isnan(value := number(cell, role, where)):
            raise InputError(f"has no {role}. Add it, or delete that line.", where)
        return value

    def _time_unit(self) -> float:
        """The one that suits a camera's rate. A clock that counts in ones tells the frame, or too little."""
        if "time" not in self._roles:
            return 1.0
        stamps = [self._stamp("time", cells, where) for where, cells in islice(self._columns.table.rows(True), _SAMPLE)]
        steps = np.diff(np.unique(stamps))
        if not len(steps):
            return 1.0
        if (steps == np.rint(steps)).all() and np.median(steps) == 1 and steps.max() < 10:
            clock = self._roles.pop("time")
            if len(stamps) <= 2 * (len(steps) + 1) * (COUNT if "landmark" in self._roles else 1):
                self._roles.setdefault("frame", clock)
            return 1.0
        step = np.average(steps, weights=steps * (steps <= np.percentile(steps, 99)))  # long steps are between frames
        return next((unit for unit in TIME_UNITS.values() if step * unit < _SPARSEST), 1.0)


def _is_filled(frame: Frame, name: str, rows: slice) -> bool:
    return name in frame.hands and not np.isnan(frame.hands[name][rows]).all()
