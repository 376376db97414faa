"""The newt's clips. Each gives, for phases from 0 to 1, its joints' rotation vectors in degrees, and a shift in mm."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...body.human.clay import bump, ramp
from ...geometry.transforms import X, Y, Z

Turns = dict[str, np.ndarray]
_LEGS = (("arm", "l", 1, 0.0), ("arm", "r", -1, 0.5), ("leg", "l", 1, 0.5), ("leg", "r", -1, 0.0))  # and their phases


def _wave(phases: np.ndarray, lag: float = 0.0) -> np.ndarray:
    return np.asarray(np.sin(2 * np.pi * (phases - lag))[:, None])


def _tail(phases: np.ndarray, degrees: float) -> Turns:
    return {f"tail{k + 1}": degrees * (1 + 0.15 * k) * _wave(phases, 0.12 * k) * Y for k in range(5)}


def _idle(t: np.ndarray) -> Turns:
    look = {"neck": 20 * _wave(t) * Y - 6 * _wave(2 * t) * X, "head": 16 * _wave(t, 0.06) * Y}
    return _tail(t, 7) | look | {"jaw": 9 * bump(t, 0.6, 0.1)[:, None] * X}


def _walk(t: np.ndarray) -> Turns:
    turns = _tail(t - 0.1, 13) | {"body": 7 * _wave(t) * Y, "chest": -14 * _wave(t) * Y, "neck": 7 * _wave(t) * Y}
    for limb, side, out, lag in _LEGS:
        forward, lifted = _wave(t, lag), np.maximum(_wave(t, lag - 0.25), 0) ** 2
        turns[f"{limb}1_{side}"] = out * (-30 * forward * Y + 20 * lifted * Z)
        turns[f"{limb}2_{side}"] = (-16 * forward + 14 * lifted) * X
        turns[f"{limb}3_{side}"] = (16 * forward + 8 * lifted) * X + out * 14 * forward * Y
    return turns


def _bite(t: np.ndarray) -> Turns:
    rear, lunge, gape = (bump(t, *shape)[:, None] for shape in ((0.32, 0.15), (0.6, 0.12), (0.42, 0.13)))
    turns = {"neck": (-26 * rear + 14 * lunge) * X, "head": -20 * gape * X, "jaw": 38 * gape * X}
    turns |= {f"tail{k}": -13 * (rear + lunge) * X for k in range(1, 6)} | {"shift": (22 * lunge - 10 * rear) * Z}
    return turns | {f"{limb}1_{side}": out * (22 * lunge - 10 * rear) * Y for limb, side, out, _ in _LEGS}


def _spin(t: np.ndarray) -> Turns:
    air = bump(t, 0.5, 0.2)[:, None]
    turns = {"body": 360 * ramp(t, 0.12, 0.88)[:, None] * Y, "shift": 130 * air * Y, "neck": 22 * air * Y}
    turns |= {f"tail{k}": -20 * air * Y for k in range(1, 6)}
    return turns | {f"{limb}{k}_{side}": 22 * out * air * Z for limb, side, out, _ in _LEGS for k in (1, 2)}


CLIPS: dict[str, tuple[float, Callable[[np.ndarray], Turns]]] = {  # and their lengths in seconds
    "Idle": (3.0, _idle),
    "Walk": (1.2, _walk),
    "Bite": (1.2, _bite),
    "Spin": (1.2, _spin),
}
