"""Getting an arm from here to there: what Reach, Lift, Move, Place and Rest share."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..actor.arm import Arm
from ..actor.events import Failure, Obstructed
from ..animation.ik_program import InverseKinematics
from ..animation.program import Priority
from ..animation.route import Route
from ..collision.world import Intent
from ..motion.motion_request import SINKING, MotionRequest, steady
from ..world.objects import Thing
from ..world.state import Trajectory
from . import parameters
from .behavior import HandBehavior
from .parameters import Parameter

_AHEAD = np.linspace(0, 1.5, 46)  # seconds
_MISS = 0.002  # metres by which a wrist may end off its goal
_PATIENCE = 1.0  # seconds that it gets to close that gap


class TrajectoryExecution(HandBehavior):
    """A behavior that takes a hand along a route."""

    tempo = Parameter(parameters.tempo, "Times the natural speed, from 0.2 to 2.")

    _journeys: dict[Arm, InverseKinematics] | None = None
    _overdue, _looked = 0.0, np.inf

    def lasting(self, natural: float) -> float:
        return super().lasting(natural / (self.tempo or self.actor.style.tempo or 1.0))

    def travel(self, request: MotionRequest, route: Route, duration: float, delay: float = 0.0) -> None:
        arm, limb = request.arm, request.limb
        arm.placement = None
        motion = InverseKinematics(route, self.actor.base, Priority.ACTION, limb.mobility, duration)
        motion.delay, motion.target = delay, arm.pursuit
        if request.sink is not None:
            motion.planned_for(self.actor.footing.base_at(self.actor.spot, request.sink))
            self.programs.append(self.actor.sink(request.sink, SINKING * duration))
            self.programs[-1].delay = delay
        if (clip := self.actor.clip) is not None:  # its sway goes on in the spine
            then = limb.chain.read(clip.present)
            motion.sway = lambda: (limb.chain.read(clip.present) - then) * limb.trunk
        arm.replace_motion(self.run(motion))
        self._journeys = {**(self._journeys or {}), arm: motion}

        def intent(times: np.ndarray) -> Trajectory | None:
            shares = np.clip((motion.elapsed - delay + times) / max(duration, 1e-9), 0, 1)
            return None if motion.done else request.along(route, steady(arm.posture), shares)

        self._under_way, self._looked = (request, intent), self.actor.stage.time + 1e-9
        if self.actor.walking is None:
            self.actor.stage.collisions.announce(self.actor.body, intent)

    def update(self, dt: float) -> bool:
        self._watch()
        if not super().update(dt):
            return False
        arm = self.arm
        if arm.motion is None or (arm.motion.miss < _MISS and (arm.pursuit is None or arm.pursuit.caught_up)):
            return True
        self._overdue += dt
        if self._overdue > _PATIENCE:
            raise Failure(f"{arm} cannot get there, or keep up: it ends {max(arm.motion.miss, _MISS) * 100:.1f} cm off")
        return False

    def _look_ahead(self, request: MotionRequest, intent: Intent) -> None:
        """At what the host has put near since the last look, so as to stop before the monitor has to."""
        stage, since, self._looked = self.actor.stage, self._looked, self.actor.stage.time + 1e-9
        near, grasp = self.world.near(request.arm.wrist[None, :3, 3], 1.0), request.arm.grasp
        known = [
            thing for thing in near if not stage.changes.has_come(thing, since) or (grasp and thing is grasp.thing)
        ]
        if len(known) < len(near) and (ahead := intent(_AHEAD)) is not None:
            policy = replace(request.policy, ignored=known, margin=-1.0, self_collision=False)
            if (violation := stage.collisions.sweep(ahead, policy)) is not None and isinstance(
                violation.obstacle, Thing
            ):
                raise Obstructed(f"{violation.obstacle_name} has come into the way of {violation.mover_name}")

    def _watch(self) -> None:
        if self.actor.stage.changes.latest >= self._looked and self._journeys:
            self._look_ahead(*self._under_way)
        for arm, motion in (self._journeys or {}).items():
            if arm.motion is not motion and motion.progress < 1 - 1e-9:
                raise Failure(f"another behavior took {arm} from {type(self).__name__} before it was done")
