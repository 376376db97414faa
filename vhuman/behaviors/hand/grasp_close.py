"""GraspClose: close the fingers until they touch, and take hold if they hold."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Collision
from ...actor.generator_step import Script
from ...actor.steps import Progress
from ...actor.trajectory_execution import Movement
from ...animation.interpolation import FollowPath, Keys
from ...animation.program import Priority
from ...geometry.transforms import inverse
from ...grasping.contact_refinement import close_group
from ...grasping.database import GraspType
from ...grasping.grasp import Grasp, finger_groups, uncrossed
from ...grasping.hold_test import short_of_corners, target_of
from ...motion.plan_cache import key_of
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ...world.supports import FLOOR
from .. import parameters
from ..hand_behavior import HandBehavior
from ..parameters import Parameter
from .release import Release
from .work_in_hand import WorkInHand

_SECONDS = 0.2  # from the posture in which a reach ends
_SECONDS_UNPREPARED = 0.5
_MOST_TRIES = 3
_UNMOVED, _AS_PLANNED = 2e-4, 0.004  # metres or radians of the wrist, and radians of the fingers


class GraspClose(HandBehavior):
    """Closes each finger group until a sensor stops it, settles the skin on the surface, and tests the hold.

    If the grasp that a Reach chose does not hold, the hand opens and tries another, twice at most.
    """

    suits_both_hands = is_minor = True

    grasp_type = Parameter(parameters.grasp_type, "By default the reach's, or cylindrical.")

    giver: Arm | None = None  # a hand that may be holding the thing
    is_brief = True
    _groups: Iterable[tuple[list[int], np.ndarray, FollowPath]] = ()  # the digits, rows and program of each

    def run(self) -> Script:
        for tries in range(1, _MOST_TRIES + 1):
            arm = self.choose_arm()
            if arm.grip is not None:
                return
            planned = arm.grasp if arm.pursuit is not None else None
            thing = self._thing = planned.thing if planned else self._nearest()
            kind = self.grasp_type or (planned.type if planned else self.actor.simulation.grasps.find("cylindrical"))
            self.needs.append(thing)
            stopped, arm.closing = any(program.violation for program in arm.closing), []
            if stopped and planned is not None and arm.reach_again is not None:  # it would be stopped again
                yield from self._try_another(planned)
                continue
            yield self._close(planned, kind)
            if isinstance(thing.holder, Arm) and thing.holder is not self.giver:
                fault: Failure | None = Failure(f"it is in {thing.holder} of {thing.holder.actor.name}", Code.BUSY)
            elif not (fault := arm.take(thing, kind, planned is not None and planned.brace is not None)):
                self.notes.grasps.append(arm.taken(thing, kind, planned.port if planned else None))
            if not fault and planned is not None and (uptake := arm.uptake) is not None:
                arm.uptake = None
                try:
                    yield self.spawn(WorkInHand, hand=arm.side, uptake=uptake, lying=thing.transform)
                except Failure:  # half-way in, the fingers do not hold it without its support
                    self.replans = False
                    if tries == _MOST_TRIES or arm.reach_again is None:
                        raise
                    self._groups, self.replans = (), True
                    self.notes.grasps.pop()
                    yield self.spawn(Release, hand=arm.side)
                    yield arm.reach_again()
                    continue
                self.notes.grasps[-1] = arm.taken(thing, uptake.move.end.type, planned.port)
            if not fault or planned is None:
                return
            if tries == _MOST_TRIES or thing.holder is not None or arm.reach_again is None:
                raise Failure(f"{arm} closed, but does not hold {thing.name}: {fault}", fault.code)
            yield from self._try_another(planned)

    def _try_another(self, planned: Grasp) -> Script:
        arm, self._groups = self.arm, ()
        assert arm.reach_again is not None
        yield self.movement().shape(arm, Keys((0, 1), (arm.posture, planned.ready)), _SECONDS)
        yield arm.reach_again()

    def progress(self) -> Progress:
        """It needs the reach before it."""
        return None if self.choose_arm().holds_unaided else "before"

    def feel(self, collision: Collision) -> None:
        """A sensor stops its whole group. From there the skin goes the last millimetres to what is there now."""
        if not self._groups or (collision.character, collision.hand) != (self.actor.name, self.arm.name):
            return
        if collision.object == self._thing.name and np.abs(self._seen() - self._closing_on).max() < _UNMOVED:
            return  # each group's path ends on its surface already
        hand = self.arm.hand
        digit = (hand.sensor_links[hand.sensors.names.index(collision.sensor)] - 1) // 3
        for group, (digits, rows, program) in enumerate(self._groups):
            if digit in digits and not program.done and (group, collision.object) not in self._stopped:
                self._stopped.add((group, collision.object))
                posture = self.arm.posture
                posture[rows] = program.present
                program.redirect(self._path(digits, rows, posture))

    def _close(self, planned: Grasp | None, kind: GraspType) -> Movement:
        hand, posture, movement = self.arm.hand, self.arm.posture, self.movement()
        is_as_planned = planned is not None and planned.type.name == kind.name
        self._goal = planned.goal if planned and is_as_planned else uncrossed(hand, posture, hand.limited(kind.end))
        self._planned = planned if is_as_planned else None
        seconds, self._groups = self.lasting(_SECONDS if planned else _SECONDS_UNPREPARED), []
        self._closing_on = self._seen()
        self._stopped: set[tuple[int, str]] = set()
        for digits in finger_groups(kind):
            if len(
                rows := np.array([row for row in range(15) if row // 3 in digits and hand.joints[1 + row] >= 0], int)
            ):
                program = FollowPath(hand.joints[1:][rows], Priority.ACTION, seconds, self._path(digits, rows, posture))
                self._groups.append((digits, rows, movement.start(program)))
        self.arm.closing = [*movement.programs]
        return movement

    def _seen(self) -> np.ndarray:
        """The wrist, in the thing's space."""
        return np.asarray(inverse(self._thing.transform) @ self.arm.wrist)

    def _nearest(self) -> Thing:
        hollow = self.arm.hollow
        near = self.world.near(hollow[None], self.arm.hand.length / 2)
        return min(near, key=lambda thing: (thing.fixed, np.linalg.norm(thing.centre - hollow)), default=FLOOR)

    def _path(self, digits: list[int], rows: np.ndarray, start: np.ndarray) -> list[np.ndarray]:
        arm, thing = self.arm, self._thing
        near = self.world.near(arm.hollow[None], arm.hand.length, but=thing)

        def close() -> list[np.ndarray]:
            target, wrist = target_of(thing, near), inverse(thing.transform) @ arm.wrist
            path = close_group(arm.hand.arrays, target, wrist, start, self._goal, digits)
            planned, is_closing = self._planned, np.bincount(rows, minlength=15)[:, None] > 0
            if planned is not None:  # the other digits will be there too, and may share skin with these
                path = [np.where(is_closing, own, planned.closed) for own in path]
            is_there = planned is not None and np.abs(planned.wrist - wrist).max() < _UNMOVED
            if not (planned and is_there and np.abs(path[-1] - planned.closed).max() < _AS_PLANNED):
                path = short_of_corners(arm.hand, target, wrist, path, planned.contacts.depth if planned else 0.0)
            return [posture[rows] for posture in path]

        now = key_of(("closing", arm.hand, *digits), arm.wrist, [thing, *near], start, self._goal)
        return self.actor.simulation.plan_cache.of(now, close)
