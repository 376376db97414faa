"""GraspClose: close the fingers until they touch, and take hold if they hold."""

from __future__ import annotations

import numpy as np

from ...actor.activity import Activity
from ...actor.arm import Arm
from ...actor.events import Collision, Failure
from ...actor.plan_cache import key_of
from ...animation.interpolation import FollowPath, Keys
from ...animation.program import Priority
from ...geometry.transforms import inverse
from ...grasping.contact_refinement import close_group
from ...grasping.grasp import finger_groups, uncrossed
from ...grasping.hold_test import target_of
from ...world.objects import Thing
from ...world.world import FLOOR
from .. import parameters
from ..behavior import HandBehavior
from ..parameters import Parameter

_SECONDS = 0.26  # from the posture in which a reach ends
_SECONDS_UNPREPARED = 0.5
_MOST_TRIES = 3


class GraspClose(HandBehavior):
    """Closes each finger group until a sensor stops it, settles the skin on the surface, and tests the hold.

    If the grasp that a Reach chose does not hold, the hand opens and tries another, twice at most.
    """

    suits_both_hands = True

    grasp_type = Parameter(parameters.grasp_type, "By default the reach's, or cylindrical.")

    giver: Arm | None = None  # a hand that may be holding the thing
    is_brief = True
    _tries = 1
    _reach: Activity | None = None

    def start(self) -> None:
        arm = self.choose_arm()
        hand, self._planned = arm.hand, arm.grasp if arm.pursuit is not None else None
        if arm.grip is not None:
            return
        if self._planned is not None and (self.grasp_type or self._planned.type).name == self._planned.type.name:
            self._type, self._goal = self._planned.type, self._planned.goal
        else:
            self._type = self.grasp_type or self.actor.stage.grasps.find("cylindrical")
            self._goal = uncrossed(hand, arm.posture, hand.limited(self._type.end))
        self._thing = self._planned.thing if self._planned else self._nearest()
        duration = self.lasting(_SECONDS if self._planned else _SECONDS_UNPREPARED)
        self._groups: list[tuple[list[int], np.ndarray, FollowPath]] = []
        for digits in finger_groups(self._type):
            rows = np.array([row for row in range(15) if row // 3 in digits and hand.joints[1 + row] >= 0], int)
            if len(rows):
                program = FollowPath(
                    hand.joints[1:][rows], Priority.ACTION, duration, self._path(digits, rows, arm.posture)
                )
                self._groups.append((digits, rows, self.run(program)))
        self._stopped: set[tuple[int, str]] = set()

    def on_collision(self, collision: Collision) -> None:
        """A sensor stops its whole group. From there the skin goes the last millimetres to what is there now."""
        hand = self.arm.hand
        if self._reach is not None and not self.programs:
            self._reach.feel(collision)
        if collision.hand != self.arm.name or not self.programs:
            return
        digit = (hand.sensor_links[hand.sensors.names.index(collision.sensor)] - 1) // 3
        for group, (digits, rows, program) in enumerate(self._groups):
            if digit in digits and not program.done and (group, collision.object) not in self._stopped:
                self._stopped.add((group, collision.object))
                posture = self.arm.posture
                posture[rows] = program.present
                program.redirect(self._path(digits, rows, posture))

    def update(self, dt: float) -> bool:
        if self._reach is not None:
            self._try_again(self._reach, dt)
            return False
        if not super().update(dt):
            return False
        arm = self.arm
        if not self.programs:
            return True
        thing = self._thing
        if isinstance(thing.holder, Arm) and thing.holder is not self.giver:
            fault: str | None = f"it is in {thing.holder} of {thing.holder.actor.name}"
        elif not (fault := arm.take(thing, self._type)):
            self.notes.grasps.append(arm.taken(thing, self._type, self._planned.port if self._planned else None))
        if not fault or self._planned is None:
            return True
        if self._tries == _MOST_TRIES or thing.holder is not None or arm.reach_again is None:
            raise Failure(f"{arm} closed, but does not hold {thing.name}: {fault}")
        self._tries, self._reach, self.programs = self._tries + 1, arm.reach_again(), []
        self.run(arm.shaping(Keys((0, 1), (arm.posture, self._planned.ready)), _SECONDS))
        self._groups = []
        return False

    def halt(self) -> None:
        super().halt()
        if self._reach is not None:
            self._reach.stop()

    def _try_again(self, reach: Activity, dt: float) -> None:
        """Once the fingers are open again, reach for the next grasp, and then close on that."""
        if self.programs and super().update(dt):
            self.programs = []
            reach.start()
        if not self.programs and reach.tick(dt):
            self._reach = None
            self.start()

    def _nearest(self) -> Thing:
        hollow = self.arm.hollow()
        near = self.world.near(hollow[None], self.arm.hand.length / 2)
        return min(near, key=lambda thing: (thing.fixed, np.linalg.norm(thing.centre - hollow)), default=FLOOR)

    def _path(self, digits: list[int], rows: np.ndarray, start: np.ndarray) -> list[np.ndarray]:
        arm, thing = self.arm, self._thing
        near = self.world.near(arm.hollow()[None], arm.hand.length, but=thing)

        def close() -> list[np.ndarray]:
            target, wrist = target_of(thing, near), inverse(thing.transform) @ arm.wrist
            return [posture[rows] for posture in close_group(arm.hand.arrays, target, wrist, start, self._goal, digits)]

        now = key_of(("closing", arm.hand, *digits), arm.wrist, [thing, *near], start, self._goal)
        return self.actor.stage.plan_cache.of(now, close)
