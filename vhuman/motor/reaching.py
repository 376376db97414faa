"""The motor program that moves a chain's tip by inverse kinematics."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..body.skeleton import SHIFT
from ..geometry.transforms import between, inverse
from .chain import Chain
from .ik import solve
from .program import TimedProgram
from .route import Route
from .timing import minimum_jerk


class InverseKinematics(TimedProgram):
    """Takes the tip along the path that it has on a route, and then keeps it there.

    The route also seeds the solver, which so only has to make up for what has changed since it was planned:
    a `target` that has moved, or hinges that are not this program's.
    """

    def __init__(self, route: Route, place: np.ndarray, priority: int, mobility: np.ndarray, duration: float) -> None:
        """`place` is where the character stands. The path goes along if that moves, unless it has met a target."""
        chain = route.chain
        rows = np.unique(chain.joints[mobility > 0])
        super().__init__(np.r_[rows, SHIFT] if chain.slides and mobility[0] else rows, priority, duration)
        self.route, self.place, self.mobility = route, place, mobility
        self.target: Callable[[float], np.ndarray] | None = None  # given dt, the frame in which the tip should end
        self.sway: Callable[[], np.ndarray] | None = None  # angles to add to the route's, as far as the tip allows
        self.heeds_from = 0.0  # the share of the time until which it keeps to the route, wherever the target is
        self.planned_place = place.copy()
        self.miss = 0.0  # metres from where the tip should be now
        self._planned_end = chain.tip(route.base, route.control[-1])
        self._departure = np.zeros(len(chain))  # from the route's angles

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        chain: Chain = self.route.chain
        planned = self.route.at(self.progress)
        wanted = chain.tip(self.route.base, planned)
        if self.target is not None:
            # The target's move is taken up early, so that the last stretch is as planned, seen from the target.
            share = minimum_jerk(min(1.0, max(0.0, self.progress - self.heeds_from) / (0.7 - self.heeds_from)))
            wanted = between(wanted, self.target(dt) @ inverse(self._planned_end) @ wanted, share)
        if (self.target is None or not self.done) and not np.array_equal(self.place, self.planned_place):
            wanted = self.place @ inverse(self.planned_place) @ wanted
        planned = planned if self.sway is None else planned + self.sway()
        given = ~mine[chain.joints] | (self.mobility == 0)
        low, high = np.minimum(chain.limits[:, 0], planned), np.maximum(chain.limits[:, 1], planned)
        start = np.where(given, chain.read(pose), np.clip(planned + self._departure, low, high))
        base, mobility = chain.base(self.place, pose), self.mobility * ~given
        angles, _, self.miss = solve(chain, base, wanted, start, mobility=mobility, tolerance=(2e-5, 2e-4))
        if self.miss > 1e-3:  # out of reach: strain toward it, without thrashing
            angles = start + np.clip(angles - start, -3 * dt, 3 * dt)
        self._departure = angles - planned
        result = pose.copy()
        chain.write(result, angles)
        return np.asarray(result[self.scope])
