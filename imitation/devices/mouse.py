"""Hands for a user with no hardware. The window turns the mouse and the keys into calls of these methods."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.geometry.transforms import X, Y, Z, rigid, rotation
from vhuman.grasping.database import GraspDatabase

from .device import Device, Sample
from .landmarks import model_hand

_TURNS = {"A": (1, 0, 0), "D": (-1, 0, 0), "W": (0, 1, 0), "S": (0, -1, 0), "Z": (0, 0, -1), "X": (0, 0, 1)}
_TURNING = 1.5  # radians a second
_CLOSING = 0.4  # seconds from open to closed
_HALF_LIFE = 0.04  # seconds; a wheel moves in jumps


@dataclass
class _MouseHand:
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
        self._hands = {side: _MouseHand(np.zeros(3), np.zeros(3)) for side in SIDES}
        self._time: float | None = None
        self.rest_at(1.0)

    @property
    def driven(self) -> _MouseHand:
        return self._hands[self.side]

    def rest_at(self, height: float) -> None:
        for side, mouse_hand in self._hands.items():
            mouse_hand.goal = mouse_hand.position = np.array([0.25 if side == "l" else -0.25, height, 0.25])

    def move(self, shift: np.ndarray) -> None:
        self.driven.goal = np.clip(self.driven.goal + shift, (-10, 0, -10), 10)

    def turn(self, angles: np.ndarray) -> None:
        self.driven.angles = self.driven.angles + angles

    def press(self, key: str, dt: float) -> None:
        """A key has been down for `dt` seconds more, or with 0 has just gone down."""
        self.turn(np.multiply(_TURNS.get(key, (0, 0, 0)), _TURNING * dt))
        if key == "SPACE" and not dt:
            self.driven.closing = not self.driven.closing
        elif key.isdigit() and 1 <= int(key) <= len(self.grasps):
            self.driven.grasp = int(key) - 1

    def wrist(self, side: str) -> np.ndarray:
        hand, mouse_hand = model_hand(side), self._hands[side]
        heading, pitch, roll = rotation(mouse_hand.angles[:, None] * [Y, X, Z])
        turn = heading @ pitch @ roll @ np.column_stack([Z, Y, X if side == "r" else -X]) @ hand.directions
        return rigid(turn, mouse_hand.position - turn @ hand.hollow)

    def read(self, now: float) -> list[Sample]:
        dt, self._time = now - (now if self._time is None else self._time), now
        samples = []
        for side, mouse_hand in self._hands.items():
            mouse_hand.position = mouse_hand.goal + (mouse_hand.position - mouse_hand.goal) * 0.5 ** (dt / _HALF_LIFE)
            mouse_hand.closure = min(max(mouse_hand.closure + (dt if mouse_hand.closing else -dt) / _CLOSING, 0.0), 1.0)
            grasp = self.grasps[mouse_hand.grasp]
            samples.append(
                Sample(now, side, grasp.start + mouse_hand.closure * (grasp.end - grasp.start), self.wrist(side))
            )
        return samples
