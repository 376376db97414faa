"""What a later behavior asks of a grasp, so that a Reach can choose one that suits."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from ...actor.arm import Arm
from ...actor.events import Failure
from ...grasping.grasp import Grasp
from ...motion.grasp_hints import Hint
from ...motion.grasp_planner import GraspRequest
from ...world.objects import Thing
from ..behavior import Behavior, HandBehavior
from .release import Release

UNSUITABLE = 100.0  # the cost of a grasp with which it cannot be done


class ConstrainsGrasp(HandBehavior):
    """A behavior that only some grasps serve for."""

    @abstractmethod
    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        """The cost of doing it with that grasp, on the scale of the arm's effort, wherever the body will stand."""

    def hinted(self, hint: Hint, thing: Thing, arms: list[Arm]) -> Hint:
        """A chance to tell the search where to look first."""
        return hint

    def leaves_alone(self, thing: Thing) -> bool:
        """Is it surely something else that it will have in hand?"""
        return self.arguments.get("object") not in (None, thing)


def demanded(grasp_request: GraspRequest, later: Iterable[Behavior], arms: list[Arm]) -> GraspRequest:
    """With what the rest of the plan asks of the grasp."""
    steps, hint = _demands(later, grasp_request.thing), grasp_request.hint
    for step in steps:
        hint = step.hinted(hint, grasp_request.thing, arms)
    return replace(
        grasp_request, hint=hint, drawback=lambda arm, grasp: sum(step.drawback(arm, grasp) for step in steps)
    )


def insist(grasp_request: GraspRequest, arm: Arm, grasp: Grasp) -> None:
    """Refuse a grasp that will not serve, where a change of grip is what it is sought for."""
    if grasp_request.drawback(arm, grasp) >= UNSUITABLE:
        raise Failure("the grip would not serve for what comes next")


def _demands(later: Iterable[Behavior], thing: Thing) -> list[ConstrainsGrasp]:
    """The steps that will work with a thing, before the plan lets go of it."""
    found: list[ConstrainsGrasp] = []
    others: list[Thing] = []  # taken up meanwhile
    for step in later:
        named = step.arguments.get("object")
        if isinstance(step, ConstrainsGrasp):
            held = not step.leaves_alone(thing) and (named is thing or all(map(step.leaves_alone, others)))
            if held or step.arguments.get("into") is thing:
                found.append(step)
        elif named is thing or (isinstance(step, Release) and not others):
            break
        elif isinstance(step, HandBehavior) and isinstance(named, Thing):
            others.append(named)
    return found
