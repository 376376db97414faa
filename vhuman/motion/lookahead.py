"""Planning ahead: the states that movements will leave, and what has been planned from one for the step that follows.

It is only ever a first guess. The walk, the grasp and the route are all proved again from the state that does come.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.transforms import inverse
from ..world.objects import Thing
from .actor_state import ActorState, HandState
from .grasp_planner import GraspPlan
from .grip import Grip
from .stance_selection import StanceOption

_SAME_PLACE, _SAME_POINT, _BESIDE = 0.004, 0.02, 0.5  # metres
_ELBOW_ROOM = 1.0  # metres from a stance, within which somebody else calls it into question
_HANGING = HandState(None, None, False, True, False, False, False, False, None)


@dataclass(eq=False)
class SpeculativePlan:
    purpose: Hashable  # tells the step that it is for
    body: ActorState  # that it was planned from
    point: np.ndarray  # that the hand is to go to
    target: Thing | None
    plan: object
    stance: StanceOption | None

    def __post_init__(self) -> None:
        self._around = self._things_around(self.body)

    def holds_for(self, body: ActorState) -> bool:
        """Are the body, the target and all that is by the point or the stance where it took them to be?"""
        now, then = self._things_around(body), self._around
        pairs = [(body.root_transform, self.body.root_transform), *((now[own], then[own]) for own in now.keys() & then)]
        return now.keys() == then.keys() and all(np.abs(one - other).max() < _SAME_PLACE for one, other in pairs)

    def stance_for(self, body: ActorState, sides: str, point: np.ndarray) -> StanceOption | None:
        """Its own, if that is for one of those hands and that point, and nobody else is there or going there."""
        stance = self.stance
        if stance is None or stance.side not in sides or np.abs(point - self.point).max() > _SAME_POINT:
            return None
        others = body.others_near(point[None], 2 * _ELBOW_ROOM)
        taken = [own for o in others for own in (o.root_transform[::2, 3], o.destination) if own is not None]
        return None if any(np.linalg.norm(own - stance.place[:2]) < _ELBOW_ROOM for own in taken) else stance

    def _things_around(self, body: ActorState) -> dict[Thing, np.ndarray]:
        x, z = self.body.root_transform[::2, 3] if self.stance is None else self.stance.place[:2]
        near = body.world.near(np.array([self.point, (x, self.body.root_transform[1, 3], z)]), _BESIDE)
        things = [*near, *([] if self.target is None else [body.world[self.target]])]
        return {thing: thing.transform for thing in things if thing not in body.load}


def holding(plan: GraspPlan) -> ActorState:
    """Once the hand has got to a grasp, and closed."""
    motion, grasp, body = plan.motion, plan.grasp, plan.motion.request.body
    thing, pose = body.world[grasp.thing], motion.request.poses(motion.goal[None], [grasp.closed])[0]
    grip = Grip(thing, grasp.type, inverse(grasp.wrist), thing.transform, body.root_transform, grasp.contacts, None)
    hands = {**body.hands, motion.side: replace(_HANGING, grip=grip, grasp=grasp, is_out=True, is_in=False, leads=True)}
    idle_rows = body.idle_rows.copy()
    idle_rows[body.context.hanging[motion.side].scope] = False
    there = replace(body, pose=pose, hands=hands, load=[*body.load, thing], idle_rows=idle_rows, delay=0.0)
    return replace(there.standing_at(body.root_transform, body.footing.pelvis_offset), present_offset=None)


def at_rest(body: ActorState, left: Mapping[Thing, np.ndarray]) -> ActorState:
    """Standing with empty hands, once it has left what they hold in those places."""
    free = replace(body, hands=dict.fromkeys(body.hands, _HANGING), load=[], world=body.world.with_things(left))
    return replace(free.standing_at(body.root_transform, np.zeros(3), body.rest), present_offset=None)
