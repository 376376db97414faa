"""All the actors of a scene: who is near, and moving those who are awake together. A sleeper costs nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Generic, Protocol, TypeVar

import numpy as np

from ..animation.arbiter import ArbiterBatch
from ..animation.locomotion.live_footing import remember
from ..body.colliders import SKIN
from ..collision.monitor import Monitor
from ..collision.policy import Violation
from ..collision.proximity import spheres_near
from ..world.bodies import Body, locate
from ..world.body_index import BodyState
from ..world.sensor_contacts import feel
from ..world.world import World
from .arm import Owner
from .events import Collision
from .steps import NOW


class Member(Owner, Protocol):
    alarm: float

    def state(self, with_forecast: bool = False) -> BodyState: ...
    def locate(self) -> None: ...
    def follow_through(self, dt: float) -> None: ...


Actor = TypeVar("Actor", bound=Member)


class _Batch:
    """The addresses of those who are awake, for the kernels that take them all."""

    def __init__(self, actors: Sequence[Member]) -> None:
        self.arbiters, self.bodies = ArbiterBatch([actor.arbiter for actor in actors]), [own.body for own in actors]
        self.arms = [arm for actor in actors for arm in actor.arms.values()]
        self.footings = np.array([actor.footing.address for actor in actors], np.int64)
        self.sensors = [arm.sensor_arrays.address for arm in self.arms]


class Crowd(Generic[Actor]):
    def __init__(self, world: World) -> None:
        self.actors: dict[Body, Actor] = {}
        self._world, self._grid, self._monitor = world, world.bodies.grid, Monitor(world)
        self._awake: set[Actor] = set()
        self._in_order: list[Actor] | None = []
        self._batched: tuple[list[Actor], _Batch] | None = None

    @property
    def awake(self) -> list[Actor]:
        """In the order in which they came. The list is replaced, never changed."""
        if self._in_order is None:
            bodies = self._grid.in_order([self._grid.slots[actor.body] for actor in self._awake])
            self._in_order = [self.actors[body] for body in bodies]
        return self._in_order

    @property
    def _batch(self) -> _Batch:
        if self._batched is None or self._batched[0] is not self.awake:
            self._batched = self.awake, _Batch(self.awake)
        return self._batched[1]

    def add(self, actor: Actor) -> None:
        self._world.bodies.add(actor.body, partial(actor.state, with_forecast=True))
        self.actors[actor.body] = actor
        for _ in range(2):  # the second time, so that it has not moved since the one before
            actor.locate()

    def remove(self, actor: Actor) -> None:
        self.let_sleep(actor)
        self._world.bodies.remove(actor.body)
        del self.actors[actor.body]

    def near(self, points: np.ndarray, reach: float, but: Actor | None = None) -> list[Actor]:
        """Those who may be within `reach` of the box around the points."""
        return [actor for body in self._grid.near(points, reach) if (actor := self.actors[body]) is not but]

    def wake(self, actor: Actor) -> None:
        if actor not in self._awake and actor.body in self.actors:
            self._awake.add(actor)
            self._in_order = None

    def let_sleep(self, actor: Actor) -> None:
        self._awake.discard(actor)
        self._in_order = self._batched = None

    def move(self, dt: float) -> None:
        """Resolve the poses, and bring along what the hands hold."""
        if actors := self.awake:
            remember((batch := self._batch).footings)
            batch.arbiters.step(dt)
            locate(batch.bodies, self._grid.address)
            for actor in actors:
                if actor.alarm == NOW or actor.body.held:
                    actor.follow_through(dt)

    def violations(self) -> list[Violation]:
        """Those of this tick. Whoever a thing has come near wakes for that."""
        for slot in self._world.index.stirred(self._grid.address):
            if (body := self._grid.members[slot]) is not None and self.actors[body] not in self._awake:
                self.wake(self.actors[body])
        if not (self._awake or self._world.moved):
            return []
        return self._monitor.violations(self._batch.bodies, self._world.moved)

    def skin_in(self, box: np.ndarray) -> np.ndarray:
        """The spheres of anybody's collider that reach into a box, as rows of centre and radius."""
        found = (spheres_near(body.collider, body.frames, len(SKIN), *box) for body in self._grid.near(box, 0))
        return np.vstack([np.empty((0, 4)), *found])

    def sense(self) -> list[Collision]:
        """The sensors that have begun to touch something."""
        if not self._awake:
            return []
        batch = self._batch
        return [collision for k in feel(self._world.index, batch.sensors) for collision in batch.arms[k].sense()]
