"""Reading the exports of sensor apps: Sensor Logger's and phyphox's, and plain tables like them."""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from ...formats.gltf_builder import continuous
from ...geometry.transforms import from_quaternion, unit
from ...support.errors import InputError
from ...support.tables import find_table, number
from ...support.text import File, lines_of
from .inertial_velocity import Samples

MOST_BYTES = 20_000_000  # of one table: about half an hour at 100 Hz
_GRAVITY = 9.80665
# By what a column's or a file's name has left in front of the axis. `acceleration` may or may not include gravity.
_SENSORS = {
    "acceleration": "(linear|user)?(a|acc|accel|acceleration|accelerometer)(withoutg)?",
    "total": "totalacceleration|acceleration(withg|includinggravity)",
    "gravity": "g|grav|gravity",
    "orientation": "(orientation|attitude)?(q|quat|quaternion)|orientation|attitude",
}
_WEARABLES = ("wristmotion", "headphone")  # Sensor Logger's files for a watch and for earphones
_FELLOWS = ("gravity", "orientation", "attitude", "metadata")
_CLOCKS = ("secondselapsed", "seconds", "t", "time", "timestamp")  # the best first
_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}

_ACCELERATIONS = {"ms": 1.0, "mss": 1.0, "msec": 1.0, "g": _GRAVITY, "mg": _GRAVITY / 1000}  # by their letters


@dataclass(frozen=True, eq=False)
class _Series:
    times: np.ndarray
    values: np.ndarray

    def at(self, times: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(times, self.times, axis) for axis in self.values.T])


def read_log(path: Path) -> Samples:
    """A CSV file, or a whole export as a folder or a zip. An `Accelerometer.csv` brings along its fellows."""
    if path.is_dir():
        return _joined([*sorted(path.iterdir())], path)
    if path.is_file() and zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                members = [m for m in archive.infolist() if not re.search(r"(^|/)(meta/|__MACOSX/|\.)", m.filename)]
                return _joined([zipfile.Path(archive, member.filename) for member in members], path)
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise InputError(f"cannot unpack it ({error}). Export it again.", path) from None
    found, fellows = _read(path), list[Path]()
    if _plain(path.stem) in ("accelerometer", "linearacceleration", "totalacceleration"):
        fellows = [other for other in sorted(path.parent.iterdir()) if _plain(other.stem) in _FELLOWS]
    return _joined(list(fellows), path, found)


def _joined(files: list[File], source: Path, found: dict[str, _Series] | None = None) -> Samples:
    found, sign = dict(found or {}), None
    for file in (file for file in files if file.name.lower().endswith(".csv")):
        name = _plain(file.name[:-4])
        if name == "metadata":
            sign = _sign(file)
        elif _sensor(name) or name == "rawdata":
            for sensor, series in _read(file).items():
                found.setdefault(sensor, series)
    if "acceleration" not in found and "total" not in found:
        found = next((_read(file) for name in _WEARABLES for file in files if _plain(file.name) == f"{name}csv"), found)
    if (main := found.get("acceleration") or found.get("total")) is None:
        raise InputError("holds no acceleration. Record the accelerometer, and export it as CSV.", source)
    times, acceleration, notes = main.times, main.values, list[str]()
    gravity, turns, total = (found[s].at(times) if s in found else None for s in ("gravity", "orientation", "total"))
    turns = None if turns is None else unit(turns)
    if "acceleration" in found:
        gravity = total - acceleration if gravity is None and total is not None else gravity
    elif gravity is not None:
        acceleration = acceleration - gravity
    else:
        gravity = steady_part(acceleration, turns)
        acceleration = acceleration - gravity
        notes.append("The acceleration includes gravity, which is taken to be its mean.")
    return Samples(times, acceleration, gravity, turns, sign, tuple(notes), source)


def steady_part(total: np.ndarray, turns: np.ndarray | None) -> np.ndarray:
    matrices = np.tile(np.eye(3), (len(total), 1, 1)) if turns is None else from_quaternion(turns)
    return np.asarray(np.einsum("fij,fj->i", matrices, total) / len(total) @ matrices)


def _sign(file: File) -> float | None:
    """From Sensor Logger's metadata: iOS has its own signs, unless the app was told to standardise them."""
    table = find_table(file, lambda cell: cell.lower() in ("platform", "version", "sensors"))
    for _, cells in islice(table.rows(), 1) if table else ():
        facts = dict(zip(map(str.lower, table.header if table else ()), map(str.lower, cells), strict=False))
        return -1.0 if facts.get("platform") == "ios" and facts.get("standardisation") != "true" else 1.0
    return None


