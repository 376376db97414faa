"""Throw: send what a hand holds through the air to a target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...actor.actor import Actor
from ...actor.arm import Arm, Grip
from ...actor.events import Failure
from ...animation.interpolation import Keys
from ...animation.path_tracking import Tracing
from ...animation.route import Route
from ...body.colliders import HANDS
from ...collision.policy import ContactPolicy
from ...geometry.solids import distances
from ...grasping.grasp import Grasp
from ...grasping.hold_test import strength_of
from ...motion.motion_request import MotionRequest, steady
from ...motion.throw_swings import FASTEST, FOLLOW_THROUGH, TICK, Swing, swings
from ...support.errors import InputError
from ...world.objects import Thing
from ...world.physics import GRAVITY
from ...world.state import Trajectory
from ...world.vessels import is_upright, mouth_in_world, mouth_of
from ...world.world import solids_of
from ..hand.rest import Rest
from ..parameters import Parameter
from ..routine import Phase, traced
from ..social.target import Aiming
from ..tools.tool_action import ToolAction
from .scaled_carry import factor

_AHEAD = np.radians(20)
_OPENING = 0.07  # seconds
_NEAR_ENOUGH = 0.05  # metres
_MOST_SWINGS = 40
_FLATTEST = 0.03  # metres: the rise that a level throw counts as having


class Throw(ToolAction, Aiming):
    """Turns to an object or a point, and throws what a hand holds at it, underarm or overarm, up to about four metres.

    It aims into a vessel. From the release on, the flight is PyBullet's; a throw that misses fails.
    """

    height_factor = Parameter(factor, "Times the height to which it would rise above the hand, from 0.1 to 10.")
    length_factor = Parameter(
        factor, "Times the way over the floor to the target, which it then passes or falls short of."
    )

    _swinging: tuple[Tracing, Swing, np.ndarray] | None = None  # and the posture to open to
    _thrown: Thing
    _missed = np.inf  # metres

    def check(self) -> None:
        super().check()
        if isinstance(self.at, Actor) or (self.at is not None and self.at is self.object):
            raise InputError(f"{self.at.name} cannot be thrown at. Name another object, or a position.", self.where)

    def aim(self) -> np.ndarray:
        if isinstance(self.at, Thing) and is_upright(self.at) and mouth_of(self.at.shape).depth:
            return mouth_in_world(self.at)
        return super().aim()

    def leaves_alone(self, thing: Thing) -> bool:
        return thing is self.at or super().leaves_alone(thing)

    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        return 0.0

    def phases(self) -> Iterator[Phase]:
        grip = yield from self.in_hand()
        arm, thing = self.arm, grip.thing
        if not arm.is_in:
            yield self.spawn(Rest, hand=arm.side)
        yield from self.facing(_AHEAD)
        aim, opened = self.aim(), arm.hand.limited(grip.type.start) if arm.grasp is None else arm.grasp.wide
        request, route, swing, angles = self._plan(grip, aim, opened)
        scaling = self.actor.style.throws
        higher, farther = self.height_factor or scaling.height, self.length_factor or scaling.length
        if higher or farther:
            old, way = swing, (aim - swing.point) * [1, 0, 1]
            if farther:
                aim = aim + (farther - 1) * way
                self.arguments |= {"at": None, "position": aim}
            request, route, swing, angles = self._plan(grip, aim, opened, higher and higher * max(old.rise, _FLATTEST))
            scaling.outcomes.append(
                f"the throw of {thing.name} rises {swing.rise:.2f} m over {np.hypot(*(aim - swing.point)[::2]):.2f} m, "
                f"in place of {old.rise:.2f} m over {np.linalg.norm(way):.2f} m"
            )
        arm.pursuit = None
        self.travel(request, route, self.lasting(route.duration))
        yield None
        self._swinging = self.follow(request, swing.wrist_at, angles, swing.seconds), swing, opened
        yield None
        self.actor.look_at(lambda: thing.centre)
        yield max(swing.flight - FOLLOW_THROUGH, 0) + 0.3
        if self._missed > _NEAR_ENOUGH:
            raise Failure(
                f"{thing.name} missed {self.at.name if self.at else 'the point'} by {100 * self._missed:.0f} cm"
            )

    def update(self, dt: float) -> bool:
        if self._swinging is not None:
            (tracing, swing, opened), arm = self._swinging, self.arm
            if self._kept is None:
                self._missed = min(self._missed, self._gap(self._thrown, swing))
            elif tracing.elapsed > swing.release - dt / 2 and arm.grip is self._kept:
                self._thrown, self._kept, self.replans = self._kept.thing, None, False
                arm.grip.fling(swing.velocity)
                arm.let_go()
                self.world.spare(self._thrown, FOLLOW_THROUGH + 0.1)
                self.actor.arbiter.start(arm.shaping(Keys((0, 1), (arm.posture, opened)), _OPENING))  # never halted
        return super().update(dt)

    def _gap(self, thing: Thing, swing: Swing) -> float:
        """From the target, less the way that it goes in half a tick."""
        gap = float(np.linalg.norm(thing.centre - self.aim()))
        if isinstance(self.at, Thing):
            gap = min(gap, float(distances(solids_of([self.at]), thing.centre[None])[0, 0]))
        return gap - thing.shape.radius - float(np.linalg.norm(swing.velocity)) * TICK / 2

    def _plan(
        self, grip: Grip, aim: np.ndarray, opened: np.ndarray, rise: float | None = None
    ) -> tuple[MotionRequest, Route, Swing, np.ndarray]:
        arm, thing, reasons = self.arm, grip.thing, list[str]()
        request = MotionRequest.now(arm).toward(arm.wrist[:3, 3] + 0.5 * np.array([[1, 1, 1], [-1, -1, -1]]))
        options = sorted(
            swings(arm, grip, aim, rise), key=lambda option: bool(request.in_the_way(option[1], arm.posture))
        )
        for swing, released in options[:_MOST_SWINGS]:
            wrists = np.array([swing.wrist_at(t) for t in np.linspace(0, 1, round(swing.seconds / TICK) + 1)])
            try:
                hurried = replace(thing, mass=thing.mass * (1 + swing.acceleration / GRAVITY))
                if grip.contacts.fault(hurried, strength_of(arm.hand, grip.type.strength), leeway=1.25):
                    raise Failure("it is too heavy to throw that far")
                self._check_flight(thing, swing)
                self._check_release(request, grip, swing, opened)
                angles = traced(request, wrists, released, arm.posture)
                if np.abs(np.diff(angles, axis=0)).max() > np.radians(11):
                    raise Failure(f"{arm} cannot turn that fast")
                return request, request.route(angles[0], steady(arm.posture)), swing, angles
            except Failure as failure:
                reasons.append(str(failure))
        reason = max(reasons, key=reasons.count, default=f"it is beyond a swing of {arm}, at {FASTEST:g} m/s or less")
        raise Failure(f"cannot throw {thing.name} there: {reason}")

    def _check_flight(self, thing: Thing, swing: Swing) -> None:
        """Until it is at its target, or meets it."""
        times = np.arange(0, swing.flight, TICK / 2)
        path = swing.flying(times)
        far = np.linalg.norm(path - self.aim(), axis=1) > 3 * thing.shape.radius + _NEAR_ENOUGH
        if isinstance(self.at, Thing):
            far &= np.minimum.accumulate(distances(solids_of([self.at]), path)[:, 0]) > thing.shape.radius
        if far.any():
            flight = Trajectory(times[far], transforms={thing: swing.in_flight(times[far])})
            policy = ContactPolicy(
                ignored=[self.actor.body, *thing.cargo, *([self.at] if isinstance(self.at, Thing) else [])]
            )
            if (violation := self.actor.stage.collisions.sweep(flight, policy)) is not None:
                raise Failure(f"{violation.obstacle_name} is in the way")

    def _check_release(self, request: MotionRequest, grip: Grip, swing: Swing, opened: np.ndarray) -> None:
        """The thing must fly clear of the opening hand."""
        times, keys, side = np.arange(12) * TICK, Keys((0, 1), (self.arm.posture, opened)), self.arm.side
        wrists = np.array([swing.wrist_at(min((swing.release + time) / swing.seconds, 1)) for time in times])
        hand = request.snapshot.hand_alone(side, wrists, [keys.at(time / _OPENING) for time in times])
        trajectory = replace(hand, transforms={grip.thing: swing.in_flight(times)})
        policy = ContactPolicy(parts=[HANDS[side]], margin=-1.0, ignored=grip.thing.cargo)
        if self.actor.stage.collisions.sweep(trajectory, policy) is not None:
            raise Failure("it would not come clear of the fingers")
