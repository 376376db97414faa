"""Where to stand, and how low, to get a hand to a point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..geometry.solids import distances
from ..geometry.transforms import inverse, moved, rigid
from ..grasping.choices import Reacher, natural_reach
from ..grasping.clasping import Girth
from ..motor.footing import place_of, spots_at
from ..motor.footsteps import offset
from ..world.objects import Thing
from ..world.world import solids_of
from .actor import Actor
from .arm import Arm
from .crowding import outline
from .navigation import Navigator
from .retreating import carrying_pose

# In hip heights: how far the hips sink, and how far the point is ahead and to the hand's side.
_CROUCHES = (0.0, 0.14, 0.28, 0.4, 0.48, 0.54)
_AHEAD, _ASIDE = (0.36, 0.46, 0.57, 0.7, 0.85), (0.16, 0.32)
_AHEAD_OF_BOTH, _ASKEW = (0.36, 0.43, 0.5, 0.58, 0.66, 0.76), 60.0
_HEADINGS = np.radians(np.arange(0, 360, 15))
_HIPS_BACK = 0.08  # for each metre of crouch
# Costs, in units of a limb's effort: for a crouch of a hip height, a metre of walking, and a blocked line of sight.
_CROUCHING, _WALKING, _UNSIGHTED, _OTHER_HAND = 45.0, 3.0, 25.0, 2.0
EASY = 45.0  # the effort up to which a body stays where it is
_ROOM = 0.012  # metres that the body keeps from things
_PAST = 0.03  # the hand must get this much farther than the point, to have a choice of grasps


@dataclass(frozen=True, eq=False)
class Station:
    place: np.ndarray
    sink: np.ndarray
    arm: Arm
    cost: float
    ahead: float = 0.0  # how far the point is


def strain(arm: Arm, point: np.ndarray) -> tuple[float, np.ndarray]:
    """The effort of reaching a point as the body stands, and the angles. Infinite if the hand does not get there."""
    shoulder = arm.actor.frames[arm.actor.skeleton.index[f"{arm.side}_shoulder"], :3, 3]
    aim = point + _PAST * (point - shoulder) / (np.linalg.norm(point - shoulder) + 1e-9)
    reacher = Reacher(arm.hand, arm.limb, arm.base, arm.coming_angles)
    angles = natural_reach(reacher, aim)
    short = np.linalg.norm(moved(arm.limb.chain.tip(reacher.base, angles), arm.hand.hollow) - aim)
    return arm.limb.effort(angles) if short < 0.005 else np.inf, angles


def stations(arms: list[Arm], point: np.ndarray, target: Thing | None, walk: bool = True) -> Iterator[Station]:
    """The best first, each unlike those before it. There is a way to every one. `arms` are in the order preferred."""
    actor, size = arms[0].actor, arms[0].actor.footing.hip_height
    here, pose, found = place_of(actor.spot), carrying_pose(actor), list[Station]()
    with actor.imagining(actor.spot, np.zeros(3), pose):
        navigator = Navigator(actor, point[::2])
    height, seen = point[1] - navigator.floor, moved(inverse(actor.spot), point)
    crouches = [c for c in _CROUCHES if 0.45 - 0.95 * c > height / size - 0.45 or not c]
    others = solids_of([thing for thing in navigator.things if thing is not target])
    origin = rigid(position=(0, actor.spot[1, 3], 0))
    for (rank, arm), crouch in product(enumerate(arms), crouches):
        sink, out = -crouch * size * np.array([0, 1, _HIPS_BACK]), 1 if arm.side == "l" else -1
        offsets = [(out * x * size, z * size) for x, z in product(_ASIDE, _AHEAD)] * walk
        if load := arm.grip.thing if arm.grip and arm.bears else arm.astride:  # straight ahead, and past the knees
            least = (0.14 + 0.55 * crouch) * size + Girth(load).narrowest / 2
            offsets = [(0.0, z * size) for z in _AHEAD_OF_BOTH if z * size > least] * walk
        with actor.imagining(origin, np.zeros(3), actor.anatomy.rest):
            hanging = outline(
                actor, inverse(origin), arm if arm.bears else None
            )  # there must be room to let the arms down afterwards
        for k, (x, z) in enumerate([(seen[0], seen[2]), *offsets]):
            if z < 0 or not (body := _posed(actor, arm, pose, sink, np.array([x, navigator.floor + height, z]))):
                continue
            effort, spheres, shoulder = body
            spheres = np.vstack([spheres, hanging]) if k else spheres
            places = (
                here[None] if k == 0 else np.array([offset(np.r_[point[::2], h], -np.r_[x, z, 0]) for h in _HEADINGS])
            )
            room = np.minimum(navigator.room(places, spheres)[0], navigator.room(places)[0] + (k == 0))
            sight = np.linspace(moved(spots_at(places, navigator.floor), shoulder), point, 10)[:-1].reshape(-1, 3)
            hidden = distances(others, sight).min(1, initial=1.0).reshape(-1, len(places)).min(0) < 0.01
            costs = effort + _CROUCHING * crouch + _OTHER_HAND * rank + _UNSIGHTED * hidden
            costs = (
                costs + 4 * np.clip(1 - room / 0.08, 0, 1) + (_WALKING * (2 + navigator.lengths(places)) if k else 0)
            )
            if load:
                costs = costs + _askew(arm, places[:, 2], x / size)
            fits = (room > _ROOM) & np.isfinite(costs)
            found += [Station(place, sink, arm, cost, z) for place, cost in zip(places[fits], costs[fits], strict=True)]

    offered: list[Station] = []
    for station in sorted(found, key=lambda station: station.cost)[: 600 if arms[0].bears or arms[0].astride else 150]:
        if not any(_alike(station, other, size) for other in offered):
            offered.append(station)
            if np.array_equal(station.place, here) or navigator.way_to(station.place) is not None:
                yield station


def _askew(arm: Arm, headings: np.ndarray, aside: float) -> np.ndarray:
    """The cost, for two hands, of a point off to one side, and of a thing whose sides are not square to the body."""
    widths, slants = Girth(arm.astride).across(headings) if arm.astride else (0 * headings, 0 * headings)
    return np.asarray(_ASKEW * (abs(aside) + slants**2 + np.maximum(0, widths - 0.5)))


def _posed(
    actor: Actor, arm: Arm, pose: np.ndarray, sink: np.ndarray, point: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray] | None:
    """From the origin: the effort of a reach, the spheres of the body as it crouches and bends, and the shoulder."""
    spot = rigid(position=(0, actor.spot[1, 3], 0))
    with actor.imagining(spot, sink, pose):
        effort, angles = strain(arm, point)
        if not np.isfinite(effort):
            return None
        upright, bent = outline(actor, inverse(spot)), pose.copy()
        arm.limb.chain.write(bent, angles)
    with actor.imagining(spot, sink, bent):
        shoulder = actor.frames[actor.skeleton.index[f"{arm.side}_shoulder"], :3, 3] - spot[:3, 3]
        return effort, np.vstack([upright, outline(actor, inverse(spot), but=arm)]), shoulder


def _alike(a: Station, b: Station, size: float) -> bool:
    turn = np.abs((a.place[2] - b.place[2] + np.pi) % (2 * np.pi) - np.pi)
    if a.arm.bears or a.arm.astride:  # two arms have less choice of distance and depth than of heading
        return bool(np.array_equal(a.sink, b.sink) and a.ahead == b.ahead and turn < 2.0)
    near = np.linalg.norm(a.place[:2] - b.place[:2]) < 0.15 * size and abs(a.sink[1] - b.sink[1]) < 0.13 * size
    return bool(near and turn < 0.5 and a.arm is b.arm)
