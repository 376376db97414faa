"""What the behaviors that work with a held thing share."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure
from ...grasping.grasp import Grasp
from ...grasping.hold_test import strength_of
from ...world.objects import Thing, supposing
from .. import parameters
from ..behavior import Behavior
from ..hand.grasp_close import GraspClose
from ..hand.reach import Reach
from ..hand.regrip import Regrip
from ..hand.rest import Rest
from ..hand.task_constraints import UNSUITABLE, ConstrainsGrasp
from ..parameters import Parameter
from ..routine import Phase, Routine
from ..social.hand_over_planner import plan_offer
from ..social.transfer import Transfer
from ..transport.lift import Lift


class ToolAction(Routine, ConstrainsGrasp):
    object = Parameter(parameters.thing, "It is fetched if it is in neither hand. By default, what a hand holds.")

    _kept: Grip | None = None  # the grip that must last

    def in_hand(self) -> Generator[Phase, None, Grip]:
        """Fetch the thing if need be, and change a grip that does not serve."""
        if self.object is not None and not self._holding():
            reach, close = self.spawn(Reach, object=self.object, hand=self.hand, walk=self.walk), self.spawn(GraspClose)
            reach.later = [close, lift := self.spawn(Lift), self]
            reach.later += [step for step in self.later if isinstance(step, ConstrainsGrasp)][:2]
            yield from (reach, close, lift)
        else:
            arm, grip = self._grip()
            if self.drawback(arm, arm.taken(grip.thing, grip.type, None)) >= UNSUITABLE:
                yield from self._change_grip(arm, grip)
        self._kept = self._grip()[1]
        return self._kept

    def _change_grip(self, arm: Arm, grip: Grip) -> Iterator[Behavior]:
        """By passing the thing to the other hand, if that may have it; or else by setting it down."""
        if self.hand is None and arm.other.grip is None and arm.fellow is None and not self.world.supported(grip.thing):
            if not (arm.is_in and arm.other.is_in):
                yield self.spawn(Rest, both=True)
            passing = self.spawn(Transfer)
            passing.giver, passing.thing, passing.takers = arm, grip.thing, [arm.other]
            with suppress(Failure):
                passing.offer = plan_offer(arm, grip, [arm.other], [self])
            if passing.offer is not None:
                yield passing
                return
        regrip = self.spawn(Regrip, hand=arm.side)
        regrip.later = [self]
        yield regrip

    def _holding(self) -> list[Arm]:
        arms = [self.actor.arms[side] for side in self.hand or "rl"]
        return [arm for arm in arms if arm.grip is not None and not self.leaves_alone(arm.grip.thing)]

    def _grip(self) -> tuple[Arm, Grip]:
        arm = max(self._holding(), key=lambda arm: arm is self.notes.arms.get(self.actor), default=None)
        if arm is None or arm.grip is None:
            what = self.object.name if self.object else f"anything to {type(self).__name__.lower()}"
            raise Failure(f"{self.actor.arms[self.hand] if self.hand else self.actor.name} does not hold {what}")
        self.arm = self.notes.arms[self.actor] = arm
        return arm, arm.grip

    def update(self, dt: float) -> bool:
        if self._kept is not None and self.arm.grip is not self._kept:
            raise Failure(f"{self._kept.thing.name} is no longer in {self.arm}")
        return super().update(dt)


def slips(grasp: Grasp, transforms: np.ndarray) -> bool:
    """Would the hand lose the thing at any of these?"""
    thing: Thing = grasp.thing
    for transform in transforms:
        with supposing({thing: transform}):
            if grasp.contacts.fault(thing, strength_of(grasp.hand, grasp.type.strength), leeway=1.1):
                return True
    return False
