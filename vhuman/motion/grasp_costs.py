"""What a settled grasp costs beyond what its search knew of: its margin, its opening, and where the thing is to go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..geometry.transforms import X, Z, inverse, rigid, rotation
from ..grasping.balance import SURE_FRICTION
from ..grasping.grasp import Grasp
from ..grasping.hold_test import MOST_SQUEEZE, strength_of
from ..support.gravity import GRAVITY
from .actor_state import ArmState
from .goal_poses import UNSUITABLE, Ends, easiest_first
from .grip import slips
from .motion_request import MotionRequest, steady

Onward = Callable[[ArmState], tuple[Ends, Ends]]  # as `onward_ends` gives them

_INSECURE = 20.0  # the cost of a grasp that would not hold upside down
_WIDER = 500.0  # the cost of a metre of opening beyond that asked for
_WOBBLES = rigid(rotation(np.radians(10) * np.array([X, -X, Z, -Z])))


def insecurity_cost(grasp: Grasp) -> float:
    """The cost of a grasp that would not hold any way up, or only with no friction and no strength to spare.

    One that would not survive the wobble of being carried is a last resort.
    """
    if grasp.brace is not None:
        return 0.0
    thing, strength = grasp.thing, strength_of(grasp.hand, grasp.type.strength)
    most = min(MOST_SQUEEZE, strength / (thing.mass * GRAVITY))
    if grasp.contacts.worst_squeeze(thing, SURE_FRICTION) < 0.7 * most:
        return 0.0
    if grasp.contacts.worst_squeeze(thing) < most:
        return 0.6 * _INSECURE
    return UNSUITABLE if slips(grasp, _WOBBLES @ thing.transform) else 1.2 * _INSECURE


def opening_cost(grasp: Grasp, opening: float | None) -> float:
    """The cost of a grasp that the fingers cannot come in to with as small an opening as is asked for."""
    least = 0.0 if opening is None else grasp.hand.aperture(grasp.ready) - grasp.hand.aperture(grasp.closed)
    return _WIDER * max(0.0, least - (opening or 0.0))


def onward_cost(request: MotionRequest, grasp: Grasp, angles: np.ndarray, onward: Onward | None) -> float:
    """Of the posture in which this grasp leaves the arm where the plan takes the thing.

    A place that no grasp serves for is for the later behavior to report.
    """
    ends, distant = onward(request.arm) if onward else ([], [])
    if not ends:
        return 0.0
    laden = replace(request, carried=(grasp.thing, inverse(grasp.wrist))).toward(
        np.array([end[:3, 3] for end, _ in ends])
    )
    options = easiest_first(request.arm, [(end @ grasp.wrist, extra) for end, extra in ends], angles)
    if distant:
        if not any(_hand_fits(request, grasp, end) for end, _ in distant):
            return UNSUITABLE
        return 0.6 * min(options[0][0] if options else np.inf, 80.0)
    return next(
        (0.6 * min(cost, 80.0) for cost, there in options if not laden.in_the_way(there, grasp.closed)), UNSUITABLE
    )


def _hand_fits(request: MotionRequest, grasp: Grasp, end: np.ndarray) -> bool:
    """Has the hand room where the thing ends, wherever the body will stand? A rim may be in the fingers' way."""
    ignored = [grasp.thing, *grasp.thing.cargo, *request.arm.actor.world.bodies_near(end[None, :3, 3], 0.3)]
    return request.hand_obstruction([end @ grasp.wrist], steady(grasp.closed), ignored=ignored) is None
