"""What sphere sensors touch, by the things' exact surfaces."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..geometry.grid import box_around, gather, gathered
from ..geometry.tree import STACK
from ..geometry.vectors import Vec, length, put, row, sub
from ..support.bundles import Bundle, Floats2, Floats3, Ints, Ints2, opener
from ..support.jit import kernel, leaf
from .index import FORM, MESH, SERIAL, Index, fact_of, from_world, surface_near, to_world
from .objects import Thing

TOUCH = 0.002  # a sensor this near to a surface touches it: it lies just under the skin
_MOST_EACH = 4  # things that a sensor touches at once, on average
_MESHES = 2  # whose distances are remembered
_FORESIGHT = 0.03  # metres beyond a touch, up to which a mesh's distance is found


class Touch(NamedTuple):
    sensor: int
    thing: Thing
    point: np.ndarray  # on the thing, in the world


class _Feelers(NamedTuple):
    spheres: Floats2  # (S, 4) in the world
    touches: Ints2  # the first row has their number, and each other a sensor, a slot and the thing's serial number
    points: Floats2  # for the same rows
    asked: Floats3  # (meshes, S, 7) in a mesh's space: where each sensor was last tested, its distance and its foot
    meshes: Ints  # their serial numbers


_open = opener(_Feelers)


class SensorArrays:
    def __init__(self, spheres: np.ndarray) -> None:
        """Whoever moves the sensors writes to `spheres`."""
        rows, asked = 1 + _MOST_EACH * len(spheres), np.zeros((_MESHES, len(spheres), 7))
        record = _Feelers(
            spheres, np.zeros((rows, 3), np.int64), np.zeros((rows, 3)), asked, np.zeros(_MESHES, np.int64)
        )
        self._bundle = Bundle(record)
        self.spheres, self.address = spheres, self._bundle.address

    def touches(self, index: Index) -> list[Touch]:
        """As `feel` last found them."""
        _, touches, points, _, _ = self._bundle.arrays
        found, members = touches[1 : 1 + touches[0, 0]].tolist(), index.grid.members
        order = sorted(range(len(found)), key=lambda k: found[k][::-1])
        return [Touch(found[k][0], thing, points[k + 1].copy()) for k in order if (thing := members[found[k][1]])]


def feel(index: Index, sensor_arrays: list[int]) -> list[int]:
    """Test all the sensors at these addresses. Returns the places in the list of those whose touches have changed."""
    return _feel_all(index.address, index.grid.address, np.array(sensor_arrays, np.int64))


@leaf
def _gap(address: int, places: int, slot: int, s: int, stack: np.ndarray) -> tuple[float, Vec]:
    """A sensor cannot have crossed the distance of a touch if it has moved less far than it was from that."""
    spheres, _, _, asked, meshes = _open(address)
    p, reach = from_world(places, slot, row(spheres, s)), spheres[s, 3] + TOUCH
    if fact_of(places, slot, FORM) != MESH:
        distance, foot = surface_near(places, slot, p, math.inf, stack)
        return distance - reach, foot
    serial = fact_of(places, slot, SERIAL)
    mesh = serial % _MESHES
    if meshes[mesh] != serial:
        meshes[mesh] = serial
        for other in range(len(spheres)):
            asked[mesh, other, 3] = 0.0
    known = asked[mesh]
    if length(sub(p, row(known, s))) >= abs(known[s, 3]):
        distance, foot = surface_near(places, slot, p, reach + _FORESIGHT, stack)
        put(known, s, p)
        known[s, 3], known[s, 4], known[s, 5], known[s, 6] = distance - reach, foot[0], foot[1], foot[2]
    return known[s, 3], (known[s, 4], known[s, 5], known[s, 6])


@leaf
def _feel(address: int, places: int, grid: int, stack: np.ndarray) -> bool:
    spheres, touches, points, _, _ = _open(address)
    low, high = box_around(spheres, TOUCH)
    count, changed = 0, False
    for k in range(gather(grid, low, high)):
        slot = gathered(grid, k)
        serial = fact_of(places, slot, SERIAL)
        for s in range(len(spheres)):
            gap, foot = _gap(address, places, slot, s, stack)
            if gap <= 0.0 and count + 1 < len(touches):
                count += 1
                changed |= touches[count, 0] != s or touches[count, 2] != serial
                touches[count, 0], touches[count, 1], touches[count, 2] = s, slot, serial
                put(points, count, to_world(places, slot, foot))
    changed |= count != touches[0, 0]
    touches[0, 0] = count
    return bool(changed)


@kernel
def _feel_all(places: int, grid: int, sensor_arrays: np.ndarray) -> list[int]:
    stack = np.empty(STACK, np.int64)
    return [k for k in range(len(sensor_arrays)) if _feel(sensor_arrays[k], places, grid, stack)]
