"""Belts and turntables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..geometry.solids import distances, pack
from ..geometry.transforms import Y, moved, rigid, rotation
from .objects import Thing

if TYPE_CHECKING:
    from .world import World

_BUMP = 0.001  # metres


def drive(bearer: Thing, seconds: float) -> np.ndarray:
    """What a belt or a turntable does in that time to a thing on it, in the world."""
    turn, pivot = rotation(bearer.spin * seconds * Y), moved(bearer.transform, bearer.shape.bounds.mean(0))
    return rigid(turn, pivot - turn @ pivot + seconds * bearer.transform[:3, :3] @ bearer.belt)


def load_of(world: World, bearer: Thing) -> list[Thing]:
    """The loose things that stand on it, and those that stand on them."""
    found = [bearer]
    for thing in found:
        found += [r for r in world.riders(thing) if r not in found and r.holder is None and not world.is_moving(r)]
    return found[1:]


def take_along(world: World, bearer: Thing, shift: np.ndarray, dt: float) -> None:
    """Move a bearer's load. What would run into something stays behind, and what comes off the end falls."""
    load, went = load_of(world, bearer), list[Thing]()
    for thing in load:
        end, before = shift @ thing.transform, thing.centre
        others = world.near(thing.box(), 0.01, thing)
        solids = pack(
            [
                (t.shape, t.transform)
                for t in others
                if t is not bearer and t.box()[1, 1] > thing.box()[0, 1] + 0.003 and t not in went
            ]
        )
        gaps = [
            distances(solids, moved(at, thing.shape.outline[::4])).min(initial=1.0) for at in (thing.transform, end)
        ]
        if gaps[1] < min(_BUMP, gaps[0] - 0.2 * np.linalg.norm(moved(shift, before) - before)):
            continue
        thing.transform = end
        went.append(thing)
        if world.under(thing.centre, but=thing) not in (bearer, *load) and not world.supported(thing):
            world.let_go(thing, ((thing.centre - before) / dt).tolist())


def foreseen(world: World, seconds: float) -> dict[Thing, np.ndarray]:
    """Where the things on belts and turntables will be, if nothing stops them."""
    return {
        thing: drive(bearer, seconds) @ thing.transform for bearer in world.drives for thing in load_of(world, bearer)
    }
