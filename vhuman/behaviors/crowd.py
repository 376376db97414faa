"""All the actors of a scene: who is near, and moving those who are awake together. A sleeper costs nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..geometry.grid import Grid
from ..motor.arbiter import step_all
from ..world.bodies import locate
from ..world.touching import feel
from ..world.world import World
from .events import Collision

if TYPE_CHECKING:
    from .actor import Actor


class Crowd:
    def __init__(self, world: World) -> None:
        self.grid: Grid[Actor] = Grid()
        self.addresses = np.zeros(0, np.int64)  # of the bodies, by their slots
        self._world = world
        self._awake: set[Actor] = set()
        self._in_order: list[Actor] | None = []

    @property
    def awake(self) -> list[Actor]:
        """In the order in which they came. The list is replaced, never changed."""
        if self._in_order is None:
            self._in_order = self.grid.in_order([self.grid.slots[actor] for actor in self._awake])
        return self._in_order

    def add(self, actor: Actor) -> None:
        if (slot := self.grid.add(actor)) >= len(self.addresses):
            self.addresses = np.resize(self.addresses, self.grid.capacity)
        self.addresses[slot] = actor.body.address
        actor.body.file_under(slot)
        actor.locate()

    def remove(self, actor: Actor) -> None:
        self.let_sleep(actor)
        actor.body.file_under(-1)
        self.grid.remove(actor)

    def near(self, points: np.ndarray, reach: float, but: Actor | None = None) -> list[Actor]:
        """Those who, above the knees, may come within `reach` of the box around the points."""
        return [actor for actor in self.grid.near(points, reach) if actor is not but]

    def wake(self, actor: Actor) -> None:
        if actor not in self._awake and actor in self.grid.slots:
            self._awake.add(actor)
            self._in_order = None

    def let_sleep(self, actor: Actor) -> None:
        self._awake.discard(actor)
        self._in_order = None

    def move(self, dt: float) -> None:
        """Resolve the poses, and bring along what the hands hold."""
        if actors := self.awake:
            step_all([actor.arbiter for actor in actors], dt)
            locate([actor.body for actor in actors], self.grid.address)
            for actor in actors:
                actor.frames = None  # first for all, since a hand may share a thing with somebody else's
            for actor in actors:
                actor.follow_through(dt)

    def sense(self) -> list[Collision]:
        """The sensors that have begun to touch something. Whoever a thing has come near wakes for that."""
        index, members = self._world.index, self.grid.members
        for slot in index.stirred(self.grid.address):
            if (actor := members[slot]) is not None and actor not in self._awake:
                self.wake(actor)
        if not (arms := [arm for actor in self.awake for arm in actor.arms.values()]):
            return []
        return [collision for k in feel(index, [arm.feelers.address for arm in arms]) for collision in arms[k].sense()]
