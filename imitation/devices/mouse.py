"""Hands for a user with no hardware. The window turns the mouse and the keys into calls of these methods."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.geometry.transforms import X, Y, Z, rigid, rotation
from vhuman.grasping.database import GraspDatabase

from .device import Device, Sample
from .landmarks import model_hand

_CLOSING = 0.4  # seconds from open to closed
_HALF_LIFE = 0.04  # seconds; a wheel moves in jumps


@dataclass
class _Puppet:
    goal: np.ndarray  # of the hand's hollow
    position: np.ndarray
    angles: np.ndarray = field(default_factory=lambda: np.zeros(3))  # heading, pitch and roll, from a handshake
    grasp: int = 0
    closing: bool = False
    closure: float = 0.0


class MouseHands(Device):
    def __init__(self) -> None:
        self.grasps = GraspDatabase().of("schlesinger")
        self.side = "r"  # the hand that is being driven
        self._puppets = {side: _Puppet(np.zeros(3), np.zeros(3)) for side in SIDES}
        self._time: float | None = None
        self.rest_at(1.0)

    @property
    def driven(self) -> _Puppet:
        return self._puppets[self.side]

    def rest_at(self, height: float) -> None:
        for side, puppet in self._puppets.items():
            puppet.goal = puppet.position = np.array([0.25 if side == "l" else -0.25, height, 0.25])

    def move(self, shift: np.ndarray) -> None:
        self.driven.goal = np.clip(self.driven.goal + shift, (-10, 0, -10), 10)

    def turn(self, angles: np.ndarray) -> None:
        self.driven.angles = self.driven.angles + angles

    def wrist(self, side: str) -> np.ndarray:
        hand, puppet = model_hand(side), self._puppets[side]
        heading, pitch, roll = rotation(puppet.angles[:, None] * [Y, X, Z])
        turn = heading @ pitch @ roll @ np.column_stack([Z, Y, X if side == "r" else -X]) @ hand.directions
        return rigid(turn, puppet.position - turn @ hand.hollow)

    def read(self, now: float) -> list[Sample]:
        dt, self._time = now - (now if self._time is None else self._time), now
        samples = []
        for side, puppet in self._puppets.items():
            puppet.position = puppet.goal + (puppet.position - puppet.goal) * 0.5 ** (dt / _HALF_LIFE)
            puppet.closure = min(max(puppet.closure + (dt if puppet.closing else -dt) / _CLOSING, 0.0), 1.0)
            grasp = self.grasps[puppet.grasp]
            samples.append(
                Sample(now, side, grasp.start + puppet.closure * (grasp.end - grasp.start), self.wrist(side))
            )
        return samples
