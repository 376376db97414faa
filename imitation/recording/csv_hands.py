"""A table of glove values or joint angles, with a row for each moment."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np
from pyquaternion import Quaternion

from vhuman.body.hand import LINKS
from vhuman.body.hanim import DIGITS, angle_names
from vhuman.geometry.transforms import rigid
from vhuman.support.errors import InputError, log, unknown
from vhuman.support.tables import Table, find_table, number
from vhuman.support.xml import key

from ..devices.calibration import Calibration, GloveMap, usual_map
from ..devices.cyberglove import SENSORS_18, SENSORS_22
from ..devices.quantities import SENSORS
from .demonstration import Demonstration, HandState, Moment, Setting

# The HUST data set's columns, in radians. Its two sensors at the thumb's root measure no joint of ours: their lines
# take people's hook, lateral, tip and pad grasps to the thumbs of the grasp database.
HUST = ("T_CMC", "T_ABD", "T_MCP", "T_IP", *(f"{f}_{joint}" for f in "IMRL" for joint in ("MCP", "PIP", "DIP")))
_HUST_SENSORS = tuple(f"{DIGITS['TIMRL'.index(name[0])]}_{name[2:].lower()}" for name in HUST)
_HUST_LINES = {"thumb_cmc": (0.9, math.radians(15)), "thumb_abd": (1.25, math.radians(-24))}

_ANGLES = {
    f"{link}_{name}": (row, k) for row, link in enumerate(LINKS[1:]) for k, name in enumerate(angle_names(f"r_{link}"))
}
_WRIST = tuple(f"wrist_{part}" for part in ("x", "y", "z", "qx", "qy", "qz", "qw"))
_NAMES = {key(name): name for name in (*HUST, *SENSORS, *SENSORS_22, *_ANGLES, *_WRIST, "time", "trial", "pose")}
_NAMES |= {link: f"{link}_flexion" for link in LINKS[1:]} | dict.fromkeys(("t", "seconds", "timestamp"), "time")
_TIMES = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6}
_LENGTHS = {"m": 1.0, "cm": 1e-2, "mm": 1e-3}
_TURNS = {"rad": 1.0, "radians": 1.0} | dict.fromkeys(("deg", "degrees", "°"), math.radians(1))
_UNITS = _TIMES | _LENGTHS | _TURNS
_HEADING = re.compile(rf"(?:(l|r|left|right)[ _.-])?(.*?)(?:[ _(\[]+({'|'.join(_UNITS)})[)\]]?)?", re.DOTALL)
_BY_WIDTH = {1 + len(names): names for names in (HUST, SENSORS_18, SENSORS_22, [f"{d}_curl" for d in DIGITS])}
_SPARSEST = 2.0  # seconds between rows
_BETWEEN_TRIALS = 1.0  # seconds

Values = dict[str, float]


class HandTable:
    """Its rows as named numbers, in radians, metres and seconds; a glove's values are left as they are."""

    def __init__(self, path: Path, side: str) -> None:
        table = find_table(path, lambda heading: _column(heading) is not None)
        if table is None or not (table.header or table.width in _BY_WIDTH):
            found = "has no header that names a hand's columns" + (f", and {table.width} columns" if table else "")
            fix = "Name them, as in: time, index1_flexion, index2_flexion. See docs/recording.md."
            raise InputError(f"{found}. {fix}", path)
        self.table: Table = table
        self.general: dict[str, tuple[int, float]] = {}
        self.hands: dict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
        for index, heading in enumerate(table.header or ("time", *_BY_WIDTH[table.width])):
            if (column := _column(heading)) is None:
                if any(digit in heading.lower() for digit in DIGITS):
                    raise InputError(unknown("column", heading, [*_ANGLES, *SENSORS]), table.where)
                continue
            owner, name, word = column
            fitting = _TIMES if name == "time" else _LENGTHS if name in _WRIST else _TURNS
            if word and word not in fitting:
                raise InputError(f"for {name}, " + unknown("unit", word, fitting), table.where)
            columns = self.general if name in ("time", "trial", "pose") else self.hands[owner or side]
            if name in columns:
                raise InputError(f"has two columns for {name}. Delete one.", table.where)
            columns[name] = index, _UNITS[word or ("deg" if name in _ANGLES else "s")]

    def rows(self) -> Iterator[tuple[str, list[str], dict[str, Values]]]:
        """Each row's place, its cells, and the hands that have all their values in it."""
        for where, cells in self.table.rows():
            hands = {
                side: {name: number(cells[index], name, where) * unit for name, (index, unit) in columns.items()}
                for side, columns in self.hands.items()
            }
            whole = {side: all(v == v or k in _WRIST for k, v in values.items()) for side, values in hands.items()}
            yield where, cells, {side: values for side, values in hands.items() if whole[side]}


