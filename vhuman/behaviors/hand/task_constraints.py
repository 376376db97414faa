"""What the later steps of a plan ask of a grasp, so that a Reach can choose one that suits.

A `Reach` asks the later steps of its plan what each grasp would cost them, also across a walk. For pouring and
drinking, the hand must leave the mouth free, keep its hold at the full tilt, and be able to turn that far. For `Use`,
the other fingers must hold the tool while the index finger moves.

One `run` does not see the next. If the grip that it left does not serve, the character passes the thing to its other
hand. Where that is busy or no better, or the plan names a hand, it sets the thing down and takes it anew, as `Regrip`
does.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from ...motion.actor_state import ArmState
from ...motion.grasp_planner import GraspRequest
from ...motion.plan_cache import Aim
from ...world.objects import Thing
from ...world.state import WorldState
from ..behavior import Behavior
from ..hand_behavior import HandBehavior
from .grasp_close import GraspClose
from .grasp_open import GraspOpen
from .release import Release


def constrained(later: Iterable[Behavior], request: GraspRequest, arms: list[ArmState]) -> GraspRequest:
    """The request, with the hints and the costs of the steps that will work with its thing."""
    steps, hint = _users(later, request.thing.live), request.hint
    for step in steps:
        hint = step.grasp_hint(hint, request.thing, arms)
    if regions := [region for step in steps for region in step.keep_off(request.thing)]:
        request = replace(request, thing=request.thing.keeping_off(regions))
    return replace(request, hint=hint, drawback=lambda arm, grasp: sum(step.grasp_cost(arm, grasp) for step in steps))


def is_open_to_both(request: GraspRequest, sequel: list[HandBehavior]) -> bool:
    """Does the plan leave the grasp open, and do nothing with the thing that takes one hand?"""
    is_open = request.closes and not (request.port or request.type or request.thing.fixed)
    return is_open and all(step.suits_both_hands for step in takewhile(_keeps_hold, sequel))


def carry_aims(later: Iterable[Behavior], world: WorldState) -> list[Aim] | None:
    """Where the plan takes the thing. None if it does more with it than the plan cache can tell apart."""
    steps = (step for step in takewhile(_keeps_hold, later) if not isinstance(step, GraspOpen | GraspClose))
    goals = (step.carry_goal(world) if isinstance(step, HandBehavior) else None for step in steps)
    aims = [None if goal is None else goal.aim(world) for goal in goals]
    return None if any(aim is None for aim in aims) else [aim for aim in aims if aim is not None]


def _keeps_hold(step: Behavior) -> bool:
    return not isinstance(step, Release)


def _users(later: Iterable[Behavior], thing: Thing) -> list[HandBehavior]:
    """The steps that will work with a thing, before the plan lets go of it."""
    found: list[HandBehavior] = []
    others: list[Thing] = []  # taken up meanwhile
    for step in later:
        named = step.arguments.get("object")
        if isinstance(step, HandBehavior) and step.constrains_grasp:
            held = not step.leaves_alone(thing) and (named is thing or all(map(step.leaves_alone, others)))
            if held or step.arguments.get("into") is thing:
                found.append(step)
        elif named is thing or (isinstance(step, Release) and not others):
            break
        elif isinstance(step, HandBehavior) and isinstance(named, Thing):
            others.append(named)
    return found
