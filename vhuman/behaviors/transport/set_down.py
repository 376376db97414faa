"""What the behaviors that set a held thing down share: its support, and the goal that it rests there."""

from __future__ import annotations

import numpy as np

from ...actor.events import Failure
from ...actor.placement_goal import Placement
from ...world.objects import Thing
from .carry import Carry


class SetDown(Carry):
    _placement: Placement | None = None
    _seen = np.inf  # when it last saw that the support is there

    def set_down(self, end: np.ndarray, vessel: Thing | None = None) -> None:
        """Note what the thing is on its way to."""
        thing = self._thing
        self._support = vessel or self.world.support_of(thing, end)
        self._placement, self._rest = Placement(thing, self._support, vessel is not None), end
        self._seen = self.actor.stage.time

    def update(self, dt: float) -> bool:
        if self.actor.stage.changes.latest >= self._seen and self._is_unsupported(self._rest):
            raise Failure(f"{self._support.name} is no longer where {self._thing.name} was to go")
        return super().update(dt)

    def shortfall(self) -> str | None:
        if self._is_unsupported(self._thing.transform):
            return f"{self._thing.name} does not rest on {self._support.name}"
        self.arm.placement = self._placement
        return super().shortfall()

    def _is_unsupported(self, transform: np.ndarray) -> bool:
        self._seen = self.actor.stage.time + 1e-9
        if self._placement is None or self._placement.is_inside:
            return False
        return not self.world.supported(self._thing, transform, firmly=False)
