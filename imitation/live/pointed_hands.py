"""Hands that a page drives with a mouse or a finger. They move at the stage's rate, however slow the page is."""

from __future__ import annotations

import numpy as np

from vhuman.geometry.transforms import inverse, transform_points
from vhuman.support.errors import InputError, unknown
from vhuman.viewing.web.messages import Message, flag, numbers, text

from ..devices.device import Sample
from ..devices.mouse import MouseHands
from ..devices.xr import SIDE_NAMES

_FASTEST = 1.5  # metres a second; a pointer can jump, and a hand cannot


class PointedHands:
    def __init__(self, stance: np.ndarray) -> None:
        self._hands, self._from_world = MouseHands(), inverse(stance)
        self._goals: dict[str, np.ndarray] = {}  # of those that have been driven
        self._time = 0.0

    @property
    def grasps(self) -> list[str]:
        return [grasp.category for grasp in self._hands.grasps]

    def drive(self, message: Message) -> None:
        hand, grasp = text(message, "hand", "right"), text(message, "grasp", self.grasps[0])
        for kind, name, known in (("hand", hand, list(SIDE_NAMES)), ("grasp", grasp, self.grasps)):
            if name not in known:
                raise InputError(unknown(kind, name, known), message["type"])
        goal = np.clip(transform_points(self._from_world, numbers(message, "position", 3)), -10, 10)
        angles = np.radians(numbers(message, "angles", 3)) if "angles" in message else np.zeros(3)
        self._hands.side, is_closing = SIDE_NAMES[hand], flag(message, "closed", False)
        driven = self._hands.driven
        if self._hands.side not in self._goals:
            driven.goal = driven.position = goal
        self._goals[self._hands.side] = goal
        driven.angles, driven.grasp, driven.closing = angles, self.grasps.index(grasp), is_closing

    def samples(self, dt: float) -> list[Sample]:
        self._time += dt
        for side, goal in self._goals.items():
            self._hands.side = side
            way = goal - self._hands.driven.goal
            self._hands.move(way * min(_FASTEST * dt / max(float(np.linalg.norm(way)), 1e-9), 1))
        return [sample for sample in self._hands.read(self._time) if sample.part in self._goals]
