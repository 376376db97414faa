"""Finding the trigger of a tool with a pistol grip."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.shape import Shape
from ..geometry.transforms import across
from ..geometry.tree import cast
from ..support.xml import key
from .objects import Thing
from .ports import find_ports
from .ports.port import Port

_THICKEST = 0.04  # metres: half of a grip that a hand goes round
_OVERHANG = 0.035  # by which a head stands out over the grip's front, at the least
_BELOW_HEAD = 0.014


@dataclass(frozen=True, eq=False)
class Trigger:
    """In the tool's space."""

    point: np.ndarray  # on its surface
    front: np.ndarray  # the way that it faces
    up: np.ndarray  # along the grip, toward the head
    grip: np.ndarray  # the point of the grip's axis that is behind it


def trigger_of(thing: Thing) -> Trigger | None:
    """At the port named trigger; or else on the front of a grip, just under the head that overhangs it."""
    named = next((port for port in thing.ports if key(port.name) == "trigger"), None)
    grips = [port for port in thing.ports if port is not named and _is_grip(port)]
    grips = grips or [port for port in find_ports(thing.shape) if _is_grip(port)]
    if named is None:
        for port in sorted(grips, key=lambda port: port.reluctance):
            if found := [entry for sign in (1, -1) if (entry := _under_head(thing.shape, port, sign))]:
                return max(found, key=lambda entry: entry[0])[1]
        return None
    if not grips:
        return None
    at = named.frame[:3, 3]
    grip = min(grips, key=lambda port: float(port.outside(at)) + 0.002 * port.reluctance)
    middle, axis = grip.frame[:3, 3], _axis(grip)
    up, front = axis if (at - middle) @ axis >= 0 else -axis, across(at - middle, axis)
    behind = middle + up * ((at - middle) @ up)
    return Trigger(behind + _fronts(thing.shape, behind[None], front)[0] * front, front, up, behind)


def _axis(port: Port) -> np.ndarray:
    return port.frame[:3, 1 if port.form == "cylinder" else int(port.half.argmax())]


def _is_grip(port: Port) -> bool:
    return port.form != "sphere" and (port.half[0] if port.form == "cylinder" else np.median(port.half)) < _THICKEST


def _fronts(shape: Shape, points: np.ndarray, front: np.ndarray) -> np.ndarray:
    """How far the surface is in front of each point, seen from outside. Minus infinity where there is none."""
    far = 2 * shape.radius
    return np.asarray(far - cast(shape.tree, points + far * front, np.tile(-front, (len(points), 1))))


def _under_head(shape: Shape, port: Port, sign: int) -> tuple[float, Trigger] | None:
    """With how far the head at that end of the grip stands out: a battery does less."""
    middle, up = port.frame[:3, 3], sign * _axis(port)
    beyond = shape.outline[(shape.outline - middle) @ up > 0.02] - middle
    if not len(beyond):
        return None
    out = beyond - np.outer(beyond @ up, up)
    reach = np.linalg.norm(out, axis=1)
    front = across(out[reach > 0.9 * reach.max()].mean(0), up)
    axis = middle + np.outer(np.arange(0, 0.12, 0.002), up)
    fronts = _fronts(shape, axis, front)
    head = int((fronts > fronts[0] + _OVERHANG).argmax())
    if not head or not 0 < fronts[0] < _THICKEST:
        return None
    k = max(head - round(_BELOW_HEAD / 0.002), 0)
    trigger = Trigger(axis[k] + fronts[k] * front, front, up, axis[k])
    return (float(reach.max()), trigger) if np.isfinite(fronts[k]) else None
