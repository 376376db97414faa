"""Play: put a clip under everything else."""

from __future__ import annotations

import numpy as np

from ...actor.events import Failure
from ...actor.snapshot import Snapshot
from ...animation.playback import BRAKING, RATE, Playback
from ...collision.policy import Violation
from ...world.state import Trajectory
from ...world.world import FLOOR
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter

_LOOK_AHEAD = 0.5  # seconds
_GLANCES = 6  # ticks between looks


class Play(Behavior):
    """Plays a clip at low priority, so that other behaviors take only the bones that they need.

    It slows to a stop, and fails, before it would run into something.
    """

    clip = Parameter(parameters.text, "A BVH, glTF, VRMA or FBX file. With none, the clip that is playing stops.")
    animation = Parameter(parameters.text, "Which of the file's animations. By default, the first.")
    loop = Parameter(parameters.flag, "If true, the step ends at once, or at `end`, and the clip goes on.")

    replans = False
    _obstruction: Violation | None = None
    _ticks = 0

    def check(self) -> None:
        file = self.clip
        self._playback = parameters.clip_of(self.actor, file, self.animation, bool(self.loop)) if file else None

    def start(self) -> None:
        playback, actor = self._playback, self.actor
        if playback is not None:
            first, policy = self._ahead(playback, np.zeros(1)), Snapshot.of(actor).policy(self_collision=False)
            if (violation := actor.stage.collisions.check(first.state(0), policy)) is not None:
                raise Failure(f"the clip cannot start: {violation}")
            playback.is_unattended = playback.loop
            self.watched.append(playback)
        actor.play(playback)
        self._left = self.lasting(0.0 if playback is None or self.loop else playback.duration)

    def update(self, dt: float) -> bool:
        playback, actor = self._playback, self.actor
        self._left -= dt
        if playback is None or actor.clip is not playback:
            return playback is not None or self._left < -dt / 2
        if self._obstruction is not None:
            if playback.is_frozen:
                raise Failure(f"the clip has stopped short: {self._obstruction}")
            return False
        if self._ticks % _GLANCES == 0 and not actor.is_moving:
            self._look_ahead(playback)
        self._ticks += 1
        return self._left < -dt / 2 and self._obstruction is None

    def halt(self) -> None:
        if self._playback is not None:
            self._playback.freeze()

    def _ahead(self, playback: Playback, times: np.ndarray) -> Trajectory:
        body = Snapshot.of(self.actor)
        poses = np.repeat(body.pose[None], len(times), 0)
        poses[:, playback.scope] = [playback.at(playback.time + time)[playback.scope] for time in times]
        rows = [row for row in playback.scope if not any(row in self.actor.hanging[side].scope for side in body.loads)]
        return body.trajectory(times, poses, rows)

    def _look_ahead(self, playback: Playback) -> None:
        trajectory = self._ahead(playback, np.arange(0, _LOOK_AHEAD, 2 / RATE))
        policy = Snapshot.of(self.actor).policy(self_collision=False, margin=-1.0, ignored=[FLOOR])
        self.announce(trajectory)
        violation = self.actor.stage.collisions.sweep(trajectory, policy)
        if violation is not None and violation.time < BRAKING + _GLANCES / RATE:
            self._obstruction = violation
            playback.freeze()
