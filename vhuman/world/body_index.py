"""The bodies of a scene: which are near a place, and how each is at present."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..geometry.grid import Grid, box_around, file_box
from .bodies import Body
from .objects import Thing
from .swept_volume import SweptVolume

LEANING = 0.8  # metres by which somebody who stands may come nearer

Forecast = Callable[[np.ndarray], SweptVolume]  # where a body and its load will be after those seconds


@dataclass(eq=False)
class BodyState:
    """A body at one moment. It is never changed."""

    body: Body
    frames: np.ndarray  # (J, 4, 4) of its joints, in the world
    load: list[Thing]  # what it holds, and what rides on that
    forecast: Forecast | None  # None if it is not known to move

    def volume(self, with_load: bool = True) -> SweptVolume:
        return SweptVolume.still({self.body: self.frames}, {thing: thing.transform for thing in self.load if with_load})


class BodyIndex:
    def __init__(self) -> None:
        self.grid = Grid[Body]()
        self.addresses = np.zeros(0, np.int64)  # of the bodies, by their slots
        self.captures: dict[Body, Callable[[], BodyState]] = {}
        self._walks = Grid[Body]()  # by the boxes around their paths

    def add(self, body: Body, capture: Callable[[], BodyState]) -> None:
        if (slot := self.grid.add(body)) >= len(self.addresses):
            self.addresses = np.resize(self.addresses, self.grid.capacity)
        self.addresses[slot], self.captures[body] = body.address, capture
        body.file_under(slot)

    def remove(self, body: Body) -> None:
        body.file_under(-1)
        self.grid.remove(body)
        self.set_path(body, None)
        del self.captures[body]

    def set_path(self, body: Body, path: np.ndarray | None) -> None:
        """`path` has points along the walk that a body sets off on."""
        if body in self._walks.slots:
            self._walks.remove(body)
        if path is not None:
            slot, (low, high) = self._walks.add(body), box_around(np.array(path, order="C"), 2 * LEANING)
            file_box(self._walks.address, slot, low, high)

    def near(self, points: np.ndarray, reach: float) -> list[Body]:
        """Those that are near the box around the points, or may come there."""
        return list(dict.fromkeys([*self.grid.near(points, reach + LEANING), *self._walks.near(points, reach)]))
