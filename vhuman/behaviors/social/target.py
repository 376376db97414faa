"""What the behaviors that are directed at something share."""

from __future__ import annotations

import numpy as np

from ...actor.actor import Actor
from ...actor.generator_step import Script
from ...body.face_landmarks import face_of
from ...geometry.transforms import inverse, transform_points
from ...motion.standing_places import turned
from ...support.errors import InputError
from ...support.failure import Code, Failure
from .. import parameters
from ..approach import SEVERAL_MOVEMENTS, Approaching
from ..locomotion.path_following import PathFollowing
from ..parameters import Parameter

_BEHIND = np.radians(115)


class Aiming(Approaching):
    at = Parameter(parameters.thing_or_actor, "An object or a character.", also=("target",))
    position = Parameter(parameters.vector, "Instead of that: a point.", also=("point",))

    no_end = SEVERAL_MOVEMENTS

    def check(self) -> None:
        if (self.at is None) == (self.position is None):
            raise InputError(f"{self.label} needs an at or a position, and not both. Give one.", self.where)
        if self.at is self.actor:
            raise InputError(f"{self.actor.name} cannot be its own target. Name something else.", self.where)

    def aim(self) -> np.ndarray:
        """The point, an object's middle, or a character's eyes, as they are now."""
        if isinstance(self.at, Actor):
            face = face_of(self.at.anatomy.figure)
            return transform_points(self.at.frames[face.joint], face.eyes)
        return np.asarray(self.position) if self.at is None else self.at.centre

    def facing(self, within: float) -> Script:
        """Look at the target, and turn on the spot if it is more than that many radians to one side."""
        actor = self.actor
        actor.look_at(self.aim)
        x, _, z = transform_points(inverse(actor.root_transform), self.aim())
        if abs(turn := np.arctan2(x, z)) < within or np.hypot(x, z) < 0.3 * actor.footing.hip_height:
            return
        if actor.can_move and self.walk is not False and actor.walking is None:
            yield self.spawn(PathFollowing, place=turned(actor.state(), turn))
            actor.look_at(self.aim)
        elif abs(turn) > _BEHIND:
            behind = f"{self.at.name if self.at else 'the point'} is behind {actor.name}"
            raise Failure(f"{behind}, who cannot turn round", Code.OUT_OF_REACH)
