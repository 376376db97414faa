"""One user's calibration: what each glove's values mean, and where each tracker sits on the hand."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_config_path

from vhuman.body.hanim import SIDES
from vhuman.support.errors import InputError
from vhuman.support.files import replacing
from vhuman.support.json_files import check_format, check_keys, read_json

from .quantities import SENSORS, estimator, usual_range

FORMAT, VERSION = "vhuman-calibration", 1
DEFAULT_USER = "default"
HAND_LENGTHS = (0.1, 0.3)


@dataclass(frozen=True, eq=False)
class GloveMap:
    """Each working sensor's quantity is `weights` · values + `offsets`."""

    sensors: tuple[str, ...]
    weights: np.ndarray  # (S, S): diagonal, but for the thumb's cross-coupling
    offsets: np.ndarray
    dead: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()  # the glove has them, but no pose moves their joints

    def fits(self, names: Collection[str]) -> bool:
        return SENSORS.keys() & names == {*self.sensors, *self.dead, *self.unused}

    def posture(self, values: Mapping[str, float]) -> np.ndarray:
        matrix, constant = self._whole
        return np.asarray((matrix @ [values[name] for name in self.sensors] + constant).reshape(15, 3))

    @cached_property
    def _whole(self) -> tuple[np.ndarray, np.ndarray]:
        gain, constant = estimator(self.sensors)
        return gain @ self.weights, gain @ self.offsets + constant


@lru_cache(maxsize=64)
def usual_map(sensors: tuple[str, ...]) -> GloveMap:
    """For values that run from 0 to 1."""
    low, high = np.array([usual_range(name) for name in sensors]).T
    return GloveMap(sensors, np.diag(high - low), low)


@dataclass(eq=False)
class Calibration:
    hand_length: float | None = None
    gloves: dict[str, list[GloveMap]] = field(default_factory=dict)  # by side
    mounts: dict[str, np.ndarray] = field(default_factory=dict)  # by side: the wrist's frame in its tracker's
    room: np.ndarray = field(default_factory=lambda: np.eye(4))  # from the trackers' space to the demonstrator's

    def glove(self, side: str, sensors: Collection[str]) -> GloveMap | None:
        return next((glove for glove in self.gloves.get(side, ()) if glove.fits(sensors)), None)

    def add(self, side: str, glove: GloveMap) -> None:
        """It takes the place of one for the same sensors."""
        names = (*glove.sensors, *glove.dead, *glove.unused)
        self.gloves[side] = [glove, *(other for other in self.gloves.get(side, ()) if not other.fits(names))]

    def save(self, path: Path) -> None:
        gloves = {side: [_glove_json(glove) for glove in gloves] for side, gloves in self.gloves.items()}
        mounts = {side: mount.tolist() for side, mount in self.mounts.items()}
        facts = {"hand_length": self.hand_length, "gloves": gloves, "mounts": mounts, "room": self.room.tolist()}
        with replacing(path) as file:
            file.write(json.dumps({"format": FORMAT, "version": VERSION, **facts}, indent=1).encode())

    @classmethod
    def load(cls, path: Path) -> Calibration:
        keys = "hand_length", "gloves", "mounts", "room"
        facts = check_format(read_json(path), FORMAT, VERSION, keys, path, "calibrate")
        try:
            check_keys(facts["gloves"] | facts["mounts"], SIDES)
            if (length := facts["hand_length"]) is not None and not HAND_LENGTHS[0] <= length <= HAND_LENGTHS[1]:
                raise ValueError(f"the hand is {length} m long")
            gloves = {side: [_glove(entry) for entry in facts["gloves"].get(side, ())] for side in SIDES}
            mounts = {side: _finite(rows, 4, 4) for side, rows in facts["mounts"].items()}
            return cls(length, gloves, mounts, _finite(facts["room"], 4, 4))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"is no calibration ({cause}). Mend it, or delete it and calibrate again.", path) from None


def calibration_path(user: str) -> Path:
    """A name is kept among the account's settings; anything that ends in .json is a file."""
    if user.lower().endswith(".json"):
        return Path(user)
    if not re.fullmatch(r"\w[\w .-]{0,63}", user):
        raise InputError(f"{user!r} cannot be a user's name. Use letters and digits, or give a .json file.")
    try:
        return user_config_path("vhuman") / "calibrations" / f"{user}.json"
    except RuntimeError:
        raise InputError("this account has no home folder to keep calibrations in. Give --user FILE.json.") from None


def calibration_of(user: str | None) -> Calibration:
    """A named user's must exist. The default one need not, and neither need a home folder that can be read."""
    is_default = user in (None, "", DEFAULT_USER)
    try:
        is_saved = (path := calibration_path(user or DEFAULT_USER)).exists()
    except (InputError, PermissionError):
        if is_default:
            return Calibration()
        raise
    if not is_saved and not is_default:
        raise InputError(f"there is no calibration for {user!r}. Run `vhuman calibrate --user {user}`.", path)
    return Calibration.load(path) if is_saved else Calibration()


def _glove_json(glove: GloveMap) -> dict[str, Any]:
    sensors = {
        name: {"offset": offset, "weights": {k: w for k, w in zip(glove.sensors, weights, strict=True) if w}}
        for name, offset, weights in zip(glove.sensors, glove.offsets.tolist(), glove.weights.tolist(), strict=True)
    }
    return {"sensors": sensors, "dead": glove.dead, "unused": glove.unused}


def _glove(entry: dict[str, Any]) -> GloveMap:
    check_keys(entry, ("sensors", "dead", "unused"))
    names, sensors = tuple(entry["sensors"]), entry["sensors"].values()
    check_keys(entry["sensors"], SENSORS)
    for sensor in sensors:
        check_keys(sensor, ("offset", "weights"))
        check_keys(sensor["weights"], names)
    weights = _finite([[sensor["weights"].get(name, 0) for name in names] for sensor in sensors], len(names), -1)
    offsets = _finite([sensor["offset"] for sensor in sensors], -1)
    return GloveMap(names, weights, offsets, tuple(map(str, entry["dead"])), tuple(map(str, entry["unused"])))


def _finite(values: object, *shape: int) -> np.ndarray:
    array = np.array(values, float).reshape(shape)
    if not np.abs(array).max() < 1e9:
        raise ValueError("a number is not finite")
    return array
