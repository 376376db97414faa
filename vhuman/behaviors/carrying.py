"""What the behaviors that move a held thing share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..geometry.transforms import moved
from ..motor.route import Route
from ..world.objects import Thing, riding_on
from . import parameters
from .approaching import Approaching
from .arm import Arm, Grip
from .errand import Errand, steady
from .events import Failure
from .parameters import Parameter
from .travel import Ends, easiest_first


class Carrying(Approaching):
    """A behavior that takes what a hand holds somewhere."""

    arc = Parameter(parameters.arc, "How high the path arches, as a share of the distance, from 0 to 1.")

    def held(self) -> Grip:
        if (grip := self.choose_arm(holding=True).grip) is None:
            grasp = self.arm.grasp
            fixed = f"{grasp.thing.name} is fixed in place" if grasp is not None and grasp.thing.fixed else None
            raise Failure(fixed or f"{self.arm} holds nothing")
        self._thing = grip.thing
        return grip

    @abstractmethod
    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        """Where the thing may end, if it starts at that transform. A Reach asks too, to choose a grasp that suits."""

    def options(self, grip: Grip) -> Ends:
        """Where what is held may end, as the body stands."""
        return self.ends(self.arm, grip.thing, grip.thing.transform)

    def carry(self, there: str, arrive: np.ndarray | None = None, afoot: bool = False) -> np.ndarray | None:
        """Take the held thing to the easiest of its ends, and return that. `there` words it for a failure.

        `afoot` lets the body crouch or walk for it. While it does that first, the result is None.
        """
        grip, arm = self.held(), self.arm

        def attempt(_: list[Arm]) -> tuple[Errand, Route, np.ndarray]:
            return self._plan(grip, there, arrive)

        if afoot:
            point = moved(min(self.options(grip), key=lambda end: end[1])[0], grip.thing.shape.centre)
            self.actor.look_at(lambda: point)
        if (planned := self.from_somewhere([arm], point, attempt) if afoot else attempt([arm])) is None:
            return None
        self.actor.look_at(riding_on(grip.thing, grip.thing.shape.centre))
        arm.pursuit = None
        self.travel(planned[0], planned[1], self.lasting(planned[1].duration))
        return planned[2]

    def _plan(self, grip: Grip, there: str, arrive: np.ndarray | None) -> tuple[Errand, Route, np.ndarray]:
        arm, ends, to_wrist = self.arm, self.options(grip), np.linalg.inv(grip.offset)
        options = easiest_first(arm, [(end @ to_wrist, cost) for end, cost in ends], arm.coming_angles)
        errand = Errand.now(arm).toward(np.array([end[:3, 3] for end, _ in ends]))
        errand = replace(errand, arc=self.actor.style.carry_arc if self.arc is None else self.arc)
        reasons, fingers = [], steady(arm.posture)
        for angles in self._in_order(errand, [angles for _, angles in options]):
            if culprit := errand.in_the_way(angles, arm.posture):
                reasons.append(f"{culprit} is in the way")
                continue
            try:
                return errand, errand.route(angles, fingers, arrive), arm.limb.chain.tip(arm.base, angles) @ grip.offset
            except Failure as failure:
                reasons.insert(0, str(failure))
                if len(reasons) > 3:
                    break
        raise Failure(f"cannot take {grip.thing.name} {there}: {reasons[0] if reasons else 'that is out of reach'}")

    def _in_order(self, errand: Errand, options: list[np.ndarray]) -> Iterable[np.ndarray]:
        """The arm's angles at each end, in the order in which to try them. They come the easiest first."""
        return options

    def update(self, dt: float) -> bool:
        if self.arm.grip is None:
            raise Failure(f"{self._thing.name} is no longer in {self.arm}")
        return super().update(dt)
