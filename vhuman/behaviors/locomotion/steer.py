"""Steer: walk on and on, turning as a wheel says."""

from __future__ import annotations

from itertools import count, takewhile

import numpy as np

from ...actor.actor import Actor
from ...actor.clip_loader import clip_of
from ...actor.generator_step import Script
from ...animation.locomotion.steering import SHARPEST, Steering
from ...animation.locomotion.walk_cycle import NoWalk, make_sidecar, stroll
from ...motion.walk_validation import is_blocked
from ...support.errors import InputError
from ...support.xml import Value
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter
from .path_following import PathFollowing

_GLANCES = 8  # ticks between looks
_LOOK_AHEAD = (1.1, 1.4)  # seconds: to go on, and to set off again


def _wheel(value: Value, actor: Actor) -> float:
    if abs(angle := float(np.radians(value.number()))) > SHARPEST + 1e-9:
        raise value.error(f"must be from -45 to 45 degrees, but is {value.text}.")
    return angle


class Steer(Behavior):
    """Walks along a curve, carrying what it holds. A phone can [change the angle](editing.md#steering) as it goes.

    In front of an obstacle it steps on the spot, and turns there until its way is free.
    """

    angle = Parameter(_wheel, "Degrees by which each step turns to the left, from -45 to 45. By default 0.")
    duration = Parameter(parameters.seconds, "Seconds until it starts to stop. By default, until it is halted.")
    clip = Parameter(parameters.text, "A clip with four steps or more of a straight walk. By default, its own gait.")
    animation = Parameter(parameters.text, "Which of the file's animations. By default, the first.")

    replans = False

    def check(self) -> None:
        skeleton, anatomy, file = self.actor.skeleton, self.actor.anatomy, self.clip
        if file is None:
            poses = stroll(skeleton, anatomy.legs, anatomy.rest)
        else:
            played = clip_of(self.actor, file, self.animation)
            poses = np.tile(anatomy.rest, (len(played.poses), 1, 1))
            poses[:, played.scope] = played.poses[:, played.scope]
        try:
            self._sidecar = make_sidecar(skeleton, anatomy.legs, poses)
        except NoWalk:
            message = "has no walk to loop. Give a clip that travels by four steps or more."
            raise (file.error(f"{file.text} {message}") if file else InputError(f"its gait {message}")) from None

    def run(self) -> Script:
        yield self.spawn(PathFollowing)
        actor, movement = self.actor, self.movement()
        steering = Steering(actor.skeleton, actor.anatomy.legs, actor.footing, actor.anatomy.rest, self._sidecar)
        steering.angle, movement.watched, movement.on_halt = self.angle or 0.0, [steering], steering.halt
        actor.look_at(None)
        actor.walk(steering)
        actor.arbiter.start(steering.upper)
        for ticks in takewhile(lambda _: not steering.done, count()):
            if steering.time >= self.lasting(np.inf if self.duration is None else self.duration):
                steering.halt()
            if ticks % _GLANCES == 0 and not steering.halted:
                steering.held = is_blocked(actor.state(), steering.forecast(_LOOK_AHEAD[steering.held]))
            yield None
