"""Operate: open or close a door, a drawer or a lid, or throw a lever."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from ...actor.generator_step import Script
from ...actor.steps import Until
from ...actor.walk_execution import brake
from ...geometry.transforms import Y, inverse, transform_points
from ...motion.articulation_planner import Articulation, plan_articulation, refuse_a_jam, vet_grasp
from ...support.errors import InputError
from ...support.failure import Code, Failure
from ...world.objects import Link, Thing
from ...world.world import LEVEL
from .. import parameters
from ..hand.fetch import fetch
from ..hand.release import Release
from ..hand.rest import Rest
from ..hand_behavior import HandBehavior
from ..parameters import Parameter, Required

_HANDY = 0.06  # metres: the thickest part that counts as a handle
_SLIP = 0.003  # metres by which the wrist may fall short of the handle's path


class Operate(HandBehavior):
    """Takes a door, a drawer, a lid or a lever by its handle, moves it, and lets go. It steps to make room.

    The handle is the part whose name has handle, knob or grip in it; or else a slim part far from the hinge.
    """

    object = Required(parameters.thing, "The part that moves, its handle, or a whole that has one such part.")
    to = Parameter(parameters.opening, "open, closed, or a share of the way from 0 to 1. By default, open.")

    def check(self) -> None:
        link = self.object.link
        links = [] if link is None else [link] if link.guide else link.children
        if len(links) != 1:
            names = ", ".join(next(iter(link.parts)).name for link in links if link.parts)
            advice = f"Name one of: {names}." if links else "Give it one, in its annotation or its URDF."
            raise InputError(f"{self.object.name} has {len(links) or 'no'} hinges or sliders. {advice}", self.where)
        self._link = links[0]

    def starts_on_foot(self) -> bool:
        return self.is_far(self.object) and abs(self._link.opening - (1.0 if self.to is None else self.to)) > 0.01

    def run(self) -> Script:
        link, handle = self._link, _handle(self._link, self.object)
        goal = link.value_at(1.0 if self.to is None else self.to)
        if abs(goal - link.value) < 1e-3:
            return
        self.claim(handle)
        part = self._articulation(handle, goal)
        ends = [(part.shift(0.6) @ handle.transform, 0.0)]
        # The feet cannot make up for a turn about a level axis, so the grasp has to.
        onward = None if part.shift(1)[1, 1] > 0.999 else lambda _: (ends, ends)
        yield from fetch(self, handle, [], lifts=False, hand=self.hand, vet=partial(vet_grasp, part), onward=onward)
        arm = self.choose_arm()
        if fault := arm.contacts(handle).fault(handle, np.inf):
            raise Failure(f"{arm} has no hold of {handle.name}: {fault}", Code.NOT_HELD)
        yield from self._move(self._articulation(handle, goal))
        yield self.spawn(Release)
        yield self.spawn(Rest, is_last=self.is_last)

    def unmet_goal(self) -> str | None:
        if abs(self._link.opening - (1.0 if self.to is None else self.to)) < 0.01:
            return None
        return f"{self.object.name} has ended {self._link.opening:.0%} open"

    def _articulation(self, handle: Thing, goal: float) -> Articulation:
        """Raises `Failure` if something stands in the sweep."""
        link, body = self._link, self.actor.state()
        assert link.guide is not None
        parts, stays_level = [body.world[part] for part in link.placed()], link.shift(goal)[1, 1] > LEVEL
        riders = [rider for part in parts for rider in body.world.load_of(part)]
        moving, tipped = (list(dict.fromkeys([*parts, *riders])), []) if stays_level else (parts, riders)
        part = Articulation(body.world[handle], link.guide.changed(link.frame()), goal - link.value, moving, tipped)
        refuse_a_jam(body, part)
        return part

    def _move(self, part: Articulation) -> Script:
        """The link goes only as far as the hand takes it: if the hand cannot follow, both stop."""
        from scipy.interpolate import PchipInterpolator

        actor, arm, link, start = self.actor, self.arm, self._link, self._link.value
        state, handle = actor.state().arms[arm.side], part.handle.live
        request, sweep, angles = plan_articulation(state, part, state.grasp)
        share, walking = PchipInterpolator(np.linspace(0, 1, len(sweep.shares)), sweep.shares), sweep.walking

        def path(progress: float) -> np.ndarray:
            self.world.turn(link, start + float(share(progress)) * part.travel)
            return part.wrist_at(state.wrist, float(share(progress)), sweep.slip)

        def follows() -> None:
            if tracing.miss > _SLIP:
                raise Failure(f"{arm} cannot follow {handle.name}", Code.OUT_OF_REACH)
            if arm.grasp is not None:  # a bar may have turned within the fingers
                arm.grasp = replace(arm.grasp, wrist=inverse(handle.transform) @ arm.wrist)

        actor.works, movement = [thing.live for thing in part.moving], self.movement()
        if walking is not None:  # halted, it stops short, with the hand on the handle
            actor.walk(walking)
            movement.on_halt = lambda: brake(actor) if actor.walking is walking else None
        tracing = movement.trace(request, path, angles, sweep.seconds)
        actor.look_at(lambda: handle.centre + 0.1 * Y)
        yield Until(follows, movement)
        while walking is not None and not walking.done:
            yield None
        actor.works = []  # after a halt it stays, since the hand takes the part along as it slows


def _handle(link: Link, named: Thing) -> Thing:
    def merit(part: Thing) -> tuple[bool, bool, bool, float]:
        sizes = np.sort(np.ptp(part.shape.bounds, axis=0))
        far = np.linalg.norm(transform_points(link.shift(link.value + 0.1), part.centre) - part.centre)
        word = any(word in part.name.rpartition("/")[2].lower() for word in ("handle", "knob", "grip"))
        slim = bool(sizes[1] < _HANDY)
        return slim and part is named, word or bool(part.ports), slim, float(far + 0.01 * sizes[2])

    if not link.parts:
        raise Failure(f"the moving part of {named.name} has no shape to take hold of", Code.UNSUITABLE)
    return max(link.parts, key=merit)
