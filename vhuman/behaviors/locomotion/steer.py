"""Steer: walk on and on, turning as a wheel says."""

from __future__ import annotations

import numpy as np

from ...actor.actor import Actor
from ...actor.snapshot import Snapshot
from ...animation.locomotion.footing import spots_at
from ...animation.locomotion.gait import RATE
from ...animation.locomotion.steering import SHARPEST, Steering
from ...animation.locomotion.walk_cycle import NoWalk, make_sidecar, stroll
from ...geometry.transforms import inverse
from ...support.errors import InputError
from ...support.xml import Value
from ...world.world import FLOOR
from .. import parameters
from ..behavior import Behavior
from ..parameters import Parameter
from .path_following import PathFollowing

_MARGIN = 0.04  # metres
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
    _steering: Steering | None = None
    _is_up = False
    _ticks = 0

    def check(self) -> None:
        skeleton, anatomy, file = self.actor.skeleton, self.actor.anatomy, self.clip
        if file is None:
            poses = stroll(skeleton, anatomy.legs, anatomy.rest)
        else:
            played = parameters.clip_of(self.actor, file, self.animation)
            poses = np.tile(anatomy.rest, (len(played.poses), 1, 1))
            poses[:, played.scope] = played.poses[:, played.scope]
        try:
            self._sidecar = make_sidecar(skeleton, anatomy.legs, poses)
        except NoWalk:
            message = "has no walk to loop. Give a clip that travels by four steps or more."
            raise (file.error(f"{file.text} {message}") if file else InputError(f"its gait {message}")) from None

    def start(self) -> None:
        actor = self.actor
        if not self._is_up:
            self._is_up = True
            return self.first(self.spawn(PathFollowing))
        self._steering = Steering(actor.skeleton, actor.anatomy.legs, actor.footing, actor.anatomy.rest, self._sidecar)
        self._steering.angle = self.angle or 0.0
        actor.look_at(None)
        actor.walk(self._steering)
        self.watched.append(self._steering)
        return actor.arbiter.start(self._steering.upper)

    def update(self, dt: float) -> bool:
        steering = self._steering
        assert steering is not None
        if steering.time >= self.lasting(np.inf if self.duration is None else self.duration):
            steering.halt()
        if self._ticks % _GLANCES == 0 and not steering.halted:
            body, ahead = Snapshot.of(self.actor), steering.forecast(_LOOK_AHEAD[steering.held])[::4]
            spots = spots_at(ahead, self.actor.spot[1, 3]) @ inverse(self.actor.spot)
            trajectory = body.still().at(np.arange(len(ahead)) * 4 / RATE).moved(spots)
            policy = body.policy(
                margin=_MARGIN, personal_space=_MARGIN, self_collision=False, ends_close=False, ignored=[FLOOR]
            )
            steering.held = self.actor.stage.collisions.sweep(trajectory, policy) is not None
        self._ticks += 1
        return steering.done

    def halt(self) -> None:
        if self._steering is not None:
            self._steering.halt()
