"""Drop: let what a hand holds fall."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.arm import Arm
from ...grasping.grasp import Grasp
from ...motion.tilt_sampling import covers_mouth
from ...support.errors import InputError
from ...world.objects import Thing
from ...world.vessels import contains
from .. import parameters
from ..hand.release import Release
from ..hand.task_constraints import UNSUITABLE
from ..parameters import Parameter
from ..routine import Phase
from ..tools.tool_action import ToolAction
from .move import Move
from .place import Place

_WATCHED = 2.0  # seconds, at the most


class Drop(ToolAction):
    """Lets what a hand holds fall, from where it is or from above a vessel, and watches it land.

    The fall is PyBullet's. It fails if the object does not end in the vessel.
    """

    into = Parameter(parameters.thing, "A vessel to drop it into.", also=("in",))
    position = Parameter(parameters.vector, "Instead of that: a point to let go of it at.")

    def check(self) -> None:
        super().check()
        if self.into is not None and (self.position is not None or self.into is self.object):
            raise InputError("Drop takes another object as into, or a position, and not both. Keep one.", self.where)

    def leaves_alone(self, thing: Thing) -> bool:
        return thing is self.into or super().leaves_alone(thing)

    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        """Of a hand that is over the vessel, or under the thing and so would catch it."""
        if grasp.thing is self.into:
            return UNSUITABLE * covers_mouth(grasp)
        return 20.0 * max(0.0, float(grasp.wrist_in_world[1, :3] @ grasp.approach) + 0.5)

    def phases(self) -> Iterator[Phase]:
        thing = (yield from self.in_hand()).thing
        manner = {"hand": self.arm.side, "walk": self.walk, "tempo": self.tempo}
        if self.into is not None:
            over = self.spawn(Place, into=self.into, **manner)
            over.aloft = True
            yield over
        elif self.position is not None:
            yield self.spawn(Move, position=self.position, **manner)
        self._kept, self.replans = None, False
        self.actor.look_at(lambda: thing.centre)
        yield self.spawn(Release, hand=self.arm.side)
        for _ in np.arange(0, _WATCHED, 0.1):
            if self.world.is_moving(thing):
                yield 0.1
        self._dropped = thing

    def shortfall(self) -> str | None:
        if self.into is not None and not contains(self.into, self._dropped):
            return f"{self._dropped.name} did not land in {self.into.name}"
        return None
