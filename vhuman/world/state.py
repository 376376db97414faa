"""The world as a value, which planners read and derive others from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from .bodies import Body
from .body_index import BodyState
from .objects import Thing
from .supports import FLOOR, Surroundings
from .swept_volume import SweptVolume
from .world import World


@dataclass(frozen=True, eq=False)
class WorldState(Surroundings):
    """It gives out things and bodies that never change, and has no way to change the scene.

    So that it costs nothing to make, it reads from `source` only what it is asked for: a thing once, and a body
    whenever it is asked. A `detached` one has read everything.
    """

    source: World | None
    moving: frozenset[Thing] = frozenset()  # those that fall or roll
    things: Mapping[Thing, Thing] = field(default_factory=dict)  # those that are not to be read from the source
    bodies: Mapping[Body, BodyState] = field(default_factory=dict)
    _read: dict[Thing, Thing] = field(default_factory=dict)

    @staticmethod
    def of(world: World) -> WorldState:
        return WorldState(world, frozenset(world.moving))

    def detached(self) -> WorldState:
        """For a planner on another thread, while the scene goes on."""
        if self.source is None:
            return self
        things = {thing: self[thing] for thing in (*self.source.things.values(), FLOOR)}
        return WorldState(None, self.moving, things, {body: self.body(body) for body in self.source.bodies.captures})

    def with_things(self, transforms: Mapping[Thing, np.ndarray]) -> WorldState:
        """The world in which those things are there."""
        return replace(self, things={**self.things, **{t: self[t].at(at) for t, at in transforms.items()}})

    def after(self, volume: SweptVolume) -> WorldState:
        """The world in which a movement has ended."""
        bodies = {b: replace(self.body(b), frames=own[-1], forecast=None) for b, own in volume.frames.items()}
        there = self.with_things({thing: own[-1] for thing, own in volume.transforms.items()})
        return replace(there, bodies={**self.bodies, **bodies})

    def __getitem__(self, thing: Thing) -> Thing:
        """The thing as it is in this world."""
        if (found := self.things.get(thing) or self._read.get(thing)) is None:
            found = self._read[thing] = thing.live.state
        return found

    def body(self, body: Body) -> BodyState:
        """One that has left the scene stays where it was."""
        if body in self.bodies:
            return self.bodies[body]
        capture = self.source.bodies.captures.get(body) if self.source else None
        return BodyState(body, body.frames.copy(), [], None) if capture is None else capture()

    def is_moving(self, thing: Thing) -> bool:
        return thing in self.moving

    def near(self, points: np.ndarray, reach: float, but: Thing | None = None) -> list[Thing]:
        read = self.source.index.near(points, reach) if self.source else ()
        found = [self[thing] for thing in read if thing not in self.things]
        if self.things:
            low, high = points.min(0) - reach, points.max(0) + reach
            found += [t for t in self.things.values() if (t.box()[0] <= high).all() and (t.box()[1] >= low).all()]
        return found if but is None else [thing for thing in found if thing != but]

    def bodies_near(self, points: np.ndarray, reach: float) -> list[Body]:
        """At least those that are near the box around the points, or may come there."""
        return list(dict.fromkeys([*(self.source.bodies.near(points, reach) if self.source else ()), *self.bodies]))
