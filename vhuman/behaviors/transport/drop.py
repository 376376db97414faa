"""Drop: let what a hand holds fall."""

from __future__ import annotations

from ...actor.generator_step import Script
from ...actor.steps import Pause, Until
from ...grasping.grasp import Grasp
from ...motion.actor_state import ArmState
from ...motion.carry_goals import PalmDownGoal
from ...motion.goal_poses import UNSUITABLE
from ...motion.tilt_sampling import covers_mouth
from ...support.errors import InputError
from ...world.objects import Thing
from ...world.state import WorldState
from ...world.vessels import contains
from .. import parameters
from ..hand.release import Release
from ..parameters import Parameter
from ..tools.tool_action import ToolAction
from .carry import Carry
from .move import Move
from .place import Place

_WATCHED = 2.0  # seconds, at the most


class _PalmDown(Carry):
    is_internal = True

    def carry_goal(self, world: WorldState) -> PalmDownGoal:
        return PalmDownGoal()

    def run(self) -> Script:
        yield self.carry((yield from self.plan(self.carry_goal)))


class Drop(ToolAction):
    """Lets what a hand holds fall, from where it is or from above a vessel, and watches it land.

    The fall is PyBullet's. It fails if the object does not end in the vessel.
    """

    into = Parameter(parameters.thing, "A vessel to drop it into.", also=("in",))
    position = Parameter(parameters.vector, "Instead of that: a point to let go of it at.")

    def check(self) -> None:
        if self.into is not None and (self.position is not None or self.into is self.object):
            raise InputError("Drop takes another object as into, or a position, and not both. Keep one.", self.where)

    def leaves_alone(self, thing: Thing) -> bool:
        return thing is self.into or super().leaves_alone(thing)

    def grasp_cost(self, arm: ArmState, grasp: Grasp) -> float:
        """Of a hand that is over the vessel, or under the thing and so would catch it."""
        if grasp.thing == self.into:
            return UNSUITABLE * covers_mouth(grasp)
        return 20.0 * max(0.0, float(grasp.wrist_in_world[1, :3] @ grasp.approach) + 0.5)

    lets_go = True

    def run(self) -> Script:
        thing = self._dropped = (yield from self.in_hand()).thing
        manner = {"hand": self.arm.side, "walk": self.walk, "tempo": self.tempo}
        if self.into is not None:
            yield self.spawn(Place, into=self.into, aloft=True, **manner)
        elif self.position is not None:
            yield self.spawn(Move, position=self.position, **manner)
        if self.into is None and self._grip().uptake is not None:
            yield self.spawn(_PalmDown, hand=self.arm.side, tempo=self.tempo)
        self.invariant, self.replans = None, False
        self.actor.look_at(lambda: thing.centre)
        yield self.spawn(Release, hand=self.arm.side, is_sudden=self._grip().uptake is not None)
        yield Until(lambda: not self.world.is_moving(thing), Pause(_WATCHED))

    def unmet_goal(self) -> str | None:
        if self.into is not None and not contains(self.into, self._dropped):
            return f"{self._dropped.name} did not land in {self.into.name}"
        return None
