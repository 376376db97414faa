"""Play: put a clip under everything else."""

from __future__ import annotations

import numpy as np

from ...actor.clip_loader import clip_of
from ...actor.generator_step import Script
from ...actor.steps import TICK, Pause, Until
from ...animation.playback import BRAKING, RATE, Playback
from ...collision.policy import Violation
from ...motion.trajectory import Trajectory
from ...support.failure import Code, Failure
from ...world.supports import FLOOR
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

    def check(self) -> None:
        file = self.clip
        self._playback = clip_of(self.actor, file, self.animation, bool(self.loop)) if file else None

    def run(self) -> Script:
        actor, playback = self.actor, self._playback
        if playback is None:
            actor.play(None)
            yield Pause(self.lasting(0.0))
            return
        first = Trajectory.of_clip(body := actor.state(), playback, np.zeros(1)).volume()
        if violation := body.collisions.check(first, body.policy(self_collision=False)):
            raise Failure(f"the clip cannot start: {violation}", Code.BLOCKED)
        movement, playback.is_unattended = self.movement(), playback.loop
        movement.watched, movement.on_halt = [playback], playback.freeze
        actor.play(playback)
        for ticks in range(round(self.lasting(0.0 if self.loop else playback.duration) / TICK) + 1):
            if ticks:
                yield None
            if actor.clip is not playback:
                return
            if ticks % _GLANCES == 0 and not actor.is_moving and (violation := self._look_ahead(playback)):
                playback.freeze()
                yield Until(lambda: playback.is_frozen or actor.clip is not playback)
                raise Failure(f"the clip has stopped short: {violation}", Code.BLOCKED)

    def _look_ahead(self, playback: Playback) -> Violation | None:
        """What it would run into before it could stop after the next look."""
        ahead = Trajectory.of_clip(self.actor.state(), playback, np.arange(0, _LOOK_AHEAD, 2 / RATE))
        self.actor.announce(ahead)
        violation = ahead.obstruction(self_collision=False, margin=-1.0, ignored=[FLOOR])
        return violation if violation and violation.time < BRAKING + _GLANCES / RATE else None
