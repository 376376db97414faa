"""The world's things as solids that kernels can query, packed once and kept in place."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vhuman.geometry.solids import Solids, distances, pack
from vhuman.world.objects import Thing
from vhuman.world.supports import FLOOR
from vhuman.world.world import World, solids_of


class Surroundings:
    def __init__(self, world: World) -> None:
        self._things = [*world.things.values(), FLOOR]
        self._rows = {thing: row for row, thing in enumerate(self._things)}
        self._solids = solids_of(self._things)
        self._packed_at = {thing: thing.transform for thing in self._things if not thing.fixed or thing.link}

    def near(self, point: np.ndarray, reach: float) -> list[Thing]:
        self._follow()
        return [self._things[k] for k in np.flatnonzero(distances(self._solids, point[None].copy())[0] < reach)]

    def solids(self, things: Sequence[Thing]) -> Solids:
        self._follow()
        return Solids(self._solids.table.take([self._rows[thing] for thing in things], 0), self._solids.values)

    def _follow(self) -> None:
        for thing, transform in self._packed_at.items():
            if thing.transform is not transform:
                self._packed_at[thing] = thing.transform
                self._solids.table[self._rows[thing], :12] = pack([(thing.shape, thing.transform)]).table[0, :12]
