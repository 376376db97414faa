"""Which columns of a table hold MediaPipe's 21 hand landmarks. Everybody who saves them heads them differently."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np

from vhuman.body.hanim import DIGITS
from vhuman.support.errors import InputError
from vhuman.support.tables import Table, find_table, parse_number

from .landmark_geometry import COUNT, disproportion

TIME_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
_UNIT_WORDS = {"sec": "s", "secs": "s", "seconds": "s", "msec": "ms", "millis": "ms", "milliseconds": "ms"}
_NAMES = {
    (digit, joint): 1 + 4 * row + k
    for row, digit in enumerate(DIGITS)
    for k, joint in enumerate(("cmc", "mcp", "ip", "tip") if digit == "thumb" else ("mcp", "pip", "dip", "tip"))
}
_SIDES = {"left": "l", "lh": "l", "right": "r", "rh": "r"}
_ROLES = {  # by a heading's words, joined
    "time": r"(elapsed|rel|relative|unix|video|frame)?(t|ts|time|timestamp|datetime|seconds|elapsed)(elapsed)?",
    "frame": r"frame(id|idx|index|no|num|number|count)?",
    "landmark": r"(landmark|lm|keypoint|point|joint)(id|idx|index|no|num|number|name)?|id",
    "hand": r"hand(id|idx|index|no|num|number)?",
}
_HANDEDNESS = re.compile(r"(?i)(l|r|left|right)([ _-]?hand)?")
_NO_HAND = ("", "none", "nan", "null", "na", "n/a", "unknown", "face", "pose")
_NO_DEPTH = "has landmarks with no z, and a flat picture does not tell a hand's posture. Save x, y and z of each."
_MOST_OTHERS = 3  # columns beside the landmarks, in a table with no header
_SAMPLE = 200  # rows

Key = tuple[str, ...]  # the words of a heading that tell one hand's columns from another's


@dataclass(eq=False)
class LandmarkColumns:
    """A row has whole hands, each (21, 3) columns; or, if there is a `landmark` column, one landmark, (1, 3)."""

    table: Table
    hands: dict[str, np.ndarray]  # by side, or by some other name if the header tells none
    roles: dict[str, int] = field(default_factory=dict)  # time, frame, landmark, hand; and side, which says Left
    time_unit: float | None = None  # seconds, if the header gives it
    first_number: int = 0  # of the wrist, in a `landmark` column


def find_landmarks(path: Path) -> LandmarkColumns | None:
    """None if the file is some other table."""
    if (table := find_table(path, lambda heading: _coordinate(heading) is not None)) is None:
        return None
    columns = _by_header(table) if table.header else _by_width(table)
    if columns is not None:
        _find_sides(columns)
    return columns


def side_named(cell: str) -> str | None:
    return cell[0].lower() if _HANDEDNESS.fullmatch(cell) else None


def landmark_named(words: list[str]) -> int | None:
    """From the words of a name such as HandLandmark.INDEX_FINGER_TIP."""
    words = ["pinky" if word == "little" else word for word in words]
    return 0 if "wrist" in words else next((k for (a, b), k in _NAMES.items() if a in words and b in words), None)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d{1,6}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def _coordinate(heading: str) -> tuple[Key, int | None, int] | None:
    """Whose it is, its landmark if it names one, and its axis."""
    words = [
        part for word in words_of(heading) for part in (("world", word[1]) if word in ("wx", "wy", "wz") else (word,))
    ]
    if len(axes := [word for word in words if word in ("x", "y", "z")]) != 1:
        return None
    words.remove(axes[0])
    numbers = [k for k, word in enumerate(words) if word.isdecimal()]
    of_hand = [k for k in numbers if k and words[k - 1] in ("hand", "h")][:1]
    if (landmark := landmark_named(words)) is not None:
        anatomy = {"wrist", "finger", "little", *(word for name in _NAMES for word in name)}
        words = [word for k, word in enumerate(words) if word not in anatomy and (k not in numbers or k in of_hand)]
    elif numbers:
        landmark = int(words.pop(([k for k in numbers if k not in of_hand] or numbers)[-1]))
    return tuple(words), landmark, "xyz".index(axes[0])


def _by_header(table: Table) -> LandmarkColumns | None:
    columns = LandmarkColumns(table, {})
    groups: dict[Key, dict[tuple[int | None, int], int]] = defaultdict(dict)
    for index, heading in enumerate(table.header):
        if (coordinate := _coordinate(heading)) is not None:
            if groups[coordinate[0]].setdefault(coordinate[1:], index) != index:
                raise InputError(f"has two columns for {heading}. Delete one.", table.where)
            continue
        words = words_of(heading)
        unit = TIME_UNITS.get(_UNIT_WORDS.get(words[-1], words[-1])) if len(words) > 1 else None
        name = "".join(words[: -1 if unit else None])
        role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, name)), None)
        if role is not None and (role not in columns.roles or table.header[columns.roles[role]].lower() == "id"):
            columns.roles[role] = index
            columns.time_unit = unit if role == "time" else columns.time_unit
    hands = {key: found for key, group in groups.items() if (found := _whole_hand(group, table)) is not None}
    if hands:
        columns.roles.pop("landmark", None)
    elif "landmark" in columns.roles:
        hands = _single_points(groups, columns)
    metric = {key: found for key, found in hands.items() if "world" in key}
    for key, found in (hands := metric or hands).items():
        initials = [word for word in key if word in ("l", "r") and len(hands) > 1]  # alone, l0_x is "landmark 0"
        sides = [_SIDES[word] for word in key if word in _SIDES] + initials
        columns.hands.setdefault(sides[0] if sides else f"({' '.join(key)})", found)
    return columns if hands else None


def _whole_hand(group: dict[tuple[int | None, int], int], table: Table) -> np.ndarray | None:
    """(21, 3) columns, numbered from 0 or from 1. A body's or a face's landmarks are more, and are passed over."""
    numbers = {landmark for landmark, _ in group if landmark is not None}
    if not COUNT / 2 < len(numbers) <= COUNT or max(numbers) > COUNT:
        return None
    if all(axis < 2 for _, axis in group):
        raise InputError(_NO_DEPTH, table.where)
    wanted = [(k + (COUNT in numbers), axis) for k in range(COUNT) for axis in range(3)]
    for landmark, axis in (key for key in wanted if key not in group):
        raise InputError(f"has no column for {'xyz'[axis]} of landmark {landmark}. Save all {COUNT}.", table.where)
    return np.array([group[key] for key in wanted]).reshape(COUNT, 3)


def _single_points(
    groups: dict[Key, dict[tuple[int | None, int], int]], columns: LandmarkColumns
) -> dict[Key, np.ndarray]:
    """The one set of x, y and z in a table that has a row for each landmark."""
    whole = [key for key, group in groups.items() if all((None, axis) in group for axis in range(3))]
    if not whole:
        if any((None, 1) in group for group in groups.values()):
            raise InputError(_NO_DEPTH, columns.table.where)
        return {}
    cells = {row[columns.roles["landmark"]] for _, row in islice(columns.table.rows(ragged=True), _SAMPLE)}
    columns.first_number = int(str(COUNT) in cells and "0" not in cells)
    key = max(whole, key=lambda key: "world" in key)
    return {key: np.array([[groups[key][None, axis] for axis in range(3)]])}


def _by_width(table: Table) -> LandmarkColumns | None:
    """With no header: x, y, z of each landmark in turn, of one hand or of a left and a right, and perhaps a time."""
    count, others = divmod(table.width, 3 * COUNT)
    if table.width in (2 * COUNT, 2 * COUNT + 1):
        raise InputError(_NO_DEPTH, table.where)
    if count not in (1, 2) or others > _MOST_OTHERS:
        return None
    rows = np.array([[*map(parse_number, cells)] for _, cells in islice(table.rows(ragged=True), _SAMPLE)], float)
    rows = rows.reshape(-1, table.width)
    if len(rows) and (np.diff(rows[0, others:]) == 1).all():  # pandas numbers the columns that have no names
        table, rows = replace(table, line=table.line + 1), rows[1:]
    block = np.arange(count * 3 * COUNT).reshape(count, COUNT, 3)
    start = min(range(others + 1), key=lambda start: disproportion(rows[:, start + block].reshape(-1, COUNT, 3)))
    columns = LandmarkColumns(table, dict(zip(("l", "r") if count == 2 else ("()",), start + block, strict=True)))
    for index in range(start):
        steps = np.diff(rows[:, index])
        if len(steps) and (steps >= 0).all() and (steps > 0).mean() > 0.4:  # or else it is a class's number
            columns.roles["frame" if np.median(steps[steps > 0]) == 1 else "time"] = index
    return columns


def _find_sides(columns: LandmarkColumns) -> None:
    """The handedness goes by many headings, so it is known by its cells."""
    table, taken = columns.table, {index for found in columns.hands.values() for index in found.ravel().tolist()}
    others = [index for index in range(table.width) if index not in taken]
    if len(columns.hands) > 1:
        return
    rows = [[cells[index] for index in others] for _, cells in islice(table.rows(ragged=True), 10 * _SAMPLE)]
    for index, cells in zip(others, zip(*rows, strict=True), strict=False):
        words = {cell for cell in cells if cell.lower() not in _NO_HAND}
        if words and all(map(_HANDEDNESS.fullmatch, words)):
            columns.roles["side"] = index
            return
