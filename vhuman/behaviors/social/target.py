"""What the behaviors that are directed at something share."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...actor.actor import Actor
from ...actor.events import Failure
from ...actor.face_landmarks import face_of
from ...animation.locomotion.footing import place_of
from ...geometry.transforms import inverse, moved
from ...motion.path_planner import PathPlanner
from ...motion.retreat import carrying_pose
from ...support.errors import InputError
from .. import parameters
from ..locomotion.path_following import PathFollowing
from ..parameters import Parameter
from ..routine import Phase, Routine

_STEPS = [(0.0, 0.0), *((r * np.sin(a), r * np.cos(a)) for r in (0.15, 0.3, 0.5) for a in np.arange(8) * np.pi / 4)]
_ROOM = 0.03  # metres
_BEHIND = np.radians(115)


class Aiming(Routine):
    at = Parameter(parameters.thing_or_actor, "An object or a character.", also=("target",))
    position = Parameter(parameters.vector, "Instead of that: a point.", also=("point",))

    def check(self) -> None:
        super().check()
        if (self.at is None) == (self.position is None):
            raise InputError(f"{type(self).__name__} needs an at or a position, and not both. Give one.", self.where)
        if self.at is self.actor:
            raise InputError(f"{self.actor.name} cannot be its own target. Name something else.", self.where)

    def aim(self) -> np.ndarray:
        """The point, an object's middle, or a character's eyes, as they are now."""
        if isinstance(self.at, Actor):
            face = face_of(self.at.anatomy.figure)
            return moved(self.at.frames[face.joint], face.eyes)
        return np.asarray(self.position) if self.at is None else self.at.centre

    def facing(self, within: float) -> Iterator[Phase]:
        """Look at the target, and turn on the spot if it is more than that many radians to one side."""
        actor = self.actor
        actor.look_at(self.aim)
        x, _, z = moved(inverse(actor.spot), self.aim())
        if abs(turn := np.arctan2(x, z)) < within or np.hypot(x, z) < 0.3 * actor.footing.hip_height:
            return
        if actor.can_move and self.walk is not False and actor.walking is None:
            going = self.spawn(PathFollowing)
            going.place = self._room_to_turn(turn)
            yield going
            actor.look_at(self.aim)
        elif abs(turn) > _BEHIND:
            raise Failure(f"{self.at.name if self.at else 'the point'} is behind {actor.name}, who cannot turn round")

    def _room_to_turn(self, turn: float) -> np.ndarray:
        """The nearest place at which the body can face that way."""
        actor, here = self.actor, place_of(self.actor.spot)
        with actor.imagining(actor.spot, np.zeros(3), carrying_pose(actor)):
            path_planner = PathPlanner(actor, here[:2])
        places = here + np.insert(_STEPS, 2, turn, axis=1)
        free = places[path_planner.room(places, 2 * _ROOM) > _ROOM]
        return np.asarray(next((place for place in free if path_planner.way_to(place) is not None), places[0]))