def read_table(path: Path, side: str, calibration: Calibration) -> Demonstration:
    table = HandTable(path, side)
    if "time" not in table.general or not table.hands:
        lacking = "for a finger" if "time" in table.general else "named time, in seconds"
        raise InputError(f"has no column {lacking}. Add one.", table.table.where)
    _check_start(table)
    readers = {side: _posture_reader(table, side, calibration) for side in table.hands}

    def moments() -> Iterator[Moment]:
        (index, unit), start, last = table.general["time"], math.nan, 0.0
        for where, cells, hands in table.rows():
            if math.isnan(stamp := number(cells[index], "time", where) * unit):
                fix = "Add it, or delete that line. Units go into the header, as in: time (ms)."
                raise InputError(f"has no time. {fix}", where)
            start = stamp if math.isnan(start) else start
            if stamp - start < last - 1e-9:
                if "trial" not in table.general:
                    fix = "Sort the rows; or, if a new trial starts here, add a column named trial."
                    raise InputError(f"the time goes back to {stamp:g}. {fix}", where)
                yield Moment(last + _BETWEEN_TRIALS / 2, {})
                start = stamp - last - _BETWEEN_TRIALS
            last = max(stamp - start, last)
            yield Moment(last, {s: HandState(readers[s](own), _wrist(own, where)) for s, own in hands.items()})

    return Demonstration(Setting(source=path.name), moments)


def _check_start(table: HandTable) -> None:
    """For a column with no values, which would make every row a dropout, and for a time that is not in seconds."""
    rows, (clock, unit) = list(islice(table.table.rows(), 1000)), table.general["time"]
    for columns in table.hands.values() if rows else ():
        fingers = {name: index for name, (index, _) in columns.items() if name not in _WRIST}
        empty = [n for n, k in fingers.items() if all(math.isnan(number(cells[k], n, at)) for at, cells in rows)]
        if 0 < len(empty) < len(fingers):
            raise InputError(f"the column for {empty[0]} is empty. Delete it.", table.table.where)
    steps = np.diff([number(cells[clock], "time", where) * unit for where, cells in rows])
    if len(steps) and (step := np.median(steps)) >= _SPARSEST:
        raise InputError(f"its rows are {step:g} s apart. If that is not so, give the unit: time (ms).", rows[1][0])


def _column(heading: str) -> tuple[str, str, str | None] | None:
    """The side, if it has one; the name; and the unit."""
    match = _HEADING.fullmatch(heading.lower())
    assert match is not None
    side, rest, unit = match[1] or "", match[2], match[3]
    if key(side + rest) in _NAMES:  # R_MCP is the ring finger's
        side, rest = "", side + rest
    if (name := _NAMES.get(key(rest))) is None:
        return None
    return side[:1], name, unit


def _posture_reader(table: HandTable, side: str, calibration: Calibration) -> Callable[[Values], np.ndarray]:
    names, where = table.hands[side].keys(), table.table.where
    if 0 < len(names & _WRIST) < len(_WRIST):
        raise InputError(f"a wrist needs all of the columns {', '.join(_WRIST)}. Add the others.", where)
    fingers = [name for name in names if name in _ANGLES or name in HUST or name in SENSORS]
    first = [hands[side] for *_, hands in islice(table.rows(), 1000) if side in hands]
    if not fingers or next(table.rows(), None) is None:
        raise InputError("has no values for any finger. Export it again, with them.", where)
    kinds = {0 if name in _ANGLES else 1 if name in HUST else 2: name for name in fingers}
    if len(kinds) > 1:
        raise InputError(f"{' and '.join(kinds.values())} are different kinds of column. Keep one kind.", where)
    largest = max((abs(values[name]) for values in first for name in fingers), default=0)
    if names & _ANGLES.keys():
        if 0 < largest < math.radians(math.pi):
            log.warning("%s: no angle passes 3°. If they are radians, end each column's name in _rad.", where)
        return _angles
    if names & HUST:
        if largest > 2 * math.pi:
            raise InputError(f"has an angle of {largest:g} radians. End each column's name in _deg, if so.", where)
        sensors = {name: sensor for name, sensor in zip(HUST, _HUST_SENSORS, strict=True) if name in names}
        gains, offsets = np.array([_HUST_LINES.get(sensor, (1, 0)) for sensor in sensors.values()]).T
        hust = GloveMap(tuple(sensors.values()), np.diag(gains), offsets)
        return lambda values: hust.posture({sensor: values[name] for name, sensor in sensors.items()})
    if (glove := calibration.glove(side, names)) is None and largest > 1:
        fix = "Run `vhuman calibrate` for that glove, or scale its values to run from 0 to 1."
        raise InputError(f"has a glove's raw values, and there is no calibration for these sensors. {fix}", where)
    return (glove or usual_map(tuple(fingers))).posture


def _angles(values: Mapping[str, float]) -> np.ndarray:
    posture = np.zeros((15, 3))
    for name in values.keys() & _ANGLES.keys():
        posture[_ANGLES[name]] = values[name]
    return posture


def _wrist(values: Mapping[str, float], where: str) -> np.ndarray | None:
    pose = [values.get(name, math.nan) for name in _WRIST]
    if math.isnan(sum(pose)):
        return None
    if not 0.9 < math.hypot(*pose[3:]) < 1.1:
        raise InputError("wrist_qx to wrist_qw are no unit quaternion. Correct them, or leave them empty.", where)
    return rigid(Quaternion(vector=pose[3:6], scalar=pose[6]).rotation_matrix, pose[:3])
