"""Regrip: change the grip on what a hand holds."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.events import Failure
from ...motion.placement_sampling import nearest_surface
from ...support.xml import key
from .. import parameters
from ..behavior import Behavior, HandBehavior, Script
from ..parameters import Parameter
from ..transport.lift import Lift
from ..transport.place import Place
from .regrasp import Retaking

_AT_HAND = 0.6  # metres


class Regrip(Script, HandBehavior):
    """Sets down what a hand holds, lets go, and picks it up with another grasp.

    Without a port or a type, that is the grasp that best suits the rest of the plan.
    """

    grasp_port = Parameter(parameters.text, "The port to take it by.", also=("port",))
    grasp_type = Parameter(parameters.grasp_type, "The type of the new grasp.")
    onto = Parameter(
        parameters.support, "Where to set it down. By default, on furniture nearby, or where it came from."
    )

    def steps(self) -> Iterator[Behavior]:
        arm = self.choose_arm(holding=True)
        if arm.grip is None:
            raise Failure(f"{arm} holds nothing")
        thing, was = arm.grip.thing, arm.grip.taken_from
        if self.grasp_port is not None and key(self.grasp_port.text) not in (key(p.name) for p in thing.ports):
            raise Failure(f"{thing.name} has no port named {self.grasp_port.text!r}")
        if not self.world.supported(thing) or self.onto is not None:
            back = float(np.linalg.norm((was - thing.transform)[:3, 3]))
            nearer = nearest_surface(self.world, thing, back, self.actor.seat) if back > _AT_HAND else None
            yield self.spawn(Place, hand=arm.side, onto=self.onto or nearer)
        retaking, lift = self.spawn(Retaking, hand=arm.side), self.spawn(Lift, hand=arm.side)
        retaking.thing, retaking.port, retaking.type = thing, self.grasp_port, self.grasp_type
        retaking.later = [lift, *self.later]
        yield from (retaking, lift)
