"""Two live hands that carry a thing between their palms, where neither could by itself."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from vhuman.geometry.transforms import across, inverse, rigid, transform_points, unit
from vhuman.world.objects import Thing
from vhuman.world.world import World

from .demonstration import HandState
from .depenetration import slide
from .live_hand import LiveHand
from .surroundings import Surroundings

_DWELL, _UNSEEN = 0.12, 2.0  # seconds for which the hands must have been on it, and for which one may be out of sight
_OPPOSED = -0.5  # the cosine between the palms, and between the hands as seen from the thing
_STEADY, _PARTED = 0.03, 0.025  # metres that the hands may move meanwhile, and by which they part to let go


class Clasp:
    def __init__(self, hands: Mapping[str, LiveHand], world: World, surroundings: Surroundings) -> None:
        self.thing: Thing | None = None
        self._hands, self._world, self._around = hands, world, surroundings
        self._between: tuple[Thing, float, np.ndarray] | None = None  # since when, and the hands' middle then
        self._grip, self._shift, self._width, self._seen = np.eye(4), np.zeros(3), 0.0, 0.0

    def carry(self, time: float, user: Mapping[str, HandState]) -> None:
        if (thing := self.thing) is None:
            return
        frame, width = self._frame(user)
        if width > self._width + _PARTED or (frame is None and time > self._seen + _UNSEEN):
            self._world.let_go(thing, (0, 0, 0))
            self.thing = None
        elif frame is not None:
            placed, self._seen = frame @ self._grip, time
            near = self._around.near(transform_points(placed, thing.shape.centre), thing.shape.radius + 0.03)
            firm = self._around.solids([other for other in near if other.fixed])
            self._shift = slide(firm, transform_points(placed, thing.shape.outline), self._shift)
            thing.transform = rigid(None, self._shift) @ placed

    def watch(self, time: float, shown: Mapping[str, HandState]) -> None:
        frame, width = self._frame(shown)
        if self.thing is not None or frame is None or (thing := self._pressed(shown)) is None:
            self._between = None
        elif not self._between or np.linalg.norm(frame[:3, 3] - self._between[2]) > _STEADY:
            self._between = thing, time, frame[:3, 3]
        elif time - self._between[1] >= _DWELL:
            self._world.settle(thing)
            self._world.disturb(thing)
            self.thing, thing.holder, self._seen = thing, self, time
            self._grip, self._shift, self._width = inverse(frame) @ thing.transform, np.zeros(3), width

    def _pressed(self, shown: Mapping[str, HandState]) -> Thing | None:
        left, right = ({contact.object: contact.point for contact in shown[side].contacts} for side in "lr")
        palms = [
            wrist[:3, :3] @ self._hands[side].hand.directions[2]
            for side in "lr"
            if (wrist := shown[side].wrist) is not None
        ]
        if any(hand.held for hand in self._hands.values()) or palms[0] @ palms[1] > _OPPOSED:
            return None
        for thing in (self._world.things[name] for name in left if name in right):
            ways = unit(np.array([left[thing.name], right[thing.name]])[:, ::2] - thing.centre[::2])
            if not thing.fixed and thing.holder is None and ways[0] @ ways[1] < 0:
                return thing
        return None

    def _frame(self, hands: Mapping[str, HandState]) -> tuple[np.ndarray | None, float]:
        """Between the hollows of the hands, and how far apart those are."""
        wrists = {side: wrist for side, state in hands.items() if (wrist := state.wrist) is not None}
        if len(wrists) < 2:
            return None, 0.0
        left, right = (transform_points(wrists[side], self._hands[side].hand.hollow) for side in "lr")
        x = unit(left - right)
        z = across(np.sum([wrists[side][:3, :3] @ self._hands[side].hand.directions[0] for side in "lr"], 0), x)
        return rigid(np.column_stack([x, np.cross(z, x), z]), (left + right) / 2), float(np.linalg.norm(left - right))
