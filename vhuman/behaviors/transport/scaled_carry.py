"""Carrying a thing higher or farther than a plan would, by a factor such as two mimed gestures give."""

from __future__ import annotations

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Grip
from ...animation.route import Route
from ...geometry.transforms import Y, across, moved, unit
from ...motion.motion_request import MotionRequest
from ...support.xml import Value
from ..parameters import ARCS, Parameter
from .carry import Carry

FACTORS = (0.1, 10.0)


def factor(value: Value, actor: Actor) -> float:
    if not FACTORS[0] <= value.number() <= FACTORS[1]:
        raise value.error(f"must be from {FACTORS[0]:g} to {FACTORS[1]:g}, but is {value.text}.")
    return value.number()


class ScaledCarry(Carry):
    height_factor = Parameter(factor, "Times the height by which its path would arch, as far as there is room.")
    length_factor = Parameter(factor, "Times the way over the floor from where it is, from 0.1 to 10.")

    _is_stretched = False
    _arches: tuple[float, float] | None = None  # metres: as it would have been, and as planned

    def middle(self) -> np.ndarray:
        thing = self.held().thing
        return moved(thing.transform, thing.shape.bounds.mean(0))

    def length_pending(self) -> bool:
        return not self._is_stretched and bool(self.length_factor or self.actor.style.carries.length)

    def stretched(self, goal: np.ndarray) -> np.ndarray:
        scaling, way = self.actor.style.carries, (goal - self.middle()) * (1 - Y)
        self._is_stretched, times, length = True, self.length_factor or scaling.length or 1.0, np.linalg.norm(way)
        scaling.outcomes.append(
            f"the carry of {self._thing.name} goes {times * length:.2f} m, in place of {length:.2f} m"
        )
        return np.asarray(goal + (times - 1) * way)

    def carry(self, there: str, arrive: np.ndarray | None = None, afoot: bool = False) -> np.ndarray | None:
        if (end := super().carry(there, arrive, afoot)) is not None and self._arches is not None:
            old, new = self._arches
            outcome = f"the carry of {self._thing.name} arches by {new:.2f} m, in place of {old:.2f} m"
            self.actor.style.carries.outcomes.append(outcome)
        return end

    def _plan(self, grip: Grip, there: str, arrive: np.ndarray | None) -> tuple[MotionRequest, Route, np.ndarray]:
        """A route only comes near the arc that it is asked for, so the asking is corrected by the outcome."""
        plans = [super()._plan(grip, there, arrive)]
        if times := self.height_factor or self.actor.style.carries.height:
            (old, length), own = _arch(plans[0][1]), self.arc
            asked = wanted = times * old
            try:
                for _ in range(3):
                    self.arguments["arc"] = float(np.clip(asked / max(length, 1e-6), *ARCS))
                    plans.append(super()._plan(grip, there, arrive))
                    asked += wanted - _arch(plans[-1][1])[0]
            finally:
                self.arguments["arc"] = own
            plans.sort(key=lambda plan: abs(_arch(plan[1])[0] - wanted))
            self._arches = old, _arch(plans[0][1])[0]
        return plans[0]


def _arch(route: Route) -> tuple[float, float]:
    """How far the wrist goes above the straight line between its ends, and that line's length."""
    path = np.array([route.chain.tip(route.base, angles)[:3, 3] for angles in route.at(np.linspace(0, 1, 41))])
    chord = path[-1] - path[0]
    return float(((path - path[0]) @ across(Y, unit(chord))).max()), float(np.linalg.norm(chord))
