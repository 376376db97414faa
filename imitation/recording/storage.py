"""The demonstration file: one JSON object a line, so that whatever was written before a crash can be read.

The first line is the setting, each further line a moment, and the last one, if recording ended well, has counts.
Transforms are the top three rows of their matrices.
"""

from __future__ import annotations

import base64
import json
import math
import os
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.geometry.primitives import primitive
from vhuman.geometry.shape import Shape
from vhuman.geometry.surface import Material, Surface, vertex_normals
from vhuman.support.errors import InputError, log
from vhuman.support.files import replacing
from vhuman.support.json_files import check_format
from vhuman.support.text import lines_of

from .demonstration import Contact, Demonstration, HandState, Moment, Prop, Setting

FORMAT, VERSION = "vhuman-demonstration", 1
_SYNC_EVERY = 0.5  # seconds
_MOST_MESH_BYTES = 200_000_000
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, IndexError, OverflowError, RecursionError, zlib.error)

Json = dict[str, Any]


class DemonstrationWriter:
    """Appends moments. Each reaches the system at once, and the disk within half a second."""

    def __init__(self, path: Path, setting: Setting) -> None:
        self.path, self._synced = path, time.monotonic()
        with replacing(path) as file:
            file.write(_line(_setting_json(setting)))
        self._file = path.open("ab", buffering=0)

    def __enter__(self) -> DemonstrationWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def write(self, moment: Moment) -> None:
        entry: Json = {"t": round(float(moment.time), 5)}
        entry |= {side: _hand_json(hand) for side, hand in moment.hands.items()}
        if moment.moved:
            entry["moved"] = {name: _rows(transform) for name, transform in moment.moved.items()}
        if moment.openings:
            entry["openings"] = {name: round(float(share), 3) for name, share in moment.openings.items()}
        self._append(entry)

    def close(self, counts: Mapping[str, int] | None = None) -> None:
        """`counts`, such as those of dropouts, go into a last line."""
        if not self._file.closed:
            with self._file:
                self._synced = -math.inf
                self._append({"end": dict(counts or {})})

    def _append(self, entry: Json) -> None:
        try:
            data = _line(entry)
            while data:
                data = data[self._file.write(data) :]
            if (now := time.monotonic()) - self._synced > _SYNC_EVERY:
                self._synced = now
                os.fsync(self._file.fileno())
        except OSError as error:
            self._file.close()
            fix = "What was recorded until now is in it. Make room, and record the rest."
            raise InputError(f"cannot write any more ({error.strerror}). {fix}", self.path) from None


def read_demonstration(path: Path) -> Demonstration:
    """Read the setting now, and the moments one by one as they are asked for."""
    number, line = next(((number, line) for number, line in lines_of(path) if line.strip()), (1, ""))
    header = None
    with suppress(*_DAMAGE):
        header = json.loads(line)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError("is not a demonstration. Give a file that `vhuman record` wrote.", f"{path}:{number}")
    check_format(header, FORMAT, VERSION, ("source", "hand_length", "stance", "objects", "partners"), path, "record")
    try:
        setting = _setting(header)
    except _DAMAGE as error:
        raise InputError(f"the setting is damaged ({_cause(error)}). Record it again.", f"{path}:{number}") from None
    return Demonstration(setting, lambda: _moments(path, number, {prop.name for prop in setting.objects}))


def _moments(path: Path, header_line: int, names: set[str]) -> Iterator[Moment]:
    last = -math.inf
    for number, line in lines_of(path):
        if number <= header_line or not line.strip():
            continue
        try:
            entry = json.loads(line)
            if "end" in entry:
                continue
            moment = _moment(entry, names)
            if moment.time < last:
                raise ValueError(f"the time goes back from {last:g} to {moment.time:g}")
        except _DAMAGE as error:
            if line.endswith("\n"):
                raise InputError(f"is damaged ({_cause(error)}). Delete that line.", f"{path}:{number}") from None
            log.warning("%s:%d: is cut short, so the recording was interrupted. All before it is read.", path, number)
            return
        last = moment.time
        yield moment


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"no valid JSON at column {error.colno}"
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)[:120]


