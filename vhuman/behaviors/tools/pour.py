"""Pour: tip what a hand holds over a vessel."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure, Hopeless
from ...animation.route import Route
from ...geometry.solids import distances
from ...geometry.transforms import Y, across, moved, rotation
from ...grasping.grasp import Grasp
from ...motion.motion_request import MotionRequest, steady
from ...motion.tilt_sampling import Tip, covers_mouth, easiest_tips, lips_of, tips
from ...support.errors import InputError
from ...world.objects import Thing
from ...world.vessels import is_upright, mouth_in_world, mouth_of
from .. import action_parameters, parameters
from ..hand.task_constraints import UNSUITABLE
from ..parameters import Parameter
from ..routine import Phase, traced
from ..transport.move import Move
from .tool_action import ToolAction, slips

_SAMPLES = 17
_FIRST_TILT = np.radians(12)
_TILTS = np.radians([100, 75])  # for a bottle, and for something open
_ABOVE = 0.03  # metres from the mouth up to the lip
_CLEAR = 0.012  # and between what is held and everything else
_RISES = np.arange(0, 0.3, 0.006)
_HIGHEST = 0.09  # of the lip's rise beyond `_ABOVE`, at the full tilt
_TOWARDS = ((90, 0.0), (65, 0.5), (115, 1.0), (35, 3.0), (0, 6.0))  # degrees inward from straight away, and costs
_HANDY = np.array([0.03, 1.12, 0.42])  # hip heights to the hand's side, up and ahead
_STIRRED = 0.015  # metres that the vessel may move
_MOST_TRIES = 3


class Pour(ToolAction):
    """Brings the lip of what a hand holds over a vessel's mouth, tips it, and rights it again.

    The vessel may stand, or be in the other hand or in somebody else's. No liquid is shown, but loose things fall out.
    """

    into = Parameter(parameters.thing, "The vessel.")
    duration = Parameter(parameters.seconds, "Seconds at the full tilt. By default 1.")
    tilt = Parameter(action_parameters.tilt, "Degrees, from 30 to 150. By default 100, or 75 for something wide open.")

    def check(self) -> None:
        super().check()
        if self.into is None or self.into is self.object:
            raise InputError("Pour needs another object to pour into. Name it as into.", self.where)
        self._vessel = self.into

    def leaves_alone(self, thing: Thing) -> bool:
        return thing is self._vessel or super().leaves_alone(thing)

    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        if grasp.thing is self._vessel:
            return UNSUITABLE * covers_mouth(grasp)
        actor, limb = self.actor, self.actor.anatomy.limbs[arm.side]
        mouth = moved(actor.spot, _HANDY * actor.footing.hip_height * [1 if arm.side == "l" else -1, 1, 1])
        base = actor.footing.base_at(actor.spot, np.zeros(3))
        options = tips(grasp, _towards(arm, actor.spot[:3, 2])[:4:3], 0.012)
        for cost, tip, _ in easiest_tips(options, grasp, limb, base, limb.easiest, self._poses(grasp, mouth))[:2]:
            if not slips(grasp, tip.at(np.linspace(0.3, 1, 4) * self._tilt(grasp.thing), mouth)):
                return 0.6 * min(cost, 120.0)
        return UNSUITABLE

    def phases(self) -> Iterator[Phase]:
        if not mouth_of(self._vessel.shape).depth:
            raise Hopeless(f"{self._vessel.name} has no mouth to pour into")
        grip = yield from self.in_hand()
        arm, vessel, actor = self.arm, self._vessel, self.actor
        if own := arm.other.grip is not None and arm.other.grip.thing is vessel:
            handy = _HANDY * actor.footing.hip_height * [-1 if arm.side == "l" else 1, 1, 1] + actor.footing.sink
            yield self.spawn(Move, hand=arm.other.side, position=moved(actor.spot, handy), walk=False)
            self.notes.arms[actor] = arm
        for tries in range(1, _MOST_TRIES + 1):
            if not is_upright(vessel):
                raise Failure(f"{vessel.name} is not upright")
            actor.look_at(lambda: mouth_in_world(vessel))
            mouth = mouth_in_world(vessel)
            request, route, wrists, angles = (
                self._plan(grip)
                if own
                else (yield from self.approach([arm], mouth + 2 * _ABOVE * Y, lambda _: self._plan(grip), vessel))
            )
            mouth, arm.pursuit = mouth_in_world(vessel), None
            actor.look_at(lambda: mouth_in_world(vessel))
            self.travel(request, route, self.lasting(route.duration))
            yield None
            if not self._has_left(mouth):
                break
            if tries == _MOST_TRIES:
                raise Failure(f"{vessel.name} does not stay where it is")
        self.sweep(request, wrists, angles, 1.3)
        yield None
        for _ in range(round(10 * (1.0 if self.duration is None else self.duration))):
            if not self._has_left(mouth):
                yield 0.1
        missed = self._has_left(mouth)
        self._spilt = self._lip_miss(grip.thing)
        self.sweep(request, wrists[::-1], angles[::-1], 1.0)
        yield None
        if missed:
            raise Failure(f"{vessel.name} was taken from under {grip.thing.name}")

    def shortfall(self) -> str | None:
        return f"the lip was {100 * self._spilt:.0f} cm off the mouth of {self._vessel.name}" if self._spilt else None

    def _lip_miss(self, thing: Thing) -> float:
        """How far the lip is beyond the vessel's mouth, seen from above."""
        lips = moved(thing.transform, lips_of(thing))
        apart = np.linalg.norm((lips - mouth_in_world(self._vessel))[:, ::2], axis=1).min()
        return max(0.0, float(apart) - mouth_of(self._vessel.shape).radius)

    def _has_left(self, mouth: np.ndarray) -> bool:
        gone = self.world.things.get(self._vessel.name) is not self._vessel
        return gone or bool(np.linalg.norm(mouth_in_world(self._vessel) - mouth) > _STIRRED)

    def _tilt(self, thing: Thing) -> float:
        return self.tilt or float(_TILTS[int(mouth_of(thing.shape).radius > 0.025)])

    def _poses(self, grasp: Grasp, mouth: np.ndarray) -> list[tuple[float, np.ndarray]]:
        height = float(np.ptp(grasp.thing.shape.bounds[:, 1]))
        return [(self._tilt(grasp.thing), mouth + _ABOVE * Y), (_FIRST_TILT, mouth + (_ABOVE + height / 2) * Y)]

    def _plan(self, grip: Grip) -> tuple[MotionRequest, Route, np.ndarray, np.ndarray]:
        arm, mouth, reasons = self.arm, mouth_in_world(self._vessel), list[str]()
        grasp, request = arm.taken(grip.thing, grip.type, None), MotionRequest.now(arm).toward(mouth[None])
        shoulder = self.actor.frames[self.actor.skeleton.index[f"{arm.side}_shoulder"], :3, 3]
        if not (options := tips(grasp, _towards(arm, across(mouth - shoulder, Y)), 0.012)):
            raise Failure(f"cannot pour from {grip.thing.name}: {arm} is over its mouth")
        found = easiest_tips(options, grasp, request.limb, request.base, request.angles, self._poses(grasp, mouth))
        for _, tip, tipped in found[:4] + found[4::3][:5]:
            try:
                frames = self._way(request, tip, grasp, mouth)
                if slips(grasp, frames[::4]):
                    raise Failure("it would slip out of the fingers")
                angles = traced(request, frames[::-1] @ grasp.wrist, tipped, arm.posture)[::-1]
                return request, request.route(angles[0], steady(arm.posture)), frames @ grasp.wrist, angles
            except Failure as failure:
                reasons.append(str(failure))
        reason = reasons[0] if reasons else f"{arm} cannot reach there, or turn that far"
        raise Failure(f"cannot pour from {grip.thing.name} into {self._vessel.name}: {reason}")

    def _way(self, request: MotionRequest, tip: Tip, grasp: Grasp, mouth: np.ndarray) -> np.ndarray:
        """The lip comes in over the mouth as the tilt grows, as low as what is held and the hand have room for."""
        from scipy.ndimage import gaussian_filter1d, maximum_filter1d

        shares, radius = np.linspace(0, 1, _SAMPLES), mouth_of(self._vessel.shape).radius
        tilts = _FIRST_TILT + shares * (self._tilt(grasp.thing) - _FIRST_TILT)
        girth = float(((grasp.thing.shape.extremes - tip.lip) @ tip.side).max())
        back = 0.3 * radius + (0.7 * radius + girth + 2 * _CLEAR) * np.maximum(1 - shares / 0.7, 0) ** 2
        lips = mouth + _ABOVE * Y - back[:, None] * tip.toward
        load, rises = request.load(grasp.closed)[::2], np.zeros(_SAMPLES)
        for k, wrist in enumerate(tip.at(tilts, lips) @ grasp.wrist):
            points = moved(wrist, load[:, :3])
            gaps = (distances(request.solids, points + rise * Y).min(1, initial=1.0) - load[:, 3] for rise in _RISES)
            rises[k] = next((rise for rise, gap in zip(_RISES, gaps, strict=True) if gap.min() > _CLEAR), 1.0)
        if rises[-1] > _HIGHEST or rises.max() > _RISES[-1]:
            raise Failure("there is no room to tip it")
        rises = np.maximum(rises, rises[-1] + (1 - shares) * 0.5 * np.ptp(grasp.thing.shape.bounds[:, 1]))
        rises = gaussian_filter1d(maximum_filter1d(rises, 3), 1.3, mode="nearest")
        return tip.at(tilts, lips + rises[:, None] * Y)


def _towards(arm: Arm, away: np.ndarray) -> list[tuple[np.ndarray, float]]:
    inward = 1 if arm.side == "r" else -1
    return [(rotation(inward * np.radians(degrees) * Y) @ away, cost) for degrees, cost in _TOWARDS]
