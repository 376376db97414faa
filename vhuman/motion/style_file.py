"""A style as a JSON file."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ..body.hanim import HAND_NAMES
from ..geometry.shape import Form
from ..grasping.database import GraspDatabase
from ..support.errors import InputError, unknown
from ..support.files import replacing
from ..support.json_files import check_format, check_keys, read_json
from .style import ARCS, GAPS, TEMPOS, Habit, Situation, Style

FORMAT, VERSION = "vhuman-style", 1
MANNER = {"tempo": TEMPOS, "opening": GAPS, "reach_arc": ARCS, "carry_arc": ARCS}
_SIDES = {name: side for side, name in HAND_NAMES.items()}


def write_style(style: Style, path: Path) -> None:
    """An example to a line, so that it can be read and edited."""
    head = _plain({"format": FORMAT, "version": VERSION, **{name: getattr(style, name) for name in MANNER}})
    rows = [
        {"object": met.name, "size": met.size, "form": met.form, "left": met.left}
        | {"hand": HAND_NAMES.get(habit.side or ""), "type": habit.type, "port": habit.port}
        for met, habit in style.examples
    ]
    facts = "".join(f'  "{name}": {json.dumps(value)},\n' for name, value in head.items())
    examples = ",\n".join(f"    {json.dumps(_plain(row), ensure_ascii=False)}" for row in rows)
    with replacing(path) as file:
        file.write(f'{{\n{facts}  "examples": [\n{examples}\n  ]\n}}\n'.encode())


def read_style(path: Path, grasps: GraspDatabase) -> Style:
    """Raises `InputError`."""
    data = check_format(read_json(path), FORMAT, VERSION, [*MANNER, "examples"], path, "learn")
    if not isinstance(rows := data.get("examples", []), list):
        raise InputError('"examples" must be a list. Put it in [ ].', path)
    examples = tuple(_example(row, grasps, f"{path}, example {k}") for k, row in enumerate(rows, 1))
    tempo, opening, reach_arc, carry_arc = (_number(data.get(name), name, MANNER[name], path) for name in MANNER)
    return Style(tempo, opening, reach_arc, carry_arc, examples)


def _example(row: Any, grasps: GraspDatabase, where: str) -> tuple[Situation, Habit]:
    if not isinstance(row, dict):
        raise InputError("must be an object. Put it in { }.", where)
    check_keys(row, ["object", "size", "form", "left", "hand", "type", "port"], where)
    for name in ("object", "form", "hand", "type", "port"):
        if not isinstance(row.get(name), str | None):
            raise InputError(f'"{name}" must be text. Put it in quotes.', where)
    for name, choices in (("form", get_args(Form)), ("hand", tuple(_SIDES))):
        if row.get(name) not in (None, *choices):
            raise InputError(unknown(name, row[name], choices), where)
    if (size := row.get("size")) is not None:
        if not isinstance(size, list) or len(size) != 3 or None in size:
            raise InputError('"size" must be a list of 3 numbers, in metres. Correct it.', where)
        size = np.array([_number(side, "size", (0, 1e4), where) for side in size])
    kind = grasps.find(row["type"], where).name if row.get("type") else None
    left = _number(row.get("left"), "left", (-1e4, 1e4), where)
    habit = Habit(_SIDES.get(row.get("hand") or ""), kind, row.get("port"))
    return Situation(row.get("object") or "", size, row.get("form"), left), habit


def _number(value: Any, name: str, limits: tuple[float, float], where: object) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, float) or not limits[0] <= value <= limits[1] or not math.isfinite(value):
        raise InputError(f'"{name}" must be a number from {limits[0]:g} to {limits[1]:g}, but is {value!r}.', where)
    return float(value)


def _plain(facts: dict[str, Any]) -> dict[str, Any]:
    numbers = {name: np.round(v, 4).tolist() for name, v in facts.items() if isinstance(v, float | np.ndarray)}
    return {name: value for name, value in (facts | numbers).items() if value is not None}