def _read(file: File) -> dict[str, _Series]:
    if file.is_file() and _size(file) > MOST_BYTES:
        raise InputError(f"is larger than the limit of {MOST_BYTES // 10**6} MB. Record only the gesture.", file)
    if re.match("gyro|magnet|compass|rotation", _plain(file.name)):
        raise InputError("is the log of another sensor. Give the accelerometer's.", file)
    own = _sensor(_plain(file.name.rpartition(".")[0])) or "acceleration"
    table = find_table(file, lambda cell: _column(cell, own) is not None)
    names: dict[tuple[str, str], int] = {}
    for k, cell in enumerate(table.header if table else ()):
        if (column := _column(cell, own)) and names.setdefault(column, k) != k and column[0] != "time":
            raise InputError(f"has two columns for the {' '.join(column)}. Delete one set.", table and table.where)
    clock = next((names["time", name] for name in _CLOCKS if ("time", name) in names), None)
    needs = {sensor: [(sensor, axis) for axis in "xyzw"[: 3 + (sensor == "orientation")]] for sensor in _SENSORS}
    sensors = {sensor: [names[axis] for axis in axes] for sensor, axes in needs.items() if names.keys() >= set(axes)}
    if table is None or clock is None or not sensors:
        empty = not any(line.strip() for _, line in islice(lines_of(file), 100))
        cause = "is empty" if empty else "has no header that names a time and x, y and z"
        raise InputError(f"{cause}. Export the sensors as CSV, or head the columns time, ax, ay, az.", file)
    wanted, rows = [clock, *(k for columns in sensors.values() for k in columns)], list(table.rows())
    data = np.full((len(rows), table.width), np.nan)
    for row, (where, cells) in zip(data, rows, strict=True):
        row[wanted] = [
            _time(cells[k], where) if k == clock else number(cells[k], table.header[k], where) for k in wanted
        ]
    times, found = data[:, clock] * _seconds(table.header[clock], data[:, clock]), {}
    if len(back := np.flatnonzero(np.diff(times) < -0.5)):
        raise InputError("the time goes back. Sort the rows, or give each gesture its own file.", rows[back[0] + 1][0])
    in_g = _sensors_in_g(table.header, sensors, data)
    for sensor, columns in sensors.items():
        whole = np.flatnonzero(np.isfinite(data[:, [clock, *columns]]).all(1))
        if not len(whole):
            raise InputError(f"has no row with a time and the {sensor}. Record it again.", file)
        order, values = np.unique(times[whole], return_index=True)[1], data[whole][:, columns]
        values, scale = values[order], _metres(table.header[columns[0]], _GRAVITY if sensor in in_g else 1.0)
        if sensor == "gravity":  # or else gx is a gyroscope's
            lengths = np.linalg.norm(values, axis=1)
            if scale is None or np.ptp(lengths) > 0.2 * lengths.mean() or not lengths.any():
                continue
            if scale == 1 and abs(lengths.mean() - 1) < 0.2:
                fix = "If its values are in g, end each column's name in (g)."
                raise InputError(f"its gravity is {lengths.mean():.2g} m/s². {fix}", table.where)
        elif sensor != "orientation" and scale is None:
            raise InputError(f"{table.header[columns[0]]!r} has an unknown unit. Give m/s², g or mg.", table.where)
        values *= scale or 1
        if sensor == "acceleration" and abs(np.linalg.norm(values.mean(0)) - 1) < 0.15 and scale == 1:
            sensor, values = "total", values * _GRAVITY  # in g: a hand that comes to rest has no such mean
        if sensor == "acceleration" and np.linalg.norm(values.mean(0)) > 0.5 * _GRAVITY:
            sensor = "total"
        found[sensor] = _Series(times[whole][order], continuous(values) if sensor == "orientation" else values)
    return found


def _sensors_in_g(header: tuple[str, ...], sensors: dict[str, list[int]], data: np.ndarray) -> set[str]:
    """Those that are in g without saying so, as Apple's Core Motion gives them.

    Sensor Logger converts a phone's, which it heads x, y and z. It leaves a watch's in g, and of earphones converts
    only gravity. Other apps keep Core Motion's name, userAcceleration.
    """
    names = {_plain(cell) for cell in header}
    lengths = np.linalg.norm(data[:, sensors.get("gravity", [])], axis=1)
    has_unit_gravity = bool((np.abs(lengths - 1) < 0.2).any())
    is_wearable = {"secondselapsed", "accelerationx", "gravityx"} <= names
    if is_wearable or (has_unit_gravity and any(name.startswith("useracc") for name in names)):
        return {"acceleration", "gravity"} if has_unit_gravity else {"acceleration"}
    return set()


def _size(file: File) -> int:
    return file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size


def _time(cell: str, where: str) -> float:
    """Nanoseconds since 1970 are too large for a plain number."""
    return float(cell) if cell.isascii() and cell.isdigit() and len(cell) < 20 else number(cell, "the time", where)


def _seconds(header: str, times: np.ndarray) -> float:
    """In one unit of a clock: the one that its header gives, or else the one that suits a sensor's rate."""
    if (given := re.search(r"[(\[](\w+)[)\]]", header.lower())) and given[1] in _UNITS:
        return _UNITS[given[1]]
    steps = np.diff(np.unique(times[np.isfinite(times)]))
    return next((scale for scale in _UNITS.values() if not len(steps) or np.median(steps) * scale < 0.9), 1.0)


def _metres(header: str, usual: float) -> float | None:
    """In m/s², one unit of a column, which is `usual` if it names none; None if it is not an acceleration's."""
    given = re.search(r"[(\[](.*?)[)\]]", header.lower())
    return _ACCELERATIONS.get(re.sub(r"[^a-z]", "", given[1])) if given else usual


def _plain(name: str) -> str:
    return re.sub(r"[(\[].*?[)\]]|[^a-z]", "", name.lower())


def _sensor(name: str) -> str | None:
    return next((sensor for sensor, pattern in _SENSORS.items() if re.fullmatch(pattern, name)), None)


def _column(cell: str, own: str) -> tuple[str, str] | None:
    """A column's sensor and axis. A bare x is of the file's `own` sensor."""
    if (name := _plain(cell)) in _CLOCKS:
        return "time", name
    sensor = own if len(name) == 1 else _sensor(name[:-1])
    return (sensor, name[-1]) if sensor and name[-1:] in tuple("xyzw") else None
