"""Simple solids in the place of a hand or a body, for the optimisers of grasps and routes to keep away from."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..body.hand import Hand
from ..geometry.primitives import primitive
from ..geometry.shape import Shape
from ..geometry.surface import Material
from ..geometry.transforms import Y, rigid, transform_points
from ..support.memo import weak_cache
from ..world.body_index import LEANING
from ..world.objects import Thing
from .actor_state import ActorState, ArmState

_CLOSE = 1.2  # hand lengths between two hands' hollows, within which each counts finger by finger
_FOREARM = 0.18  # its radius, in hand lengths


def hands_around(arm: ArmState) -> list[Thing]:
    """What an arm's routes go around: the hand that it meets or has just met, and its own other if that is put out."""
    if arm.actor.meeting or arm.actor.two_handed:  # two hands of its own are both about to move
        return list(arm.actor.meeting)
    found: list[Thing] = []
    actors = [arm.actor, *arm.actor.others_near(arm.wrist[None, :3, 3], 0.0)]
    for other in (other for actor in actors for other in actor.arms.values()):
        shares_with_it = other is arm.other and arm.shares and other.shares and arm.held.thing == other.held.thing
        if other is arm or not other.is_out or other.is_busy or shares_with_it:
            continue
        if _has_met(arm, other):
            found += likeness(other, other.wrist, other.joint("elbow"), 0.0)
        elif other is arm.other:
            found += _balls(other, str(other))
    return found


def bystanders(arm: ArmState, points: np.ndarray, reach: float) -> list[Thing]:
    """Those parts of others who do not walk that are within reach of the points' box."""
    if arm.actor.meeting or arm.shares:  # it is meant to meet somebody
        return []
    found, low, high = list[Thing](), points.min(0), points.max(0)

    def gap(point: np.ndarray) -> float:
        return float(np.linalg.norm(point - np.clip(point, low, high)))

    for other in arm.actor.others_near(points, reach - LEANING):
        if other.is_walking:
            continue
        for *centre, radius in _bulk_spheres(other):
            if gap(np.array(centre)) < reach + radius:
                found.append(Thing(other.name, _ball(max(round(radius, 2), 0.01)), rigid(position=centre), 0, True))
        for theirs in other.arms.values():
            if gap(theirs.hollow) < reach and not _has_met(arm, theirs):
                found += _balls(theirs, f"{theirs} of {other.name}")
    return found


def _bulk_spheres(actor: ActorState) -> np.ndarray:
    proxy_spheres = actor.anatomy.proxy_spheres
    centres = transform_points(
        actor.frames[proxy_spheres.joints],
        proxy_spheres.spheres[:, :3] - actor.skeleton.positions[proxy_spheres.joints],
    )
    return np.column_stack([centres, proxy_spheres.spheres[:, 3]])


def _has_met(arm: ArmState, other: ArmState) -> bool:
    """Are two hands on one thing, or just off it?"""
    shared = other.grasp is not None and arm.grasp is not None and other.grasp.thing == arm.grasp.thing
    return shared and bool(np.linalg.norm(other.hollow - arm.hollow) < _CLOSE * arm.hand.length)


def likeness(arm: ArmState, wrist: np.ndarray, elbow: np.ndarray, margin: float) -> list[Thing]:
    """A solid for each link of a hand, larger by the margin, and balls along the forearm."""
    frames, name = arm.hand.frames(arm.posture, wrist), f"{arm} of {arm.actor.name}"
    solids = [(shape, frames[link] @ place) for link, shape, place in _links(arm.hand, margin)]
    ball = _ball(_FOREARM * arm.hand.length)
    solids += [(ball, rigid(position=at)) for at in np.linspace(elbow, wrist[:3, 3], 6)[1:]]
    return [Thing(name, shape, transform, 0, True) for shape, transform in solids]


def _balls(arm: ArmState, name: str) -> list[Thing]:
    digits = arm.hand.frames(arm.posture, arm.wrist)[[2, 3, 5, 6, 11, 12], :3, 3]
    size, palm = arm.hand.length, transform_points(arm.wrist, 0.3 * arm.hand.length * arm.hand.directions[0])
    balls = [(at, _FOREARM * size) for at in (*np.linspace(arm.joint("elbow"), arm.wrist[:3, 3], 5)[1:], palm)]
    balls += [(at, 0.14 * size) for at in digits]
    return [Thing(name, _ball(radius), rigid(position=at), 0, True) for at, radius in balls]


@weak_cache
def _links(hand: Hand, margin: float) -> list[tuple[int, Shape, np.ndarray]]:
    """A box round the palm's spheres and a cylinder round each segment's, with their places in their links' frames."""
    found = []
    for link in np.unique(hand.sphere_links):
        own = hand.arrays.spheres[hand.sphere_links == link]
        centres, radii = own[:, :3], own[:, 3:]
        axes = np.linalg.svd(centres - centres.mean(0))[2][[1, 0, 2]] if link else hand.directions.copy()
        axes[2] = np.cross(axes[0], axes[1])
        low, high = (centres @ axes.T - radii).min(0), (centres @ axes.T + radii).max(0)
        half = (high - low) / 2 + margin
        if link:
            half[::2] = half[::2].max()
        shape = primitive("cylinder" if link else "box", half, Material())
        found.append((int(link), shape, rigid(axes.T, (low + high) / 2 @ axes)))
    return found


@lru_cache(maxsize=64)
def _ball(radius: float) -> Shape:
    return primitive("sphere", np.full(3, radius), Material())


def table_under(thing: Thing) -> Thing:
    """For a grasp with which it can be set down."""
    points = transform_points(thing.transform, thing.shape.extremes)
    low, high = points.min(0), points.max(0)
    half = (high - low) / 2 * (1 - Y) + [0.05, 0.02, 0.05]
    middle = (low + high) / 2 * (1 - Y) + (low[1] - half[1]) * Y
    return Thing(f"the bottom of {thing.name}", primitive("box", half, Material()), rigid(position=middle), 0, True)
