"""Belts and turntables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..geometry.transforms import Y, moved, rigid, rotation
from .objects import Thing

if TYPE_CHECKING:
    from .world import World


def drive(bearer: Thing, seconds: float) -> np.ndarray:
    """What a belt or a turntable does in that time to a thing on it, in the world."""
    turn, pivot = rotation(bearer.spin * seconds * Y), moved(bearer.transform, bearer.shape.bounds.mean(0))
    return rigid(turn, pivot - turn @ pivot + seconds * bearer.transform[:3, :3] @ bearer.belt)


def take_along(world: World, bearer: Thing, shift: np.ndarray, dt: float) -> None:
    """Move a bearer's load. What comes off the end falls; what runs into something, the monitor puts back."""
    load, before = world.load_of(bearer), dict[Thing, np.ndarray]()
    for thing in load:
        before[thing] = thing.centre
        world.move(thing, shift @ thing.transform)
    for thing in load:
        if world.under(thing.centre, but=thing) not in (bearer, *load) and not world.supported(thing):
            world.let_go(thing, ((thing.centre - before[thing]) / dt).tolist())


def foreseen(world: World, seconds: float) -> dict[Thing, np.ndarray]:
    """Where the things on belts and turntables will be, if nothing stops them."""
    return {
        thing: drive(bearer, seconds) @ thing.transform for bearer in world.drives for thing in world.load_of(bearer)
    }
