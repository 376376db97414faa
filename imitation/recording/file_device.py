"""A file of moving hands, played as if it were a device."""

from __future__ import annotations

from collections import deque

from vhuman.geometry.transforms import inverse

from ..devices.device import Device, Sample
from .demonstration import Demonstration, Moment

_LONGEST_HOLD = 0.5  # seconds for which one moment stands in for the time until the next


class FileDevice(Device):
    def __init__(self, shown: Demonstration) -> None:
        deque(shown, maxlen=0)  # a fault in the file is found before anything is written
        self.setting, self._moments = shown.setting, iter(shown)
        self._current: Moment | None = None
        self.upcoming = next(self._moments, None)

    def read(self, now: float) -> list[Sample]:
        while self.upcoming is not None and self.upcoming.time <= now:
            self._current, self.upcoming = self.upcoming, next(self._moments, None)
        if self._current is None or now - self._current.time > _LONGEST_HOLD:
            return []
        to_stance = inverse(self.setting.stance)
        return [
            Sample(
                now,
                side,
                hand.posture if hand.measured is None else hand.measured,
                None if hand.wrist is None else to_stance @ hand.wrist,
            )
            for side, hand in self._current.hands.items()
        ]
