"""The goal of setting a thing down, which is checked after the hand has let go."""

from __future__ import annotations

from dataclasses import dataclass

from ..world.objects import Thing
from ..world.supports import FLOOR
from ..world.vessels import contains
from ..world.world import World


@dataclass(frozen=True, eq=False)
class Placement:
    """Where a thing has been set down, or is about to fall to."""

    thing: Thing
    support: Thing
    is_inside: bool

    def shortfall(self, world: World) -> str | None:
        """Once it has been let go of, and has had time to come to rest."""
        thing, support = self.thing, self.support
        if support is not FLOOR and world.things.get(support.name) is not support:
            return f"{support.name} is gone"
        if world.is_moving(thing):
            return f"{thing.name} does not come to rest on {support.name}"
        if self.is_inside:
            return None if contains(support, thing) else f"{thing.name} did not land in {support.name}"
        return None if world.is_over(thing, support) else f"{thing.name} did not stay on {support.name}"
