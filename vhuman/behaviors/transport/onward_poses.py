"""Where a thing is to go once it is held, so that a grasp can be chosen to suit."""

from __future__ import annotations

import numpy as np

from ...actor.arm import Arm
from ...geometry.transforms import Y, moved, rigid, rotation
from ...motion.goal_poses import Ends, headings, turned_about
from ...motion.stance_selection import EASY, strain
from ...world.objects import Thing
from .carry import Carry
from .lift import Lift

_HANDY = np.array([0.2, 1.05, 0.45])  # hip heights to the hand's side, up at the least, and ahead


def onward_ends(carrying: list[Carry], thing: Thing, arm: Arm) -> tuple[Ends, Ends]:
    """The last step's ends, and the real ones if those only stand in for them.

    Those that the body will walk to are brought in front of it, as high and as tilted as they are.
    """
    step, actor = carrying[-1], arm.actor
    ends = step.ends(arm, thing, thing.transform)
    if not ends or isinstance(step, Lift) or step.walk is False or not actor.can_move:
        return ends, []
    best = min(ends, key=lambda end: end[1])[0]
    centre = moved(best, thing.shape.centre)
    if strain(arm, centre)[0] < EASY:
        return ends, []
    side, least, ahead = _HANDY * actor.footing.hip_height
    handy = moved(actor.base, [side if arm.side == "l" else -side, max(least, centre[1] - actor.spot[1, 3]), ahead])
    change = best[:3, :3] @ thing.transform[:3, :3].T
    turn = rotation(np.arctan2(change[2, 0] - change[0, 2], change[0, 0] + change[2, 2]) * Y) @ best[:3, :3]
    there = rigid(turn, handy - turn @ thing.shape.centre)
    return [(turned_about(there, handy, heading), cost) for heading, cost in headings(arm, thing.centre, handy)], ends
