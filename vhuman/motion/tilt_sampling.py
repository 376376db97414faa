"""The ways in which a held vessel can be tipped: what Pour and Drink share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..animation.limb import Limb
from ..geometry.transforms import Y, across, rigid, rotation, transform_points
from ..grasping.grasp import Grasp
from ..support.xml import key
from ..world.objects import Thing
from ..world.ports.port import Port
from ..world.vessels import mouth_of

_ABOVE_A_MOUTH, _ROUND_A_RIM = 0.1, 0.008  # metres
_AROUND = np.radians(np.arange(0, 360, 20))
_HANDLE = 0.008  # metres by which the mouth is off the middle of a vessel that has a handle


@dataclass(frozen=True, eq=False)
class Tip:
    lip: np.ndarray  # in the vessel's space
    side: np.ndarray  # the level direction of the lip, in the same space
    toward: np.ndarray  # the level direction in the world that it tips to
    cost: float

    def at(self, tilt: float | np.ndarray, point: np.ndarray) -> np.ndarray:
        """The vessel's transform, tilted by that many radians, with the lip at a point. Either may be a series."""
        upright = _axes(self.toward) @ _axes(self.side).T
        turn = rotation(np.multiply.outer(tilt, np.cross(Y, self.toward))) @ upright
        return rigid(turn, point - turn @ self.lip)


def _axes(way: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cross(Y, way), Y, way])


def tips(grasp: Grasp, towards: Iterable[tuple[np.ndarray, float]], room: float) -> list[Tip]:
    """Over a port named spout, or else any part of the rim that has no handle, and no finger within `room` metres."""
    hand, lips = grasp.hand, _lips(grasp.thing)
    centres, radii = hand.sphere_centres(grasp.closed, grasp.wrist), hand.arrays.spheres[:, 3]
    if covers_mouth(grasp):
        return []
    free = [entry for entry in lips if (np.linalg.norm(centres - entry[0], axis=1) - radii).min() > room]
    return [Tip(lip, side, toward, a + b) for toward, a in towards for lip, side, b in free]


def is_wide_open(vessel: Thing) -> int:
    """1 for a cup or a bowl, and 0 for a bottle."""
    return int(mouth_of(vessel.shape).radius > 0.025)


def covers_mouth(grasp: Grasp) -> bool:
    mouth, spheres = mouth_of(grasp.thing.shape), grasp.hand.arrays.spheres
    x, y, z = (grasp.hand.sphere_centres(grasp.closed, grasp.wrist) - mouth.centre).T
    return bool(((np.hypot(x, z) < 0.8 * mouth.radius + spheres[:, 3]) & (y > -0.005) & (y < 0.12)).any())


def over_the_mouth(vessel: Thing) -> Port:
    """The rim, and the space above it."""
    mouth = mouth_of(vessel.shape)
    half = np.array([mouth.radius, _ABOVE_A_MOUTH / 2, mouth.radius])
    return Port("mouth", "cylinder", rigid(position=mouth.centre + half * Y), half + _ROUND_A_RIM)


def lips_of(thing: Thing) -> np.ndarray:
    """The points that it may pour from, in its own space."""
    return np.array([lip for lip, _, _ in _lips(thing)])


def _lips(thing: Thing) -> list[tuple[np.ndarray, np.ndarray, float]]:
    mouth, middle = mouth_of(thing.shape), thing.shape.bounds.mean(0)
    for port in (*thing.ports, *thing.keep_off):
        if key(port.name) == "spout" and (side := across(port.frame[:3, 3] - middle, Y)).any():
            return [(port.frame[:3, 3], side, 0.0)]
    handle = across(middle - mouth.centre, Y) * (np.linalg.norm((middle - mouth.centre)[::2]) > _HANDLE)
    sides = np.column_stack([np.sin(_AROUND), 0 * _AROUND, np.cos(_AROUND)])
    return [(mouth.lip(side), side, 3.0 * (1 + side @ handle)) for side in sides if side @ handle < 0.4]


def easiest_tips(
    options: list[Tip],
    grasp: Grasp,
    limb: Limb,
    base: np.ndarray,
    start: np.ndarray,
    poses: list[tuple[float, np.ndarray]],
) -> list[tuple[float, Tip, np.ndarray]]:
    """Those for which the arm gets to each tilt and point of `poses`, with their cost and the angles at the first."""
    shoulder, found = limb.chain.frames(base, start)[limb.trunk.sum() + 1, :3, 3], []
    for tip in options:
        wrists = [tip.at(tilt, point) @ grasp.wrist for tilt, point in poses]
        if (transform_points(wrists[-1], grasp.hand.hollow) - wrists[-1][:3, 3]) @ (poses[-1][1] - shoulder) < -0.03:
            continue  # the hand would point back at the shoulder
        solved: list[np.ndarray] = []
        for wrist in wrists:
            angles, reached, _ = limb.reach(base, wrist, solved[-1] if solved else start)
            if not reached:
                break
            solved.append(angles)
        else:
            found.append((tip.cost + float(np.mean([limb.effort(angles) for angles in solved])), tip, solved[0]))
    return sorted(found, key=lambda entry: entry[0])