def _line(entry: Json) -> bytes:
    return json.dumps(entry, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _numbers(values: np.ndarray, decimals: int) -> list[float]:
    return list(values.round(decimals).ravel().tolist())


def _rows(transform: np.ndarray) -> list[float]:
    return _numbers(transform[:3], 6)


def _array(values: Any, *shape: int) -> np.ndarray:
    if len(values) != math.prod(shape) or not sum(map(abs, values)) < 1e9:
        raise ValueError(f"expected {math.prod(shape)} finite numbers")
    return np.array(values, float).reshape(shape)


def _transform(values: Any) -> np.ndarray:
    if len(values) != 12:
        raise ValueError("a transform needs 12 numbers")
    return _array([*values, 0, 0, 0, 1], 4, 4)


def _hand_json(hand: HandState) -> Json:
    entry: Json = {"posture": _numbers(hand.posture, 4)}
    if hand.measured is not None:
        entry["measured"] = _numbers(hand.measured, 4)
    if hand.wrist is not None:
        entry["wrist"] = _rows(hand.wrist)
    if hand.contacts:
        entry["contacts"] = [[sensor, name, *_numbers(point, 5)] for sensor, name, point in hand.contacts]
    if hand.carried is not None:
        entry["carried"] = hand.carried
    return entry


def _moment(entry: Json, names: set[str]) -> Moment:
    hands = {side: _hand(entry[side]) for side in SIDES if side in entry}
    moved = {name: _transform(rows) for name, rows in entry.get("moved", {}).items()}
    openings = {name: float(_array([share], 1)[0]) for name, share in entry.get("openings", {}).items()}
    named = {*moved, *openings, *(hand.carried for hand in hands.values() if hand.carried is not None)}
    if strangers := named.union(contact.object for hand in hands.values() for contact in hand.contacts) - names:
        raise ValueError(f"the setting has no object {strangers.pop()!r}")
    if not math.isfinite(entry["t"]):
        raise ValueError("the time is not finite")
    return Moment(float(entry["t"]), hands, moved, openings)


def _hand(entry: Json) -> HandState:
    return HandState(
        _array(entry["posture"], 15, 3),
        _transform(entry["wrist"]) if "wrist" in entry else None,
        tuple(Contact(str(sensor), name, _array(point, 3)) for sensor, name, *point in entry.get("contacts", ())),
        entry.get("carried"),
        _array(entry["measured"], 15, 3) if "measured" in entry else None,
    )


def _setting_json(setting: Setting) -> Json:
    return {
        "format": FORMAT,
        "version": VERSION,
        "source": setting.source,
        "hand_length": round(float(setting.hand_length), 5),
        "stance": _rows(setting.stance),
        "objects": [_prop_json(prop) for prop in setting.objects],
        **({"partners": {name: _numbers(at, 3) for name, at in setting.partners.items()}} if setting.partners else {}),
    }


def _setting(header: Json) -> Setting:
    if not 0.01 < (length := float(header["hand_length"])) < 10:
        raise ValueError(f"the hand is {length:g} m long")
    props = tuple(map(_prop, header["objects"]))
    partners = {name: _array(at, 3) for name, at in header.get("partners", {}).items()}
    return Setting(props, length, _transform(header["stance"]), str(header.get("source", "")), partners)


def _prop_json(prop: Prop) -> Json:
    entry: Json = {"name": prop.name, "size": _numbers(prop.size, 6), "centre": _numbers(prop.centre, 6)}
    entry |= {"fixed": bool(prop.fixed), "mass": float(prop.mass), "transform": _rows(prop.transform)}
    if prop.shape.form is not None:
        return entry | {"form": prop.shape.form}
    vertices, faces = prop.shape.mesh
    return entry | {"vertices": _packed(vertices, "<f4"), "faces": _packed(faces, "<u4")}


def _prop(entry: Json) -> Prop:
    if "form" in entry:
        if entry["form"] not in ("box", "sphere", "cylinder") or min(entry["size"]) <= 0:
            raise ValueError(f"{entry['name']} is no box, sphere or cylinder with a size")
        shape = primitive(entry["form"], _array(entry["size"], 3) / 2, Material())
    else:
        vertices, faces = _unpacked(entry["vertices"], "<f4").astype(float), _unpacked(entry["faces"], "<u4")
        if not np.isfinite(vertices).all() or faces.max() >= len(vertices):
            raise ValueError(f"the mesh of {entry['name']} is not sound")
        faces = faces.astype(np.int64)
        shape = Shape((Surface(vertices, faces, vertex_normals(vertices, faces), Material()),))
    return Prop(str(entry["name"]), shape, _transform(entry["transform"]), float(entry["mass"]), bool(entry["fixed"]))


def _packed(values: np.ndarray, kind: str) -> str:
    return base64.b64encode(zlib.compress(values.astype(kind).tobytes())).decode()


def _unpacked(text: str, kind: str) -> np.ndarray:
    data = zlib.decompressobj().decompress(base64.b64decode(text), _MOST_MESH_BYTES)
    return np.frombuffer(data, kind).reshape(-1, 3)
