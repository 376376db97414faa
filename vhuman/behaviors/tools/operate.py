"""Operate: open or close a door, a drawer or a lid, or throw a lever."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...geometry.transforms import moved
from ...motion.goal_poses import Ends
from ...support.errors import InputError
from ...world.mechanisms import Link
from ...world.objects import Thing
from .. import parameters
from ..behavior import Behavior, HandBehavior, Script
from ..hand.grasp_close import GraspClose
from ..hand.reach import Reach
from ..hand.release import Release
from ..hand.rest import Rest
from ..parameters import Parameter
from .articulated_manipulation import ArticulatedManipulation

_HANDY = 0.06  # metres: the thickest part that counts as a handle


class Operate(Script, HandBehavior):
    """Takes a door, a drawer, a lid or a lever by its handle, moves it, and lets go. It steps to make room.

    The handle is the part whose name has handle, knob or grip in it; or else a slim part far from the hinge.
    """

    object = Parameter(parameters.thing, "The part that moves, its handle, or a whole that has one such part.")
    to = Parameter(parameters.opening, "open, closed, or a share of the way from 0 to 1. By default, open.")

    def check(self) -> None:
        if self.object is None:
            raise InputError("Operate needs an object. Name it.", self.where)
        link = self.object.link
        links = [] if link is None else [link] if link.guide else link.children
        if len(links) != 1:
            names = ", ".join(next(iter(link.parts)).name for link in links if link.parts)
            advice = f"Name one of: {names}." if links else "Give it one, in its annotation or its URDF."
            raise InputError(f"{self.object.name} has {len(links) or 'no'} hinges or sliders. {advice}", self.where)
        self._link = links[0]

    def steps(self) -> Iterator[Behavior]:
        link, named = self._link, self.arguments["object"]
        goal, handle = link.value_at(1.0 if self.to is None else self.to), _handle(link, named)
        if abs(goal - link.value) < 1e-3:
            return
        self.claim(handle)
        reach, close, working = (
            self.spawn(Reach, object=handle, hand=self.hand),
            self.spawn(GraspClose),
            self.spawn(ArticulatedManipulation),
        )
        working.aim(handle, link, goal)
        reach.later, reach.vet = [close], working.vet
        if link.shift(goal)[1, 1] < 0.999:  # the feet cannot make up for a turn about a level axis, so the grasp has to
            reach.onward = partial(_there, link.shift(link.value + 0.6 * (goal - link.value)) @ handle.transform)
        yield from (reach, close, working, self.spawn(Release), self.spawn(Rest))

    def shortfall(self) -> str | None:
        if abs(self._link.opening - (1.0 if self.to is None else self.to)) < 0.01:
            return None
        return f"{self.arguments['object'].name} has ended {self._link.opening:.0%} open"


def _there(end: np.ndarray, arm: Arm) -> tuple[Ends, Ends]:
    return [(end, 0.0)], [(end, 0.0)]


def _handle(link: Link, named: Thing) -> Thing:
    def merit(part: Thing) -> tuple[bool, bool, bool, float]:
        sizes = np.sort(np.ptp(part.shape.bounds, axis=0))
        far = np.linalg.norm(moved(link.shift(link.value + 0.1), part.centre) - part.centre)
        word = any(word in part.name.rpartition("/")[2].lower() for word in ("handle", "knob", "grip"))
        slim = bool(sizes[1] < _HANDY)
        return slim and part is named, word or bool(part.ports), slim, float(far + 0.01 * sizes[2])

    if not link.parts:
        raise Failure(f"the moving part of {named.name} has no shape to take hold of")
    return max(link.parts, key=merit)
